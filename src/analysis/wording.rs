//! How a claim's wording alone leans: a logistic regression on its words, which the network takes as one input.

use crate::evidence::address::registrable_domain;

pub const BUCKETS: usize = 1 << 16;
const PASSES: usize = 6;
const RATE: f32 = 0.3;
const DECAY: f32 = 0.002;
const FOLDS: u64 = 5;

/// FNV-1a. Saved weights depend on it, so it can never change.
pub fn stable_hash(text: &str) -> u64 {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    hash ^ hash >> 32
}

/// A claim's words and pairs of words, as buckets with their values. Case plays no part.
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
        let bucket = |name: &str| stable_hash(name) as usize % BUCKETS;
        let value = (names.len() as f32).sqrt().recip();
        let mut buckets: Vec<(usize, f32)> = names.iter().map(|name| (bucket(name), value)).collect();
        buckets.extend(address.and_then(registrable_domain).map(|site| (bucket(&format!("site {site}")), 0.7)));
        Self { buckets, identity: stable_hash(&tokens.concat()) }
    }

    fn fold(&self) -> u64 {
        self.identity % FOLDS
    }
}

#[derive(Clone)]
pub struct Wording(pub Vec<f32>);

impl Wording {
    /// AdaGrad, with both labels counting equally.
    pub fn fit<'a>(examples: impl Iterator<Item = (&'a Cues, bool)>) -> Self {
        let mut examples: Vec<(&Cues, bool)> = examples.collect();
        // Files come one set after another; this order mixes them, and counts a repeated claim once.
        examples.sort_by_key(|(cues, truth)| (cues.identity, *truth));
        examples.dedup_by_key(|(cues, truth)| (cues.identity, *truth));
        let share_true = examples.iter().filter(|(_, truth)| *truth).count() as f32 / examples.len() as f32;
        let (mut wording, mut squares) = (Self(vec![0.0; BUCKETS]), vec![1e-3_f32; BUCKETS]);
        for (cues, truth) in (0..PASSES).flat_map(|_| &examples) {
            let weight = 0.5 / if *truth { share_true } else { 1.0 - share_true };
            let error = weight * (1.0 / (1.0 + (-wording.lean(cues)).exp()) - f32::from(*truth));
            for &(bucket, value) in &cues.buckets {
                let slope = error * value + DECAY * wording.0[bucket];
                squares[bucket] += slope * slope;
                wording.0[bucket] -= RATE * slope / squares[bucket].sqrt();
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
                    .filter_map(|(cues, truth)| Some((cues, (*truth)?))),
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

    #[test]
    fn the_hash_is_the_one_that_saved_weights_were_made_with() {
        assert_eq!(stable_hash("a"), 0xaf63_dc4c_8601_ec8c ^ 0xaf63_dc4c);
    }
}
