//! A Markdown file as the words that its reader sees.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde::Deserialize;

use super::grid::{Grid, Heads};
use super::layout::Layout;
use super::{html, plain};
use crate::base::day::Dated;
use crate::session::{Document, Locator, Role};

/// Links give their words, and pictures their descriptions. Struck words are no text.
pub fn read(markdown: &str) -> Document {
    // Without its option, a short footnote would be taken for a link's definition, and dropped.
    let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let (front, markdown) = front_matter(markdown).unwrap_or((FrontMatter::default(), markdown));
    let mut page = Page::default();
    for event in Parser::new_ext(markdown, options) {
        page.add(event);
    }
    page.end_paragraph();
    let document = page.layout.finish();
    Document { title: front.title, date: front.date.as_deref().and_then(Dated::read).or(document.date), ..document }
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
}

impl Page {
    fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::Strikethrough) => self.is_struck = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck = false,
            _ if self.is_struck => {}
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => self.text += &text,
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::Start(Tag::Heading { .. }) => self.open(Role::Heading),
            Event::Start(Tag::BlockQuote(_)) => self.open(Role::Quotation),
            Event::Start(Tag::Item) => self.open(Role::Item),
            // A line that starts with a year and a full stop is taken for an item of a list.
            Event::Start(Tag::List(Some(number))) if number >= 1000 => self.year = Some(number),
            Event::End(TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::Item) => {
                self.end_paragraph();
                self.roles.pop();
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = std::mem::take(&mut self.text);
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

    fn end_paragraph(&mut self) {
        let text = std::mem::take(&mut self.text);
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
            ("Fares stay.[^a]\n\n[^a]: Minutes", "Fares stay.\n\nMinutes"),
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
