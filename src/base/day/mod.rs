//! Days, read once from whatever people and services wrote, and compared as dates from then on.

mod in_text;
mod spellings;
#[cfg(test)]
mod tests;

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::in_text::dates_in;
pub use self::spellings::Order;
use crate::base::text::shorten;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Precision {
    Year,
    Month,
    Date,
}

/// A date, or only its month or year. It is written `2026-05-04`, `2026-05` or `2026`, and sorts by its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Day {
    first: Date,
    precision: Precision,
}

/// Why a text gives no day.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoDay {
    #[error("the date \"{text}\" could be {day_first} or {month_first}. Write it like that")]
    Ambiguous { text: String, day_first: Day, month_first: Day },
    #[error("\"{}\" is not a date that crossexam can read. Write it like 2026-05-04", shorten(.0, 40))]
    Unreadable(String),
}

impl Day {
    /// The day that `at` fell on, in this machine's time zone.
    pub fn of(at: Timestamp) -> Self {
        at.to_zoned_datetime(TimeZone::system()).date().into()
    }

    pub fn today() -> Self {
        Self::of(Timestamp::now())
    }

    /// `order` settles a date like 04/05/2026, which is otherwise refused.
    pub fn read(text: &str, order: Option<Order>) -> Result<Self, NoDay> {
        spellings::read(text.trim(), order)
    }

    /// A search engine's "3 days ago".
    pub fn ago(self, text: &str) -> Option<Self> {
        let span: jiff::Span = text.strip_suffix(" ago")?.parse().ok()?;
        self.first.checked_sub(span).ok().filter(spellings::is_plausible).map(Self::from)
    }

    pub fn first(self) -> Date {
        self.first
    }

    pub fn last(self) -> Date {
        match self.precision {
            Precision::Year => self.first.last_of_year(),
            Precision::Month => self.first.last_of_month(),
            Precision::Date => self.first,
        }
    }

    /// Whether all of it comes after all of `other`. So May is not after the 4th of May, nor the other way round.
    pub fn is_after(self, other: Self) -> bool {
        self.first > other.last()
    }

    /// As in "4 May 2026", or as much of that as is known.
    pub fn in_words(self) -> String {
        let form = match self.precision {
            Precision::Year => "%Y",
            Precision::Month => "%B %Y",
            Precision::Date => "%-d %B %Y",
        };
        self.first.strftime(form).to_string()
    }
}

impl From<Date> for Day {
    fn from(first: Date) -> Self {
        Self { first, precision: Precision::Date }
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.precision {
            Precision::Year => write!(out, "{}", self.first.year()),
            Precision::Month => write!(out, "{}-{:02}", self.first.year(), self.first.month()),
            Precision::Date => write!(out, "{}", self.first),
        }
    }
}

impl FromStr for Day {
    type Err = NoDay;

    fn from_str(text: &str) -> Result<Self, NoDay> {
        Self::read(text, None)
    }
}

impl From<Day> for String {
    fn from(day: Day) -> Self {
        day.to_string()
    }
}

impl TryFrom<String> for Day {
    type Error = NoDay;

    fn try_from(text: String) -> Result<Self, NoDay> {
        text.parse()
    }
}

/// The date that a source bears. One that cannot be read is kept as written, so that a person can still judge it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(untagged)]
pub enum Dated {
    Unclear(String),
    On(Day),
}

impl Dated {
    /// `None` for a blank.
    pub fn read(text: &str) -> Option<Self> {
        let text = text.trim();
        if text.is_empty() {
            return None;
        }
        Some(text.parse().map_or_else(|_| Self::Unclear(text.into()), Self::On))
    }

    /// For an optional field in a file, where a bare year may be a number.
    pub fn from_field<'de, Source: Deserializer<'de>>(source: Source) -> Result<Option<Self>, Source::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a date should be like \"2026-05-04\"")]
        enum Written {
            Text(String),
            Number(u32),
        }
        Ok(match Option::deserialize(source)? {
            Some(Written::Text(text)) => Self::read(&text),
            Some(Written::Number(number)) => Self::read(&number.to_string()),
            None => None,
        })
    }

    pub fn day(&self) -> Option<Day> {
        match self {
            Self::On(day) => Some(*day),
            Self::Unclear(_) => None,
        }
    }

    /// The later reading of an ambiguous one.
    pub fn latest(&self) -> Option<Day> {
        match self.to_string().parse::<Day>() {
            Err(NoDay::Ambiguous { day_first, month_first, .. }) => Some(day_first.max(month_first)),
            read => read.ok(),
        }
    }

    /// Whether it is after `until` however it is read.
    pub fn is_after(&self, until: Day) -> bool {
        match self {
            Self::On(day) => day.is_after(until),
            Self::Unclear(text) => match text.parse::<Day>() {
                Err(NoDay::Ambiguous { day_first, month_first, .. }) => day_first.min(month_first).is_after(until),
                _ => false,
            },
        }
    }

    /// Whether it is after `until` on some reading, or cannot be read at all.
    pub fn may_be_after(&self, until: Day) -> bool {
        self.latest().is_none_or(|day| day.is_after(until))
    }
}

/// Whether a source is known to be from after the day that a check stops at. An undated one never is.
pub fn is_later(date: Option<&Dated>, until: Option<Day>) -> bool {
    date.zip(until).is_some_and(|(date, until)| date.is_after(until))
}

impl fmt::Display for Dated {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::On(day) => day.fmt(out),
            Self::Unclear(text) => out.write_str(text),
        }
    }
}
