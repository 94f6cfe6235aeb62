//! Which sessions a list shows.

use super::Listed;
use super::words::folded;
use crate::base::day::Day;
use crate::session::{Label, Summary};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each must be in the claim, the id or the verdict, or in the rest of a session that was read as searchable.
    pub words: String,
    pub standing: Option<Standing>,
    pub since: Option<Day>,
    pub until: Option<Day>,
}

/// A signed verdict counts in place of the machine's.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Standing {
    True,
    False,
    Mixed,
    Unproven,
    Signed,
    Unsigned,
    Unfinished,
}

impl Standing {
    fn holds_for(self, summary: &Summary) -> bool {
        let signed = summary.signature.as_ref().map(|signature| signature.label);
        let suggested = summary.label();
        let label = signed.or(suggested);
        match self {
            Self::True => label == Some(Label::True),
            Self::False => label == Some(Label::False),
            Self::Mixed => label == Some(Label::Mixed),
            Self::Unproven => label == Some(Label::Unproven),
            Self::Signed => signed.is_some(),
            Self::Unsigned => signed.is_none() && suggested.is_some(),
            Self::Unfinished => suggested.is_none(),
        }
    }
}

impl Filter {
    pub fn passes(&self, listed: &Listed) -> bool {
        let Some(summary) = listed.shown_summary() else {
            let asks_only_for_words = self.standing.is_none() && self.since.is_none() && self.until.is_none();
            return asks_only_for_words && self.has_words(listed);
        };
        let day = Day::of(summary.created);
        self.standing.is_none_or(|standing| standing.holds_for(summary))
            && self.since.is_none_or(|since| !since.is_after(day))
            && self.until.is_none_or(|until| !day.is_after(until))
            && self.has_words(listed)
    }

    fn has_words(&self, listed: &Listed) -> bool {
        self.words_not_shown(listed).iter().all(|word| listed.unseen.place_of(word).is_some())
    }

    /// Those that are not in what a list shows of it.
    fn words_not_shown(&self, listed: &Listed) -> Vec<String> {
        if self.words.is_empty() {
            return Vec::new();
        }
        let mut shown = format!("{} {} {}", listed.claim(), listed.source.id(), listed.shown_result());
        if let Some(signature) = listed.shown_summary().and_then(|summary| summary.signature.as_ref()) {
            shown += &format!(" {} {}", signature.rating, signature.note.as_deref().unwrap_or_default());
        }
        let shown = folded(&shown);
        folded(&self.words).split_whitespace().filter(|word| !shown.contains(word)).map(String::from).collect()
    }
}

impl Listed {
    /// The part in which `filter` found a word that the list does not show, such as `evidence`.
    pub fn found_in(&self, filter: &Filter) -> Option<&'static str> {
        filter.words_not_shown(self).iter().find_map(|word| self.unseen.place_of(word))
    }
}
