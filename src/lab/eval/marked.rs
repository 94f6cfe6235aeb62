//! One claim's check beside its label, for reading what went wrong.

use serde::Serialize;

use super::Record;
use crate::report::Report;
use crate::session::{Check, Finding, Label};

#[derive(Serialize)]
pub struct Marked<'a> {
    label: Label,
    acceptable: bool,
    /// The Synthesis Agent's, as it wrote them.
    readings: &'a [Finding],
    #[serde(flatten)]
    report: Report<'a>,
}

impl<'a> Marked<'a> {
    pub fn new(record: &Record, ruled: Label, check: &'a Check) -> Self {
        Self {
            label: record.label,
            acceptable: record.accepts(ruled),
            readings: check.verdict().map_or(&[], |verdict| &verdict.grounds.findings),
            report: Report::of(check, None),
        }
    }
}
