//! Turns the templates in `prompts/` and a check so far into requests.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use minijinja::value::Serde;
use minijinja::{Environment, syntax::SyntaxConfig};
use serde::Deserialize;
use serde_json::{Value, json};

use super::workflow::Workflow;
use crate::bundled::{self, Near};
use crate::evidence::citations::without_footnotes;
use crate::llm::{Choice, Request};
use crate::session::{Check, Claim, Passage, Stage};
use crate::text::{one_line, shorten};

/// How much of a claim's page a model is shown.
const BODY_CHARACTERS: usize = 700;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Short, with the first words of each answer given: for a small model.
    Compact,
    Full,
}

/// The shared text that comes before a task's own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reads {
    Nothing,
    #[default]
    Claim,
    Evidence,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    #[serde(default)]
    reads: Reads,
    ask: String,
    #[serde(default)]
    lead: String,
    #[serde(default)]
    tokens: usize,
    #[serde(default)]
    temperature: f32,
    #[serde(default)]
    choices: Vec<Choice>,
}

impl Task {
    /// `choices` are the names that the agent acts on.
    pub fn validate(&self, choices: &[&str]) -> Result<()> {
        let offered: Vec<&str> = self.choices.iter().map(|choice| choice.name.as_str()).collect();
        ensure!(offered.iter().all(|name| choices.contains(name)), "its choices may only be named {choices:?}");
        ensure!(choices.is_empty() || offered.len() >= 2, "it needs at least two of the choices {choices:?}");
        ensure!(!choices.is_empty() || self.tokens > 0, "it needs a length in `tokens`");
        [&self.ask, &self.lead]
            .into_iter()
            .chain(self.choices.iter().map(|choice| &choice.then))
            .try_for_each(|template| check_syntax(template))
    }

    /// A misspelt variable would quietly be left blank.
    pub fn check_variables(&self, known: &[&str]) -> Result<()> {
        for template in [&self.ask, &self.lead] {
            let used = TEMPLATES.template_from_str(template)?.undeclared_variables(false);
            if let Some(name) = used.into_iter().find(|name| !known.contains(&name.as_str())) {
                return Err(anyhow::anyhow!("there is no variable `{name}`; there are {}", known.join(", "))
                    .context(Near(name)));
            }
        }
        Ok(())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tasks {
    pub intake: Task,
    pub political: Task,
    pub plan: Task,
    pub checklist: Task,
    opening: Task,
    cross_examination: Task,
    rebuttal: Task,
    closing: Task,
    pub synthesis: Task,
    pub intuitive: Task,
    pub informed: Task,
    pub advisor: Task,
    pub score: Task,
    pub consistency: Task,
    pub reasoning: Task,
    pub answer: Task,
}

impl Tasks {
    pub fn turn(&self, stage: Stage) -> &Task {
        match stage {
            Stage::Opening => &self.opening,
            Stage::CrossExamination => &self.cross_examination,
            Stage::Rebuttal => &self.rebuttal,
            Stage::Closing => &self.closing,
        }
    }

    fn validate(&self) -> Result<()> {
        const TRUTH: &[&str] = &["true", "false"];
        let others: [(&str, &Task, &[&str]); 12] = [
            ("reasoning", &self.reasoning, &[]),
            ("answer", &self.answer, TRUTH),
            ("intake", &self.intake, &["claim", "opinion", "question", "prediction"]),
            ("plan", &self.plan, &["yes", "no"]),
            ("political", &self.political, &["yes", "no"]),
            ("checklist", &self.checklist, TRUTH),
            ("synthesis", &self.synthesis, &[]),
            ("intuitive", &self.intuitive, TRUTH),
            ("informed", &self.informed, TRUTH),
            ("advisor", &self.advisor, &[]),
            ("score", &self.score, &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"]),
            ("consistency", &self.consistency, TRUTH),
        ];
        let turns = Stage::ALL.map(|stage| (stage.name(), self.turn(stage), &[][..]));
        others
            .into_iter()
            .chain(turns)
            .try_for_each(|(name, task, choices)| task.validate(choices).with_context(|| Near(format!(" {name}:"))))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contexts {
    system: String,
    claim: String,
    evidence: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    shared: Contexts,
    tasks: Tasks,
}

pub struct Prompts {
    pub style: Style,
    pub tasks: Tasks,
    pub workflow: Workflow,
    shared: Contexts,
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().unwrap_or_default());
    templates
});

fn check_syntax(template: &str) -> Result<()> {
    Ok(TEMPLATES.template_from_str(template).map(drop)?)
}

impl Prompts {
    pub fn load(config_folder: &Path, style: Style, workflow: Workflow) -> Result<Self> {
        let name = match style {
            Style::Compact => "prompts/en/compact.yaml",
            Style::Full => "prompts/en/full.yaml",
        };
        let File { shared, tasks } = bundled::yaml(config_folder, name, |file: &File| {
            [&file.shared.claim, &file.shared.evidence].into_iter().try_for_each(|template| check_syntax(template))?;
            file.tasks.validate()
        })?;
        Ok(Self { style, tasks, shared, workflow })
    }

    /// `values` is an object whose fields the task's templates can use, beside `claim` and `passages`.
    pub fn request(&self, task: &Task, check: &Check, mut values: Value) -> Result<Request> {
        let passages = if task.reads == Reads::Evidence { check.passages() } else { &[] };
        values["claim"] = claim_values(&check.claim);
        values["passages"] = passages.iter().map(passage_values).collect();
        defuse(&mut values);
        let render = |template: &str| -> Result<String> {
            let text = TEMPLATES
                .render_str(template, Serde(&values))
                .context("a prompt could not be filled in. Correct it in your config folder's prompts")?;
            Ok(text.trim().to_owned())
        };
        let context = match task.reads {
            Reads::Nothing => String::new(),
            Reads::Claim => render(&self.shared.claim)?,
            Reads::Evidence => format!("{}\n\n{}", render(&self.shared.claim)?, render(&self.shared.evidence)?),
        };
        Ok(Request {
            system: self.shared.system.trim().to_owned(),
            context,
            instruction: render(&task.ask)?,
            lead: render(&task.lead)?,
            choices: task
                .choices
                .iter()
                .map(|choice| Ok(Choice { then: render(&choice.then)?, ..choice.clone() }))
                .collect::<Result<_>>()?,
            tokens: task.tokens,
            temperature: task.temperature,
            passages: passages.len(),
            ..Request::default()
        })
    }
}

/// Text from outside stands between tags in a prompt, and so must not be able to write a tag itself.
fn defuse(value: &mut Value) {
    static TAG: LazyLock<regex::Regex> = LazyLock::new(|| crate::text::pattern(r"<(\s*[/|]|[[:alpha:]])"));
    match value {
        Value::String(text) => *text = TAG.replace_all(&one_line(text), "‹$1").into_owned(),
        Value::Array(items) => items.iter_mut().for_each(defuse),
        Value::Object(fields) => fields.values_mut().for_each(defuse),
        _ => {}
    }
}

fn claim_values(claim: &Claim) -> Value {
    json!(Claim { body: claim.body.as_deref().map(|body| shorten(body, BODY_CHARACTERS)), ..claim.clone() })
}

fn passage_values(passage: &Passage) -> Value {
    let source = &passage.source;
    json!({
        "id": passage.id,
        "text": without_footnotes(&source.titled()),
        "site": source.url.as_deref().and_then(crate::evidence::site).or_else(|| source.publisher.clone()),
        "date": source.date,
        "stance": passage.odds.likeliest(),
    })
}
