//! A debater can misstate the claim as well as a passage, and then argue with what nobody said.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use crate::base::text::{capitalise, pattern};
use crate::evidence::keywords::{coverage, stems};
use crate::session::StanceOdds;
use crate::session::citations::without_footnotes;

/// With this share of its keywords from the claim, a retelling is on the claim's subject.
const FAITHFUL: f32 = 0.5;
/// Under these odds the claim does not say it.
const UNSAID: f32 = 0.1;
const FEWEST_KEYWORDS: usize = 2;

/// "The claim that…" is taken only where it ends its clause, since nothing else shows how far it goes.
static RETOLD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: the\ claim\ (?:\w+ly\ )? (?: (?:says|states|suggests|asserts) (?:\ that)? | is\ about )
            | (?: to | (?:support|contradict|refut|confirm)(?:e?s|ing) )\ the\ claim\ that )
        \ (?<words> .+? ) (?: [,;:]\s | \ (?:but|while|and\ not|rather)\  | \.?$ )",
    )
});

/// Whether `sentence` has the claim say something that it does not.
pub fn misstates_the_claim(
    sentence: &str,
    claim: &str,
    read: impl Fn(&str, &str) -> Result<StanceOdds>,
) -> Result<bool> {
    for retold in RETOLD.captures_iter(&without_footnotes(sentence)) {
        let said = stems(&retold["words"]);
        let strays = said.len() >= FEWEST_KEYWORDS && coverage(&said, &stems(claim)) < FAITHFUL;
        if strays && read(claim, &capitalise(&retold["words"]))?.supports < UNSAID {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Stance;

    #[test]
    fn the_claim_may_be_reworded_but_not_replaced() {
        let read = |_: &str, retold: &str| {
            Ok(StanceOdds::certain(if retold.starts_with("Nobody pays") { Stance::Supports } else { Stance::Neutral }))
        };
        let cases = [
            ("That counts against it, because the claim says that drivers were sacked.", true),
            ("Fares stay [1], contrary to the claim that the depot has shut.", true),
            ("The claim states that buses are free, but drivers were sacked.", false),
            ("The claim says nobody pays a fare.", false),
            ("The claim that buses are free ignores the sacking of thirty drivers at the depot.", false),
        ];
        for (sentence, expected) in cases {
            assert_eq!(misstates_the_claim(sentence, "Esk's buses are free", read).unwrap(), expected, "{sentence}");
        }
    }
}
