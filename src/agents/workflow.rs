//! FactAgent's tools and their checklist items, as `prompts/en/workflow.yaml` lists them.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::prompts::{Style, Task};
use crate::session::ToolInfo;

const MAX_TOOLS: usize = 16;

/// What must hold for a tool to apply.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Political,
    Url,
    Evidence,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    name: String,
    title: String,
    #[serde(default)]
    cue: bool,
    #[serde(default)]
    pub needs: Vec<Need>,
    /// The checklist's rule for this tool's observation.
    pub checklist: String,
    compact: Task,
    full: Task,
}

impl Tool {
    pub fn task(&self, style: Style) -> &Task {
        match style {
            Style::Compact => &self.compact,
            Style::Full => &self.full,
        }
    }

    pub fn info(&self) -> ToolInfo {
        ToolInfo { name: self.name.clone(), title: self.title.clone(), cue: self.cue }
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    pub tools: Vec<Tool>,
}

impl Workflow {
    pub fn validate(&self) -> Result<()> {
        ensure!((1..=MAX_TOOLS).contains(&self.tools.len()), "a workflow has from 1 to {MAX_TOOLS} tools");
        for (index, tool) in self.tools.iter().enumerate() {
            ensure!(
                self.tools[..index].iter().all(|earlier| earlier.name != tool.name),
                "two tools are named {}",
                tool.name
            );
            for task in [&tool.compact, &tool.full] {
                task.validate(&["clear", "warning", "unsure"]).with_context(|| format!("in the tool {}", tool.name))?;
            }
        }
        Ok(())
    }
}
