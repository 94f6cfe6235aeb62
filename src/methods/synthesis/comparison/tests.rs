//! Comparisons, on answers that the tests write.

use super::shape::{Shape, Sum};
use super::timeline::without_made_up_years;
use super::{from_a_table, lacks_history, name_in, needs_a_sum, rates, settle, settle_rates};
use crate::base::day::Dated;
use crate::evidence::formats::plain;
use crate::evidence::passages::cut;
use crate::methods::synthesis::tests::check;
use crate::session::{Document, Passage};

/// `true: working` or `false: working`. `answers` are parted by " | ".
fn worked(claim: &str, evidence: &str, answers: &str) -> Option<String> {
    let answers: Vec<String> = answers.split(" | ").map(String::from).collect();
    let comparison = settle(&Shape::of(claim, 2026.0)?, &["one", "other"], &answers, &check(claim, &[evidence]))?;
    Some(format!("{}: {}", comparison.label.name(), comparison.working.text))
}

#[test]
fn ratios_shares_bounds_records_trends_and_dates_are_worked_out() {
    #[rustfmt::skip]
    let cases = [
        ["Fees doubled", "From $1 to $2.", "$2 | $1", "true: $2 / $1 = 2"],
        ["Rents have doubled", "From $900 to $1,260.", "$1,260 [1]. | $900 in 2019-20.", "false: $1,260 / $900 = 1.4, which is less than 2"],
        ["The boss earns 1,200 times as much as a cleaner", "She gets $24m, and a cleaner $20,000.", "$24m | $20,000", "true: $24m / $20,000 = 1,200"],
        ["Thefts more than halved", "From 90 to 30.", "30 | 90", "true: (90 - 30) / 90 = 0.667, which is more than 1/2"],
        ["Thefts in Esk are the lowest ever", "There were 61 in 2025, and 74 in 2024. The town saw 57 thefts in 2020.", "61 | 74", "false: 61 is more than 57"],
        ["Thefts in Esk are the lowest ever", "There were 61 in 2025, and 74 in 2024. Police in Lund saw 57 thefts in 2020.", "61 | 74", "true: 61 is less than 74"],
        ["Rents have doubled since 2022", "They were $450 in 2015, then $700 in 2022, and are now $900.", "$900 | $700", "false: $900 / $700 = 1.286, which is less than 2"],
        ["Thefts fall to lowest level ever", "There were 61, and once 57.", "61 | 57", "false: 61 is more than 57"],
        ["Esk has wettest week on record", "It had 90 mm, and once 70 mm.", "90 mm | 70 mm", "true: 90 mm is more than 70 mm"],
        ["Inflation at ten-year high", "It is 9%. It was 4% in 2020, and 24% in 1975.", "9% | 4% and 24%", "true: 9% is more than 4%"],
        ["Esk has cut its bus fares by a fifth", "From £2.50 to £2.25.", "£2.25 | £2.50", "false: (£2.50 - £2.25) / £2.50 = 0.1, which is less than 1/5"],
        ["Rent jumps 25%", "From £400 to £500.", "£500 | £400", "true: (£500 - £400) / £400 = 25%"],
        ["A record number of boats came", "There were 610, and once 700.", "610 | 700", "false: 610 is less than 700"],
        ["Nurses vote to strike by four to one", "80 were for it, and 20 against.", "80 | 20", "true: 80 / 20 = 4"],
        ["It was the driest May on record", "It had 9 mm. The May of 1976 had 12 mm. July 2018 had 4 mm.", "9 mm | 12 mm, 4 mm", "true: 9 mm is less than 12 mm"],
        ["It was the driest month on record", "It had 9 mm. The May of 1976 had 12 mm. July 2018 had 4 mm.", "9 mm | 12 mm, 4 mm", "false: 9 mm is more than 4 mm"],
        ["Most buses are electric", "Twelve of its forty-eight are.", "twelve | 48", "false: 12 / 48 = 0.25, which is less than 1/2"],
        ["Nearly two thirds of buses are new", "117 are new, and 63 old.", "117 | 180", "true: 117 / (117 + 63) = 0.65, which is about 2/3"],
        ["Esk spent over £500 on advice", "It paid £210, £145 and £65.", "£210 + £145 + £65 = £520", "false: (£210 + £145 + £65) is less than £500"],
        ["One in four pupils walks", "Of 900 pupils, 11% walk.", "11% | 900", "false: 11% is less than 1/4"],
        ["Thefts fell by 30%", "From 500 to 345.", "345 | 500", "true: (500 - 345) / 500 = 31%, which is about 30%"],
        ["The dam went 25% over budget", "It cost £5m, against £4m.", "£5m | £4m", "true: (£5m - £4m) / £4m = 25%"],
        ["Esk pays 40% more for water than Lund", "Esk pays £330, Lund £300.", "£330 | £300", "false: (£330 - £300) / £300 = 10%, which is less than 40%"],
        ["Esk has a third fewer beds than Lund", "Esk has 400, Lund 600.", "400 | 600", "true: (600 - 400) / 600 = 0.333, which is 1/3"],
        ["The tunnel is over three kilometres long", "A 3,450-metre tunnel.", "3,450 metres", "true: 3,450 m is more than 3 km"],
        ["The tunnel is over two miles long", "It is 4.1 km.", "2.55 miles (4.1 km)", "true: 4.1 km is more than 2 miles"],
        ["Roads cost over £500 a head", "Its 80,000 people pay £4m.", "£4 million | 80,000", "false: £4m / 80,000 = 50, which is less than £500"],
        ["Esk has fewer beds than Lund", "Esk has 415, Lund 602.", "415 | 602", "true: 415 is less than 602"],
        ["Rents went down", "From £780 to £815.", "£815 | £780", "false: £815 is more than £780"],
        ["Unemployment just hit its lowest level in 50 years", "It is 4.1%. It was 3.4% in 2023.", "4.1% | 3.4% in 2023", "false: 4.1% is more than 3.4%"],
        ["Inflation is the highest in a decade", "It is 9%. It was 4% in 2020, and 24% in 1975.", "9% | 4% and 24%", "true: 9% is more than 4%"],
        ["Rents have never been higher in Esk", "They are £700. They were £760 in 2019.", "£700 | £760", "false: £700 is less than £760"],
        ["It was the coldest night ever", "It fell to -12C, past -9C.", "-12C | -9C", "true: -12 is less than -9"],
        ["Kim broke the course record", "2:27:41, after 2:29:10 and 2:25:58.", "2:27:41 | 2:29:10, 2:25:58", "false: 2:27:41 lies between 2:25:58 and 2:29:10"],
        ["Kim quit before the audit began", "It began in March 2024. Kim quit on 2 May 2024.", "2 May 2024 | March 2024", "false: 2 May 2024 is after March 2024"],
        ["Kim quit two days after the audit began", "It began on 3 March 2024. Kim quit on 2 May 2024.", "2 May 2024 | 3 March 2024", "false: 2 May 2024 is 60 days after 3 March 2024"],
        ["The dam opened ten years after the flood", "It opened in 2021. The flood was in 2011.", "2021 | 2011", "true: 2021 is about 10 years after 2011"],
        ["Kim sold up within a week of the vote", "On 2 May 2024, and on 6 May 2024.", "2 May 2024 | 6 May 2024", "true: 2 May 2024 is 4 days before 6 May 2024"],
        ["Kim left a year before the vote", "In May 2025, and in May 2024.", "May 2025 | May 2024", "false: May 2025 is after May 2024"],
    ];
    for [claim, evidence, answers, expected] in cases {
        assert_eq!(worked(claim, evidence, answers).as_deref(), Some(expected), "{claim}");
    }
}

#[test]
fn an_order_of_events_needs_a_sum_only_where_the_evidence_dates_them() {
    let needs_one = |evidence| needs_a_sum(&check("Mayor quits after fraud audit", &[evidence]));
    assert!(!needs_one("The mayor has quit over the audit."));
    assert!(needs_one("The audit began in May 2024. The mayor quit in March 2024."));
}

#[test]
fn a_percentage_before_over_or_more_is_not_always_a_margin() {
    for claim in ["Rents climb 5% over the winter", "Men are 30% more likely than women to smoke", "Most over-60s vote"]
    {
        assert!(!matches!(Shape::of(claim, 2026.0), Some(Shape::Sum(Sum::Excess, _))), "{claim}");
    }
}

fn worked_with_names(claim: &str, evidence: &[&str], names: [&str; 2], answers: [&str; 2]) -> Option<String> {
    let comparison = settle(&Shape::of(claim, 2026.0)?, &names, &answers.map(String::from), &check(claim, evidence))?;
    Some(format!("{}: {}", comparison.label.name(), comparison.working.text))
}

#[test]
fn a_change_runs_from_the_earlier_figure_whichever_the_model_names_first() {
    let evidence = ["There were 600 thefts in 2025, against 800 in 2024."];
    let pairs =
        [["thefts in 2024", "thefts in 2025"], ["thefts in the previous year", "thefts last year"], ["one", "other"]];
    for [earlier, later] in pairs {
        for (names, answers) in [([earlier, later], ["800", "600"]), ([later, earlier], ["600", "800"])] {
            let worked = |claim| worked_with_names(claim, &evidence, names, answers).unwrap();
            assert_eq!(worked("Thefts fell by 25%"), "true: (800 - 600) / 800 = 25%");
            assert_eq!(worked("Thefts rose"), "false: 600 is less than 800");
            assert_eq!(worked("Thefts doubled"), "false: 600 / 800 = 0.75, which is less than 2");
        }
    }
    let looking_back = worked_with_names("2024 had twice the thefts of 2025", &evidence, pairs[0], ["800", "600"]);
    assert_eq!(looking_back.unwrap(), "false: 800 / 600 = 1.333, which is less than 2");
}

#[test]
fn years_that_the_claim_does_not_give_only_put_two_figures_in_order() {
    let names = ["thefts in 2023", "thefts in 2022"];
    assert_eq!(
        without_made_up_years(names, "Thefts fell"),
        ["thefts in the latest year", "thefts in the previous year"]
    );
    assert_eq!(without_made_up_years(names, "Thefts fell since 2022"), ["thefts in the latest year", names[1]]);
    let two_apart = without_made_up_years(["thefts in 2022", "thefts in 2020"], "Thefts fell in two years");
    assert_eq!(two_apart[1], "thefts in the year 2 years earlier");
    assert_eq!(without_made_up_years(names, "Thefts fell from 2022 to 2023"), names);
}

#[test]
fn a_total_of_only_some_of_a_passages_amounts_settles_nothing() {
    let evidence = "It paid £210, £145, £65 and £300.";
    assert_eq!(worked("Esk spent over £500 on advice", evidence, "£210 + £145 + £65 = £420"), None);
}

fn read_off(claim: &str, table: &str, names: [&str; 2]) -> Option<String> {
    let rows: Vec<String> = cut(&plain::read(table)).into_iter().map(|row| row.text).collect();
    let mut check = check(claim, &rows.iter().map(String::as_str).collect::<Vec<_>>());
    check.claim.date = "2026-02-01".parse().ok();
    Some(from_a_table(&Shape::of(claim, 2026.0)?, &names, &check)?.working.text)
}

#[test]
fn a_table_is_read_by_its_labels_whether_years_are_its_columns_or_its_rows() {
    let wide = "Number of thefts around Esk\nTown|2023|2024|2025\nEsk|44|49|46\nUpper Esk|7|8|9";
    let long = "Town|Year|Thefts\nEsk|2023|44\nEsk|2024|49\nEsk|2025|46\nUpper Esk|2025|9";
    for table in [wide, long] {
        let trend = |names| read_off("Thefts in Esk rose last year", table, names);
        let pairs = [
            ["thefts in Esk in 2025", "thefts in Esk in 2024"],
            ["thefts in Esk in the most recent year", "thefts in Esk in the previous year"],
            ["thefts in Esk the year before", "thefts in Esk last year"],
            ["thefts in Esk in the previous year", "thefts in Esk in the year in question"],
        ];
        for names in pairs {
            assert_eq!(trend(names).as_deref(), Some("46 is less than 49"), "{names:?} {table}");
        }
        let unlisted = [
            ["the number of fires in Esk in 2025", "the number of fires in Esk in 2024"],
            ["thefts in Lund in 2025", "thefts in Lund in 2024"],
            ["thefts in Esk in 2025", "thefts in Esk in 2019"],
            ["thefts in Esk in 2025", "earlier thefts in Esk"],
        ];
        for names in unlisted {
            assert_eq!(trend(names), None, "{names:?} {table}");
        }
        let towns = ["thefts in Upper Esk in 2025", "thefts in Esk in 2025"];
        assert_eq!(read_off("Upper Esk has more thefts than Esk", table, towns).as_deref(), Some("9 is less than 46"));
    }
}

#[test]
fn a_quantity_s_name_runs_past_an_abbreviation() {
    assert_eq!(name_in("the wait at St. Anne's. That is all."), Some("the wait at St. Anne's"));
}

#[test]
fn spending_a_head_is_divided_out_only_from_a_total_and_the_heads_that_the_claim_counts() {
    let worked = |esk| {
        let evidence = [esk, "Lund's schools get $3 million for 250 pupils."];
        let names = ["the sum per pupil in Esk", "the sum per pupil in Lund"];
        worked_with_names("Esk spends more per pupil than Lund", &evidence, names, ["$8", "$12"])
    };
    assert_eq!(
        worked("Esk's 500 pupils cost $4 million.").unwrap(),
        "false: $4 million / 500 = 8,000, which is less than $3 million / 250 = 12,000"
    );
    assert_eq!(
        worked("Esk's schools cost $4 million. The town has 500 pupils."),
        worked("Esk's 500 pupils cost $4 million.")
    );
    assert_eq!(worked("Esk's schools cost $4 million. Tarn has 500 pupils."), None);
    assert_eq!(worked("Esk's 500 teachers cost $4 million."), None);
    assert_eq!(worked("Esk spends $9,000 per pupil on its 500 pupils."), None);
}

#[test]
fn a_count_is_divided_by_its_people_only_if_it_is_of_what_the_claim_counts() {
    let worked = |esk| {
        let evidence = [esk, "Lund, with 40,000 people, had 3,000 crimes."];
        let names = ["the crime rate in Esk", "the crime rate in Lund"];
        worked_with_names("Esk has more crime than Lund, head for head", &evidence, names, ["", ""])
    };
    assert_eq!(
        worked("Esk had 9,000 recorded crimes. Its population is 200,000.").unwrap(),
        "false: 9,000 / 200,000 = 0.045, which is less than 3,000 / 40,000 = 0.075"
    );
    assert_eq!(worked("Esk, with 200,000 people, had 9,000 fires."), None);
    assert_eq!(worked("Esk had 45 crimes per 1,000 people."), None);
}

#[test]
fn totals_and_heads_that_share_a_sentence_are_asked_for_one_by_one() {
    let claim = "Esk has a higher crime rate per person than Upper Lund";
    let names = ["the crime rate per person in Esk", "the crime rate per person in Upper Lund"];
    let shared = check(claim, &["Esk had 900 offences and Upper Lund 300. They have 20,000 and 4,000 residents."]);
    let terms = rates::terms_to_ask_for(names, &shared).unwrap();
    assert_eq!(terms[2..], ["the total crime in Upper Lund", "the population of Upper Lund"]);
    let comparison = settle_rates(true, &terms, &["900", "20,000", "300", "4,000"].map(String::from), &shared).unwrap();
    assert_eq!(comparison.working.text, "900 / 20,000 = 0.045, which is less than 300 / 4,000 = 0.075");
    assert_eq!(rates::terms_to_ask_for(names, &check(claim, &["The rates are 45 and 75."])), None);
}

#[test]
fn a_rival_only_casts_doubt_if_the_model_did_not_list_it_or_a_record_is_said_to_have_fallen() {
    let is_doubtful = |evidence, rivals: &str| {
        let claim = "Visits are the highest ever";
        let answers = ["900".into(), rivals.into()];
        let comparison = settle(&Shape::of(claim, 2026.0).unwrap(), &["visits"], &answers, &check(claim, &[evidence]));
        comparison.unwrap().has_doubtful_rival
    };
    assert!(!is_doubtful("It drew 900, short of the previous high of 950.", "950"));
    assert!(is_doubtful("It drew 900, beating the previous weekday high of 850. A Sunday drew 950.", "850, 950"));
    assert!(is_doubtful("It drew 900, up from 850. There were 950 visits in 2019.", "850"));
}

#[test]
fn a_change_on_the_year_is_not_worked_out_from_an_older_figure() {
    let worked = |earlier| {
        let evidence = ["There were 410 thefts in 2023.", "There were 455 in 2024.", "There were 431 in 2025."];
        let names = ["thefts last year", "thefts in the previous year"];
        worked_with_names("Thefts went down last year", &evidence, names, ["431", earlier])
    };
    assert_eq!(worked("455").as_deref(), Some("true: 431 is less than 455"));
    assert_eq!(worked("410"), None);
}

#[test]
fn a_made_up_year_before_a_noun_leaves_a_name_that_reads_well() {
    let names = without_made_up_years(["the 2024 fare", "the 2021 fare"], "Fares rose");
    assert_eq!(names, ["the latest year's fare", "the earlier year's fare"]);
}

#[test]
fn a_sum_a_head_cites_the_passage_of_its_heads_as_well_as_that_of_its_total() {
    let claim = "Esk spends more per pupil than Lund";
    let evidence = ["Esk spent $4 million.", "It rained.", "Lund's 250 pupils cost $3 million.", "Esk has 500 pupils."];
    let names = ["the sum per pupil in Esk", "the sum per pupil in Lund"];
    let comparison = settle(&Shape::of(claim, 2026.0).unwrap(), &names, &[], &check(claim, &evidence)).unwrap();
    assert_eq!(comparison.working.passages, [1, 3, 4]);
}

#[test]
fn nothing_is_worked_out_from_what_is_not_there_or_cannot_be_compared() {
    let cases = [
        ["Rents doubled", "It is $900.", "$1,800 | $900"],
        ["Rents doubled", "It is $900.", "$900 | $900"],
        ["Rents doubled", "It is $900.", "$900 | not given"],
        ["Rents doubled", "From $900 to over $1,000.", "over $1,000 | $900"],
        ["Rents doubled", "From €900 to $1,260.", "$1,260 | €900"],
        ["Rents doubled", "It rose 12% from $900.", "12% | $900"],
        // Too near to call wrong, and too far to call right.
        ["Rents doubled", "From $500 to $900.", "$900 | $500"],
        ["Rents doubled", "From $300 to $900.", "$900 | $300"],
        // It holds from the other start.
        ["Rents doubled", "They were $450 in 2015, then $700 in 2022, and are now $900.", "$900 | $700"],
        ["Rents have not doubled", "From $900 to $1,260.", "$1,260 | $900"],
        ["It has never been higher than on Monday", "It was 39C, and once 38C.", "38C | 39C"],
        ["The mayor said that rents doubled", "From $900 to $1,260.", "$1,260 | $900"],
        ["Turnout rose 2%", "From 40% to 42%.", "42% | 40%"],
        ["Debt is over $2 million", "Debt ($m): 3.1", "3.1"],
        ["Kim quit before the audit began", "In 2024, and on 2 May 2024.", "2024 | 2 May 2024"],
        ["Kim quit three weeks after the audit began", "In 2023, and in 2024.", "2024 | 2023"],
        ["Kim quit less than a year after the audit began", "In 2023, and in 2024.", "2024 | 2023"],
        ["The shop shuts after half a century", "From 1975 to 2 May 2025.", "1975 | 2 May 2025"],
        ["The mayor opened 2 schools in 2021", "She opened 3.", "3"],
    ];
    for [claim, evidence, answers] in cases {
        assert_eq!(worked(claim, evidence, answers), None, "{claim} {evidence}");
    }
}

#[test]
fn a_date_with_no_year_takes_it_from_its_passage_or_is_not_used() {
    let claim = "Kim quit before the audit began";
    let text = "Kim quit on 28 December. The audit began on January 4.";
    let answers = ["28 December".into(), "January 4, 2026".into()];
    let shape = Shape::of(claim, 2026.0).unwrap();
    assert!(settle(&shape, &["one", "other"], &answers, &check(claim, &[text])).is_none());

    let mut dated = check(claim, &[]);
    let source = Document { date: Dated::read("2026-01-06"), ..Document::new(text) };
    let numbered = dated.ledger.number_new(vec![Passage { source, ..Passage::default() }]);
    dated.ledger.revise(&numbered, &Default::default());
    let comparison = settle(&shape, &["one", "other"], &answers, &dated).unwrap();
    assert_eq!(comparison.working.text, "28 December is before January 4, 2026");
}

#[test]
fn a_rise_on_last_year_shows_no_all_time_record() {
    let rise = "The trams carried 18 million, up from 17 million.";
    assert!(lacks_history(&check("It was the busiest year ever", &[rise])));
    assert!(!lacks_history(&check("It was the busiest year ever", &[rise, "That beats the peak of 1950."])));
    assert!(!lacks_history(&check("The Harbour line was the busiest", &[rise])));
}

/// An input is a claim, a passage, and the model's answers, a line each.
#[test]
fn fuzzing_figures_and_sentences() {
    let seeds = [
        "Rents have more than doubled\nFrom $900 to $1,260 [1].\n$1,260 | $900 | so 1,260 / 900 = 1.4",
        "Nearly two thirds of buses are new\nTwelve of its forty-eight, or 25%.\ntwelve | 48",
        "The tunnel is over two miles long\nIt is 4.1 km, as [1] says: “No.”\n2.55 miles (4.1 km)",
        "Kim quit two days after the audit began\nOn 3 March 2024, and 2 May 2024.\n2 May 2024 | 3 March 2024",
        "It is the lowest in 50 years\nIt is 2:27:41. It was 2:25:58 in 2023.\n2:27:41 | 2:25:58 in 2023",
    ];
    crate::test_support::mutation::fuzz(&seeds, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let [claim, evidence, answers] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { return false };
        let spoken = crate::methods::scrutiny::finished(&text);
        assert!(text.starts_with(spoken));
        crate::methods::synthesis::workings::check(answers, &check(claim, &[evidence]));
        worked(claim, evidence, answers).is_some_and(|working| !working.is_empty())
    });
}

#[test]
fn a_quantity_is_asked_for_without_a_unit() {
    assert_eq!(name_in("the wall's length in miles"), Some("the wall's length"));
    assert_eq!(name_in("the rent in Esk"), Some("the rent in Esk"));
}
