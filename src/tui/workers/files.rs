//! Work on files, which blocks.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::Workers;
use crate::base::log::Logged;
use crate::desk::archive::{Listed, Source};
use crate::evidence::Query;
use crate::evidence::library::Library;
use crate::methods::bank::Bank;
use crate::session::Document;
use crate::tui::folder::Folder;
use crate::tui::home::earlier;
use crate::tui::lesson::Lesson;
use crate::tui::lesson::shelf::Shelf;
use crate::tui::messages::{News, Purpose};
use crate::tui::opener;
use crate::tui::sheets::setup::SIZES;

/// Sessions listed before the rest are read.
const FIRST_PAGE: usize = 100;

impl Workers {
    pub(super) fn list_sessions(&self) -> Result<()> {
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

    pub(super) fn read_for_search(&self) -> Result<()> {
        // The listing has said why, if the folder cannot be read.
        let mut sources = Source::saved(&self.checker.options().paths.sessions()).unwrap_or_default();
        sources.extend(Source::samples());
        self.tell(News::Searchable(sources.into_par_iter().map(Source::searchable).collect()));
        Ok(())
    }

    fn tell_sessions(&self, saved: &[Listed]) {
        *self.listed.lock() = saved.into();
        let samples = Source::samples().map(Source::listed);
        self.tell(News::Sessions(saved.iter().cloned().chain(samples).collect()));
    }

    pub(super) fn open(&self, source: &Source, purpose: Purpose) -> Result<()> {
        let events = source.open()?.events;
        self.tell(News::Opened(source.path(), events, purpose));
        Ok(())
    }

    /// A session that cannot be read says so in its preview.
    pub(super) fn preview(&self, source: Source) -> Result<()> {
        let check = source.open().map(|recording| recording.check());
        self.tell(News::Previewed(source, check));
        Ok(())
    }

    pub(super) fn teach(&self, source: &Source) -> Result<()> {
        let lesson = Lesson::open(source, &self.checker.options().paths)?;
        self.tell(News::Lesson(Box::new(lesson)));
        Ok(())
    }

    pub(super) fn open_source(&self, passage: &Document, brought: &[PathBuf]) -> Result<()> {
        let opened = opener::open(passage, brought, &self.checker.options().paths.library())?;
        self.tell(News::Notice(format!("Opened {opened}")));
        Ok(())
    }

    pub(super) fn load_shelf(&self) -> Result<()> {
        self.tell(News::Shelf(Shelf::load(&self.checker.options().paths)?));
        Ok(())
    }

    pub(super) fn list_folder(&self, path: PathBuf) -> Result<()> {
        self.tell(News::Folder(Folder::read(path)));
        Ok(())
    }

    /// A library that cannot be read says so in the check itself, and not at every key.
    pub(super) fn find_earlier(&self, headline: String) -> Result<()> {
        let published = || match Library::existing(&self.checker.options().paths.library())? {
            Some(library) => library.fact_checks(&Query::new(&headline)),
            None => Ok(Vec::new()),
        };
        let published = published().or_log("look for earlier fact-checks").unwrap_or_default();
        let sessions = Arc::clone(&self.listed.lock());
        let matches = earlier::find(&headline, &sessions, published);
        self.tell(News::Earlier(headline, matches));
        Ok(())
    }

    pub(super) fn measure_downloads(&self) -> Result<()> {
        let downloads = std::array::from_fn(|index| {
            let builtin = SIZES.get(index).map(|size| size.name);
            self.checker.options().missing_bytes(builtin)
        });
        self.tell(News::Downloads(downloads));
        Ok(())
    }

    pub(super) fn find_offer(&self) -> Result<()> {
        if let Some(offer) = self.checker.next_offer()? {
            self.tell(News::Offer(offer));
        }
        Ok(())
    }

    pub(super) fn load_bank(&self) -> Result<()> {
        let bank = Bank::open(&self.checker.options().roe.bank)?;
        self.tell(News::Bank(bank.experiences));
        Ok(())
    }
}
