//! What must not be shown or saved, should a server repeat it: the key, and the values in its address's query.

use url::Url;

pub const HIDDEN: &str = "[key]";
/// In a reply, a shorter one is a stand-in, and may be an ordinary word.
const SHORTEST_IN_A_REPLY: usize = 8;
/// Its value is a date, which a reply may well hold.
const NO_SECRET: &str = "api-version";

/// The longest first, as one may hold another.
#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn of(key: &str, address: &Url) -> Self {
        let pairs = address.query().unwrap_or_default().split('&').zip(address.query_pairs());
        let pairs = pairs.filter(|(_, (name, _))| name != NO_SECRET);
        let values = pairs.flat_map(|(sent, (_, value))| {
            [sent.split_once('=').map_or(sent, |(_, value)| value).into(), value.into_owned()]
        });
        let mut secrets: Vec<String> = values.filter(|value| value.len() > 3).chain([key.into()]).collect();
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    pub fn for_replies(mut self) -> Self {
        self.0.retain(|secret| secret.len() >= SHORTEST_IN_A_REPLY);
        self
    }

    pub fn hide_in(&self, text: &mut String) {
        for secret in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, HIDDEN);
            }
        }
    }

    /// The bytes at the end of `text` that are the start of a secret, but not all of it.
    pub fn begun_at_end(&self, text: &str) -> usize {
        let overlap = |secret: &String| {
            (1..secret.len()).rev().find(|&length| secret.get(..length).is_some_and(|start| text.ends_with(start)))
        };
        self.0.iter().filter_map(overlap).max().unwrap_or(0)
    }
}
