//! Picks each next token so that a small model writes one short paragraph of whole sentences,
//! cites only passages that exist, and does not repeat what was already said.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;

use super::quoting::Quotations;
use super::sampling::pick;
use super::vocabulary::Vocabulary;
use crate::base::text::{ends_sentence, whole_sentences};
use crate::llm::Request;

/// Only so many of the likeliest tokens are looked at.
const CANDIDATES: usize = 40;
/// Unlikely words are where a small model's inventions start.
const PROBABILITY_FLOOR: f32 = 0.15;
/// A run of this many tokens that was said before counts as a repeat.
const REPEAT: usize = 6;
const REPEAT_PENALTY: f32 = 4.0;
/// Added to the full stop's logit for each token past the length asked for.
const WIND_DOWN: f32 = 0.3;
/// Tokens allowed beyond half as much again as the length asked for, so that a short answer can end its sentence.
const SPARE_TOKENS: usize = 16;
const FULL_STOPS: [&str; 5] = [".", "?", ".\"", "\".", "]."];
const MARKUP: [char; 7] = ['*', '#', '`', '{', '}', '<', '>'];

pub struct Prose {
    vocabulary: Arc<Vocabulary>,
    /// The lead, then the tokens written.
    tokens: Vec<u32>,
    text: String,
    /// Bytes of `text` that were passed on.
    sent: usize,
    written: usize,
    /// The length asked for, in tokens.
    target: usize,
    /// The numbers that may be cited, as they are written.
    citable: Vec<String>,
    said: HashSet<[u32; REPEAT]>,
    may_repeat: bool,
    is_a_phrase: bool,
    is_on_last_sentence: bool,
    /// `None` if no referee waits for each sentence.
    sentence: Option<Sentence>,
}

/// The one that is being written.
#[derive(Clone, Copy, Default)]
struct Sentence {
    /// Its first token's place.
    start: usize,
    written_before: usize,
    is_second_try: bool,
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
            may_repeat: request.may_repeat,
            is_a_phrase: request.is_a_phrase,
            is_on_last_sentence: false,
            sentence: request.referee.as_ref().map(|_| Sentence::default()),
        })
    }

    pub fn hard_limit(&self) -> usize {
        self.target + self.target / 2 + SPARE_TOKENS
    }

    pub fn begin_with(&mut self, lead: &[u32]) {
        for &token in lead {
            self.push(token);
        }
    }

    /// A reason whose first words are given is one sentence. In a second, a small model starts to invent.
    pub fn begin_reason_with(&mut self, lead: &[u32]) {
        self.begin_with(lead);
        self.is_on_last_sentence = !lead.is_empty();
    }

    /// The next token, or `None` when the answer is complete.
    pub fn pick(&self, logits: &[f32], temperature: f32) -> Option<u32> {
        if self.written >= self.hard_limit() {
            return None;
        }
        let at_sentence_end = self.written > 0 && ends_sentence(&self.text);
        let may_close = at_sentence_end || self.written > 0 && self.is_a_phrase;
        // Past the middle, another sentence would overshoot by more than stopping falls short.
        let long_enough = self.is_on_last_sentence || self.written * 5 >= self.target * 3;

        // An option of `None` ends the answer.
        let mut options = Vec::new();
        let mut scores = Vec::new();
        for token in likeliest(logits) {
            let piece = self.vocabulary.piece(token);
            let logit = logits[token as usize];
            let closes = token == self.vocabulary.end || piece.is_empty() || piece.contains('\n');
            // Only the next token shows whether a full stop ended the sentence or sits inside "2.50".
            let begins_needless_sentence = long_enough && piece.starts_with(' ') && !self.is_in_checked_quotation();
            if may_close && closes || at_sentence_end && begins_needless_sentence {
                options.push(None);
                scores.push(logit);
            } else if !closes && self.allows(&piece) {
                options.push(Some(token));
                scores.push(logit + self.adjustment(token, &piece));
            }
        }

        let picked = pick(&scores, temperature, PROBABILITY_FLOOR);
        options.get(picked).copied().flatten()
    }

    pub fn write(&mut self, token: u32) {
        self.push(token);
        self.written += 1;
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn is_quoting(&self) -> bool {
        self.text.matches('"').count() % 2 == 1
    }

    /// A quotation is checked whole, however many sentences it holds.
    fn is_in_checked_quotation(&self) -> bool {
        self.sentence.is_some() && self.is_quoting()
    }

    /// Whether the referee must see a sentence before `next` is written.
    pub fn awaits_referee(&self, next: Option<u32>) -> bool {
        let has_begun = self.sentence.is_some_and(|sentence| self.written > sentence.written_before);
        has_begun && self.ends_sentence_before(next)
    }

    pub fn ends_sentence_before(&self, next: Option<u32>) -> bool {
        let begins_another = |token| self.vocabulary.piece(token).starts_with(' ') && !self.is_quoting();
        ends_sentence(&self.text) && next.is_none_or(begins_another)
    }

    /// Any whole sentences in `words` stand, even if the one that they lead to is tried again.
    pub fn begin_last_sentence(&mut self, words: &[u32]) {
        for &token in words {
            // A lead that is a whole sentence stands too.
            if self.sentence.is_some() && self.ends_sentence_before(Some(token)) {
                self.accept_sentence();
            }
            self.write(token);
        }
        self.is_on_last_sentence = true;
    }

    pub fn is_on_first_sentence(&self) -> bool {
        self.sentence.is_some_and(|sentence| sentence.start == 0)
    }

    pub fn is_on_second_try(&self) -> bool {
        self.sentence.is_some_and(|sentence| sentence.is_second_try)
    }

    pub fn accept_sentence(&mut self) {
        self.sentence = Some(Sentence { start: self.tokens.len(), written_before: self.written, is_second_try: false });
    }

    /// Puts `words` in the place of the last sentence, also at the end of `all_tokens`. Gives the text that is void.
    pub fn try_again(&mut self, words: &str, all_tokens: &mut Vec<u32>) -> Result<String> {
        let sentence = self.sentence.unwrap_or_default();
        let taken_back = self.tokens.split_off(sentence.start);
        let follows_words = taken_back.first().is_some_and(|&first| self.vocabulary.piece(first).starts_with(' '));
        let beginning =
            self.vocabulary.encode(format!("{}{words}", if follows_words { " " } else { "" }).trim_end())?;
        all_tokens.truncate(all_tokens.len() - taken_back.len());
        all_tokens.extend(&beginning);

        let kept = self.decoded();
        let void = self.text.get(kept.len()..self.sent).unwrap_or_default().to_owned();
        self.sent = kept.len().min(self.sent);
        self.text = kept;
        self.written = sentence.written_before;
        self.sentence = Some(Sentence { is_second_try: true, ..sentence });
        beginning.into_iter().for_each(|token| self.write(token));
        Ok(void)
    }

    pub fn those_that_fit(&self, quotations: &[String]) -> Result<Quotations> {
        let mut all = quotations.iter().map(|text| self.vocabulary.encode(text)).collect::<Result<Vec<_>>>()?;
        all.retain(|tokens| self.written + tokens.len() <= self.hard_limit());
        Ok(Quotations::new(all))
    }

    fn allows(&self, piece: &str) -> bool {
        if piece.contains(MARKUP) || piece.contains("http") || piece.contains("www") {
            return false;
        }
        match self.open_citation() {
            Some(number) if piece.starts_with(']') => self.citable.iter().any(|id| id == number),
            Some(number) => {
                let longer = format!("{number}{piece}");
                self.citable.iter().any(|id| id.starts_with(&longer))
            }
            None if piece.contains(']') => false,
            None if piece.contains('[') => piece.ends_with('[') && !self.citable.is_empty(),
            None => true,
        }
    }

    /// What follows a bracket that is not yet closed.
    fn open_citation(&self) -> Option<&str> {
        let (_, after) = self.text.rsplit_once('[')?;
        (!after.contains(']')).then_some(after)
    }

    /// What is added to a token's logit.
    fn adjustment(&self, token: u32, piece: &str) -> f32 {
        if FULL_STOPS.contains(&piece) {
            return self.written.saturating_sub(self.target) as f32 * WIND_DOWN;
        }

        // Steering away inside a name or a number would change a fact, so only plain words are steered.
        let plain_word = piece.strip_prefix(' ').is_some_and(|word| word.starts_with(char::is_lowercase));
        let is_steered = plain_word && !self.is_quoting() && !self.may_repeat;
        if is_steered && self.would_repeat(token) { -REPEAT_PENALTY } else { 0.0 }
    }

    fn would_repeat(&self, token: u32) -> bool {
        let Some(before) = self.tokens.last_chunk::<{ REPEAT - 1 }>() else { return false };
        let mut run = [token; REPEAT];
        run[..before.len()].copy_from_slice(before);
        self.said.contains(&run)
    }

    fn push(&mut self, token: u32) {
        self.tokens.push(token);
        self.said.extend(self.tokens.last_chunk::<REPEAT>());
        self.text = self.decoded();
    }

    fn decoded(&self) -> String {
        self.vocabulary.decode(&self.tokens).trim_start().to_owned()
    }

    /// Text not yet passed on. Half of a character waits for its other half.
    pub fn unsent(&mut self) -> Option<String> {
        let whole_characters = self.text.trim_end_matches(char::REPLACEMENT_CHARACTER);
        let fresh = whole_characters.get(self.sent..).filter(|fresh| !fresh.is_empty())?;
        self.sent += fresh.len();
        Some(fresh.to_owned())
    }

    pub fn finish(self) -> String {
        whole_sentences(&self.text)
    }
}

/// In no particular order.
fn likeliest(logits: &[f32]) -> Vec<u32> {
    let mut tokens: Vec<u32> = (0..logits.len() as u32).collect();
    let kept = CANDIDATES.min(tokens.len() - 1);
    tokens.select_nth_unstable_by(kept, |&first, &second| logits[second as usize].total_cmp(&logits[first as usize]));
    tokens.truncate(kept);
    tokens
}
