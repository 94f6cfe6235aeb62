//! Two figures a head, where the passages give only each total and its heads. A small model divides badly.

use std::sync::LazyLock;

use regex::Regex;

use super::amounts::{self, Amount};
use super::quantity::Found;
use super::shape::spread_over;
use crate::base::text::{pattern, sentences};
use crate::evidence::keywords::{Stems, stems};
use crate::evidence::names::names;
use crate::methods::synthesis::figures::spelt;
use crate::session::{Check, PassageId};

/// A claim's words for a head, and then a passage's.
const HEADS: [&str; 4] = ["head", "capita", "person", "resident"];
const PEOPLE: &str = "people residents inhabitants population";

static BY_POPULATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: head\ for\ head | for\ (?:its|their)\ size | per\ [0-9,]+\ (?:people|residents|inhabitants)
        | (?: crime | murder | burglary | death | birth )\ rate )\b",
    )
});

pub struct Rate {
    pub found: Found<Amount>,
    /// Its total and its heads may be in different ones.
    pub passages: Vec<PassageId>,
}

/// The words that tell a total from its heads.
struct Terms {
    /// The claim's, one of which names a total that is not money.
    measure: Stems,
    heads: Stems,
}

/// The words that a passage may have for what the claim's figures are spread over.
fn heads_in(claim: &str) -> Option<&str> {
    let noun = spread_over(claim).or(BY_POPULATION.is_match(claim).then_some(HEADS[0]))?;
    Some(if HEADS.contains(&noun) { PEOPLE } else { noun })
}

/// Each side's total and then its heads, where the evidence counts heads. For when `both` cannot tell whose they are.
pub fn terms_to_ask_for(quantities: [&str; 2], check: &Check) -> Option<[String; 4]> {
    static A_HEAD: LazyLock<Regex> = LazyLock::new(|| pattern(r" (?:per[ -](?:[0-9,]+ )?\w+|a head|rate|average)\b"));
    let heads = heads_in(&check.claim.text)?;
    let evidence = super::evidence(check);
    let has_totals = amounts::all_in(&evidence).len() >= 4 && !stems(&evidence).is_disjoint(&stems(heads));
    if !has_totals {
        return None;
    }
    let terms = |own: &str, other: &str| {
        let subject: Vec<&str> = own.split(' ').filter(|word| !other.split(' ').any(|its| its == *word)).collect();
        let counted = if heads == PEOPLE { "population of".into() } else { format!("number of {heads}s in") };
        let total = A_HEAD.replace_all(own, "");
        [format!("the total {}", total.trim_start_matches("the ")), format!("the {counted} {}", subject.join(" "))]
    };
    [terms(quantities[0], quantities[1]), terms(quantities[1], quantities[0])].concat().try_into().ok()
}

/// Each from the sentences that have the words which only its own name has.
pub fn both(quantities: [&str; 2], check: &Check) -> Option<[Rate; 2]> {
    let claim = &check.claim.text;
    let heads = stems(heads_in(claim)?);
    let terms = Terms { measure: &stems(claim) - &heads, heads };
    let [one, other] = quantities.map(stems);
    let [first, second] = [&one - &other, &other - &one];
    Some([terms.rate(&sentences_about(&first, &second, check))?, terms.rate(&sentences_about(&second, &first, check))?])
}

/// Those that name the subject, and those that follow one, as "The town has…" does, until someone else is named.
fn sentences_about<'a>(subject: &Stems, rival: &Stems, check: &'a Check) -> Vec<(&'a str, PassageId)> {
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

impl Terms {
    fn rate(&self, about: &[(&str, PassageId)]) -> Option<Rate> {
        let mut whole_rates = about.iter().filter_map(|sentence| self.quotient(&[*sentence]));
        if let Some(rate) = whole_rates.next() {
            return whole_rates.next().is_none().then_some(rate);
        }
        let has_a_total = |text: &str| amounts::all_in(text).iter().any(|amount| self.is_a_total(amount, text));
        let telling = about.iter().copied().filter(|(text, _)| has_a_total(text) || self.names_the_heads(text));
        self.quotient(&telling.collect::<Vec<_>>())
    }

    fn names_the_heads(&self, text: &str) -> bool {
        !stems(text).is_disjoint(&self.heads)
    }

    fn is_a_total(&self, amount: &Amount, text: &str) -> bool {
        let noun = amounts::counted_by(amount, text);
        let is_of_the_measure = !stems(&noun).is_disjoint(&self.measure) && !self.names_the_heads(&noun);
        amount.figure.currency.is_some() || is_of_the_measure
    }

    /// `None` unless the sentences have just one total and one count of heads.
    fn quotient(&self, sentences: &[(&str, PassageId)]) -> Option<Rate> {
        let (texts, passages): (Vec<&str>, Vec<PassageId>) = sentences.iter().copied().unzip();
        let text = texts.join(" ");
        let (totals, counts): (Vec<Amount>, Vec<Amount>) =
            amounts::all_in(&text).into_iter().partition(|amount| self.is_a_total(amount, &text));
        let ([total], [count]) = (totals.as_slice(), counts.as_slice()) else { return None };
        let is_a_rate_already = spread_over(&text).is_some() || text.contains(" each") || text.contains(" per ");
        let found = divided(total, count, *passages.first()?)?;
        (self.names_the_heads(&text) && !is_a_rate_already).then_some(Rate { found, passages })
    }
}

pub fn divided(total: &Amount, heads: &Amount, passage: PassageId) -> Option<Found<Amount>> {
    let is_a_count = !heads.figure.is_percentage && heads.figure.currency.is_none() && heads.size() > 0.0;
    if !is_a_count || total.figure.is_percentage || total == heads {
        return None;
    }
    let mut value = total.clone();
    value.figure.value /= heads.size();
    let written = format!("{} / {} = {}", total.written(), heads.written(), spelt(value.size()));
    Some(Found { value, written, passage })
}
