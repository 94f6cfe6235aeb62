//! Which of a page's blocks are its story.
//!
//! Readability finds the largest run of prose. A story that advertisements cut into pieces has more, and so the run is
//! widened to the blocks that the page sets in the same way.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeId, NodeRef};
use dom_smoothie::{Config, Readability};
use regex::Regex;

use super::blocks::{self, Block};
use crate::base::text::{ends_sentence, pattern};
use crate::session::Role;

/// Readability slows sharply on pages with more elements than this, which are mostly tables.
const MAX_ELEMENTS: usize = 40_000;
/// A block with more than this share in links leads elsewhere.
const LINKED: f32 = 0.7;
/// A paragraph of a story is at least this many bytes. Shorter ones come with their neighbours.
const PARAGRAPH_BYTES: usize = 40;
/// An element named as a sidebar or a promotion is the story all the same if it holds this share of it.
const MOST_OF_IT: f32 = 0.4;
/// How many blocks under the headline its summary may stand.
const SUMMARY_DEPTH: usize = 6;
/// How many blocks after the story's element its correction may stand.
const CORRECTION_DEPTH: usize = 3;

static FACT_BOX: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)fact[-_]?(?:box|file)|key[-_]?(?:facts|figures)"));
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| pattern("verdict|standfirst|conclusion|key-?points|takeaways"));

static CORRECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ \W* (?: (?: correction | corrected | clarification | editor['’]?s['’]?\ note ) \b .{20}
        | (?: this | an\ earlier\ version\ of\ th\w+ ) \ (?: article | story | report | piece | post ) \b .{0,60}
          \b (?: amended | corrected | updated | misstated | incorrect\w* | wrong\w* | mistaken\w* ) \b )",
    )
});

pub fn is_paragraph(block: &Block<'_>) -> bool {
    let is_prose = !block.is(Role::Heading) && !block.is_table() && block.linked < LINKED;
    is_prose
        && block.text.len() >= PARAGRAPH_BYTES
        && (ends_sentence(&block.text) || block.text.len() > 4 * PARAGRAPH_BYTES)
}

/// The texts of the blocks that Readability keeps. `None` if it finds no story.
fn readable(dom: &Dom) -> Option<HashSet<String>> {
    let config = Config { max_elements_to_parse: MAX_ELEMENTS, ..Config::default() };
    let mut reader = Readability::with_document(dom.clone(), None, Some(config)).ok()?;
    reader.doc.select("nav, footer, [style*=line-through]").remove();
    let story = Dom::from(reader.parse().ok()?.content);
    Some(blocks::of(story.root()).into_iter().map(|block| block.text).collect())
}

/// The names and classes of its element and the two around it.
fn setting(block: &Block<'_>) -> String {
    let described =
        |node: NodeRef<'_>| format!("{}.{} ", node.node_name().unwrap_or_default(), node.attr_or("class", ""));
    [block.node].into_iter().chain(block.node.ancestors_it(Some(2))).map(described).collect()
}

/// For each block, whether it is part of the story.
pub fn find(dom: &Dom, blocks: &[Block<'_>], headline: Option<usize>) -> Vec<bool> {
    let readable = readable(dom);
    let is_readable = |block: &Block<'_>| readable.as_ref().is_none_or(|texts| texts.contains(&block.text));
    let is_eligible = eligible(blocks, is_readable);
    let mut kept: Vec<bool> = blocks.iter().zip(&is_eligible).map(|(block, is)| *is && is_readable(block)).collect();

    let core: Vec<&Block<'_>> =
        blocks.iter().zip(&kept).filter(|(block, kept)| **kept && is_paragraph(block)).map(|it| it.0).collect();
    let Some(middle) = core.get(core.len() / 2) else {
        // Such a page is a table, a list or a notice, and any of its words may matter.
        return is_eligible;
    };
    let settings: HashSet<String> = core.iter().map(|block| setting(block)).collect();
    let frame = middle.node.ancestors_it(None).find(|node| node.has_name("article") || node.has_name("main"));
    let is_in_frame =
        |block: &Block<'_>| frame.is_none_or(|frame| block.node.ancestors_it(None).any(|above| above.id == frame.id));
    let last_of_core = (0..blocks.len()).rfind(|&at| kept[at] && is_paragraph(&blocks[at])).unwrap_or(0);

    for (at, block) in blocks.iter().enumerate().filter(|(at, block)| is_eligible[*at] && is_in_frame(block)) {
        let is_under_headline = headline.is_none_or(|headline| at > headline);
        let is_set_alike = (is_paragraph(block) || ends_sentence(&block.text)) && settings.contains(&setting(block));
        let is_lead = headline.is_some()
            && frame.is_some()
            && at < last_of_core
            && is_paragraph(block)
            && block.node.has_name("p");
        let is_own_table = block.is_table() && (frame.is_some() || at <= last_of_core + 2);
        kept[at] |= is_under_headline && (is_set_alike || is_lead || is_own_table);
    }
    // A summary stands with the headline or in a box, often outside the element that holds the story.
    let top = headline.map_or(last_of_core, |headline| headline + 1);
    for at in (top..last_of_core).filter(|&at| is_paragraph(&blocks[at])) {
        let is_standfirst = at < top + SUMMARY_DEPTH && is_eligible[at] && blocks[at].is(Role::Prose);
        kept[at] |= is_standfirst || (is_in_frame(&blocks[at]) && SUMMARY.is_match(&setting(&blocks[at])));
    }
    keep_what_lies_between(blocks, &is_eligible, &mut kept);
    // A story's own correction and its box of facts are set apart from it, as its surroundings are.
    let end = blocks.iter().rposition(is_in_frame).unwrap_or(0);
    for (at, block) in blocks.iter().enumerate().filter(|(_, block)| block.linked < LINKED) {
        let is_just_after = (end + 1..=end + CORRECTION_DEPTH).contains(&at);
        if is_in_frame(block) {
            let is_own = CORRECTION.is_match(&block.text) || (frame.is_some() && FACT_BOX.is_match(&setting(block)));
            kept[at] |= is_own && (frame.is_some() || is_eligible[at]);
        } else if is_just_after {
            kept[at] |= CORRECTION.is_match(&block.text) && !setting(block).contains("comment");
        }
    }
    kept
}

/// For each block, whether it is neither a link nor in the story's surroundings.
fn eligible(blocks: &[Block<'_>], is_readable: impl Fn(&Block<'_>) -> bool) -> Vec<bool> {
    let mut bytes_in: HashMap<Option<NodeId>, usize> = HashMap::new();
    for block in blocks.iter().filter(|block| is_readable(block) && block.linked < LINKED) {
        *bytes_in.entry(block.surrounding).or_default() += block.text.len();
    }
    let enough = MOST_OF_IT * bytes_in.values().sum::<usize>() as f32;
    let holds_the_story =
        |around: Option<NodeId>| around.is_none() || bytes_in.get(&around).is_some_and(|&bytes| bytes as f32 >= enough);
    blocks
        .iter()
        .map(|block| (block.linked < LINKED || block.is(Role::Quotation)) && holds_the_story(block.surrounding))
        .collect()
}

/// Headings, lists and quotations in the midst of the story, which Readability takes for clutter when they are short.
fn keep_what_lies_between(blocks: &[Block<'_>], is_eligible: &[bool], kept: &mut [bool]) {
    let is_substance = |at: &usize| kept[*at] && (is_paragraph(&blocks[*at]) || blocks[*at].is_table());
    let Some((first, last)) = (0..blocks.len()).find(is_substance).zip((0..blocks.len()).rfind(is_substance)) else {
        return;
    };
    let holders: HashSet<NodeId> =
        (first..=last).filter(is_substance).filter_map(|at| Some(blocks[at].node.parent()?.id)).collect();
    for at in (first..last).rev().filter(|&at| is_eligible[at]) {
        let block = &blocks[at];
        let is_beside_the_story = || block.node.ancestors_it(Some(2)).any(|above| holders.contains(&above.id));
        let is_content =
            block.is(Role::Quotation) || (block.is(Role::Item) && block.linked == 0.0 && is_beside_the_story());
        kept[at] |= is_content || (block.is(Role::Heading) && kept[at + 1]);
    }
}
