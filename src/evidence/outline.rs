//! The headings that a paragraph stands under.
//!
//! Only one that its file marks as a heading reaches past its first paragraph. A line that just looks like one may be
//! a byline or a label, and would lend its name to all that follows.

/// A longer heading is a statement of its own, and is not repeated.
const MOST_WORDS: usize = 8;
const MOST_BYTES: usize = 100;

#[derive(Default)]
pub struct Outline(Vec<(u32, String)>);

impl Outline {
    /// A heading of no known level may end any section.
    pub fn enter(&mut self, heading: &str, level: Option<u32>) {
        self.0.retain(|(open, _)| Some(*open) < level);
        let is_short = heading.split(' ').count() <= MOST_WORDS && heading.len() <= MOST_BYTES;
        self.0.extend(level.filter(|_| is_short).map(|level| (level, heading.into())));
    }

    /// The highest first.
    pub fn headings(&self) -> Vec<String> {
        self.0.iter().map(|(_, heading)| heading.clone()).collect()
    }
}
