//! The claim, the strip of stages, the status line, and where the playback stands.

use super::paint::Painter;
use super::playback::{Mode, Playback};
use crate::base::text::shorten;
use crate::report::wording;
use crate::session::{Side, Stage, Status, Step};
use crate::tui::chrome::gauge;
use crate::tui::wrap::{Lines, Rich, bold, rich};

pub fn claim(painter: Painter<'_>) -> Lines {
    let (claim, width) = (bold(&painter.check.claim.text), painter.width);
    let room = width.saturating_sub(claim.width() + 2).clamp(20, 60);
    let provenance =
        rich(shorten(&wording::provenance(&painter.check.claim), room).trim_end_matches(" ·…"), painter.theme.muted);
    if claim.width() + provenance.width() + 2 <= width || provenance.width() == 0 && claim.width() <= width {
        vec![claim.against(&provenance, width)]
    } else if claim.width() <= width {
        vec![claim.line(width), rich(wording::provenance(&painter.check.claim), painter.theme.muted).line(width)]
    } else {
        claim.plain("  ").join(provenance).clip(width, 2)
    }
}

pub fn stages(painter: Painter<'_>) -> ratatui::text::Line<'static> {
    let Painter { check, theme, width, .. } = painter;
    let strip = |brief: bool| {
        let debate = Stage::ALL.map(|stage| {
            (
                if brief && stage == Stage::CrossExamination { "Cross" } else { stage.title() },
                Side::BOTH.map(|side| Step::Turn(stage, side)),
            )
        });
        let stages = [("Evidence", [Step::Evidence; 2])]
            .into_iter()
            .chain(debate)
            .chain([("Synthesis", [Step::Synthesis; 2]), ("Verdict", [Step::Verdict; 2])]);
        stages.fold(Rich::default(), |strip, (title, steps)| {
            let statuses = steps.map(|step| check.status(step));
            let (mark, style) = match statuses {
                [None, None] if check.uncheckable().is_some() => ("–", theme.muted),
                [None, None] => ("○", theme.muted),
                [Some(Status::Done(_)), Some(Status::Done(_))] => ("✓", theme.good),
                [Some(Status::Failed(_)), _] | [_, Some(Status::Failed(_))] => ("✗", theme.bad),
                _ if statuses.contains(&Some(&Status::Stopped)) => ("■", theme.muted),
                _ => ("●", theme.accent),
            };
            let title_style = if mark == "●" { theme.accent.bold() } else { theme.muted };
            let gap = if strip.width() == 0 { "" } else { "  " };
            strip.plain(gap).and(mark, style).and(format!(" {title}"), title_style)
        })
    };
    Some(strip(false)).filter(|full| full.width() <= width).unwrap_or_else(|| strip(true)).line(width)
}

/// The model, the time, the tokens, and where text went. The last matters most, so the model's name is what gets cut.
pub fn status(painter: Painter<'_>, width: usize) -> ratatui::text::Line<'static> {
    let Painter { check, theme, .. } = painter;
    let destination = wording::destination(check);
    let amounts = format!(
        " · {} · {:.1}k tokens · ",
        minutes(painter.position),
        check.tokens_read.saturating_add(check.tokens_written) as f32 / 1000.0
    );
    let room = width.saturating_sub(amounts.len() + destination.len()).max(8);
    let model = shorten(crate::models::catalog::short_name(&check.setup.model), room);
    let has_left =
        !check.hosts.is_empty() || check.setup.search.iter().any(|name| name != crate::session::Setup::LIBRARY);
    rich(format!(" {model}{amounts}"), theme.muted)
        .and(format!("{destination} "), if has_left { theme.accent } else { theme.muted })
        .line(width)
}

fn minutes(milliseconds: u64) -> String {
    format!("{}:{:02}", milliseconds / 60_000, milliseconds / 1000 % 60)
}

pub fn transport(painter: Painter<'_>, playback: &Playback) -> Rich {
    let (theme, position, length) = (painter.theme, playback.position(), playback.length());
    let clock = || {
        let bar = gauge(position as f64 / length.max(1) as f64, if painter.width >= 120 { 16 } else { 8 }, theme);
        bar.and(format!(" {} / {}", minutes(position), minutes(length)), theme.muted)
    };
    match playback.mode {
        Mode::Stepping(step) => {
            let steps = playback.steps();
            let number = steps.iter().filter(|earlier| Some(**earlier) <= step).count();
            rich(step.map_or("The claim".into(), |step| painter.check.title(step)), theme.accent)
                .and(format!(" · step {number} of {}", steps.len()), theme.muted)
        }
        _ if playback.is_at_end() => rich(format!("ended after {}", minutes(length)), theme.muted),
        Mode::Paused => rich("paused ", theme.warning).join(clock()),
        Mode::Playing if playback.live => rich(format!("{} live", painter.look.spinner()), theme.accent),
        Mode::Playing => rich(format!("replay {}× ", playback.speed), theme.accent).join(clock()),
    }
}
