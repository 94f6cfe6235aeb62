//! How each of the two views shares the window out among its panes.

pub mod debate;
pub mod verdict;

use ratatui::layout::{Margin, Rect};

use super::canvas::Canvas;
use super::header;
use crate::tui::chrome::put;

/// Text outside a frame stands one column in from each side.
pub const INSET: Margin = Margin::new(1, 0);

/// The status line is set into the bottom of the frames that fill `area`.
fn draw_status(canvas: &mut Canvas<'_, '_>, area: Rect) {
    let last_row = Rect { y: area.bottom().saturating_sub(1), height: area.height.min(1), ..area };
    let place = last_row.inner(INSET);
    put(canvas.frame, place, [header::status(canvas.painter, place.width.into()).right_aligned()]);
}
