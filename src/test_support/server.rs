//! A scripted HTTP server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub path: String,
    pub body: String,
    headers: Vec<(String, String)>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let headers = head
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value.into()));
        let mut request =
            Self { path: head.first()?.split(' ').nth(1)?.into(), headers: headers.collect(), body: String::new() };
        let length = request.header("content-length").map_or(Ok(0), str::parse).ok()?;
        reader.take(length).read_to_string(&mut request.body).ok()?;
        Some(request)
    }
}

const ENDLESS: &str = "999999999";

pub struct Answer {
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
}

impl Answer {
    pub fn status(status: u16, body: impl Into<String>) -> Self {
        let body = body.into();
        Self { status, headers: Vec::new(), body: body.clone() }
            .header("content-length", &body.len().to_string())
            .header("connection", "close")
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.retain(|(own, _)| own != name);
        self.headers.push((name.into(), value.into()));
        self
    }

    /// The connection then stays open and silent, until the client gives up.
    pub fn stalling(self) -> Self {
        self.header("content-length", ENDLESS)
    }

    /// In small pieces, so that characters and lines are split as they are on a network.
    fn write(&self, mut stream: &TcpStream) -> std::io::Result<()> {
        stream.set_nodelay(true)?;
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        stream.write_all(format!("HTTP/1.1 {} Scripted\r\n{headers}\r\n", self.status).as_bytes())?;
        self.body.as_bytes().chunks(31.max(self.body.len() / 1000)).try_for_each(|piece| stream.write_all(piece))?;
        if headers.contains(ENDLESS) {
            stream.read_to_end(&mut Vec::new())?;
        }
        Ok(())
    }
}

pub struct Server {
    port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (requests, script) = (server.requests.clone(), Arc::new(script));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (requests, script) = (requests.clone(), script.clone());
                std::thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    requests.lock().unwrap().push(request.clone());
                    script(&request).write(&stream).ok()
                });
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}
