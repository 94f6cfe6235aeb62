//! Servers' keys that were typed into the set-up, in a file that only their owner can read.
//!
//! A key is kept under its server's scheme, host and port, so it never goes anywhere else.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow};
use secrecy::ExposeSecret;

use crate::base::paths::Paths;
use crate::base::storage;
use crate::llm::ModelChoice;
use crate::llm::openai::{Endpoint, Key};

const MOST_BYTES: u64 = 1 << 20;

type KeysByServer = BTreeMap<String, String>;

fn server(endpoint: &Endpoint) -> String {
    endpoint.base_url.origin().ascii_serialization()
}

fn read(paths: &Paths) -> Result<KeysByServer> {
    let path = paths.keys();
    if !path.exists() {
        return Ok(KeysByServer::new());
    }
    let bytes = storage::read_bytes(&path, MOST_BYTES).with_context(|| format!("could not read {}", path.display()))?;
    // The parser's own message could quote a key.
    serde_json::from_slice(&bytes)
        .map_err(|_| anyhow!("{} is damaged. Delete it, and give the key again in the set-up", path.display()))
}

/// The key that is kept for this endpoint's server.
pub fn stored(paths: &Paths, endpoint: &Endpoint) -> Result<Option<Key>> {
    Ok(read(paths)?.remove(&server(endpoint)).map(Key::from))
}

/// Keeps the endpoint's key for its server. With an empty key, forgets the one that was kept.
pub fn save(paths: &Paths, endpoint: &Endpoint) -> Result<()> {
    let path = paths.keys();
    let _lock = storage::lock_beside(&path)?;
    let mut keys = read(paths)?;
    if endpoint.key.is_empty() {
        keys.remove(&server(endpoint));
    } else {
        keys.insert(server(endpoint), endpoint.key.expose_secret().to_owned());
    }
    let content = serde_json::to_vec_pretty(&keys)?;
    storage::replace(&path, |file| Ok(file.write_all(&content)?))
        .with_context(|| format!("could not save {}", path.display()))
}

impl ModelChoice {
    /// A key from the environment comes first.
    pub fn or_stored_key(mut self, paths: &Paths) -> Result<Self> {
        if let Self::Server(endpoint, _) = &mut self
            && endpoint.key.is_empty()
            && let Some(key) = stored(paths, endpoint)?
        {
            endpoint.key = key;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{ConfigFile, Flags, Settings};

    fn endpoint(paths: &Paths, address: &str, from_environment: Option<&str>) -> Result<Endpoint> {
        let flags = Flags { base_url: Some(address.into()), ..Flags::default() };
        let variable = |name: &str| from_environment.filter(|_| name == "CROSSEXAM_API_KEY").map(String::from);
        match Settings::merge(flags, &variable, ConfigFile::default(), paths.clone())?.model {
            ModelChoice::Server(endpoint, _) => Ok(endpoint),
            ModelChoice::Builtin(_) => unreachable!(),
        }
    }

    fn paths_in(home: &tempfile::TempDir) -> Paths {
        Paths { config: home.path().into(), data: home.path().into(), cache: home.path().into() }
    }

    #[test]
    fn a_kept_key_goes_to_its_own_server_only_and_gives_way_to_the_environments() {
        let home = tempfile::tempdir().unwrap();
        let paths = paths_in(&home);
        let key_for = |address, variable| endpoint(&paths, address, variable).unwrap().key;
        save(&paths, &endpoint(&paths, "https://llm.example/v1", Some("typed")).unwrap()).unwrap();

        assert_eq!(key_for("https://llm.example/v2", None), "typed".into());
        assert_eq!(key_for("https://llm.example/v1", Some("exported")), "exported".into());
        for elsewhere in ["http://llm.example/v1", "https://llm.example:8443/v1", "https://other.example/v1"] {
            assert!(key_for(elsewhere, None).is_empty(), "{elsewhere}");
        }
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(paths.keys().metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }

        let emptied = Endpoint { key: "".into(), ..endpoint(&paths, "https://llm.example/v1", None).unwrap() };
        save(&paths, &emptied).unwrap();
        assert!(key_for("https://llm.example/v1", None).is_empty());
    }

    #[test]
    fn a_damaged_file_is_named_and_not_quoted() {
        let home = tempfile::tempdir().unwrap();
        let paths = paths_in(&home);
        std::fs::write(paths.keys(), "\"sk-secret\"").unwrap();
        let message = format!("{:#}", endpoint(&paths, "https://llm.example/v1", None).unwrap_err());
        assert!(message.contains("keys.json is damaged") && !message.contains("sk-secret"), "{message}");
    }
}
