//! Where evidence came from. These types are part of the session format.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A place that can be searched. Sessions and JSON hold these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(into = "String", try_from = "String")]
pub enum SourceId {
    Library,
    Wikipedia,
    #[strum(to_string = "GDELT")]
    Gdelt,
    SerpApi,
    Brave,
    #[strum(to_string = "SearXNG")]
    Searxng,
    #[strum(to_string = "Google Fact Check")]
    FactCheckTools,
    Tavily,
    #[strum(to_string = "Europe PMC")]
    EuropePmc,
    Crossref,
    #[strum(to_string = "World Bank")]
    WorldBank,
    #[strum(to_string = "Wayback Machine")]
    Wayback,
    Bluesky,
    #[strum(to_string = "Data Commons")]
    DataCommons,
}

impl SourceId {
    /// Whether asking it sends something off this machine.
    pub fn is_remote(self) -> bool {
        self != Self::Library
    }
}

impl From<SourceId> for String {
    fn from(source: SourceId) -> Self {
        source.to_string()
    }
}

impl TryFrom<String> for SourceId {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Stored", from = "Stored")]
pub enum Origin {
    /// As for a passage among labelled claims.
    #[default]
    Unknown,
    /// With the file's name. A passage from the library names the file that was added to it.
    File(String),
    Pasted,
    Link,
    Search(SourceId),
    /// The passage stands for an earlier fact-check's ruling.
    FactCheck,
}

impl Origin {
    pub fn is_unknown(&self) -> bool {
        *self == Self::Unknown
    }

    fn named(name: String) -> Self {
        let fixed = [Self::Unknown, Self::Pasted, Self::Link, Self::FactCheck];
        let known = fixed.into_iter().find(|origin| origin.to_string() == name);
        known.or_else(|| name.parse().ok().map(Self::Search)).unwrap_or(Self::File(name))
    }
}

/// Its name in JSON.
impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => Ok(()),
            Self::File(name) => out.write_str(name),
            Self::Pasted => out.write_str("pasted"),
            Self::Link => out.write_str("link"),
            Self::Search(source) => source.fmt(out),
            Self::FactCheck => out.write_str("fact-check"),
        }
    }
}

/// An origin is stored as its name, unless it is a file that is named like another origin.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "an origin should be text")]
enum Stored {
    Name(String),
    File { file: String },
}

impl From<Origin> for Stored {
    fn from(origin: Origin) -> Self {
        let name = origin.to_string();
        if Origin::named(name.clone()) == origin { Self::Name(name) } else { Self::File { file: name } }
    }
}

impl From<Stored> for Origin {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Name(name) => Self::named(name),
            Stored::File { file } => Self::File(file),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_stays_a_file_whatever_it_is_named() {
        let cases = [
            (Origin::File("notes.txt".into()), r#""notes.txt""#),
            (Origin::Search(SourceId::Gdelt), r#""GDELT""#),
            (Origin::FactCheck, r#""fact-check""#),
            (Origin::File("fact-check".into()), r#"{"file":"fact-check"}"#),
        ];
        for (origin, stored) in cases {
            assert_eq!(serde_json::to_string(&origin).unwrap(), stored);
            assert_eq!(serde_json::from_str::<Origin>(stored).unwrap(), origin);
        }
    }
}
