//! Words cut out of a speech so that they say what it does not, as from "some tell me that…" or "if…, then…".
//!
//! The speaker did say them, so the entailment model bears out "she said…". It has to be asked about the speech itself.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;

use super::cues::QUOTED;
use crate::base::text::{capitalise, pattern, words};
use crate::evidence::keywords::negations;
use crate::session::StanceOdds;

/// Under these odds a speech does not say what was cut from it.
const UNSAID: f32 = 0.05;
const FEWEST_WORDS: usize = 3;

/// All the rest of a statement is what someone said, with or without quotation marks.
static REPORTED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(?:said|says|saying|stated|declared|wrote)\b(?:[^"“”]{0,60}? that|[^"“”]{0,60}?["“]|[,:]?) ?["“]?([^"“”]+)["”]?$"#,
    )
});

/// Whether `fact` reports words from a longer speech in `premise`, which as a whole does not mean them.
pub fn turns_round(fact: &str, premise: &str, read: impl Fn(&str, &str) -> Result<StanceOdds>) -> Result<bool> {
    let Some(reported) = REPORTED.captures(fact).filter(|found| negations(&fact[..found.get_match().start()]) == 0)
    else {
        return Ok(false);
    };
    let clip = words(&reported[1]);
    for speech in QUOTED.captures_iter(premise).filter(|_| clip.len() >= FEWEST_WORDS) {
        let whole = words(&speech[1]);
        let is_cut_from_it = whole.len() > clip.len() && whole.windows(clip.len()).any(|run| run == clip);
        if is_cut_from_it && read(&speech[1], &capitalise(&reported[1]))?.supports < UNSAID {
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
    fn a_clip_is_turned_round_only_if_the_whole_speech_does_not_bear_it_out() {
        let premise = "Quill said: “They tell you the dam is unsafe. That is nonsense, and the tolls will stay.”";
        let read = |_: &str, clip: &str| {
            Ok(StanceOdds::certain(if clip.contains("unsafe") { Stance::Neutral } else { Stance::Supports }))
        };
        let cases = [
            ("Quill said at a rally that “the dam is unsafe", true),
            ("Quill said the dam is unsafe", true),
            ("Quill said, \"the dam is unsafe\"", true),
            ("Quill never said that the dam is unsafe", false),
            ("Quill said that the tolls will stay", false),
            ("Quill said that some call the dam unsafe", false),
        ];
        for (fact, expected) in cases {
            assert_eq!(turns_round(fact, premise, read).unwrap(), expected, "{fact}");
        }
    }
}
