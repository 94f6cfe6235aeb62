//! Reads a scanned page with tesseract, if the user has installed it.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings, render};

use super::glyphs::Glyph;
use super::lines::median;

/// About 300 dots an inch on a page of A4, which is what tesseract reads best.
const LONGER_SIDE_PIXELS: f32 = 3500.0;
/// Of 100. Below this, a word is more likely a smudge or part of a photograph.
const LEAST_CONFIDENCE: f64 = 20.0;
/// The usual confidence from which a page is the right way up.
const READABLE: f64 = 70.0;
const THUMBNAIL_PIXELS: f32 = 200.0;
/// Of 255, and the share of a page that is so light.
const LIGHT: u8 = 170;
const PAPER_SHARE: f32 = 0.9;

/// In shades of grey, a row at a time.
struct Picture {
    width: usize,
    pixels: Vec<u8>,
    /// Pixels to a point.
    scale: f32,
}

impl Picture {
    fn of<'a>(page: &'a Page<'a>, longer_side: f32) -> Self {
        let (width, height) = page.render_dimensions();
        let scale = longer_side / width.max(height);
        let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let drawn =
            render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &settings);
        Self { width: usize::from(drawn.width()).max(1), pixels: drawn.data().iter().map(|it| it.g).collect(), scale }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// A quarter turn clockwise.
    fn turned(&self) -> Self {
        let column = |x: usize| (0..self.height()).rev().map(move |y| self.pixels[y * self.width + x]);
        Self { width: self.height().max(1), pixels: (0..self.width).flat_map(column).collect(), scale: self.scale }
    }

    fn as_pgm(&self) -> Vec<u8> {
        [format!("P5 {} {} 255\n", self.width, self.height()).as_bytes(), &self.pixels].concat()
    }
}

/// A scanned page is nearly all light, and a photograph is not.
pub fn looks_like_paper<'a>(page: &'a Page<'a>) -> bool {
    let pixels = Picture::of(page, THUMBNAIL_PIXELS).pixels;
    pixels.iter().filter(|&&shade| shade >= LIGHT).count() as f32 >= PAPER_SHARE * pixels.len() as f32
}

/// The page's words, each as one glyph. One that went through the scanner the wrong way is turned until it reads.
pub fn read<'a>(page: &'a Page<'a>) -> Result<Vec<Glyph>> {
    let mut picture = Picture::of(page, LONGER_SIDE_PIXELS);
    let mut best = (String::new(), -1.0);
    for _ in 0..4 {
        let table = tesseract(&picture)?;
        let confidence = usual_confidence(&table);
        if confidence.unwrap_or(0.0) > best.1 {
            best = (table, confidence.unwrap_or(0.0));
        }
        if confidence.is_none_or(|confidence| confidence >= READABLE) {
            break;
        }
        picture = picture.turned();
    }
    Ok(glyphs(&best.0, picture.scale.into()))
}

/// `None` if it found no word. It can read a page on its side, but then gives each word a box that is on its side too.
fn usual_confidence(table: &str) -> Option<f64> {
    let confidence = |row: &str| match row.split('\t').collect::<Vec<_>>()[..] {
        ["5", .., width, height, confidence, word] if word.trim().chars().count() > 2 => {
            let is_level = width.parse::<u32>().ok()? >= height.parse().ok()?;
            if is_level { confidence.parse().ok() } else { Some(0.0) }
        }
        _ => None,
    };
    let confidences: Vec<f64> = table.lines().filter_map(confidence).collect();
    (!confidences.is_empty()).then(|| median(confidences.into_iter()))
}

fn tesseract(picture: &Picture) -> Result<String> {
    let mut command = Command::new("tesseract");
    command.args(["stdin", "stdout", "tsv"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Its threads only wait for each other, and on a busy machine for minutes.
    let mut child = match command.env("OMP_THREAD_LIMIT", "1").spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("Install tesseract, and crossexam will read it"),
        started => started.context("tesseract could not be started. Install it again")?,
    };
    let sent = child.stdin.take().context("tesseract takes no input")?.write_all(&picture.as_pgm());
    let output = child.wait_with_output()?;
    ensure!(sent.is_ok() && output.status.success(), "tesseract could not read it. Check that it has its English data");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Each row of `table` is a level, five numbers of order, a box, a confidence and a word. Level 4 is a line.
fn glyphs(table: &str, scale: f64) -> Vec<Glyph> {
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split('\t').collect()).collect();
    let number = |row: &[&str], column: usize| row.get(column).and_then(|cell| cell.parse().ok()).unwrap_or(0.0_f64);
    let usual_height = median(rows.iter().filter(|row| row[0] == "4").map(|row| number(row, 9)));

    let mut glyphs = Vec::new();
    let (mut baseline, mut size) = (0.0, 1.0);
    for row in &rows {
        let [left, top, width, height] = [6, 7, 8, 9].map(|column| number(row, column));
        if row[0] == "4" {
            // A line's height depends on its letters, so only a far greater one is another size.
            size = if height > 1.4 * usual_height { height } else { usual_height }.max(1.0) / scale;
            baseline = (top + height / 2.0) / scale;
        } else if let Some(word) = row.get(11).filter(|_| row[0] == "5" && number(row, 10) >= LEAST_CONFIDENCE) {
            let (left, right) = (left / scale, (left + width) / scale);
            let glyph = Glyph { text: (*word).into(), left, right, baseline, size, direction: 0 };
            glyphs.extend([glyph.clone(), Glyph { text: " ".into(), left: right, ..glyph }]);
        }
    }
    glyphs
}
