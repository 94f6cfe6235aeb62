//! Draws the app: the screen, any sheet over it, and the hint line.

use super::app::{App, Screen};
use super::chrome::{Look, hints, put};
use super::home::Status;
use super::keys::{Binding, Command};
use super::theme::Theme;
use super::wrap::{Rich, rich};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin};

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

    /// A problem, or news of the user's own check while a replay is on screen.
    fn aside(&self, look: Look<'_>) -> Option<Rich> {
        let theme = look.theme;
        match (&self.problem, &self.loading) {
            _ if self.screen == Screen::Home => None,
            (Some(problem), _) => Some(rich(format!("✗ {problem}"), theme.bad)),
            (_, Some(progress)) => Some(
                rich(look.spinner(), theme.accent)
                    .and(format!(" {} {}", progress.task, progress.amount()), theme.muted),
            ),
            _ => self.unseen.then(|| rich("Your check has started. Press esc to watch it.", theme.accent.bold())),
        }
    }
}
