//! Abstracts of papers in health and science from Europe PMC, each looked up at Crossref for a retraction.

use std::sync::Arc;

use anyhow::{Result, bail};
use jiff::civil::Date;
use serde_json::Value;
use tokio::time::Instant;

use super::{Call, Provider, Service, Terms, in_time};
use crate::base::day::Dated;
use crate::base::language::Language;
use crate::base::text::{explain, words};
use crate::evidence::Found;
use crate::evidence::formats::html;
use crate::session::{Document, SearchReport, SourceId};

/// A paper must have every word, so a long list finds nothing.
const MAX_WORDS: usize = 4;
/// The starts of words that mark a claim as one that papers may bear on.
const SUBJECTS: &str = "vaccin immuni virus viral bacteri infect covid coronavirus measles influenza malaria hiv ebola \
    cancer tumo diabet autis dementia alzheimer asthma obes cholesterol cardi stroke disease syndrom symptom epidemi \
    pandemi drug medic antibiot ivermectin aspirin paracetamol placebo therap cure clinical vitamin supplement diet \
    nutri caffeine coffee alcohol smoking vaping tobacco fluorid toxi radiation pesticid microplastic pregnan fertilit \
    infertil dna mrna genetic genome hormon brain depress sleep immune blood mortality lifespan species climate";

fn is_subject(word: &str) -> bool {
    SUBJECTS.split(' ').any(|start| word.starts_with(start))
}

/// Its papers are searched in English.
pub(super) fn suits(terms: &Terms) -> bool {
    terms.language == Language::English && words(&terms.sentence).iter().any(|word| is_subject(word))
}

/// The words of the subject come first, and then the longest, which tend to be the rarest.
fn query(terms: &Terms) -> String {
    let mut wanted: Vec<String> = terms.keywords.iter().map(|word| word.to_lowercase()).collect();
    wanted.retain(|word| word.chars().all(char::is_alphanumeric) && !word.starts_with(char::is_numeric));
    wanted.sort_by_key(|word| (!is_subject(word), std::cmp::Reverse(word.len())));
    wanted.truncate(MAX_WORDS);
    let range = terms.until.map(|day| format!(" AND FIRST_PDATE:[1900-01-01 TO {day}]")).unwrap_or_default();
    format!("{}{range}", wanted.join(" "))
}

pub(super) async fn find(service: &Service, terms: &Terms, deadline: Option<Instant>) -> Result<Found> {
    let call = Call::get(&[("query", &query(terms)), ("format", "json"), ("resultType", "core"), ("pageSize", "5")]);
    let answer = service.json(&call).await?;
    if let Some(refusal) = answer["errMsg"].as_str() {
        bail!("it refused the search: {}. Try again later", service.quote(refusal));
    }

    let crossref = Service::new(Provider::Crossref, &service.options, Arc::clone(&service.cache))?;
    let mut found = Found::default();
    for result in answer["resultList"]["result"].as_array().into_iter().flatten() {
        let Some(mut paper) = paper(result) else { continue };
        if let Some(doi) = result["doi"].as_str().filter(|_| found.setback.is_none()) {
            match in_time(deadline, retracted_on(&crossref, doi)).await {
                // On the claim's date, the paper still stood.
                Ok(Some(day)) => paper.is_retracted = terms.until.is_none_or(|until| day <= until),
                Ok(None) => {}
                Err(error) => {
                    let failure = format!("So a retracted paper may not be marked. {}", explain(&error));
                    found.setback =
                        Some(SearchReport { provider: SourceId::Crossref, found: 0, failure: Some(failure) });
                }
            }
        }
        found.documents.push(paper);
    }
    Ok(found)
}

/// `None` for one with no abstract.
fn paper(result: &Value) -> Option<Document> {
    let text = |field: &str| result[field].as_str().map(html::text_of).filter(|text| !text.is_empty());
    let (source, id) = (text("source")?, text("id")?);
    let is_of_type =
        |kind: &str| result["pubTypeList"]["pubType"].as_array().is_some_and(|kinds| kinds.iter().any(|it| it == kind));
    let journal = result["journalInfo"]["journal"]["title"].as_str().map(html::text_of);
    Some(Document {
        title: text("title").map(|title| title.trim_end_matches('.').into()),
        url: Some(
            text("doi")
                .map_or(format!("https://europepmc.org/article/{source}/{id}"), |doi| format!("https://doi.org/{doi}")),
        ),
        date: text("firstPublicationDate").as_deref().and_then(Dated::read),
        publisher: if source == "PPR" { Some("A preprint, not peer reviewed".into()) } else { journal },
        is_retracted: is_of_type("Retracted Publication"),
        ..Document::new(text("abstractText")?)
    })
}

/// A correction may be listed before the retraction, and one notice twice.
async fn retracted_on(crossref: &Service, doi: &str) -> Result<Option<Date>> {
    let call = Call { path: doi.split('/').map(String::from).collect(), ..Call::default() };
    let answer = match crossref.json(&call).await {
        Err(error) if Service::status_of(&error) == Some(404) => return Ok(None),
        answer => answer?,
    };
    let day = |update: &Value| {
        let part = |place: usize| update["updated"]["date-parts"][0][place].as_i64().unwrap_or(1);
        Date::new(part(0) as i16, part(1) as i8, part(2) as i8).unwrap_or(Date::MIN)
    };
    let updates = answer["message"]["updated-by"].as_array().into_iter().flatten();
    Ok(updates.filter(|update| update["type"] == "retraction" || update["type"] == "withdrawal").map(day).min())
}
