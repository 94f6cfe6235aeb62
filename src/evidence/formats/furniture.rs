//! Lines that belong to a site, a printer or a mail program, and not to what anyone wrote.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::day::{Dated, Order, dates_in};
use crate::base::text::{is_among, pattern, words};

/// Anything longer is taken to be about cookies or newsletters, and no notice.
const LONGEST_NOTICE: usize = 500;
const LONGEST_DATELINE: usize = 120;
/// What may stand beside the date in a line that only dates a text.
const DATELINE_WORDS: &str = "published first originally posted written issued released release date dated updated \
    last modified on at for immediate am pm a.m p.m gmt utc bst cet cest et est edt pt pst pdt monday tuesday \
    wednesday thursday friday saturday sunday mon tue wed thu fri sat sun publicado el fecha publié le à \
    veröffentlicht am um uhr datum stand";

/// It speaks to the visitor about the site's own cookies.
static COOKIE_NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ \W* (?: cookies?\ (?:notice|policy|settings|consent) \W+ | we\ value\ your\ privacy \W+ )?
          (?: (?: we | (?:this|our)\ (?:web\ ?)?site ) (?:\ and\ our\ [\w\ ]{1,30})? \ (?:also\ )? (?:uses?|stores?|sets?)
              \ [\w\ ,-]{0,40} cookies
            | we\ and\ our\ [\w\ ]{1,30}\ (?:store|access|process) .{0,80} \b (?:your|a)\ device
            | by\ (?:continuing|clicking|using|browsing) .{0,160} \b cookies
            | (?:accept|reject|manage|allow)\ (?:\w+\ ){0,2} cookies
            | (?:diese|unsere)\ (?:web)?s\w+\ (?:verwendet|nutzt|benutzt)\ cookies | wir\ (?:verwenden|nutzen)\ cookies
            | (?:utilizamos|usamos|este\ sitio\ (?:web\ )?(?:utiliza|usa))\ cookies
            | (?:ce\ site\ (?:web\ )?utilise|nous\ utilisons)\ des\ cookies )",
    )
});

/// The whole line is a label, a button or a page's number.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ \W* (?: advertisement | advert | sponsored(?:\ content)? | anzeige | werbung | publicidad | publicité
          | (?:story|article|content)\ continues\ (?:below|after) [\w\ ]{0,24} | article\ content | recommended\ videos?
          | share(?:\ this(?:\ \w+)?|\ on\ \w+)? | read\ more | related(?:\ (?:stories|articles|posts|content))?
          | skip\ to\ (?:main\ )?content | back\ to\ top | loading | [0-9]+\ min(?:ute)?s?\ read
          | cookies?\ (?:notice|policy|settings|preferences) | accept\ all | privacy\ policy
          | page\ [0-9]+(?:\ (?:of|/)\ [0-9]+)? | sent\ from\ my\ \w+ | unsubscribe | begin\ forwarded\ message ) \W* $
        | ^ [-–]\ ?[0-9]{1,4}\ ?[-–] $",
    )
});

/// The line starts as a call to subscribe, a copyright or a mail header does.
static BOILERPLATE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: (?:please\ )? (?: sign\ up | subscribe | register | create\ an?\ (?:free\ )?account | log\ ?in
                | sign\ in )\ (?:now\ |here\ |today\ )? (?:to|for|or)\ .{0,80}
                \b (?: newsletters? | unlock | continue | read | inbox | access | updates )\b
          | (?:©|copyright\ (?:©|\(c\)|[0-9]{4})) | .{0,80} all\ rights\ reserved \W*$
          | (?: mime-version | content-(?:type|transfer-encoding|disposition|id) | message-id | dkim-signature ):
          | this\ is\ a\ multi-?part\ message | --[=_\w.-]*[0-9][=_\w.-]{10,}$
          | -+\ ?(?:original|forwarded)\ message\ ?-+$
          | this\ e-?mail\ (?:message\ )?(?:and\ any\ [\w\ ]{1,40})? (?:is|are|may\ (?:be|contain))\ (?:strictly\ )?confidential )",
    )
});

/// One writer or two, with their job.
static BYLINE: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?:\ \p{Lu}[\w.'’-]*){2,3}";
    let job = r"(?i: ,\ (?:\w+\ ){0,3} (?: reporter | correspondent | editor | writer ) )";
    pattern(&format!(r"(?x) \b(?: [Bb]y | Por | Par | Von ) {name} (?: \ (?:and|&) {name} )? {job}?"))
});

/// `line` has no line breaks.
pub fn is_furniture(line: &str) -> bool {
    let is_a_notice = || [&COOKIE_NOTICE, &LABEL, &BOILERPLATE].iter().any(|kind| kind.is_match(line));
    line.len() <= LONGEST_NOTICE && (is_a_notice() || is_a_byline(line))
}

fn is_a_byline(line: &str) -> bool {
    let line = line.trim_matches(|mark: char| !mark.is_alphanumeric());
    line.starts_with("By ") && BYLINE.find(line).is_some_and(|found| found.len() == line.len())
}

/// The first date in `line`, if the line does nothing but date a text and name its writer.
pub fn dateline(line: &str, order: Option<Order>) -> Option<Dated> {
    if line.len() > LONGEST_DATELINE {
        return None;
    }
    let dates = dates_in(line, order);
    let mut rest = line.to_owned();
    for (place, _) in dates.iter().rev() {
        rest.replace_range(place.clone(), " ");
    }
    let rest = BYLINE.replace(&rest, "");
    let is_of_a_time =
        |word: &str| word.starts_with(|first: char| first.is_ascii_digit()) && word.len() <= "09.40am".len();
    let (_, first) = dates.into_iter().next()?;
    words(&rest).iter().all(|word| is_among(word, DATELINE_WORDS) || is_of_a_time(word)).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notices_go_and_news_about_them_stays() {
        let notices = [
            "We and our partners use essential cookies to run this site.",
            "By continuing to browse, you agree to our use of cookies.",
            "Page 3 of 12",
            "ADVERTISEMENT",
            "By Ada Quill, chief political correspondent",
            "Sign up for our morning newsletter.",
            "Content-Transfer-Encoding: base64",
            "© 2026 The Post",
        ];
        let news = [
            "The regulator said that the site uses cookies without consent.",
            "Page 3 of the report gives the cost.",
            "By Tuesday the bridge was shut.",
            "Register to vote by 4 May.",
            "The bakery sold 400 cookies.",
        ];
        assert_eq!(notices.map(is_furniture), [true; 8]);
        assert_eq!(news.map(is_furniture), [false; 5]);
    }

    #[test]
    fn a_line_that_says_anything_else_is_no_dateline() {
        assert_eq!(dateline("Published Monday, 7 April 2025 at 9.40pm", None), Dated::read("2025-04-07"));
        for byline in ["By Ada Quill, 7 April 2025", "7 April 2025 | by Ada Quill and Tom O'Hare"] {
            assert_eq!(dateline(byline, None), Dated::read("2025-04-07"), "{byline}");
        }
        assert_eq!(dateline("By Ada Quill's count, 40 had left on 7 April 2025", None), None);
        assert_eq!(dateline("Bridge shut on 7 April 2025", None), None);
    }
}
