//! The search services on offer: their names, addresses, keys and rate limits.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::session::SourceId;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    Wikipedia,
    Gdelt,
    SerpApi,
    Brave,
    Searxng,
    FactCheck,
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
    /// Those that need no key, which `web` stands for.
    pub const WEB: [Self; 2] = [Self::Wikipedia, Self::Gdelt];

    pub fn all() -> ProviderIter {
        Self::iter()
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
        match self {
            Self::Wikipedia => Profile {
                id: SourceId::Wikipedia,
                covers: "reference",
                address: Some("https://en.wikipedia.org"),
                path: "/w/api.php",
                key_variable: None,
                gap: Duration::from_millis(300),
            },
            Self::Gdelt => Profile {
                id: SourceId::Gdelt,
                covers: "news",
                address: Some("https://api.gdeltproject.org"),
                path: "/api/v2/doc/doc",
                key_variable: None,
                gap: Duration::from_millis(5200),
            },
            Self::SerpApi => Profile {
                id: SourceId::SerpApi,
                covers: "Google's results",
                address: Some("https://serpapi.com"),
                path: "/search.json",
                key_variable: Some("SERPAPI_API_KEY"),
                gap: Duration::from_millis(200),
            },
            Self::Brave => Profile {
                id: SourceId::Brave,
                covers: "the web",
                address: Some("https://api.search.brave.com"),
                path: "/res/v1/web/search",
                key_variable: Some("BRAVE_API_KEY"),
                gap: Duration::from_millis(1100),
            },
            Self::Searxng => Profile {
                id: SourceId::Searxng,
                covers: "the web",
                address: None,
                path: "/search",
                key_variable: None,
                gap: Duration::from_millis(1000),
            },
            Self::FactCheck => Profile {
                id: SourceId::FactCheckTools,
                covers: "fact-checks",
                address: Some("https://factchecktools.googleapis.com"),
                path: "/v1alpha1/claims:search",
                key_variable: Some("GOOGLE_FACT_CHECK_API_KEY"),
                gap: Duration::from_millis(200),
            },
        }
    }

    fn named(name: &str) -> Result<Self> {
        name.parse().ok().with_context(|| {
            let names: Vec<&str> = Self::all().map(Self::name).collect();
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
