//! Trains and scores the model that puts an article's claims in order.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::base::storage::read_bytes;
use crate::base::text::decode;
use crate::methods::claims::worth::{Features, WEIGHTS, Worth, of_embedding, of_words};
use crate::models::Encoder;

const MAX_BYTES: u64 = 100_000_000;
const ROUNDS: usize = 400;
const RATE: f32 = 0.1;
/// On the squared weights, against the summed loss. It was chosen by cross-validation on training sentences.
const PENALTY: f32 = 10.0;

pub struct Example {
    words: Features,
    meaning: Features,
    is_worthy: bool,
}

#[derive(Deserialize)]
struct Sentence {
    claim: String,
    label: Kind,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Checkworthy,
    Other,
}

pub fn read(file: &Path, encoder: &Encoder) -> Result<Vec<Example>> {
    let example = r#"{"claim": "…", "label": "checkworthy"}, or "other""#;
    let text = decode(&read_bytes(file, MAX_BYTES).with_context(|| format!("could not read {}", file.display()))?);
    let sentences: Result<Vec<Sentence>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
    let sentences = sentences.with_context(|| format!("each line of {} should be like {example}", file.display()))?;
    let has = |kind| sentences.iter().any(|sentence| sentence.label == kind);
    ensure!(has(Kind::Checkworthy) && has(Kind::Other), "{} needs sentences of both labels", file.display());

    let embeddings = encoder.embed(&sentences.iter().map(|sentence| sentence.claim.as_str()).collect::<Vec<_>>())?;
    let example = |(Sentence { claim, label }, embedding): (Sentence, Vec<f32>)| Example {
        words: of_words(&claim),
        meaning: of_embedding(&embedding),
        is_worthy: label == Kind::Checkworthy,
    };
    Ok(sentences.into_iter().zip(embeddings).map(example).collect())
}

/// By AdaGrad on all the examples at once, so that it always gives the same weights. Both labels weigh the same.
pub fn train(examples: &[Example]) -> Worth {
    let worthy_share = examples.iter().filter(|example| example.is_worthy).count() as f32 / examples.len() as f32;
    let mut model = Worth(vec![0.0; WEIGHTS]);
    let mut squares = vec![f32::EPSILON; WEIGHTS];
    for _ in 0..ROUNDS {
        let mut gradient: Vec<f32> = model.0.iter().map(|weight| PENALTY * weight).collect();
        for Example { words, meaning, is_worthy } in examples {
            let share = if *is_worthy { worthy_share } else { 1.0 - worthy_share };
            // Each half learns to stand alone.
            for features in [words, meaning] {
                let error = 1.0 / (1.0 + (-model.of(features)).exp()) - f32::from(*is_worthy);
                for &(place, value) in features {
                    gradient[place] += value * error * 0.5 / share;
                }
            }
        }
        for ((weight, square), gradient) in model.0.iter_mut().zip(&mut squares).zip(gradient) {
            *square += gradient * gradient;
            *weight -= RATE * gradient / square.sqrt();
        }
    }
    Worth::from_bytes(&model.to_bytes())
}

pub fn macro_f1(model: &Worth, examples: &[Example], uses_meaning: bool) -> f32 {
    let log_odds =
        |example: &Example| model.of(&example.words) + if uses_meaning { model.of(&example.meaning) } else { 0.0 };
    let calls: Vec<(bool, bool)> =
        examples.iter().map(|example| (log_odds(example) > 0.0, example.is_worthy)).collect();
    let count = |call| calls.iter().filter(|other| **other == call).count() as f32;
    let wrong = count((true, false)) + count((false, true));
    [true, false].map(|kind| count((kind, kind))).iter().map(|right| right / (2.0 * right + wrong)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_meaning_each_learn_what_tells_the_labels_apart() {
        let example = |text: &str, meaning: f32, is_worthy| Example {
            words: of_words(text),
            meaning: of_embedding(&[meaning]),
            is_worthy,
        };
        let model =
            train(&[example("Rents in Esk rose 4 percent.", 1.0, true), example("We will love Esk.", -1.0, false)]);
        let by_words = [example("Rents in Lund rose 9 percent.", 0.0, true), example("We will love Lund.", 0.0, false)];
        assert_eq!(macro_f1(&model, &by_words, false), 1.0);
        let by_meaning = [example("Otters swim.", 1.0, true), example("Otters swim.", -1.0, false)];
        assert!(macro_f1(&model, &by_meaning, true) == 1.0 && macro_f1(&model, &by_meaning, false) < 0.4);
    }
}
