//! A draft of schema.org ClaimReview markup. Its rating is only ever one that was signed, and never the machine's.

use serde_json::{Value, json};

use super::{ExportOptions, link};
use crate::base::day::Day;
use crate::session::{Check, Claim, Grade, Signature};

fn rating(signature: Option<&Signature>, scale: &[Grade]) -> Value {
    let Some(Signature { rating, note, .. }) = signature else {
        return json!({
            "@type": "Rating",
            "alternateName": "Not rated",
            "ratingExplanation": "No person has signed a verdict. Sign one, and export again.",
        });
    };
    // The scale lists the best first, and the markup counts up from the worst.
    let value = scale.iter().position(|grade| grade.name == *rating).map(|place| scale.len() - place);
    json!({
        "@type": "Rating",
        "alternateName": rating,
        "ratingExplanation": note,
        "ratingValue": value,
        "worstRating": value.map(|_| 1),
        "bestRating": value.map(|_| scale.len()),
    })
}

fn named(kind: &str, name: Option<&String>) -> Option<Value> {
    Some(json!({ "@type": kind, "name": name? }))
}

/// What a model wrote is credited to neither a person nor the desk.
fn author(signature: Option<&Signature>, options: &ExportOptions) -> Option<Value> {
    let signer = signature.and_then(|signature| signature.by.as_ref());
    if signature.is_some_and(Signature::is_by_a_model) {
        return named("SoftwareApplication", signer);
    }
    named("Organization", options.organisation.as_ref()).or(named("Person", signer))
}

fn item_reviewed(claim: &Claim) -> Value {
    let appearance = link(claim.url.as_deref()).map(|url| json!({ "@type": "CreativeWork", "url": url }));
    json!({
        "@type": "Claim",
        "author": named("Person", claim.speaker.as_ref()),
        "datePublished": claim.date,
        "appearance": appearance,
    })
}

fn remove_nulls(value: &mut Value) {
    let Value::Object(fields) = value else { return };
    fields.retain(|_, field| !field.is_null());
    for field in fields.values_mut() {
        remove_nulls(field);
    }
}

/// The `url` of the published review is left for the desk to fill in.
pub fn draft(check: &Check, options: &ExportOptions) -> Value {
    let signature = check.signatures.last();
    let addresses = check.ledger.citable().map(|entry| entry.passage.source.url.as_deref());
    let mut cited: Vec<String> = addresses.filter_map(link).collect();
    cited.dedup();

    let mut review = json!({
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "creativeWorkStatus": "Draft",
        "url": "",
        "claimReviewed": check.claim.text,
        "datePublished": signature.map(|signature| Day::of(signature.at)),
        "author": author(signature, options),
        "reviewRating": rating(signature, &options.scale),
        "itemReviewed": item_reviewed(&check.claim),
        "citation": cited,
    });
    remove_nulls(&mut review);
    review
}
