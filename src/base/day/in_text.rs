//! Finds the dates in a line of running text, such as a byline.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use super::{Dated, Day, Order};
use crate::base::text::{is_among, pattern};

/// In English, Spanish, French, German, Portuguese, Italian and Dutch.
const MONTHS: [&str; 12] = [
    "january jan enero ene janvier janv januar jänner janeiro gennaio januari",
    "february feb febrero février févr fév februar fevereiro fev febbraio februari",
    "march mar marzo mars märz mär mrz março maart",
    "april apr abril abr avril avr aprile",
    "may mayo mai maio maggio mei",
    "june jun junio juin juni junho giugno",
    "july jul julio juillet juil juli julho luglio",
    "august aug agosto ago août augustus",
    "september sep sept septiembre septembre setembro settembre",
    "october oct octubre octobre oktober okt outubro ottobre",
    "november nov noviembre novembre novembro",
    "december dec diciembre dic décembre déc dezember dez dezembro dicembre",
];

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = MONTHS.join(" ").replace(' ', "|");
    let ordinal = r"(?:st|nd|rd|th|er|º|\.)?";
    let year = r"(?:19|20)[0-9]{2}";
    pattern(&format!(
        r"(?ix) (?<y1>{year}) \s?[-/.年년]\s? (?<m1>[0-9]{{1,2}}) \s?[-/.月월]\s? (?<d1>[0-9]{{1,2}}) [日일]?
        | (?<d2>[0-9]{{1,2}}) {ordinal} (?:\s(?:of|de))? [\s-]? (?<m2>{month}) \.?,? (?:\sde)? [\s-] (?<y2>{year})
        | (?<m3>{month}) \.? \s (?<d3>[0-9]{{1,2}}) {ordinal} ,? \s (?<y3>{year})
        | (?<numeric> [0-9]{{1,2}} [./-] \s? [0-9]{{1,2}} [./-] \s? {year} )"
    ))
});

/// Each with its place. `order` settles a date like 04/05/2026, which is otherwise kept as unclear.
pub fn dates_in(text: &str, order: Option<Order>) -> Vec<(Range<usize>, Dated)> {
    let with_place = |found: Captures<'_>| {
        let place = found.get(0)?.range();
        let is_in_a_number = text[..place.start].ends_with(|before: char| before.is_ascii_digit());
        read(&found, order).filter(|_| !is_in_a_number).map(|date| (place, date))
    };
    DATE.captures_iter(text).filter_map(with_place).collect()
}

fn read(found: &Captures<'_>, order: Option<Order>) -> Option<Dated> {
    if let Some(numeric) = found.name("numeric") {
        let numeric = numeric.as_str().replace(' ', "");
        // No country writes the month first between full stops.
        let order = if numeric.contains('.') { Some(Order::DayFirst) } else { order };
        return match Day::read(&numeric, order) {
            Ok(day) => Some(Dated::On(day)),
            Err(super::NoDay::Ambiguous { .. }) => Some(Dated::Unclear(numeric)),
            Err(_) => None,
        };
    }
    let part = |letter: char| (1..=3).find_map(|form| Some(found.name(&format!("{letter}{form}"))?.as_str()));
    let month = part('m')?.to_lowercase();
    let month =
        month.parse().ok().or_else(|| (1..).zip(MONTHS).find(|(_, names)| is_among(&month, names)).map(|it| it.0));
    let date = Date::new(part('y')?.parse().ok()?, month?, part('d')?.parse().ok()?).ok()?;
    Some(Dated::On(date.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        dates_in(text, None).into_iter().map(|(_, date)| date.to_string()).collect()
    }

    #[test]
    fn a_date_is_found_however_a_byline_spells_it() {
        let bylines = [
            "By Ann Roe | April 7th, 2025 9:40 pm",
            "Mon 7 Apr. 2025",
            "Publicado el 7 de abril de 2025",
            "Stand: 07.04.2025, 09:00 Uhr",
            "7. April 2025",
            "发布时间：2025年4月7日",
            "2025-04-07T21:40:00-07:00",
        ];
        for byline in bylines {
            assert_eq!(found(byline), ["2025-04-07"], "{byline}");
        }
    }

    #[test]
    fn an_unclear_date_stays_as_written_and_a_figure_is_no_date() {
        assert_eq!(found("04/07/2025 and 14/07/2025"), ["04/07/2025", "2025-07-14"]);
        assert!(found("31 June 2025, in May 2025, ref. 112025-04-07").is_empty());
    }
}
