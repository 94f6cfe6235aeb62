//! A team's search step: it writes a query, every allowed source is asked, and the best finds join the ledger.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::Mutex;

use super::gather::{note_failures, settle_standing};
use super::plan::Plan;
use super::run::Run;
use super::toolkit::Toolkit;
use crate::evidence::claim_review::reads_as_ruling;
use crate::evidence::rank::{Chosen, Room};
use crate::evidence::{Purpose, Query, Searched, Sources, research};
use crate::methods::debate;
use crate::session::{Check, Document, Gathering, LeftOut, Outcome, Research, Side, SourceId, Stage, Step};

/// For one search. With four of them, a small model's prompt can double.
const ROOM: Room = Room { passages: 1, bytes: 700 };

/// Where the teams may look.
pub struct Shelves<'a> {
    sources: &'a Sources,
    /// Those that answered the first search. One that failed would only be waited for again.
    open: Vec<SourceId>,
    brought: Arc<[Document]>,
    is_blind: bool,
    /// Teams choose in turn, so that the second takes the best that the first has left.
    turn: Mutex<()>,
}

impl<'a> Shelves<'a> {
    /// `None` if the first search has left nothing to find.
    pub fn after(check: &Check, plan: &Plan, sources: &'a Sources, brought: Vec<Document>) -> Option<Self> {
        let first = check.gathering().filter(|_| plan.debates && plan.researches)?;
        let has_answered = |id: &SourceId| first.searches.iter().any(|it| it.provider == *id && it.failure.is_none());
        let mut open = sources.ids();
        // Earlier rulings are looked up by the claim alone.
        open.retain(|id| *id != SourceId::FactCheckTools && has_answered(id));

        let first_chosen = check.ledger.entries().iter().filter(|entry| entry.found_in == Step::Evidence).count();
        let has_more_brought = !brought.is_empty() && first.considered > first_chosen + first.left_out.copies;
        let shelves = Self { sources, open, brought: brought.into(), is_blind: plan.is_blind, turn: Mutex::default() };
        (has_more_brought || !shelves.open.is_empty()).then_some(shelves)
    }

    /// The debate goes on without a search that fails.
    pub async fn search(&self, run: &Run, stage: Stage, side: Side) {
        let step = Step::Search(stage, side);
        let work = |check: Check, ask| async move {
            let query = debate::query(run.prompts(), stage, side, &check, &ask).await?;
            let has_web = self.open.iter().any(|id| id.is_remote());
            let sent = research::for_the_web(&query, &check).filter(|_| has_web);
            let searched = self.ask_sources(&query, sent.as_deref(), &check).await;
            let gathering = self.admit_best(run, step, query.clone(), searched).await?;
            Ok(Outcome::Research(Research { query, sent, gathering }))
        };
        run.optional_step(step, work).await;
    }

    async fn ask_sources(&self, query: &str, sent: Option<&str>, check: &Check) -> Searched {
        let first = Query { purpose: Purpose::Team, ..Query::of(&check.claim) };
        let worded = |text: &str| Query { text: text.into(), depth: first.depth + check.ledger.len(), ..first.clone() };
        let (local, remote) = (worded(query), sent.map(worded));
        let query_for = |id: SourceId| {
            let query = if id.is_remote() { remote.as_ref() } else { Some(&local) };
            query.filter(|_| self.open.contains(&id))
        };
        let mut searched = self.sources.search_each(query_for).await;
        searched.found.documents.retain(|document| !(self.is_blind && reads_as_ruling(document)));
        searched
    }

    async fn admit_best(&self, run: &Run, step: Step, query: String, searched: Searched) -> Result<Gathering> {
        let Searched { found, reports: searches, unread, .. } = searched;
        note_failures(run, &searches);

        let _turn = self.turn.lock().await;
        let check = run.recorder.check();
        let brought = Arc::clone(&self.brought);
        let choose = move |toolkit: &Toolkit| {
            research::choose(&query, &check, brought.to_vec(), found.documents, ROOM, &toolkit.readers)
        };
        let Chosen { mut passages, considered, left_out, .. } = run.compute(choose).await?;
        settle_standing(run, step, &mut passages).await?;
        run.recorder.admit(step, passages);
        Ok(Gathering { considered, searches, left_out: LeftOut { unread, ..left_out }, ..Gathering::default() })
    }
}
