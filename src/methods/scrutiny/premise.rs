//! What a statement is read against.
//!
//! A model is shown each passage's site, publisher and date, and often works them in. The entailment model would take
//! them for inventions, so it is given those that the statement draws on.

use std::collections::BTreeSet;

use crate::base::address::site;
use crate::base::day::{Dated, Day};
use crate::base::text::{capitalise, words};
use crate::evidence::keywords::{keywords, stems};
use crate::evidence::names::{self, Name, is_in};
use crate::session::citations::without_footnotes;
use crate::session::{Document, Doubt, Entry};

/// A shorter word could be in a site's name by chance.
const SHORTEST_IN_A_SITE: usize = 4;

pub fn premise(sources: &[&Entry], statement: &str) -> String {
    let introduced = |entry: &&Entry| {
        let source = &entry.passage.source;
        // A statement may keep the passage's own "this morning".
        let mut passage = entry.passage.clone();
        passage.days.retain(|(own_words, meant)| !statement.contains(own_words) || statement.contains(meant));
        let text = without_footnotes(&passage.as_read());
        let day = source.date.as_ref().and_then(Dated::day).filter(|day| is_drawn_on(*day, &text, statement));
        let speaker = credited(source, &text, statement);
        day.map(Day::in_words).into_iter().chain(speaker).chain([text]).collect::<Vec<_>>().join(": ")
    };
    sources.iter().map(introduced).collect::<Vec<_>>().join(" ")
}

/// A debater takes "last year" from the claim, where a passage gives the year.
pub fn with_years(statement: &str, today: Day, premise: &str) -> String {
    let year = today.first().year();
    let is_given =
        |(words, year): &(&str, i16)| premise.contains(&year.to_string()) && !premise.to_lowercase().contains(words);
    let years = [("last year", year - 1), ("this year", year)].into_iter().filter(is_given);
    years.fold(statement.to_owned(), |text, (words, year)| text.replace(&format!(" {words}"), &format!(" in {year}")))
}

fn is_drawn_on(day: Day, text: &str, statement: &str) -> bool {
    let year_and_month = ["%Y", "%B"].map(|part| day.first().strftime(part).to_string());
    year_and_month.iter().any(|part| statement.contains(part) && !text.contains(part))
}

/// The publisher, or else the statement's words that are in the site's name, as "traders" is in `esktraders.example`.
fn credited(source: &Document, text: &str, statement: &str) -> Option<String> {
    let added = &stems(statement) - &stems(text);
    if let Some(publisher) = source.publisher.as_ref().filter(|publisher| !stems(publisher).is_disjoint(&added)) {
        return Some(publisher.clone());
    }
    let site = site(source.url.as_deref()?)?;
    let (name, _) = site.rsplit_once('.')?;
    let mut in_its_name = keywords(statement);
    in_its_name.retain(|word| word.len() >= SHORTEST_IN_A_SITE && name.contains(word));
    let credit = in_its_name.join(" ");
    (!stems(&credit).is_disjoint(&added)).then(|| capitalise(&credit))
}

/// A hospital's own notice says "our unit", and a debater rightly puts in the name from the claim. The entailment model
/// would take that name for an invention.
pub fn setting(claim: &str, sources: &[&Entry], premise: &str, statement: &str) -> String {
    let is_elsewhere = sources.iter().any(|entry| entry.passage.doubt == Some(Doubt::Elsewhere));
    if is_elsewhere || names::is_in_title_case(claim) {
        return String::new();
    }
    let [claimed, stated, given] = [claim, statement, premise].map(words);
    let is_filled_in = |name: &Name| is_in(name, &claimed) && is_in(name, &stated) && !is_in(name, &given);
    let spelt = |name: Name| name.iter().map(|word| capitalise(word)).collect::<Vec<_>>().join(" ");
    let named = [claim, statement].into_iter().flat_map(names::certain_names);
    let filled_in: BTreeSet<String> = named.filter(is_filled_in).map(spelt).collect();
    filled_in.iter().fold(String::new(), |setting, name| setting + "About " + name + ". ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Passage, Step};

    #[test]
    fn a_passage_is_read_with_its_date_or_publisher_only_where_a_statement_draws_on_it() {
        let publisher = Some("Council minutes".into());
        let source =
            Document { date: Dated::read("2026-06-23"), publisher, ..Document::new("The pool was cancelled.") };
        let entry = Entry::new(1, Passage { source, ..Passage::default() }, Step::Evidence);
        assert_eq!(premise(&[&entry], "It was cancelled in June 2026"), "23 June 2026: The pool was cancelled.");
        assert_eq!(premise(&[&entry], "It was cancelled in 2024"), "The pool was cancelled.");
        assert_eq!(premise(&[&entry], "The minutes say so"), "Council minutes: The pool was cancelled.");
    }

    #[test]
    fn a_statement_may_say_when_as_the_passage_or_the_claim_does() {
        let days = vec![("today".to_owned(), "on 4 May 2025".to_owned())];
        let entry = Entry::new(
            1,
            Passage { source: Document::new("It shut today."), days, ..Passage::default() },
            Step::Evidence,
        );
        assert_eq!(premise(&[&entry], "It closed today"), "It shut today.");
        assert_eq!(premise(&[&entry], "It closed in May"), "It shut on 4 May 2025.");

        let today = "2026-03-12".parse().unwrap();
        assert_eq!(with_years("It shut last year", today, "It shut in 2025."), "It shut in 2025");
        assert_eq!(with_years("It shut last year", today, "It shut in 2019."), "It shut last year");
    }

    #[test]
    fn a_site_may_be_the_speaker_and_a_date_may_lend_its_month() {
        let url = Some("https://esktraders.example/news".into());
        let source = Document { date: Dated::read("2026-06-23"), url, ..Document::new("We count nine empty shops.") };
        let entry = Entry::new(1, Passage { source, ..Passage::default() }, Step::Evidence);
        let premise_of = |statement| premise(&[&entry], statement);
        assert_eq!(premise_of("In June, traders counted nine"), "23 June 2026: Traders: We count nine empty shops.");
        assert_eq!(premise_of("In May, the police counted nine, for example"), "We count nine empty shops.");
    }

    #[test]
    fn a_name_from_the_claim_may_be_filled_in_unless_the_passage_is_about_somewhere_else() {
        let setting_of = |statement, doubt| {
            let passage = Passage { source: Document::new("Our pool in Esk has shut."), doubt, ..Passage::default() };
            let sources = [&Entry::new(1, passage, Step::Evidence)];
            setting("Ada Quill shut the pool in Esk", &sources, &premise(&sources, statement), statement)
        };
        assert_eq!(setting_of("Ada Quill's pool in Esk has shut", None), "About Ada Quill. ");
        assert_eq!(setting_of("The pool in Esk has shut", None), "");
        assert_eq!(setting_of("Ada Quill's pool has shut", Some(Doubt::Elsewhere)), "");
    }
}
