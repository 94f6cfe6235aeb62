//! Web pages: the story in one, with its headline, date, publisher and any fact-check that it marks up.

mod blocks;
mod date;
mod declared;
mod headline;
mod story;
mod table;

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use dom_query::Document as Dom;
use regex::Regex;

use self::blocks::{Block, Content};
use self::declared::Declared;
use super::furniture::dateline;
use super::layout::{Layout, guess_role};
use super::markup::nesting;
use super::plain;
use crate::base::address::{is_link, site};
use crate::base::text::{pattern, shorten, words};
use crate::evidence::rating;
use crate::session::{Document, FactCheck, Locator, Role};

const MAX_DEPTH: usize = 400;
/// Before it is parsed, tags that the parser will close also count.
const MAX_ESTIMATED_DEPTH: usize = 5000;
const MAX_COPIED_MEGABYTES: usize = 20;
const MAX_TITLE_CHARACTERS: usize = 300;
/// A page with more text than this is a story, even one about robots.
const LONGEST_CHALLENGE: usize = 1200;
/// Some sites give the story only to browsers with no scripts. A shorter text there is a plea to turn them on.
const SHORTEST_UNSCRIPTED_STORY: usize = 500;
pub const ROBOT_CHECK: &str = "the site sent a check for robots in place of the page";

static CHALLENGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) ^ (?: just\ a\ moment | attention\ required | access\ (?:to\ this\ page\ has\ been\ )?denied
            | pardon\ our\ interruption | (?:human|bot|robot)\ (?:verification|check) | one\ more\ step ) \W* (?:\|.*)? \n
        | \b (?: (?:verify|verifying|confirm|prove|checking)\ (?:that\ )?you(?:\ are|['’]re)\ (?:a\ )?(?:human|person|not\ a\ (?:ro)?bot)
            | are\ you\ a\ (?:ro)?bot | checking\ (?:if\ the\ site\ connection|your\ browser) | unusual\ traffic\ from\ your
            | (?:enable|turn\ on)\ (?:javascript|js)\ and\ (?:cookies|disable) | complete\ the\ (?:captcha|security\ check) )",
    )
});

fn parse(html: &str) -> Result<Dom> {
    let too_deep = || format!("its tags nest deeper than the limit of {MAX_DEPTH}. Give its text instead");
    ensure!(nesting(html) <= MAX_ESTIMATED_DEPTH, too_deep());
    let dom = Dom::from(html);
    let mut level = vec![dom.root()];
    for _ in 0..MAX_DEPTH {
        level = level.iter().flat_map(|node| node.element_children()).collect();
    }
    ensure!(level.is_empty(), too_deep());

    let copied = dom.select("table").nodes().iter().copied().map(table::copied_bytes).fold(0, usize::saturating_add);
    ensure!(
        copied <= MAX_COPIED_MEGABYTES * 1_000_000,
        "its tables' merged cells, written out, pass the limit of {MAX_COPIED_MEGABYTES} MB. Give its text instead"
    );
    Ok(dom)
}

fn add(block: Block<'_>, layout: &mut Layout) {
    let level = block.node.node_name().and_then(|name| name.strip_prefix('h')?.parse().ok());
    if let Some(level) = level.filter(|_| block.is(Role::Heading)) {
        return layout.add_heading(level, &block.text);
    }
    match block.content {
        Content::Table(grid) => layout.add_table(grid, Locator::default()),
        Content::Text(Role::Prose) => layout.add(guess_role(&block.text), &block.text),
        Content::Text(role) => layout.add(role, &block.text),
    }
}

/// All of it, for HTML that has no surroundings to leave out.
pub(super) fn lay_out(html: &str, layout: &mut Layout) -> Result<()> {
    for block in blocks::of(parse(html)?.root()) {
        add(block, layout);
    }
    Ok(())
}

/// The words of a short piece of HTML, on one line.
pub fn text_of(html: &str) -> String {
    parse(html).map(|dom| blocks::text(dom.root())).unwrap_or_default()
}

/// An encyclopaedia's article, without its boxes of links and what follows a heading that `is_the_end`.
pub fn article(html: &str, is_the_end: impl Fn(&str) -> bool) -> Result<Document> {
    let dom = parse(html)?;
    dom.select(".ambox, .metadata, .noprint, .references, .toc").remove();
    let mut layout = Layout::default();
    let body =
        blocks::of(dom.root()).into_iter().take_while(|block| !(block.is(Role::Heading) && is_the_end(&block.text)));
    for block in body.filter(|block| block.surrounding.is_none()) {
        add(block, &mut layout);
    }
    Ok(Document { date: None, ..layout.finish() })
}

pub fn is_robot_check(html: &str) -> bool {
    parse(html).is_ok_and(|dom| is_challenge(&dom, &blocks::of(dom.root())))
}

fn is_challenge(dom: &Dom, blocks: &[Block<'_>]) -> bool {
    let is_short = blocks.iter().map(|block| block.text.len()).sum::<usize>() <= LONGEST_CHALLENGE;
    let has_form = || dom.select("#challenge-form, #challenge-running, #px-captcha, #cf-wrapper").exists();
    let text = || {
        let shown = blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join(" ");
        format!("{}\n{shown} {}", dom.select_single("title").text().trim(), dom.select("noscript").text())
    };
    is_short && (has_form() || CHALLENGE.is_match(&text()))
}

/// Where the page has a story of its own, what it tells browsers with no scripts is a notice.
fn show_unscripted_story(dom: &Dom) {
    let shown: usize =
        blocks::of(dom.root()).iter().filter(|block| story::is_paragraph(block)).map(|block| block.text.len()).sum();
    for unscripted in dom.select("noscript").nodes() {
        if blocks::text(*unscripted).len() >= SHORTEST_UNSCRIPTED_STORY.max(shown) {
            unscripted.rename("div");
        }
    }
}

pub fn page(html: &str) -> Result<Document> {
    let dom = parse(html)?;
    show_unscripted_story(&dom);
    let declared = Declared::of(&dom);
    let blocks = blocks::of(dom.root());
    ensure!(!is_challenge(&dom, &blocks), "{ROBOT_CHECK}. Open it in a browser, and paste its text");

    let headline = headline::find(&declared, &blocks);
    let headline_at = headline.as_ref().and_then(|headline| headline.at);
    let kept = story::find(&dom, &blocks, headline_at);
    let is_paragraph = |at: &usize| kept[*at] && story::is_paragraph(&blocks[*at]);
    let first = (headline_at.unwrap_or(0)..blocks.len()).find(is_paragraph).unwrap_or(blocks.len());
    let last = (0..blocks.len()).rfind(is_paragraph).unwrap_or(0);
    let date = date::find(&dom, &declared, &date::Story { blocks: &blocks, headline: headline_at, first, last });

    let title = headline.map(|headline| shorten(&headline.text, MAX_TITLE_CHARACTERS));
    let mut layout = Layout::default();
    for (at, block) in blocks.into_iter().enumerate().filter(|(at, _)| kept[*at] && Some(*at) != headline_at) {
        let only_dates_it = at < first && dateline(&block.text, None).is_some();
        if !only_dates_it && Some(words(&block.text)) != title.as_deref().map(words) {
            add(block, &mut layout);
        }
    }
    let mut document = fuller(layout.finish(), &declared)?;
    if document.text.is_empty() {
        document.text = title.clone().filter(|_| headline_at.is_some()).unwrap_or_default();
    }
    ensure!(!document.text.is_empty(), "it has no text without a browser. Open it in one, and paste its text");

    let url = declared.canonical.clone().or_else(|| declared.metas("og:url").next()).filter(|url| is_link(url));
    let publisher = declared.site_name().map(|name| shorten(&name, MAX_TITLE_CHARACTERS));
    let mut document = Document { title, date, url, publisher, claim_reviews: declared.reviews, ..document };
    if document.claim_reviews.is_empty() {
        document.claim_reviews.extend(rated_headline(&document));
    }
    Ok(document)
}

/// A page that is drawn by scripts may have its story only in its markup.
fn fuller(shown: Document, declared: &Declared) -> Result<Document> {
    let Some(body) = declared.body().filter(|body| body.len() > 3 * shown.text.len()) else { return Ok(shown) };
    let mut layout = Layout::default();
    if body.contains("</") {
        lay_out(body, &mut layout)?;
    } else {
        plain::lay_out(&html_escape::decode_html_entities(body).replace('\n', "\n\n"), &mut layout);
    }
    Ok(layout.finish())
}

/// A headline such as "False: Buses are free" is a fact-check, whether or not the page marks one up.
fn rated_headline(page: &Document) -> Option<FactCheck> {
    let (rating, claim) = rating::in_headline(page.title.as_ref()?)?;
    Some(FactCheck {
        claim: claim.into(),
        rating: rating.into(),
        label: rating::label_of(rating),
        publisher: page
            .publisher
            .clone()
            .or_else(|| site(page.url.as_ref()?))
            .unwrap_or_else(|| FactCheck::UNNAMED.into()),
        url: page.url.clone(),
        date: page.date.clone(),
    })
}
