//! Joins a PDF's lines into paragraphs, across columns and pages, and mends the words that were broken to fit.

use std::collections::HashSet;

use super::lines::Line;
use super::tables;
use crate::base::language::is_han;
use crate::base::text::{ends_sentence, is_among};
use crate::evidence::formats::grid::Grid;
use crate::evidence::formats::layout::guess_role;
use crate::evidence::formats::plain::item;
use crate::session::Role;

/// In the font's size: the usual drop from one line to the next at most, and that of double spacing.
const SINGLE_SPACING: f64 = 1.6;
const DOUBLE_SPACING: f64 = 2.6;
/// How many open paragraphs a line may continue, as some programs draw columns line by line.
const OPEN_PARAGRAPHS: usize = 3;
const MOST_FOOTNOTES: usize = 20;
/// A hyphen after one of the first, or before one of the second, is the word's own.
const FIRST_HALVES: &str = "one two three four five six seven eight nine ten twelve twenty thirty forty fifty sixty \
    seventy eighty ninety hundred self non well long short high low half full anti cross so third";
const SECOND_HALVES: &str = "year years old based term wide free owned related led run time scale day month week up";
/// No sentence ends in one of these.
const LEADS_ON: &str = "a an the that which whether if and or but of to in on at by for from with than as not no is \
    are was were has have had said because";

pub enum Piece {
    Text(Paragraph),
    Table(Grid),
}

pub struct Paragraph {
    /// Never empty.
    lines: Vec<Line>,
}

fn is_closed(line: &Line) -> bool {
    let text = line.text();
    ends_sentence(&text) || text.ends_with(':')
}

impl Paragraph {
    pub fn size(&self) -> f64 {
        self.lines[0].size
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    fn has_size_of(&self, line: &Line) -> bool {
        (self.last().size / line.size - 1.0).abs() < 0.12
    }

    fn is_continued_by(&self, line: &Line) -> bool {
        let last = self.last();
        let Some(drop) = line.drop_from(last).filter(|_| self.has_size_of(line)) else { return false };
        let text = line.text();
        let right_edge = self.lines.iter().map(Line::right).fold(line.right(), f64::max);
        let first_word = line.words[0].right - line.left();
        let had_room = right_edge - last.right() > first_word + 3.0 * line.size;
        let goes_on = !is_closed(last) && (text.starts_with(char::is_lowercase) || !had_room && last.words.len() > 5);
        if goes_on {
            return drop < DOUBLE_SPACING && item(&text).is_none();
        }
        let is_indented = line.left() - last.left() > 0.8 * line.size;
        let is_wrapped = self.lines.iter().any(|line| !is_closed(line));
        let own_spacing = self.lines.get(1).and_then(|second| second.drop_from(&self.lines[0]));
        let is_near = drop < own_spacing.map_or(SINGLE_SPACING, |spacing| 1.2 * spacing);
        let starts_anew = is_closed(last) && (is_indented || (had_room && is_wrapped));
        is_near && !starts_anew && item(&text).is_none()
    }

    /// Whether `next`, at the top of another column or page, finishes its last sentence.
    fn runs_on_into(&self, next: &Self) -> bool {
        let is_broken_off = !is_closed(self.last()) && self.last().words.len() > 3;
        is_broken_off && self.has_size_of(&next.lines[0]) && next.lines[0].words[0].text.starts_with(char::is_lowercase)
    }

    /// As `runs_on_into`, for the first text of the next page, which may go on with a name or a figure.
    fn runs_over_into(&self, next: &Self) -> bool {
        let last = self.last();
        let right_edge = self.lines.iter().map(Line::right).fold(0.0, f64::max);
        let is_full = self.lines.len() > 1 && last.words.len() > 5 && right_edge - last.right() < 3.0 * last.size;
        let leads_on = last.words.len() > 3 && last.words.last().is_some_and(|word| is_among(&word.text, LEADS_ON));
        let opening = next.lines[0].text();
        let starts_anew = item(&opening).is_some() || (next.lines.len() == 1 && guess_role(&opening) == Role::Heading);
        !is_closed(last) && (is_full || leads_on) && self.has_size_of(&next.lines[0]) && !starts_anew
    }

    pub fn text(&self, vocabulary: &Vocabulary) -> String {
        let mut text = String::new();
        for line in self.lines.iter().map(Line::text) {
            let is_broken =
                text.strip_suffix(['-', '\u{AD}']).is_some_and(|start| start.ends_with(char::is_alphanumeric));
            if is_broken && (text.ends_with('\u{AD}') || vocabulary.is_one_word(&text, &line)) {
                text.pop();
            } else if !(is_broken || text.is_empty() || text.ends_with(is_han) && line.starts_with(is_han)) {
                text.push(' ');
            }
            text += &line;
        }
        text
    }
}

/// The document's words in lower case, which show how it spells one that is broken elsewhere.
pub struct Vocabulary(HashSet<String>);

fn bare(word: &str) -> String {
    word.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase()
}

impl Vocabulary {
    pub fn of(pages: &[Vec<Line>]) -> Self {
        Self(pages.iter().flatten().flat_map(|line| &line.words).map(|word| bare(&word.text)).collect())
    }

    /// Whether the hyphen that ends `above` is only there because the line ended.
    fn is_one_word(&self, above: &str, below: &str) -> bool {
        let first = bare(above.rsplit(' ').next().unwrap_or_default());
        let second = bare(below.split(' ').next().unwrap_or_default());
        if self.0.contains(&format!("{first}{second}")) {
            return !first.ends_with(char::is_numeric);
        }
        let is_compound = self.0.contains(&format!("{first}-{second}"))
            || is_among(&first, FIRST_HALVES)
            || is_among(&second, SECOND_HALVES)
            || [&first, &second].iter().any(|half| half.contains(|mark: char| mark == '-' || mark.is_numeric()));
        below.starts_with(char::is_lowercase) && !is_compound
    }
}

/// Each with the number of the page on which it starts.
pub fn pieces(pages: Vec<Vec<Line>>) -> Vec<(u32, Piece)> {
    let mut all: Vec<(u32, Piece)> = Vec::new();
    for (number, lines) in (1..).zip(pages) {
        for (place, piece) in on_page(lines).into_iter().enumerate() {
            let broken_off = match &piece {
                Piece::Text(next) => first_half(&mut all, next, place == 0),
                Piece::Table(_) => None,
            };
            match (broken_off, piece) {
                (Some(earlier), Piece::Text(rest)) => earlier.lines.extend(rest.lines),
                (_, piece) => all.push((number, piece)),
            }
        }
    }
    all
}

/// The paragraph whose last sentence `next` finishes. Footnotes or a table may stand between the two halves.
fn first_half<'a>(all: &'a mut [(u32, Piece)], next: &Paragraph, is_page_top: bool) -> Option<&'a mut Paragraph> {
    let is_smaller = |text: &Paragraph| text.size() < next.size() && !text.has_size_of(&next.lines[0]);
    let is_footnote = |piece: &Piece| matches!(piece, Piece::Text(text) if is_smaller(text));
    let earlier = all.iter_mut().rev().take(MOST_FOOTNOTES).map(|(_, piece)| piece).filter(|piece| !is_footnote(piece));
    earlier.take(OPEN_PARAGRAPHS).enumerate().find_map(|(between, piece)| {
        let Piece::Text(text) = piece else { return None };
        let runs_over = is_page_top && between == 0 && text.runs_over_into(next);
        (runs_over || text.runs_on_into(next)).then_some(text)
    })
}

fn on_page(lines: Vec<Line>) -> Vec<Piece> {
    let mut tables = tables::find(&lines);
    let in_tables: HashSet<usize> = tables.iter().flat_map(|table| table.lines.clone()).collect();
    let mut pieces = Vec::new();
    for (at, line) in lines.into_iter().enumerate() {
        if in_tables.contains(&at) {
            pieces.extend(tables.extract_if(.., |table| table.lines[0] == at).map(|table| Piece::Table(table.grid)));
            continue;
        }
        let open = pieces.iter_mut().rev().take(OPEN_PARAGRAPHS).find_map(|piece| match piece {
            Piece::Text(paragraph) if paragraph.is_continued_by(&line) => Some(paragraph),
            _ => None,
        });
        match open {
            Some(paragraph) => paragraph.lines.push(line),
            None => pieces.push(Piece::Text(Paragraph { lines: vec![line] })),
        }
    }
    pieces
}
