//! Carries out the app's effects off the drawing task, and reports back as news.

use std::path::PathBuf;

use anyhow::{Context, Result};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::clipboard;
use super::lesson::Lesson;
use super::messages::{Done, Effect, News, Purpose};
use super::saves::Saves;
use super::sheets::setup::SIZES;
use crate::base::progress::Reporter;
use crate::check::{Amendment, Case, Checker, Draft, Job, calibration};
use crate::config::Settings;
use crate::desk::archive::{Listed, Source};
use crate::evidence::library::Library;
use crate::methods::bank::Bank;
use crate::report::lesson::Guide;
use crate::session::{Check, Label};

/// Sessions listed before the rest are read.
const FIRST_PAGE: usize = 100;
/// During a calibration.
const CASES_AT_ONCE: usize = 2;

/// Each piece of work gets a clone, and so keeps the options and the cancellation that it began with.
#[derive(Clone)]
pub struct Workers {
    news: UnboundedSender<News>,
    /// Its loaded models stay for the next check, until another is chosen.
    checker: Checker,
    saves: Saves,
    /// For the latest work that needed the models.
    cancel: CancellationToken,
}

impl Workers {
    pub fn new(news: UnboundedSender<News>, settings: &Settings) -> Self {
        Self {
            checker: Checker::new(settings.options()),
            saves: Saves::start(news.clone()),
            cancel: CancellationToken::new(),
            news,
        }
    }

    /// Never waits for a file, a model or the network.
    pub fn perform(&mut self, effect: Effect, settings: &Settings) {
        self.checker = self.checker.with_options(settings.options());
        match effect {
            Effect::ListSessions => self.in_background(Self::list_sessions),
            Effect::Open(source, purpose) => self.in_background(move |workers| workers.open(&source, purpose)),
            Effect::Preview(source) => self.in_background(move |workers| workers.preview(source)),
            Effect::Teach(source) => self.in_background(move |workers| workers.teach(&source)),
            Effect::MeasureDownloads => self.in_background(Self::measure_downloads),
            Effect::LoadBank => self.after_saves(Self::load_bank),
            Effect::Copy(text) => self.report(clipboard::copy(&text).context("could not copy")),
            Effect::Save(save) => self.saves.push(save, settings.clone(), self.checker.clone()),
            Effect::Read(draft) => self.with_models(|workers| workers.read(draft)),
            Effect::Check(job) => self.with_models(|workers| workers.check(job)),
            Effect::CheckBySearching(case) => self.with_models(|workers| workers.check_by_searching(case)),
            Effect::Amend(session, amendment) => self.with_models(|workers| workers.amend(session, amendment)),
            Effect::Propose { check, label, origin } => {
                self.with_models(|workers| workers.propose(check, label, origin));
            }
            Effect::Calibrate => self.with_models(Self::calibrate),
            Effect::NoteOffered(offer) => self.in_background(move |workers| workers.checker.note_offered(&offer)),
            Effect::Cancel => self.cancel.cancel(),
        }
    }

    /// Completes once every save that has been asked for is made.
    pub fn saves_settled(&self) -> impl Future<Output = ()> + use<> {
        self.saves.settled()
    }

    fn tell(&self, news: News) {
        // The app has quit if no one is listening.
        self.news.send(news).ok();
    }

    fn report(&self, result: Result<()>) {
        if let Err(error) = result {
            self.tell(News::Problem(error));
        }
    }

    fn in_background(&self, work: impl FnOnce(&Self) -> Result<()> + Send + 'static) {
        let workers = self.clone();
        tokio::task::spawn_blocking(move || workers.report(work(&workers)));
    }

    /// For reading what a save in the queue may change.
    fn after_saves(&self, work: impl FnOnce(&Self) -> Result<()> + Send + 'static) {
        let workers = self.clone();
        let settled = self.saves.settled();
        tokio::spawn(async move {
            settled.await;
            workers.in_background(work);
        });
    }

    /// For work that needs the models, of which one piece runs at a time. It sees all that was saved before it.
    fn with_models<Work>(&mut self, work: impl FnOnce(Self) -> Work)
    where
        Work: Future<Output = News> + Send + 'static,
    {
        self.cancel = CancellationToken::new();
        let workers = self.clone();
        let settled = self.saves.settled();
        let work = work(self.clone());
        tokio::spawn(async move {
            // If this wait is cancelled, the work finds that it is too, and says so.
            workers.cancel.run_until_cancelled(settled).await;
            workers.tell(work.await);
        });
    }
}

/// Work on files, which blocks.
impl Workers {
    fn list_sessions(&self) -> Result<()> {
        let paths = &self.checker.options().paths;
        let mut sources = Source::saved(&paths.sessions()).inspect_err(|_| self.tell_sessions(&[]))?.into_iter();
        let mut saved: Vec<Listed> = sources.by_ref().take(FIRST_PAGE).map(Source::listed).collect();
        self.tell_sessions(&saved);
        self.tell(News::Library(Library::has_evidence(&paths.library())));

        if sources.len() > 0 {
            saved.extend(sources.map(Source::listed));
            self.tell_sessions(&saved);
        }
        Ok(())
    }

    fn tell_sessions(&self, saved: &[Listed]) {
        let samples = Source::samples().map(Source::listed);
        self.tell(News::Sessions(saved.iter().cloned().chain(samples).collect()));
    }

    fn open(&self, source: &Source, purpose: Purpose) -> Result<()> {
        let events = source.open()?.events;
        self.tell(News::Opened(source.path(), events, purpose));
        Ok(())
    }

    /// A session that cannot be read says so in its preview.
    fn preview(&self, source: Source) -> Result<()> {
        let check = source.open().map(|recording| recording.check());
        self.tell(News::Previewed(source, check));
        Ok(())
    }

    fn teach(&self, source: &Source) -> Result<()> {
        let check = source.open()?.check();
        let guide = Guide::load(&self.checker.options().paths.config)?;
        self.tell(News::Lesson(Box::new(Lesson::new(check, guide)?)));
        Ok(())
    }

    fn measure_downloads(&self) -> Result<()> {
        let downloads = std::array::from_fn(|index| {
            let builtin = SIZES.get(index).map(|size| size.name);
            self.checker.options().missing_bytes(builtin)
        });
        self.tell(News::Downloads(downloads));
        Ok(())
    }

    fn find_offer(&self) -> Result<()> {
        if let Some(offer) = self.checker.next_offer()? {
            self.tell(News::Offer(offer));
        }
        Ok(())
    }

    fn load_bank(&self) -> Result<()> {
        let bank = Bank::open(&self.checker.options().roe.bank)?;
        self.tell(News::Bank(bank.experiences));
        Ok(())
    }
}

/// Work for the `Checker`, which can be cancelled. Each gives the news of how it ended.
impl Workers {
    fn progress(&self) -> Reporter {
        let workers = self.clone();
        Reporter::new(move |progress| workers.tell(News::Loading(progress)))
    }

    async fn read(self, draft: Draft) -> News {
        let progress = self.progress();
        let reading = async {
            let mut draft = self.checker.read(draft, &progress).await?;
            self.checker.rank_claims(&mut draft, &progress).await;
            self.checker.resolve_pronouns(&mut draft, None, &progress).await;
            Ok(draft)
        };
        News::Read(self.cancel.run_until_cancelled(reading).await)
    }

    async fn check_by_searching(self, case: Case) -> News {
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

    async fn check(self, job: Job) -> News {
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

    async fn calibrate(self) -> News {
        let progress = self.progress();
        let calibrating = async {
            let cases = calibration::shipped_cases()?;
            let trust = calibration::measure(&self.checker, &cases, CASES_AT_ONCE, &progress).await?.trust();
            self.checker.keep_trust(trust, &progress).await?;
            Ok(Done::Calibrated(trust))
        };
        News::Worked(self.cancel.run_until_cancelled(calibrating).await)
    }

    async fn amend(self, session: PathBuf, amendment: Amendment) -> News {
        let amending = async {
            let event = self.checker.amend(&session, amendment, &self.progress()).await?;
            Ok(Done::Appended(session, event.into()))
        };
        News::Worked(self.cancel.run_until_cancelled(amending).await)
    }

    async fn propose(self, check: Box<Check>, label: Label, origin: String) -> News {
        let proposing = async {
            let (entry, fate) = self.checker.propose(&check, label, origin, &self.progress()).await?;
            Ok(Done::Proposed(entry, fate))
        };
        News::Worked(self.cancel.run_until_cancelled(proposing).await)
    }
}
