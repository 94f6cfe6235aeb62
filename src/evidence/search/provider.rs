//! The search services on offer: their names, addresses, keys and rate limits.

use std::time::Duration;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Wikipedia,
    Gdelt,
    SerpApi,
    Brave,
    Searxng,
    FactCheck,
}

pub struct Profile {
    pub name: &'static str,
    pub title: &'static str,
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
    pub const ALL: [Self; 6] =
        [Self::Wikipedia, Self::Gdelt, Self::SerpApi, Self::Brave, Self::Searxng, Self::FactCheck];
    /// Those that need no key, which `web` stands for.
    pub const WEB: [Self; 2] = [Self::Wikipedia, Self::Gdelt];

    #[rustfmt::skip]
    pub fn profile(self) -> Profile {
        let (name, title, covers, address, path, key_variable, gap) = match self {
            Self::Wikipedia => ("wikipedia", "Wikipedia", "reference", Some("https://en.wikipedia.org"), "/w/api.php", None, 300),
            Self::Gdelt => ("gdelt", "GDELT", "news", Some("https://api.gdeltproject.org"), "/api/v2/doc/doc", None, 5200),
            Self::SerpApi => ("serpapi", "SerpApi", "Google's results", Some("https://serpapi.com"), "/search.json", Some("SERPAPI_API_KEY"), 200),
            Self::Brave => ("brave", "Brave", "the web", Some("https://api.search.brave.com"), "/res/v1/web/search", Some("BRAVE_API_KEY"), 1100),
            Self::Searxng => ("searxng", "SearXNG", "the web", None, "/search", None, 1000),
            Self::FactCheck => ("factcheck", "Google Fact Check", "fact-checks", Some("https://factchecktools.googleapis.com"), "/v1alpha1/claims:search", Some("GOOGLE_FACT_CHECK_API_KEY"), 200),
        };
        Profile { name, title, covers, address, path, key_variable, gap: Duration::from_millis(gap) }
    }

    pub fn title(self) -> &'static str {
        self.profile().title
    }

    pub fn address_variable(self) -> String {
        format!("CROSSEXAM_{}_URL", self.profile().name.to_uppercase())
    }
}

/// Where evidence is looked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub library: bool,
    pub providers: Vec<Provider>,
}

impl Scope {
    /// The library sends nothing anywhere, so it is searched unless the answer is `none`.
    pub fn parse(names: &str) -> Result<Self> {
        let mut scope = Self::default();
        for name in names
            .split(',')
            .map(|name| name.trim().to_lowercase())
            .filter(|name| !["", "none"].contains(&name.as_str()))
        {
            scope.library = true;
            match name.as_str() {
                "library" => {}
                "web" => scope.providers.extend(Provider::WEB),
                _ => scope.providers.push(
                    Provider::ALL.into_iter().find(|provider| provider.profile().name == name).with_context(|| {
                        let names = Provider::ALL.map(|provider| provider.profile().name).join(", ");
                        format!("there is no search provider \"{name}\". Choose {names}, web, library or none")
                    })?,
                ),
            }
        }
        scope.providers.sort();
        scope.providers.dedup();
        Ok(scope)
    }
}
