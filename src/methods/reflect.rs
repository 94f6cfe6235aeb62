//! RoE's learning half: from a wrong analysis and a right one to an experience that names no entity.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prompts::{Prompts, Style};
use super::{Ask, offer_unproven_only_with_evidence, opinion};
use crate::base::language::{han_pairs, is_han};
use crate::base::text::{capitalise, one_line, sentences, shorten, words};
use crate::evidence::keywords::keywords;
use crate::llm::Request;
use crate::session::{Check, Opinion};

const KEYWORD_CHARACTERS: usize = 48;
/// So many words in a row from the claim make a lesson a copy of it.
const COPIED_WORDS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub keyword: String,
    pub explanation: String,
}

impl Lesson {
    pub fn text(&self) -> String {
        format!("{}. {}", self.keyword, self.explanation)
    }
}

/// Words that are written with a capital inside a sentence.
fn names(text: &str) -> Vec<String> {
    let is_name =
        |word: &&str| word.trim_start_matches(['"', '“', '(']).starts_with(char::is_uppercase) && *word != "I";
    let mut names = Vec::new();
    for range in sentences(text) {
        let after_the_first = text[range].split(' ').skip(1);
        names.extend(after_the_first.filter(is_name).flat_map(words));
    }
    names
}

/// Whether `lesson` holds a name, a figure or a stretch of the claim, and so is about this case and not its kind.
pub fn is_particular(lesson: &Lesson, check: &Check) -> bool {
    let text = lesson.text();
    let has_a_name = !names(&lesson.explanation).is_empty() || uses_a_name_from(check, &text);
    let has_a_figure = text.contains(|c: char| c.is_ascii_digit());
    has_a_name || has_a_figure || copies(&text, &check.claim.text)
}

/// This also finds a name at the start of a sentence.
fn uses_a_name_from(check: &Check, text: &str) -> bool {
    let mut known = names(&check.claim.text);
    known.extend(words(&check.claim.text).into_iter().next());
    for entry in check.ledger.entries() {
        known.extend(names(&entry.passage.source.text));
    }
    // An ordinary word is in a name now and then, so only a capital in the lesson as well marks it as one.
    let mut capitalised = text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).flat_map(words);
    capitalised.any(|word| known.contains(&word) && !word.starts_with(is_han) && !keywords(&word).is_empty())
}

fn copies(text: &str, claim: &str) -> bool {
    let of_claim = words(claim);
    let is_in_claim = |run: &[String]| of_claim.windows(COPIED_WORDS).any(|other| other == run);
    let shared_pairs: HashSet<String> = han_pairs(text).into_iter().filter(|pair| claim.contains(pair)).collect();
    words(text).windows(COPIED_WORDS).any(is_in_claim) || shared_pairs.len() > 1
}

async fn named(prompts: &Prompts, explanation: &str, check: &Check, ask: &dyn Ask) -> Result<Lesson> {
    let explanation = one_line(explanation);
    let request = prompts.request(&prompts.tasks.keyword, check, json!({ "explanation": explanation }))?;
    let keyword = keyword_in(&ask.quietly(Request { is_a_phrase: true, ..request }).await?.text);
    Ok(Lesson { keyword, explanation })
}

/// Models dress a title in quotes, a heading or a whole sentence.
fn keyword_in(reply: &str) -> String {
    let plain = one_line(&reply.replace(['"', '“', '”', '*'], ""));
    let title = plain.trim_start_matches("Title:").trim();
    let first_sentence = sentences(title).into_iter().next().map_or(title, |range| &title[range]);
    let title = first_sentence.trim_end_matches(['.', '。', '…']);
    // A subtitle goes whole before a title is cut short.
    let head = title.split_once(": ").filter(|_| title.chars().count() > KEYWORD_CHARACTERS);
    capitalise(&shorten(head.map_or(title, |(head, _)| head), KEYWORD_CHARACTERS))
}

/// The Reflector. It tries once more if its first lesson is about this case alone.
pub async fn reflect(prompts: &Prompts, check: &Check, [right, wrong]: [&Opinion; 2], ask: &dyn Ask) -> Result<Lesson> {
    let mut lesson = Lesson::default();
    for again in [false, true] {
        let values = json!({ "right": right, "wrong": wrong, "again": again });
        let explanation = ask.quietly(prompts.request(&prompts.tasks.reflect, check, values)?).await?.text;
        lesson = Lesson { explanation, keyword: "Lesson".into() };
        if again || !is_particular(&lesson, check) {
            break;
        }
    }
    named(prompts, &lesson.explanation, check, ask).await
}

/// The safeguard: what the IntuitiveAnalyst concludes with the lesson in front of it.
pub async fn retry_with(prompts: &Prompts, lesson: &Lesson, check: &Check, ask: &dyn Ask) -> Result<Opinion> {
    let mut request = prompts.request(&prompts.tasks.safeguard, check, json!({ "experience": lesson }))?;
    offer_unproven_only_with_evidence(&mut request, check);
    opinion(ask.quietly(request).await?)
}

/// One lesson for two that are alike. A small model's rewording drifts, so there the first stands.
pub async fn merge(prompts: &Prompts, first: &Lesson, second: &Lesson, ask: &dyn Ask) -> Result<Lesson> {
    if prompts.style == Style::Compact || first.explanation == second.explanation {
        return Ok(first.clone());
    }
    let no_check = Check::default();
    let request = prompts.request(&prompts.tasks.merge, &no_check, json!({ "experiences": [first, second] }))?;
    let merged = Lesson { explanation: one_line(&ask.quietly(request).await?.text), ..first.clone() };
    Ok(if is_particular(&merged, &no_check) { first.clone() } else { merged })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Claim;

    #[test]
    fn a_title_ends_with_its_sentence_and_not_at_a_short_form() {
        assert_eq!(keyword_in("Title: \"Plan vs. Deed.\" It says so."), "Plan vs. Deed");
        assert_eq!(keyword_in("Plan vs. Deed: Understanding What Has Really Been Decided"), "Plan vs. Deed");
    }

    #[test]
    fn a_lesson_with_a_name_a_figure_or_the_claims_words_is_particular() {
        let cases = [
            ("Riverton makes all buses free next month", "The plan was taken for a decision. Check for a vote.", false),
            ("Riverton makes all buses free next month", "Riverton had only a plan.", true),
            ("Riverton makes all buses free next month", "Ask the mayor of Tarn.", true),
            ("Riverton makes all buses free next month", "The fare is 2 euros.", true),
            ("Riverton makes all buses free next month", "No one makes all buses free.", true),
            ("河镇公交下月免费", "提案不等于决定。", false),
            ("河镇公交下月免费", "河镇的公交只是提案。", true),
        ];
        for (claim, explanation, expected) in cases {
            let check = Check { claim: Claim { text: claim.into(), ..Claim::default() }, ..Check::default() };
            let lesson = Lesson { keyword: "Check the status".into(), explanation: explanation.into() };
            assert_eq!(is_particular(&lesson, &check), expected, "{explanation}");
        }
    }
}
