//! Which sessions a list shows.

use jiff::civil::Date;

use super::Listed;
use crate::session::{Ending, Label};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// Each must be in the claim, the id or the verdict.
    pub words: String,
    pub standing: Option<Standing>,
    pub since: Option<Date>,
    pub until: Option<Date>,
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

impl Filter {
    /// A sample's verdict is never matched, so that no list gives a lesson away.
    pub fn passes(&self, listed: &Listed) -> bool {
        let summary = listed.summary.as_ref().filter(|_| !listed.source.is_sample());
        let signature = summary.and_then(|summary| summary.signature.as_ref());
        let suggested = summary
            .and_then(|summary| if let Some(Ending::Finished { label }) = summary.ending { Some(label) } else { None });
        let label = signature.map(|signature| signature.label).or(suggested);
        let stands = |standing: Standing| match standing {
            Standing::True => label == Some(Label::True),
            Standing::False => label == Some(Label::False),
            Standing::Mixed => label == Some(Label::Mixed),
            Standing::Unproven => label == Some(Label::Unproven),
            Standing::Signed => signature.is_some(),
            Standing::Unsigned => signature.is_none() && suggested.is_some(),
            Standing::Unfinished => summary.is_some() && suggested.is_none(),
        };
        let day = || summary.map(|summary| crate::report::wording::day(summary.created));
        let text = || {
            let signed = signature.map_or(String::new(), |signature| {
                format!("{} {}", signature.rating, signature.note.as_deref().unwrap_or_default())
            });
            format!("{} {} {} {signed}", listed.claim(), listed.source.id(), listed.shown_result()).to_lowercase()
        };
        self.standing.is_none_or(stands)
            && self.since.is_none_or(|since| day().is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| day().is_some_and(|day| day <= until))
            && self.words.to_lowercase().split_whitespace().all(|word| text().contains(word))
    }
}
