//! Where a user lets checks look for evidence.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::library::Library;
use super::search::{Access, Provider, Scope};
use crate::session::SourceId;

/// Some services' terms depend on it, and so does how long a search may take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Usage {
    /// Someone is waiting for the debate.
    #[default]
    Watched,
    Batch,
    /// Measuring or training a model.
    Trial,
}

#[derive(Clone, Debug, Default)]
pub struct SearchOptions {
    pub usage: Usage,
    pub scope: Scope,
    /// A provider with no entry is at its usual address, with no key.
    pub accesses: BTreeMap<Provider, Access>,
    /// No provider is asked, and no link is read.
    pub offline: bool,
    /// An address or e-mail for Wikipedia and Crossref, which allow anonymous clients less.
    pub contact: Option<String>,
    /// Lets links from search results and redirects lead to private and loopback addresses.
    pub allow_private_links: bool,
    pub library_file: PathBuf,
    pub cache_file: PathBuf,
}

impl SearchOptions {
    /// Those that a check asks.
    pub fn providers(&self) -> &[Provider] {
        if self.offline { &[] } else { &self.scope.providers }
    }

    pub fn access(&self, provider: Provider) -> Access {
        self.accesses.get(&provider).cloned().unwrap_or_default()
    }

    /// Fails if a provider lacks its key or its address.
    pub fn check_providers(&self) -> Result<()> {
        for &provider in self.providers() {
            self.access(provider).endpoint(provider)?;
        }
        Ok(())
    }

    /// Fails if a provider does not allow this use.
    pub fn check_terms(&self) -> Result<()> {
        let asks = |provider| self.providers().contains(&provider);
        ensure!(
            !asks(Provider::Brave) || self.usage != Usage::Trial,
            "Brave's terms do not allow its results in measuring or training a model. Leave brave out of the search"
        );
        ensure!(
            !asks(Provider::Tavily) || self.usage == Usage::Watched || self.access(Provider::Tavily).key.is_some(),
            "with no key, Tavily is for light use only. Set TAVILY_API_KEY to a free key, or leave tavily out of the search"
        );
        Ok(())
    }

    /// Those that are sent queries.
    pub fn engines(&self) -> impl Iterator<Item = Provider> {
        self.providers().iter().copied().filter(|provider| *provider != Provider::Wayback)
    }

    /// Where a check would look. It opens the library, to see if there is anything in it.
    pub fn sources(&self) -> Vec<SourceId> {
        self.sources_given(self.scope.library && Library::has_evidence(&self.library_file))
    }

    /// As `sources`, for a caller that must not wait for the disk.
    pub fn sources_given(&self, library_has_evidence: bool) -> Vec<SourceId> {
        let library = (self.scope.library && library_has_evidence).then_some(SourceId::Library);
        library.into_iter().chain(self.engines().map(Provider::id)).collect()
    }
}
