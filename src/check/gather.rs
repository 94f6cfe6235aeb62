//! The evidence step: every source is searched, and the best of what was brought and found joins the ledger.

use anyhow::Result;
use futures_util::future::join_all;

use super::plan::Plan;
use super::run::Run;
use super::toolkit::Toolkit;
use crate::base::day::Dated;
use crate::base::language::Language;
use crate::base::log::Logged;
use crate::evidence::claim_review::reads_as_ruling;
use crate::evidence::rank::{self, Chosen, Room};
use crate::evidence::reputation::Reputations;
use crate::evidence::{Found, Purpose, Query, Searched, Sources, earlier, roles};
use crate::methods::prompts::Style;
use crate::methods::{Ask, searches, stance};
use crate::session::{
    Check, Claim, Document, Doubt, Gathering, LeftOut, Origin, Outcome, Passage, SearchReport, SourceId, Step, Warning,
};

/// A small model reads slowly, and loses its way in a long prompt.
fn room(style: Style) -> Room {
    match style {
        Style::Compact => Room { passages: 6, bytes: 2400 },
        Style::Full => Room { passages: 8, bytes: 5200 },
    }
}

pub async fn evidence(run: &Run, plan: &Plan, sources: &Sources, brought: Vec<Document>) -> Result<()> {
    let work = |check: Check, ask| async move {
        let mut query = Query::of(&check.claim);
        let mut room = room(run.prompts().style);
        if let Some(passages) = plan.passages {
            query.depth = passages;
            room = Room { passages, bytes: room.bytes * passages / room.passages };
        }
        let (mut searched, queries) = search(run, sources, &query, &check, &ask).await;
        if plan.is_blind {
            searched.found.fact_checks.clear();
            searched.found.documents.retain(|document| !reads_as_ruling(document));
        }
        Ok(Outcome::Gathering(Gathering { queries, ..admit_best(run, brought, searched, room).await? }))
    };
    run.step(Step::Evidence, work).await
}

/// For the claim itself, while the model writes other queries, and then for those. Gives the ones that were sent.
async fn search(run: &Run, sources: &Sources, query: &Query, check: &Check, ask: &dyn Ask) -> (Searched, Vec<String>) {
    let variant = |text: &String| Query { text: text.clone(), purpose: Purpose::Variant, ..query.clone() };
    let has_use_for_more = run.toolkit.chat_model().is_ok() && sources.would_send(&variant(&query.text));
    let write = async {
        let written = if has_use_for_more { searches::write(run.prompts(), check, ask).await } else { Ok(Vec::new()) };
        written.or_log("write queries").unwrap_or_default()
    };
    let (mut searched, mut texts) = tokio::join!(sources.search(query), write);

    let variants: Vec<Query> = texts.iter().map(variant).collect();
    let is_open = |source: SourceId| source.is_remote() && searched.has_answer_from(source);
    let mut calls = Vec::new();
    for variant in &variants {
        calls.push(sources.search_each(move |source| is_open(source).then_some(variant)));
    }
    let answers = join_all(calls).await;
    if answers.iter().all(|answer| answer.reports.is_empty()) {
        texts.clear();
    }
    for answer in answers {
        note_failures(run, &answer.reports);
        searched.add(answer);
    }
    (searched, texts)
}

pub fn note_failures(run: &Run, searches: &[SearchReport]) {
    for search in searches {
        if let Some(reason) = &search.failure {
            run.recorder.warn_once(Warning::SearchFailed { source: search.provider, reason: reason.clone() });
        }
    }
}

async fn admit_best(run: &Run, brought: Vec<Document>, searched: Searched, room: Room) -> Result<Gathering> {
    let Searched { found, reports: mut searches, unread, library_checks } = searched;
    note_failures(run, &searches);

    let chosen = choose(run, Step::Evidence, brought, found, room).await?;
    let Chosen { passages, considered, mut earlier, left_out, brought_left_out } = chosen;
    if brought_left_out > 0 {
        run.recorder.warn_once(Warning::BroughtLeftOut { documents: brought_left_out });
    }
    run.recorder.admit(Step::Evidence, passages);

    let ledger = run.recorder.check().ledger;
    for check in &mut earlier {
        let Some(ruling) = earlier::passage(check) else { continue };
        check.passage =
            ledger.entries().iter().find(|entry| entry.passage.source == ruling.source).map(|entry| entry.id);
    }
    // The library's fact-checks count as results only once they prove to be related.
    if let Some(library) = searches.iter_mut().find(|search| search.provider == SourceId::Library) {
        library.found += earlier.iter().filter(|earlier| library_checks.contains(&earlier.check)).count();
    }
    Ok(Gathering { considered, searches, earlier, left_out: LeftOut { unread, ..left_out }, queries: Vec::new() })
}

/// The best passages, each with its stance and its standing.
pub async fn choose(run: &Run, step: Step, mut brought: Vec<Document>, mut found: Found, room: Room) -> Result<Chosen> {
    let mut claim = run.recorder.check().claim;
    {
        let reputations = Reputations::open(&run.options.paths.library());
        reputations.vet(&mut claim.page_reviews);
        brought.iter_mut().chain(&mut found.documents).for_each(|page| reputations.vet_reviews(page));
    }
    let mut chosen = run.compute(move |toolkit| rank::choose(&claim, brought, found, room, &toolkit.readers)).await?;
    settle_standing(run, step, &mut chosen.passages).await?;
    warn_of_unclear_date(run, chosen.earlier.iter().map(|earlier| &earlier.check.date));
    Ok(chosen)
}

/// Sets aside those that cannot count. Where the entailment model cannot give their stances, the chat model does.
pub async fn settle_standing(run: &Run, step: Step, passages: &mut [Passage]) -> Result<()> {
    let check = run.recorder.check();
    warn_of_unclear_date(run, passages.iter().map(|passage| &passage.source.date));
    // Earlier fact-checks come first, and their ratings need no reading.
    let ratings = passages.iter().take_while(|passage| passage.source.origin == Origin::FactCheck).count();
    let passages = &mut passages[ratings..];
    // An evaluation of the Analysis Agent alone has no chat model, and makes no use of stances.
    if !run.toolkit.reads_stances(check.claim.language) && run.toolkit.chat_model().is_ok() {
        stance::read(run.prompts(), &check, passages, &run.asker(step)).await?;
    }
    set_aside_unread_languages(run, &check.claim, passages);
    let library = run.options.paths.library();
    let mut weighed = passages.to_vec();
    let weigh = move |toolkit: &Toolkit| {
        let reputations = Reputations::open(&library);
        reputations.weigh(&check.claim.text, &mut weighed);
        roles::weigh(&check.claim, &mut weighed, |address| reputations.is_known(address), toolkit.readers.as_ref())?;
        let earlier: Vec<&Passage> = check.ledger.citable().map(|entry| &entry.passage).collect();
        roles::weigh_as_texts(&check.claim.text, &mut weighed, &earlier);
        Ok(weighed)
    };
    passages.clone_from_slice(&run.compute(weigh).await?);
    Ok(())
}

/// No ruling may rest on a language that the weights have not learned. A mere lean may.
fn set_aside_unread_languages(run: &Run, claim: &Claim, passages: &mut [Passage]) {
    let analyst = &run.toolkit.analyst;
    for passage in passages.iter_mut().filter(|_| analyst.knows(claim.language)) {
        if Language::of_passage(&passage.source.text).is_some_and(|language| !analyst.knows(language)) {
            passage.set_aside(Doubt::Language);
        }
    }
}

/// Of the first that may be past the claim's limit, for all that can be told.
fn warn_of_unclear_date<'a>(run: &Run, dates: impl Iterator<Item = &'a Option<Dated>>) {
    let Some(until) = run.recorder.check().claim.until else { return };
    if let Some(date) = dates.flatten().find(|date| date.may_be_after(until)) {
        run.recorder.warn_once(Warning::UnclearDate { date: date.to_string() });
    }
}
