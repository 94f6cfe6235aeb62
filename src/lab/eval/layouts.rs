//! Reads labelled claims from our JSON Lines, and from AVeriTeC, FakeNewsNet and DeClarE as they were published.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use jiff::civil::Date;
use serde_json::Value;

use super::Record;
use crate::base::storage::file_name;
use crate::base::table::Table;
use crate::session::{Document, Label};

pub const EXAMPLE: &str = r#"{"claim": "…", "label": "false", "evidence": [{"text": "…"}]}"#;

pub fn read(text: &str, path: &Path) -> Result<Vec<Record>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return tabular(text, path);
    }
    let mistake = |error: serde_json::Error| anyhow!("{error}. Each line should be like {EXAMPLE}");
    let each = |items: Vec<&Value>, read: fn(&Value) -> Result<Record>| {
        (1..)
            .zip(items)
            .map(|(number, item): (usize, _)| read(item).with_context(|| format!("in claim {number}")))
            .collect()
    };
    match serde_json::from_str(text) {
        Ok(Value::Array(items)) if items.iter().any(|item| item.get("questions").is_some()) => {
            each(items.iter().collect(), averitec)
        }
        Ok(Value::Array(_)) => serde_json::from_str(text).map_err(mistake),
        Ok(Value::Object(items)) if items.values().any(|item| item.get("cred_label").is_some()) => {
            each(items.values().collect(), declare)
        }
        _ => serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(mistake),
    }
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
    (record.url, record.speaker) = (text(&item["original_claim_url"]), text(&item["speaker"]));
    record.date = text(&item["claim_date"]).and_then(|date| Some(Date::strptime("%d-%m-%Y", date).ok()?.to_string()));
    for question in item["questions"].as_array().into_iter().flatten() {
        for answer in question["answers"].as_array().into_iter().flatten() {
            let said: Vec<String> =
                [&answer["answer"], &answer["boolean_explanation"]].into_iter().filter_map(text).collect();
            let words = format!("Q: {} A: {}", text(&question["question"]).unwrap_or_default(), said.join(". "));
            record.evidence.push(Document { text: words, url: text(&answer["source_url"]), ..Document::default() });
        }
    }
    Ok(record)
}

fn declare(item: &Value) -> Result<Record> {
    let passage =
        |entry: &Value| Some(Document { text: text(&entry[1])?, url: text(&entry[2]), ..Document::default() });
    let evidence = item["evidences"].as_array().into_iter().flatten().filter_map(passage).collect();
    Ok(Record { speaker: text(&item["claim_source"]), evidence, ..labelled(&item["claim_text"], &item["cred_label"])? })
}

/// DeClarE has a row for each passage. FakeNewsNet has one for each claim, and its label in the file's name.
fn tabular(text: &str, path: &Path) -> Result<Vec<Record>> {
    const CLAIM: &[&str] = &["claim_text", "claim", "title"];
    let table = Table::parse(text, CLAIM)?
        .with_context(|| format!("it is in no known layout. Each line should be like {EXAMPLE}"))?;
    let columns: [&[&str]; 7] = [
        CLAIM,
        &["cred_label", "label"],
        &["claim_id"],
        &["news_url", "url"],
        &["claim_source", "speaker"],
        &["evidence"],
        &["evidence_source"],
    ];
    let [claim, labels, id, url, speaker, evidence, source] = columns.map(|names| table.column(names));
    let name = file_name(path).to_lowercase();
    let named: Vec<&str> =
        name.split(|c: char| !c.is_alphabetic()).filter(|word| ["fake", "real"].contains(word)).collect();
    let (mut records, mut places) = (Vec::<Record>::new(), HashMap::new());
    for row in &table.rows {
        let Some(words) = row.cell(claim) else { continue };
        let given = row.cell(labels).or(named.first().copied().filter(|_| named.len() == 1 && labels.is_none()));
        let label = given
            .context("there is no label. Add a `label` column, or end the file's name in _fake or _real")
            .and_then(label)
            .with_context(|| format!("at line {}", row.line))?;
        let cell = |column| row.cell(column).map(String::from);
        let place = row.cell(id).map_or(records.len(), |id| *places.entry(id).or_insert(records.len()));
        if place == records.len() {
            records.push(Record { url: cell(url), speaker: cell(speaker), ..Record::new(words, label) });
        }
        records[place].evidence.extend(cell(evidence).map(|text| Document {
            text,
            url: cell(source),
            ..Document::default()
        }));
    }
    Ok(records)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_gives_the_claim_its_label_and_its_evidence() {
        let files = [
            (
                "a.jsonl",
                r#"{"claim": "Buses are free", "label": false, "evidence": [{"text": "Fares stay."}]}"#,
                "Fares stay.",
            ),
            (
                "a.json",
                r#"[{"claim": "Buses are free", "label": "Refuted", "justification": "It is false", "claim_date": "4-5-2026",
                    "questions": [{"question": "Free?", "answers": [{"answer": "No", "boolean_explanation": "Fares stay."}]}]}]"#,
                "Q: Free? A: No. Fares stay.",
            ),
            (
                "a.json",
                r#"{"x": {"claim_text": "Buses are free", "cred_label": "false", "evidences": [[7, "fares stay", "a.example"]]}}"#,
                "fares stay",
            ),
            (
                "a.tsv",
                "cred_label\tclaim_id\tclaim_text\tevidence\nfalse\tx\tBuses are free\tone\nfalse\tx\tBuses are free\ttwo",
                "one|two",
            ),
            ("gossipcop_fake.csv", "id,news_url,title,tweet_ids\n1,a.example/b,Buses are free,1\t2", ""),
        ];
        for (name, text, evidence) in files {
            let [record] = &read(text, name.as_ref()).unwrap()[..] else { panic!("{text}") };
            let passages: Vec<&str> = record.evidence.iter().map(|passage| passage.text.as_str()).collect();
            assert_eq!(
                (&*record.claim, record.label, &*passages.join("|")),
                ("Buses are free", Label::False, evidence)
            );
        }
        assert_eq!(read(files[1].1, "a".as_ref()).unwrap()[0].date.as_deref(), Some("2026-05-04"));
        assert!(
            format!("{:#}", read(files[4].1, "gossip.csv".as_ref()).unwrap_err()).contains("line 2: there is no label")
        );
    }
}
