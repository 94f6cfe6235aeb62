//! The text area counts in code points. This keeps its cursor, and what it deletes, to whole characters as people
//! see them: an emoji of several parts, a flag, or a letter with its accents.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use tui_textarea::{CursorMove, DataCursor, TextArea};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The grapheme that holds the code point at `column` of the cursor's line, and the column that it starts at.
fn grapheme_at(area: &TextArea<'_>, column: usize) -> Option<(usize, String)> {
    let mut start = 0;
    for grapheme in area.lines()[area.cursor().0].graphemes(true) {
        let end = start + grapheme.chars().count();
        if column < end {
            return Some((start, grapheme.into()));
        }
        start = end;
    }
    None
}

/// The column of the code point that `key` would delete, if it deletes just one within the line.
fn doomed(area: &TextArea<'_>, key: KeyEvent) -> Option<usize> {
    let DataCursor(_, column) = area.cursor();
    match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        _ if area.is_selecting() => None,
        (KeyCode::Backspace, KeyModifiers::NONE) | (KeyCode::Char('h'), KeyModifiers::CONTROL) => column.checked_sub(1),
        (KeyCode::Delete, KeyModifiers::NONE) | (KeyCode::Char('d'), KeyModifiers::CONTROL) => Some(column),
        _ => None,
    }
}

/// Takes the cursor to `column` of its line, and any selection with it.
fn move_to(area: &mut TextArea<'_>, column: usize) {
    let DataCursor(_, from) = area.cursor();
    let direction = if column > from { CursorMove::Forward } else { CursorMove::Back };
    for _ in 0..column.abs_diff(from) {
        if area.cursor().1 != column {
            area.move_cursor(direction);
        }
    }
}

/// Whether the text changed.
pub fn input(area: &mut TextArea<'_>, key: KeyEvent) -> bool {
    if let Some((start, grapheme)) = doomed(area, key).and_then(|column| grapheme_at(area, column)) {
        move_to(area, start);
        return area.delete_str(grapheme.chars().count());
    }

    let DataCursor(row_before, column_before) = area.cursor();
    let has_changed = area.input(key);
    let DataCursor(row, column) = area.cursor();
    if let Some((start, grapheme)) = grapheme_at(area, column).filter(|(start, _)| *start < column) {
        let went_on = row == row_before && column > column_before;
        move_to(area, if went_on { start + grapheme.chars().count() } else { start });
    }
    has_changed
}

/// The text area draws the code point under its cursor apart from the rest of its grapheme. So such a grapheme is laid
/// out as one code point of its width, and then written into that cell.
pub fn draw(area: &TextArea<'_>, place: Rect, buffer: &mut Buffer) {
    let under_cursor = grapheme_at(area, area.cursor().1).filter(|_| area.mask_char().is_none());
    let Some((_, grapheme)) = under_cursor.filter(|(_, grapheme)| grapheme.chars().count() > 1) else {
        return area.render(place, buffer);
    };
    // Drawing is what scrolls it.
    area.render(place, &mut Buffer::empty(place));

    let mut stand_in = area.clone();
    stand_in.cancel_selection();
    stand_in.delete_str(grapheme.chars().count());
    stand_in.insert_char(if grapheme.width() > 1 { '口' } else { 'o' });
    stand_in.move_cursor(CursorMove::Back);
    stand_in.render(place, buffer);

    let cursor = stand_in.screen_cursor();
    let (top, left) = stand_in.scroll_offset();
    let x = place.x + (cursor.col as u16).saturating_sub(left);
    let y = place.y + (cursor.row as u16).saturating_sub(top);
    if let Some(cell) = buffer.cell_mut((x, y)) {
        cell.set_symbol(&grapheme);
    }
}
