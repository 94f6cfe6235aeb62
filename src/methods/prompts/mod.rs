//! Turns the templates in `prompts/` and a check so far into requests.

mod task;
mod template;
mod values;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::task::{Reads, Tasks};
use self::values::{claim_values, defuse, passages_values, quoted};
use super::workflow::{Decision, Workflow};
use crate::base::bundled::{self, Near};
use crate::base::language::Language;
use crate::llm::{Choice, Request};
use crate::session::{Check, Entry, PassageId};

pub use self::task::Task;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Short, with the first words of each answer given: for a small model.
    Compact,
    Full,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contexts {
    system: String,
    claim: String,
    evidence: String,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    shared: Option<Contexts>,
    second_try: Option<String>,
    #[serde(default)]
    tasks: BTreeMap<String, Task>,
}

impl File {
    fn validate(&self) -> Result<()> {
        if let Some(shared) = &self.shared {
            template::check_syntax(&shared.claim)?;
            template::check_syntax(&shared.evidence)?;
        }
        if let Some(second_try) = &self.second_try {
            template::check_syntax(second_try).near("second_try:")?;
        }
        for (name, task) in &self.tasks {
            validate_task(name, task).near(format!(" {name}:"))?;
        }
        Ok(())
    }
}

fn validate_task(name: &str, task: &Task) -> Result<()> {
    let known = Tasks::CHOICES.iter().find(|(known, _)| *known == name);
    let (_, choices) = known.with_context(|| format!("there is no task `{name}`"))?;
    let is_prose = Tasks::MAY_BE_PROSE.contains(&name) && task.choices.is_empty();
    task.validate(if is_prose { &[] } else { choices })
}

/// Each gives only what differs from the one before it, so a user's own file outlives new tasks.
fn file_names(style: Style, language: Language) -> Vec<String> {
    let mut names = vec!["prompts/en/full.yaml".to_owned()];
    if language == Language::Chinese {
        names.push("prompts/zh/full.yaml".into());
    }
    if style == Style::Compact {
        names.push(format!("prompts/{}/compact.yaml", language.folder()));
    }
    names
}

/// Whose prompts a check uses.
#[derive(Clone, Debug)]
pub struct PromptOptions {
    /// A user's own files here take the place of ours.
    pub config_folder: PathBuf,
    pub style: Style,
    /// The built-in model's name, without its owner or folder.
    pub model: Option<String>,
    /// `expert`, `self-designed` or a file.
    pub workflow: Option<String>,
    pub decision: Option<Decision>,
}

/// It is serialised only to tell one set of prompts from another.
#[derive(Serialize)]
pub struct Prompts {
    pub style: Style,
    pub tasks: Tasks,
    pub workflow: Workflow,
    model: Option<String>,
    shared: Contexts,
    /// How the built-in model begins a sentence again, once it has failed its check.
    second_try: String,
}

impl Prompts {
    pub fn load(options: &PromptOptions, language: Language) -> Result<Self> {
        let workflow = Workflow::load(options, language)?;
        let mut shared = None;
        let mut second_try = String::new();
        let mut tasks = BTreeMap::new();
        for name in file_names(options.style, language) {
            for file in bundled::layers(&options.config_folder, &name, File::validate)? {
                shared = file.shared.or(shared);
                second_try = file.second_try.unwrap_or(second_try);
                tasks.extend(file.tasks);
            }
        }
        let shared = shared.context("the built-in prompts lack their shared text")?;
        let tasks = Tasks::take(tasks).context("the built-in prompts lack a task")?;
        Ok(Self { style: options.style, model: options.model.clone(), tasks, shared, second_try, workflow })
    }

    /// `values` is an object whose fields the task's templates can use, beside `claim` and `passages`.
    pub fn request(&self, task: &Task, check: &Check, mut values: Value) -> Result<Request> {
        let shown: Vec<&Entry> = match task.reads {
            Reads::Nothing | Reads::Claim => Vec::new(),
            Reads::Evidence => check.ledger.citable().collect(),
            Reads::Counting => check.ledger.counting().collect(),
        };
        values["claim"] = claim_values(&check.claim);
        values["passages"] = passages_values(&shown);
        defuse(&mut values);

        let render = |source: &str| template::render(source, &values);
        let context = match task.reads {
            Reads::Nothing => String::new(),
            Reads::Claim => render(&self.shared.claim)?,
            Reads::Evidence | Reads::Counting => {
                format!("{}\n\n{}", render(&self.shared.claim)?, render(&self.shared.evidence)?)
            }
        };
        let mut choices = Vec::new();
        for choice in &task.choices {
            let (then, bias) = (render(&choice.then)?, self.bias_of(choice));
            choices.push(Choice { then, bias, bias_on: BTreeMap::new(), ..choice.clone() });
        }
        Ok(Request {
            system: self.system(check.claim.language),
            context,
            instruction: render(&task.ask)?,
            lead: render(&task.lead)?,
            then: render(&task.then)?,
            choices,
            conclusion: task.conclusion.clone(),
            tokens: task.tokens,
            temperature: task.temperature,
            citable: shown.iter().map(|entry| entry.id).collect(),
            quoted: quoted(&values),
            ..Request::default()
        })
    }

    /// `passage` is the one that the failed sentence was to be about: by its prompt if `is_assigned`, or else by its
    /// likeness. The words are empty if that sentence is to stand.
    pub fn second_try(
        &self,
        passage: Option<PassageId>,
        is_assigned: bool,
        is_debating: bool,
        check: &Check,
    ) -> Result<String> {
        let is_english = check.claim.language == Language::English;
        let values =
            json!({ "passage": passage, "assigned": is_assigned, "debating": is_debating, "english": is_english });
        template::render(&self.second_try, &values)
    }

    /// A key is part of a name, so that it also serves for the files that others have quantised.
    fn bias_of(&self, choice: &Choice) -> f32 {
        let model = self.model.as_deref().unwrap_or_default().to_lowercase();
        let own = choice.bias_on.iter().find(|(key, _)| model.contains(&key.to_lowercase()));
        own.map_or(choice.bias, |(_, bias)| *bias)
    }

    /// A language with no prompts of its own is asked for here.
    fn system(&self, language: Language) -> String {
        let system = self.shared.system.trim();
        match language {
            Language::Other(_) => {
                format!("{system} Write your answers in {}.", language.name().unwrap_or("the claim's language"))
            }
            Language::English | Language::Chinese => system.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_takes_the_bias_that_was_fitted_to_it_and_any_other_the_plain_one() {
        let bias_on = |model: Option<&str>| {
            let home = tempfile::tempdir().unwrap();
            let options = PromptOptions {
                config_folder: home.path().into(),
                style: Style::Compact,
                model: model.map(String::from),
                workflow: None,
                decision: None,
            };
            let prompts = Prompts::load(&options, Language::English).unwrap();
            let task = "{ask: Is it?, choices: [{name: 'yes', bias: 1, bias_on: {Tiny-3B: -2}}, {name: 'no'}]}";
            let request = prompts.request(&serde_yaml::from_str(task).unwrap(), &Check::default(), json!({})).unwrap();
            request.choices[0].bias
        };
        assert_eq!(bias_on(Some("Tiny-3B")), -2.0);
        assert_eq!(bias_on(Some("tiny-3b-Q4_K_M.gguf")), -2.0);
        assert_eq!(bias_on(Some("Tiny-1B")), 1.0);
        assert_eq!(bias_on(None), 1.0);
    }
}
