//! The panel that asks which model and which search to use, and says what each costs and sends.

use anyhow::{Result, ensure};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::chrome::sheet;
use super::field::Field;
use super::theme::Theme;
use super::wrap::{Lines, Rich, indented, rich};
use crate::config::{BUILTIN, Flags, ModelChoice, Settings};
use crate::evidence::search::Provider;
use crate::llm::openai::profile;
use crate::models::catalog;
use crate::text::byte_size;

/// The built-in sizes on offer: a name for `--model`, and what to expect.
pub const SIZES: [(&str, &str); 2] = [("1.7b", "SmolLM2 1.7B, built in"), ("360m", "SmolLM2 360M, faster but weaker")];
const SERVER: usize = SIZES.len();
const LABEL_WIDTH: u16 = 15;

/// Bytes still to download for each of `SIZES`, and then for a server.
pub type Downloads = [u64; SIZES.len() + 1];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Model,
    Address,
    Name,
    Search,
}

/// The panel's answer, in the words of `config.yaml`.
#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    pub provider: Option<String>,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub search: &'static str,
}

impl Choices {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        let flags = Flags {
            provider: self.provider.clone(),
            base_url: self.base_url.clone(),
            model: self.model.clone(),
            ..Flags::default()
        };
        settings.model = ModelChoice::resolve(&flags, &crate::config::environment)?;
        (settings.search, settings.chosen) = (Provider::parse_list(self.search)?, true);
        Ok(())
    }
}

pub struct Setup {
    part: Part,
    model: usize,
    wikipedia: bool,
    address: Field,
    name: Field,
    /// The provider in use and its address, which stay together unless the address is edited.
    current: Option<(&'static str, String)>,
    pub downloads: Option<Downloads>,
    pub problem: Option<String>,
}

impl Setup {
    pub fn new(settings: &Settings) -> Self {
        let (mut address, mut name) = (
            Field::new("http://localhost:8080/v1, or ollama, openai…", false),
            Field::new("optional on your own server", false),
        );
        let mut current = None;
        let model = match &settings.model {
            ModelChoice::Builtin(chosen) => {
                SIZES.iter().position(|(size, _)| catalog::short_name(size) == catalog::short_name(chosen)).unwrap_or(0)
            }
            ModelChoice::Server(endpoint, model) => {
                address.set(endpoint.base_url.as_str());
                name.set(model.as_deref().unwrap_or_default());
                current = profile::find(endpoint.profile.name).map(|profile| (profile.name, address.text()));
                SERVER
            }
        };
        Self {
            part: Part::Model,
            model,
            wikipedia: !settings.search.is_empty(),
            address,
            name,
            current,
            downloads: None,
            problem: None,
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        match self.part {
            Part::Address => Some(&mut self.address),
            Part::Name => Some(&mut self.name),
            Part::Model | Part::Search => None,
        }
    }

    pub fn shift_focus(&mut self, by: isize) {
        let parts: &[Part] = if self.model == SERVER {
            &[Part::Model, Part::Address, Part::Name, Part::Search]
        } else {
            &[Part::Model, Part::Search]
        };
        let at = parts.iter().position(|part| *part == self.part).unwrap_or(0);
        self.part = parts[(at as isize + by).rem_euclid(parts.len() as isize) as usize];
    }

    pub fn choose(&mut self, by: isize) {
        match self.part {
            Part::Model if self.model < SERVER || by < 0 => self.model = self.model.saturating_add_signed(by),
            Part::Search => self.wikipedia = by > 0,
            _ => self.shift_focus(by),
        }
    }

    pub fn choices(&mut self) -> Result<Choices> {
        let search = if self.wikipedia { "wikipedia" } else { "none" };
        if let Some((size, _)) = SIZES.get(self.model) {
            return Ok(Choices { provider: Some(BUILTIN.into()), base_url: None, model: Some((*size).into()), search });
        }
        let address = self.address.text().trim().to_owned();
        self.part = Part::Address;
        ensure!(!address.is_empty(), "a server needs an address, or a provider's name");
        let (provider, base_url) = match (&self.current, profile::find(&address)) {
            (_, Some(profile)) => (Some(profile.name.into()), None),
            (Some((provider, known)), _) if *known == address => (Some((*provider).into()), Some(address)),
            _ => (None, Some(address)),
        };
        Ok(Choices {
            provider,
            base_url,
            model: Some(self.name.text().trim().to_owned()).filter(|name| !name.is_empty()),
            search,
        })
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let inner = sheet(frame, area, rich("Model and search", Style::new().bold()), &mut 0, theme, |width| {
            self.text(width, theme)
        });
        if self.model == SERVER {
            for (row, (field, part)) in
                (2 + SERVER as u16..).zip([(&mut self.address, Part::Address), (&mut self.name, Part::Name)])
            {
                let place = Rect::new(inner.x + LABEL_WIDTH, inner.y + row, inner.width.saturating_sub(LABEL_WIDTH), 1);
                field.draw(frame, place.intersection(inner), self.part == part, theme);
            }
        }
    }

    fn text(&self, width: usize, theme: &Theme) -> Lines {
        let heading = |text: &str, part: Part| {
            rich(text, if self.part == part { theme.accent.bold() } else { Style::new().bold() })
        };
        let option = |text: &str, chosen: bool, part: Part| match (chosen, self.part == part) {
            (true, true) => rich(format!("▸ ● {text}"), theme.accent),
            _ => Rich::default().plain(format!("  {} {text}", if chosen { "●" } else { "○" })),
        };
        let note = |text: &str| indented(rich(text, theme.muted).wrap(width.saturating_sub(2)), 2);
        let mut lines = vec![heading("Who debates?", Part::Model).line(width)];
        for (index, title) in SIZES.iter().map(|(_, title)| *title).chain(["An OpenAI-compatible server"]).enumerate() {
            let download = self.downloads.map_or(String::new(), |bytes| {
                if bytes[index] == 0 {
                    "nothing to download".into()
                } else {
                    format!("{} download", byte_size(bytes[index]))
                }
            });
            lines.push(option(title, self.model == index, Part::Model).against(&rich(download, theme.muted), width));
        }
        if self.model == SERVER {
            lines.extend(
                [("      Address", Part::Address), ("      Model", Part::Name)]
                    .map(|(label, part)| heading(label, part).line(width)),
            );
            lines.extend(note("The claim and evidence go to that server. A key is read from the environment: the provider's own variable, or CROSSEXAM_API_KEY."));
        } else {
            lines.extend(note("It runs on this machine, needs no key, and sends nothing anywhere."));
        }
        lines.extend([Default::default(), heading("Where is evidence looked for?", Part::Search).line(width)]);
        lines.push(option("Only in what you bring", !self.wikipedia, Part::Search).line(width));
        lines.push(option("On Wikipedia too", self.wikipedia, Part::Search).line(width));
        lines.extend(note(if self.wikipedia {
            "Each headline's keywords go to Wikipedia. Mind this with unpublished tips."
        } else {
            "Nothing is searched, so no headline is sent to a search service."
        }));
        lines.push(Default::default());
        lines.extend(
            self.problem
                .as_ref()
                .map_or_else(
                    || rich("This is asked once. ctrl+o on the home screen changes it.", theme.muted),
                    |problem| rich(problem, theme.bad),
                )
                .wrap(width),
        );
        lines
    }
}
