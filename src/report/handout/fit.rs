//! Makes a worksheet fit two sides of A4 or Letter: by smaller type, then shorter turns, and last by less evidence.
//!
//! A browser lays the page out, so heights are estimates. They are in ems, and follow the styles in worksheet.html.

use unicode_width::UnicodeWidthChar;

use super::{Excerpt, Round, Sheet, Turn};
use crate::base::text::{sentences, shorten};

/// In points, within the margins: A4's width, and Letter's height less a little for a wider font than ours.
const PAGE: (f32, f32) = (527.0, 700.0);
const SIDES: usize = 2;
/// Each size of type, with the lines to write on. The first that fits is taken.
const SETTINGS: [(f32, u8); 6] = [(11.0, 2), (10.5, 2), (10.0, 2), (9.5, 2), (9.5, 1), (9.0, 1)];
/// In characters.
const TURN_LENGTHS: [usize; 6] = [700, 550, 420, 320, 230, 150];
const PASSAGE_LENGTHS: [usize; 4] = [600, 450, 330, 240];

const LINE: f32 = 1.25;
const HEADING: f32 = 2.0;
const RULE: f32 = 1.8;
/// What a box's margin, border and padding add to its height, and take from its width.
const BOX: (f32, f32) = (1.0, 1.2);
const TITLE_SIZE: f32 = 1.5;
/// The boxes to tick beside a passage's source.
const TICKS: f32 = 15.0;
/// What is lost at the end of a line, where the next word does not fit.
const RAGGED: f32 = 1.5;

/// In Arial, about.
fn width_of(character: char) -> f32 {
    match character {
        ' ' | '.' | ',' | 'i' | 'l' | 't' | 'f' | 'j' | '[' | ']' => 0.28,
        'm' | 'w' | 'M' | 'W' => 0.85,
        _ if character.width() == Some(2) => 1.0,
        _ if character.is_uppercase() => 0.72,
        _ => 0.56,
    }
}

fn height_of(text: &str, room: f32) -> f32 {
    let width: f32 = text.chars().map(width_of).sum();
    (width / (room - RAGGED)).ceil() * LINE
}

impl Excerpt {
    fn height(&self, width: f32) -> f32 {
        let search = self.search.as_ref().map_or(0.0, |search| height_of(search, width - BOX.1));
        let source = height_of(&self.source, width - TICKS - BOX.1 - 2.0).max(LINE);
        BOX.0 + search + source + height_of(&self.text, width - BOX.1)
    }
}

impl Turn {
    /// In one of two columns.
    fn height(&self, width: f32) -> f32 {
        let room = width / 2.0 - 0.3 - BOX.1;
        BOX.0 + LINE + height_of(&self.text, room) + height_of(&self.gaps, room)
    }
}

impl Sheet {
    /// Those of the blocks that a page break never splits, in order.
    fn heights(&self) -> Vec<f32> {
        let width = PAGE.0 / self.size;
        // Bold type is wider.
        let asked = |question: &str| height_of(question, width * 0.9) + 0.3;
        let with_room = |question: &str| asked(question) + RULE * f32::from(self.rules);
        let title = height_of(&self.claim, width * 0.85 / TITLE_SIZE) * TITLE_SIZE;
        let guide = &self.guide;

        let mut heights = vec![
            2.5 + title + height_of(&self.provenance, width) + with_room(&guide.claim.question),
            HEADING + asked(&guide.first_vote.question) + LINE,
            HEADING + height_of(&guide.evidence.note, width),
        ];
        // A question stays on the same side as the last of what it asks about.
        let (last, others) = self.passages.split_last().unzip();
        heights.extend(others.into_iter().flatten().map(|passage| passage.height(width)));
        let last = last.map_or(LINE, |passage| passage.height(width));
        heights.push(last + height_of(&self.gaps, width) + with_room(&guide.evidence.question));

        for (place, Round { question, finds, turns, .. }) in self.rounds.iter().enumerate() {
            heights.extend(finds.iter().map(|find| find.height(width)));
            let aside = if place == 0 { height_of(self.assigned, width) + 0.6 } else { 0.0 };
            let tallest = turns.iter().map(|turn| turn.height(width)).fold(0.0, f32::max);
            heights.push(aside + HEADING + tallest + with_room(question));
        }
        let footnote = if self.is_shortened { 2.0 * LINE } else { 0.0 };
        heights.push(HEADING + LINE + with_room(&guide.second_vote.question) + footnote);
        heights
    }

    fn fits(&self) -> bool {
        let room = PAGE.1 / self.size;
        let mut sides = 1;
        let mut used = 0.0;
        for height in self.heights() {
            if used + height > room {
                sides += 1;
                used = 0.0;
            }
            used += height;
        }
        sides <= SIDES && used <= room
    }
}

/// Its first whole sentences, and a mark where the rest was.
fn opening(text: &str, characters: usize) -> String {
    if text.chars().count() <= characters {
        return text.into();
    }
    let ends = sentences(text).into_iter().map(|sentence| sentence.end);
    match ends.take_while(|&end| text[..end].chars().count() <= characters).last() {
        Some(end) => format!("{} […]", &text[..end]),
        None => format!("{} […]", shorten(text, characters).trim_end_matches('…')),
    }
}

/// Only a claim or a teacher's questions that fill the sides by themselves can leave it longer.
pub fn to_two_sides(whole: &Sheet) -> Sheet {
    let mut sheet = whole.clone();
    for (size, rules) in SETTINGS {
        sheet.size = size;
        sheet.rules = rules;
        if sheet.fits() {
            return sheet;
        }
    }

    sheet.is_shortened = true;
    for length in TURN_LENGTHS {
        let wholes = whole.rounds.iter().flat_map(|round| &round.turns);
        for (turn, whole) in sheet.rounds.iter_mut().flat_map(|round| &mut round.turns).zip(wholes) {
            turn.text = opening(&whole.text, length);
        }
        if sheet.fits() {
            return sheet;
        }
    }
    for length in PASSAGE_LENGTHS {
        for (passage, whole) in sheet.excerpts_mut().zip(whole.excerpts()) {
            passage.text = opening(&whole.text, length);
        }
        if sheet.fits() {
            return sheet;
        }
    }
    while !sheet.fits() {
        // A find may turn the case, so the first passages give way before any does.
        let last_first = if sheet.passages.len() > 1 { sheet.passages.pop() } else { None };
        let last_find = || sheet.rounds.iter_mut().rev().find_map(|round| round.finds.pop());
        let Some(passage) = last_first.or_else(last_find) else { break };
        sheet.left_out.push(passage.id);
    }
    sheet.left_out.sort_unstable();
    sheet
}
