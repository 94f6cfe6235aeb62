//! Gathers what a reader finds into one document: paragraphs, each with its role and its place.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::boxes;
use super::captions::{self, Part};
use super::furniture::{dateline, is_furniture};
use super::grid::{Grid, Written};
use crate::base::day::{Dated, dates_in};
use crate::base::text::{capitalise, ends_sentence, one_line, pattern};
use crate::session::{Document, Locator, Mark, Role};

const LONGEST_CAPTION: usize = 200;
/// A caption, and a line of units under it.
const CAPTION_LINES: usize = 2;
/// How many paragraphs down a text's own date may stand.
const DATELINE_DEPTH: usize = 8;
/// The name of a body, and then what the document is.
const TITLE_LINES: usize = 2;
/// A line with no style of its own is a heading only if it is this short, or has a capital on most words.
const HEADING_WORDS: usize = 4;
const LONGEST_HEADING: usize = 80;

static UNITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\bin (?:thousands|millions|billions)(?: of \w+)?"));

static MINUTES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:^|[:,–-] |council |committee |board |meeting )minutes\b"));

/// A label for the date under it, as on a form.
static NAMES_ANOTHER_DAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^.{0,30}\b(?:date of (?:birth|death)|born|died|deadline|due|expir\w+|(?:start|end|closing) date)\W*$")
});

#[derive(Default)]
pub struct Layout {
    parts: Vec<Part>,
}

/// The parts so far, with each table written out as paragraphs.
#[derive(Default)]
struct Text {
    paragraphs: Vec<(String, Mark)>,
    tables: u32,
    last_caption: Vec<String>,
    /// Headings that became a caption. They are put back if their section goes on after the table.
    borrowed: Vec<(String, Mark)>,
}

/// For a format that does not say which lines are headings. A note such as "rang the mayor, no comment" is none.
pub fn guess_role(line: &str) -> Role {
    let words: Vec<&str> = line.split_whitespace().collect();
    let capitals = words.iter().filter(|word| !word.starts_with(char::is_lowercase)).count();
    let is_titled = words.len() <= HEADING_WORDS || capitals * 3 >= words.len() * 2;
    let is_open = !ends_sentence(line) && !line.contains(": ") && !line.ends_with([',', '.', ':', '"', '”']);
    let may_head = line.len() <= LONGEST_HEADING && !boxes::has_box(line);
    if is_titled && is_open && may_head { Role::Heading } else { Role::Prose }
}

/// Without the marks that only tell a typesetter where it may break a word.
fn tidy(text: &str) -> String {
    const INVISIBLE: [char; 3] = ['\u{AD}', '\u{200B}', '\u{2060}'];
    let text = if text.contains(INVISIBLE) { Cow::Owned(text.replace(INVISIBLE, "")) } else { Cow::Borrowed(text) };
    one_line(&text)
}

impl Layout {
    pub fn add(&mut self, role: Role, text: &str) {
        self.add_at(role, text, Locator::default());
    }

    pub fn add_at(&mut self, role: Role, text: &str, locator: Locator) {
        self.parts.extend(kept(role, text).map(|text| Part::Paragraph(text, Mark { role, locator, level: None })));
    }

    /// One that the file marks as a heading. Level 1 is the highest.
    pub fn add_heading(&mut self, level: u32, text: &str) {
        let mark = Mark { role: Role::Heading, locator: Locator::default(), level: Some(level) };
        self.parts.extend(kept(Role::Heading, text).map(|text| Part::Paragraph(text, mark)));
    }

    /// A table among paragraphs, whose caption may be one of them.
    pub fn add_table(&mut self, grid: Grid, locator: Locator) {
        self.parts.push(Part::Table(grid, locator));
    }

    pub fn add_sheet(&mut self, grid: Grid, locator: Locator) {
        self.parts.push(Part::Sheet(grid, locator));
    }

    pub fn finish(self) -> Document {
        let mut text = Text::default();
        for part in captions::arrange(self.parts) {
            match part {
                Part::Paragraph(words, mark) => text.add_paragraph(words, mark),
                Part::Table(grid, locator) => text.add_table(grid, locator),
                Part::Sheet(grid, locator) => text.add_rows(grid, &locator),
            }
        }
        text.finish()
    }
}

fn kept(role: Role, text: &str) -> Option<String> {
    let text = tidy(text);
    if !text.contains(char::is_alphanumeric) || (role != Role::Row && is_furniture(&text)) {
        return None;
    }
    Some(match role {
        _ if !boxes::has_box(&text) => text,
        Role::Row => boxes::worded_in_place(&text),
        _ => boxes::worded(&text),
    })
}

impl Text {
    fn add_paragraph(&mut self, text: String, mark: Mark) {
        let level = mark.level.unwrap_or(u32::MAX);
        let still_open = self.borrowed.drain(..).filter(|(_, heading)| heading.level < Some(level));
        self.paragraphs.extend(still_open);
        self.paragraphs.push((text, mark));
    }

    fn add_table(&mut self, mut grid: Grid, locator: Locator) {
        if grid.is_continued {
            grid.caption.clone_from(&self.last_caption);
        } else {
            self.tables += 1;
            if grid.caption.is_empty() && grid.has_columns() {
                grid.caption = self.take_caption();
            }
        }
        self.last_caption.clone_from(&grid.caption);
        self.add_rows(grid, &Locator { table: Some(self.tables), ..locator });
    }

    fn add_rows(&mut self, grid: Grid, locator: &Locator) {
        for Written { row, role, text } in grid.written() {
            let locator = Locator { row: Some(row), ..locator.clone() };
            self.paragraphs.extend(kept(role, &text).map(|text| (text, Mark { role, locator, level: None })));
        }
    }

    /// The lines just above, which every row will repeat. Failing those, the last heading.
    fn take_caption(&mut self) -> Vec<String> {
        let is_caption = |(text, mark): &mut (String, Mark)| {
            let is_open = mark.role == Role::Prose && !ends_sentence(text);
            let is_label = mark.role == Role::Heading || is_open || text.starts_with("Table ");
            is_label && mark.locator.row.is_none() && text.len() <= LONGEST_CAPTION
        };
        let mut lines: Vec<String> = Vec::new();
        while lines.len() < CAPTION_LINES {
            // A numbered caption starts at its number, and a stray line above that is no part of it.
            let is_whole = lines.first().is_some_and(|first| captions::is_numbered(first));
            let belongs = |above: &mut (String, Mark)| is_caption(above) && (!is_whole || above.1.level.is_some());
            let Some((text, mark)) = self.paragraphs.pop_if(belongs) else { break };
            if mark.level.is_some() && !captions::is_numbered(&text) {
                self.borrowed.insert(0, (text.clone(), mark));
            }
            lines.insert(0, text);
        }
        if lines.is_empty() {
            let heading = self.paragraphs.iter().rfind(|(_, mark)| mark.role == Role::Heading);
            lines.extend(heading.map(|(text, _)| text.clone()).filter(|text| text.len() <= LONGEST_CAPTION));
            let above = self.paragraphs.last().filter(|(_, mark)| mark.role == Role::Prose);
            lines.extend(above.and_then(|(text, _)| UNITS.find(text)).map(|units| capitalise(units.as_str())));
        }
        lines
    }

    /// A text that has one dateline, near its top, is of that date. A diary has many, and they stay as headings.
    fn finish(mut self) -> Document {
        let dated = |(place, (text, _)): (usize, &(String, Mark))| Some((place, dateline(text, None)?));
        let datelines: Vec<_> = self.paragraphs.iter().enumerate().filter_map(dated).take(2).collect();
        let mut date = None;
        if let [(place, found)] = datelines.as_slice()
            && *place < DATELINE_DEPTH
            && self.paragraphs.len() > 1
            && !self.paragraphs[..*place].last().is_some_and(|(above, _)| NAMES_ANOTHER_DAY.is_match(above))
        {
            self.paragraphs.remove(*place);
            date = Some(found.clone());
        }
        let date = date.or_else(|| day_of_the_meeting(&self.paragraphs));

        let (texts, mut paragraph_marks): (Vec<String>, Vec<Mark>) = self.paragraphs.into_iter().unzip();
        number_paragraphs(&mut paragraph_marks);
        Document { text: texts.join("\n\n"), date, paragraph_marks, ..Document::default() }
    }
}

/// From a title such as "Minutes of 3 March 2026". A file with several meetings has no one date.
fn day_of_the_meeting(paragraphs: &[(String, Mark)]) -> Option<Dated> {
    let is_a_title = |text: &str| text.len() <= LONGEST_CAPTION && !ends_sentence(text) && MINUTES.is_match(text);
    let titles = paragraphs.iter().enumerate().filter(|(_, (text, mark))| mark.role != Role::Row && is_a_title(text));
    let mut days = titles.flat_map(|(place, (text, _))| dates_in(text, None).into_iter().map(move |it| (place, it.1)));
    let (place, day) = days.next()?;
    (place < TITLE_LINES && days.next().is_none()).then_some(day)
}

/// Those that have no better place, if there are several.
fn number_paragraphs(marks: &mut [Mark]) {
    let is_unplaced = |mark: &&mut Mark| mark.locator.is_empty() && mark.role != Role::Heading;
    let unplaced: Vec<&mut Mark> = marks.iter_mut().filter(is_unplaced).collect();
    if unplaced.len() > 1 {
        for (number, mark) in (1..).zip(unplaced) {
            mark.locator.paragraph = Some(number);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::evidence::formats::markdown;

    #[test]
    fn minutes_are_of_the_day_in_their_title() {
        let date =
            |title: &str, more: &str| markdown::read(&format!("# {title}\n\nThe toll was agreed.\n\n{more}")).date;
        assert_eq!(date("Esk Council: minutes of 3 March 2026", "## Previous minutes"), Dated::read("2026-03-03"));
        assert_eq!(date("Minutes of 3 March 2026", "# Minutes of 7 April 2026\n\nIt was dropped."), None);
        assert_eq!(date("Esk Council\n## Minutes of the meeting of 3 March 2026", ""), Dated::read("2026-03-03"));
        assert_eq!(date("Ten minutes of chaos on 3 March 2026", ""), None);
    }
}
