//! A spreadsheet's column of dates. Whether 04/05 is in April or in May is settled by the rest of the column.

use anyhow::{Result, bail};
use jiff::ToSpan;
use jiff::civil::{Date, date};

use crate::base::dates;
use crate::base::text::shorten;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// The cell without a time of day.
fn day_part(cell: &str) -> String {
    let words = cell.split_whitespace().take_while(|word| !word.contains(':') || word.contains('T'));
    words.collect::<Vec<_>>().join(" ").trim_end_matches(',').to_owned()
}

fn in_order(cell: &str, order: Order) -> Option<Date> {
    let text = day_part(cell).replace(['.', '-'], "/");
    let year = if text.rsplit('/').next()?.len() == 4 { "%Y" } else { "%y" };
    let format = if order == Order::DayFirst { format!("%d/%m/{year}") } else { format!("%m/%d/{year}") };
    Date::strptime(format, text).ok()
}

/// The one order that can read every numeric date in `cells`, if only one can.
pub fn order_of<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<Order> {
    let needs =
        |order, other| cells.clone().any(|cell| in_order(cell, order).is_some() && in_order(cell, other).is_none());
    match (needs(Order::DayFirst, Order::MonthFirst), needs(Order::MonthFirst, Order::DayFirst)) {
        (true, false) => Some(Order::DayFirst),
        (false, true) => Some(Order::MonthFirst),
        _ => None,
    }
}

pub fn read(cell: &str, order: Option<Order>) -> Result<String> {
    let text = day_part(cell);
    // A date whose format was lost is saved as the days since this one.
    let serial = || {
        date(1899, 12, 30)
            .checked_add(
                text.split('.').next()?.parse::<i32>().ok().filter(|days| (20_000..80_000).contains(days))?.days(),
            )
            .ok()
    };
    let spelled = || {
        ["%d-%b-%y", "%d-%b-%Y", "%A, %B %d, %Y", "%A, %d %B %Y", "%Y-%m-%d", "%Y年%m月%d日"]
            .iter()
            .find_map(|format| Date::strptime(format, &text).ok())
    };
    let numeric = match [Order::DayFirst, Order::MonthFirst].map(|order| in_order(cell, order)) {
        [Some(one), Some(other)] if one != other => match order {
            Some(order) => in_order(cell, order),
            None => bail!(
                "the date \"{text}\" could be {one} or {other}. Write it like that, or give --dates day-first or month-first"
            ),
        },
        [one, other] => one.or(other),
    };
    match numeric
        .or_else(serial)
        .or_else(spelled)
        .map(|day| day.to_string())
        .or_else(|| dates::read(&text))
        .or_else(|| dates::read(cell))
    {
        Some(day) => Ok(day),
        None => bail!("\"{}\" is not a date that crossexam can read. Write it like 2026-05-04", shorten(cell, 40)),
    }
}
