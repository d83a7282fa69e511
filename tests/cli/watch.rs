//! `caddie judge --watch`

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{CADDIE, Desk, fixture, has};

/// Only a backstop, so that a missed save fails the test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watcher(Child, Receiver<String>);

impl Watcher {
    fn start(desk: &Desk, options: &[&str]) -> Self {
        let mut command = desk.command(CADDIE);
        command.args(["judge", "bricks", "a.pl", "--watch", "--seed", "1"]).args(options);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (sender, receiver) = channel();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|it| sender.send(it)));
        Self(child, receiver)
    }

    fn line(&self) -> String {
        self.1.recv_timeout(PATIENCE).unwrap()
    }

    fn report(&self) -> Value {
        serde_json::from_str(&self.line()).unwrap()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Saves as many editors do: a new file takes the old one's name.
fn save(desk: &Desk, name: &str, content: &str) {
    desk.write("new", content);
    std::fs::rename(desk.path("new"), desk.path(name)).unwrap();
}

#[test]
fn each_save_is_judged_with_the_last_failure_first() {
    if !has(&["perl"]) {
        return;
    }
    let desk = Desk::new();
    let right = fixture("bricks/right/program.pl");
    desk.write("a.pl", format!("{right}###"));
    let watcher = Watcher::start(&desk, &["--json"]);
    let first = watcher.report();
    assert_eq!([&first["verdict"], &first["change"]], [&json!("accepted"), &Value::Null]);

    // Wrong only on a grid that the suite reaches after its examples.
    let faulty = format!(
        r"local$/;$_=<STDIN>;die if/\A0\n0\n0\n0\n\z/||/\A0\n0\n0\n0\z/;close STDIN;open STDIN,'<',\(my$s=$_);$/=qq(\n);{right}"
    );
    save(&desk, "a.pl", &faulty);
    let found = watcher.report();
    save(&desk, "a.pl", &format!("{faulty}#"));
    let again = watcher.report();
    assert_eq!([&found["verdict"], &again["verdict"]], ["runtime-error"; 2]);
    assert!(found["cases"].as_u64() > Some(20) && again["cases"] == 7, "{found}\n{again}");

    save(&desk, "a.pl", &right);
    let mended = watcher.report();
    assert_eq!([&mended["verdict"], &mended["change"]], [&json!("accepted"), &json!(-3)]);
}

#[test]
fn a_save_in_place_and_a_new_sidecar_are_seen() {
    if !has(&["perl"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("grid", "00\n").write("a.pl", "print 22 ");
    let watcher = Watcher::start(&desk, &["--case", "grid"]);
    let next = |words: &str| {
        let summary = std::iter::repeat_with(|| watcher.line()).find(|it| it.starts_with("=>"));
        assert_eq!(summary.unwrap(), words);
    };
    next("=> accepted, 9 bytes, no version was accepted before");
    let mut source = std::fs::File::options().append(true).open(desk.path("a.pl")).unwrap();
    std::io::Write::write_all(&mut source, b";").unwrap();
    next("=> accepted, 10 bytes, +1 since the last accepted version");
    save(&desk, "a.pl.toml", "chars = '.0abcdefg'");
    next("=> wrong answer, 10 bytes, the same as the last accepted version");
}

#[test]
fn there_must_be_a_file_to_watch() {
    let desk = Desk::new();
    desk.run(&["judge", "bricks", "--watch"]).expect(2, "not standard input");
    desk.run(&["judge", "bricks", "a.pl", "--watch"]).expect(2, "cannot read a.pl");
}
