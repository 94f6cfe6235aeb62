//! Web pages.

use super::*;
use crate::session::Label;

pub const STORY: &str = r#"<!doctype html><title>Tram vote: what happened | The Post</title>
    <meta property="og:site_name" content="The Post"><header><h1>The Post</h1><p>Monday 1 June 2026</p></header>
    <aside><article><a href="/a">Bins</a> <time datetime="2026-05-30">30 May 2026</time></article></aside>
    <article><h1>Council votes on the tram</h1><p>By Ann Roe</p>
    <div><div class="text"><p>The council rejected the tram on Tuesday, by 19 votes to 12.</p></div></div>
    <div>Advertisement</div><div class="newsletter-box"><p>Our morning briefing has all the news that you need today.</p></div>
    <div><div class="text"><p>It would have cost 10<sup>8</sup> pounds, and its route, by the river, was first drawn in 1931<sup><a href="n">2</a></sup>.</p>
    <p>Shops, the college, and the port, which had asked for it, said that they were <del>glad</del> sorry.</p>
    <table><caption>Votes</caption><tr><th rowspan="2">Party<th colspan="2">Members<tr><th>For<th>Against<tr><td>Green<td>8<td>1</table>
    </div></div></article><footer>All rights reserved</footer>"#;

#[test]
fn a_story_is_read_whole_under_the_headline_that_it_shows_and_without_its_surroundings() {
    let expected = [
        "The council rejected the tram on Tuesday, by 19 votes to 12.",
        "It would have cost 10^8 pounds, and its route, by the river, was first drawn in 1931.",
        "Shops, the college, and the port, which had asked for it, said that they were sorry.",
        "Votes. Party: Green, Members For: 8, Members Against: 1.",
    ];
    assert_eq!(texts("a.html", STORY), expected);
    assert_eq!(passages("a.html", STORY)[0].title.as_deref(), Some("Council votes on the tram"));
}

#[test]
fn a_pages_date_is_the_day_of_first_publication_that_it_shows() {
    let in_utc = r#"<script type="application/ld+json">{"@type": "NewsArticle", "datePublished": "2026-05-05T03:00:00Z"}</script>"#;
    let bylines = [
        "<p>Published 4 May 2026</p>".to_owned(),
        "<p>Updated May 9, 2026. First published May 4, 2026</p>".into(),
        r#"<p><time datetime="2026-05-04T09:00">3 weeks ago</time></p>"#.into(),
        format!("{in_utc}<p>4 May 2026, 8pm</p>"),
        format!(r#"{in_utc}<meta property="article:published_time" content="2026-05-04T20:00:00-07:00">"#),
        r#"<link rel="canonical" href="https://post.example/2026/05/04/tram">"#.into(),
    ];
    for byline in bylines {
        let page = html::page(&STORY.replace("<p>By Ann Roe</p>", &byline)).unwrap();
        assert_eq!(page.date.unwrap().to_string(), "2026-05-04", "{byline}");
    }
}

#[test]
fn an_ambiguous_date_in_a_pages_markup_is_kept_as_written() {
    let meta = r#"<meta property="article:published_time" content="03/06/2025">"#;
    let dated =
        |byline: &str| html::page(&STORY.replace("<p>By Ann Roe</p>", byline)).unwrap().date.unwrap().to_string();
    assert_eq!(dated(meta), "03/06/2025");
    assert_eq!(dated(&format!("{meta}<p>3 June 2025</p>")), "2025-06-03");
}

#[test]
fn a_fact_check_gives_its_rating_from_its_markup_or_its_headline() {
    let marked = r#"<title>Buses are free</title><p>We asked the depot.</p><script type="application/ld+json">
        {"@graph": [{"claimReviewed": "Buses are
        free", "reviewRating": {"alternateName": "False"}}]}</script>"#;
    let stamped =
        "<title>False: Buses are free</title><h1><span>False</span> Buses are free</h1><p>We asked the depot.</p>";
    for page in [marked, stamped] {
        let page = html::page(page).unwrap();
        assert_eq!(
            (page.claim_reviews[0].claim.as_str(), page.claim_reviews[0].label),
            ("Buses are free", Some(Label::False))
        );
    }
    assert_eq!(html::page(stamped).unwrap().title.unwrap(), "False: Buses are free");
}

#[test]
fn a_check_for_robots_and_a_page_past_the_limit_are_named() {
    assert_refused("a.html", "<title>One more step</title><p>Please wait.</p>", "check for robots");
    assert_refused("a.html", "<h1>post.example</h1><p>Verifying you are human.</p>", "check for robots");
    for depth in [500, 20_000] {
        assert_refused("a.html", "<div>".repeat(depth), "nest deeper");
    }
    let about_robots =
        format!("<h1>Are you a robot?</h1>{}", "<p>Sites ask this more and more, a study has found.</p>".repeat(30));
    assert!(read_named("a.html", about_robots).is_ok());
}

#[test]
fn a_story_is_not_lost_to_a_notice_for_browsers_with_no_scripts_or_to_its_own_sections_names() {
    let notice = "We and our partners would like to use what we learn of you, here and on other sites. ".repeat(7);
    let section = |id: &str, text: &str| format!("<section id={id}><p>{}</p></section>", text.repeat(6));
    let sections = [
        section("sharing-the-cost-of-repairs", "The two towns will each pay half of the bill. "),
        section("what-the-council-offers-tenants", "Tenants get a month with no rent to pay at all. "),
        section("comments-from-the-two-mayors", "Both mayors said that the terms were fair ones. "),
    ];
    let page =
        format!("<body><noscript><p>{notice}</p></noscript><h1>Towns agree on repairs</h1>{}", sections.concat());
    let text = texts("a.html", page).join(" ");
    assert!(["half of the bill", "no rent", "Both mayors"].iter().all(|words| text.contains(words)), "{text}");
    assert!(!text.contains("partners"), "{text}");
}

#[test]
fn a_story_keeps_its_embedded_post_its_box_of_facts_and_the_correction_after_it() {
    let page = "<article><h1>The pool stays open</h1><p>The council met on Tuesday at the pool, which is \
        2<sup>1</sup>/<sub>2</sub> miles away.</p><blockquote><p>It is closing</p>— Tom Ray (@tom)</blockquote>\
        <p>That is false, the council said in a statement on Monday.</p><aside class=factbox>\
        <p>It had 400 visitors.</p></aside></article>\
        <footer><p>Correction: we said that the fee was £9.</p><p>Write to us.</p></footer>";
    let expected = [
        "The council met on Tuesday at the pool, which is 2 1/2 miles away.",
        "Tom Ray (@tom): “It is closing” That is false, the council said in a statement on Monday.",
        "It had 400 visitors.",
        "Correction: we said that the fee was £9.",
    ];
    assert_eq!(texts("a.html", page), expected);
}

#[test]
fn merged_cells_that_would_fill_the_memory_are_refused_and_a_tall_one_is_read() {
    let table = |spans: &str| format!("<table><tr><th>Town<th>Rent<tr><td {spans}>Esk{}", "<tr><td>910".repeat(9000));
    assert_refused("a.html", table("colspan=999 rowspan=99999"), "merged cells, written out, pass the limit");
    assert!(texts("a.html", table("rowspan=99999")).last().unwrap().contains("Esk"));
}
