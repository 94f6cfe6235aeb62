//! Dates as people and services write them. Ours are `YYYY-MM-DD`, and so compare as text.

use jiff::civil::Date;

const SPELLINGS: [&str; 7] = ["%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%b. %d, %Y"];

/// Numbers that make one day if read day-first and another if month-first are not taken.
pub fn read(text: &str) -> Option<String> {
    let text = text.trim();
    let numeric = || text.get(..10)?.parse().ok();
    let compact = || Date::strptime("%Y%m%d", text.split('T').next().filter(|day| day.len() == 8)?).ok();
    let spelled = || SPELLINGS.iter().find_map(|format| Date::strptime(format, text).ok());
    let mailed = || jiff::fmt::rfc2822::parse(text).ok().map(|time| time.date());
    let either_order =
        || match ["%d/%m/%Y", "%m/%d/%Y"].map(|format| Date::strptime(format, text.replace(['.', '-'], "/")).ok()) {
            [Some(one), Some(other)] => (one == other).then_some(one),
            [one, other] => one.or(other),
        };
    let readings = [numeric(), compact(), spelled(), mailed(), either_order()];
    let date = readings.into_iter().flatten().find(|date: &Date| date.year() >= 1000)?;
    Some(date.to_string())
}

/// As `read`, and also a search engine's "3 days ago".
pub fn read_relative(text: &str, today: Date) -> Option<String> {
    let past = || today.checked_sub(text.strip_suffix(" ago")?.parse::<jiff::Span>().ok()?).ok();
    read(text).or_else(|| Some(past()?.to_string()))
}

/// Undated evidence is never later. A bare year or month counts from its start.
pub fn is_later(date: Option<&str>, until: Option<&str>) -> bool {
    date.filter(|date| is_ordered(date)).zip(until).is_some_and(|(date, until)| date > until)
}

/// Whether a date as stored can be compared with ours.
pub fn is_ordered(date: &str) -> bool {
    date.split('-').next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok())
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
        assert_eq!(["14.05.2026", "5/14/2026"].map(read), [(); 2].map(|()| Some("2026-05-14".into())));
        assert_eq!(["04/05/2026", "14/05/26"].map(read), [None, None]);
    }

    #[test]
    fn only_a_known_later_date_is_later() {
        let dates = [Some("2026-05-05"), Some("2027"), Some("2026-05-04"), Some("2026-05"), Some("spring"), None];
        assert_eq!(dates.map(|date| is_later(date, Some("2026-05-04"))), [true, true, false, false, false, false]);
    }
}
