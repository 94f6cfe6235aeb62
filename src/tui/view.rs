//! Draws the app: the screen, any sheet over it, and the hint line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::app::{App, Screen};
use super::chrome::{Look, hints, put};
use super::home::Status;
use super::keys::{self, Binding, Command};
use super::sheets::Sheet;
use super::theme::Theme;
use super::wrap::{Rich, rich};
use crate::session::SourceId;

const MIN_WIDTH: u16 = 30;
const MIN_HEIGHT: u16 = 10;
/// A problem's remedy comes last, and must not be cut off.
const ASIDE_LINES: usize = 4;
/// Round the lines below the screen.
const SIDES: Margin = Margin::new(1, 0);

impl App {
    pub fn draw(&mut self, frame: &mut Frame<'_>, theme: &Theme) {
        let area = frame.area();
        frame.buffer_mut().set_style(area, theme.base);
        if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
            put(frame, area, rich("The window is too small.", theme.muted).wrap(area.width.into()));
            return;
        }

        let look = Look { theme, clock: self.clock };
        let width = usize::from(area.inner(SIDES).width);
        let aside = self.aside(look).unwrap_or_default().clip(width, ASIDE_LINES);
        let aside_height = aside.len() as u16;
        let [body, notice, footer] = Layout::vertical([Fill(1), Length(aside_height), Length(1)]).areas(area);
        put(frame, notice.inner(SIDES), aside);

        let transport = self.draw_screen(frame, body, look);
        let keys_behind = self.screen_bindings();
        if let Some(sheet) = &mut self.sheet {
            sheet.draw(frame, body, keys_behind, self.settings.offline, theme);
        }

        let completing = self.field().filter(|field| field.is_completing());
        let is_completing = completing.is_some();
        if let Some(field) = completing {
            field.draw_completions(frame, body, theme);
        }

        let gap = usize::from(transport.width() > 0);
        let room = width.saturating_sub(transport.width() + gap);
        let bindings = if is_completing { keys::COMPLETING } else { self.bindings() };
        let word = |binding: &Binding| if is_completing { binding.hint } else { self.hint(binding) };
        let hints = hints(bindings, room, theme, word);
        put(frame, footer.inner(SIDES), [hints.against(&transport, width)]);
    }

    /// Gives what stands at the right of the hint line, such as a replay's position.
    fn draw_screen(&mut self, frame: &mut Frame<'_>, area: Rect, look: Look<'_>) -> Rich {
        if let Some(watch) = self.watch() {
            return watch.draw(frame, area, look);
        }
        match (self.screen, &mut self.lesson) {
            (Screen::Lesson, Some(lesson)) => return lesson.draw(frame, area, self.projector, look),
            (Screen::Browser, _) => self.browser.draw(frame, area, look),
            (Screen::Bank, _) => self.bank.draw(frame, area, look.theme),
            _ => {
                let status = Status {
                    model: self.settings.model.describe(),
                    search: self.describe_search(),
                    problem: self.problem.as_deref(),
                    activity: &self.activity,
                };
                self.home.draw(frame, area, &status, look);
            }
        }
        Rich::default()
    }

    fn describe_search(&self) -> String {
        let sources = self.settings.search_options().sources_given(self.has_library);
        if sources.is_empty() {
            return "no search".into();
        }
        let name = |source: SourceId| match source {
            SourceId::Library => "your library".into(),
            _ => source.to_string(),
        };
        let names: Vec<String> = sources.into_iter().map(name).collect();
        format!("searches {}", names.join(", "))
    }

    /// A key's word as things stand; empty if the key would do nothing.
    fn hint(&self, binding: &Binding) -> &'static str {
        match &self.sheet {
            Some(Sheet::Dialog(dialog)) => dialog.hint(binding),
            Some(Sheet::Picker(picker)) => picker.hint(binding),
            Some(_) if self.settings.offline && binding.command() == Command::SearchInstead => "",
            Some(_) => binding.hint,
            None => match self.screen {
                Screen::Home => self.home.hint(binding),
                Screen::Lesson => self.lesson.as_ref().map_or(binding.hint, |lesson| lesson.hint(binding)),
                Screen::Browser => self.browser.hint(binding),
                Screen::Bank => self.bank.hint(binding),
                Screen::Live => self.live.as_ref().map_or(binding.hint, |watch| watch.hint(binding)),
                Screen::Replay => self.replay.as_ref().map_or(binding.hint, |watch| watch.hint(binding)),
            },
        }
    }

    /// A problem, or news of the user's own check while something else is on screen.
    fn aside(&self, look: Look<'_>) -> Option<Rich> {
        let theme = look.theme;
        if self.screen == Screen::Home {
            // It has a place of its own for problems and progress.
            self.notice.as_ref().map(|notice| rich("✓ ", theme.accent).plain(notice))
        } else if let Some(problem) = &self.problem {
            Some(rich(format!("✗ {problem}"), theme.bad))
        } else if let Some(progress) = self.activity.progress() {
            let task = format!(" {} {}", progress.task, progress.amount());
            Some(rich(look.spinner(), theme.accent).and(task, theme.muted))
        } else if let Some(notice) = &self.notice {
            Some(rich("✓ ", theme.accent).plain(notice))
        } else {
            self.unseen.then(|| rich("Your check has started. Press esc to watch it.", theme.accent.bold()))
        }
    }
}
