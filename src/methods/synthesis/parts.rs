//! Compound claims. The chat model splits one, the entailment model tests the split, and the parts' verdicts are
//! joined.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::figures::values;
use super::reason::stances;
use super::write;
use crate::base::text::{is_among, pattern, sentences, words};
use crate::evidence::keywords::{coverage, stems};
use crate::methods::Ask;
use crate::methods::analysis::Ruling;
use crate::methods::analysis::together::joined;
use crate::methods::prompts::Prompts;
use crate::models::Readers;
use crate::session::{Check, Label, Stance, StanceOdds};

const MOST_PARTS: usize = 3;
/// The odds from which one text counts as following from another.
const FOLLOWS: f32 = 0.8;
/// The share of a part's keywords that must be the claim's.
const OWN_WORDS: f32 = 0.7;
const JOINING_WORDS: &str = "and but while whereas also plus yet y pero mientras et mais tandis und aber während";

/// A post's cry, which no evidence could settle.
fn is_a_flourish(sentence: &str) -> bool {
    static FLOURISH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix) ^\W* (?: [a-z]+ \W* $ | (?:just\ )? (?: let\ that\ sink | think\ about | please | share\ (?:this|it|if|before)
            | spread\ the\ word | wake\ up | you\ could(?:n[’']t|\ not)\ make | true\ story | enough\ is\ enough
            | (?: (?:it|this|that)(?:\ is|[’']s) | what )\ an?\ (?:\w+\ )? (?: disgrace | scandal | joke | outrage | shambles | fact ) )\b )",
        )
    });
    FLOURISH.is_match(sentence)
}

/// It only saves a call: whether such a word joins two statements is for the model to say.
pub(super) fn may_be_compound(claim: &str) -> bool {
    let has_joining_word = words(claim).iter().any(|word| is_among(word, JOINING_WORDS));
    // "Please share!" and "Who knew?" state nothing.
    let is_a_statement = |sentence: &&str| !sentence.ends_with(['!', '?']) && !is_a_flourish(sentence);
    let statements = sentences(claim).into_iter().map(|range| &claim[range]).filter(is_a_statement).count();
    has_joining_word || claim.contains([';', '&']) || claim.contains("as well as") || statements > 1
}

/// The parts as the model words them, which are not yet tested. Empty for a simple claim.
pub async fn propose(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Vec<String>> {
    if !may_be_compound(&check.claim.text) {
        return Ok(Vec::new());
    }
    let text = write(prompts, &prompts.tasks.split, check, ask).await?;
    let mut parts: Vec<String> = sentences(&text).into_iter().map(|range| text[range].to_owned()).collect();
    parts.retain(|part| !is_a_flourish(part));
    Ok(if keeps_the_wording(&check.claim.text, &parts) { parts } else { Vec::new() })
}

pub(super) fn keeps_the_wording(claim: &str, parts: &[String]) -> bool {
    let own_words = stems(claim);
    let is_worded_alike = parts.iter().all(|part| coverage(&stems(part), &own_words) >= OWN_WORDS);
    let [claimed, kept] = [claim, &parts.join(" ")].map(values);
    let has_the_same_figures =
        claimed.iter().all(|value| kept.contains(value)) && kept.iter().all(|value| claimed.contains(value));
    // "Esk spends more" and "Lund does not" are no two halves of a comparison.
    let keeps_its_comparison = !claim.contains(" than ") || parts.iter().any(|part| part.contains(" than "));
    (2..=MOST_PARTS).contains(&parts.len()) && is_worded_alike && has_the_same_figures && keeps_its_comparison
}

/// Whether each part follows from the claim, none says all of it, and together they do.
pub fn make_up(claim: &str, parts: &[String], readers: &Readers) -> Result<bool> {
    let follows = |premise: &str, conclusion: &str| {
        anyhow::Ok(readers.read(&[premise], conclusion)?.iter().all(|reading| reading.odds.supports >= FOLLOWS))
    };
    for part in parts {
        if !follows(claim, part)? || follows(part, claim)? {
            return Ok(false);
        }
    }
    follows(&parts.join(" "), claim)
}

/// Whether a passage, or all of them together, speak against the part that `check` holds. The evidence was chosen for
/// the whole claim and may say nothing of a part, and both readers take silence for a denial.
pub fn is_spoken_against(check: &Check, readers: &Readers) -> Result<bool> {
    let is_against = |odds: &StanceOdds| odds.likeliest() == Stance::Refutes;
    if stances(check, readers)?.iter().any(is_against) {
        return Ok(true);
    }
    let whole = joined(check.ledger.counting().map(|entry| &entry.passage).collect());
    Ok(is_against(&readers.read(&[&whole], &check.claim.text)?[0].odds))
}

/// The ruling on the whole. Its odds take the parts to be independent.
pub fn join(parts: &[Ruling]) -> Ruling {
    let every = |odds_of: fn([f32; 4]) -> f32| parts.iter().map(|part| odds_of(part.odds)).product::<f32>();
    let all_true = every(|[is_true, ..]| is_true);
    let all_open = every(|[.., unproven]| unproven);
    let is_false = every(|[_, is_false, _, unproven]| is_false + unproven) - all_open;
    let unproven = every(|[is_true, _, _, unproven]| is_true + unproven) - all_true;
    let mixed = (1.0 - all_true - is_false - unproven).max(0.0);

    let has = |label: Label| parts.iter().any(|part| part.label == label);
    // Beside a false part, one that is unproven cannot save the claim. It only tells `false` from `mixed`.
    let label = if has(Label::Mixed) || (has(Label::False) && (has(Label::True) || mixed > is_false)) {
        Label::Mixed
    } else if has(Label::False) {
        Label::False
    } else if has(Label::Unproven) {
        Label::Unproven
    } else {
        Label::True
    };
    Ruling {
        label,
        odds: [all_true, is_false, mixed, unproven],
        p_true: parts.iter().map(|part| part.p_true).product(),
    }
}
