//! Data Commons' feed of published fact-checks. Anyone can get into it, so only trusted publishers' are kept.

use std::fs::File;
use std::io::{BufReader, Seek, Write};

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::Client;

use super::{Library, fact_checks};
use crate::base::day::Day;
use crate::base::network::{self, TIME_LIMIT};
use crate::base::progress::Reporter;
use crate::base::text::byte_size;
use crate::evidence::SearchOptions;
use crate::evidence::reputation::Reputations;
use crate::evidence::review_stream::Reviews;
use crate::evidence::search::Provider;
use crate::session::FactCheck;

/// What the library lists it as. Its licence asks for this credit.
pub const NAME: &str = "Data Commons' fact-check feed (CC BY 4.0)";
const MAX_BYTES: u64 = 1_000_000_000;
const KEPT_AS_IT_WAS: &str = "The library is as it was. Try again later";

pub struct Feed {
    pub trusted: Vec<FactCheck>,
    pub untrusted: usize,
}

impl Feed {
    pub async fn fetch(options: &SearchOptions, progress: &Reporter) -> Result<Self> {
        ensure!(!options.offline, "this run is offline, so the feed cannot be fetched");
        let file = download(options, progress)
            .await
            .map_err(|error| anyhow!("could not fetch the feed: {error}. {KEPT_AS_IT_WAS}"))?;
        progress.working("Reading the feed");
        let Reviews(reviews) = serde_json::from_reader(BufReader::new(file))
            .map_err(|_| anyhow!("the feed came damaged. {KEPT_AS_IT_WAS}"))?;

        let reputations = Reputations::open(&options.library_file);
        let is_trusted =
            |check: &FactCheck| check.url.as_deref().is_some_and(|address| reputations.trusts_ratings_of(address));
        let (trusted, untrusted): (Vec<_>, Vec<_>) = reviews.into_iter().partition(is_trusted);
        ensure!(!trusted.is_empty(), "the feed holds no fact-check from a trusted publisher. {KEPT_AS_IT_WAS}");
        Ok(Self { trusted, untrusted: untrusted.len() })
    }
}

async fn download(options: &SearchOptions, progress: &Reporter) -> Result<File> {
    let url = options.access(Provider::DataCommons).endpoint(Provider::DataCommons)?;
    let host = url.host_str().unwrap_or_default().to_owned();
    let client =
        Client::builder().user_agent(network::user_agent(None)).connect_timeout(TIME_LIMIT).read_timeout(TIME_LIMIT);
    let mut response = client.build()?.get(url).send().await.map_err(|_| anyhow!("{host} could not be reached"))?;
    ensure!(response.status().is_success(), "{host} answered {}", response.status());

    let mut file = tempfile::tempfile().context("no temporary file could be made")?;
    let mut received = 0;
    let expected = response.content_length().unwrap_or(0);
    while let Some(chunk) = response.chunk().await.map_err(|_| anyhow!("the download broke off"))? {
        received += chunk.len() as u64;
        ensure!(received.max(expected) <= MAX_BYTES, "it is over the limit of {}", byte_size(MAX_BYTES));
        file.write_all(&chunk).context("the disk is full")?;
        progress.steps("Fetching the feed, in kB", received as usize / 1000, expected.max(received) as usize / 1000);
    }
    file.rewind()?;
    Ok(file)
}

impl Library {
    /// The feed changes once a day.
    pub fn has_todays_feed(&self) -> Result<bool> {
        self.holds(NAME, &Day::today().to_string())
    }

    pub fn store_feed(&mut self, feed: &Feed) -> Result<()> {
        self.replace_imports(NAME, |change, source| {
            change.execute("UPDATE sources SET stamp = ? WHERE id = ?", (Day::today().to_string(), source))?;
            feed.trusted.iter().try_for_each(|check| fact_checks::insert(change, source, check, None))
        })
    }
}
