//! Screenshots, photos and short videos, as frames for a vision model.

use std::fs::File;
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, Limits, Rgba, RgbaImage, imageops};

use super::log::Logged;
use super::storage::extension;
use super::text::{is_among, pattern};

const PICTURES: &str = "png jpg jpeg webp gif";
const VIDEOS: &str = "mp4 mov m4v webm mkv avi";
const MAX_FILES: usize = 4;
const MAX_VIDEO_SECONDS: f64 = 300.0;
/// How far past the limit a video is run, to see that it is over.
const OVERRUN_SECONDS: f64 = 5.0;
const VIDEO_FRAMES: u32 = 6;
/// Enough for the small print of a phone's screenshot.
const LONGEST_SIDE: u32 = 1568;
const JPEG_QUALITY: u8 = 88;
const WHITE: Rgba<u8> = Rgba([255; 4]);
const BROKEN: &str = "Give a whole PNG, JPEG, WebP or GIF picture, or a video";

fn has_extension(path: &Path, list: &str) -> bool {
    is_among(&extension(path), list)
}

pub fn is_media(path: &Path) -> bool {
    has_extension(path, PICTURES) || has_extension(path, VIDEOS)
}

/// Data URLs. Each is encoded afresh, so no file's metadata, such as where a photo was taken, leaves the machine.
pub fn frames(paths: &[PathBuf]) -> Result<Vec<Arc<str>>> {
    ensure!(paths.len() <= MAX_FILES, "a claim takes at most {MAX_FILES} media files. Leave some out");
    let mut frames = Vec::new();
    for path in paths {
        frames.extend(of_file(path).with_context(|| format!("could not read the media {}", path.display()))?);
    }
    Ok(frames)
}

fn of_file(path: &Path) -> Result<Vec<Arc<str>>> {
    ensure!(path.is_file(), "there is no such file. Check the path");
    let reader = ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?;
    if reader.format().is_none() {
        ensure!(has_extension(path, VIDEOS), "it is no picture, and is not named as a video ({VIDEOS}). {BROKEN}");
        return of_video(path);
    }
    let picture =
        upright(reader).map_err(|error| anyhow!("the picture is damaged or too large ({error}). {BROKEN}"))?;
    Ok(vec![data_url(picture)?])
}

/// The picture, turned as the camera was held.
fn upright(reader: ImageReader<BufReader<File>>) -> ImageResult<DynamicImage> {
    let mut decoder = reader.into_decoder()?;
    Limits::default().reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn data_url(mut picture: DynamicImage) -> Result<Arc<str>> {
    if picture.width().max(picture.height()) > LONGEST_SIDE {
        picture = picture.resize(LONGEST_SIDE, LONGEST_SIDE, imageops::Triangle);
    }
    // Black text on a clear ground would otherwise become black on black.
    let mut page = RgbaImage::from_pixel(picture.width(), picture.height(), WHITE);
    imageops::overlay(&mut page, &picture, 0, 0);
    let opaque = DynamicImage::from(page).into_rgb8();
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&opaque)?;
    Ok(format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(bytes)).into())
}

/// Only plain video formats are opened: a playlist under a video's name could make ffmpeg read other files, or the
/// network.
fn ffmpeg(path: &Path, seconds: f64, output: &[&str]) -> Result<Output> {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi"]);
    command.args(["-ss", &format!("{seconds:.3}"), "-i"]).arg(absolute(path)?);
    command.args(output);
    match command.stdin(Stdio::null()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            bail!("reading a video needs ffmpeg, which is not installed. Install it, or give a screenshot")
        }
        output => output.context("ffmpeg could not be run"),
    }
}

/// In seconds. A browser's recording does not state its length, so the stream is run through.
fn video_length(path: &Path) -> Result<f64> {
    let limit = (MAX_VIDEO_SECONDS + OVERRUN_SECONDS).to_string();
    let run = ffmpeg(path, 0.0, &["-t", &limit, "-map", "0:v:0", "-c", "copy", "-f", "null", "-"])?;
    let report = String::from_utf8_lossy(&run.stderr);
    let last_time = pattern(r"time=(\d+):(\d+):([\d.]+)").captures_iter(&report).last();
    let last_time = last_time.with_context(|| format!("ffmpeg finds no video in it. {BROKEN}"))?;
    let (_, parts) = last_time.extract();
    let [hours, minutes, seconds] = parts.map(|part| part.parse::<f64>().unwrap_or(0.0));
    Ok((hours * 60.0 + minutes) * 60.0 + seconds)
}

fn of_video(path: &Path) -> Result<Vec<Arc<str>>> {
    let length = video_length(path)?;
    ensure!(
        length <= MAX_VIDEO_SECONDS,
        "the video is over {MAX_VIDEO_SECONDS} seconds long. Cut it to the part that makes the claim"
    );
    let mut frames = Vec::new();
    for index in 0..VIDEO_FRAMES {
        let at = length * (f64::from(index) + 0.5) / f64::from(VIDEO_FRAMES);
        let png = ffmpeg(path, at, &["-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-"])?.stdout;
        if let Some(frame) = image::load_from_memory_with_format(&png, ImageFormat::Png).or_log("decode a frame") {
            frames.push(data_url(frame)?);
        }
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
        let (_, encoded) = url.split_once(',').unwrap();
        let sent = image::load_from_memory(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap();
        assert_eq!(sent.width(), LONGEST_SIDE);
        assert_eq!(sent.to_rgb8().get_pixel(0, 0).0, [255; 3]);

        let whole = std::fs::read(&path).unwrap();
        std::fs::write(&path, &whole[..60]).unwrap();
        let error = frames(&[path]).unwrap_err();
        assert!(format!("{error:#}").contains("damaged"));
    }
}
