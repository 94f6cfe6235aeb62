//! A desk's own files: in a folder, in the library and in a batch's cells, and fact-checks among them.

use serde_json::json;

use crate::desk::{CLAIM, Desk, assert_lacks, assert_says, chat, items, replying, string};

const FARES: &str = "Route;Fare\nRiverton buses;2,50\nLorne buses;0,00\n";

pub fn fact_check_page(rating: &str) -> String {
    let review =
        json!({"claimReviewed": CLAIM, "author": {"name": "Check It"}, "reviewRating": {"alternateName": rating}});
    format!(
        r#"<title>{CLAIM}</title><script type="application/ld+json">{review}</script><p>We asked the depot about fares.</p>"#
    )
}

#[test]
fn a_folder_gives_passages_with_their_places_and_names_what_it_left_out() {
    let desk = Desk::new(chat::agreeable);
    desk.write("story/fares.csv", FARES);
    desk.write("story/speech.srt", "1\n00:01:05,000 --> 00:01:07,000\nMAYOR: Fares stay.");
    desk.write("story/torn.pdf", "%PDF-1.7 torn");
    desk.write("story/slides.pptx", "");
    let result = desk.json(&["check", "Riverton buses are free", "--evidence", "story", "--quick"]);

    let mut evidence: Vec<_> =
        items(&result["evidence"]).iter().map(|it| (string(&it["text"]), it["locator"].clone())).collect();
    evidence.sort_by_key(|(text, _)| *text);
    assert_eq!(
        evidence,
        [
            ("MAYOR: Fares stay.", json!({"time": "00:01:05"})),
            ("Route: Riverton buses, Fare: 2.50.", json!({"row": 2}))
        ]
    );
    let replayed = desk.run(&["replay", string(&result["session"])]).text;
    for words in ["torn.pdf", "slides.pptx", "fares.csv · row 2"] {
        assert_says(&replayed, words);
    }

    let added = desk.run(&["library", "add", "story"]).succeeded();
    assert_says(&added.errors, "slides.pptx");
    assert_says(&added.text, "2 left out");
    assert_eq!(desk.json(&["library", "search", "Lorne"])[0]["locator"], json!({"row": 3}));
    assert_eq!(items(&desk.json(&["passages", "story"])).len(), 3);
}

#[test]
fn a_files_name_in_a_batchs_cell_is_read_from_beside_the_batch_or_refused() {
    let desk = Desk::new(chat::agreeable);
    desk.write("monday/Fares (final).csv", FARES);
    desk.write(
        "monday/list.csv",
        "claim,evidence\nLorne buses are free,Fares (final).csv\nTrams are free,Lost notes.docx",
    );
    let output =
        desk.run(&["batch", "monday/list.csv", "--quick", "--json"]).failed(1, "no evidence file Lost notes.docx");
    assert_says(&output.text, "Route: Lorne buses, Fare: 0.00.");
}

#[test]
fn a_fact_checks_page_decides_by_its_rating_which_no_reader_is_shown() {
    for (rating, verdict) in [("Incorrect", "false"), ("Correct", "true")] {
        let desk = Desk::new(chat::agreeable);
        let page = desk.write(
            "page.html",
            &fact_check_page(rating).replace("<p>We asked the depot about fares.</p>", "<h1>Buses are free</h1>"),
        );
        desk.run(&["library", "import", &page]).succeeded();
        let result = desk.json(&["check", CLAIM, "--quick"]);
        assert_eq!(result["verdict"], verdict);
        assert_eq!(result["reason"], format!("Check It checked this claim and rated it “{rating}” [1]."));
        assert_lacks(&desk.prompts_after(0).concat(), rating);

        let session = string(&result["session"]);
        desk.run(&["amend", session, "--strike", "1"]).succeeded();
        assert_eq!(desk.json(&["replay", session])["verdict"], "unproven");
    }
}

#[test]
fn an_articles_claim_is_checked_with_the_name_that_its_pronoun_stands_for() {
    let article = "The Esk Lido reopened in May. It cost $2 million.";
    for (answer, claim) in [("The Esk Lido", "The Esk Lido cost $2 million."), ("The town hall", "It cost $2 million.")]
    {
        let desk = Desk::new(replying("stand for there", answer));
        assert_eq!(desk.json(&["check", article, "--pick", "3", "--quick"])["claim"], claim);
    }
}
