//! RoE's bank of experiences: a YAML file, searched by sentence embedding.

pub mod journal;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::base::bundled::{self, Near};
use crate::base::storage::{file_name, lock_beside, read_bytes, replace};
use crate::base::text::{one_line, words};
use crate::methods::reflect::Lesson;
use crate::models::Readers;
use crate::session::Experience;

const SHIPPED: &[u8] = include_bytes!("../../../assets/experiences.yaml");
pub const RETRIEVED: usize = 3;
const MAX_BYTES: u64 = 5_000_000;
const MAX_KEYWORD_CHARACTERS: usize = 80;
const MAX_EXPLANATION_CHARACTERS: usize = 600;
const MAX_ADVANTAGE: f32 = 9.0;

fn one() -> u32 {
    1
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn check_length(name: &str, text: &str, limit: usize) -> Result<()> {
    let length = one_line(text).chars().count();
    ensure!((1..=limit).contains(&length), "an experience's {name} needs from 1 to {limit} characters");
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub keyword: String,
    pub explanation: String,
    #[serde(default)]
    pub origin: String,
    /// How many times it was learned.
    #[serde(default = "one")]
    pub count: u32,
    /// The mean of the points by which it put a right analysis above a wrong one, counting a loss as none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advantage: Option<f32>,
    /// How many pairs of analyses that mean is over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trials: u32,
    /// A person vouches for it, so learning neither rewrites nor drops it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: bool,
    /// The Advisor's query on the disagreement that it came from. A later query is compared with this too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub query: Option<String>,
}

impl Entry {
    pub fn new(Lesson { keyword, explanation }: Lesson, origin: String) -> Self {
        Self { keyword, explanation, origin, count: 1, advantage: None, trials: 0, keep: false, query: None }
    }

    pub fn lesson(&self) -> Lesson {
        Lesson { keyword: self.keyword.clone(), explanation: self.explanation.clone() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        words(&self.lesson().text()) == words(&other.lesson().text())
    }

    /// Whether it holds every word of `query`.
    pub fn matches(&self, query: &str) -> bool {
        let text = format!("{} {}", self.lesson().text(), self.origin).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    pub fn validate(&self) -> Result<()> {
        check_length("keyword", &self.keyword, MAX_KEYWORD_CHARACTERS)?;
        check_length("explanation", &self.explanation, MAX_EXPLANATION_CHARACTERS)?;
        if let Some(points) = self.advantage {
            ensure!((0.0..=MAX_ADVANTAGE).contains(&points), "an advantage is from 0 to {MAX_ADVANTAGE}");
        }
        Ok(())
    }

    pub fn add_trial(&mut self, advantage: f32) {
        let total = self.advantage.unwrap_or(0.0) * self.trials as f32 + advantage;
        self.trials = self.trials.saturating_add(1);
        let mean = total / self.trials as f32;
        // People read and edit the file, so three decimals are enough.
        self.advantage = Some((mean * 1000.0).round() / 1000.0);
    }

    pub fn found(&self, similarity: f32) -> Experience {
        Experience {
            keyword: self.keyword.clone(),
            explanation: self.explanation.clone(),
            origin: self.origin.clone(),
            similarity,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bank {
    /// For the entries that do not give their own.
    #[serde(default, skip_serializing)]
    origin: Option<String>,
    pub experiences: Vec<Entry>,
}

impl Bank {
    pub fn of(experiences: Vec<Entry>) -> Self {
        Self { origin: None, experiences }
    }

    fn validate(&self) -> Result<()> {
        for (index, entry) in self.experiences.iter().enumerate() {
            let outcome = entry.validate();
            if outcome.is_err() {
                // Passing each earlier entry's keyword on the way lands on this one.
                return (0..=index).fold(outcome, |outcome, _| outcome.near("keyword:"));
            }
        }
        Ok(())
    }

    fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let mut bank = bundled::parse_yaml(bytes, path, Self::validate)?;
        let origin = bank.origin.take().unwrap_or_else(|| file_name(path));
        for entry in &mut bank.experiences {
            entry.keyword = one_line(&entry.keyword);
            entry.explanation = one_line(&entry.explanation);
            entry.origin = one_line(if entry.origin.is_empty() { &origin } else { &entry.origin });
        }
        Ok(bank)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path, MAX_BYTES)
            .with_context(|| format!("could not read the experiences in {}", path.display()))?;
        Self::parse(&bytes, path)
    }

    /// The bank at `path`, or the shipped one until there is a file there.
    pub fn open(path: &Path) -> Result<Self> {
        if path.exists() { Self::read(path) } else { Self::parse(SHIPPED, "assets/experiences.yaml".as_ref()) }
    }

    pub fn yaml(&self) -> Result<String> {
        Ok(serde_yaml::to_string(self)?)
    }

    /// Changes the bank as it is on disk now, while other processes wait.
    pub fn update<T>(path: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<(Self, T)> {
        Self::update_locked(path, change)
            .with_context(|| format!("could not save the experiences in {}", path.display()))
    }

    fn update_locked<T>(path: &Path, change: impl FnOnce(&mut Self) -> T) -> Result<(Self, T)> {
        let _turn = lock_beside(path)?;
        let mut bank = Self::open(path)?;
        let result = change(&mut bank);
        for entry in &bank.experiences {
            entry.validate()?;
        }
        let yaml = bank.yaml()?;
        replace(path, |file| Ok(file.write_all(yaml.as_bytes())?))?;
        Ok((bank, result))
    }

    fn place_of(&self, wanted: Option<&Entry>) -> Option<usize> {
        let wanted = wanted?;
        self.experiences.iter().position(|entry| wanted.is_same(entry))
    }

    /// Takes `old` out, and puts `new` in its place or at the end.
    pub fn swap(&mut self, old: Option<&Entry>, new: Option<Entry>) {
        if let Some(at) = self.place_of(old).or(self.place_of(new.as_ref())) {
            self.experiences.splice(at..=at, new);
        } else {
            self.experiences.extend(new);
        }
    }

    /// How like `query` each entry is: by its lesson or by its own query, whichever is nearer.
    pub fn likeness(&self, query: &str, readers: &Readers) -> Result<Vec<f32>> {
        let mut texts = Vec::new();
        for entry in &self.experiences {
            let lesson = entry.lesson().text();
            let own_query = entry.query.clone().unwrap_or_else(|| lesson.clone());
            texts.extend([lesson, own_query]);
        }
        let marks = readers.likeness(query, &texts)?;
        Ok(marks.chunks(2).map(|pair| pair[0].max(pair[1])).collect())
    }

    /// The entries with the highest of `marks`, best first.
    pub fn best(&self, marks: Vec<f32>) -> Vec<Experience> {
        let mut found: Vec<Experience> =
            self.experiences.iter().zip(marks).map(|(entry, mark)| entry.found(mark)).collect();
        found.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        found.truncate(RETRIEVED);
        found
    }

    pub fn search(&self, query: &str, readers: &Readers) -> Result<Vec<Experience>> {
        Ok(self.best(self.likeness(query, readers)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(keyword: &str) -> Entry {
        Entry::new(Lesson { keyword: keyword.into(), explanation: "no: \"so\" # 提案".into() }, "a test".into())
    }

    #[test]
    fn changes_made_at_once_all_land_on_top_of_the_shipped_bank() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("new/bank.yaml");
        let shipped = Bank::open(path).unwrap().experiences;
        std::thread::scope(|scope| {
            for index in 0..8 {
                let new = Some(entry(&index.to_string()));
                scope.spawn(move || Bank::update(path, |bank| bank.swap(None, new)).unwrap());
            }
        });
        let saved = Bank::open(path).unwrap().experiences;
        assert!(saved.starts_with(&shipped));
        assert_eq!(saved.len(), shipped.len() + 8);
        assert!(saved.contains(&entry("7")));
    }

    #[test]
    fn a_bad_entry_is_reported_with_its_line() {
        let text = "experiences:\n  - keyword: A\n    explanation: B\n  - keyword: C\n    explanation: ' '";
        let message = Bank::parse(text.as_bytes(), "x".as_ref()).unwrap_err().to_string();
        assert!(message.contains("line 4, an experience's explanation"), "{message}");
    }
}
