//! The odds of each choice, from the tokens that a server weighed where its answer names one.

use serde::Deserialize;
use serde_json::Value;

use crate::llm::Choice;

/// Enough for every choice, and within each known server's limit.
pub const ALTERNATIVES: usize = 5;

#[derive(Deserialize)]
struct Alternative {
    token: String,
    logprob: f32,
}

#[derive(Deserialize)]
struct Written {
    token: String,
    #[serde(default)]
    top_logprobs: Vec<Alternative>,
}

/// A reply's tokens, if its server sends them.
#[derive(Default)]
pub struct Logprobs(Vec<Written>);

impl Logprobs {
    /// `choice` is a chunk's first.
    pub fn add(&mut self, choice: &Value) {
        self.0.extend(Vec::<Written>::deserialize(&choice["logprobs"]["content"]).unwrap_or_default());
    }

    /// In the order of `choices`. Empty if the tokens do not show them.
    pub fn odds(&self, chosen: &str, choices: &[Choice]) -> Vec<f32> {
        let Some((written, lead)) = self.start_of(chosen) else { return Vec::new() };
        let mut odds = vec![0.0; choices.len()];
        for Alternative { token, logprob } in &written.top_logprobs {
            let token = token.to_ascii_lowercase();
            let start = token.strip_prefix(&lead).unwrap_or_default();
            let is_begun = |choice: &Choice| choice.name.starts_with(start) || start.starts_with(&choice.name);
            if let Some(place) = choices.iter().position(is_begun).filter(|_| !start.is_empty()) {
                odds[place] += logprob.min(0.0).exp();
            }
        }

        // A server that enforces a schema may report what the model would have written without it.
        let total: f32 = odds.iter().sum();
        let shows_choice = choices.iter().zip(&odds).any(|(choice, &odds)| choice.name == chosen && odds > 0.0);
        if shows_choice { odds.iter().map(|odds| odds / total).collect() } else { Vec::new() }
    }

    /// The token in which `chosen` begins as the value of `choice`, and what that token holds before it.
    fn start_of(&self, chosen: &str) -> Option<(&Written, String)> {
        let text = self.0.iter().map(|written| written.token.as_str()).collect::<String>().to_ascii_lowercase();
        let field = text.rfind("\"choice\"")?;
        let start = field + text[field..].find(chosen)?;
        let mut passed = 0;
        for written in &self.0 {
            if start < passed + written.token.len() {
                return Some((written, text[passed..start].to_owned()));
            }
            passed += written.token.len();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The last token has the alternatives.
    fn odds(tokens: &[&str], alternatives: &[(&str, f32)]) -> Vec<f32> {
        let top: Value =
            alternatives.iter().map(|(token, odds)| json!({"token": token, "logprob": odds.ln()})).collect();
        let mut logprobs = Logprobs::default();
        for (place, token) in (1..).zip(tokens) {
            let top = if place == tokens.len() { top.clone() } else { json!([]) };
            logprobs.add(&json!({"logprobs": {"content": [{"token": token, "top_logprobs": top}]}}));
        }
        let choices = ["true", "false", "unproven"].map(|name| Choice { name: name.into(), ..Choice::default() });
        logprobs.odds("false", &choices).iter().map(|odds| (odds * 100.0).round()).collect()
    }

    #[test]
    fn odds_are_read_where_the_choice_begins_however_it_is_cut_into_tokens() {
        let start = r#"{"reason": "It is false, é.", "choice":"#;
        assert_eq!(odds(&[start, " \"", "false"], &[("false", 0.3), ("un", 0.1), ("True", 0.1)]), [20.0, 60.0, 20.0]);
        assert_eq!(odds(&[start, "\"false"], &[("\"false", 0.5), ("\"true", 0.5), ("\"", 0.3)]), [50.0, 50.0, 0.0]);
    }

    #[test]
    fn tokens_that_do_not_show_the_choice_give_no_odds() {
        assert!(odds(&[], &[]).is_empty());
        assert!(odds(&["\"choice\": \"", "false"], &[("no", 0.9), ("true", 0.1)]).is_empty());
    }
}
