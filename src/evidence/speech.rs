//! Who says what in a text, so that cutting it never parts a quotation from its speaker or its answer.
//!
//! The cues are English. Quotation marks and speakers' labels hold in any language.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{QUOTATION_MARKS, is_among, pattern};

const NAME: &str = r"\p{Lu}[\w.'’-]*(?: \p{Lu}[\w.'’-]*){0,3}";
/// Words before a colon that name no speaker.
const LABELS: &str = "Note NB Source Sources Update Date Subject From To Cc Sent Re Claim Verdict Rating Table Figure";
/// In words.
const LONGEST_BARE_ANSWER: usize = 8;
const PRONOUNS: &str = "He She They It I We";

static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^(?:\[({NAME})\]:?|({NAME}(?: [0-9]{{1,2}})?(?: \([^()]{{1,40}}\))?):) +")));
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    let says = "(?:said|says|told|wrote|added|claimed|replied|argued)";
    pattern(&format!(r#"({NAME})(?:, [^,"“”]{{1,60}},)? {says}\b|[,"”] {says} ({NAME})"#))
});
static REPORTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)["“”]|\b(?:sa(?:y|ys|id|ying)|tells?|told|wrote|claim\w*|argue\w*|believe\w*|insist\w*|alleg\w+|heard?|rumou?rs?|according to)\b"#,
    )
});
/// It starts by pointing back at what came before.
static POINTS_BACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)^["“]?(?:but|however|yet|in (?:fact|truth|reality)|actually|well|no|not|nothing|none|wrong|false|that|this|these|those|it|they|he|she|i|we|the (?:claim|truth))\b"#,
    )
});
static REJECTS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^[^.!?]{0,80}(?:\b(?:wrong|false|untrue|incorrect|inaccurate|misleading|mistaken|nonsense|disagree|a lie|a myth|no evidence)\b|(?:\bnot|n['’]t) (?:true|so|right|correct|the case|what)\b)",
    )
});

/// For `MAYOR: We will` or `[Ana Quill] We will`: the name, and what follows it.
pub fn speaker_label(line: &str) -> Option<(&str, &str)> {
    let found = LABEL.captures(line)?;
    let name = found.get(1).or(found.get(2))?.as_str();
    (!is_among(name, LABELS)).then(|| (name, &line[found[0].len()..]))
}

/// The last one whom `text` names as having said something.
pub fn speaker_in(text: &str) -> Option<&str> {
    let names = ATTRIBUTION.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    names.map(|name| name.as_str().trim_end_matches('.')).filter(|name| !is_among(name, PRONOUNS)).last()
}

pub fn is_in_quotation(before: &str) -> bool {
    before.matches(QUOTATION_MARKS).count() % 2 == 1
}

/// Whether it is nothing but someone's words. One that goes on in the next paragraph has no closing mark.
pub fn is_bare_quotation(paragraph: &str) -> bool {
    let Some(inner) = paragraph.strip_prefix(['"', '“']) else { return false };
    !inner.trim_end_matches(['.', '"', '”']).contains(QUOTATION_MARKS)
}

/// Whether the sentence `next` would change what a reader makes of the one `before` it.
pub fn belongs_with(before: &str, next: &str) -> bool {
    let is_attribution =
        before.ends_with(['"', '”']) && (next.starts_with(char::is_lowercase) || speaker_in(next).is_some());
    is_attribution || before.ends_with([':', '?']) || (REPORTS.is_match(before) && POINTS_BACK.is_match(next))
}

/// Whether it opens by calling something untrue.
pub fn denies(text: &str) -> bool {
    REJECTS.is_match(text)
}

/// Whether it is a few words, such as "No." or "That is not true.", that say nothing without what they answer.
pub fn is_bare_answer(text: &str) -> bool {
    static ANSWER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix) ^ (?:fyi\W+)? (?: (?: no | yes | wrong | false | untrue | (?:in)?correct | (?:not\ )?true
                | confirmed | non | oui | faux | nein | ja | falsch | sí | falso ) (?:[.,!]|$)
              | (?: that | this ) (?: ['’]s | \ is | \ was )
              | c['’]est | ce\ n['’]est | das\ (?:ist|stimmt) | (?:eso|esto)\ (?:no\ )?es )",
        )
    });
    text.split(' ').count() <= LONGEST_BARE_ANSWER && ANSWER.is_match(text)
}

/// Stricter, for a new paragraph, which is mostly a new point.
pub fn rejects(before: &str, next: &str) -> bool {
    static THIS_IS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[^.!?]{0,80}\b(?:this|that) (?:claim )?(?:is|was)\b"));
    REPORTS.is_match(before) && (POINTS_BACK.is_match(next) || THIS_IS.is_match(next)) && denies(next)
}

pub fn is_question(text: &str) -> bool {
    text.trim_end_matches(QUOTATION_MARKS).ends_with(['?', '？'])
}
