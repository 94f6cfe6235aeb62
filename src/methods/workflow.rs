//! FactAgent's tools and their checklist items, as `prompts/en/workflow.yaml` lists them, and the paper's variants.

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::prompts::{PromptOptions, Style, Task};
use crate::base::bundled::{self, Near};
use crate::base::language::Language;
use crate::base::storage::read_bytes;
use crate::base::text::capitalise;
use crate::session::ToolInfo;

const MAX_TOOLS: usize = 16;
const SIGNALS: [&str; 3] = ["clear", "warning", "unsure"];
const VARIABLES: [&str; 6] = ["claim", "passages", "site", "history", "supporting", "refuting"];

/// What must hold for a tool to apply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Political,
    Url,
    Evidence,
}

/// Who chooses the tools for a claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    #[default]
    Expert,
    SelfDesigned,
}

/// How the tools' observations become an opinion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    #[default]
    Checklist,
    Majority,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub name: String,
    title: Option<String>,
    #[serde(default)]
    cue: bool,
    #[serde(default)]
    pub needs: Vec<Need>,
    /// Whether the library's history for the claim's site joins the observation.
    #[serde(default)]
    pub history: bool,
    /// The checklist's rule for this tool's observation.
    pub checklist: String,
    compact: Option<Task>,
    full: Option<Task>,
}

impl Tool {
    /// A tool with one wording uses it for every model.
    pub fn task(&self, style: Style) -> Result<&Task> {
        let task = match style {
            Style::Compact => self.compact.as_ref().or(self.full.as_ref()),
            Style::Full => self.full.as_ref().or(self.compact.as_ref()),
        };
        task.context("a tool needs a `full` or a `compact` task")
    }

    pub fn info(&self) -> ToolInfo {
        let title = self.title.clone().unwrap_or_else(|| capitalise(&self.name));
        ToolInfo { name: self.name.clone(), title, cue: self.cue }
    }

    fn validate(&self) -> Result<()> {
        self.task(Style::Full)?;
        for (key, task) in [("compact:", &self.compact), ("full:", &self.full)] {
            if let Some(task) = task {
                task.validate(&SIGNALS).near(key)?;
                task.check_variables(&VARIABLES).near(key)?;
            }
        }
        Ok(())
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workflow {
    #[serde(default)]
    pub design: Design,
    #[serde(default)]
    pub decision: Decision,
    pub tools: Vec<Tool>,
}

impl Workflow {
    pub fn load(options: &PromptOptions, language: Language) -> Result<Self> {
        let config_folder = &options.config_folder;
        let standard =
            || bundled::yaml(config_folder, &format!("prompts/{}/workflow.yaml", language.folder()), Self::validate);
        let workflow = match options.workflow.as_deref() {
            None => standard()?,
            Some("expert") => Self { design: Design::Expert, ..standard()? },
            Some("self-designed") => Self { design: Design::SelfDesigned, ..standard()? },
            Some(path) => {
                let bytes = read_bytes(path.as_ref(), bundled::MAX_BYTES).map_err(|error| {
                    anyhow!("could not read the workflow {path}: {error}. Give expert, self-designed or a YAML file")
                })?;
                bundled::parse_yaml(&bytes, path.as_ref(), Self::validate)?
            }
        };
        Ok(Self { decision: options.decision.unwrap_or(workflow.decision), ..workflow })
    }

    fn validate(&self) -> Result<()> {
        if !(1..=MAX_TOOLS).contains(&self.tools.len()) {
            return Err(anyhow!("a workflow has from 1 to {MAX_TOOLS} tools")).near("tools:");
        }
        for (index, tool) in self.tools.iter().enumerate() {
            let is_repeated = self.tools[..index].iter().any(|earlier| earlier.name == tool.name);
            let mut outcome =
                if is_repeated { Err(anyhow!("two tools are named {}", tool.name)) } else { tool.validate() };
            // Passing each earlier tool's name on the way lands on this one, even if two are alike.
            for passed in self.tools[..=index].iter().rev() {
                outcome = outcome.near(&passed.name).near("name:");
            }
            outcome?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOOL: &str = "  - name: dates
    checklist: Old news is suspect.
    full:
      ask: Is {{ claim.date }} old?
      choices: [{ name: clear }, { name: warning }]
";

    fn load(tools: &str) -> Result<Workflow> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, format!("decision: majority\ntools:\n{tools}"))?;
        let workflow = file.path().to_str().map(String::from);
        let options = PromptOptions {
            config_folder: "nowhere".into(),
            style: Style::Full,
            model: None,
            workflow,
            decision: None,
        };
        Workflow::load(&options, Language::English)
    }

    #[test]
    fn a_users_tool_needs_only_one_wording() {
        let workflow = load(TOOL).unwrap();
        assert!(workflow.tools[0].task(Style::Compact).is_ok());
        assert_eq!(workflow.decision, Decision::Majority);
        assert_eq!(workflow.tools[0].info().title, "Dates");
    }

    #[test]
    fn each_mistake_is_reported_with_its_line() {
        let second = |from: &str, to: &str| format!("{TOOL}{}", TOOL.replace("dates", "age").replace(from, to));
        let cases = [
            (second("age", "dates"), "line 8, two tools"),
            (second("checklist", "cheklist"), "line 9"),
            (second("warning", "bad"), "line 10, its choices"),
            (second(" }}", ""), "line 10, syntax error"),
            (second("claim.", "clam."), "line 11, there is no variable `clam`"),
        ];
        for (tools, place) in cases {
            let error = load(&tools).unwrap_err().to_string();
            assert!(error.contains(place), "{error}");
        }
    }
}
