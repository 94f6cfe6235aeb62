//! National figures from the World Bank, for a claim that names a country and something that the Bank counts.
//!
//! It is sent only the codes of the two. Its figures are as revised today, and not as they were known at the time.

use anyhow::{Result, bail};
use serde_json::Value;

use super::{Call, Service, Terms};
use crate::base::day::Day;
use crate::base::text::{one_line, pattern};
use crate::evidence::Found;
use crate::session::Document;

const COUNTRIES: &str = include_str!("../../../assets/countries.txt");
const INDICATORS: &str = include_str!("../../../assets/indicators.txt");
const MOST_COUNTRIES: usize = 3;
const MOST_INDICATORS: usize = 2;
/// How many of the newest years are given, beside any that the claim names.
const RECENT_YEARS: usize = 3;

/// Each line of `list` is a code, a space, and its names with commas between them. The longest name that fits wins, so
/// that South Sudan is not also Sudan.
fn named_in(text: &str, list: &'static str) -> Vec<&'static str> {
    let lines = list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let mut names: Vec<(&str, &str)> =
        lines.flat_map(|(code, names)| names.split(", ").map(move |name| (name, code))).collect();
    names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));

    let spaced =
        |text: &str| format!(" {} ", text.replace("U.S.", "US").replace(|mark: char| !mark.is_alphanumeric(), " "));
    let mut rest = spaced(text);
    let mut codes = Vec::new();
    for (name, code) in names {
        let name = spaced(name);
        if rest.contains(&name) {
            rest = rest.replace(&name, " | ");
            codes.extend(Some(code).filter(|code| *code != "-" && !codes.contains(code)));
        }
    }
    codes
}

/// The countries and the indicators.
fn wanted(terms: &Terms) -> (Vec<&'static str>, Vec<&'static str>) {
    let mut countries = named_in(&terms.sentence, COUNTRIES);
    // Georgia is also one of the United States, so it takes a word that only a country would have.
    let is_of_a_nation = pattern(r"(?i)\b(?:country|republic|nation\w*|georgian|tbilisi)\b").is_match(&terms.sentence);
    if countries.iter().all(|code| ["GEO", "USA"].contains(code)) && !is_of_a_nation {
        countries.retain(|code| *code != "GEO");
    }
    (countries, named_in(&terms.sentence.to_lowercase(), INDICATORS))
}

pub(super) fn suits(terms: &Terms) -> bool {
    let (countries, indicators) = wanted(terms);
    !countries.is_empty() && !indicators.is_empty()
}

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let (countries, indicators) = wanted(terms);
    // A year's figure is not out until the next.
    let last_year = terms.until.unwrap_or(Day::today().last()).year() - 1;
    let mut found = Found::default();
    for indicator in indicators.into_iter().take(MOST_INDICATORS) {
        for country in countries.iter().take(MOST_COUNTRIES) {
            let query = Call::get(&[("format", "json"), ("date", &format!("1960:{last_year}")), ("per_page", "100")]);
            let answer = service
                .json(&Call { path: [*country, "indicator", indicator].map(String::from).into(), ..query })
                .await?;
            if let Some(refusal) = answer[0]["message"][0]["value"].as_str() {
                bail!("it refused the search: {}. Try again later", service.quote(refusal));
            }
            let rows = answer[1].as_array().into_iter().flatten();
            let rows: Vec<&Value> = rows.filter(|row| row["countryiso3code"] == *country).collect();
            let url = Some(format!("https://data.worldbank.org/indicator/{indicator}?locations={country}"));
            found.documents.extend(series(&rows, &terms.sentence, last_year).map(|series| Document { url, ..series }));
        }
    }
    Ok(found)
}

fn series(rows: &[&Value], claim: &str, last_year: i16) -> Option<Document> {
    let point = |row: &&Value| Some((row["date"].as_str()?.parse::<i16>().ok()?, row["value"].as_f64()?));
    let mut points: Vec<(i16, f64)> = rows.iter().filter_map(point).filter(|(year, _)| *year <= last_year).collect();
    points.sort_by_key(|(year, _)| *year);
    let (first_year, _) = points.first()?;

    let indicator = one_line(rows[0]["indicator"]["value"].as_str()?);
    let unit = if indicator.contains('%') { "%" } else { "" };
    let told = |&(year, value): &(i16, f64)| format!("{}{unit} in {year}", written(value));
    let years: Vec<i16> =
        pattern(r"\b(?:19|20)[0-9]{2}\b").find_iter(claim).filter_map(|year| year.as_str().parse().ok()).collect();
    let is_shown = |(place, (year, _)): &(usize, &(i16, f64))| {
        years.contains(year) || years.contains(&(year + 1)) || place + RECENT_YEARS >= points.len()
    };
    let shown: Vec<String> = points.iter().enumerate().filter(is_shown).map(|(_, point)| told(point)).collect();
    let mut text = format!("{}, {indicator}: {}.", one_line(rows[0]["country"]["value"].as_str()?), shown.join(", "));

    if points.len() > shown.len() {
        let by_value = |one: &&(i16, f64), other: &&(i16, f64)| one.1.total_cmp(&other.1);
        let (highest, lowest) = (told(points.iter().max_by(by_value)?), told(points.iter().min_by(by_value)?));
        text += &format!(" Since {first_year}, the highest was {highest} and the lowest {lowest}.");
    }
    Some(Document { publisher: Some("World Bank, as now revised (CC BY 4.0)".into()), ..Document::new(text) })
}

/// `4.1`, `47,415,750`, `1.58 trillion`
fn written(value: f64) -> String {
    match value.abs() {
        1e12.. => format!("{:.2} trillion", value / 1e12),
        1e10.. => format!("{:.1} billion", value / 1e9),
        1e3.. => {
            let digits: Vec<char> = format!("{:.0}", value.abs()).chars().collect();
            let groups: Vec<String> = digits.rchunks(3).rev().map(String::from_iter).collect();
            format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
        }
        2.5.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_country_is_known_by_its_name_or_its_people_and_not_by_part_of_another() {
        let cases: [(&str, &[&str]); 4] = [
            ("South Sudan's exports passed Chad's", &["SSD", "TCD"]),
            ("Kenyans outlive people in the U.S.", &["KEN", "USA"]),
            ("New Mexico tells us that turkey is dear", &[]),
            ("Nigeria has grown", &["NGA"]),
        ];
        for (claim, codes) in cases {
            assert_eq!(named_in(claim, COUNTRIES), codes, "{claim}");
        }
        assert_eq!(named_in("youth unemployment rose", INDICATORS), ["SL.UEM.1524.ZS"]);
    }
}
