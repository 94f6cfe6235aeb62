//! The evidence in the form, cut into passages as a check would cut it. No model is needed to see them.

use ratatui::Frame;
use ratatui::layout::Rect;

use crate::base::day::{Day, is_later};
use crate::base::text::{count, explain};
use crate::check::Brought;
use crate::evidence::keywords::{coverage, stems};
use crate::evidence::passages::cut;
use crate::report::{remarks, wording};
use crate::session::Document;
use crate::tui::chrome::sheet;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, bold, indented, plain, rich, spaced};

const MOST_SHOWN: usize = 40;
const INDENT: usize = 2;

pub struct Passages {
    /// Those that share most words with the headline come first.
    shown: Vec<Document>,
    total: usize,
    documents: usize,
    is_ranked: bool,
    until: Option<Day>,
    /// Why some of what was named could not be read. A check would stop at these.
    failures: Vec<String>,
    warnings: Vec<String>,
    pub offset: usize,
}

impl Passages {
    /// `brought` has been read. This takes a while for a long document.
    pub fn new(brought: &Brought, failures: &[anyhow::Error], headline: &str, until: Option<Day>) -> Self {
        let wanted = stems(headline);
        let scored = |passage: Document| (coverage(&wanted, &stems(&passage.titled())), passage);
        let mut passages: Vec<(f32, Document)> = brought.documents.iter().flat_map(cut).map(scored).collect();
        passages.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        Self {
            total: passages.len(),
            shown: passages.into_iter().take(MOST_SHOWN).map(|(_, passage)| passage).collect(),
            documents: brought.documents.len(),
            is_ranked: !wanted.is_empty(),
            until,
            failures: failures.iter().map(explain).collect(),
            warnings: brought.warnings.iter().map(remarks::warning).collect(),
            offset: 0,
        }
    }

    fn passage(&self, passage: &Document, width: usize, theme: &Theme) -> Lines {
        let mut source = rich(wording::source(passage), theme.accent);
        if is_later(passage.date.as_ref(), self.until) {
            source = source.and("  ! later than the claim's date, so it will be left out", theme.warning);
        }
        [source.wrap(width), indented(plain(&passage.text).wrap(width.saturating_sub(INDENT)), INDENT)].concat()
    }

    fn lines(&self, width: usize, theme: &Theme) -> Lines {
        let order = if self.is_ranked { " Here, those that share most words with it come first." } else { "" };
        let lead = format!("The check keeps the passages that are nearest the claim in meaning.{order}");
        let mut paragraphs = vec![rich(lead, theme.muted).wrap(width)];

        let failure = |failure: &String| rich(format!("✗ {failure}"), theme.bad).wrap(width);
        let mut failures: Lines = self.failures.iter().flat_map(failure).collect();
        if !failures.is_empty() {
            failures.extend(plain("Take what is marked ✗ out of the form, or the check cannot start.").wrap(width));
        }
        paragraphs.push(failures);

        let warning = |warning: &String| rich(format!("! {warning}"), theme.warning).wrap(width);
        paragraphs.push(self.warnings.iter().flat_map(warning).collect());
        paragraphs.extend(self.shown.iter().map(|passage| self.passage(passage, width, theme)));
        if self.total > self.shown.len() {
            let rest = count(self.total - self.shown.len(), "more passage");
            paragraphs.push(rich(format!("The check will also read {rest}."), theme.muted).wrap(width));
        }
        spaced(paragraphs)
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let amount = format!(" · {} from {}", count(self.total, "passage"), count(self.documents, "document"));
        let title = bold("Your evidence").and(amount, theme.muted);
        let mut offset = self.offset;
        sheet(frame, area, title, &mut offset, theme, |width| self.lines(width, theme));
        self.offset = offset;
    }
}
