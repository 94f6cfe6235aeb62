//! What HTML, office files and PDFs have in common: raised text, footnotes, and a limit on how deep tags may nest.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::text::{is_among, pattern};

const UNITS: &str = "m km cm mm ft mi in yd s";
/// HTML's tags that need no end.
const UNCLOSED: &str =
    "area base br col embed hr img input link meta param source track wbr p li dd dt tr td th option";

/// A stretch of a line that is all set in one way.
pub struct Piece {
    pub text: String,
    pub is_raised: bool,
}

pub fn joined(pieces: &[Piece]) -> String {
    let mut line = String::new();
    for (at, piece) in pieces.iter().enumerate() {
        if piece.is_raised {
            push_raised_before(&mut line, &piece.text, pieces.get(at + 1).map_or("", |next| &next.text));
        } else {
            line += &piece.text;
        }
    }
    line
}

/// As `push_raised`, where the text that comes `next` is known. A raised number before a stroke is a fraction's top.
pub fn push_raised_before(line: &mut String, raised: &str, next: &str) {
    let under = next.strip_prefix(['/', '⁄']);
    let is_fraction = under.is_some_and(|under| under.is_empty() || under.starts_with(char::is_numeric));
    if !is_fraction || raised.parse::<u32>().is_err() || line.ends_with(char::is_alphabetic) {
        return push_raised(line, raised);
    }
    if line.ends_with(char::is_numeric) {
        line.push(' ');
    }
    line.push_str(raised);
}

/// A footnote often qualifies its paragraph, and says nothing without it.
pub fn with_notes(text: &str, notes: &[String]) -> String {
    let notes = notes.iter().map(|note| note.trim()).filter(|note| !note.is_empty());
    notes.fold(text.into(), |text: String, note| format!("{} (Note: {note})", text.trim_end()))
}

/// Adds raised text to the line that it follows. Run together, 10⁶ would read as 106, and a footnote as a digit.
pub fn push_raised(line: &mut String, raised: &str) {
    let mark = raised.trim();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let base = line.rsplit(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
    let unit = base.trim_start_matches(|first: char| first.is_ascii_digit());
    let power = mark.replace('−', "-");
    let is_power = is_number(power.trim_start_matches(['-', '+'])) && power.len() <= 3;
    let is_footnote = !mark.contains(char::is_alphabetic) || mark.starts_with('[');

    if is_power && (base == "10" || base == "2") {
        line.push('^');
        line.push_str(&power);
    } else if is_among(unit, UNITS) && is_power {
        line.push_str(&power.replace('-', "⁻").replace('1', "¹").replace('2', "²").replace('3', "³"));
    } else if !is_footnote || ["+", "°", "®", "™", "%"].contains(&mark) {
        line.push_str(mark);
    }
    if raised.ends_with(' ') {
        line.push(' ');
    }
}

/// Exact for XML, and near enough for HTML. Parsers take minutes, or overflow their stack, on very deep tags.
pub fn nesting(markup: &str) -> usize {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)</?[A-Za-z][\w:.-]*(?:[\s/](?u:[^<>])*)?>"));
    let mut depth = 0_usize;
    let mut deepest = 0;
    for tag in TAG.find_iter(markup).map(|tag| tag.as_str()) {
        let name = tag.trim_start_matches(['<', '/']).split(|next: char| next.is_whitespace() || next == '>').next();
        let is_unclosed = UNCLOSED.split(' ').any(|known| name.is_some_and(|name| known.eq_ignore_ascii_case(name)));
        if is_unclosed || tag.ends_with("/>") {
            continue;
        }
        depth = if tag.starts_with("</") { depth.saturating_sub(1) } else { depth + 1 };
        deepest = deepest.max(depth);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_is_kept_apart_and_a_footnotes_mark_goes() {
        let cases = [
            ("holds 10", "6", "holds 10^6"),
            ("3 × 10", "−4", "3 × 10^-4"),
            ("40 km", "2", "40 km²"),
            ("the 4", "th", "the 4th"),
            ("in 1931", "2", "in 1931"),
            ("it fell.", "[12]", "it fell."),
            ("it fell", "3,4", "it fell"),
        ];
        for (line, raised, expected) in cases {
            let mut line = line.to_owned();
            push_raised(&mut line, raised);
            assert_eq!(line, expected);
        }
    }

    #[test]
    fn only_open_tags_count_as_depth() {
        assert_eq!(nesting("<a><br><p><w:b x='é'/><div class=x><i></i></div><div></div></a> if a<b"), 3);
    }
}
