//! Reads other people's fact-checks and ratings of sites into the library.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::domains::SiteRating;
use super::{Library, fact_checks};
use crate::base::address::{place, registrable_domain};
use crate::base::table::Table;
use crate::base::text::{one_line, shorten};
use crate::evidence::claim_review;
use crate::session::FactCheck;

const SITE_COLUMNS: &[&str] = &["domain", "site", "url"];
const SCORE_COLUMNS: &[&str] = &["score", "credibility_score", "pc1"];
const CATEGORY_COLUMNS: &[&str] = &["category"];

#[derive(Debug, Default)]
pub struct Import {
    pub fact_checks: Vec<FactCheck>,
    pub ratings: Vec<SiteRating>,
    /// Rows that were left out, each with its reason.
    pub problems: Vec<String>,
}

impl Import {
    /// ClaimReview JSON, or else a table of sites.
    pub fn parse(text: &str) -> Result<Self> {
        if !text.trim_start().starts_with(['{', '[']) {
            return Self::from_table(text);
        }
        let mut fact_checks = Vec::new();
        for value in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
            fact_checks.extend(claim_review::find_all(
                &value.map_err(|error| anyhow!("{error}. Correct it, or download the file again"))?,
            ));
        }
        ensure!(
            !fact_checks.is_empty(),
            "it holds no ClaimReview with a claim and a rating. To index evidence, use `crossexam library add`"
        );
        Ok(Self { fact_checks, ..Self::default() })
    }

    fn from_table(text: &str) -> Result<Self> {
        const WANTED: &str = "it is neither ClaimReview JSON nor a table of sites. A table needs a `domain` column, and `score` (0 to 1) or `category`";
        let table = Table::parse(text, SITE_COLUMNS)?.context(WANTED)?;
        let [site, score, category] = [SITE_COLUMNS, SCORE_COLUMNS, CATEGORY_COLUMNS].map(|names| table.column(names));
        ensure!(score.or(category).is_some(), WANTED);
        let mut import = Self::default();
        for row in &table.rows {
            let rate = || {
                let place = row.cell(site).and_then(place).context("it names no site")?;
                let number =
                    |text: &str| text.replace(',', ".").parse().ok().filter(|score| (0.0..=1.0).contains(score));
                let score = row
                    .cell(score)
                    .map(|text| number(text).context("its score is not a number from 0 to 1"))
                    .transpose()?;
                let category = row.cell(category).map(|text| shorten(&one_line(text), 40));
                ensure!(score.is_some() || category.is_some(), "it has no score and no category");
                Ok(SiteRating { place, score, category })
            };
            match rate() {
                Ok(rating) => import.ratings.push(rating),
                Err(error) => import.problems.push(format!("line {}: {error}", row.line)),
            }
        }
        ensure!(
            !import.ratings.is_empty(),
            "no row could be read; {}",
            import.problems.first().map_or("it has none", String::as_str)
        );
        Ok(import)
    }
}

impl Library {
    pub fn import(&mut self, path: &str, import: &Import) -> Result<()> {
        self.replace(path, "", |change, source| {
            import.fact_checks.iter().try_for_each(|check| fact_checks::insert(change, source, check, None))?;
            let mut insert = change.prepare("INSERT INTO domains VALUES (?, ?, ?, ?, ?)")?;
            for SiteRating { place, score, category } in &import.ratings {
                insert.execute((source, registrable_domain(place).unwrap_or_default(), place, score, category))?;
            }
            Ok(())
        })
    }
}
