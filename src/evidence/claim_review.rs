//! Reads published fact-checks: schema.org's ClaimReview, feeds of it, and Google's Fact Check Tools answers.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::base::address::{is_link, site};
use crate::base::day::Dated;
use crate::base::text::{one_line, pattern, shorten, words};
use crate::session::{Document, FactCheck, Label};

const MAX_CHARACTERS: usize = 1000;

/// Every review in `value`, however deeply it is wrapped. One with no claim or no rating is passed over.
pub fn find_all(value: &Value) -> Vec<FactCheck> {
    match value {
        Value::Object(fields) if fields.contains_key("claimReviewed") => from_schema(value).into_iter().collect(),
        Value::Object(fields) if fields.contains_key("claimReview") => value["claimReview"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|review| from_google(&value["text"], review))
            .collect(),
        Value::Object(fields) => fields.values().flat_map(find_all).collect(),
        Value::Array(items) => items.iter().flat_map(find_all).collect(),
        _ => Vec::new(),
    }
}

/// JSON-LD allows a list wherever one value may stand.
fn first(value: &Value) -> &Value {
    value.get(0).unwrap_or(value)
}

fn text(value: &Value) -> Option<String> {
    Some(shorten(&one_line(first(value).as_str()?), MAX_CHARACTERS)).filter(|text| !text.is_empty())
}

fn fact_check(
    claim: &Value,
    rating: String,
    publisher: Option<String>,
    url: &Value,
    date: &Value,
) -> Option<FactCheck> {
    let url = text(url).filter(|url| is_link(url));
    Some(FactCheck {
        claim: text(claim)?,
        label: label_of(&rating),
        rating: shorten(&rating, 200),
        publisher: publisher.or_else(|| site(url.as_ref()?)).unwrap_or_else(|| "An unnamed publisher".into()),
        date: text(date).as_deref().and_then(Dated::read),
        url,
    })
}

fn from_google(claim: &Value, review: &Value) -> Option<FactCheck> {
    let publisher = text(&review["publisher"]["name"]).or_else(|| text(&review["publisher"]["site"]));
    fact_check(claim, text(&review["textualRating"])?, publisher, &review["url"], &review["reviewDate"])
}

fn from_schema(review: &Value) -> Option<FactCheck> {
    let (scale, author) = (first(&review["reviewRating"]), first(&review["author"]));
    let number = |field: &str| scale[field].as_f64().or_else(|| scale[field].as_str()?.parse().ok());
    let (worst, best) = (number("worstRating").unwrap_or(1.0), number("bestRating").unwrap_or(5.0));
    let value = number("ratingValue").filter(|value| worst < best && (worst..=best).contains(value));
    let in_words =
        text(&scale["alternateName"]).or_else(|| text(&scale["name"])).or_else(|| text(&review["reviewBody"]));
    let rating = in_words.or_else(|| Some(format!("{} of {best}", value?)))?;
    let publisher = text(&author["name"]).or_else(|| text(author));
    let mut check = fact_check(&review["claimReviewed"], rating, publisher, &review["url"], &review["datePublished"])?;
    if let Some(value) = value.filter(|value| check.label.and_then(Label::truth) == Some(*value < (worst + best) / 2.0))
    {
        // The words and the number disagree, so neither is trusted.
        (check.label, check.rating) = (None, format!("{}, but {value} of {best}", check.rating));
    }
    Some(check)
}

/// Whether a page is from a fact-checker, or is worded like a ruling.
pub fn reads_as_ruling(document: &Document) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)fact.?check|debunk|snopes|politifact|fullfact|leadstories|checkyourfact|africacheck|gossipcop|pants on fire|\bhoax|辟谣|闢謠|事实核查|事實查核",
        )
    });
    SIGNS.is_match(&document.titled()) || document.url.as_ref().is_some_and(|url| SIGNS.is_match(url))
}

/// What a rating in English counts as, going by its first clause.
pub fn label_of(rating: &str) -> Option<Label> {
    let clause = format!(" {} ", words(rating.split(['.', ':', ';']).next()?).join(" "));
    let has = |starts: &str| starts.split(',').any(|start| clause.contains(&format!(" {start}")));
    if has("part,half,mostly,mixed,mixture,mislead,context,exaggerat,distort,cherry,but ") {
        Some(Label::Mixed)
    } else if has("unproven,unsupported,unsubstantiated,unverifi,no evidence") {
        Some(Label::Unproven)
    } else if has("not true,not correct,not accurate,untrue") {
        Some(Label::False)
    } else if has("not ,no ,isn't,attribution") {
        None
    } else if has("false,fake,incorrect,inaccurate,wrong,hoax,fabricated,pants on fire,four pinocchios") {
        Some(Label::False)
    } else {
        has("true ,correct ,accurate ").then_some(Label::True)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_plain_ratings_count_as_true_or_false() {
        use Label::*;
        let ratings = [
            "Pants on Fire!",
            "Not true",
            "False. It is true that…",
            "Accurate",
            "Half True",
            "Unsupported",
            "Not fake",
            "Falso",
        ];
        assert_eq!(
            ratings.map(label_of),
            [Some(False), Some(False), Some(False), Some(True), Some(Mixed), Some(Unproven), None, None]
        );
    }

    #[test]
    fn a_feed_gives_its_whole_reviews_and_distrusts_one_at_odds_with_itself() {
        let review = |name: &str| {
            json!({
                "claimReviewed": "Buses\u{1b} are free", "url": "https://check.example/a", "datePublished": "2026-05-04T00:00:00Z",
                "reviewRating": {"alternateName": name, "ratingValue": "1", "bestRating": 6},
            })
        };
        let feed = json!({"dataFeedElement": [{"item": [review("False")]}, {"item": review("True")}, {"item": null}, {"item": {"claimReviewed": "Unrated"}}]});
        let found = find_all(&feed);
        let summary: Vec<_> = found.iter().map(|check| (check.rating.as_str(), check.label)).collect();
        assert_eq!(summary, [("False", Some(Label::False)), ("True, but 1 of 6", None)]);
        assert_eq!(
            (&*found[0].claim, &*found[0].publisher, found[0].date.as_ref().map(Dated::to_string).as_deref()),
            ("Buses are free", "check.example", Some("2026-05-04"))
        );
    }
}
