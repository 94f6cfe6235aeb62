//! Hearsay, satire and nameless sources that no set phrase gives away. The entailment model is asked of each outright.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::base::text::{pattern, sentences};
use crate::models::{Readers, catalog};
use crate::session::{Document, Doubt, Stance, StanceOdds};

/// The model finds hearsay or a nameless source in about one plain passage in a hundred. So it is asked only where
/// there is some word of talk, or of who is speaking.
static OF_TALK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: claim | alleg | rumou?r | gossip | talk | word\b | whisper | murmur | buzz | chat | grapevine
        | speculat | purport | suppos | apparent | unconfirm | unsubst | verif | post | messag | e-?mail | meme
        | leaflet | viral | online | social | shar(?:ed|ing) | spread | circulat | forward | repeat | said\ to | saying
        | telling | insist | hear | stor(?:y|ies) | tale | theory | notion | suggestion | believe | accus | proof
        | evidence | caller | blog | users | clip | caption | screenshot | rounds?\b )",
    )
});
static OF_A_SPEAKER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: anon | unnamed | unsigned | unidentified | name\b | identity | inside | sources?\b
        | some(?:one|body) | tip | me\b | my\b | mine\b | I\ (?:know|work|have\ it|hear) | who\ (?:works|knows|wrote)
        | poster | account | blog | byline | pseudonym | burner | whistle | trust )",
    )
});

/// All its statements must follow from a passage.
struct Question {
    doubt: Doubt,
    calls_for_it: Option<&'static LazyLock<Regex>>,
    statements: &'static [&'static str],
}

static HEARSAY: Question = Question {
    doubt: Doubt::Repeats,
    calls_for_it: Some(&OF_TALK),
    statements: &["People are spreading an unconfirmed story."],
};
/// The first statement alone is also true of a page about a novel.
static SATIRE: Question = Question {
    doubt: Doubt::Satire,
    calls_for_it: None,
    statements: &["This is humour or fiction.", "This is not serious news."],
};
const UNIDENTIFIED: &str = "An unidentified person is the source of the story.";
static NAMELESS: Question =
    Question { doubt: Doubt::Anonymous, calls_for_it: Some(&OF_A_SPEAKER), statements: &[UNIDENTIFIED] };
/// The first statement alone is also true of a page that rejects a nameless tip.
static NAMELESS_DENIAL: Question = Question {
    doubt: Doubt::Anonymous,
    calls_for_it: Some(&OF_A_SPEAKER),
    statements: &[UNIDENTIFIED, "The writer will not say who told them, or who they are."],
};
/// A passage that is wrongly set aside is lost.
const SURE: f32 = 0.93;

/// Says how a text bears on a statement.
pub trait Read {
    fn odds(&self, text: &str, statement: &str) -> Result<StanceOdds>;
}

impl Read for Readers {
    /// The smaller models find few of these, and find some that are not there.
    fn odds(&self, text: &str, statement: &str) -> Result<StanceOdds> {
        if self.names.entailment != catalog::ENTAILMENT.repo {
            return Ok(StanceOdds::certain(Stance::Neutral));
        }
        Ok(self.read(&[text], statement)?[0].odds)
    }
}

pub fn doubt(claim: &str, source: &Document, stance: Stance, model: &impl Read) -> Result<Option<Doubt>> {
    let is_from_the_web = source.url.is_some();
    let questions: &[&Question] = match stance {
        Stance::Supports if is_from_the_web => &[&HEARSAY, &SATIRE, &NAMELESS],
        Stance::Supports => &[&HEARSAY, &SATIRE],
        Stance::Refutes if is_from_the_web => &[&NAMELESS_DENIAL],
        _ => &[],
    };
    let text = source.titled();
    for Question { doubt, calls_for_it, statements } in questions {
        let is_called_for = calls_for_it.is_none_or(|words| words.is_match(&text));
        // A claim about a rumour, a tip or a joke can be proved by one.
        if is_called_for && shows(&text, statements, model)? && !shows(claim, &statements[..1], model)? {
            return Ok(Some(*doubt));
        }
    }
    Ok(None)
}

fn shows(text: &str, statements: &[&str], model: &impl Read) -> Result<bool> {
    for statement in statements {
        if model.odds(text, statement)?.supports < SURE {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether one of its sentences takes the other side. It then names a rumour in order to answer it.
pub fn answers_a_rumour(claim: &str, text: &str, stance: Stance, model: &impl Read) -> Result<bool> {
    let ranges = sentences(text);
    for range in ranges.iter().filter(|_| ranges.len() > 1) {
        let odds = model.odds(&text[range.clone()], claim)?;
        let contrary = if stance == Stance::Supports { odds.refutes } else { odds.supports };
        if contrary >= SURE {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::roles::{weigh, weigh_as_texts};
    use crate::session::{Claim, Locator, Passage};

    const CLAIM: &str = "The dam has burst";

    /// A text that holds the first words takes that side on a statement that holds the second.
    struct Scripted(&'static [(&'static str, &'static str, Stance)]);

    impl Read for Scripted {
        fn odds(&self, text: &str, statement: &str) -> Result<StanceOdds> {
            let known = self.0.iter().find(|(given, asked, _)| text.contains(given) && statement.contains(asked));
            Ok(StanceOdds::certain(known.map_or(Stance::Neutral, |(.., stance)| *stance)))
        }
    }

    const MODEL: Scripted = Scripted(&[
        ("buzzing", "unconfirmed", Stance::Supports),
        ("Engineers", "unconfirmed", Stance::Supports),
        ("novel", "fiction", Stance::Supports),
        ("we invent", "fiction", Stance::Supports),
        ("we invent", "not serious", Stance::Supports),
        ("insider", "unidentified", Stance::Supports),
        ("my insider", "will not say", Stance::Supports),
        ("it stands", "burst", Stance::Refutes),
    ]);

    fn doubt_of(claim: &str, text: &str, stance: Stance) -> Option<Doubt> {
        let source = Document { url: Some("https://news.example/a".into()), ..Document::new(text) };
        let mut passages = [Passage { source, odds: StanceOdds::certain(stance), ..Passage::default() }];
        weigh(&Claim::new(claim), &mut passages, |_| false, &MODEL).unwrap();
        passages[0].doubt
    }

    #[test]
    fn a_passage_is_set_aside_only_if_its_words_raise_the_question_and_every_statement_holds() {
        let cases = [
            ("The town is buzzing: it burst.", Stance::Supports, Some(Doubt::Repeats)),
            ("The town is buzzing, for nothing.", Stance::Refutes, None),
            ("Engineers saw it burst.", Stance::Supports, None),
            ("It burst. Mind you, we invent it all.", Stance::Supports, Some(Doubt::Satire)),
            ("It burst, as in the novel.", Stance::Supports, None),
            ("It burst, an insider has it.", Stance::Supports, Some(Doubt::Anonymous)),
            ("The insider was wrong.", Stance::Refutes, None),
            ("It is fine, my insider has it.", Stance::Refutes, Some(Doubt::Anonymous)),
        ];
        for (text, stance, expected) in cases {
            assert_eq!(doubt_of(CLAIM, text, stance), expected, "{text}");
        }
        assert_eq!(doubt_of("The town is buzzing", "The town is buzzing: it burst.", Stance::Supports), None);
    }

    #[test]
    fn a_spoof_or_a_story_on_a_namesake_is_set_aside_whole() {
        let doubt_of_the_rest = |first: &str, rest: &str| {
            let passage = |text: &str, stance| Passage {
                source: Document { locator: Locator::on_page(1), ..Document::new(text) },
                odds: StanceOdds::certain(stance),
                ..Passage::default()
            };
            let mut passages = [passage(first, Stance::Supports), passage(rest, Stance::Neutral)];
            let claim = Claim::new("A dam has burst in East Lorne");
            weigh(&claim, &mut passages, |_| false, &MODEL).unwrap();
            assert!(passages[0].doubt.is_some());
            let mut found_later = [passages[1].clone()];
            weigh_as_texts(&claim.text, &mut found_later, &[&passages[0]]);
            weigh_as_texts(&claim.text, &mut passages, &[]);
            assert_eq!(found_later[0].doubt, passages[1].doubt);
            passages[1].doubt
        };
        let flood = "Water filled the streets.";
        assert_eq!(doubt_of_the_rest("It burst. Mind you, we invent it all.", flood), Some(Doubt::Satire));
        assert_eq!(doubt_of_the_rest("A dam burst in West Lorne.", flood), Some(Doubt::Elsewhere));
        assert_eq!(doubt_of_the_rest("A dam burst in West Lorne.", "The one in East Lorne held."), None);
        assert_eq!(doubt_of_the_rest("The town is buzzing: it burst.", "Engineers are on their way."), None);
    }

    #[test]
    fn an_accusers_account_is_no_support_if_the_story_says_that_it_is_unverified() {
        let doubts = |last: &str| {
            let passage = |(text, stance)| Passage {
                source: Document { locator: Locator::on_page(1), ..Document::new(text) },
                odds: StanceOdds::certain(stance),
                ..Passage::default()
            };
            let mut passages = [("The mayor took the cash.", Stance::Supports), (last, Stance::Neutral)].map(passage);
            weigh_as_texts("The mayor took a bribe", &mut passages, &[]);
            passages.map(|passage| passage.doubt)
        };
        assert_eq!(doubts("We have not been able to verify her account."), [Some(Doubt::Repeats), None]);
        assert_eq!(doubts("He was convicted. We could not verify the sum."), [None, None]);
    }

    #[test]
    fn a_page_that_rejects_the_opposite_rumour_is_support() {
        let text = "A viral post says that it stands. That is wrong: we saw the breach.";
        assert_eq!(doubt_of(CLAIM, text, Stance::Supports), None);
        assert_eq!(doubt_of(CLAIM, "A viral post says so. It shows a breach.", Stance::Supports), Some(Doubt::Repeats));
    }
}
