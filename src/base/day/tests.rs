//! Spellings of days, and how they compare.

use super::*;

fn day(text: &str) -> Day {
    text.parse().unwrap()
}

#[test]
fn each_spelling_of_a_date_gives_the_same_day() {
    let spellings = [
        "2026-05-14",
        " 2026-5-14 ",
        "2026-05-14T09:00:00Z",
        "2026-05-14 09:00",
        "20260514T031500Z",
        "2026/05/14",
        "2026年5月14日",
        "14.05.2026",
        "14.05.26 09:00",
        "5/14/2026",
        "14 MAY 2026",
        "14-May-26",
        "May 14, 2026",
        "Thursday, May 14, 2026",
        "Thu, 14 May 2026 09:00:00 GMT",
        "46156",
    ];
    for text in spellings {
        assert_eq!(text.parse().map(|day: Day| day.to_string()), Ok("2026-05-14".into()), "{text}");
    }
    assert_eq!(day("2026-05-16").ago("2 days ago"), Some(day("2026-05-14")));
}

#[test]
fn a_month_or_a_year_stays_one() {
    for (text, written, last) in [("February 2024", "2024-02", "2024-02-29"), ("2019", "2019", "2019-12-31")] {
        assert_eq!(day(text).to_string(), written);
        assert_eq!(day(text).last().to_string(), last);
    }
}

#[test]
fn two_readings_are_refused_unless_the_order_is_known() {
    let error = "04/05/2026".parse::<Day>().unwrap_err().to_string();
    assert!(error.contains("2026-05-04 or 2026-04-05"), "{error}");

    let order = Order::of_column(["04/05/2026", "5/14/2026"].into_iter());
    assert_eq!(Day::read("04/05/2026", order), Ok(day("2026-04-05")));
    assert_eq!(Order::of_column(["14/05/2026", "5/14/2026"].into_iter()), None);
}

#[test]
fn a_source_is_later_only_if_it_is_so_on_any_reading() {
    let cases = [
        ("2026-05-05", true),
        ("2027", true),
        ("06/07/2026", true),
        ("2026-05-04", false),
        ("2026-05-04T23:00:00Z", false),
        ("2026-05", false),
        ("06/03/2026", false),
        ("spring", false),
        ("", false),
    ];
    for (written, expected) in cases {
        assert_eq!(is_later(Dated::read(written).as_ref(), Some(day("2026-05-04"))), expected, "{written}");
    }
}
