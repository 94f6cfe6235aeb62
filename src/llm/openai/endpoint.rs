//! Where a server is, and the key that goes to it alone. Printing one for debugging shows no secret.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use secrecy::{ExposeSecret, SecretString};
use url::{Host, Position, Url};

use super::failure::{Failure, Remedy};
use super::profile::Profile;
use super::secrets::Secrets;
use crate::llm::Lasting;

#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub profile: &'static Profile,
    pub base_url: Address,
    pub key: Key,
    /// How long it may be silent.
    pub timeout: Duration,
}

impl Endpoint {
    pub fn key_variable(profile: &Profile) -> &'static str {
        profile.key_variable.unwrap_or("CROSSEXAM_API_KEY")
    }

    /// With its port, unless that is the usual one.
    pub fn host(&self) -> String {
        let host = self.base_url.host_str().unwrap_or_default();
        match self.base_url.port() {
            Some(port) => format!("{host}:{port}"),
            None => host.to_owned(),
        }
    }

    pub fn is_on_this_machine(&self) -> bool {
        match self.base_url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            Some(Host::Domain(name)) => name == "localhost",
            None => false,
        }
    }

    /// Only a server on the user's own machine or network goes without TLS. A hosted one is not slowed by our calls.
    pub(super) fn may_be_small(&self) -> bool {
        self.base_url.scheme() == "http"
    }

    /// Without its query, which goes after the path of each request.
    pub(super) fn base(&self) -> &str {
        self.base_url[..Position::AfterPath].trim_end_matches('/')
    }

    pub(super) fn secrets(&self) -> Secrets {
        Secrets::of(self.key.expose_secret(), &self.base_url)
    }

    pub(super) fn check_key(&self) -> Result<()> {
        let variable = Self::key_variable(self.profile);
        ensure!(
            self.key.expose_secret().chars().all(|character| character.is_ascii_graphic()),
            "{variable} holds a space or a character that no key has. Set it again"
        );
        let title = self.profile.title;
        let lacks_key = self.profile.is_paid() && self.key.is_empty();
        ensure!(!lacks_key, "{title} needs a key. Set {variable}, or give it in the screen's set-up (ctrl+o)");
        Ok(())
    }

    /// What went wrong, without the key.
    pub(super) fn describe(&self, failure: &Failure) -> String {
        failure.describe(&self.host(), &self.secrets())
    }

    /// What went wrong, and what to do about it.
    pub(super) fn explain(&self, failure: &Failure) -> anyhow::Error {
        let advice = failure.advice.replace("{key}", Self::key_variable(self.profile));
        let message = format!("{}. {advice}", self.describe(failure));
        if matches!(failure.remedy, Remedy::Stop | Remedy::Reconnect) {
            Lasting(message).into()
        } else {
            anyhow!(message)
        }
    }
}

/// Empty for a server that needs none.
#[derive(Clone, Debug)]
pub struct Key(SecretString);

impl Key {
    pub fn is_empty(&self) -> bool {
        self.expose_secret().is_empty()
    }
}

impl<Text: Into<SecretString>> From<Text> for Key {
    fn from(text: Text) -> Self {
        Self(text.into())
    }
}

impl ExposeSecret<str> for Key {
    fn expose_secret(&self) -> &str {
        self.0.expose_secret()
    }
}

/// Only for telling whether two settings differ, so it need not take a constant time.
impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.expose_secret() == other.expose_secret()
    }
}

/// A server's URL, which may hold a password or a key.
#[derive(Clone, PartialEq)]
pub struct Address(Url);

impl From<Url> for Address {
    fn from(url: Url) -> Self {
        Self(url)
    }
}

impl Deref for Address {
    type Target = Url;

    fn deref(&self) -> &Url {
        &self.0
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.origin().ascii_serialization())
    }
}
