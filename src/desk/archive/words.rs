//! A session's words, kept in the form in which a search compares them.

use unicode_normalization::UnicodeNormalization;

use crate::session::Contents;

/// Without capitals, accents or curled apostrophes, which people leave out when they search.
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let unaccented = text.nfd().filter(|character| !('\u{300}'..='\u{36F}').contains(character));
    unaccented.flat_map(char::to_lowercase).map(|character| if character == '’' { '\'' } else { character }).collect()
}

/// What a list does not show of a session.
#[derive(Debug, Default)]
pub struct Unseen(Vec<(&'static str, String)>);

impl Unseen {
    pub fn of(Contents { evidence, notes, signatures }: &Contents, row_id: Option<&str>) -> Self {
        let parts = [
            ("row id", row_id.unwrap_or_default()),
            ("signature", signatures),
            ("notes", notes),
            ("evidence", evidence),
        ];
        Self(parts.into_iter().map(|(name, text)| (name, plain(text))).collect())
    }

    /// The name of the first part that holds `word`, which is plain.
    pub fn place_of(&self, word: &str) -> Option<&'static str> {
        let holds = |text: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        self.0.iter().find(|(_, text)| holds(text)).map(|(name, _)| *name)
    }
}
