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
        self.styles.extend(other.styles.iter().map(|&(end, style)| (end + self.text.len(), style)));
        self.text.push_str(&other.text);
        self
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }

    /// The text from `byte` on, marked as cut.
    pub fn starting_at(self, byte: usize) -> Self {
        let Some(rest) = self.text.get(byte..).filter(|_| byte > 0) else { return self };
        let styles =
            self.styles.iter().filter(|(end, _)| *end > byte).map(|&(end, style)| (end - byte, style)).collect();
        Self::default().plain("…").join(Self { text: rest.into(), styles })
    }

    fn slice(&self, range: Range<usize>) -> Line<'static> {
        let mut start = range.start;
        let span = |&(end, style): &(usize, Style)| {
            let end = end.min(range.end);
            (end > start)
                .then(|| Span::styled(self.text[std::mem::replace(&mut start, end)..end].replace('\n', " "), style))
        };
        self.styles.iter().filter_map(span).collect()
    }

    /// The byte at which the text from `start` no longer fits in `width`.
    fn overflow(&self, start: usize, width: usize) -> usize {
        let mut used = 0;
        let too_far = |(_, grapheme): &(usize, &str)| {
            used += grapheme.width();
            used > width
        };
        self.text[start..].grapheme_indices(true).find(too_far).map_or(self.text.len(), |(at, _)| start + at)
    }

    fn line_ranges(&self, width: usize) -> Vec<Range<usize>> {
        let (mut ranges, mut start, mut word_start, mut used) = (Vec::new(), 0, 0, 0);
        for (end, kind) in linebreaks(&self.text) {
            let visible = |from: usize| self.text[from..end].trim_end().width();
            if word_start > start && used + visible(word_start) > width {
                ranges.push(start..word_start);
                (start, used) = (word_start, 0);
            }
            // A word wider than the line is cut, by at least one grapheme so that this ends.
            while used == 0 && self.overflow(start, width) < start + self.text[start..end].trim_end().len() {
                let cut = self
                    .overflow(start, width)
                    .max(start + self.text[start..].graphemes(true).next().map_or(0, str::len))
                    .min(end);
                ranges.push(start..cut);
                (start, word_start) = (cut, cut);
            }
            used += self.text[word_start..end].width();
            word_start = end;
            if kind == BreakOpportunity::Mandatory {
                ranges.push(start..end);
                (start, used) = (end, 0);
            }
        }
        ranges.into_iter().map(|range| range.start..range.start + self.text[range].trim_end().len()).collect()
    }

    pub fn wrap(&self, width: usize) -> Lines {
        self.line_ranges(width).into_iter().map(|range| self.slice(range)).collect()
    }

    /// At most `height` lines; the last ends in `…` if there was more.
    pub fn clip(&self, width: usize, height: usize) -> Lines {
        let ranges = self.line_ranges(width);
        let lay = |(index, range): (usize, &Range<usize>)| {
            if index + 1 == height && ranges.len() > height {
                self.cut_short(range.start, width)
            } else {
                self.slice(range.clone())
            }
        };
        ranges.iter().take(height).enumerate().map(lay).collect()
    }

    fn cut_short(&self, start: usize, width: usize) -> Line<'static> {
        let kept = &self.text[start..self.overflow(start, width.saturating_sub(1))];
        let mut line = self.slice(start..start + kept.trim_end().len());
        line.push_span(Span::styled("…", line.spans.last().map(|span| span.style).unwrap_or_default()));
        line
    }

    pub fn line(&self, width: usize) -> Line<'static> {
        if self.overflow(0, width) == self.text.len() {
            self.slice(0..self.text.len())
        } else {
            self.cut_short(0, width)
        }
    }

    /// One line with `right` at its far end. If both do not fit, this text is the one cut.
    pub fn against(&self, right: &Self, width: usize) -> Line<'static> {
        if right.text.is_empty() {
            return self.line(width);
        }
        let mut line = self.line(width.saturating_sub(right.width() + 1));
        line.push_span(" ".repeat(width.saturating_sub(line.width() + right.width())));
        line.spans.extend(right.line(width).spans);
        line
    }
}

pub fn indented(lines: Lines, columns: usize) -> Lines {
    let indent = |mut line: Line<'static>| {
        line.spans.insert(0, " ".repeat(columns).into());
        line
    };
    lines.into_iter().map(indent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(lines: Lines) -> Vec<String> {
        lines.iter().map(ToString::to_string).collect()
    }

    fn plain(text: &str) -> Rich {
        rich(text, Style::new())
    }

    #[test]
    fn lines_break_between_words_and_keep_their_styles() {
        let lines = plain("Fares ").and("stay at $2.50", Style::new().bold()).plain(".\n\nWhy?").wrap(10);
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
            assert_eq!(texts(lines).concat().replace(' ', ""), text.replace(' ', ""));
        }
    }

    #[test]
    fn what_is_cut_says_so() {
        assert_eq!(texts(plain("one two three four five").clip(9, 2)), ["one two", "three fo…"]);
        assert_eq!(plain("公交免费\x1b").against(&plain("9%"), 9).to_string(), "公交…  9%");
    }
}
