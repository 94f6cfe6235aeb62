//! A file's bytes as text, whatever saved it.

use super::pattern;

/// A text file's content: UTF-8, UTF-16, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    // UTF-16 with no mark shows itself by the zero half of each ASCII character.
    let zeros = |start: usize| bytes.iter().skip(start).step_by(2).take(500).filter(|&&byte| byte == 0).count();
    let encoding = match [zeros(0), zeros(1)] {
        [0, odd] if odd * 4 > bytes.len().min(1000) => encoding_rs::UTF_16LE,
        [even, 0] if even * 4 > bytes.len().min(1000) => encoding_rs::UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => encoding_rs::WINDOWS_1252,
    };
    // A byte order mark overrides the guess.
    let text = encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    // Text saved from a terminal keeps its colour codes.
    if text.contains('\x1b') { pattern(r"\x1b\[[0-9;]*m").replace_all(&text, "").into_owned() } else { text }
}
