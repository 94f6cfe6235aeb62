//! A check's calls to the chat model, as its session recorded them. Times are in seconds from its start.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::number;

#[derive(Clone, Default)]
pub struct Call {
    step: String,
    pub system: String,
    pub user: String,
    pub lead: String,
    pub read: usize,
    pub written: usize,
    pub began: f64,
    pub first_word: f64,
    pub ended: f64,
}

#[derive(Default)]
pub struct Recording {
    /// In the order in which they began.
    pub calls: Vec<Call>,
    pub first_reading: f64,
    pub verdict: f64,
    pub seconds: f64,
}

impl Recording {
    pub fn read(session: &Path) -> Result<Self> {
        let mut recording = Self::default();
        for line in std::fs::read_to_string(session)?.lines().skip(1) {
            recording.add(&serde_json::from_str(line)?)?;
        }
        Ok(recording)
    }

    fn add(&mut self, event: &Value) -> Result<()> {
        let text = |field: &str| event[field].as_str().unwrap_or_default().to_owned();
        let step = text("step");
        let now = number(event, "t")? / 1000.0;
        // A step's calls may end in another order, which changes none of its sums.
        let open = self.calls.iter_mut().find(|call| call.step == step && call.ended == 0.0);
        match text("kind").as_str() {
            "prompted" => {
                let [system, user, lead] = ["system", "user", "lead"].map(text);
                self.calls.push(Call { step, system, user, lead, began: now, ..Call::default() });
            }
            "text_added" => {
                open.filter(|call| call.first_word == 0.0).into_iter().for_each(|call| call.first_word = now)
            }
            "call_finished" => {
                let call = open.context("a call ended that had not begun")?;
                call.read = number(event, "read")? as usize;
                call.written = number(event, "written")? as usize;
                call.ended = now;
            }
            "first_reading" => self.first_reading = now,
            "step_finished" if step == "verdict" => self.verdict = now,
            _ => {}
        }
        self.seconds = now;
        Ok(())
    }
}

pub fn seconds(calls: &[Call]) -> f64 {
    calls.iter().map(|call| call.ended).fold(0.0, f64::max)
}

pub fn tokens_read(calls: &[Call]) -> f64 {
    calls.iter().map(|call| call.read as f64).sum()
}

/// The turns' tokens, over the time in which either team was writing.
pub fn debate_rate(calls: &[Call]) -> f64 {
    let mut turns: Vec<&Call> = calls.iter().filter(|call| call.step.starts_with("turn:")).collect();
    turns.sort_by(|a, b| a.first_word.total_cmp(&b.first_word));
    let mut writing = 0.0;
    let mut counted_to: f64 = 0.0;
    for turn in &turns {
        writing += (turn.ended - turn.first_word.max(counted_to)).max(0.0);
        counted_to = counted_to.max(turn.ended);
    }
    turns.iter().map(|turn| turn.written as f64).sum::<f64>() / writing
}
