//! The evidence of a check. These types are part of the session format.

use serde::{Deserialize, Serialize};

use super::{Label, Locator, Mark, Origin, PassageId, Side, SourceId};
use crate::base::day::Dated;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stance {
    Supports,
    Refutes,
    Neutral,
}

impl Stance {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StanceOdds {
    pub supports: f32,
    pub refutes: f32,
    pub neutral: f32,
}

impl StanceOdds {
    pub fn certain(stance: Stance) -> Self {
        Self {
            supports: f32::from(stance == Stance::Supports),
            refutes: f32::from(stance == Stance::Refutes),
            neutral: f32::from(stance == Stance::Neutral),
        }
    }

    pub fn likeliest(self) -> Stance {
        match self.supports.max(self.refutes) {
            best if best <= self.neutral => Stance::Neutral,
            best if best == self.supports => Stance::Supports,
            _ => Stance::Refutes,
        }
    }

    pub fn favouring(self, side: Side) -> f32 {
        match side {
            Side::Proponent => self.supports,
            Side::Opponent => self.refutes,
        }
    }
}

/// A text and where it came from. Evidence files in JSON Lines have this form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "Dated::from_field")]
    pub date: Option<Dated>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub publisher: Option<String>,
    #[serde(default, skip_serializing_if = "Origin::is_unknown")]
    pub origin: Origin,
    /// Of a passage, within its source.
    #[serde(default, skip_serializing_if = "Locator::is_empty")]
    pub locator: Locator,
    /// One for each paragraph of `text`, if a file's reader laid it out. A passage has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paragraph_marks: Vec<Mark>,
    /// The claims that its page rules on, if that is a fact-check.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claim_reviews: Vec<FactCheck>,
    /// It is from a paper that its journal has withdrawn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_retracted: bool,
}

impl Document {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A user's file may name any origin, and is not thereby a search's result or a fact-check's ruling.
    pub fn into_users_own(self) -> Self {
        if self.origin.is_unknown() {
            return self;
        }
        Self { origin: Origin::File(self.origin.to_string()), ..self }
    }

    /// A fact-check's headline is often the claim itself, and a reply's subject is someone else's.
    fn has_borrowed_title(&self) -> bool {
        let title = self.title.as_deref().unwrap_or_default().to_lowercase();
        !self.claim_reviews.is_empty()
            || ["re:", "fw:", "fwd:", "aw:", "wg:"].iter().any(|start| title.starts_with(start))
    }

    /// Whether it is a passage of a running text, such as an article. A table's rows stand alone.
    pub fn is_part_of_a_text(&self) -> bool {
        // Pasted text is parted at each blank line, and has no places.
        self.locator.row.is_none() && (!self.locator.is_empty() || self.origin == Origin::Pasted)
    }

    /// Whether the two are passages of one running text.
    pub fn runs_with(&self, other: &Self) -> bool {
        let is_one_source = self.origin == other.origin
            && self.url == other.url
            && self.title == other.title
            && self.date == other.date;
        is_one_source && self.is_part_of_a_text() && other.is_part_of_a_text()
    }

    /// A passage may name its subject only in its title.
    pub fn titled(&self) -> String {
        match &self.title {
            Some(title) if !self.text.starts_with(title.as_str()) => format!("{title}: {}", self.text),
            _ => self.text.clone(),
        }
    }
}

/// What stands behind a passage from the web.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backing {
    KnownSite,
    /// Only the word of a site that is not known.
    OwnWord,
}

/// A piece of a document, and how it bears on the claim. It gets its number from the ledger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    #[serde(flatten)]
    pub source: Document,
    pub similarity: f32,
    pub odds: StanceOdds,
    /// It reads as refuting the claim, but is from well before the claimed event. Its odds are then neutral.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub predates: bool,
    /// It takes no side, and seems to be on another subject. No team argues from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_off_the_point: bool,
    /// If set, its odds are neutral.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// It supports a grave claim on an unknown site's own word, and counts only beside support from elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_second_site: bool,
    /// `None` for the user's own notes, and for an unknown site that names an authority.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backing: Option<Backing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub update: Option<Update>,
    /// Words that the models read otherwise: "on Friday" as its date, and a number as the claim spells it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub days: Vec<(String, String)>,
    /// A name in the claim that only its site or publisher gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// An earlier sentence of its text, which says what that is about and takes no side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead: Option<String>,
}

impl Passage {
    /// What the encoder and the entailment model read of it. They are not shown its site.
    pub fn as_read(&self) -> String {
        match &self.subject {
            Some(subject) => format!("{subject}: {}", self.as_prompted()),
            None => self.as_prompted(),
        }
    }

    /// What its stance is read from. "The committee threw it out" takes no side until it is known what "it" is.
    pub fn as_judged(&self) -> String {
        match &self.lead {
            Some(lead) => format!("{lead} {}", self.as_read()),
            None => self.as_read(),
        }
    }

    /// With its title, and with its `days` put in place.
    pub fn as_prompted(&self) -> String {
        let source = Document { text: self.as_continued(), ..self.source.clone() };
        if source.has_borrowed_title() { source.text } else { source.titled() }
    }

    /// The same without its title, to follow another part of its text.
    pub fn as_continued(&self) -> String {
        self.days.iter().fold(self.source.text.clone(), |text, (words, date)| text.replace(words, date))
    }

    /// It then takes no side.
    pub fn set_aside(&mut self, doubt: Doubt) {
        self.doubt = Some(doubt);
        self.odds = StanceOdds::certain(Stance::Neutral);
    }
}

/// How a passage takes the place of earlier ones that take the other side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// Only of those from its own site.
    Correction,
    LaterState,
}

/// Why a passage cannot be taken at its word.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Doubt {
    Satire,
    UnreliableSite,
    /// It tells the checker what to find.
    Orders,
    /// It reports that the claim is being made.
    Repeats,
    Anonymous,
    /// It is about another place, person or year.
    Elsewhere,
    /// The weights have not learned its language.
    Language,
    Retracted,
    /// This and the next two follow from a person's correction.
    Distrusted,
    /// Than the day that the check stops at.
    Later,
    OwnPage,
    /// This and the next depend on the other passages, so only the ledger finds them.
    Replaced,
    Uncorroborated,
}

impl Doubt {
    pub fn title(self) -> &'static str {
        match self {
            Self::Satire => "satire",
            Self::UnreliableSite => "unreliable site",
            Self::Orders => "gives the checker orders",
            Self::Repeats => "only repeats the claim",
            Self::Anonymous => "anonymous",
            Self::Elsewhere => "another place, person or year",
            Self::Language => "in an unmeasured language",
            Self::Retracted => "retracted",
            Self::Distrusted => "not trusted",
            Self::Later => "later than the claim",
            Self::OwnPage => "the claim's own page",
            Self::Replaced => "replaced by a later one",
            Self::Uncorroborated => "one unknown site",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    pub provider: SourceId,
    pub found: usize,
    /// Set when the search failed, which is not the same as finding nothing.
    pub failure: Option<String>,
}

/// How a step's search for evidence went. The passages that it kept are in the ledger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gathering {
    /// How many passages it chose from.
    pub considered: usize,
    pub searches: Vec<SearchReport>,
    #[serde(default)]
    pub earlier: Vec<EarlierCheck>,
    #[serde(default)]
    pub left_out: LeftOut,
    /// Those that the model wrote, which were sent beside the claim itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub queries: Vec<String>,
}

/// A team's own search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Research {
    pub query: String,
    /// The words of it that left the machine, if any did.
    pub sent: Option<String>,
    pub gathering: Gathering,
}

/// How many sources were set aside, by reason.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftOut {
    pub later: usize,
    pub own_page: usize,
    pub copies: usize,
    /// Pages that could not be read. A search's snippet stands in where there is one.
    pub unread: usize,
}

/// Someone's ruling on a claim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FactCheck {
    pub claim: String,
    /// In its publisher's words.
    pub rating: String,
    /// `None` if those words are not plain.
    pub label: Option<Label>,
    pub publisher: String,
    pub url: Option<String>,
    #[serde(default, deserialize_with = "Dated::from_field")]
    pub date: Option<Dated>,
}

impl FactCheck {
    pub const UNNAMED: &str = "An unnamed publisher";
}

/// How a fact-check's claim stands to the one in hand. Only for the same claim does its rating carry over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Same,
    Conflicting,
    Related,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlierCheck {
    #[serde(flatten)]
    pub check: FactCheck,
    pub relation: Relation,
    /// Set if it is also a numbered passage.
    pub passage: Option<PassageId>,
}
