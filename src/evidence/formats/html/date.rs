//! The day on which a page was first published, as the page itself shows it.
//!
//! A page holds many dates: of updates, of other stories, of today. Its markup says which is the story's, but often in
//! another time zone. So the markup picks the date, and the byline has the last word on the day.

use std::ops::Range;
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use super::blocks::Block;
use super::declared::Declared;
use crate::base::day::{Dated, Day, Order, dates_in};
use crate::base::text::pattern;

const PUBLISHED: &str = "article:published_time og:published_time og:article:published_time article:published \
    datepublished citation_publication_date citation_date dcterms.issued dc.date.issued dcterms.created \
    dc.date.created pubdate publishdate publish-date publish_date publication_date published_time published-date \
    parsely-pub-date sailthru.date originalpublicationdate article.published dc.date dcterms.date date";
const MODIFIED: &str = "article:modified_time og:updated_time datemodified dcterms.modified";
/// How many blocks above the headline, below it, and after the story's end may hold its date.
const ABOVE: usize = 4;
const BELOW: usize = 30;
const AFTER: usize = 8;
const LONGEST_BYLINE: usize = 220;

/// The words before an update's date.
static UPDATED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:updat|modifi|edited|revised|reviewed|aktualis|geändert|actualiz|mis à jour|更新|수정)[^0-9]{0,30}(?:[0-9:.]{4,8}[^0-9]{0,20})?$",
    )
});
static IN_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[/_-]((?:19|20)[0-9]{2})[/-]([0-9]{1,2})[/-]([0-9]{1,2})(?:[/_.-]|$)"));

/// Where the story lies among the blocks.
pub struct Story<'a> {
    pub blocks: &'a [Block<'a>],
    pub headline: Option<usize>,
    /// Of its first full paragraph and its last.
    pub first: usize,
    pub last: usize,
}

struct Shown {
    date: Dated,
    is_update: bool,
}

fn first_date(text: &str) -> Option<Dated> {
    let whole = Dated::read(text).filter(|date| date.day().is_some_and(|day| day.first() == day.last()));
    dates_in(text, None).into_iter().next().map(|(_, date)| date).or(whole)
}

/// Only where the page's language leaves no doubt.
fn order(language: &str) -> Option<Order> {
    match language {
        "en-us" => Some(Order::MonthFirst),
        "" | "en" | "en-ca" => None,
        _ => Some(Order::DayFirst),
    }
}

fn is_within_a_day(one: &Dated, other: &Dated) -> bool {
    let apart = |(one, other): (Day, Day)| one.first().duration_since(other.first()).as_hours().abs();
    one.day().zip(other.day()).is_some_and(|days| apart(days) <= 24)
}

/// `shown` first has its printed dates, and then those of `time` elements, which may print only "2 days ago".
fn shown_in(block: &Block<'_>, order: Option<Order>) -> Vec<Shown> {
    if block.text.len() > LONGEST_BYLINE || block.is_table() {
        return Vec::new();
    }
    let is_update_node = |node: &NodeRef<'_>| {
        let names = format!("{} {}", node.attr_or("class", ""), node.attr_or("itemprop", "")).to_lowercase();
        (names.contains("updat") || names.contains("modif")) && !names.contains("publish")
    };
    let dates = dates_in(&block.text, order);
    // A lone date may also have the word after it.
    let is_lone_update =
        dates.len() == 1 && block.text.contains("Updated") && !block.text.to_lowercase().contains("published");
    let printed = |(place, date): (Range<usize>, Dated)| Shown {
        date,
        is_update: is_lone_update || UPDATED.is_match(&block.text[..place.start]),
    };
    let mut shown: Vec<Shown> = dates.into_iter().map(printed).collect();
    if shown.iter().all(|shown| shown.date.day().is_none()) {
        let own = block.node.children_it(false).flat_map(|child| [child].into_iter().chain(child.children_it(false)));
        let times = own.filter(|node| node.has_name("time") && block.text.contains(node.text().trim()));
        let marked = |time: NodeRef<'_>| {
            let is_update = is_update_node(&time) || UPDATED.is_match(block.text.split(time.text().trim()).next()?);
            Some(Shown { date: first_date(&time.attr("datetime")?)?, is_update })
        };
        shown.splice(..0, times.filter_map(marked));
    }
    shown
}

impl Story<'_> {
    /// The likeliest first.
    fn dates_shown(&self, order: Option<Order>) -> Vec<Shown> {
        let top = self.headline.unwrap_or(self.first.saturating_sub(ABOVE));
        let below = top + 1..=self.first.max(top + ABOVE).min(top + BELOW);
        let above = (top.saturating_sub(ABOVE)..=top).rev().skip(usize::from(self.headline.is_some()));
        let after = self.last..=self.last + AFTER;
        let is_own = |block: &&Block<'_>| {
            let mut around = [block.node].into_iter().chain(block.node.ancestors_it(None));
            !around.any(|above| above.has_name("aside") || above.has_name("nav"))
        };
        // A sentence that mentions a day does not date the story.
        let is_byline =
            |block: &&Block<'_>| block.text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count() <= 6;
        let near = below.chain(above).chain(after).filter_map(|at| self.blocks.get(at));
        near.filter(is_own).filter(is_byline).flat_map(|block| shown_in(block, order)).collect()
    }
}

/// The best first.
fn marked_up(dom: &Dom, declared: &Declared) -> Vec<String> {
    let mut marked: Vec<String> = declared.of_story("/datePublished").chain(declared.metas(PUBLISHED)).collect();
    marked.extend(declared.of_story("/dateCreated"));
    // Several are a list of stories.
    if let [node] = dom.select("[itemprop=datePublished], abbr.published, time.published").nodes() {
        marked.push(
            ["datetime", "content", "title"]
                .iter()
                .find_map(|name| node.attr(name))
                .unwrap_or_else(|| node.text())
                .into(),
        );
    }
    marked
}

pub fn find(dom: &Dom, declared: &Declared, story: &Story<'_>) -> Option<Dated> {
    let shown = story.dates_shown(order(&declared.language));
    let published = || shown.iter().filter(|shown| !shown.is_update).map(|shown| &shown.date);
    let marked = marked_up(dom, declared);
    let marked: Vec<(&String, Dated)> = marked.iter().filter_map(|text| Some((text, first_date(text)?))).collect();

    if let Some((_, best)) = marked.iter().find(|(_, date)| date.day().is_some()) {
        let is_in_utc = |text: &str| text.ends_with(['Z', 'z']) || text.ends_with("+00:00") || text.ends_with("+0000");
        let local = marked.iter().find(|(text, date)| !is_in_utc(text) && is_within_a_day(date, best));
        let printed = published().find(|date| is_within_a_day(date, best));
        return Some(printed.or(local.map(|(_, date)| date)).unwrap_or(best).clone());
    }

    let addresses = declared.canonical.iter().cloned().chain(declared.metas("og:url"));
    let in_address = |address: String| {
        IN_ADDRESS
            .captures(&address)
            .and_then(|found| first_date(&format!("{}-{}-{}", &found[1], &found[2], &found[3])))
    };
    let addressed = addresses.filter_map(in_address).next();
    // Markup that could mean either of two days stays as it is, unless the page shows which.
    if let Some((_, unclear)) = marked.first() {
        let readings =
            [Order::DayFirst, Order::MonthFirst].map(|order| Day::read(&unclear.to_string(), Some(order)).ok());
        let is_a_reading = |date: &&Dated| date.day().is_some() && readings.contains(&date.day());
        return Some(published().chain(&addressed).find(is_a_reading).unwrap_or(unclear).clone());
    }
    let agreed = published().find(|date| addressed.as_ref().is_none_or(|addressed| is_within_a_day(date, addressed)));
    let updated =
        || shown.first().map(|shown| shown.date.clone()).or_else(|| first_date(&declared.metas(MODIFIED).next()?));
    agreed.cloned().or(addressed).or_else(updated)
}
