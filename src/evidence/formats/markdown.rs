//! A Markdown file as the words that its reader sees.

use std::collections::HashMap;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Deserialize;

use super::boxes::{TICKED, UNTICKED};
use super::grid::{Grid, Heads};
use super::layout::Layout;
use super::markup::with_notes;
use super::{html, plain};
use crate::base::day::Dated;
use crate::session::{Document, Locator, Role};

/// A longer footnote is told only where it is first cited.
const LONGEST_REPEATED_NOTE: usize = 300;

/// Links give their words, and pictures their descriptions. Struck words are no text.
pub fn read(markdown: &str) -> Document {
    // Without its option, a short footnote would be taken for a link's definition, and dropped.
    let options =
        Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let (front, markdown) = front_matter(markdown).unwrap_or((FrontMatter::default(), markdown));
    let as_meant = |(event, place)| times_sign(markdown, &event, place).unwrap_or(event);
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, options).into_offset_iter().map(as_meant).collect();
    let mut page = Page { footnotes: take_footnotes(&mut events), ..Page::default() };
    for event in events {
        page.add(event);
    }
    page.end_paragraph();
    let document = page.layout.finish();
    Document { title: front.title, date: front.date.as_deref().and_then(Dated::read).or(document.date), ..document }
}

/// The stars in `2*3*4` are Markdown's for emphasis, and without them it would be 234.
fn times_sign(markdown: &str, event: &Event<'_>, place: Range<usize>) -> Option<Event<'static>> {
    let stars = match event {
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => "*",
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => "**",
        _ => return None,
    };
    let inner = markdown.get(place.clone())?.trim_matches('*');
    let meet = |left: &str, right: &str| left.ends_with(char::is_numeric) && right.starts_with(char::is_numeric);
    (meet(&markdown[..place.start], inner) || meet(inner, &markdown[place.end..])).then(|| Event::Text(stars.into()))
}

/// The words of those that the text cites, by their labels. Any other stays where it is.
fn take_footnotes(events: &mut Vec<Event<'_>>) -> HashMap<String, String> {
    let cited = events.iter().filter_map(|event| match event {
        Event::FootnoteReference(label) => Some((label.to_lowercase(), String::new())),
        _ => None,
    });
    let mut footnotes: HashMap<String, String> = cited.collect();
    let mut open = None;
    let mut is_struck = false;
    events.retain(|event| {
        if let Event::Start(Tag::FootnoteDefinition(label)) = event {
            open = Some(label.to_lowercase());
        }
        let Some(note) = open.as_ref().and_then(|label| footnotes.get_mut(label)) else { return true };
        match event {
            Event::Start(Tag::Strikethrough) => is_struck = true,
            Event::End(TagEnd::Strikethrough) => is_struck = false,
            Event::Text(text) | Event::Code(text) if !is_struck => note.push_str(text),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => note.push(' '),
            Event::End(TagEnd::FootnoteDefinition) => open = None,
            _ => {}
        }
        false
    });
    footnotes
}

#[derive(Default, Deserialize)]
struct FrontMatter {
    title: Option<String>,
    date: Option<String>,
}

/// And the rest. `None` if what stands between the first two rules is text and not settings.
fn front_matter(markdown: &str) -> Option<(FrontMatter, &str)> {
    let (settings, rest) = markdown.strip_prefix("---")?.split_once("\n---")?;
    let front: FrontMatter = serde_yaml::from_str(settings).ok()?;
    (front.title.is_some() || front.date.is_some()).then_some((front, rest))
}

#[derive(Default)]
struct Page {
    layout: Layout,
    text: String,
    /// Of the blocks that are open.
    roles: Vec<Role>,
    rows: Vec<Vec<String>>,
    is_struck: bool,
    year: Option<u64>,
    footnotes: HashMap<String, String>,
    /// The footnotes that `text` cites.
    cited: Vec<String>,
}

impl Page {
    fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            _ if self.is_struck => {}
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => self.text += &text,
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::TaskListMarker(is_ticked) => self.text.push(if is_ticked { TICKED } else { UNTICKED }),
            Event::FootnoteReference(label) => self.cite(&label.to_lowercase()),
            Event::Start(Tag::Heading { .. }) => self.end_paragraph(),
            Event::End(TagEnd::Heading(level)) => {
                let heading = self.take_text();
                self.layout.add_heading(level as u32, &heading);
            }
            Event::Start(Tag::BlockQuote(_)) => self.open(Role::Quotation),
            Event::Start(Tag::Item) => self.open(Role::Item),
            // A line that starts with a year and a full stop is taken for an item of a list.
            Event::Start(Tag::List(Some(number))) if number >= 1000 => self.year = Some(number),
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => {
                self.end_paragraph();
                self.roles.pop();
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = self.take_text();
                self.rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            Event::End(TagEnd::Table) => {
                let grid = Grid { heads: Heads::Top, ..Grid::of(std::mem::take(&mut self.rows)) };
                self.layout.add_table(grid, Locator::default());
            }
            Event::End(TagEnd::HtmlBlock) => {
                if html::lay_out(&self.text, &mut self.layout).is_ok() {
                    self.text.clear();
                }
                self.end_paragraph();
            }
            // In a tight list, no paragraph's end parts an item's words from a block within it.
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::CodeBlock) => self.end_paragraph(),
            _ => {}
        }
    }

    fn open(&mut self, role: Role) {
        self.end_paragraph();
        self.roles.push(role);
        self.text.extend(self.year.take().map(|year| format!("{year}. ")));
    }

    fn cite(&mut self, label: &str) {
        if let Some(note) = self.footnotes.get_mut(label) {
            self.cited.push(if note.len() > LONGEST_REPEATED_NOTE { std::mem::take(note) } else { note.clone() });
        }
    }

    fn take_text(&mut self) -> String {
        with_notes(&std::mem::take(&mut self.text), &std::mem::take(&mut self.cited))
    }

    fn end_paragraph(&mut self) {
        let text = self.take_text();
        match self.roles.last() {
            Some(&role) => self.layout.add(role, &text),
            None => plain::lay_out(&text, &mut self.layout),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_addresses_go_and_words_stay() {
        let cases = [
            ("> **Fares** *stay* at `€2` &amp; \\*rise\\*", "Fares stay at €2 & *rise*"),
            ("[The plan](https://a.example/Plan_(2026)) and ![its map](map.png)", "The plan and its map"),
            ("See [the vote][1].\n\n[1]: https://a.example", "See the vote."),
            ("Fares stay.[^a]\n\n[^a]: Minutes", "Fares stay. (Note: Minutes)"),
            ("Fares stay.\n\n[^a]: Minutes", "Fares stay.\n\nMinutes"),
            ("So 2*3*4 is *24*.", "So 2*3*4 is 24."),
            ("- [ ] Sold\n- [x] Let", "Box not ticked: “Sold”.\n\nBox ticked: “Let”."),
            ("Buses are ~~free~~ €2", "Buses are €2"),
            ("<p>Fares <b>stay</b>.</p>", "Fares stay."),
        ];
        for (markdown, expected) in cases {
            assert_eq!(read(markdown).text, expected);
        }
    }

    #[test]
    fn blocks_and_items_stay_apart() {
        let cases = [
            ("Fares\n=====\nThey stay\nas they are.\n## Next", "Fares\n\nThey stay as they are.\n\nNext"),
            ("* Buses\n  * Night\n* Trams", "Buses\n\nNight\n\nTrams"),
            ("- Fare\n  ```\n  **2**\n  ```\n\nEnd", "Fare\n\n**2**\n\nEnd"),
        ];
        for (markdown, expected) in cases {
            assert_eq!(read(markdown).text, expected);
        }
    }
}
