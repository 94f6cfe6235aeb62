//! What a template is given to fill its blanks with.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use crate::base::address::site;
use crate::base::text::{one_line, pattern, shorten};
use crate::llm::TRIMS;
use crate::session::citations::without_footnotes;
use crate::session::{Claim, Doubt, Entry};

/// How much of a claim's page a model is shown.
const BODY_CHARACTERS: usize = 700;
/// A text no longer than this is never trimmed.
const SHORTEST_TRIM: usize = TRIMS[TRIMS.len() - 1];

/// Text from outside stands between tags in a prompt, and so must not be able to write a tag itself.
pub fn defuse(value: &mut Value) {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<(\s*[/|]|[[:alpha:]])"));
    match value {
        Value::String(text) => *text = TAG.replace_all(&one_line(text), "‹$1").into_owned(),
        Value::Array(items) => items.iter_mut().for_each(defuse),
        Value::Object(fields) => fields.values_mut().for_each(defuse),
        _ => {}
    }
}

/// The long texts among `values`, longest first as one may hold another. The claim is never cut.
pub fn quoted(values: &Value) -> Vec<String> {
    let claim = &values["claim"]["text"];
    let mut found = Vec::new();
    let mut unseen = vec![values];
    while let Some(value) = unseen.pop() {
        match value {
            Value::String(text) if text.len() > SHORTEST_TRIM && value != claim => found.push(text.clone()),
            Value::Array(items) => unseen.extend(items),
            Value::Object(fields) => unseen.extend(fields.values()),
            _ => {}
        }
    }
    found.sort_by_key(|text| std::cmp::Reverse(text.len()));
    found
}

pub fn claim_values(claim: &Claim) -> Value {
    json!(Claim {
        body: claim.body.as_deref().map(|body| shorten(body, BODY_CHARACTERS)),
        media: Vec::new(),
        page_reviews: Vec::new(),
        verbatim: None,
        ..claim.clone()
    })
}

/// A text's title and source are given once, with its first passage.
pub fn passages_values(entries: &[&Entry]) -> Value {
    let before = [None].into_iter().chain(entries.iter().map(Some));
    let follows_on = |entry: &Entry, before: &Entry| before.passage.source.runs_with(&entry.passage.source);
    let values = |(entry, before): (&&Entry, Option<&&Entry>)| {
        passage_values(entry, before.is_some_and(|before| follows_on(entry, before)))
    };
    entries.iter().zip(before).map(values).collect()
}

fn passage_values(Entry { id, passage, standing, .. }: &Entry, continues: bool) -> Value {
    let source = &passage.source;
    let text = if continues { passage.as_continued() } else { passage.as_prompted() };
    json!({
        "id": id,
        "text": without_footnotes(&text),
        "continues": continues,
        "site": source.url.as_deref().and_then(site).or_else(|| source.publisher.clone()),
        "date": source.date,
        "doubt": standing.doubt().map(Doubt::title),
        "stance": passage.odds.likeliest(),
    })
}
