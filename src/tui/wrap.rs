//! Lays styled text out in lines by its width on screen. All text from outside is drawn through here.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::base::text::harmless;

pub type Lines = Vec<Line<'static>>;

/// Harmless text, and the style of each stretch of it.
#[derive(Clone, Debug, Default)]
pub struct Rich {
    text: String,
    /// Where each style ends.
    styles: Vec<(usize, Style)>,
}

pub fn plain(text: impl AsRef<str>) -> Rich {
    rich(text, Style::new())
}

pub fn bold(text: impl AsRef<str>) -> Rich {
    rich(text, Style::new().bold())
}

pub fn rich(text: impl AsRef<str>, style: Style) -> Rich {
    Rich::default().and(text, style)
}

impl Rich {
    pub fn and(mut self, text: impl AsRef<str>, style: Style) -> Self {
        self.text.push_str(&harmless(text.as_ref()));
        self.styles.push((self.text.len(), style));
        self
    }

    pub fn plain(self, text: impl AsRef<str>) -> Self {
        self.and(text, Style::new())
    }

    pub fn join(mut self, other: Self) -> Self {
        let shift = self.text.len();
        self.styles.extend(other.styles.iter().map(|&(end, style)| (end + shift, style)));
        self.text.push_str(&other.text);
        self
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }

    /// The text from `byte` on, marked as cut.
    pub fn starting_at(self, byte: usize) -> Self {
        let can_cut = byte > 0 && self.text.is_char_boundary(byte);
        if can_cut { plain("…").join(self.without_start(byte)) } else { self }
    }

    /// Unchanged if `bytes` does not end between two characters.
    pub fn without_start(self, bytes: usize) -> Self {
        let Some(rest) = self.text.get(bytes..) else { return self };
        let reaching = self.styles.iter().filter(|(end, _)| *end > bytes);
        Self { text: rest.into(), styles: reaching.map(|&(end, style)| (end - bytes, style)).collect() }
    }

    fn slice(&self, range: Range<usize>) -> Line<'static> {
        let mut line = Line::default();
        let mut start = range.start;
        for &(end, style) in &self.styles {
            let end = end.min(range.end);
            if end > start {
                line.push_span(Span::styled(self.text[start..end].replace('\n', " "), style));
                start = end;
            }
        }
        line
    }

    /// The byte at which the text from `start` no longer fits in `width`.
    fn overflow(&self, start: usize, width: usize) -> usize {
        let mut used = 0;
        for (at, grapheme) in self.text[start..].grapheme_indices(true) {
            used += grapheme.width();
            if used > width {
                return start + at;
            }
        }
        self.text.len()
    }

    /// `range` without the white space at its end.
    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = range.start;
        start..start + self.text[range].trim_end().len()
    }

    /// Where to cut a word that is wider than the line. It keeps at least one grapheme, so that cutting ends.
    fn cut_in(&self, word: Range<usize>, width: usize) -> Option<usize> {
        let overflow = self.overflow(word.start, width);
        if overflow >= self.trimmed(word.clone()).end {
            return None;
        }
        let first_grapheme = self.text[word.start..].graphemes(true).next().map_or(0, str::len);
        Some(overflow.max(word.start + first_grapheme).min(word.end))
    }

    fn line_ranges(&self, width: usize) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let mut line_start = 0;
        let mut word_start = 0;
        let mut used = 0;

        for (word_end, opportunity) in linebreaks(&self.text) {
            let follows_a_word = word_start > line_start;
            if follows_a_word && used + self.text[word_start..word_end].trim_end().width() > width {
                ranges.push(line_start..word_start);
                line_start = word_start;
                used = 0;
            }

            while used == 0
                && let Some(cut) = self.cut_in(line_start..word_end, width)
            {
                ranges.push(line_start..cut);
                line_start = cut;
                word_start = cut;
            }

            used += self.text[word_start..word_end].width();
            word_start = word_end;

            if opportunity == BreakOpportunity::Mandatory {
                ranges.push(line_start..word_end);
                line_start = word_end;
                used = 0;
            }
        }
        ranges.into_iter().map(|range| self.trimmed(range)).collect()
    }

    pub fn wrap(&self, width: usize) -> Lines {
        self.line_ranges(width).into_iter().map(|range| self.slice(range)).collect()
    }

    /// At most `height` lines; the last ends in `…` if there was more.
    pub fn clip(&self, width: usize, height: usize) -> Lines {
        let ranges = self.line_ranges(width);
        let is_cut = ranges.len() > height;

        let mut lines = Vec::new();
        for (index, range) in ranges.into_iter().take(height).enumerate() {
            let is_last = index + 1 == height;
            lines.push(if is_last && is_cut { self.cut_short(range.start, width) } else { self.slice(range) });
        }
        lines
    }

    /// As `clip`, but a text that does not fit begins at `byte`.
    pub fn clip_from(self, byte: usize, width: usize, height: usize) -> Lines {
        let moves_on = byte > 0 && self.line_ranges(width).len() > height;
        let text = if moves_on { self.starting_at(byte) } else { self };
        text.clip(width, height)
    }

    fn cut_short(&self, start: usize, width: usize) -> Line<'static> {
        let end = self.overflow(start, width.saturating_sub(1));
        let mut line = self.slice(self.trimmed(start..end));
        let last_style = line.spans.last().map(|span| span.style).unwrap_or_default();
        line.push_span(Span::styled("…", last_style));
        line
    }

    pub fn line(&self, width: usize) -> Line<'static> {
        let fits = self.overflow(0, width) == self.text.len();
        if fits { self.slice(0..self.text.len()) } else { self.cut_short(0, width) }
    }

    /// One line with `right` at its far end. If both do not fit, this text is the one cut.
    pub fn against(&self, right: &Self, width: usize) -> Line<'static> {
        if right.text.is_empty() {
            return self.line(width);
        }
        let mut line = self.line(width.saturating_sub(right.width() + 1));
        let gap = width.saturating_sub(line.width() + right.width());
        line.push_span(" ".repeat(gap));
        line.spans.extend(right.line(width).spans);
        line
    }
}

pub fn indented(mut lines: Lines, columns: usize) -> Lines {
    for line in &mut lines {
        line.spans.insert(0, " ".repeat(columns).into());
    }
    lines
}

/// `right` begins at `column`.
pub fn side_by_side([mut left, right]: [Lines; 2], column: usize) -> Lines {
    left.resize(left.len().max(right.len()), Default::default());
    for line in &mut left {
        line.push_span(" ".repeat(column.saturating_sub(line.width())));
    }
    for (line, beside) in left.iter_mut().zip(right) {
        line.spans.extend(beside.spans);
    }
    left
}

/// `paragraphs` with a blank line between them. Empty ones are left out.
pub fn spaced(paragraphs: impl IntoIterator<Item = Lines>) -> Lines {
    let written: Vec<Lines> = paragraphs.into_iter().filter(|lines| !lines.is_empty()).collect();
    written.join(&Line::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(lines: Lines) -> Vec<String> {
        lines.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn lines_break_between_words_and_keep_their_styles() {
        let text = plain("Fares ").join(bold("stay at $2.50")).plain(".\n\nWhy?");
        let lines = text.wrap(10);

        assert_eq!(lines[1].spans[0], Span::styled("at $2.50", Style::new().bold()));
        assert_eq!(texts(lines), ["Fares stay", "at $2.50.", "", "Why?"]);
    }

    #[test]
    fn wide_characters_count_twice_and_nothing_is_lost_at_any_width() {
        assert_eq!(texts(plain("公交免费。👩‍👩‍👧ok").wrap(7)), ["公交免", "费。👩‍👩‍👧", "ok"]);

        let text = "a 公交🚌 e\u{301}e\u{301} averyveryverylongword, end";
        for width in 0..30 {
            let lines = plain(text).wrap(width);
            assert!(lines.iter().all(|line| line.width() <= width.max(2)), "{width}");

            let drawn = texts(lines).concat();
            assert_eq!(drawn.replace(' ', ""), text.replace(' ', ""));
        }
    }

    #[test]
    fn what_is_cut_says_so() {
        let clipped = plain("one two three four five").clip(9, 2);
        assert_eq!(texts(clipped), ["one two", "three fo…"]);

        let crowded = plain("公交免费\x1b").against(&plain("9%"), 9);
        assert_eq!(crowded.to_string(), "公交…  9%");
    }
}
