//! Accusations that would ruin someone or cause a panic, and that a page makes on its own word.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::pattern;
use crate::session::Document;

static GRAVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: murder\w* | rap(?:e[sd]?|ist) | abus(?:e[sd]?|ing|er) | assault\w* | molest\w* | pa?edophil\w*
        | traffick\w* | terroris\w* | brib\w+ | kickbacks? | embezzl\w+ | (?:de)?fraud\w* | launder\w* | corrupt\w*
        | stole | stealing | rigg(?:ed|ing) | falsif\w+ | cover(?:ed|ing)?[-\ ]up | poison\w* | contaminat\w+
        | (?:has|have)\ died | dies | is\ dead )\b",
    )
});

/// Someone who would know, and can be asked.
static AUTHORITY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(?: police | courts? | judge | jury | magistrates? | prosecutors? | coroner | inquest | inquiry
        | ministry | regulator | inspectors? | audit(?:ors?)? | agency | department | officials | spokes\w+
        | convicted | sentenced | jailed | pleaded | admitted | confirmed | announced | statement | family )\b",
    )
});

/// Whether `claim` is grave, and `source` names no authority for what it says.
pub fn is_bare_accusation(claim: &str, source: &Document) -> bool {
    // "The judge took bribes" does not rest on a judge's word.
    let is_the_accused = |authority: &str| claim.to_lowercase().contains(&authority.to_lowercase());
    GRAVE.is_match(claim) && AUTHORITY.find_iter(&source.titled()).all(|found| is_the_accused(found.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grave_claim_needs_an_authority_other_than_the_accused() {
        let is_bare = |claim: &str, text: &str| is_bare_accusation(claim, &Document::new(text));
        assert!(is_bare("Judge Orde took bribes", "We can reveal that Judge Orde was paid off."));
        assert!(!is_bare("Judge Orde took bribes", "Judge Orde was convicted of taking bribes."));
        assert!(!is_bare("The singer has died", "She died on Monday, her family said."));
        assert!(!is_bare("Judge Orde opened the fair", "Judge Orde cut the ribbon."));
    }
}
