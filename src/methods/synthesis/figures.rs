//! Cuts a text into figures, signs and words, so that its sums and comparisons can be done again.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::pattern;
use crate::session::citations::without_footnotes;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)
        (?<clock> [0-9]{1,2} : [0-5][0-9] : [0-5][0-9] )
        | 10 \^ (?<power> -? [0-9]{1,2} )
        | (?<currency> [$£€] )? (?<digits> [0-9]{1,3} (?:,[0-9]{3})+ | [0-9]+ ) (?<fraction> \.[0-9]+ )?
            (?: \s? (?<scale> % | (?: per\s?cent | thousand | [mb]illion | trillion | [mbt]n | lakhs? | crores? )\b )
              | (?<short> [kmb]\b ) )?
        | divided\ by | multiplied\ by | [\p{L}'’]+ | \S",
    )
});

const YEARS: std::ops::RangeInclusive<f64> = 1500.0..=2100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub written: String,
    /// With its thousands or millions multiplied out. A percentage stays as it is written.
    pub value: f64,
    /// What its last digit is worth.
    pub precision: f64,
    pub is_percentage: bool,
    pub currency: Option<char>,
}

impl Figure {
    fn read(found: &Captures<'_>) -> Option<Self> {
        if let Some(clock) = found.name("clock").map(|clock| clock.as_str()) {
            let seconds =
                clock.split(':').try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?;
            return Some(Self {
                written: clock.into(),
                value: seconds,
                precision: 1.0,
                is_percentage: false,
                currency: None,
            });
        }
        if let Some(power) = found.name("power") {
            let value = 10_f64.powi(power.as_str().parse().ok()?);
            return Some(Self {
                written: found[0].into(),
                value,
                precision: value,
                is_percentage: false,
                currency: None,
            });
        }
        let digits = found.name("digits")?.as_str().replace(',', "");
        let fraction = found.name("fraction").map_or("", |fraction| fraction.as_str());
        let currency = found.name("currency").and_then(|sign| sign.as_str().chars().next());
        // With no currency before it, a small "m" may be metres, and a "B" or a "K" part of a name.
        let short = found.name("short").filter(|letter| currency.is_some() || letter.as_str() == "M");
        let scale = found.name("scale").or(short);
        let scale = scale.map(|scale| scale.as_str().to_lowercase());
        let (multiple, is_percentage) = match scale.as_deref() {
            None => (1.0, false),
            Some("thousand" | "k") => (1e3, false),
            Some("lakh" | "lakhs") => (1e5, false),
            Some("million" | "mn" | "m") => (1e6, false),
            Some("crore" | "crores") => (1e7, false),
            Some("billion" | "bn" | "b") => (1e9, false),
            Some("trillion" | "tn") => (1e12, false),
            Some(_) => (1.0, true),
        };
        let decimals = fraction.len().saturating_sub(1);
        Some(Self {
            written: found[0].to_owned(),
            value: format!("{digits}{fraction}").parse::<f64>().ok()? * multiple,
            precision: multiple / 10_f64.powi(decimals as i32),
            is_percentage,
            currency,
        })
    }

    pub fn may_be_a_year(&self) -> bool {
        self.written.bytes().all(|byte| byte.is_ascii_digit()) && YEARS.contains(&self.value)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Figure(Figure),
    /// One of `+`, `-`, `×` and `/`, however it was written.
    Operator(char),
    Bracket(char),
    Equals,
    /// In lower case. A mark of punctuation is a word too.
    Word(String),
}

impl Token {
    fn read(found: &Captures<'_>) -> Self {
        if let Some(figure) = Figure::read(found) {
            return Self::Figure(figure);
        }
        let word = found[0].to_lowercase();
        match word.as_str() {
            "+" | "plus" => Self::Operator('+'),
            "-" | "−" | "–" | "minus" => Self::Operator('-'),
            "×" | "*" | "x" | "times" | "multiplied by" => Self::Operator('×'),
            "/" | "÷" | "divided by" => Self::Operator('/'),
            "(" => Self::Bracket('('),
            ")" => Self::Bracket(')'),
            "=" | "≈" | "equals" => Self::Equals,
            _ => Self::Word(word),
        }
    }

    pub fn figure(&self) -> Option<&Figure> {
        match self {
            Self::Figure(figure) => Some(figure),
            _ => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }
}

/// A citation's number is no figure.
pub fn tokens(text: &str) -> Vec<Token> {
    TOKEN.captures_iter(&without_footnotes(text)).map(|found| Token::read(&found)).collect()
}

pub fn figures(text: &str) -> Vec<Figure> {
    tokens(text).iter().filter_map(Token::figure).cloned().collect()
}

/// Of every figure in `text`.
pub fn values(text: &str) -> Vec<f64> {
    figures(text).iter().map(|figure| figure.value).collect()
}

/// What the figures of `text` come to if it says once that they are in thousands or millions, as a table's heading does.
pub fn as_headed(text: &str) -> Vec<f64> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(?:\bin |\(|, )(?<word>thousand|[mb]illion)s\b|[$£€](?<sign> ?[mb]illion|m|bn)\b")
    });
    let scales = HEADING.captures_iter(text).filter_map(|found| found.name("word").or(found.name("sign")));
    let multiples: Vec<f64> = scales.flat_map(|scale| values(&format!("$1{}", scale.as_str()))).collect();
    values(text).into_iter().flat_map(|value| multiples.iter().map(move |multiple| value * multiple)).collect()
}

/// To three decimals, or three digits if it is small, with commas between thousands.
pub fn spelt(value: f64) -> String {
    let leading_zeros = (-value.abs().log10()).clamp(0.0, 9.0) as usize;
    let exact = format!("{:.*}", 3 + leading_zeros, value.abs());
    let (whole, fraction) = exact.split_once('.').unwrap_or((&exact, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let sign = if value < 0.0 { "-" } else { "" };
    let text = format!("{sign}{}.{}", groups.join(","), fraction.trim_end_matches('0'));
    text.trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scale_is_read_however_the_news_shortens_it_but_a_length_or_a_name_has_none() {
        assert_eq!(values("649M people, $5B, £2tn, 3 mn, 50 lakh and 2 crore"), [649e6, 5e9, 2e12, 3e6, 5e6, 2e7]);
        assert_eq!(values("a 100m race, in 4K, at gate 7B"), [100.0, 4.0, 7.0]);
    }

    #[test]
    fn a_heading_gives_its_scale_to_the_figures_under_it() {
        assert_eq!(as_headed("Exports, millions of dollars. Wool: 73"), [73e6]);
        assert_eq!(as_headed("Budget (£bn): 4"), [4e9]);
        assert!(as_headed("It cost thousands, or $5m.").is_empty());
    }
}
