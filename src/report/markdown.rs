//! A check as Markdown, for an editor: the finding and its sources first, then the record.

use super::{link, plain, wording};
use crate::base::text::one_line;
use crate::session::{Check, Passage, Speech, Step};

/// One line that renders as the very text given: no link, picture, tag, heading or list.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in one_line(text).chars() {
        let starts_list = "-+=".contains(character) && safe.is_empty()
            || ".)".contains(character) && safe.chars().all(|c| c.is_ascii_digit());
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

fn linked(text: &str, address: Option<&str>) -> String {
    match link(address) {
        Some(url) => format!("[{}](<{}>)", escaped(text), url.replace('\\', "%5C")),
        None => escaped(text),
    }
}

fn finding(check: &Check) -> Vec<String> {
    let mut signatures = check.signatures.iter().rev().map(|signature| escaped(&wording::signature(signature)));
    let mut parts = vec![format!("**A person's verdict:** {}", signatures.next().unwrap_or("none is signed.".into()))];
    parts.extend(signatures.map(|earlier| format!("It corrects: {earlier}")));
    let Some(verdict) = check.verdict() else {
        let why = check.uncheckable().map(|kind| format!("not checkable. {}", wording::uncheckable(kind)));
        parts.push(format!(
            "**The machine's suggestion:** {}",
            escaped(&why.unwrap_or_else(|| format!("none. {}", wording::ending(check).unwrap_or_default())))
        ));
        return parts;
    };
    parts.push(format!(
        "**The machine's suggestion:** {}. {}",
        wording::score(verdict),
        wording::second_opinions(check, verdict).join(" ")
    ));
    parts.extend(
        verdict
            .rests_on()
            .map(|highlight| escaped(&format!("It rests on {}: “{}”", highlight.node.title(), highlight.text))),
    );
    parts.extend(verdict.caveat.iter().cloned().chain(wording::revisions(check)).map(|text| escaped(&text)));
    parts
}

fn source(check: &Check, passage: &Passage) -> String {
    let from = linked(&wording::source(&passage.source), passage.source.url.as_deref());
    format!(
        "**\\[{}\\]** {from} · *{}*\n\n> {}",
        passage.id,
        wording::stance(check, passage),
        escaped(&passage.source.text)
    )
}

fn speech(title: &str, Speech { text, flags }: &Speech) -> String {
    let flags: String = flags.iter().map(|flag| format!("\n\n*Flagged:* it {}.", escaped(flag))).collect();
    format!("**{title}**\n\n> {}{flags}", escaped(text))
}

fn list(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("- {}", escaped(&line))).collect::<Vec<_>>().join("\n")
}

pub fn report(check: &Check) -> String {
    let earlier = check.earlier_checks().iter().map(|earlier| {
        format!(
            "{}: {}",
            wording::relation(earlier.relation),
            linked(&wording::earlier_check(earlier), earlier.check.url.as_deref())
        )
    });
    let notes = check.evidence().into_iter().flat_map(|evidence| {
        evidence
            .passages
            .is_empty()
            .then(|| wording::no_evidence(evidence))
            .into_iter()
            .chain(wording::search_notes(evidence))
    });
    let sources = earlier
        .chain(check.passages().iter().map(|passage| source(check, passage)))
        .chain([escaped(&notes.collect::<Vec<_>>().join(" "))]);
    let turns =
        check.turns().map(|(stage, side, turn)| speech(&format!("{} · {}", stage.title(), wording::team(side)), turn));
    let debate = check.turns().next().map(|_| wording::ASSIGNED.to_owned()).into_iter().chain(turns);
    let debate =
        debate.chain(check.speech(Step::Synthesis).map(|report| speech("Report of the Synthesis Agent", report)));
    let highlights = check.verdict().into_iter().flat_map(|verdict| &verdict.highlights);
    let sections: [(&str, Vec<String>); 9] = [
        ("Finding", finding(check)),
        ("Sources", sources.collect()),
        ("Notes", vec![list(check.notes.iter().map(wording::note))]),
        ("Warnings", vec![list(check.warnings.clone())]),
        ("Debate", debate.collect()),
        (
            "Questions",
            check
                .exchanges
                .iter()
                .map(|exchange| speech(&escaped(&wording::question(exchange)), &exchange.answer))
                .collect(),
        ),
        (
            "Where the Analysis Agent looked",
            vec![list(highlights.map(|highlight| format!("{}: “{}”", wording::highlight(highlight), highlight.text)))],
        ),
        ("FactAgent, a second opinion", vec![list(plain::fact_agent(check).into_iter().skip(1))]),
        ("RoE, a second opinion", vec![list(plain::roe(check).into_iter().skip(1))]),
    ];
    let mut parts = vec![
        format!("# Claim: {}", escaped(&check.claim.text)),
        linked(&wording::provenance(&check.claim), check.claim.url.as_deref()),
    ];
    for (title, section) in sections.into_iter().filter(|(_, section)| !section.concat().is_empty()) {
        parts.push(format!("## {title}"));
        parts.extend(section);
    }
    parts.push(format!("---\n\nChecked with crossexam, on {}.", escaped(&check.setup.model)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
