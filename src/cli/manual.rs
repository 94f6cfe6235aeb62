//! `crossexam completions` and `crossexam man`, both made from the definition that `--help` reads.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::output::say;

const SETTINGS: &str = r".SH ENVIRONMENT
.TP
CROSSEXAM_PROVIDER, CROSSEXAM_BASE_URL, CROSSEXAM_MODEL, CROSSEXAM_SEARCH, CROSSEXAM_OFFLINE
Stand in for the options of those names, as do _DEVICE, _THEME, _WEIGHTS, _BANK, _WORKFLOW and _LOG.
.TP
OPENAI_API_KEY, DEEPSEEK_API_KEY, OPENROUTER_API_KEY, CROSSEXAM_API_KEY
Each provider's key. The last is for any other server.
.TP
CROSSEXAM_HOME
One folder for both settings and data.
.TP
HF_HOME
Where models are downloaded.
.SH FILES
.TP
~/.config/crossexam/config.yaml
Settings, on Linux. crossexam doctor gives the paths on any system.
.TP
~/.local/share/crossexam
Sessions, the library and RoE's experiences.
.SH EXIT STATUS
0 for any verdict, 1 for a failure, 2 for bad usage.";

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "crossexam", &mut script);
    say(&String::from_utf8(script)?)
}

/// Each command's usage and options, as subsections of the one page.
fn commands(parent: &clap::Command, page: &mut String) -> Result<()> {
    for command in parent.get_subcommands() {
        if command.has_subcommands() {
            commands(command, page)?;
            continue;
        }
        let own = command.clone().mut_args(|argument| {
            let is_shared = argument.is_global_set() || argument.get_id() == "help";
            argument.hide(is_shared)
        });
        let man = Man::new(own);
        let mut text = Vec::new();
        man.render_description_section(&mut text)?;
        man.render_options_section(&mut text)?;
        let usage = command.clone().render_usage().to_string();
        *page += &format!(".SS {}\n", usage.trim_start_matches("Usage: "));
        page.extend(String::from_utf8(text)?.split_inclusive('\n').filter(|line| !line.starts_with(".SH")));
    }
    Ok(())
}

pub fn man() -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let man = Man::new(command.clone());
    let mut top = Vec::new();
    man.render_title(&mut top)?;
    man.render_name_section(&mut top)?;
    top.extend(b".SH SYNOPSIS\n\\fBcrossexam\\fR [OPTIONS] [COMMAND]\n");
    man.render_description_section(&mut top)?;
    man.render_options_section(&mut top)?;
    let mut page = String::from_utf8(top)? + ".SH COMMANDS\n";
    commands(&command, &mut page)?;
    say(&(page + SETTINGS))
}
