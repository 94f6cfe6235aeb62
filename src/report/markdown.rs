//! A check as Markdown, for an editor: the finding and its sources first, then the record.

use super::{debate, grounds, link, plain, remarks, wording};
use crate::base::text::one_line;
use crate::session::{Check, Entry, Speech, Step};

/// One line that renders as the very text given: no link, picture, tag, heading or list.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in one_line(text).chars() {
        let is_bullet = "-+=".contains(character) && safe.is_empty();
        let ends_number = ".)".contains(character) && safe.chars().all(|c| c.is_ascii_digit());
        let starts_list = is_bullet || ends_number;
        match character {
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '&' => safe.push_str("&amp;"),
            // Many renderers make a link of a bare address.
            '/' if safe.ends_with(':') => safe.push_str("\\/"),
            '.' if safe.ends_with("www") => safe.push_str("\\."),
            // Two of these can enclose mathematics.
            '$' if text.matches('$').count() > 1 => safe.push_str("\\$"),
            _ if starts_list || "\\`*_[]#|~".contains(character) => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

pub(super) fn linked(text: &str, address: Option<&str>) -> String {
    match link(address) {
        Some(url) => format!("[{}](<{}>)", escaped(text), url.replace('\\', "%5C")),
        None => escaped(text),
    }
}

fn list(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let items: Vec<String> = lines.into_iter().map(|line| format!("- {}", escaped(&line))).collect();
    vec![items.join("\n")]
}

fn signatures(check: &Check) -> Vec<String> {
    let mut newest_first = check.signatures.iter().rev().map(wording::signature);
    let standing = newest_first.next().unwrap_or("none is signed.".into());
    let standing = standing.split("\n\n").map(escaped).collect::<Vec<_>>().join("\n\n");
    let whose = check.signatures.last().map_or("A person's verdict", wording::whose_verdict);
    let mut parts = vec![format!("**{whose}:** {standing}")];
    parts.extend(newest_first.map(|earlier| format!("It corrects: {}", escaped(&earlier))));
    parts
}

fn finding(check: &Check) -> Vec<String> {
    const SUGGESTION: &str = "**The machine's suggestion:**";
    let mut parts = signatures(check);
    let Some(verdict) = check.verdict() else {
        let why = match check.uncheckable() {
            Some(kind) => format!("not checkable. {}", wording::uncheckable(kind)),
            None => format!("none. {}", wording::ending(check).unwrap_or_default()),
        };
        parts.push(format!("{SUGGESTION} {}", escaped(&why)));
        return parts;
    };
    let opinions = wording::second_opinions(check, verdict).join(" ");
    parts.push(format!("{SUGGESTION} {}. {opinions}", wording::score(verdict)));

    let mut details = grounds::sentences(&verdict.grounds);
    if let Some(highlight) = verdict.rests_on() {
        details.push(format!("It rests on {}: “{}”", highlight.node.title(), highlight.quotation()));
    }
    details.extend(verdict.caveat.as_ref().map(remarks::caveat));
    details.extend(wording::changed(check).map(String::from));
    details.extend(wording::quotations(check));
    parts.extend(details.iter().map(|detail| escaped(detail)));
    parts
}

fn passage(check: &Check, entry: &Entry) -> String {
    let source = &entry.passage.source;
    let from = linked(&debate::source(entry), source.url.as_deref());
    format!("**\\[{}\\]** {from} · *{}*\n\n> {}", entry.id, wording::stance(check, entry), escaped(&source.text))
}

fn sources(check: &Check) -> Vec<String> {
    let mut parts = Vec::new();
    for earlier in check.earlier_checks() {
        let ruling = linked(&wording::earlier_check(earlier), earlier.check.url.as_deref());
        parts.push(format!("{}: {ruling}", wording::relation(earlier.relation)));
    }
    if !check.ledger.is_empty() {
        parts.push(wording::WHOSE_STANCES.into());
    }
    parts.extend(check.ledger.entries().iter().map(|entry| passage(check, entry)));
    if let Some(gathering) = check.gathering() {
        let mut notes = wording::search_notes(gathering);
        if check.ledger.is_empty() {
            notes.insert(0, wording::no_evidence(gathering));
        }
        parts.push(escaped(&notes.join(" ")));
    }
    parts
}

fn speech(title: &str, speech: &Speech) -> String {
    let mut text = format!("**{title}**\n\n> {}", escaped(&debate::marked(&speech.text, &speech.sentences)));
    for flag in remarks::inventions(speech) {
        text += &format!("\n\n*Flagged:* it {}.", escaped(&flag));
    }
    text
}

fn turns(check: &Check) -> Vec<String> {
    let mut parts = Vec::new();
    for (stage, side, turn) in check.turns() {
        parts.extend(debate::search(check, stage, side).map(|search| escaped(&search)));
        parts.push(speech(&format!("{} · {}", stage.title(), wording::team(side)), turn));
    }
    if !parts.is_empty() {
        parts.insert(0, wording::ASSIGNED.into());
    }
    parts.extend(check.speech(Step::Synthesis).map(|report| speech("Report of the Synthesis Agent", report)));
    parts
}

fn questions(check: &Check) -> Vec<String> {
    check.exchanges.iter().map(|exchange| speech(&escaped(&wording::question(exchange)), &exchange.answer)).collect()
}

fn highlights(check: &Check) -> Vec<String> {
    let highlights = check.verdict().into_iter().flat_map(|verdict| &verdict.highlights);
    list(highlights.map(|highlight| format!("{}: “{}”", wording::highlight(highlight), highlight.text)))
}

pub fn report(check: &Check) -> String {
    let without_heading = |section: Vec<String>| list(section.into_iter().skip(1));
    let sections = [
        ("Finding", finding(check)),
        ("Sources", sources(check)),
        ("Changes to the evidence", list(wording::revisions(check))),
        ("Notes", list(check.notes.iter().map(wording::note))),
        ("Warnings", list(remarks::warnings(check))),
        ("Debate", turns(check)),
        ("Questions", questions(check)),
        ("Where the Analysis Agent looked", highlights(check)),
        ("FactAgent, a second opinion", without_heading(plain::fact_agent(check))),
        ("RoE, a second opinion", without_heading(plain::roe(check))),
    ];

    let mut parts = vec![
        format!("# Claim: {}", escaped(&check.claim.text)),
        linked(&wording::provenance(&check.claim), check.claim.url.as_deref()),
    ];
    for (title, section) in sections {
        if section.iter().any(|part| !part.is_empty()) {
            parts.push(format!("## {title}"));
            parts.extend(section);
        }
    }
    parts.push(format!("---\n\nChecked with crossexam, on {}.", escaped(&check.setup.model)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
