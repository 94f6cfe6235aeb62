//! Work for the `Checker`, which can be cancelled. Each piece gives the news of how it ended.

use std::path::PathBuf;

use anyhow::{Error, Result};

use super::Workers;
use crate::base::day::Day;
use crate::base::progress::Reporter;
use crate::check::{Amendment, Brought, Case, Draft, Job, calibration};
use crate::session::{Check, Label};
use crate::tui::messages::{Done, News};
use crate::tui::sheets::passages::Passages;

/// During a calibration.
const CASES_AT_ONCE: usize = 2;

impl Workers {
    fn progress(&self) -> Reporter {
        let workers = self.clone();
        Reporter::new(move |progress| workers.tell(News::Loading(progress)))
    }

    pub(super) async fn read(self, draft: Draft) -> News {
        let progress = self.progress();
        let reading = async {
            let mut draft = self.checker.read(draft, &progress).await?;
            self.checker.rank_claims(&mut draft, &progress).await;
            self.checker.resolve_pronouns(&mut draft, None, &progress).await;
            Ok(draft)
        };
        News::Read(self.cancel.run_until_cancelled(reading).await)
    }

    /// What could be read, and why each of the rest could not. It fails only if nothing could.
    async fn read_each(&self, brought: Brought, until: Option<Day>) -> Result<(Brought, Vec<Error>)> {
        let typed = brought.documents.into_iter().map(|one| Brought { documents: vec![one], ..Brought::default() });
        let named = brought.places.into_iter().map(|place| Brought::named(vec![place]));
        let items: Vec<Brought> = typed.chain(named).collect();

        let mut read = Brought { warnings: brought.warnings, ..Brought::default() };
        let mut failures = Vec::new();
        for item in items {
            match item.read(until, &self.checker.options().search).await {
                Ok(item) => {
                    read.documents.extend(item.documents);
                    read.warnings.extend(item.warnings);
                }
                Err(failure) => failures.push(failure),
            }
        }
        if read.documents.is_empty() && !failures.is_empty() {
            return Err(failures.remove(0));
        }
        Ok((read, failures))
    }

    pub(super) async fn preview_evidence(self, brought: Brought, headline: String, until: Option<Day>) -> News {
        let reading = async {
            let (brought, failures) = self.read_each(brought, until).await?;
            let cutting = move || Box::new(Passages::new(&brought, &failures, &headline, until));
            Ok(tokio::task::spawn_blocking(cutting).await?)
        };
        News::Passages(self.cancel.run_until_cancelled(reading).await)
    }

    pub(super) async fn check_by_searching(self, case: Case) -> News {
        // Asking opens the library.
        let checker = self.checker.clone();
        let asking = tokio::task::spawn_blocking(move || checker.has_anywhere_to_look());
        match self.cancel.run_until_cancelled(asking).await {
            Some(Ok(true)) => self.check(Job::New(case)).await,
            Some(Ok(false)) => News::NowhereToLook(case),
            Some(Err(fault)) => News::Ended(Some(Err(fault.into()))),
            None => News::Ended(None),
        }
    }

    pub(super) async fn check(self, job: Job) -> News {
        let progress = self.progress();
        let starting = self.checker.start(job, &progress);
        let running = match self.cancel.run_until_cancelled(starting).await {
            Some(Ok(running)) => running,
            Some(Err(error)) => return News::Ended(Some(Err(error))),
            None => return News::Ended(None),
        };
        let pass_on = |event| {
            self.tell(News::Recorded(event));
            Ok(())
        };
        let record = running.finish(self.cancel.cancelled(), pass_on).await;
        if record.as_ref().is_ok_and(|record| record.check.verdict().is_some()) {
            self.in_background(Self::find_offer);
        }
        News::Ended(Some(record))
    }

    pub(super) async fn calibrate(self) -> News {
        let progress = self.progress();
        let calibrating = async {
            let cases = calibration::shipped_cases()?;
            let trust = calibration::measure(&self.checker, &cases, CASES_AT_ONCE, &progress).await?.trust();
            self.checker.keep_trust(trust, &progress).await?;
            Ok(Done::Calibrated(trust))
        };
        News::Worked(self.cancel.run_until_cancelled(calibrating).await)
    }

    pub(super) async fn amend(self, session: PathBuf, amendment: Amendment) -> News {
        let amending = async {
            let event = self.checker.amend(&session, amendment, &self.progress()).await?;
            Ok(Done::Appended(session, event.into()))
        };
        News::Worked(self.cancel.run_until_cancelled(amending).await)
    }

    pub(super) async fn propose(self, check: Box<Check>, label: Label, origin: String) -> News {
        let proposing = async {
            let (entry, fate) = self.checker.propose(&check, label, origin, &self.progress()).await?;
            Ok(Done::Proposed(entry, fate))
        };
        News::Worked(self.cancel.run_until_cancelled(proposing).await)
    }
}
