//! The claims that a bank has learned from, kept beside it. Unlike the bank, it holds their text.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::log::Logged;
use crate::base::storage::{lock_beside, replace};
use crate::methods::reflect::Lesson;
use crate::session::Opinion;

/// What became of a miss's lesson.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It named an entity.
    Particular,
    /// It did not correct the miss.
    Useless,
    Useful,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miss {
    pub wrong: Opinion,
    pub right: Opinion,
    pub lesson: Lesson,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub claim: String,
    /// An analysis that reached the right label unaided, as a chat.
    pub example: Option<Value>,
    pub miss: Option<Miss>,
}

fn path_beside(bank: &Path) -> PathBuf {
    bank.with_extension("journal.jsonl")
}

/// A damaged line costs only its claim, which is then learned again.
pub fn read(bank: &Path) -> Result<Vec<Trace>> {
    let path = path_beside(bank);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let bytes = std::fs::read(&path).with_context(|| format!("could not read {}", path.display()))?;
    let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    Ok(lines.filter_map(|line| serde_json::from_slice(line).or_log("read a line of the journal")).collect())
}

pub fn append(bank: &Path, traces: &[Trace]) -> Result<()> {
    rewrite_with(bank, traces).with_context(|| format!("could not save {}", path_beside(bank).display()))
}

fn rewrite_with(bank: &Path, traces: &[Trace]) -> Result<()> {
    let _turn = lock_beside(bank)?;
    let earlier = read(bank)?;
    replace(&path_beside(bank), |file| {
        for trace in earlier.iter().chain(traces) {
            writeln!(file, "{}", serde_json::to_string(trace)?)?;
        }
        Ok(())
    })
}
