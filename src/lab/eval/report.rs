//! The result of an evaluation, as JSON and as tables.

use serde_json::{Map, Value, json};

use super::Scores;
use super::attention::Faithfulness;
use crate::methods::analysis::{LABELS, Ruling};
use crate::report::json::rounded;
use crate::session::{Check, Label, Verdict};

#[derive(Default)]
pub struct Report {
    rulings: Vec<(Ruling, Label)>,
    verdicts: Vec<Verdict>,
    tokens: [usize; 2],
    /// Why each claim that got no answer got none. They are in no score.
    pub failures: Vec<String>,
}

impl Report {
    pub fn add(&mut self, ruling: Ruling, label: Label, check: &Check) {
        self.rulings.push((ruling, label));
        self.verdicts.extend(check.verdict().cloned());
        self.tokens = [self.tokens[0] + check.tokens_read, self.tokens[1] + check.tokens_written];
    }

    pub fn is_empty(&self) -> bool {
        self.rulings.is_empty()
    }

    fn confusion(&self, label: Label) -> [usize; 4] {
        LABELS
            .map(|ruled| self.rulings.iter().filter(|(ruling, truth)| (ruling.label, *truth) == (ruled, label)).count())
    }

    fn tokens_a_claim(&self) -> [usize; 2] {
        self.tokens.map(|tokens| tokens / self.rulings.len().max(1))
    }

    pub fn json(&self) -> Map<String, Value> {
        let (scores, [read, written]) = (Scores::of(&self.rulings), self.tokens_a_claim());
        let by_label =
            |values: [Value; 4]| Map::from_iter(LABELS.map(|label| label.name().to_owned()).into_iter().zip(values));
        let intervals = scores
            .listed()
            .into_iter()
            .zip(Scores::intervals(&self.rulings))
            .map(|((field, ..), interval)| (field.to_owned(), json!(interval.map(rounded))));
        let others = [
            ("records", json!(self.rulings.len())),
            ("failed", json!(self.failures.len())),
            ("intervals", Map::from_iter(intervals).into()),
            ("confusion", by_label(LABELS.map(|label| by_label(self.confusion(label).map(Value::from)).into())).into()),
            ("tokens_per_claim", json!({"read": read, "written": written})),
            ("attention", json!(Faithfulness::of(&self.verdicts))),
        ];
        let fields = [("n", json!(scores.n))]
            .into_iter()
            .chain(scores.listed().map(|(field, _, value)| (field, json!(rounded(value)))))
            .chain(others);
        fields.map(|(field, value)| (field.to_owned(), value)).collect()
    }

    pub fn tables(&self) -> String {
        let (scores, [read, written]) = (Scores::of(&self.rulings), self.tokens_a_claim());
        let mut lines = vec![format!("{:32}score   95% interval", "")];
        for (index, ((_, name, value), [low, high])) in
            scores.listed().into_iter().zip(Scores::intervals(&self.rulings)).enumerate()
        {
            lines.extend((index == 0).then(|| format!("Of the {} labelled true or false", scores.n)));
            lines.extend((name == "Ruled true or false").then(|| format!("Of all {}", self.rulings.len())));
            lines.push(format!("  {name:30} {value:.2}   {low:.2} to {high:.2}"));
        }
        let row =
            |name: &str, cells: [String; 4]| format!("{name:18}{}", cells.map(|cell| format!("{cell:>10}")).concat());
        lines.extend([String::new(), row("label \\ verdict", LABELS.map(|label| label.name().into()))]);
        lines.extend(LABELS.map(|label| row(label.name(), self.confusion(label).map(|count| count.to_string()))));
        lines.push(format!("\nTokens a claim: {read} read, {written} written."));
        if let Some(Faithfulness { n, top, other, turns_share }) = Faithfulness::of(&self.verdicts) {
            lines.push(format!(
                "Removing the top node moves p_true by {top:.3}, and another of its kind by {other:.3} (n {n})."
            ));
            lines.push(format!("The turns have {:.0}% of the attention.", turns_share * 100.0));
        }
        lines.join("\n")
    }
}
