//! A verdict's reason: those sentences of the reader's reasoning that the passages bear out.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::figures::values;
use crate::base::text::{capitalise, one_line, pattern, sentences};
use crate::methods::scrutiny::premise;
use crate::models::Readers;
use crate::session::citations::{cited, flags, without_footnotes};
use crate::session::{Check, Entry, Working};

/// The entailment model's odds from which a sentence is borne out.
const BORNE_OUT: f32 = 0.7;
/// Later sentences draw conclusions, which no passage states.
const SENTENCES_TRIED: usize = 3;
/// For a sentence that cites nothing.
const MOST_SOURCES: usize = 2;

/// Words that say where a fact is from, and so are no part of it.
static SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)^ (?: (?:however|but|also|additionally|meanwhile) ,?\s+ )?
        (?: the\ key\ facts?\ (?:is|are)\ that\s+
          | according\ to\ (?:the\ )? (?:passages?|evidence|sources?)? [\[\]0-9\s,]+
          | (?:the\ )? (?:passages?|evidence|sources?|\[) (?: [\[\]0-9\s,] | in|from|and|also|both|clearly|passage )*
            (?:say|state|show|report|confirm|indicate|mention|note|add)s? \s+ (?:that\s+)? )?",
    )
});
/// From here on, a sentence speaks of the claim or of its source, and not of the world.
static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)[,;]\s(?:[^,;]*\bclaim.*|as (?:stated|shown|noted|reported|confirmed|mentioned) (?:in|by)\b[^,;]*)$")
});

/// It is a step of the argument, and would be no whole fact once its comment is cut off.
static STEP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:Since [^,]*$|(?:Because|Although|If|To|Therefore|Thus|So|This)\b)|\b[Ww]e\b"));

pub(super) fn states_a_fact(fact: &str) -> bool {
    !fact.is_empty() && !fact.to_lowercase().contains("the claim") && !STEP.is_match(fact)
}

/// What a sentence says of the world, with no citations and no full stop.
pub(super) fn fact_in(sentence: &str) -> String {
    let bare = without_footnotes(&SOURCE.replace(sentence, ""));
    let fact = COMMENT.replace(&bare, "").replace("()", "");
    let tidy = one_line(&fact).replace(" ,", ",");
    capitalise(tidy.trim_end_matches(['.', ' ']))
}

/// At most `most` sentences, each ending with its citations.
pub fn borne_out(
    reasoning: &str,
    most: usize,
    workings: &[Working],
    check: &Check,
    readers: &Readers,
) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for range in sentences(reasoning).into_iter().take(SENTENCES_TRIED) {
        let sentence = &reasoning[range];
        let fact = fact_in(sentence);
        if kept.len() == most || !states_a_fact(&fact) || !flags(sentence, &check.claim, &check.ledger).is_empty() {
            continue;
        }

        for sources in possible_sources(sentence, &fact, check, readers)? {
            let premise = premise(&sources, &fact);
            if has_known_figures(&fact, &premise, &sources, workings, check)
                && readers.read(&[&premise], &fact)?.iter().all(|reading| reading.odds.supports >= BORNE_OUT)
            {
                let ids: Vec<usize> = sources.iter().map(|entry| entry.id).collect();
                kept.push(format!("{fact} {ids:?}."));
                break;
            }
        }
    }
    Ok(kept)
}

/// The passages that `sentence` cites. With none, the one most like it, and then the likest two, as for a change.
fn possible_sources<'a>(
    sentence: &str,
    fact: &str,
    check: &'a Check,
    readers: &Readers,
) -> Result<Vec<Vec<&'a Entry>>> {
    let ids = cited(sentence);
    let counting: Vec<&Entry> = check.ledger.counting().collect();
    if !ids.is_empty() {
        return Ok(vec![counting.into_iter().filter(|entry| ids.contains(&entry.id)).collect()]);
    }
    let texts: Vec<String> = counting.iter().map(|entry| entry.passage.source.titled()).collect();
    let mut ranked: Vec<(&Entry, f32)> = counting.into_iter().zip(readers.likeness(fact, &texts)?).collect();
    ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let likest = |count: usize| {
        let mut sources: Vec<&Entry> = ranked[..count].iter().map(|(entry, _)| *entry).collect();
        sources.sort_by_key(|entry| entry.id);
        sources
    };
    Ok((1..=MOST_SOURCES.min(ranked.len())).map(likest).collect())
}

/// The entailment model is careless with figures. One may also be a source's date, or have been worked out.
fn has_known_figures(fact: &str, premise: &str, sources: &[&Entry], workings: &[Working], check: &Check) -> bool {
    let mut known = values(premise);
    for date in sources.iter().filter_map(|entry| entry.passage.source.date.as_ref()) {
        known.extend(values(&date.to_string()));
    }
    known.extend(workings.iter().flat_map(|working| values(&working.text)));
    // As in "$2.50, and not $2".
    let denies = fact.contains("not ");
    known.extend(values(&check.claim.text).into_iter().filter(|_| denies));
    !sources.is_empty() && values(fact).iter().all(|value| known.contains(value))
}
