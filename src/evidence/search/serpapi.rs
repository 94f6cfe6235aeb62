//! Google's results through SerpApi, which FactAgent's paper uses.

use anyhow::{Result, bail};
use async_trait::async_trait;

use super::{Query, Search, Service, links};
use crate::evidence::Found;

pub struct SerpApi;

#[async_trait]
impl Search for SerpApi {
    async fn find(&self, service: &Service, query: &Query) -> Result<Found> {
        let (text, range) = (query.text(), query.until.map(|day| day.strftime("cdr:1,cd_max:%-m/%-d/%Y").to_string()));
        let mut parameters = vec![("engine", "google"), ("q", &text), ("api_key", &service.key)];
        parameters.extend(range.as_deref().map(|range| ("tbs", range)));
        let answer = service.json(&parameters, None).await?;
        // Finding nothing also sets `error`, but the search still counts as a success.
        if let Some(error) = answer["error"].as_str().filter(|_| answer["search_metadata"]["status"] != "Success") {
            bail!("it refused the search: {}", service.quote(error));
        }
        Ok(links(&answer["organic_results"], ["link", "snippet", "date"]))
    }
}
