//! All that a provider is told of a query.

use jiff::civil::Date;
use serde::Serialize;

use crate::base::day::Day;
use crate::base::language::Language;
use crate::base::text::{QUOTATION_MARKS, calm, shorten};
use crate::evidence::keywords::search_words;
use crate::evidence::{Purpose, Query};

const MAX_KEYWORDS: usize = 12;
const MAX_KEYWORD_CHARACTERS: usize = 24;
/// Within every engine's limit.
const MAX_SENTENCE_WORDS: usize = 40;
const MAX_SENTENCE_CHARACTERS: usize = 350;

#[derive(Serialize)]
pub struct Terms {
    /// For an engine that reads sentences. It has no quotes, dashes or `word:`, which engines take for operators.
    pub sentence: String,
    /// For one that matches words.
    pub keywords: Vec<String>,
    pub until: Option<Date>,
    pub language: Language,
    pub purpose: Purpose,
}

impl Terms {
    pub fn of(query: &Query) -> Self {
        let text = calm(&query.text).replace(QUOTATION_MARKS, "").replace([':', '|', '*'], " ");
        let words = text
            .split_whitespace()
            .map(|word| word.trim_start_matches(['-', '+', '~']))
            .filter(|word| !word.is_empty());
        let words =
            words.map(|word| if ["OR", "AND", "NOT"].contains(&word) { word.to_lowercase() } else { word.into() });
        let sentence = words.take(MAX_SENTENCE_WORDS).collect::<Vec<_>>().join(" ");

        let mut keywords = search_words(&sentence, query.language);
        keywords.retain(|word| word.chars().count() <= MAX_KEYWORD_CHARACTERS);
        keywords.truncate(MAX_KEYWORDS);
        Self {
            sentence: shorten(&sentence, MAX_SENTENCE_CHARACTERS).trim_end_matches('…').into(),
            keywords,
            until: query.until.map(Day::last),
            language: query.language,
            purpose: query.purpose,
        }
    }

    /// The language's code of two letters. English stands in for one that could not be told.
    pub fn code(&self) -> &'static str {
        self.language.code().unwrap_or("en")
    }
}
