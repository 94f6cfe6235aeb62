//! Two sums of money a head, where the passages give only each total and its heads. A small model divides badly.

use std::collections::HashSet;

use super::amounts::{self, Amount};
use super::quantity::Found;
use super::shape::spread_over;
use crate::base::text::sentences;
use crate::evidence::keywords::stems;
use crate::evidence::names::names;
use crate::methods::synthesis::figures::spelt;
use crate::session::{Check, PassageId};

/// A claim's words for a head, and then a passage's.
const HEADS: [&str; 4] = ["head", "capita", "person", "resident"];
const PEOPLE: &str = "people residents inhabitants population";

/// Each from the sentences that have the words which only its own name has.
pub fn both(quantities: [&str; 2], check: &Check) -> Option<[Found<Amount>; 2]> {
    let noun = spread_over(&check.claim.text)?;
    let counted = stems(if HEADS.contains(&noun) { PEOPLE } else { noun });
    let [one, other] = quantities.map(stems);
    let subjects = [&one - &other, &other - &one];
    Some([rate(&subjects[0], &subjects[1], &counted, check)?, rate(&subjects[1], &subjects[0], &counted, check)?])
}

fn rate(
    subject: &HashSet<String>,
    rival: &HashSet<String>,
    counted: &HashSet<String>,
    check: &Check,
) -> Option<Found<Amount>> {
    let about = sentences_about(subject, rival, check);
    let has_heads = |text: &str| !stems(text).is_disjoint(counted);
    let whole_rates = about.iter().filter(|(sentence, _)| has_heads(sentence));
    let mut found: Vec<_> = whole_rates.filter_map(|(sentence, passage)| quotient(sentence, *passage)).collect();
    if !found.is_empty() {
        return found.pop().filter(|_| found.is_empty());
    }

    let has_money = |text: &str| amounts::all_in(text).iter().any(|amount| amount.figure.currency.is_some());
    let (_, passage) = about.iter().find(|(sentence, _)| has_money(sentence))?;
    let telling = about.iter().map(|(sentence, _)| *sentence).filter(|text| has_money(text) || has_heads(text));
    let together = telling.collect::<Vec<_>>().join(" ");
    quotient(&together, *passage).filter(|_| has_heads(&together))
}

/// Those that name the subject, and those that follow one, as "The town has…" does, until someone else is named.
fn sentences_about<'a>(
    subject: &HashSet<String>,
    rival: &HashSet<String>,
    check: &'a Check,
) -> Vec<(&'a str, PassageId)> {
    let mut about = Vec::new();
    for entry in check.ledger.counting() {
        let text = &entry.passage.source.text;
        let mut is_on_subject = false;
        for sentence in sentences(text).into_iter().map(|range| &text[range]) {
            let said = stems(sentence);
            let goes_on = is_on_subject && names(sentence).is_empty();
            is_on_subject = said.is_disjoint(rival) && (said.is_superset(subject) || goes_on);
            about.extend(is_on_subject.then_some((sentence, entry.id)));
        }
    }
    about
}

/// `None` unless the sentence has just one sum of money and one count.
fn quotient(sentence: &str, passage: PassageId) -> Option<Found<Amount>> {
    let (money, counts): (Vec<Amount>, Vec<Amount>) =
        amounts::all_in(sentence).into_iter().partition(|amount| amount.figure.currency.is_some());
    let ([total], [count]) = (money.as_slice(), counts.as_slice()) else { return None };
    let is_a_rate_already = spread_over(sentence).is_some() || sentence.contains(" each");
    if is_a_rate_already || count.figure.is_percentage || count.size() <= 0.0 {
        return None;
    }
    let mut value = total.clone();
    value.figure.value /= count.size();
    let written = format!("{} / {} = {}", total.written(), count.written(), spelt(value.size()));
    Some(Found { value, written, passage })
}
