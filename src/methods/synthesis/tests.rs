//! Sums, splits and reasons, on reasoning that the tests write.

use super::{parts, reason, retells_a_passage, workings};
use crate::methods::analysis::{LABELS, Ruling};
use crate::session::{Check, Document, Label, Passage};
use crate::test_support::check_on;

pub(super) fn check(claim: &str, passages: &[&str]) -> Check {
    check_on(claim, passages.iter().map(|&text| Passage { source: Document::new(text), ..Passage::default() }))
}

/// Each as `right|wrong: text [passages]`.
fn worked(reasoning: &str) -> Vec<String> {
    let passages = ["Rent was $900, or 3.4% of pay.", "It is now $1,260, or 4.1%. The fund has 2.5 million."];
    let sums = workings::check(reasoning, &check("Rent has doubled to $1,800", &passages));
    let judged = |was_right| if was_right { "right" } else { "wrong" };
    sums.iter().map(|sum| format!("{}: {} {:?}", judged(sum.was_right), sum.text, sum.passages)).collect()
}

#[test]
fn sums_are_done_again_however_they_are_written() {
    let cases = [
        ("So $1,260 [2] / $900 [1] = 1.4, not 2.", "right: $1,260 / $900 = 1.4 [1, 2]"),
        ("In 2024 (1260 - 900) / 900 = 40%.", "right: (1260 - 900) / 900 = 40% [1, 2]"),
        ("It rose (1,260 dollars minus 900 dollars equals 460 dollars).", "wrong: 1,260 - 900 = 360 [1, 2]"),
        ("Doubling gives 900 x 2 = 1,600.", "wrong: 900 × 2 = 1,800 [1]"),
        ("Then 2.5 million ÷ 900 ≈ about 2,800.", "right: 2.5 million / 900 = 2,777.778 [1, 2]"),
        ("That is 900 * 3.4% = 30.6.", "right: 900 × 3.4% = 30.6 [1]"),
        ("Say 777 + 900 = 1,677.", "right: 777 + 900 = 1,677 []"),
    ];
    for (reasoning, expected) in cases {
        assert_eq!(worked(reasoning), [expected], "{reasoning}");
    }
    assert_eq!(worked("1,260 - 900 = 360, and 360 / 900 = 0.4")[1], "right: 360 / 900 = 0.4 [1]");
    assert_eq!(worked("777 + 100 = 877. So 900 is more than 877.")[1], "right: 900 is more than 877 []");
}

#[test]
fn comparisons_are_made_again() {
    assert_eq!(
        worked("It was 3.4% in 2023, which is lower than the current 4.1%."),
        ["right: 3.4% is less than 4.1% [1, 2]"]
    );
    assert_eq!(worked("$1,260 is well above the claimed $1,800."), ["wrong: $1,260 is less than $1,800 [2]"]);
    assert_eq!(
        worked("The old rent ($900) was higher than the new ($1,260)."),
        ["wrong: $900 is less than $1,260 [1, 2]"]
    );
    let rates = worked("Its rate (900 / 3 = 300 a day) is higher than Lund's rate (1,260 / 3 = 420 a day).");
    assert!(rates.contains(&"wrong: 300 is less than 420 []".into()), "{rates:?}");
}

#[test]
fn what_is_not_plainly_a_sum_or_a_comparison_is_left_alone() {
    let texts = [
        "The rate in 2023 was lower than 4.1%.",
        "5 km is more than 900 metres.",
        "300 is more than 20% of 900.",
        "2 hours + 30 minutes = 150 minutes.",
        "Its path (5 km) is more than ours (900 metres).",
        "Its rate (900 / 2 people) is higher than ours (1,260 / 9 people).",
        "900 / 0 = 4.",
        "The 2023-2024 season. A = 4. Its score = 3. ) = 2 ( 1 + = 2",
        "900 + 360 = 1,000 + 260",
    ];
    for text in texts {
        assert_eq!(worked(text), [""; 0], "{text}");
    }
}

#[test]
fn a_split_may_neither_add_words_nor_lose_figures() {
    let keeps = |parts: &[&str]| {
        let parts: Vec<String> = parts.iter().map(|part| part.to_string()).collect();
        parts::keeps_the_wording("Riverton makes 40 buses free and doubles parking fees", &parts)
    };
    assert!(keeps(&["Riverton makes 40 buses free.", "Riverton doubles parking fees."]));
    assert!(!keeps(&["Riverton makes buses free.", "Riverton doubles parking fees."]));
    assert!(!keeps(&["Riverton makes 40 buses free.", "Drivers will surely protest in Riverton."]));
    assert!(!keeps(&["Riverton makes 40 buses free and doubles parking fees."]));

    let halves = ["Esk spends more.", "Lund does not spend more."].map(String::from);
    assert!(!parts::keeps_the_wording("Esk spends more than Lund", &halves));
}

#[test]
fn a_posts_flourish_is_no_second_statement() {
    for ending in ["Let that sink in.", "Unbelievable.", "It's an utter disgrace.", "Please pass it on."] {
        assert!(!parts::may_be_compound(&format!("Buses are free. {ending}")), "{ending}");
    }
    assert!(parts::may_be_compound("Buses are free. Crime is down."));
}

#[test]
fn one_true_part_and_one_false_make_mixed_and_the_odds_agree() {
    use Label::{False, Mixed, True, Unproven};
    let sure = |label| Ruling { label, odds: LABELS.map(|each| if each == label { 0.91 } else { 0.03 }), p_true: 0.5 };
    let cases =
        [([True, True], True), ([True, False], Mixed), ([Unproven, False], False), ([True, Unproven], Unproven)];
    for (labels, expected) in cases {
        let whole = parts::join(&labels.map(sure));
        let place = LABELS.iter().position(|&label| label == expected).unwrap();
        assert_eq!(whole.label, expected);
        assert!(whole.odds[place] > 0.8, "{whole:?}");
        assert!((whole.odds.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }
    let nearly_true = Ruling { odds: [0.64, 0.1, 0.06, 0.2], ..sure(Unproven) };
    assert_eq!(parts::join(&[nearly_true, sure(False)]).label, Mixed);
}

#[test]
fn a_sentence_of_reasoning_is_cut_down_to_its_fact() {
    let sentences = [
        "Passage [2] states that fares stay at $2.50.",
        "However, [1] and [2] both show that fares stay at $2.50, which contradicts the claim.",
        "According to [2], fares stay at $2.50.",
        "Fares stay at $2.50 [2].",
        "The key fact is that fares stay at $2.50.",
    ];
    assert_eq!(sentences.map(reason::fact_in), ["Fares stay at $2.50"; 5]);
    assert_eq!(reason::fact_in("Fares stay at $2.50, as stated in the minutes."), "Fares stay at $2.50");
    assert_eq!(
        reason::fact_in("States with no fares report more riders [1]."),
        "States with no fares report more riders"
    );
}

#[test]
fn a_step_of_the_argument_is_no_reason() {
    let states_a_fact = |sentence| reason::states_a_fact(&reason::fact_in(sentence));
    assert!(!states_a_fact("Since 212 mm is less than 240 mm, the claim is false."));
    assert!(!states_a_fact("To tell if most backed it, we compare the votes."));
    assert!(states_a_fact("Since 2020, rents have risen by £180."));
}

#[test]
fn a_reason_gives_one_fact_once() {
    let kept =
        |second: &str| reason::without_echoes(vec!["The pier is shut until June [1].".into(), second.into()]).len();
    assert_eq!(kept("Until June, the pier is shut [1]."), 1);
    assert_eq!(kept("The pier is not shut until June [1]."), 2);
    assert_eq!(kept("The lido is shut until June [1]."), 2);
}

#[test]
fn a_passage_that_is_there_already_is_not_missing() {
    let check = check("The pier has shut", &["Visits to the pier fell from 61,000 to 48,000 last year."]);
    assert!(retells_a_passage("An article stating that visits fell from 61,000 to 48,000.", &check));
    assert!(!retells_a_passage("A notice that the pier has shut to visits.", &check));
}
