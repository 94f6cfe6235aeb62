//! Which language model the options name, and where it is.

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use super::{Flags, Variables};
use crate::base::network::is_web;
use crate::llm::openai::{Endpoint, USUAL_TIMEOUT, profile};
use crate::llm::{BUILTIN, ModelChoice};
use crate::models::catalog;

pub(super) fn provider(name: &str) -> Result<&'static profile::Profile> {
    profile::find(name).with_context(|| {
        let names: Vec<&str> = profile::PROFILES.iter().map(|profile| profile.name).collect();
        format!("there is no provider \"{name}\". Choose {BUILTIN}, {}", names.join(", "))
    })
}

pub(super) fn server_address(address: &str) -> Result<Url> {
    let address = address.trim();
    ensure!(!address.is_empty(), "a server needs an address. Give it with --base-url");
    // A query may hold a key.
    let (place, query) = address.split_at(address.find('?').unwrap_or(address.len()));
    Url::parse(&format!("{}{query}", place.trim_end_matches('/').trim_end_matches("/chat/completions")))
        .ok()
        .filter(is_web)
        .with_context(|| format!("\"{place}\" is not a server's address. Write it like http://localhost:8080/v1"))
}

impl ModelChoice {
    /// `variable` looks up the provider's key.
    pub fn resolve(flags: &Flags, variable: Variables<'_>) -> Result<Self> {
        let profile = match (flags.provider.as_deref(), &flags.base_url) {
            (None | Some(BUILTIN), None) => {
                return Ok(Self::Builtin(flags.model.clone().unwrap_or(catalog::CHAT_3B.repo.into())));
            }
            (Some(BUILTIN), Some(_)) => {
                bail!("the built-in model has no address. Leave out --base-url or --provider")
            }
            (None, Some(_)) => &profile::GENERIC,
            (Some(name), _) => provider(name)?,
        };
        let base_url = server_address(flags.base_url.as_deref().unwrap_or(profile.base_url))?;
        let key = variable(Endpoint::key_variable(profile)).unwrap_or_default().trim().to_owned();
        let endpoint = Endpoint { profile, base_url: base_url.into(), key: key.into(), timeout: USUAL_TIMEOUT };
        Ok(Self::Server(endpoint, flags.model.clone()))
    }

    /// `seconds` is how long a server may be silent, if the user has said.
    pub fn within(mut self, seconds: Option<u32>) -> Self {
        if let (Self::Server(endpoint, _), Some(seconds)) = (&mut self, seconds) {
            endpoint.timeout = std::time::Duration::from_secs(seconds.into());
        }
        self
    }
}
