//! Turns the templates in `prompts/` and a check so far into requests.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use minijinja::value::Serde;
use minijinja::{Environment, syntax::SyntaxConfig};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::workflow::{Decision, Workflow};
use crate::base::bundled::{self, Near};
use crate::base::language::Language;
use crate::base::text::{one_line, shorten};
use crate::llm::{Choice, Request, TRIMS};
use crate::session::citations::without_footnotes;
use crate::session::{Check, Claim, Entry, Stage};

/// How much of a claim's page a model is shown.
const BODY_CHARACTERS: usize = 700;
const MAX_TOKENS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Short, with the first words of each answer given: for a small model.
    Compact,
    Full,
}

/// The shared text that comes before a task's own words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reads {
    Nothing,
    #[default]
    Claim,
    Evidence,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
        ensure!(self.tokens <= MAX_TOKENS, "its `tokens` is over the limit of {MAX_TOKENS}");
        ensure!((0.0..=2.0).contains(&self.temperature), "its `temperature` must be from 0 to 2");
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
                return Err(anyhow::anyhow!("there is no variable `{name}`; there are {}", known.join(", ")))
                    .near(name);
            }
        }
        Ok(())
    }
}

const TRUTH: &[&str] = &["true", "false"];
const YES_OR_NO: &[&str] = &["yes", "no"];
const PROSE: &[&str] = &[];

/// Each task's name, and the choices that its agent acts on.
macro_rules! tasks {
    ($($name:ident: $choices:expr,)*) => {
        #[derive(Serialize)]
        pub struct Tasks { $(pub $name: Task,)* }

        impl Tasks {
            const CHOICES: &[(&str, &[&str])] = &[$((stringify!($name), $choices),)*];

            fn take(mut tasks: BTreeMap<String, Task>) -> Option<Self> {
                Some(Self { $($name: tasks.remove(stringify!($name))?,)* })
            }
        }
    };
}

tasks! {
    intake: &["claim", "opinion", "question", "prediction"],
    media_claim: PROSE,
    media_text: PROSE,
    stance: &["supports", "refutes", "neutral"],
    political: YES_OR_NO,
    plan: YES_OR_NO,
    checklist: TRUTH,
    opening: PROSE,
    cross_examination: PROSE,
    rebuttal: PROSE,
    closing: PROSE,
    synthesis: PROSE,
    question: PROSE,
    intuitive: TRUTH,
    informed: TRUTH,
    advisor: PROSE,
    score: &["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"],
    consistency: TRUTH,
    reflect: PROSE,
    keyword: PROSE,
    safeguard: TRUTH,
    merge: PROSE,
    reasoning: PROSE,
    answer: TRUTH,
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
    #[serde(default)]
    tasks: BTreeMap<String, Task>,
}

impl File {
    fn validate(&self) -> Result<()> {
        self.shared
            .iter()
            .flat_map(|shared| [&shared.claim, &shared.evidence])
            .try_for_each(|template| check_syntax(template))?;
        self.tasks.iter().try_for_each(|(name, task)| {
            let choices = Tasks::CHOICES
                .iter()
                .find(|(known, _)| known == name)
                .with_context(|| format!("there is no task `{name}`"));
            choices.and_then(|(_, choices)| task.validate(choices)).near(format!(" {name}:"))
        })
    }
}

/// Whose prompts a check uses.
#[derive(Clone, Debug)]
pub struct PromptOptions {
    /// A user's own files here take the place of ours.
    pub config_folder: PathBuf,
    pub style: Style,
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
    /// Each file gives only what differs from the one before it, so a user's own file outlives new tasks.
    pub fn load(options: &PromptOptions, language: Language) -> Result<Self> {
        let style = options.style;
        let workflow = Workflow::load(options, language)?;
        let mut names = vec!["prompts/en/full.yaml".to_owned()];
        names.extend((language == Language::Chinese).then(|| "prompts/zh/full.yaml".into()));
        names.extend((style == Style::Compact).then(|| format!("prompts/{}/compact.yaml", language.folder())));
        let (mut shared, mut tasks) = (None, BTreeMap::new());
        for name in names {
            for file in bundled::layers(&options.config_folder, &name, File::validate)? {
                shared = file.shared.or(shared);
                tasks.extend(file.tasks);
            }
        }
        let (shared, tasks) = shared.zip(Tasks::take(tasks)).context("the built-in prompts lack a task")?;
        Ok(Self { style, tasks, shared, workflow })
    }

    /// `values` is an object whose fields the task's templates can use, beside `claim` and `passages`.
    pub fn request(&self, task: &Task, check: &Check, mut values: Value) -> Result<Request> {
        let shown: Vec<&Entry> = check.ledger.citable().filter(|_| task.reads == Reads::Evidence).collect();
        let mut system = self.shared.system.trim().to_owned();
        if let language @ Language::Other(_) = check.claim.language {
            system += &format!(" Write your answers in {}.", language.name().unwrap_or("the claim's language"));
        }
        values["claim"] = claim_values(&check.claim);
        values["passages"] = shown.iter().copied().map(passage_values).collect();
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
            system,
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
            citable: shown.iter().map(|entry| entry.id).collect(),
            quoted: quoted(&values),
            ..Request::default()
        })
    }
}

/// Text from outside stands between tags in a prompt, and so must not be able to write a tag itself.
fn defuse(value: &mut Value) {
    static TAG: LazyLock<regex::Regex> = LazyLock::new(|| crate::base::text::pattern(r"<(\s*[/|]|[[:alpha:]])"));
    match value {
        Value::String(text) => *text = TAG.replace_all(&one_line(text), "‹$1").into_owned(),
        Value::Array(items) => items.iter_mut().for_each(defuse),
        Value::Object(fields) => fields.values_mut().for_each(defuse),
        _ => {}
    }
}

/// The long texts among `values`, longest first as one may hold another. The claim is never cut.
fn quoted(values: &Value) -> Vec<String> {
    let (mut found, mut unseen) = (Vec::new(), vec![values]);
    while let Some(value) = unseen.pop() {
        match value {
            Value::String(text) if text.len() > TRIMS[TRIMS.len() - 1] && *value != values["claim"]["text"] => {
                found.push(text.clone())
            }
            Value::Array(items) => unseen.extend(items),
            Value::Object(fields) => unseen.extend(fields.values()),
            _ => {}
        }
    }
    found.sort_by_key(|text| std::cmp::Reverse(text.len()));
    found
}

fn claim_values(claim: &Claim) -> Value {
    json!(Claim {
        body: claim.body.as_deref().map(|body| shorten(body, BODY_CHARACTERS)),
        media: Vec::new(),
        verbatim: None,
        ..claim.clone()
    })
}

fn passage_values(Entry { id, passage, .. }: &Entry) -> Value {
    let source = &passage.source;
    json!({
        "id": id,
        "text": without_footnotes(&source.titled()),
        "site": source.url.as_deref().and_then(crate::base::address::site).or_else(|| source.publisher.clone()),
        "date": source.date,
        "stance": passage.odds.likeliest(),
    })
}
