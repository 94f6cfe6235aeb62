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
    (least + 1..=first_try).rev().map(&items).find(|items| total(items) <= height).unwrap_or_else(|| items(least))
}
