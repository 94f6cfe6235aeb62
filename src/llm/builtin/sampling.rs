//! Turns scores into probabilities, and draws from them.

use rand::Rng;

pub fn softmax(scores: &[f32], temperature: f32) -> Vec<f32> {
    let peak = scores.iter().copied().fold(f32::MIN, f32::max);
    let weights: Vec<f32> = scores.iter().map(|score| ((score - peak) / temperature).exp()).collect();
    let total: f32 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Samples an index, ignoring any less than `floor` times as likely as the best.
pub fn pick(scores: &[f32], temperature: f32, floor: f32) -> usize {
    let best = (0..scores.len()).max_by(|&first, &second| scores[first].total_cmp(&scores[second])).unwrap_or(0);
    if temperature <= 0.0 {
        return best;
    }

    let odds = softmax(scores, temperature);
    let kept: Vec<usize> = (0..odds.len()).filter(|&index| odds[index] >= floor * odds[best]).collect();
    let total: f32 = kept.iter().map(|&index| odds[index]).sum();

    let mut draw = rand::rng().random::<f32>() * total;
    for index in kept {
        draw -= odds[index];
        if draw <= 0.0 {
            return index;
        }
    }
    best
}
