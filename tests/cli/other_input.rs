//! Claims in other languages, and in pictures.

use serde_json::json;

use crate::desk::server::Answer;
use crate::desk::{Desk, assert_says, chat, replying, string};

#[test]
fn chinese_has_its_own_prompts_and_stances_and_gets_only_a_lean() {
    let desk = Desk::new(replying("假定这段材料", r#"{"choice": "refutes"}"#));
    let evidence = desk.write("票价.txt", "公交票价明年保持不变。");
    let result = desk.json(&["check", "河镇公交下月免费", "--evidence", &evidence]);
    assert_eq!(result["verdict"], "unproven");
    assert_eq!(result["evidence"][0]["stance"], "refutes");
    assert_eq!(result["warnings"], json!([]));
    assert_says(string(&result["caveat"]), "only a lean");
    assert_eq!(desk.prompts_after(0).concat().matches("立论：").count(), 2);

    desk.configure("");
    let refused = desk.run(&["check", "河镇公交下月免费"]).failed(1, "cannot read");
    assert_says(&refused.errors, "Qwen");
    assert_eq!(desk.json(&["check", "河镇公交下月免费", "--quick", "--evidence", &evidence])["warnings"], json!([]));
}

#[test]
fn another_language_is_answered_in_and_warned_of() {
    let desk = Desk::new(chat::agreeable);
    let claim = "Todos los autobuses de la ciudad serán gratuitos a partir del próximo mes, según el alcalde";
    assert_says(string(&desk.json(&["check", claim])["warnings"][0]), "not trained for");
    for request in desk.server.requests() {
        assert_says(&request.body, "Write your answers in");
    }
}

#[test]
fn a_passage_in_a_language_that_the_weights_never_learned_does_not_count() {
    let desk = Desk::new(chat::agreeable);
    let evidence = desk.write("notizie.txt", "Gli autobus della città saranno gratuiti dal mese prossimo.");
    let result = desk.json(&["check", "Buses will be free", "--quick", "--evidence", &evidence]);
    assert_eq!([&result["verdict"], &result["evidence"][0]["standing"]], ["unproven", "language"]);
}

fn save_picture(desk: &Desk) {
    image::RgbImage::new(8, 8).save(desk.path("shot.png")).unwrap();
}

#[test]
fn a_picture_gives_the_claim_and_the_analysts_see_it() {
    let desk = Desk::new(|request| match chat::prompt(request) {
        prompt if prompt.contains("main factual claim") => chat::stream("Buses are free."),
        prompt if prompt.contains("Copy out") => chat::stream("FREE BUSES"),
        _ => chat::agreeable(request),
    });
    save_picture(&desk);
    let output = desk.run(&["check", "--media", "shot.png", "--json"]);
    assert_eq!(output.json()["claim"], "Buses are free.");
    assert_says(&output.errors, "FREE BUSES");

    let requests = desk.server.requests();
    let seeing = requests.iter().filter(|request| request.body.contains("data:image/jpeg;base64,"));
    assert_eq!(seeing.count(), 2 + 2 + 4, "the two readings, the openings and RoE's analysts");
    assert_eq!(desk.json(&["check", "Trams are free", "--media", "shot.png"])["claim"], "Trams are free");
}

#[test]
fn media_that_cannot_be_seen_says_why() {
    let desk = Desk::new(|_| Answer::status(500, r#"{"error": {"message": "image input is not supported"}}"#));
    save_picture(&desk);
    desk.write("notes.png", "text");
    desk.write("clip.mp4", "text");
    let cases: [(&[&str], &str); 5] = [
        (&["shot.png"], "cannot see pictures"),
        (&["shot.png", "--provider", "builtin"], "built-in model cannot see"),
        (&["notes.png"], "is no picture"),
        (&["clip.mp4"], "ffmpeg"),
        (&["gone.png"], "no such file"),
    ];
    for (options, cause) in cases {
        desk.run(&[&["check", "--media"], options].concat()).failed(1, cause);
    }
}
