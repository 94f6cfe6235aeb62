//! Carries out the app's effects off the drawing thread, and reports back as news.

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::Mutex;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::app::{Effect, News};
use super::home::Form;
use super::sheets::setup::SIZES;
use crate::archive::{Listed, Source};
use crate::config::{self, ModelChoice, Settings};
use crate::evidence::files;
use crate::library::Library;
use crate::pipeline::{self, Case, Draft, Record, Toolkit};
use crate::progress::Reporter;
use crate::session::Event;

/// Sessions listed before the rest are read.
const FIRST_PAGE: usize = 100;

type Loaded = (ModelChoice, Arc<Toolkit>);

#[derive(Clone)]
pub struct Workers {
    news: UnboundedSender<News>,
    /// Loaded models stay for the next check.
    toolkit: Arc<Mutex<Option<Loaded>>>,
    cancel: CancellationToken,
}

impl Workers {
    pub fn new(news: UnboundedSender<News>) -> Self {
        Self { news, toolkit: Arc::default(), cancel: CancellationToken::new() }
    }

    fn tell(&self, news: News) {
        // The app has quit if no one is listening.
        self.news.send(news).ok();
    }

    fn in_background(&self, settings: &Settings, work: impl FnOnce(&Self, &Settings) -> Result<()> + Send + 'static) {
        let (workers, settings) = (self.clone(), settings.clone());
        tokio::task::spawn_blocking(move || {
            work(&workers, &settings).unwrap_or_else(|error| workers.tell(News::Problem(error)))
        });
    }

    pub fn perform(&mut self, effect: Effect, settings: &Settings) {
        match effect {
            Effect::ListSessions => self.in_background(settings, Self::list_sessions),
            Effect::Open(source, purpose) => self.in_background(settings, move |workers, _| {
                source.open().map(|recording| workers.tell(News::Opened(source.path(), recording.events, purpose)))
            }),
            Effect::MeasureDownloads => self.in_background(settings, |workers, settings| {
                workers.tell(News::Downloads(std::array::from_fn(|index| {
                    Toolkit::missing_bytes(settings, SIZES.get(index).map(|(name, _)| *name))
                })));
                Ok(())
            }),
            Effect::Save(choices) => config::save(&settings.paths.config_file(), &choices)
                .unwrap_or_else(|error| self.tell(News::Problem(error))),
            Effect::Sign(path, signature) => self.in_background(settings, move |workers, settings| {
                crate::signing::sign(&path, signature, settings).map(|event| workers.tell(News::Appended(path, event)))
            }),
            Effect::Read(form) => {
                self.cancel = CancellationToken::new();
                let (workers, settings) = (self.clone(), settings.clone());
                tokio::spawn(async move {
                    workers.tell(News::Read(workers.cancel.run_until_cancelled(read(form, &settings)).await))
                });
            }
            Effect::Cancel => self.cancel.cancel(),
            Effect::Check(case) => {
                self.cancel = CancellationToken::new();
                let (workers, settings) = (self.clone(), settings.clone());
                tokio::spawn(
                    async move { workers.tell(News::Ended(workers.check(case, &settings).await.transpose())) },
                );
            }
        }
    }

    fn list_sessions(&self, settings: &Settings) -> Result<()> {
        let tell = |saved: &[Listed]| {
            self.tell(News::Sessions(saved.iter().cloned().chain(Source::samples().map(Source::listed)).collect()))
        };
        let mut sources = Source::saved(&settings.paths.sessions()).inspect_err(|_| tell(&[]))?.into_iter();
        let mut saved: Vec<Listed> = sources.by_ref().take(FIRST_PAGE).map(Source::listed).collect();
        tell(&saved);
        self.tell(News::Library(Library::has_evidence(&settings.paths.library())));
        if sources.len() > 0 {
            saved.extend(sources.map(Source::listed));
            tell(&saved);
        }
        Ok(())
    }

    async fn check(&self, case: Case, settings: &Settings) -> Result<Option<Record>> {
        let Some(loaded) = self.cancel.run_until_cancelled(self.load(settings)).await else { return Ok(None) };
        let (toolkit, workers) = (loaded?, self.clone());
        let sink = Box::new(move |event: &Event| workers.tell(News::Recorded(event.clone())));
        pipeline::run(&toolkit, settings, case, sink, self.cancel.cancelled()).await.map(Some)
    }

    async fn load(&self, settings: &Settings) -> Result<Arc<Toolkit>> {
        let mut kept = self.toolkit.lock().await;
        // Another model is dropped before this one loads, so that both are never in memory.
        let loaded = kept.take().filter(|(model, _)| *model == settings.model);
        let toolkit = match loaded {
            Some((_, toolkit)) => toolkit,
            None => {
                let workers = self.clone();
                Arc::new(
                    Toolkit::load(settings, &Reporter::new(move |progress| workers.tell(News::Loading(progress))))
                        .await?,
                )
            }
        };
        *kept = Some((settings.model.clone(), Arc::clone(&toolkit)));
        Ok(toolkit)
    }
}

async fn read(Form { mut draft, files }: Form, settings: &Settings) -> Result<Draft> {
    for path in files {
        draft.documents.extend(tokio::task::spawn_blocking(move || files::read(&path)).await??);
    }
    draft.read_links(settings).await
}
