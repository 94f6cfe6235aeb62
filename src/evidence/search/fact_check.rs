//! Published fact-checks through Google's Fact Check Tools.

use anyhow::{Result, bail};
use secrecy::ExposeSecret;

use super::{Service, Terms};
use crate::evidence::{Found, claim_review};

pub(super) async fn find(service: &Service, terms: &Terms) -> Result<Found> {
    let answer = service.json(&[("query", &terms.text()), ("key", service.key.expose_secret())], None).await?;
    if let Some(error) = answer["error"]["message"].as_str() {
        bail!("it refused the search: {}", service.quote(error));
    }
    Ok(Found { documents: Vec::new(), fact_checks: claim_review::find_all(&answer) })
}
