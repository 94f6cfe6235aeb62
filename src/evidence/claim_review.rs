//! Reads published fact-checks: schema.org's ClaimReview, feeds of it, and Google's Fact Check Tools answers.

use std::sync::LazyLock;

use html_escape::decode_html_entities;
use regex::Regex;
use serde_json::Value;

use super::rating::label_of;
use crate::base::address::{is_link, site};
use crate::base::day::Dated;
use crate::base::text::{one_line, pattern, shorten};
use crate::session::{Document, FactCheck, Label};

const MAX_CHARACTERS: usize = 1000;
const MAX_RATING_CHARACTERS: usize = 200;
/// Patterns for the names of fact-checkers, and the words of their rulings.
const SIGNS_OF_A_RULING: [&str; 3] = [
    "snopes|politifact|fullfact|leadstories|checkyourfact|africacheck|gossipcop",
    r"fact.?check|debunk|pants on fire|\bhoax",
    "辟谣|闢謠|事实核查|事實查核",
];

/// Every review in `value`, however deeply it is wrapped. One with no claim or no rating is passed over.
pub fn find_all(value: &Value) -> Vec<FactCheck> {
    match value {
        Value::Object(fields) if fields.contains_key("claimReviewed") => from_schema(value).into_iter().collect(),
        Value::Object(fields) if fields.contains_key("claimReview") => {
            let reviews = value["claimReview"].as_array().into_iter().flatten();
            reviews.filter_map(|review| from_google(&value["text"], review)).collect()
        }
        Value::Object(fields) => fields.values().flat_map(find_all).collect(),
        Value::Array(items) => items.iter().flat_map(find_all).collect(),
        _ => Vec::new(),
    }
}

/// JSON-LD allows a list wherever one value may stand.
fn first(value: &Value) -> &Value {
    value.get(0).unwrap_or(value)
}

/// A text may also come as an object, and with HTML's entities and tags left in it.
fn text(value: &Value) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?[a-z]+(?:\s[^<>]*)?/?>"));
    let value = first(value);
    let written =
        value.as_str().or_else(|| ["@value", "text", "name"].iter().find_map(|field| first(&value[field]).as_str()))?;
    // Some publishers escape twice.
    let decoded = decode_html_entities(&decode_html_entities(written)).into_owned();
    Some(shorten(&one_line(&TAG.replace_all(&decoded, " ")), MAX_CHARACTERS)).filter(|text| !text.is_empty())
}

/// With `https://`, if its scheme is missing.
fn address(value: &Value) -> Option<String> {
    let written = one_line(first(value).as_str()?).replace("&amp;", "&");
    let is_bare = !written.contains(':') && !written.contains(' ') && site(written.trim_start_matches("//")).is_some();
    let is_path = written.starts_with('/') && !written.starts_with("//");
    Some(if is_bare && !is_path { format!("https://{}", written.trim_start_matches("//")) } else { written })
        .filter(|url| is_link(url))
}

/// The body that stands behind a review. A person who wrote it is named only if nothing else is.
fn publisher(review: &Value) -> Option<String> {
    let author = first(&review["author"]);
    let is_a_body = author["@type"] != "Person";
    let site = || site(&address(&review["url"])?);
    text(author).filter(|_| is_a_body).or_else(|| text(&review["publisher"])).or_else(site).or_else(|| text(author))
}

fn fact_check(
    claim: &Value,
    rating: String,
    publisher: Option<String>,
    url: &Value,
    date: &Value,
) -> Option<FactCheck> {
    let url = address(url);
    Some(FactCheck {
        claim: text(claim)?,
        label: label_of(&rating),
        rating: shorten(&rating, MAX_RATING_CHARACTERS),
        publisher: publisher.or_else(|| site(url.as_ref()?)).unwrap_or_else(|| FactCheck::UNNAMED.into()),
        date: text(date).as_deref().and_then(Dated::read),
        url,
    })
}

fn from_google(claim: &Value, review: &Value) -> Option<FactCheck> {
    let publisher = text(&review["publisher"]["name"]).or_else(|| text(&review["publisher"]["site"]));
    fact_check(claim, text(&review["textualRating"])?, publisher, &review["url"], &review["reviewDate"])
}

/// A rating as a number.
#[derive(Clone, Copy)]
struct Score {
    value: f64,
    worst: f64,
    best: f64,
}

impl Score {
    /// `None` unless it lies on its scale, which by schema.org's default runs from 1 to 5.
    fn of(rating: &Value) -> Option<Self> {
        let number = |field: &str| rating[field].as_f64().or_else(|| rating[field].as_str()?.parse().ok());
        let value = number("ratingValue")?;
        let worst = number("worstRating").unwrap_or(1.0);
        let best = number("bestRating").unwrap_or(5.0);
        (worst < best && (worst..=best).contains(&value)).then_some(Self { value, worst, best })
    }

    fn contradicts(self, label: Option<Label>) -> bool {
        let is_low = self.value < (self.worst + self.best) / 2.0;
        label.and_then(Label::truth) == Some(is_low)
    }

    fn in_words(self) -> String {
        format!("{} of {}", self.value, self.best)
    }
}

fn from_schema(review: &Value) -> Option<FactCheck> {
    let rating = first(&review["reviewRating"]);
    let score = Score::of(rating);
    let wordings = [&rating["alternateName"], &rating["name"], &review["reviewRating"]];
    let in_words = text(&rating["ratingValue"]).filter(|value| value.parse::<f64>().is_err());
    let wording = wordings.into_iter().find_map(text).or(in_words).or(score.map(Score::in_words))?;

    let mut check =
        fact_check(&review["claimReviewed"], wording, publisher(review), &review["url"], &review["datePublished"])?;
    if let Some(score) = score.filter(|score| score.contradicts(check.label)) {
        // The words and the number disagree, so neither is trusted.
        check.label = None;
        check.rating = format!("{}, but {}", check.rating, score.in_words());
    }
    Some(check)
}

/// Whether a page is from a fact-checker, or is worded like a ruling.
pub fn reads_as_ruling(document: &Document) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("(?i){}", SIGNS_OF_A_RULING.join("|"))));
    SIGNS.is_match(&document.titled()) || document.url.as_ref().is_some_and(|url| SIGNS.is_match(url))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_review_is_read_however_its_publisher_wrote_it() {
        let review = json!({
            "claimReviewed": {"@type": "Claim", "text": "Esk&#039;s pool &amp;amp; gym <b>shut</b>"},
            "url": "www.check.example/pool",
            "author": {"@type": "Person", "name": "A Writer"},
            "publisher": {"name": "Check It"},
            "reviewRating": [{"alternateName": {"@value": "Pants&nbsp;on&nbsp;Fire"}}],
        });
        let expected = FactCheck {
            claim: "Esk's pool & gym shut".into(),
            rating: "Pants on Fire".into(),
            label: Some(Label::False),
            publisher: "Check It".into(),
            url: Some("https://www.check.example/pool".into()),
            date: None,
        };
        assert_eq!(find_all(&review), [expected]);
        assert!(
            find_all(&json!({"claimReviewed": "Buses are free", "reviewBody": "True to form, they are not."}))
                .is_empty()
        );
    }

    #[test]
    fn a_feed_gives_its_whole_reviews_and_distrusts_one_at_odds_with_itself() {
        let review = |name: &str| {
            json!({
                "claimReviewed": "Buses\u{1b} are free",
                "url": "https://check.example/a",
                "datePublished": "2026-05-04T00:00:00Z",
                "reviewRating": {"alternateName": name, "ratingValue": "1", "bestRating": 6},
            })
        };
        let items = [json!([review("False")]), review("True"), Value::Null, json!({"claimReviewed": "Unrated"})];
        let found = find_all(&json!({"dataFeedElement": items.map(|item| json!({"item": item}))}));

        let summary: Vec<_> = found.iter().map(|check| (check.rating.as_str(), check.label)).collect();
        assert_eq!(summary, [("False", Some(Label::False)), ("True, but 1 of 6", None)]);
        assert_eq!(found[0].claim, "Buses are free");
        assert_eq!(found[0].publisher, "check.example");
        assert_eq!(found[0].date, Dated::read("2026-05-04"));
    }
}
