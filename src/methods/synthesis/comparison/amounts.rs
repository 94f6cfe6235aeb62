//! The amounts that a text gives, with their signs and units, whether they are in digits or in words.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::units::Unit;
use crate::base::text::pattern;
use crate::methods::synthesis::figures::{Figure, Token, tokens};

const SMALL: &str = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|\
    sixteen|seventeen|eighteen|nineteen";
/// From twenty.
const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)\b(?:(?<tens>{TENS})(?:[ -](?<units>{SMALL}))?|(?<small>{SMALL})|a(?<scale> (?:thousand|[mb]illion)))(?<hundred> hundred)?\b"
    ))
});

#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    pub figure: Figure,
    pub unit: Option<Unit>,
}

impl Amount {
    /// A percentage is a share of one.
    pub fn size(&self) -> f64 {
        if self.figure.is_percentage { self.figure.value / 100.0 } else { self.figure.value }
    }

    pub fn written(&self) -> String {
        match self.unit {
            Some(unit) => format!("{} {}", self.figure.written.trim_end_matches('m'), unit.symbol),
            None => self.figure.written.clone(),
        }
    }
}

/// The words just after `amount` in `text`, which say what it counts.
pub fn counted_by(amount: &Amount, text: &str) -> String {
    const NOUN_WORDS: usize = 2;
    let spaced = format!(" {}", in_digits(text));
    let after = spaced.split_once(&format!(" {} ", amount.figure.written)).map_or("", |(_, after)| after);
    after.split(' ').take(NOUN_WORDS).collect::<Vec<_>>().join(" ")
}

pub fn place_in(list: &str, word: &str) -> Option<usize> {
    list.split('|').position(|known| known.eq_ignore_ascii_case(word))
}

/// With "twenty-five" as "25". A thousand or a million stays a word, for `tokens` to multiply out.
pub fn in_digits(text: &str) -> String {
    let digits = |found: &Captures<'_>| {
        let place = |name: &str, list: &str| found.name(name).and_then(|word| place_in(list, word.as_str()));
        if let Some(scale) = found.name("scale") {
            return format!("1{}", scale.as_str());
        }
        let tens = place("tens", TENS).map_or(0, |place| 10 * (place + 2));
        let units = place("units", SMALL).or(place("small", SMALL)).unwrap_or(0);
        ((tens + units) * if found.name("hundred").is_some() { 100 } else { 1 }).to_string()
    };
    NUMBER.replace_all(text, digits).into_owned()
}

/// In order, and without those that may be years.
pub fn all_in(text: &str) -> Vec<Amount> {
    let text = format!(" {}", in_digits(text));
    let tokens = tokens(&text);
    let mut amounts = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let Some(mut figure) = token.figure().filter(|figure| !figure.may_be_a_year()).cloned() else { continue };
        // As in "3,450-metre".
        let ([Token::Operator('-'), after @ ..] | after) = &tokens[place + 1..];
        let is_in_metres = figure.currency.is_none() && figure.written.ends_with('m');
        let unit = if is_in_metres { Some("m") } else { after.first().and_then(Token::word) }.and_then(Unit::named);

        if [" -", "−", "minus "].iter().any(|sign| text.contains(&format!("{sign}{}", figure.written))) {
            figure.value = -figure.value;
            figure.written.insert(0, '-');
        }
        amounts.push(Amount { figure, unit });
    }
    amounts
}
