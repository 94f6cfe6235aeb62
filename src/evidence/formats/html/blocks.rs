//! Flattens HTML into the paragraphs and tables that a reader sees, each with the element that it came from.

use std::sync::LazyLock;

use dom_query::{NodeId, NodeRef};
use regex::Regex;

use super::table;
use crate::base::text::{is_among, one_line, pattern};
use crate::evidence::formats::grid::Grid;
use crate::evidence::formats::markup::push_raised_before;
use crate::session::Role;

/// Their contents are no text, or were struck out.
const UNSEEN: &str = "head script style template svg canvas iframe object video audio select textarea button \
    noscript dialog del s strike rt";
const INLINE: &str = "a abbr b bdi bdo big cite code data dfn em font i ins kbd label mark nobr q ruby samp small span \
    strong sub time tt u var wbr img picture o:p";

/// In words.
const LONGEST_NAME: usize = 3;

/// Names that sites give to what surrounds a story.
static SURROUNDINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) (?:^|[\s_-]) (?: comments? | disqus | shar(?:e|ing)\w* | social | related\w* | recommend\w* | recirc\w*
        | newsletter | subscri\w+ | sign-?up | regwall | offers? | cookies? | consent | gdpr | cmp | promo\w* | advert\w* | ads?
        | sidebar | breadcrumbs? | footer | nav | navigation | menu | modal | popup | teasers? | trending | most-(?:read|popular)
        | outbrain | taboola | author-(?:bio|box|info) | tags | donat\w+ | navbox | reflist | hatnote ) (?:$|[\s_-])
        | (?:^|\s) (?: hidden | d-none ) $",
    )
});
static HIDING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through"));

pub enum Content {
    Text(Role),
    Table(Grid),
}

pub struct Block<'a> {
    pub node: NodeRef<'a>,
    pub content: Content,
    /// For a table, its cells run together.
    pub text: String,
    /// The share of it that is in links.
    pub linked: f32,
    /// The innermost element around it that is named as no part of a story.
    pub surrounding: Option<NodeId>,
}

impl Block<'_> {
    pub fn is(&self, role: Role) -> bool {
        matches!(self.content, Content::Text(own) if own == role)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }
}

#[derive(Clone, Copy)]
struct Context<'a> {
    block: NodeRef<'a>,
    role: Role,
    is_linked: bool,
    surrounding: Option<NodeId>,
}

#[derive(Default)]
struct Walk<'a> {
    blocks: Vec<Block<'a>>,
    line: String,
    linked_bytes: usize,
}

pub fn of(root: NodeRef<'_>) -> Vec<Block<'_>> {
    let mut walk = Walk::default();
    let context = Context { block: root, role: Role::Prose, is_linked: false, surrounding: None };
    walk.children(root, context);
    walk.end_line(context);
    walk.blocks
}

/// All its words on one line.
pub fn text(node: NodeRef<'_>) -> String {
    let mut line = String::new();
    for block in of(node) {
        let gap = if block.is(Role::Item) { "; " } else { " " };
        line = if line.is_empty() { block.text } else { format!("{line}{gap}{}", block.text) };
    }
    line
}

fn is_hidden(node: NodeRef<'_>) -> bool {
    let is_for_screen_readers = ["sr-only", "visually-hidden", "screen-reader-text", "mw-editsection"];
    node.has_attr("hidden")
        || node.attr("style").is_some_and(|style| HIDING.is_match(&style))
        || is_for_screen_readers.iter().any(|class| node.has_class(class))
}

fn surrounds(node: NodeRef<'_>, name: &str) -> bool {
    let is_named = |attribute| node.attr(attribute).is_some_and(|names| SURROUNDINGS.is_match(&names));
    // A long id is made from a heading, whatever words that has.
    let has_long_id = || node.attr_or("id", "").split(['-', '_']).count() > LONGEST_NAME;
    let role = node.attr("role").unwrap_or_default();
    is_among(name, "nav aside footer")
        || is_among(&role, "navigation complementary dialog contentinfo")
        || is_named("class")
        || (is_named("id") && !has_long_id())
}

impl<'a> Walk<'a> {
    fn children(&mut self, parent: NodeRef<'a>, context: Context<'a>) {
        for node in parent.children_it(false) {
            if node.is_text() {
                let text = node.text().replace('\n', " ");
                self.linked_bytes += if context.is_linked { text.trim().len() } else { 0 };
                self.line += &text;
            } else if let Some(name) = node.node_name().filter(|name| !is_among(name, UNSEEN) && !is_hidden(node)) {
                self.element(node, &name, context);
            }
        }
    }

    fn element(&mut self, node: NodeRef<'a>, name: &str, context: Context<'a>) {
        match name {
            "br" if self.line.trim_end_matches(' ').ends_with('\n') => self.end_line(context),
            "br" => self.line.push('\n'),
            // A raised link is a footnote's mark, whatever it follows.
            "sup" if context.is_linked || node.descendants_it().any(|inner| inner.has_name("a")) => {}
            "sup" => {
                let next = node.next_sibling().map(|next| next.text()).unwrap_or_default();
                push_raised_before(&mut self.line, &node.text(), &next);
            }
            _ if is_among(name, INLINE) => {
                self.children(node, Context { is_linked: context.is_linked || name == "a", ..context })
            }
            _ => {
                self.end_line(context);
                self.block(node, name, context);
            }
        }
    }

    fn block(&mut self, node: NodeRef<'a>, name: &str, outer: Context<'a>) {
        let surrounding = if name != "body" && surrounds(node, name) { Some(node.id) } else { outer.surrounding };
        if let Some(grid) = (name == "table").then(|| table::data_in(node)).flatten() {
            let text = grid.rows.iter().flat_map(|row| &row.cells).map(String::as_str).collect::<Vec<_>>().join(" ");
            return self.blocks.push(Block { node, content: Content::Table(grid), text, linked: 0.0, surrounding });
        }
        let role = match name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "dt" | "summary" => Role::Heading,
            "blockquote" => Role::Quotation,
            "li" | "dd" if outer.role == Role::Prose => Role::Item,
            _ => outer.role,
        };
        let context = Context { block: node, role, surrounding, ..outer };
        self.children(node, context);
        self.end_line(context);
    }

    fn end_line(&mut self, context: Context<'a>) {
        let text = one_line(&std::mem::take(&mut self.line));
        let linked = std::mem::take(&mut self.linked_bytes) as f32 / text.len().max(1) as f32;
        if !text.is_empty() {
            let Context { block: node, role, surrounding, .. } = context;
            self.blocks.push(Block { node, content: Content::Text(role), text, linked, surrounding });
        }
    }
}
