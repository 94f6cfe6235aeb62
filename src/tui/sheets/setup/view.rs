//! Draws the setup panel, with what each choice costs and sends.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::{Part, SERVER, SIZES, Setup};
use crate::base::text::byte_size;
use crate::evidence::search::Provider;
use crate::llm::openai::Endpoint;
use crate::models::catalog;
use crate::tui::chrome::sheet;
use crate::tui::sheets::pieces::{footnote, heading, option, radio, slot};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, indented, rich};

const LABEL_WIDTH: u16 = 15;
const NOTE_INDENT: usize = 2;

/// The panel's text as it is written, from the top down.
struct Page<'a> {
    width: usize,
    theme: &'a Theme,
    focus: Part,
    lines: Lines,
    /// The line that each field is on.
    fields: Vec<(Part, usize)>,
}

impl Page<'_> {
    fn heading(&mut self, text: &str, focused: bool) {
        self.lines.push(heading(text, focused, self.theme).line(self.width));
    }

    fn row(&mut self, left: &Rich, aside: &str) {
        self.lines.push(left.against(&rich(aside, self.theme.muted), self.width));
    }

    fn field(&mut self, label: &str, part: Part) {
        self.fields.push((part, self.lines.len()));
        self.heading(&format!("      {label}"), self.focus == part);
    }

    fn note(&mut self, text: &str) {
        let lines = rich(text, self.theme.muted).wrap(self.width.saturating_sub(NOTE_INDENT));
        self.lines.extend(indented(lines, NOTE_INDENT));
    }
}

impl Setup {
    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let mut fields = Vec::new();
        let text = |width| {
            let page = self.page(width, theme);
            fields = page.fields;
            page.lines
        };
        // A small window shows one half of the panel at a time.
        let mut offset = if self.is_among_searches() { usize::MAX } else { 0 };
        let inner = sheet(frame, area, bold("Model and search"), &mut offset, theme, text);

        for (part, row) in fields.into_iter().filter_map(|(part, row)| Some((part, row.checked_sub(offset)?))) {
            let focused = self.part == part;
            if let Some(field) = self.field_of(part) {
                field.draw(frame, slot(inner, row, LABEL_WIDTH, 1), focused, theme);
            }
        }
    }

    fn page<'a>(&self, width: usize, theme: &'a Theme) -> Page<'a> {
        let mut page = Page { width, theme, focus: self.part, lines: Vec::new(), fields: Vec::new() };
        self.write_models(&mut page);
        // A problem is told in the half that has the cursor.
        let [above, below] =
            [false, true].map(|half| self.problem.as_deref().filter(|_| half == self.is_among_searches()));
        page.lines.extend(above.map_or_else(|| vec![Line::default()], |_| footnote(above, "", width, theme)));
        self.write_searches(&mut page);
        page.lines.extend(footnote(below, "This is asked once. ctrl+o changes it.", width, theme));
        page
    }

    fn is_among_searches(&self) -> bool {
        !matches!(self.part, Part::Model | Part::Address | Part::Name | Part::Key)
    }

    fn write_models(&self, page: &mut Page<'_>) {
        let focused = self.part == Part::Model;
        page.heading("Who debates?", focused);
        for index in 0..=SERVER {
            let is_chosen = self.model == index;
            let row = option(radio(is_chosen), self.model_title(index), is_chosen && focused, page.theme);
            page.row(&row, &self.download(index));
        }

        if self.model == SERVER {
            page.field("Address", Part::Address);
            page.field("Model", Part::Name);
            page.field("Key", Part::Key);
            page.note(&format!("The claim and evidence go to that server. {}", self.key_note()));
        } else {
            let size = SIZES.get(self.model).filter(|_| self.own_model_at(self.model).is_none());
            let memory = size.map(|size| format!(" in {} of memory", size.memory)).unwrap_or_default();
            page.note(&format!("It runs here{memory}, needs no key, and sends nothing anywhere."));
        }
    }

    fn key_note(&self) -> String {
        if self.forgets_key && self.key.is_empty() {
            return "The key that is kept for it will be deleted.".into();
        }
        let variable = Endpoint::key_variable(self.profile());
        format!("A key is kept in a file that only you can read, and is used unless {variable} is set.")
    }

    fn model_title(&self, index: usize) -> &str {
        match (self.own_model_at(index), SIZES.get(index)) {
            (Some(own), _) => catalog::short_name(own),
            (None, Some(size)) => size.title,
            (None, None) => "An OpenAI-compatible server",
        }
    }

    /// Empty while it is not known, and for the user's own model, which is not measured.
    fn download(&self, index: usize) -> String {
        let measured = self.downloads.filter(|_| self.own_model_at(index).is_none());
        match measured.map(|bytes| bytes[index]) {
            None => String::new(),
            Some(0) => "nothing to download".into(),
            Some(bytes) => format!("{} download", byte_size(bytes)),
        }
    }

    fn write_searches(&self, page: &mut Page<'_>) {
        page.heading("Who is searched, besides your own library?", matches!(self.part, Part::Search(_)));
        for provider in Provider::on_offer() {
            let profile = provider.profile();
            let mark = if self.providers.contains(&provider) { "[x]" } else { "[ ]" };
            let name = option(mark, &profile.id.to_string(), self.part == Part::Search(provider), page.theme);
            let row = name.and(format!(" · {}", profile.covers), page.theme.muted);
            page.row(&row, &self.destination(provider));
            if let Some((part, label)) = self.field_under(provider) {
                page.field(label, part);
            }
        }

        if self.providers.is_empty() {
            page.note("None is ticked, so no claim is sent. For news with no key, tick Tavily.");
        } else {
            page.note(
                "These get each claim or its keywords, its date, and queries that the model writes, some after reading \
                your evidence. The pages that they list are fetched. Mind this with unpublished tips.",
            );
        }
    }

    /// The host that a provider's queries go to, or what it still needs.
    fn destination(&self, provider: Provider) -> String {
        match (self.search.access(provider).endpoint(provider), provider.profile().key_variable) {
            (Ok(url), _) => url.host_str().unwrap_or_default().into(),
            (Err(_), Some(variable)) => format!("needs {variable}"),
            (Err(_), None) => "your own instance".into(),
        }
    }
}
