//! The result of an evaluation, as JSON and as tables.

use serde_json::{Map, Value, json};

use super::attention::Faithfulness;
use super::debates::Debates;
use super::scores::{Over, Score};
use super::{Record, Scores};
use crate::check::Failures;
use crate::methods::analysis::{LABELS, Ruling};
use crate::report::json::rounded;
use crate::session::{Check, Label, Verdict, Warning};

#[derive(Default)]
pub struct Tally {
    /// Each with its record's label.
    rulings: Vec<(Ruling, Label)>,
    /// Those whose attention was measured.
    verdicts: Vec<Verdict>,
    debates: Debates,
    acceptable: usize,
    /// Verdicts other than `unproven` that are not acceptable.
    wrong_rulings: usize,
    tokens_read: usize,
    tokens_written: usize,
    /// For each claim that was scored without its reading, why.
    pub unread: Vec<String>,
    /// For each claim whose own date, or whose evidence's, may have let later evidence in: that date.
    pub unclear_dates: Vec<String>,
    /// They are in no score.
    pub failures: Failures,
}

fn by_label(value: impl Fn(Label) -> Value) -> Value {
    LABELS.into_iter().map(|label| (label.name(), value(label))).collect()
}

impl Tally {
    pub(super) fn add(&mut self, ruling: Ruling, record: &Record, check: &Check) {
        self.rulings.push((ruling, record.label));
        let is_acceptable = record.accepts(ruling.label);
        self.acceptable += usize::from(is_acceptable);
        self.wrong_rulings += usize::from(!is_acceptable && ruling.label != Label::Unproven);
        self.verdicts.extend(check.verdict().filter(|verdict| !verdict.attention.is_empty()).cloned());
        self.unread.extend(check.verdict().and_then(|verdict| verdict.grounds.unread.clone()));
        let of_evidence = check.warnings.iter().find_map(|warning| match warning {
            Warning::UnclearDate { date } => Some(date.clone()),
            _ => None,
        });
        let own = record.date.as_ref().filter(|date| date.day().is_none()).map(ToString::to_string);
        self.unclear_dates.extend(own.or(of_evidence));
        self.debates.add(record, check);
        self.tokens_read += check.tokens_read;
        self.tokens_written += check.tokens_written;
    }

    fn count(&self, labelled: Label, ruled: Label) -> usize {
        self.rulings.iter().filter(|(ruling, label)| *label == labelled && ruling.label == ruled).count()
    }

    fn a_claim(&self, tokens: usize) -> usize {
        tokens / self.rulings.len().max(1)
    }

    pub fn json(&self) -> Map<String, Value> {
        let scores = Scores::of(&self.rulings);
        let mut object = Map::new();
        let mut intervals = Map::new();
        object.insert("n".into(), json!(scores.n));
        for (score, interval) in scores.listed().into_iter().zip(Scores::intervals(&self.rulings)) {
            object.insert(score.field.into(), json!(rounded(score.value)));
            intervals.insert(score.field.into(), json!(interval.map(rounded)));
        }

        let tokens = json!({ "read": self.a_claim(self.tokens_read), "written": self.a_claim(self.tokens_written) });
        let others = [
            ("records", json!(self.rulings.len())),
            ("failed", json!(self.failures.reasons.len())),
            ("unread", json!(self.unread.len())),
            ("acceptable", json!(self.acceptable)),
            ("wrong_rulings", json!(self.wrong_rulings)),
            ("intervals", intervals.into()),
            ("confusion", by_label(|labelled| by_label(|ruled| self.count(labelled, ruled).into()))),
            ("tokens_per_claim", tokens),
            ("attention", json!(Faithfulness::of(&self.verdicts))),
            ("debates", json!(self.debates)),
        ];
        object.extend(others.map(|(field, value)| (field.to_owned(), value)));
        object
    }

    pub fn tables(&self) -> String {
        let read = self.a_claim(self.tokens_read);
        let written = self.a_claim(self.tokens_written);
        let Self { acceptable, wrong_rulings, .. } = self;
        let mut costs = vec![
            format!("Acceptable verdicts: {acceptable} of {}. Wrong rulings: {wrong_rulings}.", self.rulings.len()),
            format!("Tokens a claim: {read} read, {written} written."),
        ];
        if let Some(Faithfulness { n, top, other, turns_share }) = Faithfulness::of(&self.verdicts) {
            costs.push(format!(
                "Removing the top node moves p_true by {top:.3}, and another of its kind by {other:.3} (n {n})."
            ));
            costs.push(format!("The turns have {:.0}% of the attention.", turns_share * 100.0));
        }
        costs.extend(self.debates.lines());
        [self.scores_table(), self.confusion_table(), costs].map(|lines| lines.join("\n")).join("\n\n")
    }

    fn scores_table(&self) -> Vec<String> {
        let scores = Scores::of(&self.rulings);
        let mut lines = vec![format!("{:32}score   95% interval", "")];
        let mut group = None;
        for (score, [low, high]) in scores.listed().into_iter().zip(Scores::intervals(&self.rulings)) {
            let Score { name, value, over, .. } = score;
            if group.replace(over) != Some(over) {
                lines.push(match over {
                    Over::TrueOrFalse => format!("Of the {} labelled true or false", scores.n),
                    Over::All => format!("Of all {}", self.rulings.len()),
                });
            }
            lines.push(format!("  {name:30} {value:.2}   {low:.2} to {high:.2}"));
        }
        lines
    }

    fn confusion_table(&self) -> Vec<String> {
        let row = |name: &str, cell: &dyn Fn(Label) -> String| {
            let cells = LABELS.map(|ruled| format!("{:>10}", cell(ruled)));
            format!("{name:18}{}", cells.concat())
        };
        let mut lines = vec![row("label \\ verdict", &|ruled| ruled.name().into())];
        for labelled in LABELS {
            lines.push(row(labelled.name(), &|ruled| self.count(labelled, ruled).to_string()));
        }
        lines
    }
}
