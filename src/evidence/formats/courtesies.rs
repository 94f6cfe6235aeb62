//! An e-mail's greeting, thanks and signature, which are no evidence. What follows a signature, such as a PS, may be.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{is_among, pattern};
use crate::evidence::speech::is_bare_answer;
use crate::session::{Mark, Role};

const LONGEST_SIGNATURE: usize = 300;
/// The small words of a name or a job's title.
const PARTICLES: &str = "of and for the to at de la van von der";

static GREETING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^ (?: Hi | Hello | Hey | Dear | Good\ (?:morning|afternoon|evening) | Bonjour | Hallo | Hola )
          (?: \ (?: \p{Lu}[\w.'’-]* | all | both | there | team | and | or ) ){0,4} (?: [,:!]\s* | $ )",
    )
});
static THANKS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?:many\ )? (?: thanks | thank\ you ) (?:\ (?:again|very\ much))?
          (?: \ for\ (?: getting\ in\ touch | your\ (?:e-?mail|message|enquiry|query|questions?) ) )? [.!]? $",
    )
});
static SIGN_OFF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: (?: (?:(?:with\ )?(?:kind|best|warm)\ )?regards | best\ wishes | all\ the\ best | cheers
              | (?:yours\ )?(?:sincerely|faithfully) | cordialement | saludos | mit\ freundlichen\ grüßen ) \b [,.!]?
            | (?: best | yours | (?:many\ )?thanks | thank\ you ) ,
            | --\s )",
    )
});
static CONTACT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:tel|phone|mobile|fax)\b|@|www\.|https?:"));

pub type Paragraph<'a> = (&'a str, &'a Mark);

/// Names, titles and ways to get in touch, with no sentence and no other figures.
fn is_signature(text: &str) -> bool {
    let is_of_a_sentence =
        |word: &str| word.starts_with(char::is_lowercase) && !is_among(word, PARTICLES) && !CONTACT.is_match(word);
    let has_figures = text.contains(char::is_numeric) && !CONTACT.is_match(text);
    let says_something = text.replace('.', "").starts_with("PS") || is_bare_answer(text.trim());
    text.len() <= LONGEST_SIGNATURE && !has_figures && !says_something && !text.split(' ').any(is_of_a_sentence)
}

pub fn without_courtesies<'a>(paragraphs: &[Paragraph<'a>]) -> Vec<Paragraph<'a>> {
    let mut kept = Vec::new();
    let mut is_signing = false;
    for &(text, mark) in paragraphs {
        let text = &text[GREETING.find(text).map_or(0, |greeting| greeting.end())..];
        let signs_off = SIGN_OFF.find(text).is_some_and(|words| is_signature(&text[words.end()..]));
        let goes_on_signing = is_signing && matches!(mark.role, Role::Prose | Role::Heading) && is_signature(text);
        is_signing = signs_off || goes_on_signing;
        if !is_signing && !text.is_empty() && !THANKS.is_match(text) {
            kept.push((text, mark));
        }
    }
    kept
}
