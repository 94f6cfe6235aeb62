//! Takes out running headers, footers and page numbers.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::lines::{Line, median};
use crate::base::text::{ends_sentence, pattern};

/// A header or a footer has up to this many lines, and a gap of this many times its size sets it off from the text.
const MOST_LINES: usize = 3;
const SET_OFF: f64 = 1.8;

static PAGE_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^\W*(?:(?:page|p\.|seite|página)\s*)?(?:[0-9]{1,3}|[ivx]{1,5})(?:\s*(?:of|/|von|de|sur)\s*[0-9]{1,4})?\W*$",
    )
});
static LABELLED_FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r": [$£€]?[0-9][0-9,.]*%?$"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]+"));

/// The same for a line that stands at one height on several pages, with only the page's number changed.
fn signature(line: &Line, page: usize) -> Vec<(String, i64)> {
    let text = line.text();
    let height = (line.baseline / 4.0).round() as i64;
    let counted = |number: regex::Match<'_>| {
        let offset = number.as_str().parse::<i64>().ok()? - page as i64;
        Some(format!("{}#{offset}#{}", &text[..number.start()], &text[number.end()..]))
    };
    let with_offsets: Vec<String> = NUMBER.find_iter(&text).filter_map(counted).collect();
    with_offsets.into_iter().chain([text]).map(|text| (text, height)).collect()
}

/// The places of the lines at the top or the bottom that stand apart from the rest. A table's header does not.
fn in_margins(lines: &[Line]) -> Vec<usize> {
    let Some(direction) = lines.iter().max_by_key(|line| line.words.len()).map(|line| line.direction) else {
        return Vec::new();
    };
    let mut downwards: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].direction == direction).collect();
    downwards.sort_by(|&one, &other| lines[one].baseline.total_cmp(&lines[other].baseline));
    let mut rows: Vec<&[usize]> = downwards.chunk_by(|&one, &next| lines[one].is_beside(&lines[next])).collect();

    let mut found = Vec::new();
    for _ in ["top", "bottom"] {
        let is_set_off = |[outer, inner]: &[&[usize]; 2]| {
            let (outer, inner) = (&lines[outer[0]], &lines[inner[0]]);
            (outer.baseline - inner.baseline).abs() > SET_OFF * outer.size
        };
        let depth = rows.array_windows().take(MOST_LINES).collect::<Vec<_>>().into_iter().rposition(is_set_off);
        found.extend(rows.iter().take(depth.map_or(0, |depth| depth + 1)).copied().flatten());
        rows.reverse();
    }
    found
}

/// A report with a page for each town may find the same thing of several, in the same place.
fn reads_as_the_body(line: &Line, usual_size: f64) -> bool {
    let text = line.text();
    let is_sentence = ends_sentence(&text) && text.split(' ').any(|word| word.starts_with(char::is_lowercase));
    line.size > 0.95 * usual_size && (is_sentence || LABELLED_FIGURE.is_match(&text))
}

pub fn remove(pages: &mut [Vec<Line>]) {
    let margins: Vec<Vec<usize>> = pages.iter().map(|lines| in_margins(lines)).collect();
    let mut pages_with: HashMap<(String, i64), HashSet<usize>> = HashMap::new();
    for (page, places) in margins.iter().enumerate() {
        for signature in places.iter().flat_map(|&at| signature(&pages[page][at], page)) {
            pages_with.entry(signature).or_default().insert(page);
        }
    }
    let usual_size = median(pages.iter().flatten().flat_map(|line| line.words.iter().map(|_| line.size)));
    // Left and right pages, and each chapter, have headers of their own.
    let enough = if pages.len() <= 5 { 2 } else { 3 };
    for (page, (lines, places)) in pages.iter_mut().zip(margins).enumerate() {
        let is_alone = |line: &Line| {
            places
                .iter()
                .filter(|&&at| lines[at].is_beside(line))
                .all(|&at| lines[at].words.len() > 1 || lines[at].left() == line.left())
        };
        let is_outermost = |line: &Line| {
            let is_past = |sign: f64| lines.iter().all(|other| sign * (other.baseline - line.baseline) < line.size);
            is_past(1.0) || is_past(-1.0)
        };
        let is_running = |line: &Line| {
            let mut signatures = signature(line, page);
            // The last is its text as it stands. The others hold the page's number, which no body text does.
            signatures.pop_if(|_| reads_as_the_body(line, usual_size));
            signatures.iter().any(|signature| pages_with[signature].len() >= enough)
        };
        let is_number = |line: &Line| PAGE_NUMBER.is_match(&line.text()) && is_outermost(line) && is_alone(line);
        let gone: HashSet<usize> =
            places.iter().copied().filter(|&at| is_running(&lines[at]) || is_number(&lines[at])).collect();
        *lines = std::mem::take(lines)
            .into_iter()
            .enumerate()
            .filter(|(at, _)| !gone.contains(at))
            .map(|(_, line)| line)
            .collect();
    }
}
