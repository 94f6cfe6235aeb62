//! What each pane lists. The view frames and scrolls them.

pub mod debate;
pub mod evidence;
pub mod fact_agent;
pub mod roe;
pub mod verdict;

use super::Target;
use crate::tui::wrap::Lines;

pub struct Item {
    pub target: Target,
    pub lines: Lines,
}

/// The most lines for each item's text, up to `most`, with which all items fit in `height`. At least `least`.
fn fitted(height: usize, least: usize, most: usize, items: impl Fn(usize) -> Vec<Item>) -> Vec<Item> {
    let roomy = items(most);
    let total = |items: &[Item]| items.iter().map(|item| item.lines.len()).sum::<usize>();
    if total(&roomy) <= height {
        return roomy;
    }
    let first_try = (height / roomy.len().max(1) + 1).min(most);
    let room = (least + 1..=first_try).rfind(|&room| total(&items(room)) <= height).unwrap_or(least);
    // Lines left over go to the first items.
    let mut chosen = items(room);
    for (index, taller) in items(room + 1).into_iter().enumerate() {
        if total(&chosen) + taller.lines.len() <= height + chosen[index].lines.len() {
            chosen[index] = taller;
        }
    }
    chosen
}
