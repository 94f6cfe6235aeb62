//! Checks one text's sentences while it is being written.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;

use super::toolkit::Toolkit;
use crate::base::log::Logged;
use crate::llm::{self, Priority, Request};
use crate::methods::exhibits::{is_usable, quotable};
use crate::methods::scrutiny::{Scrutineer, is_question, unwrapped};
use crate::session::citations::{cited, first_cited};
use crate::session::{Check, PassageId, Sentence};

pub struct Referee {
    toolkit: Arc<Toolkit>,
    /// As the writer saw it.
    check: Check,
    /// The passages that the prompt has the writer speak of.
    assigned: Vec<PassageId>,
    /// How its last sentence must begin.
    then: String,
    /// It is a turn, a team's answer or the report, and no second opinion.
    is_debating: bool,
}

impl Referee {
    /// `None` in a language that the entailment model cannot read.
    pub fn new(toolkit: &Arc<Toolkit>, check: &Check, request: &Request) -> Option<Arc<Self>> {
        let can_read = toolkit.readers.entailment.is_some() && toolkit.analyst.knows(check.claim.language);
        let given = [&request.lead, &request.then].into_iter().chain(request.choices.iter().map(|choice| &choice.then));
        let assigned = given.flat_map(|words| cited(words)).collect();
        let then = request.then.clone();
        let is_debating = request.priority == Priority::Watched;
        let toolkit = Arc::clone(toolkit);
        can_read.then(|| Arc::new(Self { toolkit, check: check.clone(), assigned, then, is_debating }))
    }

    fn scrutineer(&self) -> Scrutineer<'_> {
        Scrutineer { check: &self.check, readers: &self.toolkit.readers }
    }

    fn read(&self, text: &str) -> Result<Vec<Sentence>> {
        self.scrutineer().sentences(unwrapped(text))
    }

    pub async fn sentences(self: &Arc<Self>, text: String) -> Result<Vec<Sentence>> {
        let referee = Arc::clone(self);
        tokio::task::spawn_blocking(move || referee.read(&text)).await?
    }
}

impl llm::Referee for Referee {
    /// A failure here comes again, and is reported, when the whole text is checked.
    fn objection(&self, text: &str) -> Option<String> {
        // A second try is a statement, and the other team is waiting for a question.
        let mut sentences = self.read(text).ok()?;
        let failed = sentences.pop().filter(|last| last.check.fails() && !is_question(&last.text))?;
        let assigned = first_cited(&failed.text).filter(|id| self.assigned.contains(id));
        // Another passage in the place of a team's comment on its own would make the other team's case.
        let is_a_comment = assigned.is_none() && !self.then.is_empty() && failed.text.starts_with(&self.then);
        if is_a_comment && sentences.iter().any(|earlier| !earlier.against.is_empty()) {
            return Some(String::new());
        }
        // Not one that it chose to cite, since a small model often gives the wrong number.
        let likest = || {
            let ranked = self.scrutineer().ranked_by_likeness(&failed.text).ok()?;
            ranked.into_iter().find(|entry| is_usable(&entry.passage)).map(|entry| entry.id)
        };
        let passage = assigned.or_else(likest);
        // With nothing new to speak of, a second try could only guess, or say the same again.
        let was_told = |id| self.is_debating && sentences.iter().any(|earlier| earlier.against.contains(&id));
        if !sentences.is_empty() && passage.is_none_or(was_told) {
            return Some(String::new());
        }
        let words = self.toolkit.prompts.second_try(passage, assigned.is_some(), self.is_debating, &self.check);
        let words = words.or_log("word a second try")?;
        Some(words).filter(|words| !words.is_empty())
    }

    fn quotations(&self, words: &str) -> Vec<String> {
        let passage = cited(words).first().and_then(|&id| self.check.ledger.get(id)).filter(|_| words.ends_with('"'));
        let stretches = passage.into_iter().flat_map(|entry| quotable(&entry.passage.source.text));
        stretches.map(|stretch| stretch + "\"").collect()
    }
}

/// Its check holds the claim, which no log may.
impl fmt::Debug for Referee {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Referee")
    }
}
