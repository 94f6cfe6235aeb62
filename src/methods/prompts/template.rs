//! MiniJinja, as prompts are written in it.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::Value;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    let mut templates = Environment::new();
    templates.set_syntax(syntax.unwrap_or_default());
    templates
});

pub fn check_syntax(source: &str) -> Result<()> {
    TEMPLATES.template_from_str(source)?;
    Ok(())
}

/// Those that it needs to be given.
pub fn variables(source: &str) -> Result<HashSet<String>> {
    Ok(TEMPLATES.template_from_str(source)?.undeclared_variables(false))
}

pub fn render(source: &str, values: &Value) -> Result<String> {
    let filled = TEMPLATES.render_str(source, Serde(values));
    let text = filled.context("a prompt could not be filled in. Correct it in your config folder's prompts")?;
    Ok(text.trim().to_owned())
}
