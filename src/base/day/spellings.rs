//! The ways in which people, spreadsheets and services write a date. Every reader goes through this one list.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::{Day, NoDay, Precision};

const DATES: [&str; 15] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%b. %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%A, %B %d, %Y",
    "%A, %d %B %Y",
];
const MONTHS: [&str; 5] = ["%Y-%m", "%Y/%m", "%Y年%m月", "%B %Y", "%b %Y"];

/// A spreadsheet saves a date whose format was lost as the days since this one.
const SERIAL_EPOCH: Date = date(1899, 12, 30);
/// From 1954 to 2119. Smaller numbers are more likely years.
const SERIALS: Range<i32> = 20_000..80_000;

/// How to read 04/05/2026.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Order {
    /// The one order that can read every numeric date in a column, if only one can.
    pub fn of_column<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut shown = None;
        for cell in cells.map(without_time) {
            let needed = match (Self::DayFirst.read(&cell), Self::MonthFirst.read(&cell)) {
                (Some(_), None) => Self::DayFirst,
                (None, Some(_)) => Self::MonthFirst,
                _ => continue,
            };
            if *shown.get_or_insert(needed) != needed {
                return None;
            }
        }
        shown
    }

    fn read(self, text: &str) -> Option<Day> {
        let text = text.replace(['.', '-'], "/");
        let year = if text.rsplit('/').next()?.len() == 4 { "%Y" } else { "%y" };
        let format = match self {
            Self::DayFirst => format!("%d/%m/{year}"),
            Self::MonthFirst => format!("%m/%d/{year}"),
        };
        parse(&format, &text).map(Day::from)
    }
}

pub(super) fn read(text: &str, order: Option<Order>) -> Result<Day, NoDay> {
    let bare = without_time(text);
    let numeric = match (Order::DayFirst.read(&bare), Order::MonthFirst.read(&bare), order) {
        (Some(day_first), Some(month_first), None) if day_first != month_first => {
            return Err(NoDay::Ambiguous { text: bare, day_first, month_first });
        }
        (day_first, month_first, Some(Order::MonthFirst)) => month_first.or(day_first),
        (day_first, month_first, _) => day_first.or(month_first),
    };
    numeric
        .or_else(|| whole_date(&bare).or_else(|| mailed(text)).map(Day::from))
        .or_else(|| month(&bare))
        .or_else(|| year(&bare))
        .ok_or_else(|| NoDay::Unreadable(text.into()))
}

/// A year of fewer digits is a misreading, as of the day in 26-05-04.
pub(super) fn is_plausible(date: &Date) -> bool {
    date.year() >= 1000
}

fn parse(format: &str, text: &str) -> Option<Date> {
    Date::strptime(format, text).ok().filter(is_plausible)
}

fn without_time(text: &str) -> String {
    let is_time = |word: &str| word.contains(':') && !word.contains('T');
    let words: Vec<&str> = text.split_whitespace().take_while(|word| !is_time(word)).collect();
    words.join(" ").trim_end_matches(',').to_owned()
}

fn whole_date(text: &str) -> Option<Date> {
    let timestamp = || parse("%Y-%m-%d", text.get(..10)?);
    let compact = || parse("%Y%m%d", text.split('T').next().filter(|digits| digits.len() == 8)?);
    DATES.iter().find_map(|format| parse(format, text)).or_else(timestamp).or_else(compact).or_else(|| serial(text))
}

fn serial(text: &str) -> Option<Date> {
    // A fraction is the time of day.
    let days: i32 = text.split('.').next()?.parse().ok().filter(|days| SERIALS.contains(days))?;
    SERIAL_EPOCH.checked_add(days.days()).ok()
}

/// As in an e-mail or a feed.
fn mailed(text: &str) -> Option<Date> {
    jiff::fmt::rfc2822::parse(text).ok().map(|time| time.date())
}

fn month(text: &str) -> Option<Day> {
    let first = MONTHS.iter().find_map(|format| parse(&format!("%d|{format}"), &format!("1|{text}")))?;
    Some(Day { first, precision: Precision::Month })
}

fn year(text: &str) -> Option<Day> {
    let year = text.parse().ok().filter(|year| (1000..3000).contains(year))?;
    Some(Day { first: date(year, 1, 1), precision: Precision::Year })
}
