//! How long a server asks to be left alone. Each says it in a place of its own.

use std::sync::LazyLock;

use jiff::Timestamp;
use regex::Regex;
use reqwest::header::HeaderMap;

use crate::base::text::pattern;

/// A number this large is a time since 1970 and no length of time: in seconds, and in milliseconds.
const EPOCH_SECONDS: f64 = 1e9;
const EPOCH_MILLISECONDS: f64 = 1e12;

/// OpenRouter's copy of its header, Gemini's field, and words such as "try again in 1m30.5s".
static IN_BODY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) (?: x-ratelimit-reset | retry_?after | retry_?delay ) \\?"? \s*:\s* \\?"? (?<field> [0-9.]+ )
        | (?: try\ again | retry | wait ) (?:\ in | \ after | \ for)? \  (?<span> (?: [0-9.]+ \ ? (?: ms | [hms][a-z]* ) \ ? )+ )"#,
    )
});
static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9.]+) ?(ms|mil|[hms])"));

/// In seconds.
pub fn in_headers(headers: &HeaderMap) -> Option<f32> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let on_a_date = |value: &str| Some(jiff::fmt::rfc2822::parse(value).ok()?.timestamp().as_second() as f64);
    let value = header("retry-after").or_else(|| header("x-ratelimit-reset"))?;
    from_now(value.parse().ok().or_else(|| on_a_date(value))?)
}

pub fn in_body(body: &str) -> Option<f32> {
    let found = IN_BODY.captures(body)?;
    if let Some(field) = found.name("field") {
        return from_now(field.as_str().parse().ok()?);
    }
    let seconds = |part: regex::Captures<'_>| {
        let unit = match &part[2] {
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            _ => 0.001,
        };
        part[1].parse::<f64>().ok().map(|count| count * unit)
    };
    from_now(PART.captures_iter(&found["span"].to_lowercase()).map(seconds).sum::<Option<f64>>()?)
}

fn from_now(number: f64) -> Option<f32> {
    let now = Timestamp::now().as_millisecond() as f64 / 1000.0;
    let seconds = match number {
        EPOCH_MILLISECONDS.. => number / 1000.0 - now,
        EPOCH_SECONDS.. => number - now,
        _ => number,
    };
    Some(seconds.max(0.0) as f32).filter(|seconds| seconds.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_found_wherever_a_body_names_it() {
        let soon = Timestamp::now().as_millisecond() + 3_600_000;
        let bodies = [
            ("Rate limit reached. Please try again in 1m30.5s.".into(), Some(90.5)),
            ("Please retry after 20 seconds".into(), Some(20.0)),
            ("Try again in 250ms".into(), Some(0.25)),
            (r#"{"details": [{"retryDelay": "31s"}]}"#.into(), Some(31.0)),
            (r#"{"availability": {"retry_after": 7}}"#.into(), Some(7.0)),
            ("Try again in a while; you sent 40 messages".to_owned(), None),
        ];
        for (body, seconds) in bodies {
            assert_eq!(in_body(&body), seconds, "{body}");
        }
        assert!((3000.0..=3600.0).contains(&in_body(&format!(r#"{{"X-RateLimit-Reset": "{soon}"}}"#)).unwrap()));
    }
}
