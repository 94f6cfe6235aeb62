//! Turns what was chosen on the setup panel into settings, and into lines for `config.yaml`.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::{Part, SIZES, Setup};
use crate::base::environment::environment;
use crate::base::text::one_line;
use crate::config::{Flags, Settings};
use crate::evidence::search::{Provider, Scope};
use crate::llm::openai::Endpoint;
use crate::llm::openai::profile::{self, Profile};
use crate::llm::{BUILTIN, ModelChoice};
use crate::tui::field::Field;
use crate::tui::messages::Save;

/// The panel's answer, as keys and values of `config.yaml`.
pub type Choices = Vec<(&'static str, Value)>;

/// `None` for a blank.
fn given(field: &Field) -> Option<String> {
    Some(field.text().trim().to_owned()).filter(|text| !text.is_empty())
}

impl Setup {
    /// Changes `settings` only if all is in order. Gives what is to be written down.
    pub fn apply(&mut self, settings: &mut Settings) -> Result<Vec<Save>> {
        let flags = self.model_flags()?;
        let model = ModelChoice::resolve(&flags, &environment)?.within(settings.file.timeout);
        let (model, key) = self.with_key(model, settings)?;
        let instance = given(&self.instance);
        self.search.accesses.entry(Provider::Searxng).or_default().address.clone_from(&instance);
        for &provider in &self.providers {
            self.search.access(provider).endpoint(provider)?;
        }

        let mut choices = vec![
            ("provider", json!(flags.provider)),
            ("base_url", json!(flags.base_url)),
            ("model", json!(flags.model)),
            ("search", json!(self.search_names())),
        ];
        let old_instance = settings.search_options().access(Provider::Searxng).address;
        if instance != old_instance
            && let Some(instance) = instance
        {
            settings.file.search_urls.insert(Provider::Searxng, instance);
            choices.push(("search_urls", json!(settings.file.search_urls)));
        }

        let contact = given(&self.contact).map(|contact| one_line(&contact));
        if contact != settings.file.contact {
            choices.push(("contact", json!(contact)));
            settings.file.contact = contact;
        }

        settings.model = model;
        settings.accesses = self.search.accesses.clone();
        settings.search = Scope { library: true, providers: self.providers.clone() };
        settings.chosen = true;
        settings.keeps_smaller_model = false;
        Ok(key.into_iter().chain([Save::Configure(choices)]).collect())
    }

    /// `model` with the environment's key, or else the one typed, or else the one kept. A typed one is to be kept.
    fn with_key(&mut self, model: ModelChoice, settings: &Settings) -> Result<(ModelChoice, Option<Save>)> {
        let ModelChoice::Server(endpoint, name) = model else { return Ok((model, None)) };
        let Some(typed) = given(&self.key).or(self.forgets_key.then(String::new)) else {
            let model = ModelChoice::Server(endpoint, name).or_stored_key(&settings.paths)?;
            if let ModelChoice::Server(Endpoint { profile, key, .. }, _) = &model
                && profile.is_paid()
                && key.is_empty()
            {
                self.part = Part::Key;
                bail!("{} needs a key. Paste it here, or set {}", profile.title, Endpoint::key_variable(profile));
            }
            return Ok((model, None));
        };
        let is_a_key = typed.chars().all(|character| character.is_ascii_graphic());
        ensure!(is_a_key, "that key holds a space or a character that no key has. Paste it again");

        let with_typed = Endpoint { key: typed.into(), ..endpoint.clone() };
        let in_use = if endpoint.key.is_empty() { with_typed.clone() } else { endpoint };
        Ok((ModelChoice::Server(in_use, name), Some(Save::Key(Box::new(with_typed)))))
    }

    /// The provider that the address stands for.
    pub(super) fn profile(&self) -> &'static Profile {
        let address = self.address.text();
        let unedited = self.current.as_ref().filter(|current| current.address == address.trim());
        profile::find(unedited.map_or(address.as_str(), |current| current.provider)).unwrap_or(&profile::GENERIC)
    }

    /// As `--search` takes them.
    fn search_names(&self) -> String {
        let names: Vec<&str> = self.providers.iter().map(|provider| provider.name()).collect();
        if names.is_empty() { "library".into() } else { names.join(",") }
    }

    /// If the address is missing, the cursor goes to it.
    fn model_flags(&mut self) -> Result<Flags> {
        if let Some(size) = SIZES.get(self.model) {
            let model = self.own_model_at(self.model).unwrap_or(size.name);
            return Ok(Flags { provider: Some(BUILTIN.into()), model: Some(model.into()), ..Flags::default() });
        }
        let Some(address) = given(&self.address) else {
            self.part = Part::Address;
            bail!("a server needs an address, or a provider's name");
        };

        let mut flags = Flags { model: given(&self.name), ..Flags::default() };
        if let Some(profile) = profile::find(&address) {
            flags.provider = Some(profile.name.into());
        } else {
            let unedited = self.current.as_ref().filter(|current| current.address == address);
            flags.provider = unedited.map(|current| current.provider.into());
            flags.base_url = Some(address);
        }
        Ok(flags)
    }
}
