//! Words that look like a comparison and make none, such as "the first quarter of" or "one of the largest".
//!
//! A sum on one of these would be right, beside the point, and told to the reader as a fact.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::text::pattern;

/// It keeps a word's place in the sentence, and matches no cue.
const BLANK: &str = "_";

const NO_SUPERLATIVES: &str = r"\b (?: (?:rain)?forest | protest | contest | interest | harvest | request | inquest
    | conquest | arrest | unrest | priest | guest | chest | (?:mid|north-?|south-?)west | latest | most\ recent )\b";
/// It is one of several, and so need not be the first.
const AMONG_OTHERS: &str = r"\b (?: (?:1|some|many)\ of | among(?:st)? ) \ (?: the | its | their | (?:\S+\ ){0,3} \S+[’']s )
    \ (?: \w+est | most | least | worst )\b
    | \b (?: second | third | fourth | fifth | [0-9]+(?:nd|rd|th) | next ) [\ -] (?: \w+est | most | least | worst )\b";
const NO_SHARES: &str = r"\b (?: first | second | third | fourth | final | last | latter | next | same | top | bottom )
        [\ -] (?: half | quarter | fifth | tenth )\b
    | \b (?: quarters? | half | thirds? ) \ of\ (?: 1\ (?:thousand|[mb]illion) | an?\ (?:century|mile|hour|inch) | (?:19|20)[0-9]{2} )\b
    | \b most\ (?: likely | importantly )\b";
/// It is an age, and no bound on a figure.
const AGES: &str = r"\b (?: aged? | children | people | those | anyone | adults | women | men | pupils | drivers | residents
    | patients | passengers | workers ) \ (?: over | under | above | below ) \ [0-9]{1,2} (?: s\b | \ | [.,]?$ | ,\ )";
const NO_CHANGES: &str = r"\b (?: gr[eo]wn?\ up | (?:ma[dk]es?|making)\ up | doubl\w+\ down | (?:is|are)\ up\ for
    | dropped\ (?: out | off | the | its | their | all | charges | plans )
    | (?:fell|fallen)\ (?: ill | into | through | apart | asleep | short | off )
    | (?:rose|risen|fell|fallen|dropped)\ to\ \S+\ place | declined\ (?: an? | the | to\ (?:comment|say|answer|be) ) )\b";
const NO_ORDER: &str = r"\b (?: named | went | go(?:es|ing)? | look(?:s|ed|ing)? | sought ) [\ -] after\b";

static IDIOM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!("(?ix) {NO_SUPERLATIVES} | {AMONG_OTHERS} | {NO_SHARES} | {AGES} | {NO_CHANGES} | {NO_ORDER}"))
});
/// As in "Esk's largest firm cuts 200 jobs". It only says what is meant, unless it `looks_back`.
static DESCRIPTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?<owner> ^\W* The | (?: ^\W* | \b(?:as|at|in|of|from|by|for)\ ) (?:[Tt]he\ )? (?:\p{Lu}\w+\ )* \w+[’']s )
        \ (?: \p{Ll}+est | most | least | worst )\b
        (?<looks_back> (?:\ \S+){0,3} [\ -] (?: ever | on\ record | since | in\ (?:history|\w+\ (?:years|decade)) )\b )?",
    )
});
/// In "£5 million over 10 years", the years are a period.
static PERIOD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?<before>[0-9](?:\S* ){1,8})over [0-9]+ (?:years|months|weeks|days)\b(?<age> old| ago)?")
});

/// `claim` has its numbers in digits.
pub fn blanked_out(claim: &str) -> String {
    let unless = |kept: &'static str, start: &'static str| {
        move |found: &Captures<'_>| match found.name(kept) {
            Some(_) => found[0].to_owned(),
            None => format!("{} {BLANK}", found[start].trim_end()),
        }
    };
    let keeping_its_space =
        |found: &Captures<'_>| if found[0].ends_with(' ') { format!("{BLANK} ") } else { BLANK.to_owned() };
    let plain = IDIOM.replace_all(claim, keeping_its_space);
    let plain = DESCRIPTION.replace_all(&plain, unless("looks_back", "owner"));
    PERIOD.replace_all(&plain, unless("age", "before")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::super::shape::Shape;

    fn shape(claim: &str) -> Option<&'static str> {
        Shape::of(claim, 2026.0).map(|shape| shape.name())
    }

    #[test]
    fn words_that_only_look_like_a_comparison_call_for_no_sum() {
        let claims = [
            "The protest drew 5,000 people",
            "The latest count found 40 otters",
            "Esk is one of the country's largest ports",
            "Rents in Esk are among the highest in the north",
            "It was the second-wettest May on record",
            "Esk's largest employer cuts 200 jobs",
            "A fire at the town's oldest mill took 40 crews to put out",
            "Esk built 90 homes in the first quarter of 2025",
            "The port has added a quarter of a million berths",
            "Children under 5 travel free",
            "Esk spent £5 million on roads over 10 years",
            "The mayor grew up in Lund",
            "Police dropped the case",
            "Esk fell to ninth place",
            "The bridge is named after the first mayor",
            "Quill voted twice in 2019",
            "Prices face double digit rises",
            "Esk has grown 50% faster than planned",
        ];
        for claim in claims {
            assert_eq!(shape(claim), None, "{claim}");
        }
    }

    #[test]
    fn a_real_comparison_is_found_beside_them() {
        let cases = [
            ("The interest rate has doubled", "multiple"),
            ("Fares double in five years", "multiple"),
            ("Esk's largest school has more pupils than Lund's", "than"),
            ("Sales fell by 30% in the second half of 2025", "change"),
            ("Aid makes up 1% of the budget", "share"),
            ("Most people over 60 voted", "share"),
            ("Kim quit before the protest began", "order"),
            ("In 2025 the bridge was over 100 years old", "amount"),
            ("The hottest day on record was Monday", "record"),
            ("Monday was Esk's hottest day", "record"),
            ("Rents are at their highest", "record"),
        ];
        for (claim, expected) in cases {
            assert_eq!(shape(claim), Some(expected), "{claim}");
        }
    }
}
