//! A session's words, kept in the form in which a search compares them.

use unicode_normalization::UnicodeNormalization;

use crate::session::Contents;

/// Without capitals, accents or curled apostrophes, which people leave out when they search.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let unaccented = text.nfkd().filter(|character| !('\u{300}'..='\u{36F}').contains(character));
    let mut folded = String::with_capacity(text.len());
    for character in unaccented.flat_map(char::to_lowercase) {
        match as_typed(character) {
            Some(letters) => folded.push_str(letters),
            None => folded.push(character),
        }
    }
    folded
}

/// For the characters that Unicode does not take apart into a plain letter and its mark.
fn as_typed(character: char) -> Option<&'static str> {
    Some(match character {
        'ł' => "l",
        'ø' => "o",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ŧ' => "t",
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ς' => "σ",
        '‘' | '’' => "'",
        _ => return None,
    })
}

/// What a list does not show of a session.
#[derive(Debug, Default)]
pub struct Unseen(Vec<(&'static str, String)>);

impl Unseen {
    pub fn of(Contents { speaker, address, evidence, notes, signatures }: &Contents, row_id: Option<&str>) -> Self {
        let parts = [
            ("row id", row_id.unwrap_or_default()),
            ("speaker", speaker),
            ("address", address),
            ("signature", signatures),
            ("notes", notes),
            ("evidence", evidence),
        ];
        Self(parts.into_iter().map(|(name, text)| (name, folded(text))).collect())
    }

    /// The name of the first part that holds `word`, which is folded.
    pub fn place_of(&self, word: &str) -> Option<&'static str> {
        let holds = |text: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        self.0.iter().find(|(_, text)| holds(text)).map(|(name, _)| *name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_folded_to_what_an_english_keyboard_types() {
        assert_eq!(
            folded("Łódź, Tromsø, Straße, Đà Nẵng, búdget, ﬁne"),
            "lodz, tromso, strasse, da nang, budget, fine"
        );
        assert_eq!(folded("ΟΔΟΣ"), folded("οδός"));
    }
}
