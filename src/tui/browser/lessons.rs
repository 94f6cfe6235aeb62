//! The browser in front of a class: lessons come first, with their topics, and nothing shows or finds a verdict.

use ratatui::text::Line;

use super::Browser;
use crate::desk::archive::{Listed, folded};
use crate::tui::home::row;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Rich, plain, rich};

const TOPIC_WIDTH: usize = 12;
const AGE_WIDTH: usize = 4;
const LENGTH_WIDTH: usize = 7;

fn columns(topic: &str, age: &str, length: &str) -> String {
    let topic = plain(topic).line(TOPIC_WIDTH);
    let padding = " ".repeat(TOPIC_WIDTH - topic.width());
    format!(" {topic}{padding} {age:>AGE_WIDTH$} {length:>LENGTH_WIDTH$}")
}

pub fn header(width: usize, theme: &Theme) -> Line<'static> {
    let titles = format!("{}{:>2$}", columns("Topic", "Age", "Length"), "Date", row::created_width(width));
    rich("  Claim", theme.muted).against(&rich(titles, theme.muted), width)
}

impl Browser {
    /// The places of the sessions that have the search's words, in the list's order.
    pub(super) fn lessons(&self) -> Vec<usize> {
        let words = folded(&self.filter.words);
        let passes = |&index: &usize| {
            let listed = &self.sessions[index];
            let topic = self.shelf.card(listed).map_or("", |card| &card.topic);
            let text = folded(&format!("{} {} {topic}", listed.claim(), listed.source.id()));
            words.split_whitespace().all(|word| text.contains(word))
        };
        let mut places: Vec<usize> = (0..self.sessions.len()).filter(passes).collect();
        places.sort_by_cached_key(|&index| self.shelf.rank(&self.sessions[index]));
        places
    }

    fn about(&self, listed: &Listed, theme: &Theme) -> Rich {
        if let Some(card) = self.shelf.card(listed) {
            let age = card.age.map(|age| format!("{age}+")).unwrap_or_default();
            let length = card.minutes.map(|minutes| format!("{minutes} min")).unwrap_or_default();
            return plain(columns(&card.topic, &age, &length));
        }
        let kind = match &listed.summary {
            _ if listed.source.is_sample() => "sample check",
            Some(summary) if summary.signature.is_some() => "your lesson",
            Some(summary) if summary.label().is_some() => "your check",
            _ => "unfinished",
        };
        rich(columns(kind, "", ""), theme.muted)
    }

    pub(super) fn lesson_row(&self, listed: &Listed, selected: bool, width: usize, theme: &Theme) -> Line<'static> {
        let date = listed.shown_summary().map(|summary| row::created(summary, width)).unwrap_or_default();
        let date = format!("{date:>0$}", row::created_width(width));
        row::claim(listed, selected, theme).against(&self.about(listed, theme).and(date, theme.muted), width)
    }
}
