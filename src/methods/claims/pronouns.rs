//! Puts a name in place of a pronoun that points outside its sentence, so that the sentence can be checked alone.
//!
//! The chat model says what the pronoun stands for. Code takes its answer only if those very words came earlier.

use std::ops::Range;
use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde_json::json;

use super::Statement;
use crate::base::text::{QUOTATION_MARKS, capitalise, is_among, pattern};
use crate::evidence::keywords::keywords;
use crate::evidence::speech::is_in_quotation;
use crate::llm::{Priority, Request};
use crate::methods::Ask;
use crate::methods::prompts::Prompts;
use crate::session::Check;

const MOST_WORDS: usize = 8;
/// How a first-person form reads once its speaker is named, who stands for the tilde.
const FIRST_PERSON: [(&str, &str); 9] = [
    ("I am", "~ is"),
    ("I'm", "~ is"),
    ("I have", "~ has"),
    ("I've", "~ has"),
    ("I'll", "~ will"),
    ("I do", "~ does"),
    ("I don't", "~ doesn't"),
    ("my", "~'s"),
    ("I", "~"),
];

/// It opens the sentence, perhaps after a phrase of time or place, or else it says who spoke a quotation.
static LOOSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?x) ^ (?: (?:But|And|Yet|So|Then|Now|However,|Today,?) \  | (?:In|On|Since|Last|This|By|At|From|Between|Over|Under) \ [^,"“]{1,30}?,?\  )?
              (?<opening> (?i: he | she | they | it | we | his | her | their | its | our ) ) \b
          | [,.]["”]\ (?<speaking> he | she | they ) \ (?:said|says|added|told|wrote)"#,
    )
});
/// The "it" of "it is clear that" stands for nothing.
static EMPTY_IT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^it(?:['’]s| is| was| would be| seems| takes| took) (?:\w+ ){0,3}(?:that|whether|time|since)\b|^it(?:['’]s| is| was) (?:\w+ )?(?:hard|easy|illegal|legal|wrong|important|\w+ble|\w+er) (?:to|for)\b",
    )
});
static TITLED_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:Mr|Mrs|Ms|Dr|Prof|Mayor|President|Senator|Governor|Minister|Councillor|Judge)\.?(?: \p{Lu}[\w'’-]+){1,3}",
    )
});
/// It may as well be a place's. Then the pronoun is left to the model.
static FULL_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\p{Lu}\p{Ll}[\w'’-]*(?: \p{Lu}\p{Ll}[\w'’-]*)+"));
static FIRST_PERSON_FORM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:I(?: am| have| don['’]t| do|['’]m|['’]ve|['’]ll)?|[Mm]y)\b"));

impl Statement {
    /// Where it has a pronoun that only the text before it can explain.
    pub fn loose_pronoun(&self) -> Option<Range<usize>> {
        let found = LOOSE.captures(&self.text).filter(|_| !self.before.is_empty())?;
        let place = found.name("opening").or(found.name("speaking"))?.range();
        let is_a_name = self.text[place.clone()].len() > 1 && !self.text[place.clone()].contains(char::is_lowercase);
        (!is_a_name && !EMPTY_IT.is_match(&self.text[place.start..])).then_some(place)
    }

    /// What can be done with no model: "I" is the speaker, and "he" or "she" the one person named so far.
    pub fn plainly_resolved(&self) -> String {
        let is_personal = |place: &Range<usize>| is_among(&self.text[place.clone()].to_lowercase(), "he she his her");
        let names: Vec<&str> = TITLED_NAME.find_iter(&self.before).map(|name| name.as_str()).collect();
        let surname = |name: &str| name.rsplit(' ').next().map(String::from);
        let everyone = || names.iter().copied().chain(FULL_NAME.find_iter(&self.before).map(|name| name.as_str()));
        let only_name = names.first().filter(|first| everyone().all(|name| surname(name) == surname(first)));
        // No one calls themselves "he".
        let only_name = only_name.filter(|name| self.speaker.as_deref().and_then(surname) != surname(name));
        match self.loose_pronoun().filter(is_personal).zip(only_name) {
            Some((place, name)) => self.with(place, name),
            None => self.with_speaker(&self.text),
        }
    }

    /// `None` if the model's answer is not to be found in the text.
    pub async fn resolved(&self, prompts: &Prompts, ask: &dyn Ask) -> Result<Option<String>> {
        let Some(place) = self.loose_pronoun() else { return Ok(None) };
        let values = json!({"before": self.before, "sentence": self.text, "pronoun": self.text[place.clone()]});
        let request = prompts.request(&prompts.tasks.referent, &Check::default(), values)?;
        let lead = request.lead.clone();
        let reply = ask.quietly(Request { priority: Priority::Watched, may_repeat: true, ..request }).await?;
        let answer = reply.text.strip_prefix(&lead).unwrap_or(&reply.text);
        Ok(self.as_written_before(answer).map(|name| self.with(place, &name)))
    }

    /// The name that `answer` starts with, in the earlier text's own letters.
    fn as_written_before(&self, answer: &str) -> Option<String> {
        let answer = answer.replace(QUOTATION_MARKS, "");
        let words: Vec<&str> =
            answer.split([',', '(', '\n']).next()?.trim_end_matches(['.', '…', ' ']).split_whitespace().collect();
        let name = words.join(" ");
        let has_article = words.first().is_some_and(|word| word.eq_ignore_ascii_case("the"));
        let bare = if has_article { words[1..].join(" ") } else { name };
        if words.len() > MOST_WORDS || keywords(&bare).is_empty() {
            return None;
        }
        let written = pattern(&format!(r"(?i)\b{}(?:\W|$)", regex::escape(&bare))).find(&self.before)?;
        let written = self.before.get(written.start()..written.start() + bare.len())?;
        Some(if has_article { format!("the {written}") } else { written.into() })
    }

    fn with(&self, place: Range<usize>, name: &str) -> String {
        let pronoun = self.text[place.clone()].to_lowercase();
        let mark = match () {
            _ if !is_among(&pronoun, "his her their its our") => "",
            _ if name.ends_with('s') => "'",
            _ => "'s",
        };
        // Only "'s" can follow a noun as it does a pronoun.
        let rest = [("'ve ", " have "), ("'re ", " are "), ("'ll ", " will ")].iter().find_map(|(short, long)| {
            Some(format!("{long}{}", self.text[place.end..].replacen('’', "'", 1).strip_prefix(short)?))
        });
        let rest = rest.unwrap_or_else(|| self.text[place.end..].into());
        self.with_speaker(&capitalise(&format!("{}{name}{mark}{rest}", &self.text[..place.start])))
    }

    /// Only the first such form is replaced, and none within a quotation, which may be someone else's.
    fn with_speaker(&self, text: &str) -> String {
        let is_own = |form: &regex::Match<'_>| {
            !is_in_quotation(&text[..form.start()]) && !text[..form.start()].ends_with("War ")
        };
        let Some((speaker, form)) = self.speaker.as_ref().zip(FIRST_PERSON_FORM.find_iter(text).find(is_own)) else {
            return text.into();
        };
        let written = form.as_str().replace('’', "'");
        let (_, named) = FIRST_PERSON.iter().find(|(own, _)| own.eq_ignore_ascii_case(&written)).unwrap_or(&("", "~"));
        format!("{}{}{}", &text[..form.start()], named.replace('~', speaker), &text[form.end()..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statement(before: &str, text: &str) -> Statement {
        Statement { text: text.into(), before: before.into(), speaker: Some("Ana Quill".into()) }
    }

    #[test]
    fn with_no_model_only_a_plain_case_is_resolved() {
        let cases = [
            ("Mayor Tom Roe spoke.", "In 2024, he cut fares.", "In 2024, Mayor Tom Roe cut fares."),
            ("Dr Ito spoke.", "Her clinic saw 900 patients.", "Dr Ito's clinic saw 900 patients."),
            ("Mayor Roe met Dr Ito.", "He cut fares.", "He cut fares."),
            ("Mayor Roe spoke. My opponent, Bo Chan, ran it.", "He cut fares.", "He cut fares."),
            ("Speech by Mayor Ana Quill", "She cut fares.", "She cut fares."),
            ("", "I’ve built 400 homes.", "Ana Quill has built 400 homes."),
            ("", "Roe said “I built it”.", "Roe said “I built it”."),
        ];
        for (before, text, expected) in cases {
            assert_eq!(statement(before, text).plainly_resolved(), expected);
        }
    }

    #[test]
    fn a_pronoun_that_its_own_sentence_explains_or_that_stands_for_nothing_is_left() {
        for text in ["The council said it had no money.", "It is clear that fares rose.", "IT spending rose."] {
            assert_eq!(statement("The pool shut.", text).loose_pronoun(), None, "{text}");
        }
    }

    #[test]
    fn a_models_answer_counts_only_if_the_text_has_it() {
        let statement = statement("Esk opened a new Lido in May.", "It cost $2m.");
        assert_eq!(statement.as_written_before(" \"the new lido\", which opened.").as_deref(), Some("the new Lido"));
        for answer in ["the old library", "it", "the", ""] {
            assert_eq!(statement.as_written_before(answer), None, "{answer}");
        }
    }
}
