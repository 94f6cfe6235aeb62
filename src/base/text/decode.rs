//! A file's bytes as text, whatever saved it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::pattern;

const SAMPLE_BYTES: usize = 1_000_000;

/// UTF-8, UTF-16, an older encoding of a script other than Latin, or else Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    // UTF-16 with no mark shows itself by the zero half of each ASCII character.
    let zeros = |start: usize| bytes.iter().skip(start).step_by(2).take(500).filter(|&&byte| byte == 0).count();
    let encoding = match [zeros(0), zeros(1)] {
        [0, odd] if odd * 4 > bytes.len().min(1000) => encoding_rs::UTF_16LE,
        [even, 0] if even * 4 > bytes.len().min(1000) => encoding_rs::UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        // Where such bytes come one or two at a time, the detector would take £ for Ł.
        _ if !bytes.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii())) => encoding_rs::WINDOWS_1252,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..bytes.len().min(SAMPLE_BYTES)], bytes.len() <= SAMPLE_BYTES);
            detector.guess(None, Utf8Detection::Allow)
        }
    };
    // A byte order mark overrides the guess.
    let text = encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    // Text saved from a terminal keeps its colour codes.
    if text.contains('\x1b') { pattern(r"\x1b\[[0-9;]*m").replace_all(&text, "").into_owned() } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn older_encodings_give_their_own_letters() {
        let files = [
            (encoding_rs::WINDOWS_1252, "The naïve café’s £2 fare"),
            (encoding_rs::GBK, "claim\n河镇公交下月免费"),
            (encoding_rs::BIG5, "iPhone 將在台灣停售"),
            (encoding_rs::WINDOWS_1251, "Автобусы стали бесплатными"),
        ];
        for (encoding, text) in files {
            assert_eq!(super::decode(&encoding.encode(text).0), text);
        }
    }
}
