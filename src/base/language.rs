//! Which language a text is in, and the cutting that Chinese needs, as it puts no spaces between words.

use serde::{Deserialize, Serialize};
use whatlang::{Lang, Script};

use crate::base::text::{is_among, words};

/// Sessions hold its ISO 639-3 code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum Language {
    #[default]
    English,
    Chinese,
    /// `None` if it is neither of those, and no more can be told.
    Other(Option<Lang>),
}

/// Common in English headlines, and in those of few other languages.
const ENGLISH: &str = "the of and are with that from by has have were this his her they their it's says said after \
    over new not you who what how why about into than been would could";
/// Common in other languages of the Latin script, and in few English headlines.
const FOREIGN: &str = "el los las una del por para que con es se y le les des du une est sont et pour dans sur aux \
    pas der das und ist sind nicht ein eine wird werden für im mit ab os uma não são com em il gli che di per sono \
    het een zijn niet yang dan untuk bir ve jest nie się";
const UNDETERMINED: &str = "und";

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Each two neighbouring Chinese characters. Most words are two long, so these stand in for words.
pub fn han_pairs(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    characters.windows(2).filter(|pair| pair.iter().copied().all(is_han)).map(String::from_iter).collect()
}

fn is_kana(character: char) -> bool {
    matches!(character, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FA}')
}

fn is_latin(character: char) -> bool {
    character.is_alphabetic() && character < '\u{250}'
}

/// Whether the small words and accents of a text in Latin letters outweigh its English ones.
fn has_foreign_words(text: &str, is_guess_reliable: bool) -> bool {
    // A capitalised "El" or "Los" is part of a name.
    let small_words: Vec<String> = words(text).into_iter().filter(|word| text.contains(word.as_str())).collect();
    let among = |list: &str| small_words.iter().filter(|word| is_among(word, list)).count();
    let is_accented = |word: &&str| {
        word.starts_with(char::is_lowercase) && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
    };
    let signs = among(FOREIGN) + text.split(' ').filter(is_accented).count() + usize::from(is_guess_reliable);
    signs >= 2 && signs > 2 * among(ENGLISH)
}

impl Language {
    /// A headline is short, so one in Latin letters counts as English unless its small words say otherwise.
    pub fn of(text: &str) -> Self {
        let count = |is_counted: fn(char) -> bool| text.matches(is_counted).count();
        let han = count(is_han);
        if count(is_kana) * 8 > han.max(count(is_latin)) {
            return Self::Other(Some(Lang::Jpn));
        }
        // A character says about as much as three letters.
        let other_letters = count(|character| character.is_alphabetic() && !is_han(character));
        if han > 0 && han * 3 >= other_letters {
            return Self::Chinese;
        }
        let Some(guess) = whatlang::detect(text).filter(|guess| guess.lang() != Lang::Eng) else {
            return Self::English;
        };
        if guess.script() == Script::Latin && !has_foreign_words(text, guess.is_reliable()) {
            return Self::English;
        }
        Self::Other(guess.is_reliable().then(|| guess.lang()))
    }

    /// In English. `None` if the language could not be told.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::English => Some("English"),
            Self::Chinese => Some("Chinese"),
            Self::Other(language) => language.map(Lang::eng_name),
        }
    }

    /// The folder of its prompts.
    pub fn folder(self) -> &'static str {
        if self == Self::Chinese { "zh" } else { "en" }
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        match language {
            Language::English => "eng".into(),
            Language::Chinese => "zho".into(),
            Language::Other(language) => language.map_or(UNDETERMINED, |language| language.code()).into(),
        }
    }
}

impl From<String> for Language {
    fn from(code: String) -> Self {
        match code.as_str() {
            "eng" => Self::English,
            "zho" => Self::Chinese,
            _ => Self::Other(Lang::from_code(code)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_english_stays_english_and_other_languages_are_told_apart() {
        for text in
            ["Buses free", "Pope endorses El Chapo", "Beyoncé dumps Jay-Z", "Fares in 河镇 will rise next month", "5G"]
        {
            assert_eq!(Language::of(text), Language::English, "{text}");
        }
        for text in ["河镇公交下月起全部免费", "iPhone 將在台灣停售"] {
            assert_eq!(Language::of(text), Language::Chinese, "{text}");
        }
        let others = [
            "Los autobuses son gratis para todos desde el lunes",
            "Die Busse sind ab Montag kostenlos",
            "Автобусы стали бесплатными",
            "来月からバスが無料になる",
        ];
        for text in others {
            let language = Language::of(text);
            assert!(matches!(language, Language::Other(_)), "{text}");
            assert_eq!(Language::from(String::from(language)), language);
        }
    }
}
