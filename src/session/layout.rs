//! How a document is laid out, and where in it a passage stands. These types are part of the session format.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a person would look for a passage in its source. Numbers count from 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Locator {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paragraph: Option<u32>,
    /// From the start of a recording, as in `00:01:23`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

impl Locator {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn on_page(page: u32) -> Self {
        Self { page: Some(page), ..Self::default() }
    }
}

/// `page 4`, `sheet Crime, row 12`, `at 00:01:23`
impl fmt::Display for Locator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.page.map(|page| format!("page {page}")),
            self.sheet.as_ref().map(|sheet| format!("sheet {sheet}")),
            self.table.map(|table| format!("table {table}")),
            self.row.map(|row| format!("row {row}")),
            self.paragraph.map(|paragraph| format!("paragraph {paragraph}")),
            self.time.as_ref().map(|time| format!("at {time}")),
        ];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Prose,
    Heading,
    Quotation,
    /// Of a list.
    Item,
    /// Of a table, already worded to stand alone.
    Row,
}

/// What a file's reader knows of one paragraph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub role: Role,
    #[serde(flatten)]
    pub locator: Locator,
    /// Of a heading that its file marks as one. The highest is 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
}
