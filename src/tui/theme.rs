//! Styles by meaning. No meaning is carried by colour alone, so the screen also works under NO_COLOR.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use ratatui::style::{Color, Style};
use serde::Deserialize;
use terminal_colorsaurus::{QueryOptions, ThemeMode};

use crate::base::bundled;
use crate::base::environment::environment;
use crate::session::{Label, Side};

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Rgb([u8; 3]);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let value = text
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6)
            .and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, rgb @ ..] = value.ok_or_else(|| format!("\"{text}\" is not a colour like \"#7fc8f0\""))?.to_be_bytes();
        Ok(Self(rgb))
    }
}

impl Rgb {
    /// The nearest of the 256 colours that nearly every terminal has.
    fn indexed(self) -> Color {
        const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        let palette = |index: u8| match usize::from(index - 16) {
            cube @ ..216 => [LEVELS[cube / 36], LEVELS[cube / 6 % 6], LEVELS[cube % 6]],
            _ => [8 + 10 * (index - 232); 3],
        };
        // A tint must stay a tint: dark greens and reds are otherwise nearest to grey.
        let spread = |rgb: [u8; 3]| rgb.iter().max().zip(rgb.iter().min()).map_or(0, |(most, least)| most - least);
        let candidates = (16..=255).filter(|&index| spread(self.0) < 36 || spread(palette(index)) > 0);
        let distance =
            |&index: &u8| palette(index).iter().zip(self.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
        Color::Indexed(candidates.min_by_key(distance).unwrap_or(16))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Palette {
    background: Rgb,
    text: Rgb,
    muted: Rgb,
    border: Rgb,
    accent: Rgb,
    proponent: Rgb,
    opponent: Rgb,
    for_true: Rgb,
    for_false: Rgb,
    warning: Rgb,
    highlight_true: Rgb,
    highlight_false: Rgb,
    highlight_slight: Rgb,
}

#[derive(Clone, Debug, Default)]
pub struct Theme {
    pub base: Style,
    pub muted: Style,
    pub border: Style,
    pub accent: Style,
    pub warning: Style,
    pub good: Style,
    pub bad: Style,
    sides: [Style; 2],
    /// Toward true, toward false, and of little effect.
    highlights: [Style; 3],
}

impl Theme {
    /// Without a name, the terminal is asked whether it is dark or light, and keeps its own background.
    pub fn choose(name: Option<&str>, config_folder: &Path) -> Result<Self> {
        let name = name.filter(|name| *name != "auto");
        let true_colour = environment("COLORTERM").is_some_and(|kind| ["truecolor", "24bit"].contains(&kind.as_str()));
        match name {
            Some(name) => Self::load(name, config_folder, true_colour)
                .map(|theme| if environment("NO_COLOR").is_some() { Self::colourless() } else { theme }),
            None if environment("NO_COLOR").is_some() => Ok(Self::colourless()),
            None => Ok(Self {
                base: Style::new(),
                ..Self::load(if terminal_is_light() { "light" } else { "dark" }, config_folder, true_colour)?
            }),
        }
    }

    pub fn load(name: &str, config_folder: &Path, true_colour: bool) -> Result<Self> {
        let name = &if bundled::THEMES.contains(format!("{}.yaml", name.replace("color", "colour"))) {
            name.replace("color", "colour")
        } else {
            name.into()
        };
        let file = format!("themes/{name}.yaml");
        let exists = bundled::THEMES.contains(format!("{name}.yaml")) || config_folder.join(&file).exists();
        ensure!(
            exists,
            "there is no theme \"{name}\". Choose auto, {}, or write {}",
            bundled::THEMES.files().filter_map(|file| file.path().file_stem()?.to_str()).collect::<Vec<_>>().join(", "),
            config_folder.join(&file).display()
        );
        let palette: Palette = bundled::yaml(config_folder, &file, |_| Ok(()))?;
        let colour = |rgb: Rgb| if true_colour { Color::Rgb(rgb.0[0], rgb.0[1], rgb.0[2]) } else { rgb.indexed() };
        let ink = |rgb: Rgb| Style::new().fg(colour(rgb));
        Ok(Self {
            base: ink(palette.text).bg(colour(palette.background)),
            muted: ink(palette.muted),
            border: ink(palette.border),
            accent: ink(palette.accent),
            warning: ink(palette.warning),
            good: ink(palette.for_true),
            bad: ink(palette.for_false),
            sides: [ink(palette.proponent), ink(palette.opponent)],
            highlights: [palette.highlight_true, palette.highlight_false, palette.highlight_slight]
                .map(|rgb| Style::new().bg(colour(rgb))),
        })
    }

    pub fn colourless() -> Self {
        let plain = Style::new();
        Self {
            muted: plain.dim(),
            border: plain.dim(),
            accent: plain.bold(),
            warning: plain.bold(),
            highlights: [plain.underlined(); 3],
            ..Self::default()
        }
    }

    pub fn side(&self, side: Side) -> Style {
        self.sides[side as usize]
    }

    pub fn label(&self, label: Label) -> Style {
        label.truth().map_or(self.warning, |is_true| if is_true { self.good } else { self.bad })
    }

    pub fn highlight(&self, toward: Option<Label>) -> Style {
        self.highlights[toward.map_or(2, |label| usize::from(label != Label::True))]
    }
}

fn terminal_is_light() -> bool {
    let mut options = QueryOptions::default();
    options.timeout = Duration::from_millis(500);
    matches!(terminal_colorsaurus::theme_mode(options), Ok(ThemeMode::Light))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(Rgb(rgb): Rgb) -> f32 {
        let linear = rgb.map(|value| ((f32::from(value) / 255.0 + 0.055) / 1.055).powf(2.4));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    }

    #[test]
    fn every_themes_text_meets_the_wcag_contrast_that_it_promises() {
        for file in bundled::THEMES.files() {
            let palette: Palette = serde_yaml::from_slice(file.contents()).unwrap();
            let least = if file.path().to_string_lossy().starts_with("high-contrast") { 7.0 } else { 4.5 };
            let Palette { text, muted, accent, proponent, opponent, for_true, for_false, warning, .. } = palette;
            let inks = [text, muted, accent, proponent, opponent, for_true, for_false, warning]
                .map(|ink| (ink, palette.background));
            let tints =
                [palette.highlight_true, palette.highlight_false, palette.highlight_slight].map(|tint| (text, tint));
            for (ink, ground) in inks.into_iter().chain(tints) {
                let ratio = (luminance(ink) + 0.05) / (luminance(ground) + 0.05);
                assert!(ratio.max(1.0 / ratio) >= least, "{:?} on {:?} in {:?}", ink.0, ground.0, file.path());
            }
        }
    }
}
