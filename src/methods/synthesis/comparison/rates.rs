//! Two sums of money a head, where the passages give only each total and its heads. A small model divides badly.

use std::collections::HashSet;

use super::amounts::{self, Amount};
use super::quantity::Found;
use super::shape::spread_over;
use crate::base::text::sentences;
use crate::evidence::keywords::stems;
use crate::methods::synthesis::figures::spelt;
use crate::session::{Check, PassageId};

/// A claim's words for a head, and then a passage's.
const HEADS: [&str; 4] = ["head", "capita", "person", "resident"];
const PEOPLE: &str = "people residents inhabitants population";

/// Each from the one sentence that has the words which only its own name has.
pub fn both(names: [&str; 2], check: &Check) -> Option<[Found<Amount>; 2]> {
    let noun = spread_over(&check.claim.text)?;
    let counted = stems(if HEADS.contains(&noun) { PEOPLE } else { noun });
    let [one, other] = names.map(stems);
    let subjects = [&one - &other, &other - &one];
    Some([rate(&subjects[0], &subjects[1], &counted, check)?, rate(&subjects[1], &subjects[0], &counted, check)?])
}

fn rate(
    subject: &HashSet<String>,
    rival: &HashSet<String>,
    counted: &HashSet<String>,
    check: &Check,
) -> Option<Found<Amount>> {
    let mut found = Vec::new();
    for entry in check.ledger.counting() {
        let text = &entry.passage.source.text;
        for sentence in sentences(text).into_iter().map(|range| &text[range]) {
            let said = stems(sentence);
            if said.is_superset(subject) && said.is_disjoint(rival) && !said.is_disjoint(counted) {
                found.extend(quotient(sentence, entry.id));
            }
        }
    }
    found.pop().filter(|_| found.is_empty())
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
