//! Gives each paragraph of a document what it needs to stand alone: its heading, its speaker, or its list's lead.

use std::sync::LazyLock;

use regex::Regex;

use super::pack::{WHOLE_BYTES, pack};
use crate::base::text::{QUOTATION_MARKS, ends_sentence, pattern, sentences, shorten};
use crate::evidence::outline::Outline;
use crate::evidence::speech::{
    is_bare_answer, is_bare_quotation, is_in_quotation, is_question, rejects, speaker_in, speaker_label,
};
use crate::session::{Document, Locator, Mark, Role};

/// The most that is repeated before a quotation or an item.
const LONGEST_LEAD: usize = 240;

/// A paragraph that opens so does not say what it is about.
static IMPERSONAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:It|Its|They|Their)\b"));

/// The line under a quoted post or saying that names its author.
static SIGNATURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[—―–]|--) ?(\P{Ll}.{0,120})$"));

/// A paragraph, or one and its answer.
pub struct Point {
    /// The headings that it is under. They stand before every passage.
    sections: Vec<String>,
    /// It stands before the first passage.
    heading: String,
    /// It stands before every passage.
    lead: String,
    body: String,
    role: Role,
    /// It is a quotation, and its author was named under it.
    is_signed: bool,
    pub locator: Locator,
}

impl Point {
    fn new(role: Role, body: String, locator: Locator) -> Self {
        Self {
            sections: Vec::new(),
            heading: String::new(),
            lead: String::new(),
            body,
            role,
            is_signed: false,
            locator,
        }
    }

    pub fn passages(&self) -> Vec<String> {
        let bodies = if self.body.len() <= WHOLE_BYTES { vec![self.body.clone()] } else { pack(&self.body) };
        let speaker = speaker_in(&self.body).filter(|_| self.lead.is_empty());
        let mut passages = Vec::new();
        let mut is_quoting = false;
        for body in bodies {
            let heading = if passages.is_empty() { self.heading.as_str() } else { "" };
            let is_unsigned = (is_quoting || body.starts_with(QUOTATION_MARKS)) && speaker_in(&body).is_none();
            let lead = speaker.filter(|_| is_unsigned).map_or(self.lead.clone(), |name| format!("{name}: "));
            is_quoting ^= is_in_quotation(&body);
            let opening = format!("{heading}{lead}");
            let untold = self.sections.iter().map(|section| leading(section)).filter(|it| !opening.contains(it));
            passages.push(format!("{}{opening}{body}", untold.collect::<String>()));
        }
        passages
    }

    fn last_sentence(&self) -> &str {
        sentences(&self.body).pop().map_or("", |range| &self.body[range])
    }
}

#[derive(Default)]
struct Points {
    done: Vec<Point>,
    /// Those since the last paragraph.
    headings: Vec<(String, Locator)>,
    /// The last of all.
    section: String,
    outline: Outline,
}

/// `None` unless a reader has marked each of its paragraphs.
pub fn of(document: &Document) -> Option<Vec<Point>> {
    let paragraphs: Vec<&str> = document.text.split("\n\n").collect();
    if paragraphs.len() != document.paragraph_marks.len() {
        return None;
    }
    let mut points = Points::default();
    for (text, mark) in paragraphs.into_iter().zip(&document.paragraph_marks) {
        // Every passage carries the title already.
        let is_the_title = document.title.as_deref() == Some(text) && document.paragraph_marks.len() > 1;
        if !is_the_title {
            points.add(text, mark);
        }
    }
    points.end_headings(0);
    Some(points.done)
}

fn leading(heading: &str) -> String {
    if ends_sentence(heading) { format!("{heading} ") } else { format!("{}: ", heading.trim_end_matches(':')) }
}

impl Points {
    fn add(&mut self, text: &str, mark: &Mark) {
        let Mark { role, locator, level } = mark;
        let role = if *role == Role::Prose && is_bare_quotation(text) { Role::Quotation } else { *role };
        if role == Role::Heading {
            // A heading proves nothing alone, so it waits for its paragraph. A run of them is no run of headings.
            self.end_headings(1);
            self.section = text.into();
            self.outline.enter(text, *level);
            return self.headings.push((text.into(), Locator { paragraph: None, ..locator.clone() }));
        }
        if role == Role::Quotation && self.headings.is_empty() && self.sign(text) {
            return;
        }
        if role == Role::Row {
            self.end_headings(0);
        }
        let heading: String = self.headings.drain(..).map(|(text, _)| leading(&text)).collect();
        // A row has its caption.
        let sections = if role == Role::Row { Vec::new() } else { self.outline.headings() };
        let mut point = Point { sections, heading, ..Point::new(role, text.into(), locator.clone()) };
        match role {
            Role::Quotation => self.add_quotation(point),
            Role::Item => {
                point.lead =
                    if point.heading.is_empty() { self.lead_of(role) } else { std::mem::take(&mut point.heading) };
                self.done.push(point);
            }
            Role::Prose => self.add_prose(point),
            Role::Row | Role::Heading => self.done.push(point),
        }
    }

    /// Gives the quotation just above its author, if `line` names one. Says whether it did.
    fn sign(&mut self, line: &str) -> bool {
        let Some(signature) = SIGNATURE.captures(line) else { return false };
        let mut has_signed = false;
        for point in self.done.iter_mut().rev().take_while(|it| it.role == Role::Quotation && !it.is_signed) {
            // A sentence that only happened to stand above it is no longer needed.
            let announced = if point.lead.ends_with(": ") { point.lead.as_str() } else { "" };
            point.lead = format!("{announced}{}: ", &signature[1]);
            point.is_signed = true;
            has_signed = true;
        }
        has_signed
    }

    /// Makes points of all but the last `kept`.
    fn end_headings(&mut self, kept: usize) {
        for (body, locator) in self.headings.drain(..self.headings.len().saturating_sub(kept)) {
            self.done.push(Point::new(Role::Heading, body, locator));
        }
    }

    fn add_prose(&mut self, mut point: Point) {
        if let Some((name, said)) = speaker_label(&point.body) {
            (point.lead, point.body) = (format!("{name}: "), said.into());
        }
        let is_asked = |last: &mut Point| {
            let is_short = last.heading.len() + last.lead.len() + last.body.len() <= 2 * LONGEST_LEAD;
            is_question(&last.body) && is_short && last.role != Role::Row && point.heading.is_empty()
        };
        if let Some(Point { heading, lead, body, locator, .. }) = self.done.pop_if(is_asked) {
            // It stands before the answer's first passage, so that the later ones keep their own speaker.
            point.heading = format!("{heading}{lead}{body} ");
            point.locator = locator;
            return self.done.push(point);
        }
        let is_answered = |last: &&mut Point| {
            let is_near = point.heading.is_empty() && last.role != Role::Row;
            let answers_a_quotation = last.role == Role::Quotation && is_bare_answer(&point.body);
            is_near && (answers_a_quotation || rejects(last.last_sentence(), &point.body))
        };
        match self.done.last_mut().filter(is_answered) {
            Some(last) => {
                let speaker = if point.lead == last.lead { "" } else { &point.lead };
                last.body += &format!(" {speaker}{}", point.body);
            }
            None => {
                let leans_on_its_section = point.lead.is_empty() && IMPERSONAL.is_match(&point.body);
                if leans_on_its_section && point.heading.is_empty() && !self.section.is_empty() {
                    point.heading = leading(&shorten(&self.section, LONGEST_LEAD));
                }
                self.done.push(point);
            }
        }
    }

    fn add_quotation(&mut self, mut point: Point) {
        if !point.body.contains(QUOTATION_MARKS) {
            point.body = format!("“{}”", point.body);
        }
        // In a reply that goes through questions in turn, what stands above each is the answer to the last.
        if is_question(&point.body) && self.done.last().is_some_and(|last| is_question(last.heading.trim_end())) {
            return self.done.push(point);
        }
        if point.heading.is_empty() {
            point.lead = self.lead_of(Role::Quotation);
        }
        if let Some(last) = self.done.last().filter(|_| point.lead.is_empty() && point.heading.is_empty()) {
            point.lead = speaker_in(&last.body).map(|name| format!("{name}: ")).unwrap_or_default();
        }
        self.done.push(point);
    }

    /// The sentence that leads up to a quotation or a list. A paragraph that is no more than that is used up.
    fn lead_of(&mut self, role: Role) -> String {
        let Some(last) = self.done.last() else { return String::new() };
        if last.role == role {
            return if last.is_signed { String::new() } else { last.lead.clone() };
        }
        let sentence = last.last_sentence();
        let announces = sentence.ends_with(':') || sentence.ends_with("follows.");
        if !announces || last.role != Role::Prose {
            let introduces = role == Role::Quotation && ends_sentence(sentence) && speaker_in(&last.body).is_none();
            let is_fit = introduces
                && last.role == Role::Prose
                && sentence.len() <= LONGEST_LEAD
                && !sentence.contains(QUOTATION_MARKS);
            return if is_fit { format!("{sentence} ") } else { String::new() };
        }
        match self.done.pop_if(|last| last.body.len() <= LONGEST_LEAD) {
            Some(Point { heading, lead, body, .. }) => format!("{heading}{lead}{body} "),
            None => self
                .done
                .last()
                .map(|last| format!("{} ", last.last_sentence()))
                .filter(|it| it.len() <= LONGEST_LEAD)
                .unwrap_or_default(),
        }
    }
}
