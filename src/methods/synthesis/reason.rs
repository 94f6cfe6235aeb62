//! A verdict's reason: those sentences of the reader's reasoning that the passages bear out, or else what decides it.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::base::text::{capitalise, one_line, pattern, sentences};
use crate::evidence::keywords::{coverage, negations, stems};
use crate::methods::scrutiny::{Scrutineer, premise};
use crate::models::Readers;
use crate::session::citations::{cited, flags, without_footnotes};
use crate::session::{Check, Entry, Label, Stance, StanceOdds, Working};

/// The entailment model's odds from which a sentence is borne out.
const BORNE_OUT: f32 = 0.7;
/// Later sentences draw conclusions, which no passage states.
const SENTENCES_TRIED: usize = 3;
/// For a sentence that cites nothing.
const MOST_SOURCES: usize = 2;
/// A passage with this share of the best one's strength decides the claim as well as it does.
const NEAR_BEST: f32 = 0.85;
/// The share of its keywords from which a sentence only says an earlier one again.
const ECHO: f32 = 0.9;
/// In bytes. A longer passage is no reason of one or two sentences.
const QUOTABLE: usize = 300;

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
    let lower = fact.to_lowercase();
    !fact.is_empty() && !lower.contains("the claim") && !lower.contains("this claim") && !STEP.is_match(fact)
}

/// What a sentence says of the world, with no citations and no full stop.
pub(super) fn fact_in(sentence: &str) -> String {
    let bare = without_footnotes(&SOURCE.replace(sentence, ""));
    let fact = COMMENT.replace(&bare, "").replace("()", "");
    let tidy = one_line(&fact).replace(" ,", ",");
    capitalise(tidy.trim_end_matches(['.', ' ']))
}

/// Those of the passages that count. The ledger's own are on the whole claim, and `check`'s may be a part.
pub fn stances(check: &Check, readers: &Readers) -> Result<Vec<StanceOdds>> {
    let texts: Vec<String> = check.ledger.counting().map(|entry| entry.passage.as_judged()).collect();
    let readings = readers.read(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &check.claim.text)?;
    Ok(readings.into_iter().map(|reading| reading.odds).collect())
}

/// Two parts of a claim may rest on one fact, worded twice.
pub fn without_echoes(sentences: Vec<String>) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for sentence in sentences {
        let is_echoed = |earlier: &String| {
            coverage(&stems(&sentence), &stems(earlier)) >= ECHO && negations(&sentence) == negations(earlier)
        };
        if !kept.iter().any(is_echoed) {
            kept.push(sentence);
        }
    }
    kept
}

/// What a reason is made from.
pub struct Reasons<'a> {
    /// With one claim or part, and only the passages that count.
    pub check: &'a Check,
    pub ruled: Label,
    pub workings: &'a [Working],
    pub readers: &'a Readers,
}

/// A fact, and the passages that bear it out.
struct Ground<'a> {
    fact: String,
    sources: Vec<&'a Entry>,
}

impl<'a> Reasons<'a> {
    /// At most `most` sentences, each ending with its citations.
    pub fn give(&self, reasoning: &str, most: usize) -> Result<Vec<String>> {
        let mut grounds = self.borne_out(reasoning)?;
        // Stances are no guide to a sum.
        let deciding = if self.workings.is_empty() { self.deciding()? } else { Vec::new() };
        let decides = |ground: &Ground| ground.sources.iter().any(|source| deciding.contains(source));
        if grounds.iter().any(decides) {
            grounds.retain(decides);
        } else if let Some(entry) = deciding.iter().find(|entry| entry.passage.source.text.len() <= QUOTABLE) {
            // It is quoted whole, since a part may mean the opposite.
            let text = one_line(&without_footnotes(&entry.passage.source.text));
            return Ok(vec![format!("“{}” [{}].", text.trim_end_matches('.'), entry.id)]);
        }
        let cited = |Ground { fact, sources }: &Ground| {
            format!("{fact} {:?}.", sources.iter().map(|entry| entry.id).collect::<Vec<_>>())
        };
        Ok(grounds.iter().take(most).map(cited).collect())
    }

    /// The passages that speak most plainly for the ruling, the best first. There are none for `unproven`.
    fn deciding(&self) -> Result<Vec<&'a Entry>> {
        let Some(is_true) = self.ruled.truth() else { return Ok(Vec::new()) };
        let claim = &self.check.claim.text;
        let entries: Vec<&Entry> = self.check.ledger.counting().collect();
        let texts: Vec<String> = entries.iter().map(|entry| entry.passage.as_read()).collect();
        let stances = stances(self.check, self.readers)?;
        let odds = stances.iter().map(|odds| if is_true { odds.supports } else { odds.refutes });

        let mut ranked = Vec::new();
        for ((entry, odds), likeness) in entries.into_iter().zip(odds).zip(self.readers.likeness(claim, &texts)?) {
            ranked.extend((odds >= BORNE_OUT).then_some((entry, odds * likeness)));
        }
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let best = ranked.first().map_or(0.0, |(_, strength)| *strength);
        Ok(ranked.into_iter().filter(|(_, strength)| *strength >= NEAR_BEST * best).map(|(entry, _)| entry).collect())
    }

    fn borne_out(&self, reasoning: &str) -> Result<Vec<Ground<'a>>> {
        let Self { check, workings, readers, .. } = *self;
        let scrutineer = Scrutineer { check, readers };
        let worked_out: String = workings.iter().map(|working| format!(" {}.", working.text)).collect();
        let mut kept = Vec::new();
        for range in sentences(reasoning).into_iter().take(SENTENCES_TRIED) {
            let sentence = &reasoning[range];
            let fact = fact_in(sentence);
            let is_sound = states_a_fact(&fact) && flags(sentence, &check.claim, &check.ledger).is_empty();
            if !is_sound || self.repeats_a_false_claim(&fact)? {
                continue;
            }

            for sources in possible_sources(sentence, &fact, &scrutineer)? {
                let premise = premise(&sources, &fact);
                if scrutineer.has_known_figures(&fact, &format!("{premise}{worked_out}"), &sources)
                    && readers.read(&[&premise], &fact)?.iter().all(|reading| reading.odds.supports >= BORNE_OUT)
                {
                    kept.push(Ground { fact, sources });
                    break;
                }
            }
        }
        Ok(kept)
    }

    /// A passage bears out a clipped quotation too, and that is no reason to call it false.
    fn repeats_a_false_claim(&self, fact: &str) -> Result<bool> {
        if self.ruled != Label::False || !self.workings.is_empty() {
            return Ok(false);
        }
        let readings = self.readers.read(&[fact], &self.check.claim.text)?;
        Ok(readings.iter().any(|reading| reading.odds.likeliest() == Stance::Supports))
    }
}

/// The passages that `sentence` cites. With none, the one most like it, and then the likest two, as for a change.
fn possible_sources<'a>(sentence: &str, fact: &str, scrutineer: &Scrutineer<'a>) -> Result<Vec<Vec<&'a Entry>>> {
    let ids = cited(sentence);
    if !ids.is_empty() {
        let named: Vec<&Entry> = scrutineer.check.ledger.counting().filter(|entry| ids.contains(&entry.id)).collect();
        return Ok(if named.is_empty() { Vec::new() } else { vec![named] });
    }
    let ranked = scrutineer.ranked_by_likeness(fact)?;
    let likest = |count: usize| {
        let mut sources = ranked[..count].to_vec();
        sources.sort_by_key(|entry| entry.id);
        sources
    };
    Ok((1..=MOST_SOURCES.min(ranked.len())).map(likest).collect())
}
