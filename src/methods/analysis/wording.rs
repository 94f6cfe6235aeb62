//! How wording alone leans: one logistic regression on a claim's words, and another on those of raw passages.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::address::registrable_domain;
use crate::base::hashing::stable_hash;
use crate::base::text::words;

pub const BUCKETS: usize = 1 << 16;
/// A text of this many words with no capital and no stop has lost them.
const RAW_WORDS: usize = 20;
const DECAY: f32 = 0.002;
const FOLDS: u64 = 5;

/// How hard a table is fitted.
#[derive(Clone, Copy)]
pub struct Pace {
    passes: usize,
    rate: f32,
}

impl Pace {
    pub const CLAIMS: Self = Self { passes: 6, rate: 0.3 };
    /// Passages have many more words to overfit on.
    pub const PASSAGES: Self = Self { passes: 3, rate: 0.07 };
}

fn bucket(name: &str) -> usize {
    stable_hash(name) as usize % BUCKETS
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
        let tokens: Vec<&str> = unicode_segmentation::UnicodeSegmentation::split_word_bounds(lower.as_str())
            .filter(|token| !token.trim().is_empty())
            .collect();
        let pairs = tokens.windows(2).map(|pair| pair.join(" "));
        let stems = tokens
            .iter()
            .filter(|token| token.chars().count() > 5)
            .map(|token| token.chars().take(5).chain(['~']).collect());
        let names: Vec<String> = tokens.iter().map(|token| (*token).to_owned()).chain(pairs).chain(stems).collect();

        let value = (names.len() as f32).sqrt().recip();
        let mut buckets: Vec<(usize, f32)> = names.iter().map(|name| (bucket(name), value)).collect();
        buckets.extend(address.and_then(registrable_domain).map(|site| (bucket(&format!("site {site}")), 0.7)));
        Self { buckets, identity: stable_hash(&tokens.concat()) }
    }

    /// Its words, and the claim's beside them. `None` unless it has lost its case and punctuation, as a scraped snippet has.
    pub fn of_raw_passage(claim: &str, text: &str) -> Option<Self> {
        if text.split(' ').count() < RAW_WORDS || text.contains(|c: char| c.is_uppercase() || ".,。，".contains(c)) {
            return None;
        }
        let bag = |kind: &str, text: &str| -> Vec<(usize, f32)> {
            let distinct: BTreeSet<String> = words(text).into_iter().collect();
            distinct
                .iter()
                .map(|word| (bucket(&format!("{kind} {word}")), (distinct.len() as f32).sqrt().recip()))
                .collect()
        };
        Some(Self {
            buckets: [bag("raw", text), bag("claim", claim)].concat(),
            identity: Self::of(claim, None).identity,
        })
    }

    /// One claim's passages as a single bag. `None` if there are none.
    pub fn joined(passages: &[&Self]) -> Option<Self> {
        let mut sums = BTreeMap::new();
        for (bucket, value) in passages.iter().flat_map(|cues| &cues.buckets) {
            *sums.entry(*bucket).or_default() += value / (passages.len() as f32).sqrt();
        }
        passages.first().map(|first| Self { buckets: sums.into_iter().collect(), ..**first })
    }

    fn fold(&self) -> u64 {
        self.identity % FOLDS
    }
}

#[derive(Clone)]
pub struct Wording(pub Vec<f32>);

impl Wording {
    /// AdaGrad. Each example names its group, and within a group both labels count equally.
    pub fn fit<'a>(examples: impl Iterator<Item = (&'a Cues, bool, usize)>, pace: Pace) -> Self {
        let mut examples: Vec<(&Cues, bool, usize)> = examples.collect();
        // Files come one set after another; this order mixes them, and counts a repeated claim once.
        examples.sort_by_key(|(cues, truth, _)| (cues.identity, *truth));
        examples.dedup_by_key(|(cues, truth, _)| (cues.identity, *truth));
        let mut counts: BTreeMap<usize, [f32; 2]> = BTreeMap::new();
        examples.iter().for_each(|(_, truth, group)| counts.entry(*group).or_default()[usize::from(*truth)] += 1.0);
        let (mut wording, mut squares) = (Self(vec![0.0; BUCKETS]), vec![1e-3_f32; BUCKETS]);
        for (cues, truth, group) in (0..pace.passes).flat_map(|_| &examples) {
            let weight = 0.5 * (counts[group][0] + counts[group][1]) / counts[group][usize::from(*truth)];
            let error = weight * (1.0 / (1.0 + (-wording.lean(cues)).exp()) - f32::from(*truth));
            for &(bucket, value) in &cues.buckets {
                let slope = error * value + DECAY * wording.0[bucket];
                squares[bucket] += slope * slope;
                wording.0[bucket] -= pace.rate * slope / squares[bucket].sqrt();
            }
        }
        wording
    }

    /// The log-odds of true.
    pub fn lean(&self, cues: &Cues) -> f32 {
        cues.buckets.iter().map(|&(bucket, value)| self.0[bucket] * value).sum()
    }

    /// Each claim's lean from a fit that never saw it, so that the network learns how little wording is worth on new claims.
    pub fn unseen_leans(claims: &[(Cues, Option<bool>)]) -> Vec<f32> {
        let fit_without = |fold: u64| {
            Self::fit(
                claims
                    .iter()
                    .filter(|(cues, _)| cues.fold() != fold)
                    .filter_map(|(cues, truth)| Some((cues, (*truth)?, 0))),
                Pace::CLAIMS,
            )
        };
        let fits: Vec<Self> = (0..FOLDS).map(fit_without).collect();
        claims.iter().map(|(cues, _)| fits[cues.fold() as usize].lean(cues)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_telling_word_is_learned_in_any_case_and_a_claims_own_label_does_not_leak() {
        let claims = |word: fn(usize) -> &'static str| -> Vec<(Cues, Option<bool>)> {
            (0..200)
                .map(|index| (Cues::of(&format!("{} number{index}", word(index)), None), Some(index % 2 == 0)))
                .collect()
        };
        let right = |claims: &[(Cues, Option<bool>)]| {
            Wording::unseen_leans(claims)
                .iter()
                .zip(claims)
                .filter(|(lean, (_, truth))| Some(**lean > 0.0) == *truth)
                .count()
        };
        assert_eq!(right(&claims(|index| ["Report", "SHOCK", "report", "shock"][index % 4])), 200);
        assert!(right(&claims(|_| "Report")) < 130);
    }
}
