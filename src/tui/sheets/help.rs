//! The sheet of keys: under headings, and in two columns where they fit.

use strum::IntoEnumIterator;

use crate::tui::keys::{Binding, Group, SUSPEND};
use crate::tui::theme::Theme;
use crate::tui::wrap::{Lines, Rich, bold, rich, side_by_side, spaced};

const KEY_WIDTH: usize = 10;
const GUTTER: usize = 2;

/// Each heading that has any keys, with its rows.
fn groups(bindings: &[Binding], theme: &Theme) -> Vec<Vec<Rich>> {
    let suspend = cfg!(unix).then_some(&SUSPEND);
    let mut groups = Vec::new();
    for group in Group::iter() {
        let own = bindings.iter().chain(suspend).filter(|binding| binding.group == group);
        let row = |binding: &Binding| rich(format!("{:KEY_WIDTH$}", binding.label), theme.accent).plain(binding.help);
        let rows: Vec<Rich> = [bold(group.to_string())].into_iter().chain(own.map(row)).collect();
        if rows.len() > 1 {
            groups.push(rows);
        }
    }
    groups
}

fn column(groups: &[Vec<Rich>], width: usize) -> Lines {
    spaced(groups.iter().map(|rows| rows.iter().map(|row| row.line(width)).collect()))
}

pub fn lines(bindings: &[Binding], width: usize, theme: &Theme) -> Lines {
    let groups = groups(bindings, theme);
    let half = width.saturating_sub(GUTTER) / 2;
    if groups.iter().flatten().any(|row| row.width() > half) {
        return column(&groups, width);
    }

    let split_at = |place: usize| {
        let (left, right) = groups.split_at(place);
        side_by_side([column(left, half), column(right, half)], half + GUTTER)
    };
    (1..=groups.len()).map(split_at).min_by_key(Vec::len).unwrap_or_default()
}
