//! A model's chat template. Templates are written for Python's Jinja as transformers sets it up, which this imitates.

use anyhow::{Context, Result, anyhow};
use jiff::ZonedDateTime;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, context};
use minijinja_contrib::pycompat;
use serde_json::json;

use crate::base::text::pattern;

pub const NO_TEMPLATE: &str = "it has no chat template; choose an instruction-tuned model";

/// Stands for a message while the template is rendered.
const SLOT: &str = "\u{E000}";

/// The template's text before the system message, before the user's, and before the answer.
pub fn frame(template: &str, start_token: &str, end_token: &str) -> Result<[String; 3]> {
    let messages = json!([{"role": "system", "content": SLOT}, {"role": "user", "content": SLOT}]);
    let variables = context! {
        messages => Serde(&messages),
        add_generation_prompt => true,
        // A choice is read from the answer's first token, where a thinking model would start to think.
        enable_thinking => false,
        bos_token => start_token,
        eos_token => end_token,
    };
    let rendered = environment()?.render_str(&without_training_marks(template), variables);
    let rendered = rendered.context("its chat template is not supported")?;

    let parts: Vec<String> = rendered.split(SLOT).map(String::from).collect();
    parts.try_into().map_err(|_| anyhow!("its chat template has no place for a system message"))
}

fn environment() -> Result<Environment<'static>> {
    let mut jinja = Environment::new();
    jinja.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    jinja.set_unknown_method_callback(pycompat::unknown_method_callback);
    jinja.add_function("strftime_now", |format: &str| {
        jiff::fmt::strtime::format(format, &ZonedDateTime::now()).map_err(|error| refusal(error.to_string()))
    });
    jinja.add_function("raise_exception", |message: String| Err::<(), _>(refusal(message)));
    Ok(jinja)
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

/// `generation` blocks only mark what is trained on. An `if` in their place treats the spaces around it as they do.
fn without_training_marks(template: &str) -> String {
    let opened = pattern(r"(\{%[-+]?\s*)generation\b").replace_all(template, "${1}if true");
    pattern(r"(\{%[-+]?\s*)endgeneration\b").replace_all(&opened, "${1}endif").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pythons_methods_and_the_blocks_of_transformers_are_understood_and_thinking_is_off() {
        let template = r#"
{%- for message in messages -%}
  {%- generation -%}
    {{ ("  <" + message.role + ">").lstrip().replace("system", "rules") + message.content.rstrip() + eos_token }}
  {%- endgeneration -%}
{%- endfor -%}
{{ "<think>" if enable_thinking is not defined or enable_thinking else "<answer>" }}"#;
        assert_eq!(frame(template, "", "|").unwrap(), ["<rules>", "|<user>", "|<answer>"]);
    }

    #[test]
    fn a_template_is_told_todays_date() {
        let template = "{{ strftime_now('%Y') }}{% for message in messages %}{{ message.content }}{% endfor %}";
        let before = ZonedDateTime::now().year();
        let [year, ..] = frame(template, "", "").unwrap();
        assert!((before..=ZonedDateTime::now().year()).contains(&year.parse().unwrap()));
    }

    #[test]
    fn a_template_that_refuses_or_drops_the_system_message_says_so() {
        let cause = |template| format!("{:#}", frame(template, "", "").unwrap_err());
        assert!(cause("{{ raise_exception('No system role') }}").contains("No system role"));
        assert!(cause("{{ messages[-1].content }}").contains("no place for a system message"));
    }
}
