//! The search services on offer: their names, addresses, keys and rate limits.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::session::SourceId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    Wikipedia,
    Gdelt,
    Tavily,
    EuropePmc,
    WorldBank,
    Wayback,
    SerpApi,
    Brave,
    Searxng,
    FactCheck,
    /// This and the rest cannot be chosen. Each serves another provider, a link or a command.
    Crossref,
    Bluesky,
    DataCommons,
}

pub struct Profile {
    pub id: SourceId,
    /// What it searches.
    pub covers: &'static str,
    /// `None` where each user has their own.
    pub address: Option<&'static str>,
    pub path: &'static str,
    pub key_variable: Option<&'static str>,
    /// The least time between two requests.
    pub gap: Duration,
}

impl Provider {
    /// What `web` stands for. It never grows, so that no one's claims start going somewhere new.
    pub const WEB: [Self; 2] = [Self::Wikipedia, Self::Gdelt];

    pub fn all() -> ProviderIter {
        Self::iter()
    }

    /// Those that `--search` takes.
    pub fn on_offer() -> impl Iterator<Item = Self> {
        Self::all().filter(|provider| *provider < Self::Crossref)
    }

    /// These allow more requests to a client that says whom to write to.
    pub fn is_told_the_contact(self) -> bool {
        matches!(self, Self::Wikipedia | Self::Crossref)
    }

    /// As `--search` takes it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn id(self) -> SourceId {
        self.profile().id
    }

    pub fn address_variable(self) -> String {
        format!("CROSSEXAM_{}_URL", self.name().to_uppercase())
    }

    pub fn profile(self) -> Profile {
        let (id, covers, address, path, milliseconds) = match self {
            Self::Wikipedia => (SourceId::Wikipedia, "reference", "https://en.wikipedia.org", "/w/api.php", 300),
            Self::Gdelt => {
                (SourceId::Gdelt, "news, but often slow", "https://api.gdeltproject.org", "/api/v2/doc/doc", 5200)
            }
            Self::Tavily => {
                (SourceId::Tavily, "news and the web; for adults only", "https://api.tavily.com", "/search", 600)
            }
            Self::EuropePmc => {
                let path = "/europepmc/webservices/rest/search";
                (SourceId::EuropePmc, "papers, with Crossref's retractions", "https://www.ebi.ac.uk", path, 200)
            }
            Self::WorldBank => {
                (SourceId::WorldBank, "national figures", "https://api.worldbank.org", "/v2/country", 100)
            }
            Self::Wayback => {
                (SourceId::Wayback, "dead links; for research only", "https://web.archive.org", "/cdx/search/cdx", 2000)
            }
            Self::SerpApi => (SourceId::SerpApi, "Google's results", "https://serpapi.com", "/search.json", 200),
            Self::Brave => (SourceId::Brave, "the web", "https://api.search.brave.com", "/res/v1/web/search", 1100),
            Self::Searxng => (SourceId::Searxng, "the web", "", "/search", 1000),
            Self::FactCheck => {
                let address = "https://factchecktools.googleapis.com";
                (SourceId::FactCheckTools, "fact-checks", address, "/v1alpha1/claims:search", 200)
            }
            Self::Crossref => (SourceId::Crossref, "retractions", "https://api.crossref.org", "/works", 200),
            Self::Bluesky => {
                (SourceId::Bluesky, "posts", "https://public.api.bsky.app", "/xrpc/app.bsky.feed.getPostThread", 200)
            }
            Self::DataCommons => {
                let path = "/datacommons-feeds/factcheck/latest/data.json";
                (SourceId::DataCommons, "fact-checks", "https://storage.googleapis.com", path, 0)
            }
        };
        let key_variable = match self {
            Self::Tavily => Some("TAVILY_API_KEY"),
            Self::SerpApi => Some("SERPAPI_API_KEY"),
            Self::Brave => Some("BRAVE_API_KEY"),
            Self::FactCheck => Some("GOOGLE_FACT_CHECK_API_KEY"),
            _ => None,
        };
        let address = Some(address).filter(|address| !address.is_empty());
        Profile { id, covers, address, path, key_variable, gap: Duration::from_millis(milliseconds) }
    }

    fn named(name: &str) -> Result<Self> {
        Self::on_offer().find(|provider| provider.name() == name.replace(['-', '_', ' '], "")).with_context(|| {
            let names: Vec<&str> = Self::on_offer().map(Self::name).collect();
            format!("there is no search provider \"{name}\". Choose {}, web, library or none", names.join(", "))
        })
    }
}

/// Where evidence is looked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scope {
    pub library: bool,
    pub providers: Vec<Provider>,
}

impl Scope {
    /// The library sends nothing anywhere, so it is searched unless the answer is `none`.
    pub fn parse(names: &str) -> Result<Self> {
        let mut scope = Self::default();
        for name in names.split(',') {
            match name.trim().to_lowercase().as_str() {
                "" | "none" => continue,
                "library" => {}
                "web" => scope.providers.extend(Provider::WEB),
                name => scope.providers.push(Provider::named(name)?),
            }
            scope.library = true;
        }
        scope.providers.sort();
        scope.providers.dedup();
        Ok(scope)
    }
}
