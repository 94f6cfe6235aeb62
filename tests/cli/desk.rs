//! A user's desk: a home folder, weights trained on tiny models, and a scripted server.

#[path = "../../src/test_support/chat.rs"]
pub mod chat;
#[path = "../../src/models/generated.rs"]
mod generated;
#[path = "../../src/test_support/server.rs"]
pub mod server;
#[path = "../../src/test_support/tiny.rs"]
pub mod tiny;
#[path = "../../src/test_support/web.rs"]
pub mod web;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use server::{Answer, Request, Server};

pub const BINARY: &str = env!("CARGO_BIN_EXE_crossexam");

pub struct Desk {
    pub home: tempfile::TempDir,
    pub server: Server,
    /// While this holds, a test can reach nothing but the model's server.
    pub offline: bool,
}

pub struct Output {
    pub code: i32,
    pub text: String,
    pub errors: String,
}

impl Output {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            text: String::from_utf8(output.stdout).unwrap(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {}{}", self.text, self.errors))
    }
}

impl Desk {
    pub fn new(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let desk = Self { home: tempfile::tempdir().unwrap(), server: Server::start(script), offline: true };
        let home = desk.home.path();
        let models = ["--encoder", &tiny::encoder(home), "--entailment", &tiny::entailment(home)];
        let trained = desk.run(
            &[
                &["train", &tiny::labelled_claims(home), "--epochs", "1", "--learning-rate", "0.002", "-o", "weights"],
                &models[..],
            ]
            .concat(),
        );
        assert_eq!(trained.code, 0, "{}", trained.errors);
        desk.configure(&format!("base_url: {}\nmodel: scripted", desk.server.url()));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn configure(&self, lines: &str) {
        std::fs::write(self.path("config.yaml"), format!("weights: weights\n{lines}\n")).unwrap();
    }

    /// Gives the file's path.
    pub fn write(&self, name: &str, content: &str) -> String {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name).to_string_lossy().into_owned()
    }

    pub fn evidence(&self) -> String {
        self.write("notes.txt", tiny::DENYING)
    }

    /// The whole environment. A test can download no model.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let home = self.home.path().to_string_lossy().into_owned();
        vec![
            ("HOME", home.clone()),
            ("CROSSEXAM_HOME", home),
            ("CROSSEXAM_OFFLINE", self.offline.to_string()),
            ("HF_HUB_OFFLINE", "1".into()),
            ("TERM", "xterm-256color".into()),
        ]
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.pipe(arguments, "")
    }

    /// Checks a claim against one passage, and gives the session's path.
    pub fn session(&self, claim: &str) -> String {
        self.run(&["check", claim, "--evidence", &self.evidence(), "--json"]).json()["session"].as_str().unwrap().into()
    }

    /// The prompts that the server has been sent since it had `earlier` of them.
    pub fn prompts_after(&self, earlier: usize) -> Vec<String> {
        self.server.requests()[earlier..].iter().map(chat::prompt).collect()
    }

    pub fn pipe(&self, arguments: &[&str], input: &str) -> Output {
        let mut child = self.command(BINARY, arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Output::of(child)
    }

    pub fn run_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Output {
        Output::of(self.command(BINARY, arguments).envs(variables.iter().copied()).spawn().unwrap())
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.home.path()).env_clear().envs(self.variables());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The one session that there is.
    pub fn only_session(&self) -> String {
        let files: Vec<_> = std::fs::read_dir(self.path("sessions")).unwrap().flatten().collect();
        assert_eq!(files.len(), 1);
        files[0].path().to_string_lossy().into_owned()
    }
}
