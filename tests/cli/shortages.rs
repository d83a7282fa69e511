//! A machine that lacks disk space or descriptors gives an error or a retry, never a verdict.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::serve::server::{RIGHT, Server, contest, eventually, invite};
use crate::support::{CADDIE, Desk, Ran, has, skip};

/// Runs caddie after a line of shell that limits it. More arguments go to caddie.
fn limited(mut shell: Command, limits: &str) -> Command {
    shell.args(["-c", &format!("{limits} && exec \"$0\" \"$@\""), CADDIE]);
    shell
}

/// Runs caddie with a `TMPDIR` of this size, which is mounted where only it can see that.
fn with_room(desk: &Desk, kib: u32) -> Command {
    desk.write("tmp/.keep", "");
    let mut unshare = desk.command("unshare");
    unshare.args(["--map-root-user", "--mount", "sh"]).env("TMPDIR", desk.path("tmp"));
    limited(unshare, &format!("mount -t tmpfs -o size={kib}k none tmp"))
}

fn can_mount() -> bool {
    let works =
        with_room(&Desk::new(), 64).arg("--version").output().is_ok_and(|run| run.status.success());
    if !works {
        skip("this user cannot mount a folder in a namespace of their own");
    }
    works
}

fn doubling() -> Desk {
    let desk = Desk::new();
    let cases = "cases = [{ input = '3', answer = '6' }, { input = '5', answer = '10' }]";
    desk.write(
        "c/challenge.toml",
        format!("format = 1\ncustoms = 'cgse'\nkind = 'value'\n{cases}"),
    );
    desk
}

fn judge(mut caddie: Command, file: &str) -> Ran {
    caddie.args(["judge", "c", file]);
    Ran::of(&mut assert_cmd::Command::from_std(caddie))
}

#[test]
fn a_full_disk_is_no_verdict() {
    if !has(&["c", "perl"]) || !can_mount() {
        return;
    }
    let desk = doubling();
    desk.write("a.c", "f(n){return n*2;}").write("wrong.c", "main(){unheard_of;}");
    // It keeps its input in a file, and does not notice when that fails.
    desk.write("a.pl", "open F,'>f';print F $\"x4e5,<>;close F;open F,'f';print<F>*2");
    for file in ["a.c", "a.pl"] {
        judge(with_room(&desk, 64), file).expect(2, "space");
        judge(with_room(&desk, 8192), file).expect(0, "accepted");
    }
    judge(with_room(&desk, 320), "a.pl").expect(2, "no space is left");
    judge(with_room(&desk, 8192), "wrong.c").expect(1, "compile error");

    // The linker fails, and then removes what it wrote.
    desk.write("large.c", "char b[1<<21]={1};f(n){return n*2**b;}");
    judge(with_room(&desk, 3000), "large.c").expect(2, "no space is left");
    judge(limited(desk.command("sh"), "ulimit -f 1000"), "large.c").expect(2, "no space is left");
}

#[test]
#[ignore = "slow"]
fn no_compiler_gives_a_verdict_for_want_of_room() {
    let languages = ["cpp", "rust", "go", "haskell", "java", "csharp", "d", "pascal", "nim"];
    if !has(&languages) || !can_mount() {
        return;
    }
    let desk = Desk::new();
    desk.write("c/1.in", "42").write("c/1.ans", "420");
    for language in languages {
        let samples = crate::support::repository(&format!("languages/{language}/samples.toml"));
        let samples: toml::Table = toml::from_slice(&std::fs::read(samples).unwrap()).unwrap();
        desk.write("a", samples["right"].as_str().unwrap())
            .write("a.toml", format!("language = '{language}'"));
        for kib in [64, 400, 3000] {
            let ran = judge(with_room(&desk, kib), "a");
            assert!(ran.code != 1, "{language} in {kib} KiB: {ran:?}");
        }
    }
}

#[test]
fn too_few_descriptors_are_no_verdict() {
    if has(&["perl"]) {
        let desk = doubling();
        desk.write("a.pl", RIGHT);
        judge(limited(desk.command("sh"), "ulimit -Sn 12"), "a.pl").expect(0, "accepted");
        judge(limited(desk.command("sh"), "ulimit -n 12"), "a.pl").expect(2, "raise `ulimit -n`");
    }
}

/// Opens 130 connections, of which half send nothing and half the start of a request.
fn idle_connections(server: &Server) -> Vec<TcpStream> {
    let connect = |number: usize| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.write_all([&b""[..], b"GET / HTTP/1.1\r\nHo"][number % 2]).unwrap();
        stream
    };
    (0..130).map(connect).collect()
}

#[test]
fn idle_connections_keep_no_submission_from_its_verdict() {
    if has(&["perl"]) {
        let desk = contest();
        let server = Server::start_by(limited(desk.command("sh"), "ulimit -Sn 128"));
        let _idle = idle_connections(&server);
        assert_eq!(server.judge(&invite(&desk, "ann"), RIGHT)["verdict"], "accepted");
    }
}

#[test]
#[ignore = "slow"]
fn under_a_hard_limit_idle_connections_time_out_and_leave_room_to_judge() {
    if has(&["perl"]) {
        let desk = contest();
        let server = Server::start_by(limited(desk.command("sh"), "ulimit -n 128"));
        let idle = idle_connections(&server);
        assert_eq!(server.judge(&invite(&desk, "ann"), RIGHT)["verdict"], "accepted");
        for mut stream in idle {
            stream.set_read_timeout(Some(Duration::from_secs(55))).unwrap();
            stream.read_to_end(&mut Vec::new()).expect("the server kept a connection open");
        }
    }
}

#[test]
fn what_could_not_be_judged_is_tried_again_without_a_restart() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    let manifest = "format = 1\n[checker]\npath = 'check.pl'\nprotocol = 'kattis'";
    desk.write("c/twice/challenge.toml", manifest).write("c/twice/check.pl", "does not compile(");
    let (server, ann) = (Server::start(&desk), invite(&desk, "ann"));
    let id = server.post(&ann, json!({"source": RIGHT})).json()["id"].clone();
    assert_eq!(server.result(&ann, &id)["verdict"], "not-judged");
    desk.write("c/twice/check.pl", "exit 42");
    eventually(|| (server.result(&ann, &id)["verdict"] == "accepted").then_some(()));
    assert_eq!(server.board(), ["1 ann 9"]);
}
