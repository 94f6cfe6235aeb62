//! Which language a text is in, and the cutting that Chinese needs, as it puts no spaces between words.

use std::sync::LazyLock;

use lingua::{LanguageDetector, LanguageDetectorBuilder};
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use whatlang::{Info, Lang, Script};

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

/// It knows few languages, and tells them apart in three words. `whatlang` knows many, and needs a sentence.
static DETECTOR: LazyLock<LanguageDetector> = LazyLock::new(|| LanguageDetectorBuilder::from_all_languages().build());

/// English headlines are full of foreign names, so another language needs these odds, and to be far likelier.
const FOREIGN_ODDS: f64 = 0.45;
const TIMES_LIKELIER: f64 = 4.0;
/// From this confidence, `whatlang` is believed about a language that the detector does not know.
const RARE_CONFIDENCE: f64 = 0.3;
/// A text's language is told from its start.
const OPENING_CHARACTERS: usize = 400;
/// A shorter passage may be only a name or a row of a table.
const FEWEST_WORDS: usize = 3;
/// Evidence counts as foreign from one text in this many. One stray text is not worth the weaker readers.
const FOREIGN_SHARE: usize = 5;
/// No more texts than this are looked at.
const SAMPLE: usize = 100;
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

fn as_lang(language: lingua::Language) -> Option<Lang> {
    Lang::from_code(language.iso_code_639_3().to_string())
}

/// `None` for English. `guess` is `whatlang`'s.
fn in_latin_letters(text: &str, guess: &Info) -> Option<Lang> {
    let odds = DETECTOR.compute_language_confidence_values(text);
    let &(best, best_odds) = odds.first().filter(|(best, _)| *best != lingua::Language::English)?;
    let (_, english_odds) = odds.iter().find(|(language, _)| *language == lingua::Language::English)?;

    let is_known = odds.iter().any(|(language, _)| as_lang(*language) == Some(guess.lang()));
    // Medical English reads as Latin.
    if !is_known && guess.lang() != Lang::Lat && guess.confidence() >= RARE_CONFIDENCE {
        return Some(guess.lang());
    }
    as_lang(best).filter(|_| best_odds >= FOREIGN_ODDS && best_odds >= TIMES_LIKELIER * english_odds)
}

/// Those that are no name and no figure.
fn telling_words(text: &str) -> impl Iterator<Item = &str> {
    text.unicode_words().filter(|word| word.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase()))
}

fn is_english_but_for_names(text: &str) -> bool {
    let words: Vec<&str> = telling_words(text).collect();
    words.len() >= FEWEST_WORDS && DETECTOR.detect_language_of(words.join(" ")) == Some(lingua::Language::English)
}

impl Language {
    /// A text in Latin letters counts as English unless another language is far likelier.
    pub fn of(text: &str) -> Self {
        let text = &text.chars().take(OPENING_CHARACTERS).collect::<String>();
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
        match whatlang::detect(text) {
            None => Self::English,
            Some(guess) if guess.script() != Script::Latin => Self::Other(guess.is_reliable().then(|| guess.lang())),
            Some(guess) => match in_latin_letters(text, &guess) {
                Some(language) if !is_english_but_for_names(text) => Self::Other(Some(language)),
                _ => Self::English,
            },
        }
    }

    /// `None` if it has too few words, other than names and figures, to tell by.
    pub fn of_passage(text: &str) -> Option<Self> {
        telling_words(text).nth(FEWEST_WORDS - 1).map(|_| Self::of(text))
    }

    /// Its ISO 639-1 code, if it is one that the shipped weights rule in.
    pub fn measured_code(self) -> Option<&'static str> {
        match self {
            Self::English => Some("en"),
            Self::Chinese => Some("zh"),
            Self::Other(Some(Lang::Spa)) => Some("es"),
            Self::Other(Some(Lang::Fra)) => Some("fr"),
            Self::Other(Some(Lang::Deu)) => Some("de"),
            Self::Other(_) => None,
        }
    }

    /// Its ISO 639-1 code, if it is one of the most written.
    pub fn code(self) -> Option<&'static str> {
        const CODES: &str = "por:pt ita:it nld:nl rus:ru ukr:uk pol:pl ces:cs ron:ro hun:hu ell:el swe:sv dan:da fin:fi \
            tur:tr ara:ar heb:he pes:fa hin:hi ben:bn urd:ur tam:ta ind:id vie:vi tha:th jpn:ja kor:ko";
        let Self::Other(Some(language)) = self else { return self.measured_code() };
        let listed = || CODES.split(' ').find_map(|pair| pair.strip_prefix(language.code())?.strip_prefix(':'));
        self.measured_code().or_else(listed)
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

/// What decides which models read a check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Languages {
    pub claim: Language,
    /// Much of the evidence is in a measured language other than English.
    pub has_foreign_evidence: bool,
}

impl Languages {
    pub fn of<'a>(claim: Language, evidence: impl Iterator<Item = &'a str>) -> Self {
        let told: Vec<Language> = evidence.take(SAMPLE).filter_map(Language::of_passage).collect();
        let is_foreign = |language: &&Language| **language != Language::English && language.measured_code().is_some();
        let foreign = told.iter().filter(is_foreign).count();
        Self { claim, has_foreign_evidence: foreign > 0 && foreign * FOREIGN_SHARE >= told.len() }
    }

    pub fn need_multilingual_readers(self) -> bool {
        self.claim.measured_code().is_some() && (self.claim != Language::English || self.has_foreign_evidence)
    }
}

/// For a claim whose evidence is not known yet.
impl From<Language> for Languages {
    fn from(claim: Language) -> Self {
        Self { claim, has_foreign_evidence: false }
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
        assert_eq!(
            Language::of("Valdria's prime minister, Emil Strand, was born in Korvik in 1974."),
            Language::English
        );
        for text in ["河镇公交下月起全部免费", "iPhone 將在台灣停售"] {
            assert_eq!(Language::of(text), Language::Chinese, "{text}");
        }
        let others = [
            ("El hospital de Valdemora cerrará en enero", "spa"),
            ("Muere el alcalde de Toledo", "spa"),
            ("MADRID PROHÍBE LOS PATINETES", "spa"),
            ("Macron démissionne", "fra"),
            ("Berlin verbietet Feuerwerk", "deu"),
            ("Lula aumenta o salário mínimo", "por"),
            ("Il sindaco si dimette", "ita"),
            ("Amsterdam verbiedt vuurwerk", "nld"),
            ("Szpital w Radomiu zostanie zamknięty", "pol"),
            ("来月からバスが無料になる", "jpn"),
        ];
        for (text, code) in others {
            assert_eq!(String::from(Language::of(text)), code, "{text}");
            assert_eq!(Language::from(code.to_owned()), Language::of(text));
        }
        assert!(matches!(Language::of("Автобусы стали бесплатными"), Language::Other(_)));
    }

    #[test]
    fn evidence_in_a_measured_language_brings_in_the_multilingual_readers() {
        let needs = |claim: &str, evidence: &[&str]| {
            Languages::of(Language::of(claim), evidence.iter().copied()).need_multilingual_readers()
        };
        let english = "The hospital will stay open all year.";
        let spanish = "El hospital seguirá abierto todo el año.";
        assert!(needs("The hospital is to close", &[english, spanish]));
        assert!(needs("El hospital cerrará en enero", &[english]));
        assert!(!needs("The hospital is to close", &[english, "Hospital de San Juan de Dios | 120"]));
        assert!(!needs("The hospital is to close", &[[english; 9].as_slice(), &[spanish]].concat()));
        assert!(!needs("L'ospedale di Parma chiude a gennaio", &[spanish]));
    }
}
