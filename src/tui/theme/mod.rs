//! Styles by meaning. No meaning is carried by colour alone, so the screen also works under NO_COLOR.

mod palette;
mod surroundings;

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use ratatui::style::Style;
use terminal_colorsaurus::{QueryOptions, ThemeMode};

use self::palette::{Palette, Rgb};
pub use self::surroundings::Depth;
use crate::base::bundled;
use crate::base::environment::environment;
use crate::session::{Label, Side};

/// How long a terminal has to say whether it is dark or light.
const QUERY_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub depth: Depth,
    pub base: Style,
    pub muted: Style,
    pub border: Style,
    pub accent: Style,
    pub warning: Style,
    pub good: Style,
    pub bad: Style,
    proponent: Style,
    opponent: Style,
    highlight_true: Style,
    highlight_false: Style,
    highlight_slight: Style,
}

impl Theme {
    /// Without a name, the terminal is asked whether it is dark or light, and keeps its own background.
    pub fn choose(name: Option<&str>, config_folder: &Path) -> Result<Self> {
        let depth = Depth::of(environment("TERM").as_deref(), environment("COLORTERM").as_deref());
        let no_colour = environment("NO_COLOR").is_some();

        if let Some(name) = name.filter(|&name| name != "auto") {
            // A mistake in a named theme is reported even when its colours are not wanted.
            let theme = Self::load(name, config_folder, depth)?;
            return Ok(if no_colour { Self::colourless() } else { theme });
        }
        if no_colour {
            return Ok(Self::colourless());
        }

        let name = if terminal_is_light() { "light" } else { "dark" };
        let theme = Self::load(name, config_folder, depth)?;
        Ok(Self { base: Style::new(), ..theme })
    }

    pub fn load(name: &str, config_folder: &Path, depth: Depth) -> Result<Self> {
        // A bundled theme is found under either spelling.
        let british = name.replace("color", "colour");
        let name = if is_bundled(&british) { british.as_str() } else { name };

        let file = format!("themes/{name}.yaml");
        let users_own = config_folder.join(&file);
        if !is_bundled(name) && !users_own.exists() {
            let choices = bundled_names().join(", ");
            bail!("there is no theme \"{name}\". Choose auto, {choices}, or write {}", users_own.display());
        }

        let palette: Palette = bundled::yaml(config_folder, &file, |_| Ok(()))?;
        Ok(Self::of_palette(&palette, depth))
    }

    fn of_palette(palette: &Palette, depth: Depth) -> Self {
        let is_dark = palette.background.is_dark();
        let ink = |rgb: Rgb| Style::new().fg(rgb.colour(depth, is_dark));
        let ground = |rgb: Rgb| Style::new().bg(rgb.colour(depth, is_dark));
        // None of the sixteen colours is faint enough to stand behind text.
        let tint = |rgb: Rgb| if depth == Depth::Sixteen { Style::new().underlined() } else { ground(rgb) };
        Self {
            depth,
            base: ink(palette.text).patch(ground(palette.background)),
            muted: ink(palette.muted),
            border: ink(palette.border),
            accent: ink(palette.accent),
            warning: ink(palette.warning),
            good: ink(palette.for_true),
            bad: ink(palette.for_false),
            proponent: ink(palette.proponent),
            opponent: ink(palette.opponent),
            highlight_true: tint(palette.highlight_true),
            highlight_false: tint(palette.highlight_false),
            highlight_slight: tint(palette.highlight_slight),
        }
    }

    pub fn colourless() -> Self {
        let plain = Style::new();
        Self {
            muted: plain.dim(),
            border: plain.dim(),
            accent: plain.bold(),
            warning: plain.bold(),
            highlight_true: plain.underlined(),
            highlight_false: plain.underlined(),
            highlight_slight: plain.underlined(),
            ..Self::default()
        }
    }

    pub fn side(&self, side: Side) -> Style {
        match side {
            Side::Proponent => self.proponent,
            Side::Opponent => self.opponent,
        }
    }

    pub fn label(&self, label: Label) -> Style {
        match label.truth() {
            Some(true) => self.good,
            Some(false) => self.bad,
            None => self.warning,
        }
    }

    /// `None` is for a sentence of little effect.
    pub fn highlight(&self, toward: Option<Label>) -> Style {
        match toward {
            Some(Label::True) => self.highlight_true,
            Some(_) => self.highlight_false,
            None => self.highlight_slight,
        }
    }
}

fn is_bundled(name: &str) -> bool {
    bundled::THEMES.contains(format!("{name}.yaml"))
}

fn bundled_names() -> Vec<&'static str> {
    bundled::THEMES.files().filter_map(|file| file.path().file_stem()?.to_str()).collect()
}

fn terminal_is_light() -> bool {
    let mut options = QueryOptions::default();
    options.timeout = QUERY_TIMEOUT;
    match terminal_colorsaurus::theme_mode(options) {
        Ok(mode) => mode == ThemeMode::Light,
        Err(_) => surroundings::is_light(environment("COLORFGBG").as_deref()),
    }
}
