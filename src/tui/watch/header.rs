//! The claim, the strip of stages, the status line, and where the playback stands.

use ratatui::text::Line;

use super::paint::Painter;
use super::playback::{Mode, Playback};
use super::words;
use crate::base::text::shorten;
use crate::models::catalog::short_name;
use crate::report::wording;
use crate::session::{Check, Side, Stage, Status, Step};
use crate::tui::chrome::gauge;
use crate::tui::wrap::{Lines, Rich, bold, rich};

const GAP: &str = "  ";
const SHORTEST_PROVENANCE: usize = 20;
const LONGEST_PROVENANCE: usize = 60;
const CLAIM_LINES: usize = 2;
const SHORTEST_MODEL_NAME: usize = 8;
/// From this width on, the clock has the longer gauge.
const ROOMY: usize = 120;
const LONG_GAUGE: usize = 16;
const SHORT_GAUGE: usize = 8;

pub fn claim(painter: Painter<'_>) -> Lines {
    let Painter { check, theme, width, .. } = painter;
    let claim = bold(&check.claim.text);
    let provenance = wording::provenance(&check.claim);

    let room = width.saturating_sub(claim.width() + GAP.len()).clamp(SHORTEST_PROVENANCE, LONGEST_PROVENANCE);
    let brief = rich(shorten(&provenance, room).trim_end_matches(" ·…"), theme.muted);

    if claim.width() > width {
        return claim.plain(GAP).join(brief).clip(width, CLAIM_LINES);
    }
    let share_a_line = brief.width() == 0 || claim.width() + GAP.len() + brief.width() <= width;
    if share_a_line {
        vec![claim.against(&brief, width)]
    } else {
        vec![claim.line(width), rich(provenance, theme.muted).line(width)]
    }
}

/// How far one stage of the strip has got. Its name is its mark.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
enum Progress {
    #[strum(to_string = "–")]
    NeverBegins,
    #[strum(to_string = "○")]
    ToCome,
    #[strum(to_string = "●")]
    UnderWay,
    #[strum(to_string = "✓")]
    Done,
    #[strum(to_string = "✗")]
    Failed,
    #[strum(to_string = "■")]
    Stopped,
}

impl Progress {
    fn of(check: &Check, steps: &[Step]) -> Self {
        let statuses = || steps.iter().map(|&step| check.status(step));
        if statuses().all(|status| status.is_none()) {
            let is_debate = |step: &Step| matches!(step, Step::Turn(..) | Step::Synthesis);
            let is_left_out = check.setup.quick && steps.iter().all(is_debate);
            if is_left_out || check.uncheckable().is_some() { Self::NeverBegins } else { Self::ToCome }
        } else if statuses().all(|status| matches!(status, Some(Status::Done(_)))) {
            Self::Done
        } else if statuses().any(|status| matches!(status, Some(Status::Failed(_)))) {
            Self::Failed
        } else if statuses().any(|status| matches!(status, Some(Status::Stopped))) {
            Self::Stopped
        } else {
            Self::UnderWay
        }
    }
}

fn stage(painter: Painter<'_>, title: &str, steps: &[Step]) -> Rich {
    let theme = painter.theme;
    let progress = Progress::of(painter.check, steps);
    let mark: &str = progress.into();
    let mark_style = match progress {
        Progress::NeverBegins | Progress::ToCome | Progress::Stopped => theme.muted,
        Progress::UnderWay => theme.accent,
        Progress::Done => theme.good,
        Progress::Failed => theme.bad,
    };
    let title_style = if progress == Progress::UnderWay { theme.accent.bold() } else { theme.muted };
    rich(mark, mark_style).and(format!(" {title}"), title_style)
}

fn strip(painter: Painter<'_>, is_brief: bool) -> Rich {
    let mut strip = stage(painter, "Evidence", &[Step::Evidence]);
    for round in Stage::all() {
        let title = if is_brief && round == Stage::CrossExamination { "Cross" } else { round.title() };
        let turns = Side::BOTH.map(|side| Step::Turn(round, side));
        strip = strip.plain(GAP).join(stage(painter, title, &turns));
    }
    strip = strip.plain(GAP).join(stage(painter, "Synthesis", &[Step::Synthesis]));
    strip.plain(GAP).join(stage(painter, "Verdict", &[Step::Verdict]))
}

pub fn stages(painter: Painter<'_>) -> Line<'static> {
    let full = strip(painter, false);
    let fitting = if full.width() <= painter.width { full } else { strip(painter, true) };
    fitting.line(painter.width)
}

/// The model, the time, and where text went. The last matters most, so the model's name is what gets cut.
pub fn status(painter: Painter<'_>, width: usize) -> Line<'static> {
    let Painter { check, theme, .. } = painter;
    let ended = if check.ending.is_some() { "ended after " } else { "" };
    let mut amounts = format!(" · {ended}{} · ", minutes(painter.position));
    if painter.numbers {
        let tokens = check.tokens_read.saturating_add(check.tokens_written);
        amounts += &format!("{:.1}k tokens · ", tokens as f32 / 1000.0);
    }

    let destination = wording::destination(check);
    let searches_remotely = check.setup.search.iter().any(|source| source.is_remote());
    let has_left_machine = searches_remotely || !check.hosts.is_empty();
    let destination_style = if has_left_machine { theme.accent } else { theme.muted };

    let room = width.saturating_sub(amounts.len() + destination.len()).max(SHORTEST_MODEL_NAME);
    let model = shorten(short_name(&check.setup.model), room);

    rich(format!(" {model}{amounts}"), theme.muted).and(format!("{destination} "), destination_style).line(width)
}

fn minutes(milliseconds: u64) -> String {
    let seconds = milliseconds / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn clock(painter: Painter<'_>, playback: &Playback) -> Rich {
    let position = playback.position();
    let length = playback.length();
    let share = position as f64 / length.max(1) as f64;
    let gauge_width = if painter.width >= ROOMY { LONG_GAUGE } else { SHORT_GAUGE };
    let times = format!(" {} / {}", minutes(position), minutes(length));
    gauge(share, gauge_width, painter.theme).and(times, painter.theme.muted)
}

fn step_counter(painter: Painter<'_>, playback: &Playback, shown: Option<Step>) -> Rich {
    let title = shown.map_or("The claim".into(), |step| words::step_title(painter.check, step));
    let steps = playback.steps();
    let number = steps.iter().filter(|&&step| Some(step) <= shown).count();
    rich(title, painter.theme.accent).and(format!(" · step {number} of {}", steps.len()), painter.theme.muted)
}

pub fn transport(painter: Painter<'_>, playback: &Playback) -> Rich {
    let theme = painter.theme;
    match playback.mode {
        Mode::Stepping(step) => step_counter(painter, playback, step),
        _ if playback.is_at_end() => Rich::default(),
        Mode::Paused => rich("paused ", theme.warning).join(clock(painter, playback)),
        Mode::Playing if playback.live => rich(format!("{} live", painter.look.spinner()), theme.accent),
        Mode::Playing => rich(format!("replay {}× ", playback.speed), theme.accent).join(clock(painter, playback)),
    }
}
