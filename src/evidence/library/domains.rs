//! What the library knows of a site: others' ratings of it, and the verdicts signed here on its stories.

use std::path::Path;

use anyhow::Result;

use super::Library;
use crate::base::address::{place, registrable_domain};
use crate::base::storage::file_name;
use crate::session::{Label, Signal};

/// Scores under the first are bad, and over the second good.
const MIDDLING: (f32, f32) = (0.4, 0.6);

#[derive(Clone, Debug, PartialEq)]
pub struct SiteRating {
    pub place: String,
    pub score: Option<f32>,
    pub category: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct History {
    domain: String,
    /// Each with the name of its list.
    ratings: Vec<(String, SiteRating)>,
    signed: Vec<(Label, u32)>,
}

/// Whether a rating of `rated` speaks for a page at `page`. A rating of one section or subdomain says nothing of the rest.
fn covers(rated: &str, page: &str) -> bool {
    let [(rated_host, rated_path), (host, path)] =
        [rated, page].map(|place| place.split_once('/').unwrap_or((place, "")));
    format!(".{host}").ends_with(&format!(".{rated_host}"))
        && (rated_path.is_empty() || format!("{path}/").starts_with(&format!("{rated_path}/")))
}

impl Library {
    pub fn history(&self, address: &str) -> Result<History> {
        let Some((domain, page)) = registrable_domain(address).zip(place(address)) else {
            return Ok(History::default());
        };
        let mut rated = self.database.prepare(
            "SELECT path, place, score, category FROM domains JOIN sources ON sources.id = source WHERE domain = ? ORDER BY path, length(place) DESC",
        )?;
        let rows = rated.query_map([&domain], |row| {
            Ok((
                file_name(Path::new(&row.get::<_, String>(0)?)),
                SiteRating { place: row.get(1)?, score: row.get(2)?, category: row.get(3)? },
            ))
        })?;
        let mut ratings: Vec<(String, SiteRating)> = rows.collect::<Result<_, _>>()?;
        ratings.retain(|(_, rating)| covers(&rating.place, &page));
        ratings.dedup_by(|a, b| a.0 == b.0);
        let mut counted =
            self.database.prepare("SELECT label, count(*) FROM fact_checks WHERE signed_domain = ? GROUP BY label")?;
        let counts: Vec<(String, u32)> =
            counted.query_map([&domain], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        let signed = counts.into_iter().filter_map(|(label, count)| Some((Label::named(&label)?, count))).collect();
        Ok(History { domain, ratings, signed })
    }
}

impl History {
    /// `None` for a site that the library does not know, which says nothing for it or against it.
    pub fn summary(&self) -> Option<String> {
        let rating = |(list, SiteRating { place, score, category }): &(String, SiteRating)| {
            let grades: Vec<String> =
                category.clone().into_iter().chain(score.map(|score| format!("{score:.2} of 1"))).collect();
            format!("{list} rates {place} {}.", grades.join(", "))
        };
        let counts: Vec<String> =
            self.signed.iter().map(|(label, count)| format!("{count} {}", label.title())).collect();
        let signed =
            (!counts.is_empty()).then(|| format!("Verdicts signed here on {}: {}.", self.domain, counts.join(", ")));
        Some(signed.into_iter().chain(self.ratings.iter().map(rating)).collect::<Vec<_>>().join(" "))
            .filter(|text| !text.is_empty())
    }

    /// The mean of the lists' scores and of the signed verdicts, where a list counts as much as one verdict.
    pub fn signal(&self) -> Option<Signal> {
        let signed =
            self.signed.iter().filter_map(|(label, count)| Some(vec![f32::from(label.truth()?); *count as usize]));
        let scores: Vec<f32> =
            self.ratings.iter().filter_map(|(_, rating)| rating.score).chain(signed.flatten()).collect();
        (!scores.is_empty()).then(|| match scores.iter().sum::<f32>() / scores.len() as f32 {
            mean if mean < MIDDLING.0 => Signal::Warning,
            mean if mean > MIDDLING.1 => Signal::Clear,
            _ => Signal::Unsure,
        })
    }
}
