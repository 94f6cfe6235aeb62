//! Guesses a text's next tokens from its own prompt, since a debater mostly repeats the passages and the claim.
//!
//! A guess is read in the same pass as the token before it, and kept only if the model then picks it. So it changes
//! how soon a text is written, and never what is written.

/// After a shorter match, a guess is seldom right.
const SHORTEST_MATCH: usize = 2;
/// A longer one is no likelier to go on.
const LONGEST_MATCH: usize = 6;

/// What followed the longest earlier run that ends as `tokens` do. The longer that run, the more is guessed.
pub fn continuation(tokens: &[u32], most: usize) -> &[u32] {
    let matched = |end: usize| {
        let pairs = tokens[..end].iter().rev().zip(tokens.iter().rev());
        pairs.take(LONGEST_MATCH).take_while(|(earlier, last)| earlier == last).count()
    };
    let best = (1..tokens.len()).map(|end| (matched(end), end)).max();
    let Some((length, end)) = best.filter(|(length, _)| *length >= SHORTEST_MATCH) else { return &[] };
    let following = &tokens[end..];
    &following[..following.len().min(length - 1).min(most)]
}

#[cfg(test)]
mod tests {
    use super::continuation;

    #[test]
    fn the_longest_match_is_followed_and_a_lone_token_is_not() {
        assert_eq!(continuation(&[1, 2, 3, 4, 5, 6, 2, 3, 9, 1, 2, 3], 8), [4, 5]);
        assert_eq!(continuation(&[1, 2, 3, 4, 5, 6, 1, 2, 3], 1), [4]);
        assert!(continuation(&[1, 2, 3, 9, 2], 8).is_empty());
        assert!(continuation(&[], 8).is_empty());
    }
}
