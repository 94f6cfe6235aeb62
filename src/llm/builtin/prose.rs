//! Picks each next token so that a small model writes one short paragraph of whole sentences,
//! cites only passages that exist, and does not repeat what was already said.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::job::pick;
use super::vocabulary::Vocabulary;
use crate::base::text::{ends_sentence, whole_sentences};
use crate::llm::Request;

const CANDIDATES: usize = 40;
/// Unlikely words are where a small model's inventions start.
const PROBABILITY_FLOOR: f32 = 0.15;
/// A run of this many tokens that was said before counts as a repeat.
const REPEAT: usize = 6;
const REPEAT_PENALTY: f32 = 4.0;
/// Added to the full stop's logit for each token past the length asked for.
const WIND_DOWN: f32 = 0.3;

pub struct Prose {
    vocabulary: Arc<Vocabulary>,
    /// The lead, then the tokens written.
    tokens: Vec<u32>,
    text: String,
    /// Bytes of `text` that were passed on.
    sent: usize,
    written: usize,
    target: usize,
    /// The numbers that may be cited, as they are written.
    citable: Vec<String>,
    said: HashSet<[u32; REPEAT]>,
}

impl Prose {
    pub fn new(request: &Request, vocabulary: Arc<Vocabulary>) -> Result<Self> {
        let mut said = HashSet::new();
        for text in &request.avoid {
            said.extend(vocabulary.encode(text)?.array_windows::<REPEAT>());
        }
        // Steering away from the evidence's own words would turn a repeated fact into a wrong one.
        for run in vocabulary.encode(&request.context)?.array_windows::<REPEAT>() {
            said.remove(run);
        }
        Ok(Self {
            vocabulary,
            tokens: Vec::new(),
            text: String::new(),
            sent: 0,
            written: 0,
            target: request.tokens,
            citable: request.citable.iter().map(usize::to_string).collect(),
            said,
        })
    }

    pub fn hard_limit(&self) -> usize {
        self.target + self.target / 2 + 16
    }

    pub fn begin_with(&mut self, lead: &[u32]) {
        lead.iter().for_each(|&token| self.push(token));
    }

    /// The next token, or `None` when the answer is complete.
    pub fn next(&mut self, logits: &[f32], temperature: f32) -> Option<u32> {
        if self.written >= self.hard_limit() {
            return None;
        }
        let at_sentence_end = self.written > 0 && ends_sentence(&self.text);
        // Past the middle, another sentence would overshoot by more than stopping falls short.
        let long_enough = self.written * 5 >= self.target * 3;
        let mut ranked: Vec<u32> = (0..logits.len() as u32).collect();
        let kept = CANDIDATES.min(ranked.len() - 1);
        ranked.select_nth_unstable_by(kept, |&a, &b| logits[b as usize].total_cmp(&logits[a as usize]));

        let (mut options, mut scores) = (Vec::new(), Vec::new());
        for &token in &ranked[..kept] {
            let piece = self.vocabulary.piece(token);
            let closes = token == self.vocabulary.end || piece.is_empty() || piece.contains('\n');
            // Only the next token shows whether a full stop ended the sentence or sits inside "2.50".
            let stops = at_sentence_end && (closes || long_enough && piece.starts_with(' '));
            if stops || !closes && self.allows(&piece) {
                options.push((!stops).then_some(token));
                scores.push(logits[token as usize] + if stops { 0.0 } else { self.adjustment(token, &piece) });
            }
        }
        let token = options.get(pick(&scores, temperature, PROBABILITY_FLOOR)).copied().flatten()?;
        self.push(token);
        self.written += 1;
        Some(token)
    }

    fn allows(&self, piece: &str) -> bool {
        if piece.contains(['*', '#', '`', '{', '}', '<', '>']) || piece.contains("http") || piece.contains("www") {
            return false;
        }
        let open = self.text.rsplit_once('[').map(|(_, after)| after).filter(|after| !after.contains(']'));
        match open {
            Some(number) if piece.starts_with(']') => self.citable.iter().any(|id| id == number),
            Some(number) => self.citable.iter().any(|id| id.starts_with(&format!("{number}{piece}"))),
            None => !piece.contains(']') && (!piece.contains('[') || !self.citable.is_empty() && piece.ends_with('[')),
        }
    }

    fn adjustment(&self, token: u32, piece: &str) -> f32 {
        if matches!(piece, "." | "?" | ".\"" | "\"." | "].") {
            return self.written.saturating_sub(self.target) as f32 * WIND_DOWN;
        }
        // Steering away inside a name or a number would change a fact, so only plain words are steered.
        let plain_word = piece.strip_prefix(' ').is_some_and(|word| word.starts_with(char::is_lowercase));
        let run = self
            .tokens
            .last_chunk::<{ REPEAT - 1 }>()
            .map(|before| std::array::from_fn(|at| before.get(at).copied().unwrap_or(token)));
        let quoting = self.text.matches('"').count() % 2 == 1;
        if plain_word && !quoting && run.is_some_and(|run: [u32; REPEAT]| self.said.contains(&run)) {
            -REPEAT_PENALTY
        } else {
            0.0
        }
    }

    fn push(&mut self, token: u32) {
        self.tokens.push(token);
        self.said.extend(self.tokens.last_chunk::<REPEAT>());
        self.text = self.vocabulary.decode(&self.tokens).trim_start().to_owned();
    }

    /// Text not yet passed on. Half of a character waits for its other half.
    pub fn unsent(&mut self) -> Option<String> {
        let fresh = self.text.trim_end_matches('\u{FFFD}').get(self.sent..).filter(|fresh| !fresh.is_empty())?;
        self.sent += fresh.len();
        Some(fresh.to_owned())
    }

    pub fn finish(self) -> String {
        whole_sentences(&self.text)
    }
}
