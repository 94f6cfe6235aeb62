//! Reads labelled claims from our JSON Lines, and from AVeriTeC, FakeNewsNet and DeClarE as they were published.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::Record;
use crate::base::day::{Dated, Day, Order};
use crate::base::storage::file_name;
use crate::base::table::Table;
use crate::session::{Document, Label};

pub const EXAMPLE: &str = r#"{"claim": "…", "label": "false", "evidence": [{"text": "…"}]}"#;

pub fn read(text: &str, path: &Path) -> Result<Vec<Record>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return tabular(text, path);
    }
    let mistake = |error: serde_json::Error| anyhow!("{error}. Each line should be like {EXAMPLE}");
    let has = |field: &'static str| move |item: &Value| item.get(field).is_some();
    match serde_json::from_str(text) {
        Ok(Value::Array(items)) if items.iter().any(has("questions")) => read_each(items.iter(), averitec),
        Ok(Value::Array(_)) => serde_json::from_str(text).map_err(mistake),
        Ok(Value::Object(items)) if items.values().any(has("cred_label")) => read_each(items.values(), declare),
        _ => serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(mistake),
    }
}

fn read_each<'a>(items: impl Iterator<Item = &'a Value>, read: fn(&Value) -> Result<Record>) -> Result<Vec<Record>> {
    let numbered = (1_usize..).zip(items);
    numbered.map(|(number, item)| read(item).with_context(|| format!("in claim {number}"))).collect()
}

fn label(name: &str) -> Result<Label> {
    Ok(match name.trim().to_lowercase().as_str() {
        // DeClarE counts these three as true.
        "supported" | "real" | "true" | "mostly true" | "half-true" | "half true" => Label::True,
        "refuted" | "fake" | "false" | "mostly false" | "pants on fire!" | "pants on fire" => Label::False,
        "not enough evidence" | "unproven" => Label::Unproven,
        "conflicting evidence/cherrypicking" | "mixed" => Label::Mixed,
        _ => bail!("the label \"{name}\" is not known. Use true, false, mixed or unproven"),
    })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn labelled(claim: &Value, name: &Value) -> Result<Record> {
    Ok(Record::new(&text(claim).context("there is no claim")?, label(name.to_string().trim_matches('"'))?))
}

/// The justification and the fact-checker's article give the answer away, and are not read.
fn averitec(item: &Value) -> Result<Record> {
    let mut record = labelled(&item["claim"], &item["label"])?;
    record.url = text(&item["original_claim_url"]);
    record.speaker = text(&item["speaker"]);
    let day = text(&item["claim_date"]).and_then(|date| Day::read(&date, Some(Order::DayFirst)).ok());
    record.date = day.map(Dated::On);
    for question in list(&item["questions"]) {
        let asked = text(&question["question"]).unwrap_or_default();
        for answer in list(&question["answers"]) {
            let said: Vec<String> =
                [&answer["answer"], &answer["boolean_explanation"]].into_iter().filter_map(text).collect();
            let words = format!("Q: {asked} A: {}", said.join(". "));
            record.evidence.push(Document { url: text(&answer["source_url"]), ..Document::new(words) });
        }
    }
    Ok(record)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn declare(item: &Value) -> Result<Record> {
    let passage = |entry: &Value| Some(Document { url: text(&entry[2]), ..Document::new(text(&entry[1])?) });
    Ok(Record {
        speaker: text(&item["claim_source"]),
        evidence: list(&item["evidences"]).filter_map(passage).collect(),
        ..labelled(&item["claim_text"], &item["cred_label"])?
    })
}

/// `fake` or `real`, if the file's name has just one of them.
fn label_in_name(path: &Path) -> Option<String> {
    let name = file_name(path).to_lowercase();
    let words = name.split(|c: char| !c.is_alphabetic());
    match words.filter(|word| ["fake", "real"].contains(word)).collect::<Vec<_>>()[..] {
        [only] => Some(only.into()),
        _ => None,
    }
}

/// DeClarE has a row for each passage. FakeNewsNet has one for each claim, and its label in the file's name.
fn tabular(text: &str, path: &Path) -> Result<Vec<Record>> {
    const CLAIM: &[&str] = &["claim_text", "claim", "title"];
    const LABEL: &[&str] = &["cred_label", "label"];
    const NO_LABEL: &str = "there is no label. Add a `label` column, or end the file's name in _fake or _real";
    let table = Table::parse(text, CLAIM)?;
    let table = table.with_context(|| format!("it is in no known layout. Each line should be like {EXAMPLE}"))?;
    let files_label = label_in_name(path).filter(|_| table.column(LABEL).is_none());

    let mut records: Vec<Record> = Vec::new();
    let mut place_of_id = HashMap::new();
    for row in &table.rows {
        let cell = |names: &[&str]| row.cell(table.column(names)).map(String::from);
        let Some(claim) = cell(CLAIM) else { continue };
        let given = cell(LABEL).or(files_label.clone()).context(NO_LABEL);
        let label = given.and_then(|name| label(&name)).with_context(|| format!("at line {}", row.line))?;

        let next = records.len();
        let place = cell(&["claim_id"]).map_or(next, |id| *place_of_id.entry(id).or_insert(next));
        if place == next {
            records.push(Record {
                url: cell(&["news_url", "url"]),
                speaker: cell(&["claim_source", "speaker"]),
                ..Record::new(&claim, label)
            });
        }
        if let Some(passage) = cell(&["evidence"]) {
            records[place].evidence.push(Document { url: cell(&["evidence_source"]), ..Document::new(passage) });
        }
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = r#"{"claim": "Buses are free", "label": false, "evidence": [{"text": "Fares stay."}]}"#;
    const AVERITEC: &str = r#"[{
        "claim": "Buses are free", "label": "Refuted", "justification": "It is false", "claim_date": "4-5-2026",
        "questions": [{"question": "Free?", "answers": [{"answer": "No", "boolean_explanation": "Fares stay."}]}]}]"#;
    const DECLARE: &str = r#"{"x": {
        "claim_text": "Buses are free", "cred_label": "false", "evidences": [[7, "fares stay", "a.example"]]}}"#;
    const DECLARE_TABLE: &str =
        "cred_label\tclaim_id\tclaim_text\tevidence\nfalse\tx\tBuses are free\tone\nfalse\tx\tBuses are free\ttwo";
    const FAKE_NEWS_NET: &str = "id,news_url,title,tweet_ids\n1,a.example/b,Buses are free,1\t2";

    #[test]
    fn each_layout_gives_the_claim_its_label_and_its_evidence() {
        let files = [
            ("a.jsonl", OURS, "Fares stay."),
            ("a.json", AVERITEC, "Q: Free? A: No. Fares stay."),
            ("a.json", DECLARE, "fares stay"),
            ("a.tsv", DECLARE_TABLE, "one|two"),
            ("gossipcop_fake.csv", FAKE_NEWS_NET, ""),
        ];
        for (name, text, evidence) in files {
            let [record] = &read(text, name.as_ref()).unwrap()[..] else { panic!("{text}") };
            let passages: Vec<&str> = record.evidence.iter().map(|passage| passage.text.as_str()).collect();
            assert_eq!(record.claim, "Buses are free");
            assert_eq!(record.label, Label::False);
            assert_eq!(passages.join("|"), evidence);
        }
    }

    #[test]
    fn averitec_puts_the_day_first() {
        assert_eq!(read(AVERITEC, "a".as_ref()).unwrap()[0].date, Dated::read("2026-05-04"));
    }

    #[test]
    fn a_table_needs_a_label_in_a_column_or_in_its_name() {
        let error = read(FAKE_NEWS_NET, "gossip.csv".as_ref()).unwrap_err();
        assert!(format!("{error:#}").contains("line 2: there is no label"));
    }
}
