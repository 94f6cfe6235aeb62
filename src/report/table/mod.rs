//! Results of `batch` as a table, one check a row: our columns, and then the user's own.

mod separated;
pub mod workbook;

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value;

pub use self::separated::line;
use super::RowReport;
use crate::base::text::{harmless, one_line};
use crate::session::{Label, Opinion};

type Column = (&'static str, fn(&RowReport<'_>) -> Option<String>);

pub const SIGNED: &str = "signed_verdict";
/// Every version's results have these, and no sheet of a user's own has them all.
const TELLTALES: [&str; 5] = ["line", "verdict", "p_true", "rests_on", "session"];

/// Scripts go by these names and this order, so new ones come last.
const COLUMNS: [Column; 19] = [
    ("line", |row| Some(row.line.to_string())),
    ("id", |row| row.id.map(String::from)),
    ("claim", |row| Some(row.report.claim.into())),
    ("url", |row| row.report.url.or(row.typed_url).map(String::from)),
    ("date", |row| row.report.date.map(String::from).or(row.typed_date.map(String::from))),
    ("verdict", |row| row.report.verdict.map(Label::name).map(String::from)),
    ("p_true", |row| row.report.p_true.map(|odds| serde_json::json!(odds).to_string())),
    ("fact_agent", |row| row.report.opinions.fact_agent.map(label_of)),
    ("roe", |row| row.report.opinions.roe.map(label_of)),
    ("rests_on", |row| row.report.rests_on.map(String::from)),
    ("caveat", |row| row.report.caveat.clone()),
    ("warnings", |row| Some(row.report.warnings.join(" "))),
    ("error", |row| row.report.error.clone()),
    ("session", |row| row.report.session.clone()),
    ("reason", |row| row.report.reason.map(String::from)),
    ("changed_by_person", |row| row.report.changed_by_person.then(|| "yes".into())),
    (SIGNED, |row| Some(row.report.signed?.rating.clone())),
    ("signed_reason", |row| row.report.signed?.note.clone()),
    ("signed_by", |row| row.report.signed?.by.clone()),
];

/// Whether a table with these titles is the results of an earlier batch.
pub fn are_results(titles: &[Arc<str>]) -> bool {
    TELLTALES.iter().all(|telltale| titles.iter().any(|title| &**title == *telltale))
}

pub fn is_ours(title: &str) -> bool {
    COLUMNS.iter().any(|(name, _)| *name == title)
}

fn label_of(opinion: &Opinion) -> String {
    opinion.label.name().into()
}

pub struct Table {
    /// The titles of the user's other columns.
    others: Vec<Arc<str>>,
}

impl Table {
    pub fn new(others: Vec<Arc<str>>) -> Self {
        Self { others }
    }

    /// A column of the user's that is named like one of ours, such as their own `verdict`, is marked as theirs.
    pub fn header(&self) -> Vec<String> {
        let mut titles: Vec<String> = COLUMNS.iter().map(|(name, _)| (*name).into()).collect();
        let mut taken: HashSet<String> = titles.iter().cloned().collect();
        for other in &self.others {
            let mut title = one_line(other);
            while !taken.insert(title.to_lowercase()) {
                title += " (yours)";
            }
            titles.push(title);
        }
        titles
    }

    pub fn row(&self, result: &RowReport<'_>) -> Vec<String> {
        let ours = COLUMNS.iter().map(|(_, value)| one_line(&value(result).unwrap_or_default()));
        let theirs = self.others.iter().map(|title| match result.columns.get(&**title) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => harmless(text),
            Some(other) => harmless(&other.to_string()),
        });
        ours.chain(theirs).collect()
    }
}
