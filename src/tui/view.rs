//! Draws the app: the screen, any sheet over it, and the hint line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin};

use super::app::{App, Screen};
use super::chrome::{Look, hints, put};
use super::home::Status;
use super::keys::{Binding, Command};
use super::sheets::Sheet;
use super::theme::Theme;
use super::wrap::{Rich, rich};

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
        if self.screen == Screen::Browser {
            self.browser.draw(frame, body, look);
        } else if self.screen == Screen::Bank {
            self.bank.draw(frame, body, theme);
        } else if let (Screen::Lesson, Some(lesson)) = (self.screen, &mut self.lesson) {
            transport = lesson.draw(frame, body, self.projector, look);
        } else if let Some(watch) = self.watch() {
            transport = watch.draw(frame, body, look);
        } else {
            let providers = self.settings.providers().iter().map(|provider| provider.title());
            let searches: Vec<&str> =
                self.searches_library().then_some("your library").into_iter().chain(providers).collect();
            let search =
                if searches.is_empty() { "no search".into() } else { format!("searches {}", searches.join(", ")) };
            let setup = [self.settings.model.describe(), search];
            self.home.draw(
                frame,
                body,
                &Status { setup, problem: self.problem.as_deref(), loading: self.loading.as_ref(), running: self.busy },
                look,
            );
        }

        let (keys_behind, offline) = (self.screen_bindings(), self.settings.offline);
        self.sheet.iter_mut().for_each(|sheet| sheet.draw(frame, body, keys_behind, offline, theme));

        let bindings = self.bindings();
        let word = |binding: &Binding| self.hint(binding);
        let hints =
            hints(bindings, width.saturating_sub(transport.width() + usize::from(transport.width() > 0)), theme, word);
        put(frame, footer.inner(Margin::new(1, 0)), [hints.against(&transport, width)]);
    }

    /// A key's word as things stand; empty if the key would do nothing.
    fn hint(&self, binding: &Binding) -> &'static str {
        match (&self.sheet, self.screen, &self.live, &self.replay) {
            (Some(Sheet::Dialog(dialog)), ..) => dialog.hint(binding),
            (Some(_), ..) if self.settings.offline && binding.command() == Command::SearchInstead => "",
            (None, Screen::Browser, ..) => self.browser.hint(binding),
            (None, Screen::Bank, ..) => self.bank.hint(binding),
            (None, Screen::Live, Some(watch), _) | (None, Screen::Replay, _, Some(watch)) => watch.hint(binding),
            _ => binding.hint,
        }
    }

    /// A problem, or news of the user's own check while something else is on screen.
    fn aside(&self, look: Look<'_>) -> Option<Rich> {
        let theme = look.theme;
        match (&self.problem, &self.loading) {
            _ if self.screen == Screen::Home => None,
            (Some(problem), _) => Some(rich(format!("✗ {problem}"), theme.bad)),
            (_, Some(progress)) => Some(
                rich(look.spinner(), theme.accent)
                    .and(format!(" {} {}", progress.task, progress.amount()), theme.muted),
            ),
            _ if let Some(notice) = &self.notice => Some(rich("✓ ", theme.accent).plain(notice)),
            _ => self.unseen.then(|| rich("Your check has started. Press esc to watch it.", theme.accent.bold())),
        }
    }
}
