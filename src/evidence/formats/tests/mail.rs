//! E-mails: who said what, and in answer to what.

use super::*;

fn mail(subject: &str, body: &str) -> Vec<String> {
    let file =
        format!("From: Press Office <p@esk.example>\nSubject: {subject}\nDate: 14 Apr 2026 09:00 +0000\n\n{body}");
    let told = |it: Document| format!("{} | {} | {}", it.publisher.unwrap(), it.date.unwrap(), it.text);
    passages("a.eml", file).into_iter().map(told).collect()
}

#[test]
fn a_forwarded_message_keeps_its_own_sender_and_day() {
    let headers = [
        "---------- Forwarded message ---------\nFrom: Jo Park <j@esk.example>\n\
        Date: Mon, 3 Feb 2025 at 09:12\nTo: All\n\n",
        "Von: \"Jo Park\" <j@esk.example>\nGesendet: 3 February 2025 09:12\nBetreff: Pool\n\n",
        "Begin forwarded message:\n\n> From: Jo Park <j@esk.example>\n> Subject: Pool\n> Date: 3 February 2025\n>\n> ",
    ];
    for header in headers {
        let found = mail("Fwd: Pool", &format!("See this.\n\n{header}The pool shut yesterday."));
        assert_eq!(found, ["Press Office | 2026-04-14 | See this.", "Jo Park | 2025-02-03 | The pool shut yesterday."]);
    }
}

#[test]
fn a_question_that_a_reply_quotes_is_not_the_repliers_statement() {
    let body = "That is not correct.\n\n-----Original Message-----\nFrom: Sam Lee <s@news.example>\n\
        Sent: 13 April 2026 10:00\nSubject: Staff\n\nEsk sacked 300 staff.";
    assert_eq!(
        mail("RE: Staff", body)[0],
        "Sam Lee | 2026-04-13 | Sam Lee wrote: “Esk sacked 300 staff.” Press Office replied: “That is not correct.”"
    );
}

#[test]
fn quoted_words_keep_their_writer_and_day_and_get_the_reply() {
    let attributions = [
        "On Mon, 13 Apr 2026 at 10:00, Sam Lee <s@news.example>\nwrote:",
        "On Mon, Apr 13, 2026 at 10:00 AM Sam Lee <s@news.example> wrote:",
        "Le lun. 13 avril 2026 à 10:00, Sam Lee <s@news.example> a écrit :",
        "Am 13.04.2026 um 10:00 schrieb Sam Lee <s@news.example>:",
    ];
    for line in attributions {
        assert_eq!(
            mail("Re: Pool", &format!("Hi Sam,\n\nThat is not true.\n\nBest,\nJo\n\n{line}\n> The pool will shut.")),
            ["Sam Lee | 2026-04-13 | Sam Lee wrote: “The pool will shut.” Press Office replied: “That is not true.”"]
        );
    }
}

#[test]
fn each_answer_in_turn_goes_with_the_quotation_above_it() {
    let body = "Answers below.\n\nOn 13 April 2026, Sam Lee wrote:\n> It was sold.\n\nNo.\n\n> Fees rise.\n\nCorrect.";
    let expected = [
        "Press Office | 2026-04-14 | Sam Lee wrote: “It was sold.” Press Office replied: “No.”",
        "Press Office | 2026-04-14 | Sam Lee wrote: “Fees rise.” Press Office replied: “Correct.”",
    ];
    assert_eq!(mail("Re: Pool", body), expected);
    assert_eq!(
        texts("a.txt", "> It was sold.\n\nNo.\n\n> Fees rise.\n\nYes."),
        ["“It was sold.” No.", "“Fees rise.” Yes."]
    );
}

#[test]
fn a_copied_message_is_told_with_what_its_copier_says_of_it() {
    let copy = "\n\nFrom: Sam Lee <s@news.example>\nSent: 13 April 2026 10:00\n\nIt will shut.";
    assert_eq!(
        mail("Fwd: Pool", &format!("This is a hoax.{copy}")),
        ["Sam Lee | 2026-04-13 | Sam Lee wrote: “It will shut.” \
            Press Office forwarded it, and wrote: “This is a hoax.”"]
    );
    let mixed = mail("Re: Pool", &format!("See my answers in red below.{copy} Wrong."));
    assert!(mixed[0].ends_with("by Sam Lee, with answers added by Press Office: “It will shut. Wrong.”"), "{mixed:?}");
}

#[test]
fn courtesies_go_and_a_postscript_stays() {
    let body = "Dear Sam,\nIt will shut.\n\nThanks.\n\nKind regards,\nJo\n\n\
        -- \nJo Park, Head of Press\n\nPS I meant the gym.";
    let found = mail("Pool", body);
    assert_eq!(
        found,
        ["It will shut.", "PS I meant the gym."].map(|text| format!("Press Office | 2026-04-14 | {text}"))
    );
}

#[test]
fn an_attachment_that_is_cut_short_is_named_and_not_read() {
    let cut = &MAIL[..MAIL.find("KTW9u").unwrap()];
    assert!(texts("a.eml", cut).iter().all(|text| !text.contains("RGF5")));
    assert!(warnings("a.eml", cut).contains("use.csv. It is cut short"));
}

#[test]
fn carriage_returns_alone_end_lines_too() {
    assert_eq!(texts("a.eml", MAIL.replace('\n', "\r")), texts("a.eml", MAIL));
}
