//! What the environment says of the terminal: how many colours it has, and whether it is light.

/// Terminals that have only the sixteen colours, unless their name says more.
const PLAIN_TERMINALS: [&str; 12] =
    ["ansi", "cons25", "cygwin", "dumb", "eterm", "linux", "pcansi", "putty", "rxvt", "screen", "tmux", "xterm"];
/// After a plain terminal's name, these promise no more colours. Others do, as in `xterm-kitty`.
const PLAIN_VARIANTS: [&str; 6] = ["color", "16color", "8color", "88color", "unicode", "basic"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Depth {
    Sixteen,
    Indexed,
    #[default]
    True,
}

impl Depth {
    pub fn of(term: Option<&str>, colorterm: Option<&str>) -> Self {
        let term = term.unwrap_or_default().to_lowercase();
        if matches!(colorterm, Some("truecolor" | "24bit")) || term.ends_with("-direct") {
            return Self::True;
        }
        let mut parts = term.split(['-', '.']);
        let family = parts.next().unwrap_or_default();
        let is_plain = PLAIN_TERMINALS.contains(&family) && parts.all(|part| PLAIN_VARIANTS.contains(&part));
        if is_plain || family.starts_with("vt") && family != "vte" || term.ends_with("-16color") {
            Self::Sixteen
        } else {
            Self::Indexed
        }
    }
}

/// `COLORFGBG` ends in the background's number among the sixteen colours, as in `0;15` or `0;default;15`.
pub fn is_light(colorfgbg: Option<&str>) -> bool {
    let background = colorfgbg.and_then(|colours| colours.rsplit(';').next()?.trim().parse::<u8>().ok());
    matches!(background, Some(7 | 9..=15))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_no_more_colours_than_its_name_promises() {
        for term in ["linux", "xterm", "xterm-16color", "screen", "vt220", "rxvt-unicode", "konsole-16color"] {
            assert_eq!(Depth::of(Some(term), None), Depth::Sixteen, "{term}");
        }
        for term in ["xterm-256color", "screen.xterm-256color", "xterm-kitty", "alacritty", "vte-256color"] {
            assert_eq!(Depth::of(Some(term), None), Depth::Indexed, "{term}");
        }
        // Windows names no terminal.
        assert_eq!(Depth::of(None, None), Depth::Indexed);
        assert_eq!(Depth::of(Some("xterm"), Some("truecolor")), Depth::True);
    }

    #[test]
    fn colorfgbg_is_read_by_its_last_number() {
        assert!(["0;15", "0;default;15", "0;7"].into_iter().all(|colours| is_light(Some(colours))));
        assert!(!["15;0", "7;8", "0;default", ""].into_iter().any(|colours| is_light(Some(colours))));
    }
}
