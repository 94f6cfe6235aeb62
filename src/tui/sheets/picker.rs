//! The file picker: one folder at a time, narrowed by typing. What is picked goes into a field for evidence.

use std::path::{Path, PathBuf};

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Line;

use super::dialog::Dialog;
use crate::base::storage::file_name;
use crate::tui::chrome::{FRAME_HEIGHT, put, sheet, sheet_width};
use crate::tui::folder::{Folder, Kind, Named};
use crate::tui::keys::{Binding, Command};
use crate::tui::list::List;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Rich, bold, plain, rich};

const MOST_ROWS: u16 = 20;
/// The field, and a blank line.
const LINES_ABOVE_ROWS: u16 = 2;

pub struct Picker {
    pub list: List,
    /// The folder that is on show, or is being read.
    path: PathBuf,
    asked: bool,
    folder: Option<Folder>,
    /// The name to select once the folder has been read.
    came_from: Option<String>,
    /// From any folder, in the order in which they were marked.
    marked: Vec<PathBuf>,
    /// The dialog that the files are for. With none, they are for the form.
    pub dialog: Option<Box<Dialog>>,
}

impl Picker {
    pub fn new(path: PathBuf, dialog: Option<Box<Dialog>>) -> Self {
        let mut list = List::new("type to narrow the list");
        list.typing = true;
        Self { list, path, asked: false, folder: None, came_from: None, marked: Vec::new(), dialog }
    }

    pub fn path(&self) -> &Path {
        self.folder.as_ref().map_or(&self.path, |folder| &folder.whole_path)
    }

    pub fn wanted_folder(&mut self) -> Option<PathBuf> {
        (!std::mem::replace(&mut self.asked, true)).then(|| self.path.clone())
    }

    /// One that is no longer wanted is dropped.
    pub fn set_folder(&mut self, folder: Folder) {
        if folder.path == self.path {
            self.folder = Some(folder);
            let left = self.came_from.take();
            self.list.selected = self.shown().iter().position(|named| Some(&named.name) == left.as_ref()).unwrap_or(0);
        }
    }

    fn shown(&self) -> Vec<&Named> {
        self.folder.as_ref().map(|folder| folder.matching(&self.list.query.text())).unwrap_or_default()
    }

    /// Until the list is next drawn, its selection may lie past its end.
    fn selection(&self) -> Option<(PathBuf, Kind)> {
        let shown = self.shown();
        let named = shown.get(self.list.selected).or(shown.last())?;
        Some((self.path().join(&named.name), named.kind))
    }

    fn go_to(&mut self, path: PathBuf) {
        self.path = path;
        self.asked = false;
        self.folder = None;
        self.list.query.set("");
    }

    fn go_up(&mut self) {
        if let Some(parent) = self.path().parent().filter(|parent| parent.has_root()).map(Path::to_owned) {
            self.came_from = Some(file_name(self.path()));
            self.go_to(parent);
        }
    }

    fn mark(&mut self, path: PathBuf) {
        if self.marked.extract_if(.., |marked| *marked == path).count() == 0 {
            self.marked.push(path);
        }
        self.list.obey(Command::Move(1));
    }

    /// Gives the files, once they are picked.
    pub fn obey(&mut self, command: Command) -> Option<Vec<PathBuf>> {
        match (command, self.selection()) {
            (Command::Accept, _) if !self.marked.is_empty() => return Some(std::mem::take(&mut self.marked)),
            (Command::Accept | Command::Step(1), Some((path, Kind::Folder))) => self.go_to(path),
            (Command::Accept, Some((path, _))) => return Some(vec![path]),
            (Command::Toggle, Some((path, _))) => self.mark(path),
            (Command::Step(-1), _) => self.go_up(),
            _ => {
                self.list.obey(command);
            }
        }
        None
    }

    pub fn hint(&self, binding: &Binding) -> &'static str {
        match binding.command() {
            Command::Accept if !self.marked.is_empty() => "add the marked",
            Command::Accept if matches!(self.selection(), Some((_, Kind::Folder))) => "open",
            _ => binding.hint,
        }
    }

    /// A path that is too long keeps its end, which says most.
    fn title(&self, width: usize, theme: &Theme) -> Rich {
        let title = bold("Add files").and(" · ", theme.muted);
        let path = self.path().display().to_string();
        let fits = |&start: &usize| title.width() + plain(&path[start..]).width() < width;
        let start = path.char_indices().map(|(start, _)| start).find(fits).unwrap_or(0);
        title.join(rich(path, theme.muted).starting_at(start))
    }

    fn why_empty(&self) -> String {
        match self.folder.as_ref().map(|folder| &folder.contents) {
            None => "Reading the folder".into(),
            Some(Err(reason)) => format!("This folder cannot be listed: {reason}. ← goes up."),
            Some(Ok(_)) if self.list.query.is_empty() => "This folder is empty. ← goes up.".into(),
            Some(Ok(_)) => "No name here has that in it.".into(),
        }
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, theme: &Theme) {
        let height = area.height.saturating_sub(FRAME_HEIGHT).min(LINES_ABOVE_ROWS + MOST_ROWS);
        let title = self.title(sheet_width(area), theme);
        let inner = sheet(frame, area, title, &mut 0, theme, |_| vec![Line::default(); height.into()]);
        let width = usize::from(inner.width);

        // The field brings its own margin.
        let field = Rect { x: inner.x - 1, width: inner.width + 2, height: inner.height.min(1), ..inner };
        let tally = if self.marked.is_empty() { String::new() } else { format!("{} marked", self.marked.len()) };
        self.list.draw_search(frame, field, &rich(tally, theme.accent), theme);

        let rows = Rect { y: inner.y + LINES_ABOVE_ROWS, ..inner }.intersection(inner);
        let shown = self.folder.as_ref().map(|folder| folder.matching(&self.list.query.text())).unwrap_or_default();
        if shown.is_empty() {
            put(frame, rows, rich(self.why_empty(), theme.muted).wrap(width));
        }
        let folder = self.path().to_owned();
        self.list.draw_rows(frame, rows, shown.len(), theme, |index, is_selected| {
            let is_marked = self.marked.contains(&folder.join(&shown[index].name));
            shown[index].row(if is_marked { "[x] " } else { "[ ] " }, is_selected, width, theme)
        });
    }
}
