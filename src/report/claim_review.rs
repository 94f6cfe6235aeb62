//! A draft of schema.org ClaimReview markup. Its rating is only ever one that a person signed.

use serde_json::{Value, json};

use super::{link, wording};
use crate::config::Settings;
use crate::desk::signing;
use crate::session::{Check, Signature};

fn rating(Signature { rating, note, .. }: &Signature, settings: &Settings) -> Value {
    let scale = signing::scale(settings);
    // The scale lists the best first, and the markup counts up from the worst.
    let value = scale.iter().position(|grade| grade.name == *rating).map(|place| scale.len() - place);
    json!({
        "@type": "Rating", "alternateName": rating, "ratingExplanation": note,
        "ratingValue": value, "worstRating": value.map(|_| 1), "bestRating": value.map(|_| scale.len()),
    })
}

fn without_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(without_nulls);
    }
}

/// The `url` of the published review is left for the desk to fill in.
pub fn draft(check: &Check, settings: &Settings) -> Value {
    let (claim, signature) = (&check.claim, check.signatures.last());
    let named = |kind: &str, name: &String| json!({"@type": kind, "name": name});
    let signer = signature.and_then(|signature| signature.by.as_ref()).map(|name| named("Person", name));
    let unsigned = json!({"@type": "Rating", "alternateName": "Not rated", "ratingExplanation": "No person has signed a verdict. Sign one, and export again."});
    let mut cited: Vec<String> =
        check.standing_passages().filter_map(|passage| link(passage.source.url.as_deref())).collect();
    cited.dedup();
    let mut review = json!({
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "creativeWorkStatus": "Draft",
        "url": "",
        "claimReviewed": claim.text,
        "datePublished": signature.map(|signature| wording::day(signature.at)),
        "author": settings.file.organisation.as_ref().map(|name| named("Organization", name)).or(signer),
        "reviewRating": signature.map_or(unsigned, |signature| rating(signature, settings)),
        "itemReviewed": {
            "@type": "Claim",
            "author": claim.speaker.as_ref().map(|name| named("Person", name)),
            "datePublished": claim.date,
            "appearance": link(claim.url.as_deref()).map(|url| json!({"@type": "CreativeWork", "url": url})),
        },
        "citation": cited,
    });
    without_nulls(&mut review);
    review
}
