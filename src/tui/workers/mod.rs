//! Carries out the app's effects off the drawing task, and reports back as news.

mod files;
mod models;

use std::sync::Arc;

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::clipboard;
use super::messages::{Effect, News};
use super::saves::Saves;
use crate::check::Checker;
use crate::config::Settings;
use crate::desk::archive::Listed;

/// Each piece of work gets a clone, and so keeps the options and the cancellation that it began with.
#[derive(Clone)]
pub struct Workers {
    news: UnboundedSender<News>,
    /// Its loaded models stay for the next check, until another is chosen.
    checker: Checker,
    saves: Saves,
    /// The user's own sessions, as they were last listed.
    listed: Arc<Mutex<Arc<[Listed]>>>,
    /// For the latest work that needed the models.
    cancel: CancellationToken,
}

impl Workers {
    pub fn new(news: UnboundedSender<News>, settings: &Settings) -> Self {
        Self {
            checker: Checker::new(settings.options()),
            saves: Saves::start(news.clone()),
            listed: Arc::default(),
            cancel: CancellationToken::new(),
            news,
        }
    }

    /// Never waits for a file, a model or the network.
    pub fn perform(&mut self, effect: Effect, settings: &Settings) {
        self.checker = self.checker.with_options(settings.options());
        match effect {
            Effect::ListSessions => self.in_background(Self::list_sessions),
            Effect::ReadForSearch => self.after_saves(Self::read_for_search),
            Effect::Open(source, purpose) => self.in_background(move |workers| workers.open(&source, purpose)),
            Effect::Preview(source) => self.in_background(move |workers| workers.preview(source)),
            Effect::Teach(source) => self.after_saves(move |workers| workers.teach(&source)),
            Effect::MeasureDownloads => self.in_background(Self::measure_downloads),
            Effect::LoadShelf => self.in_background(Self::load_shelf),
            Effect::ListFolder(path) => self.in_background(|workers| workers.list_folder(path)),
            Effect::FindEarlier(headline) => self.in_background(|workers| workers.find_earlier(headline)),
            Effect::PreviewEvidence { brought, headline, until } => {
                self.with_models(|workers| workers.preview_evidence(brought, headline, until));
            }
            Effect::LoadBank => self.after_saves(Self::load_bank),
            Effect::Copy(text) => self.report(clipboard::copy(&text).context("could not copy")),
            Effect::OpenSource(passage, brought) => {
                self.in_background(move |workers| workers.open_source(&passage, &brought));
            }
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
