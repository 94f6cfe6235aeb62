//! Joins glyphs into words and lines. A PDF need not hold a single space: a word ends where there is a gap.

use unicode_normalization::UnicodeNormalization;

use super::glyphs::Glyph;
use crate::evidence::formats::markup::push_raised;

/// Gaps, as shares of the font's size. A wider one than the first parts words, and than the second, columns.
const WORD_GAP: f64 = 0.13;
const COLUMN_GAP: f64 = 2.0;
/// Letters may be spaced out by up to this.
const MOST_TRACKING: f64 = 0.35;
/// TeX draws an accent as a letter of its own, before the one that it stands on.
const ACCENTS: [(&str, char); 7] = [
    ("´", '\u{301}'),
    ("`", '\u{300}'),
    ("¨", '\u{308}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¸", '\u{327}'),
    ("ˇ", '\u{30C}'),
];

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub left: f64,
    pub right: f64,
}

/// Never empty.
#[derive(Clone, Debug)]
pub struct Line {
    pub words: Vec<Word>,
    pub baseline: f64,
    pub size: f64,
    pub direction: i32,
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

impl Line {
    pub fn left(&self) -> f64 {
        self.words.first().map_or(0.0, |word| word.left)
    }

    pub fn right(&self) -> f64 {
        self.words.last().map_or(0.0, |word| word.right)
    }

    pub fn text(&self) -> String {
        self.words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.direction == other.direction && (self.baseline - other.baseline).abs() < 0.45 * self.size.max(other.size)
    }

    /// How far under `above` it stands, in its own size. `None` if it is not under it.
    pub fn drop_from(&self, above: &Self) -> Option<f64> {
        let overlaps = self.left() < above.right() && above.left() < self.right();
        let drop = (self.baseline - above.baseline) / self.size;
        (self.direction == above.direction && overlaps && drop > 0.5).then_some(drop)
    }
}

fn is_space(glyph: &Glyph) -> bool {
    glyph.text.trim().is_empty()
}

/// In the order in which they were drawn, which is nearly always the order of reading.
pub fn of(glyphs: &[Glyph]) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut last: Option<&Glyph> = None;
    for (place, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| !is_space(glyph)) {
        if last.is_some_and(|last| !follows(glyph, last)) {
            lines.extend(line(&glyphs[start..place]));
            start = place;
        }
        last = Some(glyph);
    }
    lines.extend(line(&glyphs[start..]));
    lines
}

fn follows(glyph: &Glyph, last: &Glyph) -> bool {
    let size = glyph.size.max(last.size);
    let is_level = glyph.direction == last.direction && (glyph.baseline - last.baseline).abs() < 0.6 * size;
    is_level && glyph.left > last.left - 0.5 * size && glyph.left - last.right < COLUMN_GAP * size
}

fn line(glyphs: &[Glyph]) -> Option<Line> {
    let letters = || glyphs.iter().filter(|glyph| !is_space(glyph));
    let size = median(letters().map(|glyph| glyph.size));
    let baseline = median(letters().map(|glyph| glyph.baseline));
    let usual_gap = median(glyphs.array_windows().map(|[last, next]| next.left - last.right));
    let tracking = if glyphs.len() > 3 && usual_gap < MOST_TRACKING * size { usual_gap.max(0.0) } else { 0.0 };

    let is_one_word = |last: &Glyph, next: &Glyph| next.left - last.right <= tracking + WORD_GAP * size;
    let runs = glyphs.split(is_space).flat_map(|run| run.chunk_by(is_one_word));
    let is_raised = |glyph: &Glyph| glyph.size < 0.85 * size && glyph.baseline < baseline - 0.15 * size;
    let words = without_leaders(runs.filter_map(|run| word(run, is_raised)).collect());
    let direction = letters().next()?.direction;
    (!words.is_empty()).then_some(Line { words, baseline, size, direction })
}

/// A row of dots only leads the eye to a figure.
fn without_leaders(mut words: Vec<Word>) -> Vec<Word> {
    let lone_dots = words.iter().filter(|word| word.text == ".").count();
    for word in words.iter_mut().filter(|word| word.text.ends_with("....") || (lone_dots > 3 && word.text == ".")) {
        word.text.truncate(word.text.trim_end_matches('.').len());
    }
    words.retain(|word| !word.text.is_empty());
    words
}

fn word(glyphs: &[Glyph], is_raised: impl Fn(&Glyph) -> bool) -> Option<Word> {
    let mut text = String::new();
    for run in glyphs.chunk_by(|one, next| is_raised(one) == is_raised(next)) {
        if is_raised(&run[0]) {
            push_raised(&mut text, &spelt(run));
        } else {
            text += &spelt(run);
        }
    }
    (!text.is_empty()).then_some(Word { text, left: glyphs.first()?.left, right: glyphs.last()?.right })
}

/// With ligatures as their letters, and accents on theirs.
fn spelt(glyphs: &[Glyph]) -> String {
    let mut text = String::new();
    let mut waiting = None;
    for (place, glyph) in glyphs.iter().enumerate() {
        let is_over_next = glyphs.get(place + 1).is_some_and(|next| next.left < (glyph.left + glyph.right) / 2.0);
        if let Some((_, accent)) = ACCENTS.iter().find(|(mark, _)| is_over_next && *mark == glyph.text) {
            waiting = Some(*accent);
            continue;
        }
        for letter in glyph.text.chars() {
            match letter {
                '\u{FB00}'..='\u{FB06}' => text.extend(letter.nfkc()),
                '‐' | '‑' => text.push('-'),
                'ı' if waiting.is_some() => text.push('i'),
                _ => text.push(letter),
            }
        }
        text.extend(waiting.take());
    }
    text.nfc().collect()
}
