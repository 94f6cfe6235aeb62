//! Subtitles in SubRip and WebVTT. Cues break wherever the screen is full, so they are joined into what was said.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

use super::layout::Layout;
use crate::base::text::{ends_sentence, one_line, pattern};
use crate::evidence::speech::{belongs_with, speaker_label};
use crate::session::{Document, Locator, Role};

/// A speech is cut at the first sentence's end past this many bytes, or with no full stops at twice as many.
const PARAGRAPH_BYTES: usize = 240;
/// A silence this long ends a paragraph.
const PAUSE_SECONDS: u64 = 5;

static TIMING: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"((?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2})(?:[.,:][0-9]{1,3})?";
    pattern(&format!(r"^\s*{time}\s*--?>\s*{time}"))
});
static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[\w.-]+)?\s+([^>]+)>"));
/// Tags, positions, and sounds such as [applause]. What stands between "less than" and "more than" is no tag.
static UNSPOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) </? (?: [ibusc] | v | lang | ruby | rt | font | span | em | strong | br ) (?:\.[\w.-]+)? \ ?/?>
        | < (?:v|lang) (?:\.[\w.-]+)? \s [^<>]* > | <[a-z]+ \s+ [\w-]+= [^<>]* > | <[0-9]+:[0-9:.,]+>
        | \{\\[^}]*\} | [\[(] (?:[a-z]+\ )? (?:music|applause|laugh\w+|cheer\w+|silence) [\])] | ♪",
    )
});

struct Line {
    /// In seconds.
    start: u64,
    end: u64,
    voice: Voice,
    text: String,
}

#[derive(Clone, PartialEq)]
enum Voice {
    Same,
    /// A dash or `>>` marks a change of speaker, and names no one.
    Another,
    Named(String),
}

pub fn is_transcript(opening: &str) -> bool {
    opening.starts_with("WEBVTT") || opening.trim_start().lines().take(2).any(|line| TIMING.is_match(line))
}

pub fn read(text: &str) -> Result<Document> {
    let lines = spoken_lines(text);
    ensure!(!lines.is_empty(), "it has no timed cues with words in them. If it is plain text, name it .txt");

    let mut layout = Layout::default();
    let mut speaker = String::new();
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        match &first.voice {
            Voice::Named(name) => speaker = format!("{name}: "),
            Voice::Another => speaker.clear(),
            Voice::Same => {}
        }
        let (said, taken) = paragraph(rest, &speaker);
        let time = format!("{:02}:{:02}:{:02}", first.start / 3600, first.start / 60 % 60, first.start % 60);
        layout.add_at(Role::Prose, &format!("{speaker}{said}"), Locator { time: Some(time), ..Locator::default() });
        rest = &rest[taken..];
    }
    Ok(layout.finish())
}

/// The first paragraph of `lines`, and how many of them it takes.
fn paragraph(lines: &[Line], speaker: &str) -> (String, usize) {
    let mut said = lines[0].text.clone();
    for (taken, [last, next]) in (1..).zip(lines.array_windows()) {
        let is_same_voice = match &next.voice {
            Voice::Named(name) => speaker.strip_suffix(": ") == Some(name),
            voice => *voice == Voice::Same,
        };
        let is_due = said.len() >= PARAGRAPH_BYTES || next.start >= last.end + PAUSE_SECONDS;
        let may_end = ends_sentence(&said) && !belongs_with(&said, &next.text);
        if !is_same_voice || (is_due && may_end) || said.len() >= 2 * PARAGRAPH_BYTES {
            return (said, taken);
        }
        said = format!("{said} {}", next.text);
    }
    (said, lines.len())
}

fn seconds(time: &str) -> u64 {
    time.split(':').fold(0, |total, part| total * 60 + part.parse().unwrap_or(0))
}

/// A line in which two people speak, as a line for each.
fn by_voice(line: &str) -> Vec<&str> {
    let changes = VOICE.find_iter(line).skip(1).map(|voice| voice.start());
    let cuts: Vec<usize> = [0].into_iter().chain(changes).chain([line.len()]).collect();
    cuts.array_windows().map(|&[start, end]| &line[start..end]).collect()
}

fn spoken_lines(text: &str) -> Vec<Line> {
    let written: Vec<&str> = text.lines().flat_map(by_voice).collect();
    let mut lines: Vec<Line> = Vec::new();
    let mut cue = None;
    let mut is_after_blank = false;
    for (place, line) in written.iter().enumerate() {
        let is_before_timing = written.get(place + 1).is_some_and(|next| TIMING.is_match(next));
        let is_cues_name = is_before_timing && (is_after_blank || line.trim().parse::<u64>().is_ok());
        if let Some(timing) = TIMING.captures(line) {
            cue = Some((seconds(&timing[1]), seconds(&timing[2])));
        } else if is_after_blank && ["NOTE", "STYLE", "REGION"].iter().any(|block| line.starts_with(block)) {
            cue = None;
        } else if let Some((start, end)) = cue.filter(|_| !is_cues_name) {
            let (voice, text) = spoken(line);
            // Rolling captions show each line again above the next.
            let is_repeat = lines.last().is_some_and(|last| last.text == text && start <= last.end + 1)
                && is_same_speaker(&voice, start, &lines);
            if text.contains(char::is_alphanumeric) && !is_repeat {
                lines.push(Line { start, end, voice, text });
            } else if let Some(last) = lines.last_mut().filter(|_| is_repeat) {
                last.end = end;
            }
        }
        is_after_blank = line.trim().is_empty();
    }
    lines
}

/// For words that repeat the last of `lines`, in a cue that begins at `start`.
fn is_same_speaker(voice: &Voice, start: u64, lines: &[Line]) -> bool {
    let last_change = || lines.iter().rfind(|line| line.voice != Voice::Same);
    match voice {
        Voice::Same => true,
        Voice::Named(_) => last_change().is_some_and(|line| line.voice == *voice),
        // Two dashes in one cue are two people.
        Voice::Another => lines.last().is_some_and(|last| last.voice == *voice && last.start != start),
    }
}

fn spoken(line: &str) -> (Voice, String) {
    let tagged = VOICE.captures(line).map(|found| one_line(&found[1]));
    let text = one_line(&html_escape::decode_html_entities(&UNSPOKEN.replace_all(line, "")));
    let unmarked = text.strip_prefix(">>").or_else(|| text.strip_prefix("- ")).map(str::trim_start);
    let said = unmarked.unwrap_or(&text);
    match (tagged, speaker_label(said)) {
        (Some(name), _) => (Voice::Named(name), said.into()),
        (None, Some((name, said))) => (Voice::Named(name.into()), said.into()),
        (None, None) if unmarked.is_some() => (Voice::Another, said.into()),
        (None, None) => (Voice::Same, said.into()),
    }
}
