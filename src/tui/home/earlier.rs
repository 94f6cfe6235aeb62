//! "Already checked": the sessions and fact-checks whose claims are worded like the headline that is being typed.
//!
//! It goes by words alone, so it needs no model and sends nothing. Each match is shown with its own claim, as its
//! verdict may not hold for this one.

use std::collections::HashSet;

use ratatui::text::Line;

use super::row;
use crate::base::text::{one_line, shorten, words};
use crate::check::MAX_CLAIM_CHARACTERS;
use crate::desk::archive::{Listed, Source};
use crate::evidence::keywords::{coverage, stems};
use crate::session::FactCheck;
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, plain, rich};

const MOST_SHOWN: usize = 2;
/// With fewer keywords than this, a headline must have all of a claim's.
const FEWEST_KEYWORDS: usize = 3;
/// The share of the headline's keywords that a claim must have.
const ALIKE: f32 = 0.7;

#[derive(Clone, Debug)]
pub enum Match {
    Session(Listed),
    Published(FactCheck),
}

#[derive(Default)]
pub struct Earlier {
    /// The headline that `matches` are for.
    headline: String,
    matches: Vec<Match>,
    /// One look-up runs at a time, so fast typing does not queue them.
    is_looking: bool,
    is_stale: bool,
}

impl Match {
    fn claim(&self) -> String {
        match self {
            Self::Session(listed) => listed.claim(),
            Self::Published(check) => check.claim.clone(),
        }
    }

    fn line(&self, headline: &str, width: usize, theme: &Theme) -> Line<'static> {
        let is_same = words(&self.claim()) == words(headline);
        let lead = rich(if is_same { "Already checked: " } else { "Already checked? " }, theme.warning.bold());
        let outcome = match self {
            Self::Session(listed) => row::aside(listed, width, theme),
            Self::Published(check) => {
                let style = check.label.map_or(theme.muted, |label| theme.label(label));
                let by = rich(format!(" {} ", shorten(&check.publisher, width / 4)), theme.muted);
                by.and(shorten(&check.rating, width / 6), style)
            }
        };
        lead.join(plain(self.claim())).against(&outcome, width)
    }
}

/// `None` if they are not alike.
fn likeness(typed: &HashSet<String>, claim: &str) -> Option<f32> {
    let theirs = stems(claim);
    let [of_typed, of_theirs] = [coverage(typed, &theirs), coverage(&theirs, typed)];
    let is_long_enough = typed.len() >= FEWEST_KEYWORDS || of_theirs >= 1.0;
    (is_long_enough && of_typed >= ALIKE).then_some(of_typed + of_theirs)
}

/// The likest first, and among equals the user's own, newest first. This takes a while if there are many.
pub fn find(headline: &str, sessions: &[Listed], published: Vec<FactCheck>) -> Vec<Match> {
    // A sample has no summary to show, and a check that reached no verdict has no answer to offer.
    let has_answer = |listed: &&Listed| {
        listed.shown_summary().is_some_and(|summary| summary.label().is_some() || summary.signature.is_some())
    };
    let own = sessions.iter().filter(has_answer).cloned().map(Match::Session);

    let typed = stems(headline);
    let scored = |found: Match| Some((likeness(&typed, &found.claim())?, found));
    let mut alike: Vec<(f32, Match)> =
        own.chain(published.into_iter().map(Match::Published)).filter_map(scored).collect();
    alike.sort_by(|(one, _), (other, _)| other.total_cmp(one));

    // A signed session is in the library too.
    let mut seen = HashSet::new();
    let is_new = |found: &Match| {
        let publisher = match found {
            Match::Published(check) if !check.publisher.starts_with("Your desk") => Some(check.publisher.clone()),
            _ => None,
        };
        seen.insert((words(&found.claim()), publisher))
    };
    alike.into_iter().map(|(_, found)| found).filter(is_new).take(MOST_SHOWN).collect()
}

impl Earlier {
    /// The headline, if it must be looked up now.
    pub fn wanted(&mut self, headline: &str) -> Option<String> {
        // An article is not one claim.
        let headline = if headline.chars().count() > MAX_CLAIM_CHARACTERS { String::new() } else { one_line(headline) };
        if headline.is_empty() {
            self.matches.clear();
            self.headline.clear();
        }
        if self.is_looking || headline.is_empty() || (headline == self.headline && !self.is_stale) {
            return None;
        }
        self.is_looking = true;
        self.is_stale = false;
        Some(headline)
    }

    pub fn set(&mut self, headline: String, matches: Vec<Match>) {
        *self = Self { headline, matches, is_looking: false, ..*self };
    }

    /// For when the sessions have changed.
    pub fn look_again(&mut self) {
        self.is_stale = true;
    }

    /// The likest of the user's own.
    pub fn session(&self) -> Option<&Source> {
        self.matches.iter().find_map(|found| match found {
            Match::Session(listed) => Some(&listed.source),
            Match::Published(_) => None,
        })
    }

    pub fn lines(&self, width: usize, theme: &Theme) -> Lines {
        self.matches.iter().map(|found| found.line(&self.headline, width, theme)).collect()
    }
}
