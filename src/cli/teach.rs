//! `crossexam teach`: a session as a lesson.

use anyhow::{Result, anyhow, ensure};

use super::BadUsage;
use crate::config::Settings;
use crate::desk::archive::Source;
use crate::tui;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A path, an id or a sample's name; leave it out to choose from a list that shows no verdicts
    session: Option<String>,
    /// Show one thing at a time, for a projector; p switches this
    #[arg(long)]
    projector: bool,
}

pub async fn run(Arguments { session, projector }: Arguments, settings: Settings) -> Result<()> {
    let open = |name: String| tui::Lesson::open(&Source::find(&name, &settings.paths.sessions())?, &settings.paths);
    let lesson = session.map(open).transpose()?.map(Box::new);
    ensure!(
        super::has_screen(),
        BadUsage(anyhow!("a lesson needs a terminal. For paper, run: crossexam export SESSION --format worksheet"))
    );
    super::show(tui::Start::Teach { lesson, projector }, settings).await
}
