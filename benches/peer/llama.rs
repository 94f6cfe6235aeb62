//! llama.cpp's side: its own benchmark, and its server put through a check's calls.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::calls::Call;
use super::{json_of, number};

pub struct Llama<'a> {
    pub folder: &'a Path,
    pub model: &'a str,
    pub threads: usize,
}

impl Llama<'_> {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.folder.join(program));
        // On a CPU, flash attention is its slower setting.
        command.args(["-m", self.model, "-t", &self.threads.to_string(), "-fa", "0"]);
        command
    }

    fn rate(&self, test: &[&str]) -> Result<f64> {
        number(&json_of(self.command("llama-bench").args(test).args(["-r", "1", "-o", "json"]))?[0], "avg_ts")
    }

    pub fn reading_rate(&self) -> Result<f64> {
        self.rate(&["-p", "1000", "-n", "0"])
    }

    pub fn writing_rate(&self) -> Result<f64> {
        self.rate(&["-p", "0", "-n", "32", "-d", "1000"])
    }

    /// The same prompts, and as many tokens written for each. A call waits for those that had ended before it began.
    pub async fn replay(&self, calls: &[Call]) -> Result<Vec<Call>> {
        let server = Server::start(self).await?;
        let start = Instant::now();
        let done = watch::Sender::new(vec![false; calls.len()]);
        let replay_one = async |(index, call): (usize, &Call)| {
            let awaited: Vec<usize> = (0..index).filter(|&earlier| calls[earlier].ended <= call.began).collect();
            done.subscribe().wait_for(|done| awaited.iter().all(|&earlier| done[earlier])).await?;
            let replayed = server.answer(call, start).await?;
            done.send_modify(|done| done[index] = true);
            anyhow::Ok(replayed)
        };
        try_join_all(calls.iter().enumerate().map(replay_one)).await
    }
}

struct Server {
    process: Child,
    address: String,
    client: reqwest::Client,
}

impl Server {
    async fn start(llama: &Llama<'_>) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let client = reqwest::Client::builder().no_proxy().build()?;
        let mut command = llama.command("llama-server");
        command.args(["-c", "8192", "--jinja", "--port", &port]).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.spawn().with_context(|| format!("could not run {command:?}"))?;

        let mut server = Self { process, address: format!("http://127.0.0.1:{port}"), client };
        while !server.is_ready().await {
            ensure!(server.process.try_wait()?.is_none(), "{command:?} stopped; run it yourself to see why");
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(server)
    }

    async fn is_ready(&self) -> bool {
        let health = self.client.get(format!("{}/health", self.address)).send().await;
        health.is_ok_and(|response| response.status().is_success())
    }

    async fn post(&self, path: &str, body: Value) -> Result<Value> {
        let response = self.client.post(format!("{}/{path}", self.address)).json(&body).send().await?;
        Ok(response.error_for_status()?.json().await?)
    }

    /// `call` with the server's own times and count of tokens read.
    async fn answer(&self, call: &Call, start: Instant) -> Result<Call> {
        let mut replayed = call.clone();
        replayed.began = start.elapsed().as_secs_f64();
        let chat = json!({
            "messages": [{"role": "system", "content": call.system}, {"role": "user", "content": call.user}],
            "chat_template_kwargs": {"enable_thinking": false},
        });
        let templated = self.post("apply-template", chat).await?;
        let prompt = format!("{}{}", templated["prompt"].as_str().context("the server gave no prompt")?, call.lead);

        let request = json!({"prompt": prompt, "n_predict": call.written.max(1), "ignore_eos": true});
        let timings = &self.post("completion", request).await?["timings"];
        replayed.ended = start.elapsed().as_secs_f64();
        replayed.first_word = replayed.ended - number(timings, "predicted_ms")? / 1000.0;
        replayed.read = number(timings, "prompt_n")? as usize;
        Ok(replayed)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // It may have stopped already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
