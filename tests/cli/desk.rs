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

use serde_json::Value;
use server::{Answer, Request, Server};

pub const BINARY: &str = env!("CARGO_BIN_EXE_crossexam");

/// What `--device auto` should choose. A build for a GPU must open one, or the tests would pass without trying it.
pub const DEVICE: &str = cfg_select! {
    feature = "cuda" => "cuda",
    feature = "metal" => "metal",
    _ => "cpu",
};

/// The claim of most tests. `Desk::evidence` denies it.
pub const CLAIM: &str = "Buses are free";

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "“{words}” is not in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, words: &str) {
    assert!(!text.contains(words), "“{words}” is in:\n{text}");
}

#[track_caller]
pub fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// A script that gives `reply` to a prompt that holds `words`, and an agreeable answer to any other.
pub fn replying(words: &'static str, reply: &'static str) -> impl Fn(&Request) -> Answer {
    move |request| if chat::prompt(request).contains(words) { chat::stream(reply) } else { chat::agreeable(request) }
}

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

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|error| panic!("{error}: {}{}", self.text, self.errors))
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, 0, "{}{}", self.text, self.errors);
        self
    }

    #[track_caller]
    pub fn failed(self, code: i32, cause: &str) -> Self {
        assert_says(&self.errors, cause);
        assert_eq!(self.code, code, "{}", self.errors);
        self
    }
}

impl Desk {
    pub fn new(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let desk = Self { home: tempfile::tempdir().unwrap(), server: Server::start(script), offline: true };
        desk.train(&tiny::entailment(desk.home.path()), &[]);
        desk.configure(&format!("base_url: {}\nmodel: scripted", desk.server.url()));
        desk
    }

    /// Writes the file `weights`.
    pub fn train(&self, entailment: &str, options: &[&str]) {
        let claims = tiny::labelled_claims(self.home.path());
        let encoder = tiny::encoder(self.home.path());
        let plan = ["train", &claims, "--epochs", "1", "--learning-rate", "0.002", "-o", "weights"];
        let readers = ["--encoder", &encoder, "--entailment", entailment];
        self.run(&[&plan[..], &readers, options].concat()).succeeded();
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
            ("XDG_CACHE_HOME", self.path(".cache").to_string_lossy().into_owned()),
            ("CROSSEXAM_HOME", home),
            ("CROSSEXAM_OFFLINE", self.offline.to_string()),
            ("HF_HUB_OFFLINE", "1".into()),
            ("TERM", "xterm-256color".into()),
        ]
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.pipe(arguments, "")
    }

    /// Runs a command with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).json()
    }

    /// Checks `CLAIM` against one passage.
    #[track_caller]
    pub fn check(&self, options: &[&str]) -> Value {
        self.json(&[&["check", CLAIM, "--evidence", &self.evidence()], options].concat())
    }

    /// The path of a new, finished session.
    pub fn session(&self) -> String {
        string(&self.check(&[])["session"]).into()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// How many requests the server has been sent.
    pub fn calls(&self) -> usize {
        self.server.requests().len()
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
        // Windows has no sockets without it.
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn session_count(&self) -> usize {
        std::fs::read_dir(self.path("sessions")).map_or(0, Iterator::count)
    }

    /// The one session that there is.
    pub fn only_session(&self) -> String {
        assert_eq!(self.session_count(), 1);
        let file = std::fs::read_dir(self.path("sessions")).unwrap().next().unwrap().unwrap();
        file.path().to_string_lossy().into_owned()
    }
}
