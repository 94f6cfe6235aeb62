//! Finds a turn's citations, and flags those that lead nowhere.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{pattern, shorten, words};
use crate::session::{Claim, Passage};

static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\[【][0-9]{1,4}(?:\s*[,;，、–-]\s*[0-9]{1,4})*[\]】]"));
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]*)"|“([^”]*)”|「([^」]*)」"#));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)(?:https?://|www\.)[^\s<>"”)\]]+"#));

/// Fewer words in quotation marks are usually a term or a sneer, and not a quotation.
const QUOTED_WORDS: usize = 3;

/// Where each `[2]` or `[1, 3]` stands.
pub fn marks(text: &str) -> impl Iterator<Item = Range<usize>> {
    CITATION.find_iter(text).map(|found| found.range())
}

/// The passage numbers that `text` cites, in order, each once.
pub fn cited(text: &str) -> Vec<usize> {
    let numbers = |group: &str| -> Vec<usize> {
        group.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect()
    };
    let spans = marks(text).flat_map(|mark| text[mark].split([',', ';', '，', '、'])).map(numbers);
    let mut ids: Vec<usize> = spans
        .flat_map(|span| {
            if let [first, last] = span[..]
                && last > first
                && last - first < 20
            {
                (first..=last).collect()
            } else {
                span
            }
        })
        .collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// A source's own footnote marks would read as citations of our passages.
pub fn without_footnotes(text: &str) -> String {
    CITATION.replace_all(text, "").into_owned()
}

/// One line for each citation, quotation or link that is in neither the evidence nor the claim.
pub fn flags(text: &str, claim: &Claim, passages: &[Passage]) -> Vec<String> {
    let sources: Vec<String> = passages
        .iter()
        .map(|passage| without_footnotes(&passage.source.titled()))
        .chain([claim.text.clone()])
        .chain(claim.body.clone())
        .collect();
    let spaced = |text: &str| format!(" {} ", words(text).join(" "));
    let wordings: Vec<String> = sources.iter().map(|source| spaced(source)).collect();
    let addresses = passages.iter().filter_map(|passage| passage.source.url.as_deref()).chain(claim.url.as_deref());
    let written = sources.iter().flat_map(|source| LINK.find_iter(source)).map(|link| link.as_str());
    let links: Vec<String> = addresses.chain(written).map(bare_link).collect();

    let missing = cited(text).into_iter().filter(|id| !passages.iter().any(|passage| passage.id == *id));
    let mut flags: Vec<String> = missing.map(|id| format!("cites [{id}], which does not exist")).collect();
    for quotation in QUOTATION
        .captures_iter(text)
        .filter_map(|groups| groups.iter().skip(1).flatten().next())
        .map(|found| found.as_str())
    {
        // An ellipsis or an editor's brackets may join true pieces.
        let plain = quotation.replace("...", "…");
        let pieces =
            plain.split('[').map(|part| part.rsplit(']').next().unwrap_or(part)).flat_map(|part| part.split('…'));
        // Each Chinese character is counted as a word, and is about half of one.
        let least = QUOTED_WORDS * if quotation.contains(crate::base::language::is_han) { 2 } else { 1 };
        let mut pieces = pieces.filter(|piece| words(piece).len() >= least).map(spaced);
        if pieces.any(|piece| !wordings.iter().any(|wording| wording.contains(&piece))) {
            flags.push(format!("quotes “{}”, which is in neither the evidence nor the claim", shorten(quotation, 60)));
        }
    }
    for link in LINK.find_iter(text).map(|link| bare_link(link.as_str())) {
        if !links.iter().any(|known| *known == link || known.starts_with(&format!("{link}/"))) {
            flags.push(format!("links to {}, which is in neither the evidence nor the claim", shorten(&link, 60)));
        }
    }
    flags
}

fn bare_link(link: &str) -> String {
    let link = link.to_lowercase();
    link.rsplit("://")
        .next()
        .unwrap_or_default()
        .trim_start_matches("www.")
        .trim_end_matches(['.', ',', ';', ':', '!', '?', '/'])
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, StanceOdds};

    fn flagged(text: &str) -> Vec<String> {
        let source = Document {
            text: "Fares will stay[7] at $2.50 through next year.".into(),
            url: Some("https://transit.example/fares".into()),
            ..Document::default()
        };
        let claim = Claim { text: "All buses are free".into(), ..Claim::default() };
        flags(text, &claim, &[Passage { id: 1, source, similarity: 0.5, odds: StanceOdds::default(), predates: false }])
    }

    #[test]
    fn lists_and_ranges_are_read() {
        assert_eq!(cited("See [4], [1, 2] and [6–8], not [a] or [2]."), [1, 2, 4, 6, 7, 8]);
    }

    #[test]
    fn true_quotations_and_links_pass() {
        let text = "[1] says “fares will stay at $2.50”, \"Fares will stay ... through next year\", not \"all buses are free\" or \"gratis\". \
            See http://www.transit.example/fares.";
        assert_eq!(flagged(text), [""; 0]);
    }

    #[test]
    fn invented_citations_quotations_and_links_are_flagged() {
        let found = flagged("[2] says \"fares will fall next year\" at https://transit.example/free");
        assert_eq!(found.len(), 3);
        assert!(
            found[0].contains("[2]")
                && found[1].contains("fares will fall")
                && found[2].contains("transit.example/free")
        );
    }
}
