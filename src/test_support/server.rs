//! A scripted HTTP server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

/// A content length that no answer reaches.
const ENDLESS: &str = "999999999";
const SMALLEST_PIECE: usize = 31;
/// A long body goes in larger pieces, about this many.
const MOST_PIECES: usize = 1000;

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
        let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let path = head.next()?.split(' ').nth(1)?.to_owned();
        let mut request = Self { path, ..Self::default() };
        for line in head {
            if let Some((name, value)) = line.split_once(": ") {
                request.headers.push((name.to_lowercase(), value.into()));
            }
        }
        let length = request.header("content-length").map_or(Ok(0), str::parse).ok()?;
        reader.take(length).read_to_string(&mut request.body).ok()?;
        Some(request)
    }
}

pub struct Answer {
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
}

impl Answer {
    pub fn status(status: u16, body: impl Into<String>) -> Self {
        let body: String = body.into();
        let length = body.len().to_string();
        let answer = Self { status, headers: Vec::new(), body };
        answer.header("content-length", &length).header("connection", "close")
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
        let piece_length = SMALLEST_PIECE.max(self.body.len() / MOST_PIECES);
        for piece in self.body.as_bytes().chunks(piece_length) {
            stream.write_all(piece)?;
        }
        if headers.contains(ENDLESS) {
            stream.read_to_end(&mut Vec::new())?;
        }
        Ok(())
    }
}

fn serve(stream: &TcpStream, requests: &Mutex<Vec<Request>>, script: &impl Fn(&Request) -> Answer) {
    let Some(request) = Request::read(stream) else { return };
    requests.lock().push(request.clone());
    // A client that cancels hangs up part-way.
    _ = script(&request).write(stream);
}

pub struct Server {
    port: u16,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(script: impl Fn(&Request) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = server.requests.clone();
        let script = Arc::new(script);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let requests = requests.clone();
                let script = script.clone();
                thread::spawn(move || serve(&stream, &requests, &*script));
            }
        });
        server
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().clone()
    }
}
