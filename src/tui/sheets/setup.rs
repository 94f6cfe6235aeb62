//! The panel that asks which model and which search to use, and says what each costs and sends.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use ratatui::Frame;
use ratatui::layout::Rect;
use serde_json::{Value, json};

use super::{footnote, option, radio, slot};
use crate::base::text::byte_size;
use crate::config::{Flags, Settings};
use crate::evidence::search::{Access, Provider, Scope};
use crate::llm::BUILTIN;
use crate::llm::ModelChoice;
use crate::llm::openai::profile;
use crate::models::catalog;
use crate::tui::chrome::sheet;
use crate::tui::field::Field;
use crate::tui::keys::{self, Binding};
use crate::tui::list::around;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, bold, indented, rich};

/// The built-in sizes on offer: a name for `--model`, and what to expect.
pub const SIZES: [(&str, &str); 2] = [("1.7b", "SmolLM2 1.7B, built in"), ("360m", "SmolLM2 360M, faster but weaker")];
const SERVER: usize = SIZES.len();
const LABEL_WIDTH: u16 = 15;

/// Bytes still to download for each of `SIZES`, and then for a server.
pub type Downloads = [u64; SIZES.len() + 1];

/// The panel's answer, as keys and values of `config.yaml`.
pub type Choices = Vec<(&'static str, Value)>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Model,
    Address,
    Name,
    Search(Provider),
    Instance,
}

pub struct Setup {
    part: Part,
    model: usize,
    providers: Vec<Provider>,
    accesses: [Access; Provider::ALL.len()],
    address: Field,
    name: Field,
    /// SearXNG's address.
    instance: Field,
    /// The provider in use and its address, which stay together unless the address is edited.
    current: Option<(&'static str, String)>,
    /// A built-in model that is none of `SIZES`, which is kept unless another is chosen.
    own_model: Option<String>,
    pub downloads: Option<Downloads>,
    pub problem: Option<String>,
}

impl Setup {
    pub fn new(settings: &Settings) -> Self {
        let mut setup = Self {
            part: Part::Model,
            model: SERVER,
            providers: settings.search.providers.clone(),
            accesses: settings.accesses.clone(),
            address: Field::new("http://localhost:8080/v1, or ollama, openai…", false),
            name: Field::new("optional on your own server", false),
            instance: Field::new("http://localhost:8888", false),
            current: None,
            own_model: None,
            downloads: None,
            problem: None,
        };
        setup.instance.set(settings.access(Provider::Searxng).address.as_deref().unwrap_or_default());
        match &settings.model {
            ModelChoice::Builtin(chosen) => {
                let size = SIZES.iter().position(|(size, _)| catalog::short_name(size) == catalog::short_name(chosen));
                (setup.model, setup.own_model) = (size.unwrap_or(0), size.is_none().then(|| chosen.clone()));
            }
            ModelChoice::Server(endpoint, model) => {
                setup.address.set(endpoint.base_url.as_str());
                setup.name.set(model.as_deref().unwrap_or_default());
                setup.current =
                    profile::find(endpoint.profile.name).map(|profile| (profile.name, setup.address.text()));
            }
        }
        setup
    }

    pub fn bindings(&self) -> &'static [Binding] {
        // Space ticks a provider, and is only a space elsewhere.
        &keys::SETUP[usize::from(!matches!(self.part, Part::Search(_)))..]
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self.part {
            Part::Address => Some(&mut self.address),
            Part::Name => Some(&mut self.name),
            Part::Instance => Some(&mut self.instance),
            Part::Model | Part::Search(_) => None,
        }
    }

    /// From the top down.
    fn parts(&self) -> Vec<Part> {
        let server = [Part::Address, Part::Name].into_iter().filter(|_| self.model == SERVER);
        let searches = Provider::ALL.into_iter().flat_map(|provider| {
            let has_field = provider == Provider::Searxng && self.providers.contains(&provider);
            [Part::Search(provider)].into_iter().chain(has_field.then_some(Part::Instance))
        });
        [Part::Model].into_iter().chain(server).chain(searches).collect()
    }

    pub fn shift_focus(&mut self, by: isize) {
        let parts = self.parts();
        let at = parts.iter().position(|part| *part == self.part).unwrap_or(0);
        self.part = parts[around(at, by, parts.len())];
    }

    pub fn choose(&mut self, by: isize) {
        match self.part {
            Part::Model if self.model < SERVER || by < 0 => self.model = self.model.saturating_add_signed(by),
            _ => self.shift_focus(by),
        }
    }

    pub fn toggle(&mut self) {
        let Part::Search(provider) = self.part else { return };
        match self.providers.binary_search(&provider) {
            Ok(place) => _ = self.providers.remove(place),
            Err(place) => self.providers.insert(place, provider),
        }
        self.problem = None;
    }

    fn model_flags(&mut self) -> Result<Flags> {
        if let Some((size, _)) = SIZES.get(self.model) {
            let model = self.own_model.clone().filter(|_| self.model == 0).unwrap_or((*size).into());
            return Ok(Flags { provider: Some(BUILTIN.into()), model: Some(model), ..Flags::default() });
        }
        let address = self.address.text().trim().to_owned();
        self.part = if address.is_empty() { Part::Address } else { self.part };
        ensure!(!address.is_empty(), "a server needs an address, or a provider's name");
        let (provider, base_url) = match (&self.current, profile::find(&address)) {
            (_, Some(profile)) => (Some(profile.name.into()), None),
            (Some((provider, known)), _) if *known == address => (Some((*provider).into()), Some(address)),
            _ => (None, Some(address)),
        };
        Ok(Flags {
            provider,
            base_url,
            model: Some(self.name.text().trim().to_owned()).filter(|name| !name.is_empty()),
            ..Flags::default()
        })
    }

    /// Changes `settings` only if all is in order.
    pub fn apply(&mut self, settings: &mut Settings) -> Result<Choices> {
        let flags = self.model_flags()?;
        let model = ModelChoice::resolve(&flags, &crate::base::environment::environment)?.within(settings.file.timeout);
        let instance = Some(self.instance.text().trim().to_owned()).filter(|address| !address.is_empty());
        self.accesses[Provider::Searxng as usize].address.clone_from(&instance);
        self.providers
            .iter()
            .try_for_each(|&provider| self.accesses[provider as usize].endpoint(provider).map(drop))?;

        let names: Vec<&str> = self.providers.iter().map(|provider| provider.profile().name).collect();
        let search = if names.is_empty() { "library".into() } else { names.join(",") };
        let mut choices = vec![
            ("provider", json!(flags.provider)),
            ("base_url", json!(flags.base_url)),
            ("model", json!(flags.model)),
            ("search", json!(search)),
        ];
        if let Some(instance) = instance.filter(|new| Some(new) != settings.access(Provider::Searxng).address.as_ref())
        {
            settings.file.search_urls.insert(Provider::Searxng, instance);
            choices.push(("search_urls", json!(BTreeMap::from_iter(&settings.file.search_urls))));
        }
        (settings.model, settings.accesses, settings.chosen) = (model, self.accesses.clone(), true);
        settings.search = Scope { library: true, providers: self.providers.clone() };
        Ok(choices)
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let mut rows = Vec::new();
        let inner =
            sheet(frame, area, bold("Model and search"), &mut 0, theme, |width| self.text(width, theme, &mut rows));
        for (part, row) in rows {
            let field = match part {
                Part::Address => &mut self.address,
                Part::Name => &mut self.name,
                _ => &mut self.instance,
            };
            field.draw(frame, slot(inner, row, LABEL_WIDTH, 1), self.part == part, theme);
        }
    }

    /// Notes in `fields` the line that each field is on.
    fn text(&self, width: usize, theme: &Theme, fields: &mut Vec<(Part, usize)>) -> Lines {
        let heading =
            |text: &str, focused: bool| if focused { rich(text, theme.accent.bold()) } else { bold(text) }.line(width);
        let note = |text: &str| indented(rich(text, theme.muted).wrap(width.saturating_sub(2)), 2);
        let mut add_field = |lines: &mut Lines, label: &str, part: Part| {
            fields.push((part, lines.len()));
            lines.push(heading(&format!("      {label}"), self.part == part));
        };
        let mut lines = vec![heading("Who debates?", self.part == Part::Model)];
        for (index, title) in SIZES.iter().map(|(_, title)| *title).chain(["An OpenAI-compatible server"]).enumerate() {
            let own = self.own_model.as_deref().filter(|_| index == 0).map(catalog::short_name);
            let download = match self.downloads.filter(|_| own.is_none()).map(|bytes| bytes[index]) {
                None => String::new(),
                Some(0) => "nothing to download".into(),
                Some(bytes) => format!("{} download", byte_size(bytes)),
            };
            let row = option(
                radio(self.model == index),
                own.unwrap_or(title),
                self.model == index && self.part == Part::Model,
                theme,
            );
            lines.push(row.against(&rich(download, theme.muted), width));
        }
        if self.model == SERVER {
            add_field(&mut lines, "Address", Part::Address);
            add_field(&mut lines, "Model", Part::Name);
            lines.extend(note("The claim and evidence go to that server. A key is read from the environment: the provider's own variable, or CROSSEXAM_API_KEY."));
        } else {
            lines.extend(note("It runs on this machine, needs no key, and sends nothing anywhere."));
        }
        lines.extend([
            Default::default(),
            heading("Who is searched, besides your own library?", matches!(self.part, Part::Search(_))),
        ]);
        for provider in Provider::ALL {
            let (profile, ticked) = (provider.profile(), self.providers.contains(&provider));
            let row =
                option(if ticked { "[x]" } else { "[ ]" }, profile.title, self.part == Part::Search(provider), theme);
            lines.push(
                row.and(format!(" · {}", profile.covers), theme.muted)
                    .against(&rich(self.destination(provider), theme.muted), width),
            );
            if ticked && provider == Provider::Searxng {
                add_field(&mut lines, "Address", Part::Instance);
            }
        }
        lines.extend(note(match self.providers.is_empty() {
            true => "None is ticked, so no claim is sent to a search service.",
            false => "These get each claim's keywords and date, and the pages that they list are fetched. Mind this with unpublished tips.",
        }));
        lines.extend(footnote(self.problem.as_ref(), "This is asked once. ctrl+o changes it.", width, theme));
        lines
    }

    /// The host that a provider's queries go to, or what it still needs.
    fn destination(&self, provider: Provider) -> String {
        match (self.accesses[provider as usize].endpoint(provider), provider.profile().key_variable) {
            (Ok(url), _) => url.host_str().unwrap_or_default().into(),
            (Err(_), Some(variable)) => format!("needs {variable}"),
            (Err(_), None) => "your own instance".into(),
        }
    }
}
