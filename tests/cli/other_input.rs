//! Claims in other languages, and in pictures.

use serde_json::json;

use crate::desk::server::Answer;
use crate::desk::{Desk, chat};

#[test]
fn chinese_has_its_own_prompts_and_stances_and_gets_only_a_lean() {
    let desk = Desk::new(|request| {
        if chat::prompt(request).contains("假定这段材料") {
            chat::stream(r#"{"choice": "refutes"}"#)
        } else {
            chat::agreeable(request)
        }
    });
    let evidence = desk.write("票价.txt", "公交票价明年保持不变。");
    let result = desk.run(&["check", "河镇公交下月免费", "--evidence", &evidence, "--json"]).json();
    assert_eq!(
        json!([result["verdict"], result["evidence"][0]["stance"], result["warnings"]]),
        json!(["unproven", "refutes", []])
    );
    assert!(
        result["caveat"].as_str().unwrap().contains("only a lean")
            && desk.prompts_after(0).concat().matches("立论：").count() == 2
    );

    desk.configure("");
    let refused = desk.run(&["check", "河镇公交下月免费"]);
    assert!(refused.code == 1 && refused.errors.contains("cannot read") && refused.errors.contains("Qwen"));
}

#[test]
fn another_language_is_answered_in_and_warned_of() {
    let desk = Desk::new(chat::agreeable);
    let result = desk
        .run(&[
            "check",
            "Todos los autobuses de la ciudad serán gratuitos a partir del próximo mes, según el alcalde",
            "--json",
        ])
        .json();
    assert!(result["warnings"][0].as_str().unwrap().contains("not trained for"));
    assert!(desk.server.requests().iter().all(|request| request.body.contains("Write your answers in")));
}

fn picture(desk: &Desk) {
    image::RgbImage::new(8, 8).save(desk.path("shot.png")).unwrap();
}

#[test]
fn a_picture_gives_the_claim_and_the_analysts_see_it() {
    let desk = Desk::new(|request| match chat::prompt(request) {
        prompt if prompt.contains("main factual claim") => chat::stream("Buses are free."),
        prompt if prompt.contains("Copy out") => chat::stream("FREE BUSES"),
        _ => chat::agreeable(request),
    });
    picture(&desk);
    let output = desk.run(&["check", "--media", "shot.png", "--json"]);
    assert!(output.json()["claim"] == "Buses are free." && output.errors.contains("FREE BUSES"));
    let seeing =
        desk.server.requests().iter().filter(|request| request.body.contains("data:image/jpeg;base64,")).count();
    assert_eq!(seeing, 2 + 2 + 4, "the two readings, the openings and RoE's analysts");
    assert_eq!(
        desk.run(&["check", "Trams are free", "--media", "shot.png", "--json"]).json()["claim"],
        "Trams are free"
    );
}

#[test]
fn media_that_cannot_be_seen_says_why() {
    let desk = Desk::new(|_| Answer::status(500, r#"{"error": {"message": "image input is not supported"}}"#));
    picture(&desk);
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
        let output = desk.run(&[&["check", "--media"], options].concat());
        assert!(output.code == 1 && output.errors.contains(cause), "{}", output.errors);
    }
}
