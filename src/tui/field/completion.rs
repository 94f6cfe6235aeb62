//! Completes the path that is being typed on a line of its own. The workers list its folder.

use std::path::{PathBuf, is_separator};

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::Clear;
use tui_textarea::DataCursor;

use super::Field;
use crate::evidence::typed::expanded;
use crate::tui::chrome::{FRAME_HEIGHT, FRAME_WIDTH, framed, put};
use crate::tui::folder::{Folder, Named};
use crate::tui::keys::Command;
use crate::tui::list::around;
use crate::tui::theme::Theme;
use crate::tui::wrap::rich;

const ROWS: usize = 6;
const WIDTH: u16 = 56;
/// Fewer letters, with no folder before them, are more likely the start of a sentence.
const FEWEST_LETTERS: usize = 3;
const LONGEST_PATH: usize = 1024;

#[derive(Default)]
pub struct Completion {
    /// The line as it was last typed: its folder, and the start of a name.
    typed: Option<(String, String)>,
    asked: Option<PathBuf>,
    folder: Option<Folder>,
    /// `None` until an arrow has chosen one.
    chosen: Option<usize>,
}

impl Completion {
    fn path(&self) -> Option<PathBuf> {
        let (folder, _) = self.typed.as_ref()?;
        Some(if folder.is_empty() { ".".into() } else { expanded(folder) })
    }

    /// None once a file's whole name has been typed, so that tab goes on to the next field.
    fn matches(&self) -> Vec<&Named> {
        let (Some((_, start)), Some(folder)) = (&self.typed, &self.folder) else { return Vec::new() };
        if Some(&folder.path) != self.path().as_ref() {
            return Vec::new();
        }
        let matching: Vec<&Named> = folder.starting_with(start).collect();
        let is_whole = matching.iter().any(|named| named.written() == *start);
        if is_whole { Vec::new() } else { matching }
    }
}

/// The longest start that all of `names` have.
fn shared_start(names: &[String]) -> &str {
    let Some((first, others)) = names.split_first() else { return "" };
    let ends = first.char_indices().map(|(at, character)| at + character.len_utf8());
    let shared = ends.take_while(|&end| others.iter().all(|other| other.starts_with(&first[..end])));
    &first[..shared.last().unwrap_or(0)]
}

impl Field {
    pub(super) fn start_completing(&mut self) {
        let Some(completion) = &mut self.completion else { return };
        let DataCursor(row, column) = self.area.cursor();
        let line = &self.area.lines()[row];
        let (folder, start) = line.split_at(line.rfind(is_separator).map_or(0, |separator| separator + 1));

        let is_at_end = line.len() <= LONGEST_PATH && column == line.chars().count();
        let may_be_path = !line.contains("://") && (!folder.is_empty() || column >= FEWEST_LETTERS);
        completion.typed = (is_at_end && may_be_path).then(|| (folder.into(), start.into()));
        completion.chosen = None;
        if completion.typed.is_none() {
            // The next path finds its folder as it then is.
            completion.asked = None;
        }
    }

    pub(super) fn stop_completing(&mut self) {
        if let Some(completion) = &mut self.completion {
            *completion = Completion::default();
        }
    }

    /// A folder whose names are needed, and have not been asked for.
    pub fn wanted_folder(&mut self) -> Option<PathBuf> {
        let completion = self.completion.as_mut()?;
        let path = completion.path().filter(|path| completion.asked.as_ref() != Some(path))?;
        completion.asked = Some(path.clone());
        Some(path)
    }

    pub fn set_folder(&mut self, folder: Folder) {
        if let Some(completion) = &mut self.completion
            && completion.asked.as_deref() == Some(folder.path.as_path())
        {
            completion.folder = Some(folder);
        }
    }

    pub fn is_completing(&self) -> bool {
        self.completion.as_ref().is_some_and(|completion| !completion.matches().is_empty())
    }

    /// False if `command` is not for the names on offer.
    pub fn obey(&mut self, command: Command) -> bool {
        let Some(completion) = &mut self.completion else { return false };
        let count = completion.matches().len();
        match command {
            Command::Move(by) => {
                let edge = if by > 0 { count.saturating_sub(1) } else { 0 };
                completion.chosen = Some(around(completion.chosen.unwrap_or(edge), by, count));
            }
            Command::Complete => self.complete(),
            Command::Back => self.stop_completing(),
            _ => return false,
        }
        true
    }

    /// As far as all the names agree, as a shell does. Where they part, it takes the chosen one, or else chooses one.
    fn complete(&mut self) {
        let Some(completion) = &mut self.completion else { return };
        let Some((_, start)) = completion.typed.clone() else { return };
        let names: Vec<String> = completion.matches().into_iter().map(Named::written).collect();

        let name = match completion.chosen.and_then(|chosen| names.get(chosen)) {
            Some(name) => name,
            None if shared_start(&names).len() > start.len() || names.len() == 1 => shared_start(&names),
            None => return completion.chosen = Some(0),
        };
        // A name may differ in case from what was typed.
        for _ in start.chars() {
            self.area.delete_char();
        }
        self.area.insert_str(name);
        self.start_completing();
    }

    /// Under the line that is being typed, or over it if there is more room there.
    pub fn draw_completions(&self, frame: &mut Frame<'_>, within: Rect, theme: &Theme) {
        let Some(completion) = self.completion.as_ref().filter(|_| self.is_completing()) else { return };
        let matches = completion.matches();
        let height = matches.len().min(ROWS) as u16 + FRAME_HEIGHT;

        let line = self.place.y + (self.area.screen_cursor().row as u16).saturating_sub(self.area.scroll_offset().0);
        let y = if line + height < within.bottom() { line + 1 } else { line.saturating_sub(height) };
        let area = Rect::new(self.place.x.saturating_sub(FRAME_WIDTH / 2 - 1), y, WIDTH, height).intersection(within);
        frame.render_widget(Clear, area);
        frame.buffer_mut().set_style(area, theme.base);

        let more = if matches.len() > ROWS { format!(" · {} in all", matches.len()) } else { String::new() };
        let inner = framed(frame, area, rich(format!("Files{more}"), theme.muted), false, theme);
        let first = completion.chosen.map_or(0, |chosen| (chosen + 1).saturating_sub(ROWS));
        let row = |(index, named): (usize, &&Named)| {
            named.row("", completion.chosen == Some(index), inner.width.into(), theme)
        };
        put(frame, inner, matches.iter().enumerate().skip(first).map(row));
    }
}
