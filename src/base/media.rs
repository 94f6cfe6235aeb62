//! Screenshots, photos and short videos, as frames for a vision model.

use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};

use crate::base::text::{is_among, pattern};

const PICTURES: &str = "png jpg jpeg webp gif";
const VIDEOS: &str = "mp4 mov m4v webm mkv avi";
const MAX_FILES: usize = 4;
const MAX_VIDEO_SECONDS: f64 = 300.0;
const VIDEO_FRAMES: u32 = 6;
/// Enough for the small print of a phone's screenshot.
const LONGEST_SIDE: u32 = 1568;
const BROKEN: &str = "Give a whole PNG, JPEG, WebP or GIF picture, or a video";

fn has_extension(path: &Path, list: &str) -> bool {
    is_among(&crate::base::storage::extension(path), list)
}

pub fn is_media(path: &Path) -> bool {
    has_extension(path, PICTURES) || has_extension(path, VIDEOS)
}

/// Data URLs. Each is encoded afresh, so no file's metadata, such as where a photo was taken, leaves the machine.
pub fn frames(paths: &[PathBuf]) -> Result<Vec<Arc<str>>> {
    ensure!(paths.len() <= MAX_FILES, "a claim takes at most {MAX_FILES} media files. Leave some out");
    let read = |path: &PathBuf| of_file(path).with_context(|| format!("could not read the media {}", path.display()));
    Ok(paths.iter().map(read).collect::<Result<Vec<_>>>()?.concat())
}

fn of_file(path: &Path) -> Result<Vec<Arc<str>>> {
    ensure!(path.is_file(), "there is no such file. Check the path");
    let reader = ImageReader::new(std::io::BufReader::new(std::fs::File::open(path)?)).with_guessed_format()?;
    if reader.format().is_none() {
        ensure!(has_extension(path, VIDEOS), "it is no picture, and is not named as a video ({VIDEOS}). {BROKEN}");
        return of_video(path);
    }
    let decode = || {
        let mut decoder = reader.into_decoder()?;
        image::Limits::default().reserve(decoder.total_bytes())?;
        let orientation = decoder.orientation()?;
        DynamicImage::from_decoder(decoder).map(|picture| (picture, orientation))
    };
    let (mut picture, orientation) =
        decode().map_err(|error| anyhow::anyhow!("the picture is damaged or too large ({error}). {BROKEN}"))?;
    picture.apply_orientation(orientation);
    Ok(vec![data_url(picture)?])
}

fn data_url(mut picture: DynamicImage) -> Result<Arc<str>> {
    if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.resize(LONGEST_SIDE, LONGEST_SIDE, image::imageops::Triangle);
    }
    // Black text on a clear ground would otherwise become black on black.
    let mut page = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([255; 4]));
    image::imageops::overlay(&mut page, &picture, 0, 0);
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 88).encode_image(&DynamicImage::from(page).into_rgb8())?;
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(bytes)).into())
}

/// Only plain video formats are opened: a playlist under a video's name could make ffmpeg read other files, or the network.
fn ffmpeg(path: &Path, seconds: f64, output: &[&str]) -> Result<Output> {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi"]);
    command.args(["-ss", &format!("{seconds:.3}"), "-i"]).arg(std::path::absolute(path)?).args(output);
    match command.stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("reading a video needs ffmpeg, which is not installed. Install it, or give a screenshot")
        }
        output => output.context("ffmpeg could not be run"),
    }
}

fn of_video(path: &Path) -> Result<Vec<Arc<str>>> {
    // A browser's recording does not state its length, so the stream is run through.
    let limit = (MAX_VIDEO_SECONDS + 5.0).to_string();
    let report = ffmpeg(path, 0.0, &["-t", &limit, "-map", "0:v:0", "-c", "copy", "-f", "null", "-"])?.stderr;
    let length = pattern(r"time=(\d+):(\d+):([\d.]+)")
        .captures_iter(&String::from_utf8_lossy(&report))
        .last()
        .map(|time| time.extract::<3>().1.iter().fold(0.0, |sum, part| sum * 60.0 + part.parse().unwrap_or(0.0)));
    let length: f64 = length.with_context(|| format!("ffmpeg finds no video in it. {BROKEN}"))?;
    ensure!(
        length <= MAX_VIDEO_SECONDS,
        "the video is over {MAX_VIDEO_SECONDS} seconds long. Cut it to the part that makes the claim"
    );
    let mut frames = Vec::new();
    for index in 0..VIDEO_FRAMES {
        let at = length * (f64::from(index) + 0.5) / f64::from(VIDEO_FRAMES);
        let png = ffmpeg(path, at, &["-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-"])?.stdout;
        frames.extend(image::load(Cursor::new(png), image::ImageFormat::Png).ok().map(data_url).transpose()?);
    }
    frames.dedup();
    ensure!(!frames.is_empty(), "ffmpeg could decode no frame of it. {BROKEN}");
    Ok(frames)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_clear_picture_is_sent_small_and_on_white_and_a_cut_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shot.png");
        RgbaImage::new(2 * LONGEST_SIDE, 20).save(&path).unwrap();
        let url = frames(std::slice::from_ref(&path)).unwrap().remove(0);
        let sent = image::load_from_memory(&BASE64_STANDARD.decode(url.split_once(',').unwrap().1).unwrap()).unwrap();
        assert_eq!((sent.width(), sent.to_rgb8().get_pixel(0, 0).0), (LONGEST_SIDE, [255; 3]));

        std::fs::write(&path, &std::fs::read(&path).unwrap()[..60]).unwrap();
        assert!(format!("{:#}", frames(&[path]).unwrap_err()).contains("damaged"));
    }
}
