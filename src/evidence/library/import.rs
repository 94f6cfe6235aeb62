//! Reads other people's fact-checks and ratings of sites into the library.

use anyhow::{Context, Result, anyhow, ensure};

use super::domains::SiteRating;
use super::{Library, fact_checks};
use crate::base::address::{place, registrable_domain};
use crate::base::table::{Row, Table};
use crate::base::text::{one_line, shorten};
use crate::evidence::formats::html;
use crate::evidence::review_stream::Reviews;
use crate::session::FactCheck;

const SITE_COLUMNS: &[&str] = &["domain", "site", "url"];
const SCORE_COLUMNS: &[&str] = &["score", "credibility_score", "pc1"];
const CATEGORY_COLUMNS: &[&str] = &["category"];
const MAX_CATEGORY_CHARACTERS: usize = 40;
const NO_TABLE: &str = "it is neither ClaimReview JSON nor a table of sites. \
    A table needs a `domain` column, and `score` (0 to 1) or `category`";

/// Where a table of sites has each part of a rating.
struct Columns {
    site: Option<usize>,
    score: Option<usize>,
    category: Option<usize>,
}

impl Columns {
    fn of(table: &Table) -> Self {
        Self {
            site: table.column(SITE_COLUMNS),
            score: table.column(SCORE_COLUMNS),
            category: table.column(CATEGORY_COLUMNS),
        }
    }

    fn rating(&self, row: &Row) -> Result<SiteRating> {
        let place = row.cell(self.site).and_then(place).context("it names no site")?;
        let score = row.cell(self.score).map(score).transpose()?;
        let category = row.cell(self.category).map(|text| shorten(&one_line(text), MAX_CATEGORY_CHARACTERS));
        ensure!(score.is_some() || category.is_some(), "it has no score and no category");
        Ok(SiteRating { place, score, category })
    }
}

/// A comma may stand for the decimal point.
fn score(cell: &str) -> Result<f32> {
    let number = cell.replace(',', ".").parse().ok();
    number.filter(|score| (0.0..=1.0).contains(score)).context("its score is not a number from 0 to 1")
}

#[derive(Debug, Default)]
pub struct Import {
    pub fact_checks: Vec<FactCheck>,
    pub ratings: Vec<SiteRating>,
    /// Rows that were left out, each with its reason.
    pub problems: Vec<String>,
}

impl Import {
    /// ClaimReview as JSON or in a page, or else a table of sites.
    pub fn parse(text: &str) -> Result<Self> {
        match text.trim_start().chars().next() {
            Some('{' | '[') => Self::from_json(text),
            Some('<') => Self::from_page(text),
            _ => Self::from_table(text),
        }
    }

    fn from_page(text: &str) -> Result<Self> {
        let fact_checks = html::page(text)?.claim_reviews;
        ensure!(
            !fact_checks.is_empty(),
            "the page marks up no ClaimReview. To index it as evidence, use `crossexam library add`"
        );
        Ok(Self { fact_checks, ..Self::default() })
    }

    fn from_json(text: &str) -> Result<Self> {
        let mut fact_checks = Vec::new();
        for value in serde_json::Deserializer::from_str(text).into_iter::<Reviews>() {
            let value = value.map_err(|error| anyhow!("{error}. Correct it, or download the file again"))?;
            fact_checks.extend(value.0);
        }
        ensure!(
            !fact_checks.is_empty(),
            "it holds no ClaimReview with a claim and a rating. To index evidence, use `crossexam library add`"
        );
        Ok(Self { fact_checks, ..Self::default() })
    }

    fn from_table(text: &str) -> Result<Self> {
        let table = Table::parse(text, SITE_COLUMNS)?.context(NO_TABLE)?;
        let columns = Columns::of(&table);
        ensure!(columns.score.is_some() || columns.category.is_some(), NO_TABLE);

        let mut import = Self::default();
        for row in &table.rows {
            match columns.rating(row) {
                Ok(rating) => import.ratings.push(rating),
                Err(error) => import.problems.push(format!("line {}: {error}", row.line)),
            }
        }
        let first_problem = import.problems.first().map_or("it has none", String::as_str);
        ensure!(!import.ratings.is_empty(), "no row could be read; {first_problem}");
        Ok(import)
    }
}

impl Library {
    pub fn import(&mut self, path: &str, import: &Import) -> Result<()> {
        self.replace_imports(path, |change, source| {
            for check in &import.fact_checks {
                fact_checks::insert(change, source, check, None)?;
            }
            let mut insert = change.prepare("INSERT INTO domains VALUES (?, ?, ?, ?, ?)")?;
            for SiteRating { place, score, category } in &import.ratings {
                let domain = registrable_domain(place).unwrap_or_default();
                insert.execute((source, domain, place, score, category))?;
            }
            Ok(())
        })
    }
}
