//! The panel that asks which model and which search to use: what is chosen on it, and where its cursor is.

mod answer;
mod view;

pub use self::answer::Choices;
use crate::config::Settings;
use crate::evidence::SearchOptions;
use crate::evidence::search::Provider;
use crate::llm::ModelChoice;
use crate::llm::openai::{Endpoint, profile};
use crate::models::catalog;
use crate::tui::field::Field;
use crate::tui::keys::{self, Binding};
use crate::tui::list::around;

/// A built-in model that is on offer.
pub struct Size {
    /// As `--model` takes it.
    pub name: &'static str,
    title: &'static str,
    /// What a whole check takes.
    memory: &'static str,
}

pub const SIZES: &[Size] = &[
    Size { name: "3b", title: "SmolLM3 3B, built in", memory: "3.4 GB" },
    Size { name: "1.7b", title: "SmolLM2 1.7B, faster but weaker", memory: "2.5 GB" },
    Size { name: "360m", title: "SmolLM2 360M, for a small machine", memory: "1.2 GB" },
];
/// The place of the option after the sizes.
const SERVER: usize = SIZES.len();

/// Bytes still to download for each of `SIZES`, and then for a server.
pub type Downloads = [u64; SERVER + 1];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Model,
    Address,
    Name,
    Key,
    Search(Provider),
    Contact,
    Instance,
}

/// The provider in use and its address, which stay together unless the address is edited.
struct CurrentServer {
    provider: &'static str,
    address: String,
}

pub struct Setup {
    part: Part,
    /// A place among `SIZES`, or `SERVER`.
    model: usize,
    /// Those that are ticked, in order.
    providers: Vec<Provider>,
    /// For each provider's address and key.
    search: SearchOptions,
    address: Field,
    name: Field,
    /// The server's. It starts empty, as a key that is kept is never brought back to the screen.
    key: Field,
    /// Whether the key that is kept for the server is to be deleted.
    forgets_key: bool,
    /// Whom Wikipedia may write to.
    contact: Field,
    /// SearXNG's address.
    instance: Field,
    current: Option<CurrentServer>,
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
            search: settings.search_options(),
            address: Field::new("http://localhost:8080/v1, or ollama, openai…", false),
            name: Field::new("optional on your own server", false),
            key: Field::secret("paste one, or leave this empty for the one you have"),
            forgets_key: false,
            contact: Field::new("your e-mail or site; with none, 10 requests a minute", false),
            instance: Field::new("http://localhost:8888", false),
            current: None,
            own_model: None,
            downloads: None,
            problem: None,
        };
        let instance = setup.search.access(Provider::Searxng).address;
        setup.instance.set(&instance.unwrap_or_default());
        setup.contact.set(settings.file.contact.as_deref().unwrap_or_default());

        match &settings.model {
            ModelChoice::Builtin(name) => setup.start_on_builtin(name),
            ModelChoice::Server(endpoint, name) => setup.start_on_server(endpoint, name.as_deref()),
        }
        setup
    }

    fn start_on_builtin(&mut self, name: &str) {
        let place = SIZES.iter().position(|size| catalog::short_name(size.name) == catalog::short_name(name));
        self.model = place.unwrap_or(0);
        if place.is_none() {
            self.own_model = Some(name.into());
        }
    }

    fn start_on_server(&mut self, endpoint: &Endpoint, name: Option<&str>) {
        self.address.set(endpoint.base_url.as_str());
        self.name.set(name.unwrap_or_default());
        if let Some(profile) = profile::find(endpoint.profile.name) {
            self.current = Some(CurrentServer { provider: profile.name, address: self.address.text() });
        }
    }

    /// The user's own model takes the place of the first size.
    fn own_model_at(&self, place: usize) -> Option<&str> {
        self.own_model.as_deref().filter(|_| place == 0)
    }

    /// The field that stands under a provider once it is ticked, with its label.
    fn field_under(&self, provider: Provider) -> Option<(Part, &'static str)> {
        match provider {
            _ if !self.providers.contains(&provider) => None,
            Provider::Wikipedia => Some((Part::Contact, "Contact")),
            Provider::Searxng => Some((Part::Instance, "Address")),
            _ => None,
        }
    }

    pub fn bindings(&self) -> &'static [Binding] {
        // The first is space, which ticks a provider, and is only a space elsewhere.
        match self.part {
            Part::Search(_) => keys::SETUP,
            Part::Key => keys::SETUP_KEY,
            _ => &keys::SETUP[1..],
        }
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.field_of(self.part)
    }

    fn field_of(&mut self, part: Part) -> Option<&mut Field> {
        match part {
            Part::Address => Some(&mut self.address),
            Part::Name => Some(&mut self.name),
            Part::Key => Some(&mut self.key),
            Part::Contact => Some(&mut self.contact),
            Part::Instance => Some(&mut self.instance),
            Part::Model | Part::Search(_) => None,
        }
    }

    /// From the top down.
    fn parts(&self) -> Vec<Part> {
        let mut parts = vec![Part::Model];
        if self.model == SERVER {
            parts.extend([Part::Address, Part::Name, Part::Key]);
        }
        for provider in Provider::on_offer() {
            parts.push(Part::Search(provider));
            parts.extend(self.field_under(provider).map(|(part, _)| part));
        }
        parts
    }

    pub fn shift_focus(&mut self, by: isize) {
        let parts = self.parts();
        let at = parts.iter().position(|part| *part == self.part).unwrap_or(0);
        self.part = parts[around(at, by, parts.len())];
    }

    /// The arrows go through the models, and from the last of them on to the other parts.
    pub fn choose(&mut self, by: isize) {
        let stays_among_models = self.part == Part::Model && (self.model < SERVER || by < 0);
        if stays_among_models {
            self.model = self.model.saturating_add_signed(by);
        } else {
            self.shift_focus(by);
        }
    }

    pub fn forget_key(&mut self) {
        self.key.set("");
        self.forgets_key = !self.forgets_key;
    }

    pub fn toggle(&mut self) {
        let Part::Search(provider) = self.part else { return };
        match self.providers.binary_search(&provider) {
            Ok(place) => {
                self.providers.remove(place);
            }
            Err(place) => self.providers.insert(place, provider),
        }
        self.problem = None;
    }
}
