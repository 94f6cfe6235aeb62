//! The spans of days that the browser's date filter goes through.

use jiff::ToSpan;
use strum::{Display, VariantArray};

use crate::base::day::Day;

#[derive(Clone, Copy, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Period {
    Any,
    Today,
    Yesterday,
    #[strum(to_string = "last 7 days")]
    Week,
    #[strum(to_string = "last 30 days")]
    Month,
    Older,
}

fn days_before(today: Day, days: i32) -> Day {
    today.first().saturating_sub(days.days()).into()
}

impl Period {
    /// After the last comes the first.
    pub fn next(self) -> Self {
        Self::VARIANTS[(self as usize + 1) % Self::VARIANTS.len()]
    }

    /// Today counts among a week's or a month's days.
    pub fn first_day(self, today: Day) -> Option<Day> {
        match self {
            Self::Any | Self::Older => None,
            Self::Today => Some(today),
            Self::Yesterday => Some(days_before(today, 1)),
            Self::Week => Some(days_before(today, 6)),
            Self::Month => Some(days_before(today, 29)),
        }
    }

    pub fn last_day(self, today: Day) -> Option<Day> {
        match self {
            Self::Any | Self::Today | Self::Week | Self::Month => None,
            Self::Yesterday => Some(days_before(today, 1)),
            Self::Older => Some(days_before(today, 30)),
        }
    }
}
