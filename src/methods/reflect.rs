//! RoE's learning half: from a wrong analysis and a right one to an experience that names no entity.

use std::collections::HashSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::prompts::{Prompts, Style};
use super::{Ask, opinion};
use crate::base::language::{han_pairs, is_han};
use crate::base::text::{capitalise, one_line, sentences, shorten, words};
use crate::session::{Check, Opinion};

const KEYWORD_CHARACTERS: usize = 48;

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
fn names(text: &str) -> impl Iterator<Item = String> {
    sentences(text).into_iter().flat_map(move |range| {
        text[range]
            .split(' ')
            .skip(1)
            .filter(|word| word.trim_start_matches(['"', '“', '(']).starts_with(char::is_uppercase) && *word != "I")
            .flat_map(words)
    })
}

/// Whether `lesson` holds a name, a figure or a stretch of the claim, and so is about this case and not its kind.
pub fn is_particular(lesson: &Lesson, check: &Check) -> bool {
    let (text, claim) = (lesson.text(), &check.claim.text);
    let runs = |text: &str| -> HashSet<String> { words(text).windows(4).map(|run| run.join(" ")).collect() };
    let first = words(claim).into_iter().take(1);
    let known: HashSet<String> = names(claim)
        .chain(first)
        .chain(check.ledger.entries().iter().flat_map(|entry| names(&entry.passage.source.text)))
        .collect();
    let is_known = |word: &String| {
        known.contains(word) && !word.starts_with(is_han) && !crate::evidence::keywords::keywords(word).is_empty()
    };
    // An ordinary word is in a name now and then, so only a capital in the lesson as well marks it as one.
    let capitalised: Vec<String> =
        text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).flat_map(words).collect();
    let shared_pairs = han_pairs(&text).into_iter().filter(|pair| claim.contains(pair)).collect::<HashSet<_>>();
    names(&lesson.explanation).next().is_some()
        || capitalised.iter().any(is_known)
        || text.contains(|c: char| c.is_ascii_digit())
        || !runs(&text).is_disjoint(&runs(claim))
        || shared_pairs.len() > 1
}

async fn named(prompts: &Prompts, explanation: &str, check: &Check, ask: &dyn Ask) -> Result<Lesson> {
    let explanation = one_line(explanation);
    let keyword =
        ask.quietly(prompts.request(&prompts.tasks.keyword, check, json!({ "explanation": explanation }))?).await?.text;
    let keyword = one_line(&keyword.replace(['"', '“', '”', '*'], ""));
    let keyword =
        keyword.trim_start_matches("Title:").trim().split(['.', '。']).next().unwrap_or_default().trim_end_matches('…');
    Ok(Lesson { keyword: capitalise(&shorten(keyword, KEYWORD_CHARACTERS)), explanation })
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
    opinion(ask.quietly(prompts.request(&prompts.tasks.safeguard, check, json!({ "experience": lesson }))?).await?)
}

/// One lesson for two that are alike. A small model's rewording drifts, so there the first stands.
pub async fn merge(prompts: &Prompts, first: &Lesson, second: &Lesson, ask: &dyn Ask) -> Result<Lesson> {
    if prompts.style == Style::Compact || first.explanation == second.explanation {
        return Ok(first.clone());
    }
    let (check, values) = (Check::default(), json!({ "experiences": [first, second] }));
    let explanation = one_line(&ask.quietly(prompts.request(&prompts.tasks.merge, &check, values)?).await?.text);
    Ok(Some(Lesson { explanation, ..first.clone() })
        .filter(|merged| !is_particular(merged, &check))
        .unwrap_or_else(|| first.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Claim;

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
