//! Finds a speech's citations, quotations and links, and flags those that the ledger does not bear out.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Claim, Entry, Fault, Flag, Ledger};
use crate::base::language::is_han;
use crate::base::text::{pattern, words};

static CITATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\[【][0-9]{1,4}(?:\s*[,;，、–-]\s*[0-9]{1,4})*[\]】]"));
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([^"]*)"|“([^”]*)”|「([^」]*)」"#));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)(?:https?://|www\.)[^\s<>"”)\]]+"#));

/// Fewer words in quotation marks are usually a term or a sneer, and not a quotation.
const QUOTED_WORDS: usize = 3;
/// Two numbers further apart than this are not the ends of a range of passages.
const LONGEST_RANGE: usize = 20;

/// Where each `[2]` or `[1, 3]` stands.
pub fn marks(text: &str) -> impl Iterator<Item = Range<usize>> {
    CITATION.find_iter(text).map(|found| found.range())
}

/// The numbers in one mark, with `6–8` spelled out.
fn numbers_in(mark: &str) -> Vec<usize> {
    let mut all = Vec::new();
    for item in mark.split([',', ';', '，', '、']) {
        let numbers: Vec<usize> =
            item.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
        match numbers[..] {
            [first, last] if last > first && last - first < LONGEST_RANGE => all.extend(first..=last),
            _ => all.extend(numbers),
        }
    }
    all
}

/// The passage numbers that `text` cites, in order, each once.
pub fn cited(text: &str) -> Vec<usize> {
    let mut ids: Vec<usize> = marks(text).flat_map(|mark| numbers_in(&text[mark])).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

pub fn first_cited(text: &str) -> Option<usize> {
    numbers_in(&text[marks(text).next()?]).first().copied()
}

/// A source's own footnote marks would read as citations of our passages.
pub fn without_footnotes(text: &str) -> String {
    CITATION.replace_all(text, "").into_owned()
}

/// Without what two spellings of one address may differ in.
pub fn bare_link(link: &str) -> String {
    let link = link.to_lowercase();
    let after_scheme = link.rsplit("://").next().unwrap_or_default();
    after_scheme.trim_start_matches("www.").trim_end_matches(['.', ',', ';', ':', '!', '?', '/']).to_owned()
}

/// With a space on each side of every word, so that one wording is found in another only as whole words.
fn spaced(text: &str) -> String {
    format!(" {} ", words(text).join(" "))
}

/// What may be quoted or linked to from one text.
struct Quotable {
    wording: String,
    links: Vec<String>,
    /// What it is to rely on this text, if that is not allowed.
    fault: Option<Fault>,
}

impl Quotable {
    fn new(text: &str, address: Option<&str>) -> Self {
        let written = LINK.find_iter(text).map(|link| link.as_str());
        Self { wording: spaced(text), links: written.chain(address).map(bare_link).collect(), fault: None }
    }

    fn of_entry(entry: &Entry) -> Self {
        let source = &entry.passage.source;
        let fault = entry.is_struck().then_some(Fault::Struck(entry.id));
        Self { fault, ..Self::new(&without_footnotes(&source.titled()), source.url.as_deref()) }
    }

    fn has_link(&self, link: &str) -> bool {
        self.links.iter().any(|known| known == link || known.starts_with(&format!("{link}/")))
    }
}

/// `None` if an allowed text holds something. It is `missing` if no text does.
fn fault_in(texts: &[Quotable], missing: Fault, holds: impl Fn(&Quotable) -> bool) -> Option<Fault> {
    let holders = texts.iter().filter(|text| holds(text));
    match holders.min_by_key(|text| text.fault.is_some()) {
        Some(best) => best.fault.clone(),
        None => Some(missing),
    }
}

/// The stretches of a quotation that must each be in a source. An ellipsis or an editor's brackets may join them.
fn quoted_pieces(quotation: &str) -> Vec<String> {
    // Each Chinese character is counted as a word, and is about half of one.
    let fewest_words = if quotation.contains(is_han) { 2 * QUOTED_WORDS } else { QUOTED_WORDS };
    let plain = quotation.replace("...", "…");
    let unbracketed = plain.split('[').map(|part| part.rsplit(']').next().unwrap_or(part));
    let pieces = unbracketed.flat_map(|part| part.split('…'));
    pieces.filter(|piece| words(piece).len() >= fewest_words).map(spaced).collect()
}

/// A flag for each citation, quotation or link that is in neither the claim nor a passage that may be cited.
pub fn flags(text: &str, claim: &Claim, ledger: &Ledger) -> Vec<Flag> {
    let mut sources = vec![Quotable::new(&claim.text, claim.url.as_deref())];
    sources.extend(claim.body.iter().map(|body| Quotable::new(body, None)));
    sources.extend(ledger.entries().iter().map(Quotable::of_entry));

    let mut flags = Vec::new();
    for span in marks(text) {
        for id in numbers_in(&text[span.clone()]) {
            let fault = match ledger.get(id) {
                None => Fault::NoSuchPassage(id),
                Some(entry) if entry.is_struck() => Fault::Struck(id),
                Some(_) => continue,
            };
            flags.push(Flag { span: span.clone(), fault });
        }
    }
    for quotation in QUOTATION.captures_iter(text).filter_map(|groups| groups.iter().skip(1).flatten().next()) {
        let fault_of = |piece: &String| fault_in(&sources, Fault::Quotation, |source| source.wording.contains(piece));
        if let Some(fault) = quoted_pieces(quotation.as_str()).iter().find_map(fault_of) {
            flags.push(Flag { span: quotation.range(), fault });
        }
    }
    for link in LINK.find_iter(text) {
        let bare = bare_link(link.as_str());
        if let Some(fault) = fault_in(&sources, Fault::Link, |source| source.has_link(&bare)) {
            flags.push(Flag { span: link.range(), fault });
        }
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Document, Passage};

    /// Each flag's words and fault, against one passage that counts and one that is struck.
    fn flagged(text: &str) -> Vec<(&str, Fault)> {
        let passage = |text: &str, url: &str| Passage {
            source: Document { url: Some(url.into()), ..Document::new(text) },
            ..Passage::default()
        };
        let mut ledger = Ledger::default();
        let passages = ledger.number_new(vec![
            passage("Fares will stay[7] at $2.50 through next year.", "https://transit.example/fares"),
            passage("I heard that fares will stay at zero for ever.", "https://forum.example/rumour"),
        ]);
        ledger.revise(&passages, &[2].into());
        let found = flags(text, &Claim::new("All buses are free"), &ledger);
        found.into_iter().map(|flag| (&text[flag.span], flag.fault)).collect()
    }

    #[test]
    fn lists_and_ranges_are_read() {
        assert_eq!(cited("See [4], [1, 2] and [6–8], not [a] or [2]."), [1, 2, 4, 6, 7, 8]);
    }

    #[test]
    fn true_quotations_and_links_pass() {
        let text = "[1] says “fares will stay at $2.50”, \"Fares will stay ... through next year\", \
            not \"all buses are free\" or \"gratis\". See http://www.transit.example/fares.";
        assert_eq!(flagged(text), []);
    }

    #[test]
    fn invented_citations_quotations_and_links_are_flagged() {
        assert_eq!(
            flagged("[1, 3] says \"fares will fall next year\" at https://transit.example/free"),
            [
                ("[1, 3]", Fault::NoSuchPassage(3)),
                ("fares will fall next year", Fault::Quotation),
                ("https://transit.example/free", Fault::Link),
            ]
        );
    }

    #[test]
    fn a_struck_passage_cannot_be_cited_quoted_or_linked_to() {
        assert_eq!(
            flagged("[2] says \"at zero for ever\" at https://forum.example/rumour"),
            [
                ("[2]", Fault::Struck(2)),
                ("at zero for ever", Fault::Struck(2)),
                ("https://forum.example/rumour", Fault::Struck(2)),
            ]
        );
    }
}
