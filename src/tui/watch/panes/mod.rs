//! What each pane lists. The canvas frames and scrolls them.

pub mod debate;
pub mod evidence;
pub mod fact_agent;
pub mod opinions;
pub mod roe;
pub mod ruling;
pub mod tally;
pub mod verdict;
pub mod weighed;

use super::Target;
use super::paint::Painter;
use crate::session::Step;
use crate::tui::wrap::Lines;

pub struct Item {
    pub target: Target,
    pub lines: Lines,
}

impl Item {
    pub fn of_step(step: Step, lines: Lines) -> Self {
        Self { target: Target::Step(step), lines }
    }
}

pub fn height_of(items: &[Item]) -> usize {
    items.iter().map(|item| item.lines.len()).sum()
}

/// For a second opinion that has not begun: what it will do.
fn promise(painter: Painter<'_>, step: Step, words: &str) -> Item {
    let words = if painter.check.ending.is_some() { "It did not run." } else { words };
    Item::of_step(step, painter.muted(words))
}

/// The items at their fullest that fit in `height`. `items` is given the lines for each text, from 1 up to `most`.
fn fitted(height: usize, most: usize, items: impl Fn(usize) -> Vec<Item>) -> Vec<Item> {
    let fullest = items(most);
    if height_of(&fullest) <= height {
        return fullest;
    }

    let even_share = height / fullest.len().max(1);
    let first_try = (even_share + 1).min(most);
    let fits = |&room: &usize| height_of(&items(room)) <= height;
    let room = (2..=first_try).rfind(fits).unwrap_or(1);

    // Lines left over go to the first items.
    let mut chosen = items(room);
    for (index, taller) in items(room + 1).into_iter().enumerate() {
        let others = height_of(&chosen) - chosen[index].lines.len();
        if others + taller.lines.len() <= height {
            chosen[index] = taller;
        }
    }
    chosen
}
