//! Published fact-checks through Google's Fact Check Tools.

use anyhow::{Result, bail};
use secrecy::ExposeSecret;

use super::{Call, Service, Terms};
use crate::evidence::{Found, claim_review};

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let call = Call::get(&[
        ("query", &terms.keywords.join(" ")),
        ("languageCode", terms.code()),
        ("key", service.key.expose_secret()),
    ]);
    let answer = service.json(&call).await?;
    if let Some(error) = answer["error"]["message"].as_str() {
        bail!("it refused the search: {}", service.quote(error));
    }
    Ok(Found { fact_checks: claim_review::find_all(&answer), ..Found::default() })
}
