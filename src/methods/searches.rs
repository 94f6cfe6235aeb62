//! Other ways to search for a claim, which the chat model writes. A headline's own words often miss the record.

use anyhow::Result;
use serde_json::json;

use super::Ask;
use super::prompts::Prompts;
use super::synthesis::figures::values;
use crate::base::language::Language;
use crate::base::text::{QUOTATION_MARKS, one_line};
use crate::evidence::keywords::stems;
use crate::llm::{Priority, Request};
use crate::session::Check;

const MOST: usize = 4;
const MOST_WORDS: usize = 16;

pub async fn write(prompts: &Prompts, check: &Check, ask: &dyn Ask) -> Result<Vec<String>> {
    let request = prompts.request(&prompts.tasks.searches, check, json!({}))?;
    let lead = request.lead.clone();
    let reply = ask.quietly(Request { priority: Priority::Watched, may_repeat: true, ..request }).await?;
    Ok(usable(reply.text.strip_prefix(&lead).unwrap_or(&reply.text), &check.claim.text, check.claim.language))
}

/// Those that are about the claim, differ from it and from each other, and invent no figure.
fn usable(reply: &str, claim: &str, language: Language) -> Vec<String> {
    let claimed_figures = values(claim);
    let own_words = stems(claim);
    let names: Vec<&str> = claim.split(' ').skip(1).filter(|word| word.starts_with(char::is_uppercase)).collect();
    // German gives every noun a capital, and a headline may give every word one.
    let has_plain_names = language.measured_code() != Some("de") && names.len() * 2 < claim.split(' ').count();
    let names = stems(&names.join(" "));

    let mut seen = vec![own_words.clone()];
    let mut queries = Vec::new();
    for line in reply.split(['\n', ';', '；']) {
        let line = crate::evidence::formats::plain::item(line).unwrap_or(line).replace(QUOTATION_MARKS, "");
        let query = one_line(line.trim_end_matches(['.', '…', ' ']));
        let words = stems(&query);
        let keeps_a_name = !has_plain_names
            || names.is_empty()
            || !words.is_disjoint(&names)
            || words.intersection(&own_words).count() > 1;
        let is_faithful =
            !words.is_disjoint(&own_words) && values(&query).iter().all(|figure| claimed_figures.contains(figure));
        let is_query = words.len() > 1 && query.split(' ').count() <= MOST_WORDS && !query.ends_with(':');
        if is_query && is_faithful && keeps_a_name && !seen.contains(&words) {
            seen.push(words);
            queries.push(query);
        }
    }
    queries.truncate(MOST);
    queries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_that_strays_repeats_or_invents_a_figure_is_not_sent() {
        let reply = "Here are queries on the Esk bridge:\n1. \"Esk bridge cost $9m\"\n2. Esk bridge cost $12m\n- bridge safety rules\n\
            - weather today\n- cost Esk bridges $9m; Esk bridge opening date.";
        let queries = usable(reply, "The new bridge in Esk opened late and cost $9m", Language::English);
        assert_eq!(queries, ["Esk bridge cost $9m", "Esk bridge opening date"]);
    }
}
