//! How wording alone leans: a logistic regression on a claim's words. Weights of format 1 have one for raw passages
//! too.

use std::collections::{BTreeMap, BTreeSet};

use unicode_segmentation::UnicodeSegmentation;

use super::calibration::sigmoid;
use crate::base::address::registrable_domain;
use crate::base::hashing::stable_hash;
use crate::base::text::words;

pub const BUCKETS: usize = 1 << 16;
/// A text of this many words with no capital and no stop has lost them.
const RAW_WORDS: usize = 20;
/// A longer word also counts by this many of its first letters.
const STEM_LETTERS: usize = 5;
/// The value of the cue for a claim's site. Those of its words are scaled to a length of one.
const SITE_VALUE: f32 = 0.7;
const DECAY: f32 = 0.002;
const FOLDS: u64 = 5;
const PASSES: usize = 6;
const RATE: f32 = 0.3;

fn bucket(name: &str) -> usize {
    stable_hash(name) as usize % BUCKETS
}

/// Buckets whose values have a length of one together, so that a long text weighs no more than a short one.
fn bag(names: &[String]) -> Vec<(usize, f32)> {
    let value = (names.len() as f32).sqrt().recip();
    names.iter().map(|name| (bucket(name), value)).collect()
}

/// Each distinct word of `text`, in buckets that are apart from those of another `kind`.
fn bag_of_words(kind: &str, text: &str) -> Vec<(usize, f32)> {
    let distinct: BTreeSet<String> = words(text).into_iter().collect();
    let names: Vec<String> = distinct.iter().map(|word| format!("{kind} {word}")).collect();
    bag(&names)
}

fn is_raw(text: &str) -> bool {
    let is_written = text.contains(char::is_uppercase) || text.contains(['.', ',', '。', '，']);
    !is_written && text.split(' ').count() >= RAW_WORDS
}

/// A text's words, as buckets with their values. Case plays no part.
#[derive(Debug)]
pub struct Cues {
    buckets: Vec<(usize, f32)>,
    /// The same for every record of one claim.
    pub identity: u64,
}

impl Cues {
    /// Give `address` only for a claim with no evidence: a site's reputation may colour a lean, but never a ruling.
    pub fn of(claim: &str, address: Option<&str>) -> Self {
        let lower = claim.to_lowercase();
        let tokens: Vec<&str> = lower.split_word_bounds().filter(|token| !token.trim().is_empty()).collect();

        let mut names: Vec<String> = tokens.iter().copied().map(String::from).collect();
        names.extend(tokens.windows(2).map(|pair| pair.join(" ")));
        for token in tokens.iter().filter(|token| token.chars().count() > STEM_LETTERS) {
            names.push(token.chars().take(STEM_LETTERS).chain(['~']).collect());
        }

        let mut buckets = bag(&names);
        if let Some(site) = address.and_then(registrable_domain) {
            buckets.push((bucket(&format!("site {site}")), SITE_VALUE));
        }
        Self { buckets, identity: stable_hash(&tokens.concat()) }
    }

    /// Its words, and the claim's beside them.
    /// `None` unless it has lost its case and punctuation, as a scraped snippet has.
    pub fn of_raw_passage(claim: &str, text: &str) -> Option<Self> {
        if !is_raw(text) {
            return None;
        }
        let buckets = [bag_of_words("raw", text), bag_of_words("claim", claim)].concat();
        Some(Self { buckets, identity: Self::of(claim, None).identity })
    }

    /// One claim's passages as a single bag. `None` if there are none.
    pub fn joined(passages: &[&Self]) -> Option<Self> {
        let identity = passages.first()?.identity;
        let mut sums = BTreeMap::new();
        for (bucket, value) in passages.iter().flat_map(|cues| &cues.buckets) {
            *sums.entry(*bucket).or_default() += value / (passages.len() as f32).sqrt();
        }
        Some(Self { buckets: sums.into_iter().collect(), identity })
    }

    fn fold(&self) -> u64 {
        self.identity % FOLDS
    }
}

/// A weight for each bucket.
#[derive(Clone)]
pub struct Wording(pub Vec<f32>);

impl Wording {
    /// Fitted by AdaGrad on those of `claims` that are true or false. Both labels count equally.
    pub fn of_claims<'a>(claims: impl IntoIterator<Item = &'a (Cues, Option<bool>)>) -> Self {
        let mut samples: Vec<(&Cues, bool)> =
            claims.into_iter().filter_map(|(cues, truth)| Some((cues, (*truth)?))).collect();
        // Files come one set after another; this order mixes them, and counts a repeated claim once.
        samples.sort_by_key(|(cues, truth)| (cues.identity, *truth));
        samples.dedup_by_key(|(cues, truth)| (cues.identity, *truth));
        let count = |label: bool| samples.iter().filter(|(_, truth)| *truth == label).count() as f32;
        let label_weights = [false, true].map(|label| 0.5 * samples.len() as f32 / count(label));

        let mut wording = Self(vec![0.0; BUCKETS]);
        let mut squares = vec![1e-3_f32; BUCKETS];
        for _ in 0..PASSES {
            for &(cues, truth) in &samples {
                let error = label_weights[usize::from(truth)] * (sigmoid(wording.lean(cues)) - f32::from(truth));
                for &(bucket, value) in &cues.buckets {
                    let slope = error * value + DECAY * wording.0[bucket];
                    squares[bucket] += slope * slope;
                    wording.0[bucket] -= RATE * slope / squares[bucket].sqrt();
                }
            }
        }
        wording
    }

    /// The log-odds of true.
    pub fn lean(&self, cues: &Cues) -> f32 {
        cues.buckets.iter().map(|&(bucket, value)| self.0[bucket] * value).sum()
    }

    /// Each claim's lean from a fit that never saw it.
    /// From these the network learns how little wording is worth on new claims.
    pub fn unseen_leans(claims: &[(Cues, Option<bool>)]) -> Vec<f32> {
        let fit_without = |fold: u64| Self::of_claims(claims.iter().filter(|(cues, _)| cues.fold() != fold));
        let fits: Vec<Self> = (0..FOLDS).map(fit_without).collect();
        claims.iter().map(|(cues, _)| fits[cues.fold() as usize].lean(cues)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 200 claims that are true and false by turns, and that open with each of `openers` by turns.
    fn leaning_rightly(openers: &[&str]) -> usize {
        let claim = |index: usize| {
            let text = format!("{} number{index}", openers[index % openers.len()]);
            (Cues::of(&text, None), Some(index.is_multiple_of(2)))
        };
        let claims: Vec<_> = (0..200).map(claim).collect();
        let leans = Wording::unseen_leans(&claims);
        leans.iter().zip(&claims).filter(|(lean, (_, truth))| Some(**lean > 0.0) == *truth).count()
    }

    #[test]
    fn a_telling_word_is_learned_in_any_case_and_a_claims_own_label_does_not_leak() {
        assert_eq!(leaning_rightly(&["Report", "SHOCK", "report", "shock"]), 200);
        assert!(leaning_rightly(&["Report"]) < 130);
    }
}
