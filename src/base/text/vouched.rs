//! What a public body says on the record, worded so that the entailment model takes it as so.
//!
//! It finds that "fares will stay, the council said" leaves open whether they will, and most news is written that way.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

static ON_THE_RECORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) \b(?<body> (?i: council | police | ministry | department | agency | authority | office | regulator
            | commission | inspectorate | coroner | hospital | university | fire\ service | officials
            | organi[sz]ers | spokes(?:man|woman|person) ) )
        \ (?: said | says? ) \b (?<next> [.,] | $ | \ (?: that | on | in | the | it ) \b )",
    )
});

/// A hope, a denial or a "may" stays what it was: "police confirmed that he may be armed" does not arm him.
pub fn vouched(text: &str) -> Cow<'_, str> {
    ON_THE_RECORD.replace_all(text, "$body confirmed$next")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_body_confirms_and_anyone_else_only_says() {
        assert_eq!(vouched("Fares stay, the council said."), "Fares stay, the council confirmed.");
        assert_eq!(vouched("Police say that no one was hurt."), "Police confirmed that no one was hurt.");
        for text in ["Fares stay, a blogger said.", "The council said no to the plan.", "The councillor said it."] {
            assert_eq!(vouched(text), text);
        }
    }
}
