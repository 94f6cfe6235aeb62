//! `crossexam doctor`: tries each thing that a check depends on, and says how to mend what fails.

mod device;

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

use super::meter::Meter;
use super::output::say;
use crate::base::environment::environment;
use crate::base::language::Language;
use crate::base::paths::Paths;
use crate::base::progress::Reporter;
use crate::base::storage::private_in;
use crate::base::text::{byte_size, count, explain};
use crate::check::Options;
use crate::config::{ConfigFile, Flags, Settings};
use crate::evidence::library::Library;
use crate::evidence::{SearchOptions, search};
use crate::llm::openai::Server;
use crate::llm::{Choice, LanguageModel, ModelChoice, Request, builtin};
use crate::methods::bank::Bank;
use crate::methods::prompts::Prompts;
use crate::report::lesson::Guide;
use crate::tui;

/// The narrowest that findings are wrapped to.
const LEAST_COLUMNS: u16 = 40;

/// What was found, a line at a time, or what is wrong and its remedy.
type Finding = Result<Vec<String>>;

fn config(settings: &Settings) -> Finding {
    for language in [Language::English, Language::Chinese] {
        Prompts::load(&settings.options().prompts, language)?;
    }
    tui::check_theme(settings)?;
    Guide::load(&settings.paths.config)?;
    let file = settings.paths.config_file();
    let state = if file.exists() { "" } else { " does not exist, so the defaults hold" };
    Ok(vec![format!("{}{state}", file.display())])
}

fn data(options: &Options) -> Finding {
    let sessions = options.paths.sessions();
    private_in(&sessions).and_then(|_| tempfile::tempfile_in(&sessions)).with_context(|| {
        let folder = sessions.display();
        format!("sessions cannot be saved in {folder}. Set CROSSEXAM_HOME to a folder that you can write to")
    })?;
    let sources = match Library::existing(&options.paths.library())? {
        Some(library) => library.holdings()?.len(),
        None => 0,
    };
    let experiences = Bank::open(&options.roe.bank)?.experiences.len();
    Ok(vec![
        options.paths.data.display().to_string(),
        format!("{} in the library, and {} in RoE's bank", count(sources, "source"), count(experiences, "experience")),
    ])
}

fn models(options: &Options, progress: &Reporter) -> Finding {
    progress.working("Verifying the downloaded models");
    let hub = options.hub();
    let readers = options.weights(Language::English)?.card.readers;
    let chat_model = options.model.builtin_name();
    chat_model.map(builtin::check_name).transpose()?;
    let names = [readers.encoder.as_str(), &readers.entailment].into_iter().chain(chat_model);
    if let Some(file) = names.flat_map(|name| hub.damaged_files(name)).next() {
        bail!("{} is damaged. Delete it, and the next check downloads it again", file.display());
    }

    let missing = options.missing_bytes(chat_model);
    if missing == 0 {
        return Ok(vec!["no default model is missing or damaged".into()]);
    }
    let size = byte_size(missing);
    ensure!(!hub.offline, "{size} of models are not downloaded. Run one check without --offline or HF_HUB_OFFLINE");
    Ok(vec![format!("the first check will download {size} to {}", hub.cache.display())])
}

async fn endpoint(choice: &ModelChoice, progress: &Reporter) -> Finding {
    let ModelChoice::Server(endpoint, model) = choice else { return Ok(vec![choice.describe()]) };
    progress.working(&format!("Asking {} one short question", endpoint.host()));
    let server = Server::connect(endpoint.clone(), model.as_deref()).await?;
    let start = Instant::now();
    let choices = ["yes", "no"].map(|name| Choice { name: name.into(), ..Choice::default() }).into();
    let request = Request {
        system: "Answer briefly.".into(),
        instruction: "Is water wet?".into(),
        choices,
        ..Request::default()
    };
    server.complete(&request, &mut drop).await?;
    Ok(vec![format!("{} at {} answered in {:.1?}", server.model, endpoint.host(), start.elapsed())])
}

async fn providers(options: &SearchOptions, progress: &Reporter) -> Finding {
    if options.offline {
        return Ok(vec!["none on the web, as crossexam is set to work offline".into()]);
    }
    if options.providers().is_empty() {
        return Ok(vec!["none on the web; --search web turns it on".into()]);
    }
    progress.working("Trying the search");
    let mut successes = Vec::new();
    let mut failures = Vec::new();
    for report in search::try_out(options).await? {
        match report.failure {
            Some(reason) => failures.push(format!("{}: {reason}", report.provider)),
            None => successes.push(format!("{} gave {}", report.provider, count(report.found, "result"))),
        }
    }
    if options.providers().contains(&search::Provider::Wikipedia) && options.contact.is_none() {
        successes.push("Wikipedia allows only 10 requests a minute until you set `contact` in config.yaml".into());
    }
    // A failure is told on one line, so each finding needs its full stop.
    let sentences = failures.iter().chain(&successes).map(|finding| format!("{}.", finding.trim_end_matches('.')));
    ensure!(failures.is_empty(), sentences.collect::<Vec<_>>().join(" "));
    Ok(successes)
}

fn terminal() -> Finding {
    if !super::has_screen() {
        return Ok(vec!["none here, or TERM is dumb, so checks print plain text".into()]);
    }
    let (columns, rows) = crossterm::terminal::size().context("its size cannot be read. Use --plain")?;
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(environment).unwrap_or_default().to_lowercase();
    let advice = [
        (columns < 80 || rows < 24, "enlarge the window to 80×24 or more"),
        (cfg!(unix) && !locale.contains("utf"), "if borders look wrong, set LANG to a UTF-8 locale"),
        (environment("NO_COLOR").is_some(), "NO_COLOR is set, so there are no colours"),
        (environment("COLORTERM").is_none(), "if it has full colour, set COLORTERM=truecolor"),
    ];
    let advice = advice.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned());
    Ok([format!("{columns}×{rows}")].into_iter().chain(advice).collect())
}

/// A finding beside its mark and name. On a terminal it keeps to its column, but a path is never broken.
fn entry(part: &str, finding: Finding) -> String {
    let (mark, text) = match finding {
        Ok(lines) => ('✓', lines.join("\n")),
        Err(error) => ('✗', explain(&error)),
    };
    let heading = format!("{mark} {part:10}");
    let margin = " ".repeat(heading.chars().count());
    let size = crossterm::terminal::size().ok().filter(|_| super::has_screen());
    let width = size.map_or(usize::MAX, |(columns, _)| columns.max(LEAST_COLUMNS).into());
    let layout = textwrap::Options::new(width)
        .initial_indent(&heading)
        .subsequent_indent(&margin)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&text, layout)
}

/// For when the settings cannot be read: the flags alone, or else the defaults.
fn without_config(flags: Flags, paths: &Paths) -> Result<Settings> {
    let merge = |flags| Settings::merge(flags, &|_| None, ConfigFile::default(), paths.clone());
    merge(flags).or_else(|_| merge(Flags::default()))
}

pub async fn run(flags: Flags, paths: Paths, full: bool) -> Result<()> {
    let chosen = Settings::load(flags.clone(), paths.clone());
    let settings = match &chosen {
        Ok(settings) => settings.clone(),
        Err(_) => without_config(flags, &paths)?,
    };
    let options = settings.options();

    let meter = Meter::new();
    let progress = &meter.reporter();
    let mut problems = 0;
    let mut report = |part: &str, finding: Finding| {
        problems += usize::from(finding.is_err());
        meter.aside(|| say(&entry(part, finding)))
    };
    report("Config", chosen.and_then(|settings| config(&settings)))?;
    report("Data", data(&options))?;
    report("Models", models(&options, progress))?;
    report("Endpoint", endpoint(&options.model, progress).await)?;
    report("Search", providers(&options.search, progress).await)?;
    report("Device", device::examine(settings.device, full, progress).await)?;
    report("Terminal", terminal())?;
    ensure!(problems == 0, "found {}, marked ✗ above", count(problems, "problem"));
    Ok(())
}
