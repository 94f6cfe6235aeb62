//! Dates as people and services write them. Ours are `YYYY-MM-DD`, and so compare as text.

use jiff::civil::Date;

const SPELLINGS: [&str; 7] = ["%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%b. %d, %Y"];

/// Day-first and month-first numbers cannot be told apart, so neither is taken.
pub fn read(text: &str) -> Option<String> {
    let text = text.trim();
    let numeric = || text.get(..10)?.parse().ok();
    let compact = || Date::strptime("%Y%m%d", text.split('T').next().filter(|day| day.len() == 8)?).ok();
    let spelled = || SPELLINGS.iter().find_map(|format| Date::strptime(format, text).ok());
    let mailed = || jiff::fmt::rfc2822::parse(text).ok().map(|time| time.date());
    let date: Date = numeric().or_else(compact).or_else(spelled).or_else(mailed)?;
    (date.year() >= 1000).then(|| date.to_string())
}

/// As `read`, and also a search engine's "3 days ago".
pub fn read_relative(text: &str, today: Date) -> Option<String> {
    let past = || today.checked_sub(text.strip_suffix(" ago")?.parse::<jiff::Span>().ok()?).ok();
    read(text).or_else(|| Some(past()?.to_string()))
}

/// Undated evidence is never later. A bare year or month counts from its start.
pub fn is_later(date: Option<&str>, until: Option<&str>) -> bool {
    let starts_with_year =
        |date: &&str| date.split('-').next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok());
    date.filter(starts_with_year).zip(until).is_some_and(|(date, until)| date > until)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_services_spelling_is_read() {
        let spellings =
            ["2026-05-04T09:00:00Z", "20260504T031500Z", "May 4, 2026", "Mon, 04 May 2026 09:00:00 GMT", "2 days ago"];
        for text in spellings {
            assert_eq!(read_relative(text, jiff::civil::date(2026, 5, 6)).as_deref(), Some("2026-05-04"), "{text}");
        }
        assert_eq!(read("04/05/26"), None);
    }

    #[test]
    fn only_a_known_later_date_is_later() {
        let dates = [Some("2026-05-05"), Some("2027"), Some("2026-05-04"), Some("2026-05"), Some("spring"), None];
        assert_eq!(dates.map(|date| is_later(date, Some("2026-05-04"))), [true, true, false, false, false, false]);
    }
}
