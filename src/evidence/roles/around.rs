//! What the other passages give away about one that looks sound by itself.

use super::{grave, look_alike, wording};
use crate::base::address::registrable_domain;
use crate::base::text::words;
use crate::session::{Backing, Document, Doubt, Origin, Passage, Stance};

/// A shorter name of a site could end a sentence's subject by chance.
const SHORTEST_NAME: usize = 5;

pub struct Around<'a> {
    texts: Vec<Text<'a>>,
    satirists: Vec<Satirist>,
}

/// The paragraphs of one article. What one gives away can hold for the rest.
struct Text<'a> {
    first: &'a Document,
    of_every_paragraph: Option<Doubt>,
    is_unverified: bool,
}

/// An outlet that a passage calls satirical.
enum Satirist {
    /// With its words run together, as a site's name has them.
    Named(String),
    Site(String),
}

impl<'a> Text<'a> {
    fn of(claim: &str, paragraphs: &[&'a Passage]) -> Self {
        let has = |doubt| paragraphs.iter().any(|passage| passage.doubt == Some(doubt));
        let whole = paragraphs.iter().map(|passage| passage.source.titled()).collect::<Vec<_>>().join(" ");
        let is_elsewhere = has(Doubt::Elsewhere) && look_alike::names_another(claim, &whole, Stance::Neutral);
        Self {
            first: &paragraphs[0].source,
            of_every_paragraph: has(Doubt::Satire)
                .then_some(Doubt::Satire)
                .or(is_elsewhere.then_some(Doubt::Elsewhere)),
            is_unverified: grave::is_unverified(claim, &whole),
        }
    }
}

impl Satirist {
    fn in_passage(source: &Document) -> Option<Self> {
        let outlet = words(wording::called_satire(&source.text)?);
        match outlet.first()?.as_str() {
            "this" | "our" | "we" => registrable_domain(source.url.as_deref()?).map(Self::Site),
            _ => Some(Self::Named(outlet.concat().replace(['.', '\''], ""))),
        }
    }

    fn runs(&self, domain: &str) -> bool {
        let name = domain.split('.').next().unwrap_or_default().replace('-', "");
        match self {
            Self::Site(site) => site == domain,
            Self::Named(outlet) => {
                name.len() >= SHORTEST_NAME && (outlet.ends_with(&name) || outlet.ends_with(&domain.replace('.', "")))
            }
        }
    }
}

impl<'a> Around<'a> {
    pub fn of(claim: &str, passages: &[&'a Passage]) -> Self {
        let mut texts: Vec<Vec<&Passage>> = Vec::new();
        // Pasted passages may be from anywhere.
        for &passage in passages.iter().filter(|passage| passage.source.origin != Origin::Pasted) {
            match texts.iter_mut().find(|text| text[0].source.runs_with(&passage.source)) {
                Some(text) => text.push(passage),
                None => texts.push(vec![passage]),
            }
        }
        // A claim about a joke can be proved by one.
        let telling = if wording::called_satire(claim).is_some() { &[] } else { passages };
        Self {
            texts: texts.iter().filter(|text| text.len() > 1).map(|text| Text::of(claim, text)).collect(),
            satirists: telling.iter().filter_map(|passage| Satirist::in_passage(&passage.source)).collect(),
        }
    }

    /// `stance` is the passage's.
    pub fn doubt(&self, passage: &Passage, stance: Stance) -> Option<Doubt> {
        let supports = stance == Stance::Supports;
        let text = self.texts.iter().find(|text| text.first.runs_with(&passage.source));
        let from_its_text = text
            .and_then(|text| text.of_every_paragraph.or((supports && text.is_unverified).then_some(Doubt::Repeats)));
        from_its_text.or_else(|| (supports && self.is_by_a_satirist(passage)).then_some(Doubt::Satire))
    }

    /// Anyone may call a newspaper a parody, so a site with a good name keeps it.
    fn is_by_a_satirist(&self, passage: &Passage) -> bool {
        let Some(domain) = passage.source.url.as_deref().and_then(registrable_domain) else { return false };
        passage.backing != Some(Backing::KnownSite) && self.satirists.iter().any(|satirist| satirist.runs(&domain))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn doubt_of_the_story(other_site: &str, other_text: &str, backing: Option<Backing>) -> Option<Doubt> {
        let on = |site: &str, text: &str| Passage {
            source: Document { url: Some(format!("https://{site}/a")), ..Document::new(text) },
            backing,
            ..Passage::default()
        };
        let story = on("www.esk-beacon.example", "The dam has eloped.");
        Around::of("The dam has eloped", &[&story, &on(other_site, other_text)]).doubt(&story, Stance::Supports)
    }

    #[test]
    fn a_story_is_satire_if_another_passage_says_so_of_its_site() {
        let cases = [
            ("esk-beacon.example", "About us. This site is a work of satire.", true),
            ("esk-beacon.example", "The Esk Beacon is a satirical newspaper.", true),
            ("esk-beacon.example", "About us: The Esk Beacon is a comedy website.", true),
            ("desk.example", "It first ran on the Esk Beacon, a parody site.", true),
            ("desk.example", "This site is a work of satire.", false),
            ("esk-beacon.example", "The Lorne Lark is a satirical magazine, the Esk Beacon has learned.", false),
            ("esk-beacon.example", "This play is a parody of the council.", false),
        ];
        for (site, text, is_satire) in cases {
            assert_eq!(doubt_of_the_story(site, text, None), is_satire.then_some(Doubt::Satire), "{text}");
        }
        assert_eq!(doubt_of_the_story("desk.example", "The Esk Beacon is a parody.", Some(Backing::KnownSite)), None);
    }
}
