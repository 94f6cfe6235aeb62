//! Pages as news sites serve them.

use super::server::Answer;

pub fn story(title: &str, date: &str, text: &str) -> Answer {
    let page = format!(
        r#"<!doctype html><html><head><title>{title} | Riverton Post</title>
        <meta property="og:site_name" content="Riverton Post">
        <meta property="article:published_time" content="{date}T08:00:00Z">
        </head><body><nav><a href="/">Home</a> Subscribe now</nav>
        <article><h1>{title}</h1><p>{text}</p></article>
        <script>track()</script><footer>All rights reserved</footer></body></html>"#
    );
    Answer::status(200, page).header("content-type", "text/html; charset=utf-8")
}
