//! The evidence step: the library and the web are searched at once, and the best passages chosen.

use std::path::PathBuf;

use anyhow::Result;

use super::Toolkit;
use super::steps::Steps;
use crate::base::dates::is_ordered;
use crate::base::language::Language;
use crate::base::text::{count, explain, shorten};
use crate::config::Settings;
use crate::evidence::Found;
use crate::evidence::library::Library;
use crate::evidence::rank::{self, Room};
use crate::evidence::search::Web;
use crate::methods::prompts::Style;
use crate::session::{Claim, Document, Evidence, Passage, SearchReport, Setup, Step};

const LIBRARY_PASSAGES: usize = 5;

/// Where one check looks for evidence.
#[derive(Default)]
pub struct Sources {
    /// Leave out fact-checks, and pages from those who publish them, which would give a labelled claim away.
    blind: bool,
    library: Option<PathBuf>,
    pub web: Option<Web>,
    pub names: Vec<String>,
}

impl Sources {
    pub fn open(settings: &Settings) -> Result<Self> {
        let library = settings.searches_library().then(|| settings.paths.library());
        let names =
            library.iter().map(|_| Setup::LIBRARY).chain(settings.providers().iter().map(|provider| provider.title()));
        Ok(Self { names: names.map(String::from).collect(), web: Web::open(settings)?, library, blind: false })
    }

    pub fn without_fact_checks(self) -> Self {
        Self { blind: true, ..self }
    }
}

fn from_library(library: &Library, claim: &Claim, toolkit: &Toolkit) -> Result<Found> {
    let hits = library.search(&claim.text, claim.until.as_deref(), LIBRARY_PASSAGES, toolkit.readers.embedder())?;
    Ok(Found {
        documents: hits.into_iter().map(|hit| hit.passage).collect(),
        fact_checks: library.fact_checks(&claim.text)?,
    })
}

impl Steps<'_> {
    /// Where the entailment model cannot read the claim, the chat model gives the stances.
    pub(super) async fn mend_stances(&self, passages: &mut [Passage]) -> Result<()> {
        let check = self.recorder.check();
        let is_unread =
            self.toolkit.readers.entailment.is_none() || Language::of(&check.claim.text) == Language::Chinese;
        if !is_unread || self.toolkit.speaker().is_err() {
            return Ok(());
        }
        crate::methods::stance::read(&self.toolkit.prompts, &check, passages, &self.asker(Step::Evidence)).await
    }

    pub(super) async fn gather(&self, claim: Claim, brought: Vec<Document>) -> Result<Evidence> {
        let library = async {
            let (path, claim) = (self.sources.library.clone()?, claim.clone());
            Some(self.compute(move |toolkit| from_library(&Library::open(&path)?, &claim, toolkit)).await)
        };
        let web = async { Some(self.sources.web.as_ref()?.search(&claim).await) };
        let (library, web) = tokio::join!(library, web);
        let (mut found, mut searches, mut unread) = (Found::default(), Vec::new(), 0);
        if let Some(result) = library {
            let failure = result.as_ref().err().map(explain);
            found = result.unwrap_or_default();
            searches.push(SearchReport { provider: Setup::LIBRARY.into(), found: found.documents.len(), failure });
        }
        // These only share a word with the claim, and count as results once they prove to be related.
        let candidates = found.fact_checks.clone();
        if let Some(web) = web {
            found.extend(web.found);
            searches.extend(web.reports);
            unread = web.unread;
        }
        for SearchReport { provider, failure, .. } in &searches {
            failure.iter().for_each(|failure| self.recorder.warn(format!("The {provider} search failed. {failure}")));
        }
        if self.sources.blind {
            found.fact_checks.clear();
            found.documents.retain(|document| !crate::evidence::claim_review::reads_as_ruling(document));
        }
        let mut dates =
            brought.iter().filter_map(|document| document.date.as_deref()).filter(|_| claim.until.is_some());
        if let Some(date) = dates.find(|date| !is_ordered(date)) {
            let date = shorten(date, 40);
            self.recorder.warn(format!(
                "Evidence dated \"{date}\" was kept, as that date is unclear. Write it like 2026-05-04."
            ));
        }
        let room = match self.toolkit.prompts.style {
            Style::Compact => Room { passages: 6, bytes: 2400 },
            Style::Full => Room { passages: 8, bytes: 5200 },
        };
        let (mut evidence, set_aside) =
            self.compute(move |toolkit| rank::choose(&claim, brought, found, room, &toolkit.readers)).await?;
        if set_aside > 0 {
            let documents = count(set_aside, "document");
            self.recorder.warn(format!("Left out of the evidence that you brought: {documents} from the claim's own page, or later than its date."));
        }
        self.mend_stances(&mut evidence.passages).await?;
        if let Some(library) = searches.first_mut() {
            library.found += evidence.earlier.iter().filter(|earlier| candidates.contains(&earlier.check)).count();
        }
        (evidence.searches, evidence.left_out.unread) = (searches, unread);
        Ok(evidence)
    }
}
