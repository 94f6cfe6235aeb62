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

/// The page's words, each as one glyph.
pub fn read<'a>(page: &'a Page<'a>) -> Result<Vec<Glyph>> {
    let mut command = Command::new("tesseract");
    command.args(["stdin", "stdout", "tsv"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Its threads only wait for each other, and on a busy machine for minutes.
    let mut child = match command.env("OMP_THREAD_LIMIT", "1").spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("Install tesseract, and crossexam will read it"),
        started => started.context("tesseract could not be started. Install it again")?,
    };
    let (width, height) = page.render_dimensions();
    let scale = LONGER_SIDE_PIXELS / width.max(height);
    let sent = child.stdin.take().context("tesseract takes no input")?.write_all(&picture(page, scale));
    let output = child.wait_with_output()?;
    ensure!(sent.is_ok() && output.status.success(), "tesseract could not read it. Check that it has its English data");
    Ok(glyphs(&String::from_utf8_lossy(&output.stdout), scale.into()))
}

/// In shades of grey, as a PGM file.
fn picture<'a>(page: &'a Page<'a>, scale: f32) -> Vec<u8> {
    let settings = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixels =
        render(page, &RenderCache::new(), &InterpreterSettings::default(), &RenderSettings::default(), &settings);
    let mut file = format!("P5 {} {} 255\n", pixels.width(), pixels.height()).into_bytes();
    file.extend(pixels.data().iter().map(|pixel| pixel.g));
    file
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
