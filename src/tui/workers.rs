//! Carries out the app's effects, the slow ones off the drawing thread, and reports back as news.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;

use super::home::Form;
use super::lesson::Lesson;
use super::messages::{Done, Effect, News};
use super::sheets::setup::SIZES;
use crate::base::progress::Reporter;
use crate::check::amend::{self, Amendment};
use crate::check::{self, Draft, Job, Record, Toolkit, Toolkits, learn};
use crate::config::{self, Settings};
use crate::desk::archive::{Listed, Source, trash};
use crate::desk::signing;
use crate::evidence::library::Library;
use crate::llm::ModelChoice;
use crate::methods::bank::Bank;
use crate::report::lesson::Guide;
use crate::session::Event;

/// Sessions listed before the rest are read.
const FIRST_PAGE: usize = 100;

#[derive(Clone)]
pub struct Workers {
    news: UnboundedSender<News>,
    /// Loaded models stay for the next check, until another is chosen.
    toolkits: Arc<Toolkits>,
    model: Option<ModelChoice>,
    cancel: CancellationToken,
}

impl Workers {
    pub fn new(news: UnboundedSender<News>) -> Self {
        Self { news, toolkits: Arc::default(), model: None, cancel: CancellationToken::new() }
    }

    fn tell(&self, news: News) {
        // The app has quit if no one is listening.
        self.news.send(news).ok();
    }

    fn report(&self, result: Result<()>) {
        result.unwrap_or_else(|error| self.tell(News::Problem(error)));
    }

    fn progress(&self) -> Reporter {
        let news = self.news.clone();
        Reporter::new(move |progress| _ = news.send(News::Loading(progress)))
    }

    fn in_background(&self, settings: &Settings, work: impl FnOnce(&Self, &Settings) -> Result<()> + Send + 'static) {
        let (workers, settings) = (self.clone(), settings.clone());
        tokio::task::spawn_blocking(move || workers.report(work(&workers, &settings)));
    }

    /// For work that needs the models, of which one piece runs at a time.
    fn with_models<Work>(&mut self, settings: &Settings, work: impl FnOnce(Self, Settings) -> Work)
    where
        Work: Future<Output = News> + Send + 'static,
    {
        if self.model.replace(settings.model.clone()).as_ref() != Some(&settings.model) {
            self.toolkits = Arc::default();
        }
        self.cancel = CancellationToken::new();
        let (news, work) = (self.news.clone(), work(self.clone(), settings.clone()));
        tokio::spawn(async move { _ = news.send(work.await) });
    }

    pub fn perform(&mut self, effect: Effect, settings: &Settings) {
        match effect {
            Effect::ListSessions => self.in_background(settings, Self::list_sessions),
            Effect::Open(source, purpose) => self.in_background(settings, move |workers, _| {
                source.open().map(|recording| workers.tell(News::Opened(source.path(), recording.events, purpose)))
            }),
            Effect::Preview(source) => self.in_background(settings, move |workers, _| {
                let check = source.open().map(|recording| recording.check());
                workers.tell(News::Previewed(source, check));
                Ok(())
            }),
            Effect::Teach(source) => self.in_background(settings, move |workers, settings| {
                let lesson = Lesson::new(source.open()?.check(), Guide::load(&settings.paths.config)?);
                lesson.map(|lesson| workers.tell(News::Lesson(Box::new(lesson))))
            }),
            Effect::Delete(session) => {
                self.report(trash::delete(&session).map(|()| self.tell(News::Deleted(session))));
                self.perform(Effect::ListSessions, settings);
            }
            Effect::Restore(session) => {
                self.report(trash::restore(&session));
                self.perform(Effect::ListSessions, settings);
            }
            Effect::MeasureDownloads => self.in_background(settings, |workers, settings| {
                workers.tell(News::Downloads(std::array::from_fn(|index| {
                    Toolkit::missing_bytes(settings, SIZES.get(index).map(|(name, _)| *name))
                })));
                Ok(())
            }),
            Effect::Save(choices) => self.report(config::save(&settings.paths.config_file(), &choices)),
            Effect::Copy(text) => self.report(super::clipboard::copy(&text).context("could not copy")),
            Effect::Sign(path, signature) => self.tell(News::Done(
                signing::sign(&path, signature, settings).map(|event| Done::Appended(path, event.into())),
            )),
            Effect::Amend(path, Amendment::Note(text), _) => self
                .tell(News::Done(amend::note(&path, &text, settings).map(|event| Done::Appended(path, event.into())))),
            Effect::Export { check, session, format, target } => {
                let text =
                    format.render(&check, session.as_ref().map(|path| path.to_string_lossy()).as_deref(), settings);
                self.tell(News::Done(text.and_then(|text| write_new(&target, &text)).map(Done::Exported)));
            }
            Effect::LoadBank => {
                self.tell(News::Done(Bank::open(&settings.bank).map(|bank| Done::Bank(bank.experiences, None))))
            }
            Effect::ChangeBank(old, new) => {
                let changed = Bank::update(&settings.bank, |bank| bank.swap(old.as_ref(), new.clone()));
                self.tell(News::Done(changed.map(|(bank, ())| Done::Bank(bank.experiences, new))));
            }
            Effect::Cancel => self.cancel.cancel(),
            Effect::Read(form) => self.with_models(settings, |workers, settings| async move {
                News::Read(workers.cancel.run_until_cancelled(workers.read(form, &settings)).await)
            }),
            Effect::Check(job) => self.with_models(settings, |workers, settings| async move {
                News::Ended(workers.check(job, &settings).await.transpose())
            }),
            Effect::Amend(path, amendment, files) => self.with_models(settings, |workers, settings| async move {
                News::Worked(workers.cancel.run_until_cancelled(workers.amend(path, amendment, files, &settings)).await)
            }),
            Effect::Propose(check, label, origin) => self.with_models(settings, |workers, settings| async move {
                let propose = async {
                    let toolkit = workers.toolkits.for_claim(&check.claim.text, &settings, &workers.progress()).await?;
                    workers.progress().working("RoE is reflecting");
                    learn::propose(&toolkit, &settings, *check, label, origin)
                        .await
                        .map(|(entry, fate)| Done::Proposed(entry, fate))
                };
                News::Worked(workers.cancel.run_until_cancelled(propose).await)
            }),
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

    async fn check(&self, job: Job, settings: &Settings) -> Result<Option<Record>> {
        let progress = self.progress();
        let Some(loaded) =
            self.cancel.run_until_cancelled(self.toolkits.for_claim(job.claim(), settings, &progress)).await
        else {
            return Ok(None);
        };
        let news = self.news.clone();
        let sink = Box::new(move |event: &Event| _ = news.send(News::Recorded(event.clone())));
        check::run(&loaded?, settings, job, sink, self.cancel.cancelled()).await.map(Some)
    }

    async fn read(&self, Form { draft, files }: Form, settings: &Settings) -> Result<Draft> {
        let draft = tokio::task::spawn_blocking(move || draft.with_evidence(&files)).await??;
        draft.read_links(settings).await?.read_media(&self.toolkits, settings, &self.progress()).await
    }

    async fn amend(
        &self,
        path: PathBuf,
        mut amendment: Amendment,
        files: Vec<PathBuf>,
        settings: &Settings,
    ) -> Result<Done> {
        if let Amendment::Revise { documents, .. } = &mut amendment {
            *documents = self
                .read(Form { draft: Draft { documents: documents.clone(), ..Draft::default() }, files }, settings)
                .await?
                .documents;
        }
        amend::amend(&path, amendment, &self.toolkits, settings, &self.progress())
            .await
            .map(|event| Done::Appended(path, event.into()))
    }
}

/// Gives the file's whole path.
fn write_new(path: &Path, text: &str) -> Result<PathBuf> {
    match crate::base::storage::create(path, format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already. Give another name", path.display())
        }
        Err(error) => {
            bail!("could not write {}: {}. Name a file in a folder that you can write to", path.display(), error.kind())
        }
        Ok(()) => Ok(std::path::absolute(path)?),
    }
}
