//! `crossexam resume`: finishes a check that was cut short.

use anyhow::{Result, ensure};

use super::output::remark;
use super::{Format, live, replay, show};
use crate::check::{Checker, Job};
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::tui;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, or an id from `crossexam sessions`
    session: String,
    #[command(flatten)]
    format: Format,
}

pub async fn run(Arguments { session, format }: Arguments, settings: Settings) -> Result<()> {
    let source = Source::find(&session, &settings.paths.sessions())?;
    let check = source.open()?.check();
    if !check.can_resume() {
        remark("This check is already finished or signed, so there is nothing to resume.");
        return replay::print(&check, &source, format.json);
    }
    ensure!(!source.is_sample(), "a sample cannot be resumed. Check its claim afresh");
    let job = Job::resume(source.writable()?, &check);
    if format.is_screen() {
        show(tui::Start::Check(job), settings).await
    } else {
        live::print(&Checker::new(settings.options()), job, format.json).await
    }
}
