//! What the library knows of a site: others' ratings of it, and the verdicts signed here on its stories.

use std::iter::repeat_n;
use std::path::Path;

use anyhow::Result;

use super::Library;
use crate::base::address::{place, registrable_domain};
use crate::base::storage::file_name;
use crate::session::{Label, Signal};

/// A mean score under this is bad.
const BAD: f32 = 0.4;
/// A mean score over this is good.
const GOOD: f32 = 0.6;

#[derive(Clone, Debug, PartialEq)]
pub struct SiteRating {
    pub place: String,
    pub score: Option<f32>,
    pub category: Option<String>,
}

impl SiteRating {
    /// Whether it speaks for the page at this place. A rating of one section or subdomain says nothing of the rest.
    pub fn covers(&self, page: &str) -> bool {
        let (rated_host, rated_path) = host_and_path(&self.place);
        let (host, path) = host_and_path(page);
        let covers_host = format!(".{host}").ends_with(&format!(".{rated_host}"));
        let covers_path = rated_path.is_empty() || format!("{path}/").starts_with(&format!("{rated_path}/"));
        covers_host && covers_path
    }

    fn sentence(&self, list: &str) -> String {
        let score = self.score.map(|score| format!("{score:.2} of 1"));
        let grades: Vec<&str> = [self.category.as_deref(), score.as_deref()].into_iter().flatten().collect();
        format!("{list} rates {} {}.", self.place, grades.join(", "))
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct History {
    domain: String,
    /// Each with the name of its list.
    ratings: Vec<(String, SiteRating)>,
    signed: Vec<(Label, u32)>,
}

fn host_and_path(place: &str) -> (&str, &str) {
    place.split_once('/').unwrap_or((place, ""))
}

impl Library {
    pub fn history(&self, address: &str) -> Result<History> {
        let Some((domain, page)) = registrable_domain(address).zip(place(address)) else {
            return Ok(History::default());
        };
        Ok(History { ratings: self.ratings(&domain, &page)?, signed: self.signed_counts(&domain)?, domain })
    }

    /// From each list, the narrowest rating that covers `page`.
    fn ratings(&self, domain: &str, page: &str) -> Result<Vec<(String, SiteRating)>> {
        let mut query = self.database.prepare(
            "SELECT path, place, score, category FROM domains JOIN sources ON sources.id = source
            WHERE domain = ? ORDER BY path, length(place) DESC",
        )?;
        let mut rows = query.query([domain])?;
        let mut ratings = Vec::new();
        while let Some(row) = rows.next()? {
            let path: String = row.get(0)?;
            let rating = SiteRating { place: row.get(1)?, score: row.get(2)?, category: row.get(3)? };
            if rating.covers(page) {
                ratings.push((file_name(Path::new(&path)), rating));
            }
        }
        ratings.dedup_by(|(list, _), (earlier_list, _)| list == earlier_list);
        Ok(ratings)
    }

    fn signed_counts(&self, domain: &str) -> Result<Vec<(Label, u32)>> {
        const COUNT: &str = "SELECT label, count(*) FROM fact_checks WHERE signed_domain = ? GROUP BY label";
        let mut query = self.database.prepare(COUNT)?;
        let mut rows = query.query([domain])?;
        let mut counts = Vec::new();
        while let Some(row) = rows.next()? {
            let name: String = row.get(0)?;
            if let Some(label) = Label::named(&name) {
                counts.push((label, row.get(1)?));
            }
        }
        Ok(counts)
    }
}

impl History {
    pub fn into_ratings(self) -> Vec<SiteRating> {
        self.ratings.into_iter().map(|(_, rating)| rating).collect()
    }

    /// `None` for a site that the library does not know, which says nothing for it or against it.
    pub fn summary(&self) -> Option<String> {
        let mut sentences = Vec::new();
        if !self.signed.is_empty() {
            let counts: Vec<_> =
                self.signed.iter().map(|(label, count)| format!("{count} {}", label.title())).collect();
            sentences.push(format!("Verdicts signed here on {}: {}.", self.domain, counts.join(", ")));
        }
        sentences.extend(self.ratings.iter().map(|(list, rating)| rating.sentence(list)));
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The mean of the lists' scores and of the signed verdicts, where a list counts as much as one verdict.
    pub fn signal(&self) -> Option<Signal> {
        let mut scores: Vec<f32> = self.ratings.iter().filter_map(|(_, rating)| rating.score).collect();
        for &(label, count) in &self.signed {
            if let Some(is_true) = label.truth() {
                scores.extend(repeat_n(f32::from(is_true), count as usize));
            }
        }
        if scores.is_empty() {
            return None;
        }
        Some(match scores.iter().sum::<f32>() / scores.len() as f32 {
            mean if mean < BAD => Signal::Warning,
            mean if mean > GOOD => Signal::Clear,
            _ => Signal::Unsure,
        })
    }
}
