//! A contest with a server of its own, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::support::{CADDIE, Desk};

pub const RIGHT: &str = "print<>*2";

/// A contest `c` with one challenge, to double a number. It has a public case and a hidden one.
pub fn contest() -> Desk {
    let desk = Desk::new();
    desk.write("c/twice/challenge.toml", "format = 1\nrules = 'Double <i>it</i>.'");
    desk.write("c/twice/1.in", "4").write("c/twice/1.ans", "8");
    desk.write("c/twice/secret/plum.in", "31337").write("c/twice/secret/plum.ans", "62674");
    desk
}

pub fn invite(desk: &Desk, name: &str) -> String {
    desk.run(&["invite", "c", name]).expect(0, "/join/").stdout.lines().next().unwrap().into()
}

/// The first line that a process prints in which `words` stand.
pub fn first_line(process: &mut Child, words: &str) -> String {
    let lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
    lines.map(Result::unwrap).find(|line| line.contains(words)).expect("it did not start")
}

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(120) {
        match ask() {
            Some(answer) => return answer,
            None => std::thread::sleep(Duration::from_millis(50)),
        }
    }
    panic!("it did not happen in two minutes")
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn expect(&self, status: u16, words: &str) -> &Self {
        assert!(self.status == status && self.text.contains(words), "{words:?}: {self:?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }
}

/// It is an error only if no reply came.
pub fn request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> Result<Reply, ureq::Error> {
    let config = ureq::config::Config::builder().proxy(None).max_redirects(0);
    let agent = config.http_status_as_error(false).build().new_agent();
    let start = Request::builder().method(method).uri(url);
    let request =
        headers.iter().fold(start, |request, (name, value)| request.header(*name, *value));
    let (head, mut body) = match method {
        "POST" => agent.run(request.body(body)?),
        _ => agent.run(request.body(())?),
    }?
    .into_parts();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string()? })
}

/// Dropping it kills it, with no chance to tidy up.
pub struct Server {
    process: Child,
    pub url: String,
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::start_by(desk.command(CADDIE))
    }

    /// `command` runs caddie with the arguments that are added to it.
    pub fn start_by(mut command: Command) -> Self {
        command.args(["serve", "c", "--listen", "127.0.0.1:0"]).stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        Self { url: first_line(&mut process, ""), process }
    }

    pub fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        request(method, &format!("{}{path}", self.url), headers, body).unwrap()
    }

    pub fn get(&self, path: &str, token: &str) -> Reply {
        self.send("GET", path, &[("Authorization", &format!("Bearer {token}"))], "")
    }

    /// Posts a Perl answer to `twice`, unless `fields` say otherwise.
    pub fn post(&self, token: &str, fields: Value) -> Reply {
        post(&self.url, token, fields).unwrap()
    }

    #[track_caller]
    pub fn submit(&self, token: &str, source: &str) -> Value {
        self.post(token, json!({"source": source})).expect(202, "id").json()["id"].clone()
    }

    pub fn result(&self, token: &str, id: &Value) -> Value {
        let ask = || self.get(&format!("/api/submissions/{id}"), token).expect(200, "").json();
        eventually(|| Some(ask()).filter(|it| it["waiting"] == false))
    }

    pub fn judge(&self, token: &str, source: &str) -> Value {
        self.result(token, &self.submit(token, source))
    }

    /// Each row as "RANK AUTHOR BYTES".
    pub fn board(&self) -> Vec<String> {
        let row = |it: &Value| {
            format!("{} {} {}", it["rank"], it["author"].as_str().unwrap(), it["bytes"])
        };
        self.get("/api/board", "").json().as_array().unwrap().iter().map(row).collect()
    }

    #[track_caller]
    pub fn await_board(&self, rows: &[&str]) {
        eventually(|| (self.board() == rows).then_some(()));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

pub fn post(url: &str, token: &str, fields: Value) -> Result<Reply, ureq::Error> {
    let mut body = json!({"challenge": "twice", "language": "perl"});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let bearer = format!("Bearer {token}");
    request(
        "POST",
        &format!("{url}/api/submissions"),
        &[("Authorization", &bearer)],
        &body.to_string(),
    )
}
