//! A Markdown file as the words that its reader sees, with a blank line between blocks.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Links give their words, and pictures their descriptions. Tables, struck words and HTML stay as they were typed,
/// since their marks carry meaning.
pub fn plain_text(markdown: &str) -> String {
    let mut page = Page::default();
    // Without this option, a short footnote would be taken for a link's definition, and dropped.
    for event in Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES) {
        page.add(event);
    }
    page.text.trim_end().to_owned()
}

#[derive(Default)]
struct Page {
    text: String,
    /// For each open list, its next number if it is numbered.
    lists: Vec<Option<u64>>,
}

impl Page {
    fn add(&mut self, event: Event<'_>) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => self.text += &text,
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::FootnoteReference(label) => self.text += &format!("[^{label}]"),
            Event::Start(Tag::FootnoteDefinition(label)) => self.text += &format!("[^{label}]: "),
            Event::Start(Tag::List(first_number)) => self.lists.push(first_number),
            Event::Start(Tag::Item) => self.start_item(),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                self.end_with(if self.lists.is_empty() { "\n\n" } else { "\n" });
            }
            // In a tight list, no paragraph's end parts an item's words from a block within it.
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::BlockQuote(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock)
            | Event::Rule => self.end_with("\n\n"),
            _ => {}
        }
    }

    /// An item keeps its mark, or items with no full stop would run together in a passage.
    fn start_item(&mut self) {
        if !self.text.ends_with('\n') {
            self.end_with("\n");
        }
        if let Some(Some(number)) = self.lists.last_mut() {
            self.text += &format!("{number}. ");
            *number += 1;
        } else {
            self.text += "- ";
        }
    }

    fn end_with(&mut self, gap: &str) {
        self.text.truncate(self.text.trim_end().len());
        if !self.text.is_empty() {
            self.text += gap;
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
            ("Fares stay.[^a]\n\n[^a]: Minutes", "Fares stay.[^a]\n\n[^a]: Minutes"),
        ];
        for (markdown, expected) in cases {
            assert_eq!(plain_text(markdown), expected);
        }
    }

    #[test]
    fn blocks_and_items_stay_apart() {
        let cases = [
            ("Fares\n=====\nThey stay\nas they are.\n## Next", "Fares\n\nThey stay\nas they are.\n\nNext"),
            (
                "* Buses\n  * Night\n* Trams\n\n2025. Free\n2026. Paid",
                "- Buses\n- Night\n- Trams\n\n2025. Free\n2026. Paid",
            ),
            ("- Fare\n  ```\n  **2**\n  ```\n\nEnd", "- Fare\n\n**2**\n\nEnd"),
        ];
        for (markdown, expected) in cases {
            assert_eq!(plain_text(markdown), expected);
        }
    }

    #[test]
    fn marks_that_carry_meaning_stay() {
        for text in ["Buses are ~~free~~ €2", "| Year | Fare |\n| --- | --- |\n| 2026 | €2 |", "<p>Fares stay.</p>"]
        {
            assert_eq!(plain_text(text), text);
        }
    }
}
