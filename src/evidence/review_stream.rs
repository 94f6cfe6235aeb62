//! Finds the fact-checks in JSON of any size. Its long lists are parsed an item at a time, and never held whole.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::claim_review::find_all;
use crate::session::FactCheck;

/// The fields under which feeds, JSON-LD and Google keep their lists.
const LISTS: [&str; 4] = ["dataFeedElement", "@graph", "itemListElement", "claims"];

#[derive(Default)]
pub struct Reviews(pub Vec<FactCheck>);

impl<'de> Deserialize<'de> for Reviews {
    fn deserialize<Source: Deserializer<'de>>(source: Source) -> Result<Self, Source::Error> {
        source.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Reviews {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_seq<Items: SeqAccess<'de>>(mut self, mut items: Items) -> Result<Self, Items::Error> {
        while let Some(Self(found)) = items.next_element()? {
            self.0.extend(found);
        }
        Ok(self)
    }

    fn visit_map<Fields: MapAccess<'de>>(mut self, mut fields: Fields) -> Result<Self, Fields::Error> {
        let mut others = Map::new();
        while let Some(name) = fields.next_key::<String>()? {
            if LISTS.contains(&name.as_str()) {
                self.0.extend(fields.next_value::<Self>()?.0);
            } else {
                others.insert(name, fields.next_value()?);
            }
        }
        self.0.extend(find_all(&Value::Object(others)));
        Ok(self)
    }

    fn visit_unit<Fault: Error>(self) -> Result<Self, Fault> {
        Ok(self)
    }

    fn visit_str<Fault: Error>(self, _: &str) -> Result<Self, Fault> {
        Ok(self)
    }

    fn visit_u64<Fault: Error>(self, _: u64) -> Result<Self, Fault> {
        Ok(self)
    }
}
