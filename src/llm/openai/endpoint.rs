//! Where a server is, and the key that goes to it alone.

use std::fmt;
use std::time::Duration;

use anyhow::anyhow;
use url::{Host, Url};

use super::failure::Failure;
use super::profile::Profile;

#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub profile: &'static Profile,
    pub base_url: Url,
    /// Empty for a server that needs none.
    pub key: String,
    /// How long it may be silent.
    pub timeout: Duration,
}

impl Endpoint {
    pub fn key_variable(profile: &Profile) -> &'static str {
        profile.key_variable.unwrap_or("CROSSEXAM_API_KEY")
    }

    pub fn host(&self) -> String {
        let host = self.base_url.host_str().unwrap_or_default();
        self.base_url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
    }

    pub fn is_on_this_machine(&self) -> bool {
        match self.base_url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        }
    }

    pub(super) fn base(&self) -> &str {
        self.base_url.as_str().trim_end_matches('/')
    }

    pub(super) fn explain(&self, failure: &Failure) -> anyhow::Error {
        anyhow!(
            "{}. {}",
            failure.describe(&self.host(), &self.key),
            failure.advice.replace("{key}", Self::key_variable(self.profile))
        )
    }
}

/// Leaves out the key, and any password in the address.
impl fmt::Debug for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Endpoint")
            .field("provider", &self.profile.name)
            .field("host", &self.host())
            .finish_non_exhaustive()
    }
}
