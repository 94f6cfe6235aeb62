//! `crossexam doctor`: tries each thing that a check depends on, and says how to mend what fails.

mod device;

use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};

use super::output::{Meter, say};
use crate::base::environment::environment;
use crate::base::language::Language;
use crate::base::paths::Paths;
use crate::base::progress::Reporter;
use crate::base::text::{byte_size, count, explain};
use crate::check::Toolkit;
use crate::config::{ConfigFile, Flags, Settings};
use crate::evidence::library::Library;
use crate::evidence::search::Web;
use crate::llm::ModelChoice;
use crate::llm::openai::Server;
use crate::llm::{Choice, LanguageModel, Request};
use crate::methods::analysis::Weights;
use crate::methods::bank::Bank;
use crate::methods::prompts::Prompts;
use crate::models::hub::Hub;
use crate::report::lesson::Guide;
use crate::session::Claim;

/// What was found, a line at a time, or what is wrong and its remedy.
type Finding = Result<Vec<String>>;

fn config(settings: &Settings) -> Finding {
    let (paths, file) = (&settings.paths, settings.paths.config_file());
    for language in [Language::English, Language::Chinese] {
        Prompts::load(settings, language)?;
    }
    crate::tui::check_theme(settings)?;
    Guide::load(&paths.config)?;
    Ok(vec![format!("{}{}", file.display(), if file.exists() { "" } else { " does not exist, so the defaults hold" })])
}

fn data(settings: &Settings) -> Finding {
    let sessions = settings.paths.sessions();
    crate::base::storage::private_in(&sessions).and_then(|_| tempfile::tempfile_in(&sessions)).with_context(|| {
        format!(
            "sessions cannot be saved in {}. Set CROSSEXAM_HOME to a folder that you can write to",
            sessions.display()
        )
    })?;
    let holdings = Library::existing(&settings.paths.library())?.map(|library| library.holdings()).transpose()?;
    Ok(vec![
        settings.paths.data.display().to_string(),
        format!(
            "{} in the library, and {} in RoE's bank",
            count(holdings.map_or(0, |all| all.len()), "source"),
            count(Bank::open(&settings.bank)?.experiences.len(), "experience")
        ),
    ])
}

fn models(settings: &Settings, progress: &Reporter) -> Finding {
    progress.working("Verifying the downloaded models");
    let hub = Hub::from_env(settings.offline);
    let readers = Weights::open(settings.weights.as_deref(), Language::English, &settings.paths.config)?.card.readers;
    let builtin = if let ModelChoice::Builtin(name) = &settings.model { Some(name.as_str()) } else { None };
    builtin.into_iter().try_for_each(crate::llm::builtin::check_name)?;
    let names = [readers.encoder.as_str(), &readers.entailment].into_iter().chain(builtin);
    if let Some(file) = names.flat_map(|name| hub.damaged_files(name)).next() {
        return Err(anyhow!("{} is damaged. Delete it, and the next check downloads it again", file.display()));
    }
    let missing = Toolkit::missing_bytes(settings, builtin);
    ensure!(
        missing == 0 || !hub.offline,
        "{} of models are not downloaded. Run one check without --offline or HF_HUB_OFFLINE",
        byte_size(missing)
    );
    Ok(vec![match missing {
        0 => "no default model is missing or damaged".into(),
        _ => format!("the first check will download {} to {}", byte_size(missing), hub.cache.display()),
    }])
}

async fn endpoint(settings: &Settings, progress: &Reporter) -> Finding {
    let ModelChoice::Server(endpoint, model) = &settings.model else { return Ok(vec![settings.model.describe()]) };
    progress.working(&format!("Asking {} one short question", endpoint.host()));
    let (server, start) = (Server::connect(endpoint.clone(), model.as_deref()).await?, Instant::now());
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

async fn search(settings: &Settings, progress: &Reporter) -> Finding {
    progress.working("Trying the search");
    let Some(web) = Web::open(settings)? else {
        return Ok(vec![
            if settings.offline {
                "none on the web, as crossexam is set to work offline"
            } else {
                "none on the web; --search web turns it on"
            }
            .into(),
        ]);
    };
    let reports = web.try_out(&Claim { text: "moon landing".into(), ..Claim::default() }).await;
    let failures: Vec<String> = reports
        .iter()
        .filter_map(|report| Some(format!("{}: {}", report.provider, report.failure.as_ref()?)))
        .collect();
    ensure!(failures.is_empty(), failures.join(" "));
    Ok(reports.iter().map(|report| format!("{} gave {}", report.provider, count(report.found, "result"))).collect())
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
    let (mark, text) = finding.map_or_else(|error| ('✗', explain(&error)), |lines| ('✓', lines.join("\n")));
    let (heading, margin) = (format!("{mark} {part:10}"), " ".repeat(12));
    let size = crossterm::terminal::size().ok().filter(|_| super::has_screen());
    let layout = textwrap::Options::new(size.map_or(usize::MAX, |(columns, _)| columns.max(40).into()))
        .initial_indent(&heading)
        .subsequent_indent(&margin)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&text, layout)
}

/// If the settings cannot be read, the rest is tried with the flags alone, or else the defaults.
pub async fn run(flags: Flags, paths: Paths) -> Result<()> {
    let chosen = Settings::load(flags.clone(), paths.clone());
    let settings = match &chosen {
        Ok(settings) => settings.clone(),
        Err(_) => [flags, Flags::default()]
            .into_iter()
            .find_map(|flags| Settings::merge(flags, &|_| None, ConfigFile::default(), paths.clone()).ok())
            .context("the default settings are at fault")?,
    };
    let (meter, mut problems) = (Meter::new(), 0);
    let progress = &meter.reporter();
    let mut report = |part: &str, finding: Finding| {
        problems += usize::from(finding.is_err());
        meter.aside(|| say(&entry(part, finding)))
    };
    report("Config", chosen.and_then(|settings| config(&settings)))?;
    report("Data", data(&settings))?;
    report("Models", models(&settings, progress))?;
    report("Endpoint", endpoint(&settings, progress).await)?;
    report("Search", search(&settings, progress).await)?;
    report("Device", device::examine(&settings, progress).await)?;
    report("Terminal", terminal())?;
    ensure!(problems == 0, "found {}, marked ✗ above", count(problems, "problem"));
    Ok(())
}
