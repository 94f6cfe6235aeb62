//! Which language a text is in, and the cutting that Chinese needs, as it puts no spaces between words.

use whatlang::{Lang, Script};

use crate::base::text::{is_among, words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
    /// With its name in English, if that can be told.
    Other(Option<&'static str>),
}

/// Common in English headlines, and in those of few other languages.
const ENGLISH: &str = "the of and are with that from by has have were this his her they their it's says said after over new \
    not you who what how why about into than been would could";
/// Common in other languages of the Latin script, and in few English headlines.
const FOREIGN: &str = "el los las una del por para que con es se y le les des du une est sont et pour dans sur aux pas der das \
    und ist sind nicht ein eine wird werden für im mit ab os uma não são com em il gli che di per sono het een zijn niet yang dan untuk bir ve jest nie się";

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Each two neighbouring Chinese characters. Most words are two long, so these stand in for words.
pub fn han_pairs(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    characters.windows(2).filter(|pair| pair.iter().copied().all(is_han)).map(String::from_iter).collect()
}

impl Language {
    /// A headline is short, so one in Latin letters counts as English unless its small words say otherwise.
    pub fn of(text: &str) -> Self {
        let count = |test: fn(char) -> bool| text.chars().filter(|&character| test(character)).count();
        let (han, latin) = (count(is_han), count(|c| c.is_alphabetic() && c < '\u{250}'));
        if count(|c| matches!(c, '\u{3041}'..='\u{3096}' | '\u{30A1}'..='\u{30FA}')) * 8 > han.max(latin) {
            return Self::Other(Some("Japanese"));
        }
        // A character says about as much as three letters.
        if han > 0 && han * 3 >= count(char::is_alphabetic) - han {
            return Self::Chinese;
        }
        let Some(guess) = whatlang::detect(text).filter(|guess| guess.lang() != Lang::Eng) else {
            return Self::English;
        };
        let among =
            |list: &str| words(text).iter().filter(|word| is_among(word, list) && text.contains(word.as_str())).count();
        let accented = text.split(' ').filter(|word| {
            word.starts_with(char::is_lowercase) && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
        });
        let signs = among(FOREIGN) + accented.count() + usize::from(guess.is_reliable());
        if guess.script() == Script::Latin && (signs < 2 || signs <= 2 * among(ENGLISH)) {
            return Self::English;
        }
        Self::Other(guess.is_reliable().then(|| guess.lang().eng_name()))
    }

    /// `None` for English, which prompts are written in.
    pub fn foreign_name(self) -> Option<&'static str> {
        match self {
            Self::English => None,
            Self::Chinese => Some("Chinese"),
            Self::Other(name) => Some(name.unwrap_or("the claim's language")),
        }
    }

    /// The folder of its prompts.
    pub fn folder(self) -> &'static str {
        if self == Self::Chinese { "zh" } else { "en" }
    }

    /// What a reader must know about a score in this language.
    pub fn warning(self) -> Option<String> {
        let Self::Other(name) = self else { return None };
        let language = name.map_or("neither English nor Chinese".into(), String::from);
        Some(format!("This claim is in {language}. The score is not trained for that language, so do not rely on it."))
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
            assert!(Language::of(text).warning().is_some(), "{text}");
        }
    }
}
