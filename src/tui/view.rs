//! Draws the app: the screen, any sheet over it, and the hint line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin};
use ratatui::style::Style;

use super::app::{App, Screen, Sheet};
use super::chrome::{Look, help, hints, put, sheet};
use super::home::Status;
use super::keys::{Binding, Command};
use super::theme::Theme;
use super::wrap::{Lines, Rich, rich};

const SMALLEST: (u16, u16) = (30, 10);

impl App {
    pub fn draw(&mut self, frame: &mut Frame<'_>, theme: &Theme) {
        let area = frame.area();
        frame.buffer_mut().set_style(area, theme.base);
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return put(frame, area, rich("The window is too small.", theme.muted).wrap(area.width.into()));
        }
        let (look, width) = (Look { theme, clock: self.clock }, usize::from(area.width - 2));
        let aside = self.aside(look);
        let [body, notice, footer] =
            Layout::vertical([Fill(1), Length(u16::from(aside.is_some())), Length(1)]).areas(area);
        put(frame, notice.inner(Margin::new(1, 0)), aside.map(|text| text.line(width)));

        let mut transport = Rich::default();
        if let Some(watch) = self.watch() {
            transport = watch.draw(frame, body, look);
        } else {
            let searches: Vec<&str> = self
                .settings
                .search
                .iter()
                .filter(|_| !self.settings.offline)
                .map(|provider| provider.title())
                .collect();
            let search =
                if searches.is_empty() { "no search".into() } else { format!("searches {}", searches.join(", ")) };
            let setup = format!("{} · {search}", self.settings.model.describe());
            self.home.draw(
                frame,
                body,
                &Status { setup, problem: self.problem.as_deref(), loading: self.loading.as_ref(), running: self.busy },
                look,
            );
        }

        let (title, keys_behind, offline) =
            (|text: &str| rich(text, Style::new().bold()), self.screen_bindings(), self.settings.offline);
        match &mut self.sheet {
            Some(Sheet::Help { offset }) => {
                sheet(frame, body, title("Keys"), offset, theme, |width| help(keys_behind, width, theme));
            }
            Some(Sheet::Setup(setup, _)) => setup.draw(frame, body, theme),
            Some(Sheet::NoEvidence(_)) => {
                sheet(frame, body, title("There is no evidence"), &mut 0, theme, |width| {
                    no_evidence(offline, width, theme)
                });
            }
            None => {}
        }

        let bindings = self.bindings();
        let watch = if self.sheet.is_none() { self.watch() } else { None };
        let word = |binding: &Binding| match &watch {
            Some(watch) => watch.hint(binding),
            None if offline && binding.command() == Command::SearchInstead => "",
            None => binding.hint,
        };
        let hints =
            hints(bindings, width.saturating_sub(transport.width() + usize::from(transport.width() > 0)), theme, word);
        put(frame, footer.inner(Margin::new(1, 0)), [hints.against(&transport, width)]);
    }

    /// News of the user's own check, while a replay is on screen.
    fn aside(&self, look: Look<'_>) -> Option<Rich> {
        let theme = look.theme;
        match (&self.problem, &self.loading) {
            _ if self.screen != Screen::Replay => None,
            (Some(problem), _) => Some(rich(format!("✗ {problem}"), theme.bad)),
            (_, Some(progress)) => Some(
                rich(look.spinner(), theme.accent)
                    .and(format!(" {} {}", progress.task, progress.amount()), theme.muted),
            ),
            _ => self.unseen.then(|| rich("Your check has started. Press esc to watch it.", theme.accent.bold())),
        }
    }
}

fn no_evidence(offline: bool, width: usize, theme: &Theme) -> Lines {
    let why = "You brought none and search is off. The debate can still run, but on wording and the model's memory alone: the verdict will be unproven, with a lean.";
    let options = [
        ("w", "Search Wikipedia until you quit; it gets each headline's keywords."),
        ("e", "Go back and add evidence of your own."),
        ("enter", "Run without evidence."),
    ];
    let options = options
        .into_iter()
        .skip(usize::from(offline))
        .flat_map(|(key, text)| rich(format!("{key:7}"), theme.accent).plain(text).wrap(width));
    Rich::default().plain(why).wrap(width).into_iter().chain([Default::default()]).chain(options).collect()
}
