//! Text in letters large enough to be read from the back of a room.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use tui_big_text::{BigText, PixelSize};

use super::capitals;
use crate::tui::wrap::{Lines, plain, rich};

/// The cells that one large letter takes, each way.
const LETTER: usize = 4;

/// The fonts have only plain marks.
fn plainly_marked(text: &str) -> String {
    text.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace(['–', '—'], "-").replace('…', "...")
}

/// As large as fits, with no word cut. Otherwise in bold.
pub fn large(text: &str, style: Style, width: usize, height: usize) -> Lines {
    let big = widest(&plainly_marked(text), style, width, height).or_else(|| narrow(text, style, width, height));
    big.unwrap_or_else(|| rich(text, style.bold()).wrap(width))
}

/// `None` if the font lacks one of its letters, or it does not fit.
pub fn narrow(text: &str, style: Style, width: usize, height: usize) -> Option<Lines> {
    let lines = capitals::lines(&plainly_marked(text), width).filter(|lines| lines.len() <= height)?;
    Some(lines.into_iter().map(|line| rich(line, style).line(width)).collect())
}

fn widest(text: &str, style: Style, width: usize, height: usize) -> Option<Lines> {
    let letters_across = width / LETTER;
    let rows = plain(text).wrap(letters_across);
    let needed = rows.len() * LETTER;

    let cuts_a_word = text.split(' ').any(|word| word.len() > letters_across);
    if !text.is_ascii() || needed > height || cuts_a_word || width == 0 {
        return None;
    }

    let area = Rect::new(0, 0, width as u16, needed as u16);
    let mut buffer = Buffer::empty(area);
    let letters = BigText::builder().pixel_size(PixelSize::Quadrant).lines(rows).build();
    letters.render(area, &mut buffer);

    let mut lines = Vec::new();
    // The font's capitals touch the line above.
    if needed < height {
        lines.push(Line::default());
    }
    for cells in buffer.content.chunks(width) {
        let symbols: String = cells.iter().map(|cell| cell.symbol()).collect();
        lines.push(rich(symbols, style).line(width));
    }
    Some(lines)
}
