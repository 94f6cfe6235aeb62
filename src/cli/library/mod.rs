//! `crossexam library`: an archive to search, earlier fact-checks, and ratings of sites.

mod add;
mod import;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::meter::Meter;
use super::output::{remark, say, say_all, say_json};
use crate::base::language::Language;
use crate::base::text::{count, one_line};
use crate::config::Settings;
use crate::evidence::Query;
use crate::evidence::library::feed::{self, Feed};
use crate::evidence::library::{Holding, Library};
use crate::lab::recall::{self, Recall};
use crate::models::{Embedder, Encoder, Reranker};
use crate::report::wording;

/// An archive's dump or a feed of fact-checks is far larger than the evidence for one claim.
const MAX_BYTES: u64 = 500_000_000;
const TOP: usize = 5;
const EMPTY: &str = "The library is empty. Start with: crossexam library add FOLDER";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Index documents, spreadsheets, pages, e-mails and transcripts, or folders of them; run it again to catch up with
    /// changes
    Add {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Import ClaimReview files or pages, or CSV ratings of sites
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Fetch trusted publishers' fact-checks from Data Commons; needs no key, and sends nothing of yours
    Update,
    /// Show the passages that a claim finds
    Search {
        query: String,
        #[arg(long, value_name = "N", default_value_t = TOP)]
        limit: usize,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// List what the library holds
    List {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Forget a file, or all that were under a folder; the files themselves stay
    Remove { path: PathBuf },
    /// Measure how often a labelled claim finds one of its own passages in the top five
    Recall {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
}

pub async fn run(command: Command, settings: &Settings) -> Result<()> {
    let only_reads = matches!(command, Command::Search { .. } | Command::List { .. } | Command::Recall { .. });
    let open = if only_reads { Library::open_to_read } else { Library::open };
    let mut library = open(&settings.paths.library())?;
    match command {
        Command::Add { paths } => add::run(&mut library, &paths, settings).await,
        Command::Import { files } => import::run(&mut library, &files),
        Command::Update => update(&mut library, settings).await,
        Command::Search { query, limit, json } => search(&library, &Query::new(&query), limit, json, settings).await,
        Command::List { json } => list(&library, json),
        Command::Remove { path } => remove(&mut library, &path),
        Command::Recall { files } => measure_recall(&library, &files, settings).await,
    }
}

/// The encoder that the weights for a language name.
struct NamedEncoder {
    name: String,
    encoder: Encoder,
    reranker: Option<Reranker>,
}

impl NamedEncoder {
    async fn load(language: Language, settings: &Settings) -> Result<Self> {
        let options = settings.options();
        let name = options.weights(language)?.card.readers.encoder;
        let folder = options.hub().folder(&name, &Meter::new().reporter()).await?;
        Ok(Self { encoder: Encoder::load(&folder, &options.device.open()?)?, name, reranker: None })
    }

    async fn for_searching(language: Language, settings: &Settings) -> Result<Self> {
        let loaded = Self::load(language, settings).await?;
        let options = settings.options();
        let reranker =
            Reranker::beside(&loaded.name, &options.hub(), &options.device.open()?, &Meter::new().reporter()).await;
        Ok(Self { reranker, ..loaded })
    }

    fn embedder(&self) -> Embedder<'_> {
        Embedder { name: &self.name, encoder: &self.encoder, reranker: self.reranker.as_ref() }
    }
}

/// The name that a file keeps in the library, even after it is gone.
fn lasting(path: &Path) -> Result<PathBuf> {
    Ok(path.canonicalize().or_else(|_| std::path::absolute(path))?)
}

/// `2 passages, 1 site rating`
fn contents(passages: usize, fact_checks: usize, ratings: usize) -> String {
    let kinds = [(passages, "passage"), (fact_checks, "fact-check"), (ratings, "site rating")];
    let held = kinds.into_iter().filter(|(number, _)| *number > 0);
    held.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(", ")
}

async fn update(library: &mut Library, settings: &Settings) -> Result<()> {
    if library.has_todays_feed()? {
        return say("The library already has today's fact-checks.");
    }
    let feed = Feed::fetch(&settings.search_options(), &Meter::new().reporter()).await?;
    library.store_feed(&feed)?;
    let kept = count(feed.trusted.len(), "fact-check");
    say(&format!("Kept {kept} from {}. Left out {} from sites that are not trusted.", feed::NAME, feed.untrusted))
}

async fn search(library: &Library, query: &Query, limit: usize, as_json: bool, settings: &Settings) -> Result<()> {
    let encoder = NamedEncoder::for_searching(query.language, settings).await?;
    let hits = library.search(query, limit, encoder.embedder())?;
    if as_json {
        return say_json(&hits);
    }
    if hits.is_empty() {
        remark(if library.holdings()?.is_empty() { EMPTY } else { "No passage shares a word with that." });
    }
    for hit in hits {
        let source = one_line(&wording::source(&hit.passage));
        say(&format!("{:.2}  {source}\n      {}", hit.score, hit.passage.text))?;
    }
    Ok(())
}

fn list(library: &Library, as_json: bool) -> Result<()> {
    let holdings = library.holdings()?;
    if as_json {
        return say_json(&holdings);
    }
    if holdings.is_empty() {
        remark(EMPTY);
    }
    let line = |Holding { path, passages, fact_checks, domains }| {
        let held = contents(passages as usize, fact_checks as usize, domains as usize);
        format!("{held:20}  {}", one_line(&path))
    };
    say_all(holdings.into_iter().map(line))
}

fn remove(library: &mut Library, path: &Path) -> Result<()> {
    let removed =
        library.remove(&lasting(path)?)? + library.remove_if(|holding| path.to_str() == Some(&holding.path))?;
    ensure!(
        removed > 0,
        "the library holds nothing from {}. `crossexam library list` shows what it holds",
        path.display()
    );
    say(&format!("Removed {} from the library.", count(removed, "file")))
}

async fn measure_recall(library: &Library, files: &[PathBuf], settings: &Settings) -> Result<()> {
    let encoder = NamedEncoder::for_searching(Language::English, settings).await?;
    for file in files {
        let Recall { found, claims } = recall::measure(library, file, TOP, encoder.embedder())?;
        let share = found as f32 / claims as f32;
        let claims = count(claims, "claim");
        let file = file.display();
        say(&format!("{file}: {found} of {claims} find a passage of their own in the top {TOP} ({share:.2})."))?;
    }
    Ok(())
}
