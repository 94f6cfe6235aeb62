//! Accusations that would ruin someone or cause a panic, and that a page makes on its own word or only passes on.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::Document;

const CRIMES: &str = r"murder\w* | rap(?:e[sd]?|ist) | abus(?:e[sd]?|ing|er) | assault\w* | molest\w* | pa?edophil\w*
    | traffick\w* | terroris\w* | brib\w+ | kickbacks? | embezzl\w+ | (?:de)?fraud\w* | launder\w* | corrupt\w*
    | stole | stealing | rigg(?:ed|ing) | falsif\w+";

static GRAVE: LazyLock<Regex> = LazyLock::new(|| {
    let alarms = r"cover(?:ed|ing)?[-\ ]up | poison\w* | contaminat\w+ | (?:has|have)\ died | dies | is\ dead";
    pattern(&format!(r"(?ix) \b(?: {CRIMES} | {alarms} )\b"))
});
static CRIME: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"(?ix) \b(?: {CRIMES} | steals | theft | thief )\b")));
/// "A man was assaulted" accuses no one, and an arrest bears it out.
static NO_DOER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:was|were|been|is|are) \w+(?:ed|en)\b"));

/// Someone who would know, and can be asked.
static AUTHORITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: police | courts? | judge | jury | magistrates? | prosecutors? | coroner | inquest | inquiry
        | ministry | regulator | inspectors? | audit(?:ors?)? | agency | department | officials | spokes\w+
        | convicted | sentenced | jailed | pleaded | admitted | confirmed | announced | statement | family )\b",
    )
});

/// A case that is still open.
static ACCUSED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: charged | charges?\ of | accus(?:ed|es|ations?) | alleg\w+ | arrest\w* | indict\w+
        | suspect\w* | suspicion | trial | sue[sd] | lawsuit )\b",
    )
});
static DECIDED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: convict\w+ | (?:found|pleaded|pled|pleads|finds)\ (?:\S+\ ){0,3}? guilty | sentenc\w+ | jailed
        | admit\w* | confess\w+ | fined | (?:found|finds|concluded|ruled|confirmed|established|shows?|showed)\ that
        | upheld | proved? | acquit\w+ | cleared | dropped | dismissed )\b",
    )
});

/// Whether `claim` has as a fact what `source` has only as a charge. Both readers take the one for the other.
pub fn is_only_a_charge(claim: &str, source: &Document) -> bool {
    let text = source.titled().replace("not guilty", "innocent");
    let is_of_a_deed = CRIME.is_match(claim) && ![&NO_DOER, &ACCUSED, &DECIDED].iter().any(|cue| cue.is_match(claim));
    is_of_a_deed && CRIME.is_match(&text) && ACCUSED.is_match(&text) && !DECIDED.is_match(&text)
}

/// Whether `text`, a whole story, says somewhere that its writer could not bear out the grave charge that it passes on.
pub fn is_unverified(claim: &str, text: &str) -> bool {
    static UNVERIFIED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(?:not|n[’']t|unable to) (?:been |able |to |be |independently )*(?:verif|corroborat|substantiat)")
    });
    is_grave(claim) && !ACCUSED.is_match(claim) && UNVERIFIED.is_match(text) && !DECIDED.is_match(text)
}

pub fn is_grave(claim: &str) -> bool {
    GRAVE.is_match(claim)
}

pub fn names_an_authority(claim: &str, source: &Document) -> bool {
    // "The judge took bribes" does not rest on a judge's word.
    let is_the_accused = |authority: &str| claim.to_lowercase().contains(&authority.to_lowercase());
    AUTHORITY.find_iter(&source.titled()).any(|found| !is_the_accused(found.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_charge_proves_that_someone_was_charged_and_no_more() {
        let cases = [
            ("Ada Quill took bribes", "Quill was charged with bribery, and pleaded not guilty.", true),
            ("Ada Quill stole a van", "Police arrested Quill on suspicion of theft.", true),
            ("Ada Quill took bribes", "Quill, who was charged with bribery in May, has pleaded guilty.", false),
            ("Ada Quill took bribes", "Quill was cleared of bribery at her trial.", false),
            ("A driver was assaulted", "A man was arrested after an assault on a driver.", false),
            ("Ada Quill is charged with bribery", "Quill was charged with bribery.", false),
            ("Ada Quill was convicted of bribery", "Quill's trial for bribery starts in May.", false),
        ];
        for (claim, text, expected) in cases {
            assert_eq!(is_only_a_charge(claim, &Document::new(text)), expected, "{claim} | {text}");
        }
    }

    #[test]
    fn a_grave_claim_needs_an_authority_other_than_the_accused() {
        let is_bare = |claim: &str, text: &str| is_grave(claim) && !names_an_authority(claim, &Document::new(text));
        assert!(is_bare("Judge Orde took bribes", "We can reveal that Judge Orde was paid off."));
        assert!(!is_bare("Judge Orde took bribes", "Judge Orde was convicted of taking bribes."));
        assert!(!is_bare("The singer has died", "She died on Monday, her family said."));
        assert!(!is_bare("Judge Orde opened the fair", "Judge Orde cut the ribbon."));
    }
}
