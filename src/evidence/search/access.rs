//! What the user has set for a provider: its address, and its key.

use anyhow::{Context, Result, ensure};
use secrecy::SecretString;
use url::Url;

use super::provider::{Profile, Provider};
use crate::base::network::is_web;

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub address: Option<String>,
    pub key: Option<SecretString>,
}

impl Access {
    /// The provider's endpoint, or what is still to be set.
    pub fn endpoint(&self, provider: Provider) -> Result<Url> {
        let Profile { id, address, path, key_variable, .. } = provider.profile();
        let name = provider.name();
        if let Some(variable) = key_variable.filter(|_| provider != Provider::Tavily) {
            ensure!(self.key.is_some(), "{id} needs a key. Set {variable}, or leave {name} out of the search");
        }
        let setting = format!("{}, or `search_urls: {{{name}: …}}` in config.yaml", provider.address_variable());
        let address = self.address.as_deref().or(address);
        let address = address.with_context(|| format!("{id} needs an address. Set {setting}"))?;
        let base = address.trim().trim_end_matches('/').trim_end_matches(path);
        let url = Url::parse(&format!("{base}{path}")).ok().filter(is_web);
        url.with_context(|| format!("{id}'s address should be like https://example.com. Correct {setting}"))
    }
}
