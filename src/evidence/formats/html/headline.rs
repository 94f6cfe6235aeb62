//! A page's headline: the one that it shows, which its titles for tabs and search engines help to find.

use std::collections::HashSet;

use super::blocks::{self, Block};
use super::declared::Declared;
use crate::base::text::words;
use crate::evidence::rating;
use crate::session::Role;

/// What parts a site's name from the headline in a title.
const SEPARATORS: [&str; 9] = [" | ", " - ", " – ", " — ", " · ", " :: ", " » ", " • ", "_"];
/// The share of their words that a heading and a title have in common, from which they are one headline.
const ALIKE: f32 = 0.5;
const LONGEST: usize = 400;

pub struct Headline {
    pub text: String,
    /// Its place among the page's blocks, if it is shown.
    pub at: Option<usize>,
}

fn overlap(one: &str, other: &str) -> f32 {
    let [one, other] = [one, other].map(|text| words(text).into_iter().collect::<HashSet<_>>());
    2.0 * one.intersection(&other).count() as f32 / (one.len() + other.len()).max(1) as f32
}

/// Its longest part that is not the site's name. A short last part is taken for that name.
fn without_site(title: &str, site: &str) -> String {
    let mut title = title;
    while let Some((at, separator)) = SEPARATORS.iter().filter_map(|mark| Some((title.rfind(mark)?, mark))).max() {
        let (start, end) = (&title[..at], &title[at + separator.len()..]);
        let is_site = |part: &str| overlap(part, site) >= ALIKE;
        title = match () {
            _ if is_site(end) || (end.len() < start.len() && words(end).len() <= 4 && *separator != "_") => start,
            _ if is_site(start) || (start.len() * 2 < end.len() && *separator == " | ") => end,
            _ => break,
        };
    }
    title.strip_prefix(&format!("{site}: ")).unwrap_or(title).trim().to_owned()
}

pub fn find(declared: &Declared, blocks: &[Block<'_>]) -> Option<Headline> {
    let site = declared.site_name().unwrap_or_default();
    let titles = declared.metas("og:title twitter:title").chain(declared.of_story("/headline"));
    let mut titles: Vec<String> =
        titles.chain([declared.title.clone()]).map(|title| without_site(&title, &site)).collect();
    titles.retain(|title| !title.is_empty());
    if titles.iter().any(|title| words(title) != words(&site)) {
        titles.retain(|title| words(title) != words(&site));
    }

    let Some(at) = shown(blocks, &titles, &site) else {
        return titles.into_iter().next().map(|text| Headline { text, at: None });
    };
    // A heading may also hold a byline or a section's name, each in an element of its own.
    let likeness = |text: &String| titles.iter().map(|title| overlap(title, text)).fold(0.0, f32::max);
    let parts = blocks[at].node.element_children().into_iter().map(blocks::text).filter(|part| likeness(part) > ALIKE);
    let wordings = parts.chain([blocks[at].text.clone()]);
    let heading = &wordings.max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    // A stamp that says "False" is often a picture, or has no colon after it.
    let rated = titles
        .iter()
        .find(|title| rating::in_headline(title).is_some_and(|(_, claim)| overlap(claim, heading) >= ALIKE));
    Some(Headline { text: rated.unwrap_or(heading).clone(), at: Some(at) })
}

fn shown(blocks: &[Block<'_>], titles: &[String], site: &str) -> Option<usize> {
    let is_h1 = |block: &Block<'_>| {
        block.node.has_name("h1") || block.node.ancestors_it(Some(2)).any(|above| above.has_name("h1"))
    };
    let mut best: Option<(usize, f32)> = None;
    for (at, block) in blocks.iter().enumerate().filter(|(_, block)| block.text.len() <= LONGEST && !block.is_table()) {
        let is_heading = block.is(Role::Heading);
        // Only its very words mark a headline that is set in a plain element.
        if !is_heading && !titles.contains(&block.text) {
            continue;
        }
        let alike = titles.iter().map(|title| overlap(title, &block.text)).fold(0.0, f32::max);
        let is_main = is_h1(block) && words(&block.text).len() >= 4 && block.linked < 0.5;
        if (alike < ALIKE && !is_main) || words(&block.text) == words(site) {
            continue;
        }
        let bonuses =
            [(is_h1(block), 0.6), (is_heading, 0.2), (block.surrounding.is_none(), 0.1), (block.linked < 0.5, 0.05)];
        let score = alike + bonuses.iter().filter(|(applies, _)| *applies).map(|(_, bonus)| bonus).sum::<f32>();
        if best.is_none_or(|(_, best)| score > best) {
            best = Some((at, score));
        }
    }
    best.map(|(at, _)| at)
}
