//! Published fact-checks through Google's Fact Check Tools.

use anyhow::{Result, bail};
use async_trait::async_trait;

use super::{Query, Search, Service};
use crate::evidence::{Found, claim_review};

pub struct FactCheckTools;

#[async_trait]
impl Search for FactCheckTools {
    async fn find(&self, service: &Service, query: &Query) -> Result<Found> {
        let answer = service.json(&[("query", &query.text()), ("key", &service.key)], None).await?;
        if let Some(error) = answer["error"]["message"].as_str() {
            bail!("it refused the search: {}", service.quote(error));
        }
        Ok(Found { documents: Vec::new(), fact_checks: claim_review::find_all(&answer) })
    }
}
