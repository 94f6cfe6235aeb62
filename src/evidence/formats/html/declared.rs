//! What a page says of itself to machines, in its meta tags and its JSON-LD.

use std::collections::HashMap;

use dom_query::Document as Dom;
use serde_json::Value;

use crate::base::text::one_line;
use crate::evidence::claim_review;
use crate::session::FactCheck;

/// The ends of schema.org's names for the story itself, best first. Other nodes are videos, comments or other stories.
const STORY_TYPES: [&str; 5] = ["Article", "Posting", "ClaimReview", "Report", "WebPage"];

pub struct Declared {
    /// By name, in lower case. Of two with one name, the first.
    metas: HashMap<String, String>,
    /// JSON-LD's nodes for the story.
    stories: Vec<Value>,
    pub reviews: Vec<FactCheck>,
    pub title: String,
    pub canonical: Option<String>,
    pub language: String,
}

fn tidy(text: &str) -> Option<String> {
    Some(one_line(&html_escape::decode_html_entities(text))).filter(|text| !text.is_empty())
}

/// Pages put raw line breaks in their strings, and wrap the whole in comments.
fn linked_data(script: &str) -> Option<Value> {
    let json = script.get(script.find(['{', '['])?..)?.trim_start_matches("[CDATA[").replace(char::is_control, " ");
    serde_json::Deserializer::from_str(&json).into_iter().next()?.ok()
}

fn nodes(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(nodes).collect(),
        Value::Object(_) => {
            [value].into_iter().chain(nodes(&value["@graph"])).chain(nodes(&value["mainEntity"])).collect()
        }
        _ => Vec::new(),
    }
}

fn story_rank(node: &Value) -> Option<usize> {
    let kinds = node["@type"].as_array().map_or(std::slice::from_ref(&node["@type"]), Vec::as_slice);
    STORY_TYPES.iter().position(|end| kinds.iter().filter_map(Value::as_str).any(|kind| kind.ends_with(end)))
}

impl Declared {
    pub fn of(dom: &Dom) -> Self {
        let mut metas = HashMap::new();
        for meta in dom.select("meta[content]").nodes() {
            let Some(content) = tidy(&meta.attr_or("content", "")) else { continue };
            for name in ["property", "name", "itemprop"].into_iter().filter_map(|kind| meta.attr(kind)) {
                metas.entry(name.to_lowercase()).or_insert_with(|| content.clone());
            }
        }
        let scripts = dom.select(r#"script[type*="ld+json"]"#);
        let data: Vec<Value> = scripts.nodes().iter().filter_map(|script| linked_data(&script.text())).collect();
        let mut stories: Vec<Value> =
            data.iter().flat_map(nodes).filter(|node| story_rank(node).is_some()).cloned().collect();
        stories.sort_by_key(story_rank);
        Self {
            metas,
            stories,
            reviews: data.iter().flat_map(claim_review::find_all).collect(),
            title: one_line(&dom.select_single("title").text()),
            canonical: dom.select("link[rel=canonical]").attr("href").map(String::from),
            language: dom.select("html").attr("lang").unwrap_or_default().to_lowercase(),
        }
    }

    /// In the order of `names`, which have spaces between them.
    pub fn metas(&self, names: &'static str) -> impl Iterator<Item = String> {
        names.split(' ').filter_map(|name| self.metas.get(name).cloned())
    }

    /// `pointer` is like `/publisher/name`.
    pub fn of_story(&self, pointer: &'static str) -> impl Iterator<Item = String> {
        self.stories.iter().filter_map(move |story| tidy(story.pointer(pointer)?.as_str()?))
    }

    /// The story's text, with its line breaks, if the page gives it.
    pub fn body(&self) -> Option<&str> {
        self.stories.iter().find_map(|story| story["articleBody"].as_str())
    }

    pub fn site_name(&self) -> Option<String> {
        self.metas("og:site_name").chain(self.of_story("/publisher/name")).next()
    }
}
