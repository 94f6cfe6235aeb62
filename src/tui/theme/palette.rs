//! A theme's file: its colours, and the nearest that a terminal without true colour has.

use ratatui::style::Color;
use serde::Deserialize;

use super::Depth;

/// The 256 colours are the terminal's own 16, a cube of six levels each of red, green and blue, and a ramp of greys.
const FIRST_IN_CUBE: u8 = 16;
const FIRST_GREY: u8 = 232;
const CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// A colour whose channels lie this far apart is a tint, and no grey.
const TINTED: u8 = 36;
/// Among the sixteen colours, those from here on are the bright ones.
const FIRST_BRIGHT: u8 = 8;
const YELLOW: u8 = 3;
const BLUE: u8 = 4;
const MAGENTA: u8 = 5;
const CYAN: u8 = 6;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Rgb([u8; 3]);

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or_default();
        let mut channels = [0; 3];
        match hex::decode_to_slice(digits, &mut channels) {
            Ok(()) => Ok(Self(channels)),
            Err(_) => Err(format!("\"{text}\" is not a colour like \"#7fc8f0\"")),
        }
    }
}

impl Rgb {
    pub fn colour(self, depth: Depth, on_dark: bool) -> Color {
        let [red, green, blue] = self.0;
        match depth {
            Depth::True => Color::Rgb(red, green, blue),
            Depth::Indexed => Color::Indexed(self.nearest_index()),
            Depth::Sixteen => Color::Indexed(self.among_sixteen(on_dark)),
        }
    }

    fn lightness(self) -> u8 {
        (self.0.into_iter().map(u16::from).sum::<u16>() / 3) as u8
    }

    pub fn is_dark(self) -> bool {
        self.lightness() < 128
    }

    /// Each terminal has its own shades of them, so only the hue is kept, in whichever brightness can be read.
    fn among_sixteen(self, on_dark: bool) -> u8 {
        if self.spread() < TINTED {
            return match self.lightness() {
                ..48 => 0,
                48..128 => FIRST_BRIGHT,
                128..200 if on_dark => 7,
                128..200 => FIRST_BRIGHT,
                200.. => FIRST_BRIGHT + 7,
            };
        }
        // Their numbers have a bit each for red, green and blue. One is on if it is nearer the most than the least.
        let least = self.0.into_iter().min().unwrap_or(0);
        let is_on = |channel: u8| channel - least > self.spread() / 2;
        let [red, green, blue] = self.0.map(|channel| u8::from(is_on(channel)));
        let hue = red | green << 1 | blue << 2;
        match hue {
            _ if on_dark => FIRST_BRIGHT + hue,
            // Most terminals' yellow and cyan are too pale to read on white.
            YELLOW => MAGENTA,
            CYAN => BLUE,
            _ => hue,
        }
    }

    fn of_index(index: u8) -> Self {
        if index >= FIRST_GREY {
            let grey = 8 + 10 * (index - FIRST_GREY);
            return Self([grey; 3]);
        }
        let place = usize::from(index - FIRST_IN_CUBE);
        let levels = [place / 36, place / 6 % 6, place % 6];
        Self(levels.map(|level| CUBE_LEVELS[level]))
    }

    /// How far it is from being grey.
    fn spread(self) -> u8 {
        let [red, green, blue] = self.0;
        let most = red.max(green).max(blue);
        let least = red.min(green).min(blue);
        most - least
    }

    fn squared_distance(self, other: Self) -> u32 {
        let channels = self.0.into_iter().zip(other.0);
        channels.map(|(ours, theirs)| u32::from(ours.abs_diff(theirs)).pow(2)).sum()
    }

    /// The nearest of the 256 colours that nearly every terminal has.
    fn nearest_index(self) -> u8 {
        // A tint must stay a tint: dark greens and reds are otherwise nearest to grey.
        let may_be_grey = self.spread() < TINTED;
        let candidates = (FIRST_IN_CUBE..=u8::MAX).filter(|&index| may_be_grey || Self::of_index(index).spread() > 0);
        let nearest = candidates.min_by_key(|&index| self.squared_distance(Self::of_index(index)));
        nearest.unwrap_or(FIRST_IN_CUBE)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    pub background: Rgb,
    pub text: Rgb,
    pub muted: Rgb,
    pub border: Rgb,
    pub accent: Rgb,
    pub proponent: Rgb,
    pub opponent: Rgb,
    pub for_true: Rgb,
    pub for_false: Rgb,
    pub warning: Rgb,
    pub highlight_true: Rgb,
    pub highlight_false: Rgb,
    pub highlight_slight: Rgb,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bundled;

    /// WCAG's ratios for its levels AA and AAA.
    const ORDINARY_CONTRAST: f32 = 4.5;
    const HIGH_CONTRAST: f32 = 7.0;

    fn luminance(Rgb(channels): Rgb) -> f32 {
        let linear = |channel: u8| ((f32::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
        let [red, green, blue] = channels.map(linear);
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    fn contrast(one: Rgb, other: Rgb) -> f32 {
        let ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
        ratio.max(1.0 / ratio)
    }

    #[test]
    fn in_sixteen_colours_every_theme_can_be_read_and_tells_true_from_false() {
        for file in bundled::THEMES.files() {
            let palette: Palette = serde_yaml::from_slice(file.contents()).unwrap();
            let index = |rgb: Rgb| rgb.among_sixteen(palette.background.is_dark());
            let Palette { text, muted, border, accent, proponent, opponent, for_true, for_false, warning, .. } =
                palette;
            for ink in [text, muted, border, accent, proponent, opponent, for_true, for_false, warning] {
                assert!(index(ink) < 16 && index(ink) != index(palette.background), "{ink:?} in {:?}", file.path());
            }
            assert_ne!(index(for_true), index(for_false), "{:?}", file.path());
        }
    }

    #[test]
    fn every_themes_text_meets_the_wcag_contrast_that_it_promises() {
        for file in bundled::THEMES.files() {
            let palette: Palette = serde_yaml::from_slice(file.contents()).unwrap();
            let name = file.path().to_string_lossy();
            let least = if name.starts_with("high-contrast") { HIGH_CONTRAST } else { ORDINARY_CONTRAST };

            let Palette { text, muted, accent, proponent, opponent, for_true, for_false, warning, .. } = palette;
            for ink in [text, muted, accent, proponent, opponent, for_true, for_false, warning] {
                assert!(contrast(ink, palette.background) >= least, "{ink:?} on the background in {name}");
            }
            for tint in [palette.highlight_true, palette.highlight_false, palette.highlight_slight] {
                assert!(contrast(text, tint) >= least, "the text on {tint:?} in {name}");
            }
        }
    }
}
