//! A file's bytes as text, whatever saved it. The encoding is for `chardetng` alone to tell.

use anstream::adapter::strip_str;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, so it reads no more than this, counted from the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 1_000_000;
const ESCAPE: char = '\x1b';
/// An escape sequence that is left open ends at one of these. Callers know a file that is not text by its zeros.
const BOUNDS: [char; 2] = ['\n', '\0'];

/// Lines end in `\n`, and a terminal's colour codes are left out.
pub fn decode(bytes: &[u8]) -> String {
    let locale = sys_locale::get_locale().unwrap_or_default();
    decode_in(&locale, bytes)
}

fn decode_in(locale: &str, bytes: &[u8]) -> String {
    // Unless it is told the country, the detector takes the `£` of English text for a Polish `Ł`.
    let country = locale.ends_with("-GB").then_some("uk".as_bytes());
    // A byte order mark overrides the guess.
    let (text, ..) = detect(bytes, country).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains(ESCAPE) { without_escapes(&text) } else { text }
}

fn detect(bytes: &[u8], country: Option<&[u8]>) -> &'static Encoding {
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    detector.guess(country, Utf8Detection::Allow)
}

fn without_escapes(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for piece in text.split_inclusive(BOUNDS) {
        let line = piece.trim_end_matches(BOUNDS);
        plain.extend(strip_str(line));
        plain.push_str(&piece[line.len()..]);
    }
    plain
}

#[cfg(test)]
mod tests {
    use encoding_rs::{
        BIG5, EUC_KR, GBK, ISO_8859_2, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
        WINDOWS_1254,
    };

    use super::*;

    fn assert_read_back(encoding: &'static Encoding, text: &str) {
        assert_eq!(decode_in("en-US", &encoding.encode(text).0), text, "in {}", encoding.name());
    }

    #[test]
    fn latin_letters_outside_western_europe_are_kept() {
        assert_read_back(WINDOWS_1250, "Łódź");
        assert_read_back(WINDOWS_1250, "claim\nŁódź zamknie wszystkie szkoły");
        assert_read_back(ISO_8859_2, "Łódź znosi opłaty za przejazdy. Mieszkańcy będą jeździć za darmo.");
        assert_read_back(WINDOWS_1250, "Vláda schválila zvýšení důchodů");
        assert_read_back(WINDOWS_1254, "Otobüsler gelecek aydan itibaren ücretsiz olacağı açıklandı");
    }

    #[test]
    fn western_text_is_read_as_windows_saved_it() {
        let texts = [
            "The naïve café’s £2 fare",
            "“It’s free,” the mayor said – for now.",
            "Fares stay at €2.",
            "Die Busse in Köln sind ab März für Schüler kostenlos.",
            "Los autobuses serán gratis el próximo año.",
            "Les bus seront gratuits à Orléans dès cet été.",
        ];
        for text in texts {
            assert_read_back(WINDOWS_1252, text);
        }
    }

    #[test]
    fn in_britain_a_pound_sign_is_one_even_with_no_other_clue() {
        let text = "claim\nThe council spent £4m on buses\nFares rose to £2.50";
        assert_eq!(decode_in("en-GB", &WINDOWS_1252.encode(text).0), text);
    }

    #[test]
    fn older_encodings_of_other_scripts_give_their_own_letters() {
        assert_read_back(GBK, "claim\n河镇公交下月免费");
        assert_read_back(BIG5, "iPhone 將在台灣停售");
        assert_read_back(SHIFT_JIS, "来月からバスが無料になる");
        assert_read_back(EUC_KR, "다음 달부터 버스가 무료입니다");
        assert_read_back(WINDOWS_1251, "Автобусы стали бесплатными");
        assert_read_back(WINDOWS_1253, "Τα λεωφορεία θα είναι δωρεάν");
    }

    #[test]
    fn unicode_is_read_and_its_mark_dropped() {
        let text = "Łódź, £2, 公交, 🚌";
        let marked = format!("\u{FEFF}{text}");
        let little_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little_endian, &big_endian] {
            assert_eq!(decode(bytes), text);
        }
    }

    #[test]
    fn a_file_longer_than_the_sample_is_read_whole() {
        assert_read_back(WINDOWS_1252, &format!("{} The café’s fare", "a".repeat(2 * SAMPLE_BYTES)));
        // The sample ends inside a character.
        assert_read_back(UTF_8, &"公".repeat(SAMPLE_BYTES));
    }

    #[test]
    fn escapes_go_but_take_no_line_and_no_zero_with_them() {
        assert_eq!(decode(b"\x1b[1;31mFares\x1b[0m\tstay\x1b[K\r\nput"), "Fares\tstay\nput");
        assert_eq!(decode(b"One\x1b]0;an open title\nTwo"), "One\nTwo");
        assert_eq!(decode(b"PK\x1b[m\0\0"), "PK\0\0");
    }
}
