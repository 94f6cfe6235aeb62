//! What the debates of an evaluation did: what the teams found, and how their sentences stood up.

use serde::Serialize;

use super::Record;
use crate::base::text::words;
use crate::session::{Check, Entry, Support};

#[derive(Default, Serialize)]
pub struct Debates {
    /// In all the ledgers, with those that the teams found.
    passages: usize,
    finds: usize,
    /// Finds that are the claim's own evidence.
    own_finds: usize,
    /// Claims of whose own evidence the first search missed some.
    missed: usize,
    /// Those of them for which a team found some of the rest.
    recovered: usize,
    sentences: Sentences,
}

#[derive(Default, Serialize)]
struct Sentences {
    borne_out: usize,
    not_in_passage: usize,
    contradicted: usize,
    no_claim: usize,
}

impl Debates {
    pub fn add(&mut self, record: &Record, check: &Check) {
        let wording = |text: &str| words(text).join(" ");
        let own: Vec<String> = record.evidence.iter().map(|document| wording(&document.text)).collect();
        let is_from = |entry: &Entry, document: &String| document.contains(&wording(&entry.passage.source.text));
        let (finds, first): (Vec<&Entry>, Vec<&Entry>) =
            check.ledger.entries().iter().partition(|entry| entry.found_by().is_some());
        let is_among = |entries: &[&Entry], document: &String| entries.iter().any(|entry| is_from(entry, document));
        let missed: Vec<&String> = own.iter().filter(|document| !is_among(&first, document)).collect();

        self.passages += check.ledger.len();
        self.finds += finds.len();
        self.own_finds += finds.iter().filter(|entry| own.iter().any(|document| is_from(entry, document))).count();
        self.missed += usize::from(!missed.is_empty());
        self.recovered += usize::from(missed.iter().any(|document| is_among(&finds, document)));
        for sentence in check.turns().flat_map(|(.., speech)| &speech.sentences) {
            *self.sentences.count_of(sentence.check) += 1;
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { passages, finds, own_finds, missed, recovered, sentences } = self;
        let Sentences { borne_out, not_in_passage, contradicted, no_claim } = sentences;
        let mut lines = Vec::new();
        if *finds > 0 {
            lines.push(format!("The teams found {finds} of {passages} passages; {own_finds} were the claims' own."));
            lines.push(format!(
                "The first search missed own evidence of {missed} claims; a team found some for {recovered}."
            ));
        }
        if borne_out + not_in_passage + contradicted + no_claim > 0 {
            lines.push(format!(
                "The turns' sentences: {borne_out} borne out, {not_in_passage} not in the passage, \
                {contradicted} contradicted, {no_claim} with no claim."
            ));
        }
        lines
    }
}

impl Sentences {
    fn count_of(&mut self, support: Support) -> &mut usize {
        match support {
            Support::BorneOut => &mut self.borne_out,
            Support::NotInPassage => &mut self.not_in_passage,
            Support::Contradicted => &mut self.contradicted,
            Support::NoClaim => &mut self.no_claim,
        }
    }
}
