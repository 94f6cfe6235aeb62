//! Finds the article in an HTML page, with its title, publisher and date.

use anyhow::{Context, Result};
use dom_smoothie::{Config, Readability, TextMode};

use crate::base::address::is_link;
use crate::base::day::Dated;
use crate::base::text::{one_line, shorten};
use crate::session::Document;

/// Scoring slows sharply on pages with more elements than this.
const MAX_ELEMENTS: usize = 40_000;
const MAX_TITLE_CHARACTERS: usize = 300;

pub fn read(html: &str) -> Result<Document> {
    let config = Config { text_mode: TextMode::Formatted, max_elements_to_parse: MAX_ELEMENTS, ..Config::default() };
    let parse = || {
        let mut reader = Readability::new(html, None, Some(config)).ok()?;
        let shown_time = reader.doc.select("article time[datetime]").attr("datetime").map(String::from);
        let canonical = reader.doc.select("link[rel=canonical]").attr("href").map(String::from);
        reader.doc.select("nav, footer").remove();
        Some((reader.parse().ok()?, shown_time, canonical))
    };
    let (article, shown_time, canonical) = crate::base::panics::caught(parse)
        .flatten()
        .context("no article could be found in it. Give its text instead")?;
    let tidy = |text: &str| Some(shorten(&one_line(text), MAX_TITLE_CHARACTERS)).filter(|text| !text.is_empty());
    let publisher = article.site_name.as_deref().and_then(tidy);
    let title = tidy(&article.title).map(|title| without_publisher(title, publisher.as_deref()));
    let paragraphs =
        article.text_content.lines().map(one_line).filter(|line| !line.is_empty() && Some(line) != title.as_ref());
    Ok(Document {
        text: paragraphs.collect::<Vec<_>>().join("\n\n"),
        url: canonical.or(article.url).filter(|url| is_link(url)),
        date: article.published_time.or(shown_time).and_then(|date| Dated::read(&shorten(&one_line(&date), 40))),
        title,
        publisher,
        ..Document::default()
    })
}

fn without_publisher(title: String, publisher: Option<&str>) -> String {
    let rest = publisher.and_then(|name| title.strip_suffix(name)?.trim_end().strip_suffix(['|', '-', '–', '—', '·']));
    rest.map_or(title.as_str(), str::trim_end).to_owned()
}
