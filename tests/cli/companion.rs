//! Problems of programming contests are judged as those contests judge them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{CADDIE, Desk, has};

#[test]
fn competitive_companion_delivers_a_contest_of_plain_programs() {
    let desk = Desk::new();
    let mut command = desk.command(CADDIE);
    command.args(["import", "companion", "round", "--port", "0"]);
    let mut import = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(import.stderr.take().unwrap()).lines();
    let port: String = lines.next().unwrap().unwrap().matches(char::is_numeric).collect();
    let post = |name: &str, origin: &str| {
        let tests = [json!({"input": "21\n", "output": "42\n"})];
        let problem = json!({"name": name, "tests": tests, "batch": {"id": "x", "size": 2}});
        let request = ureq::post(format!("http://127.0.0.1:{port}/")).config().proxy(None).build();
        request.header("Origin", origin).content_type("application/json").send(problem.to_string())
    };
    assert!(matches!(post("A page", "https://example.com"), Err(ureq::Error::StatusCode(403))));
    post("A. Twice", "chrome-extension://x").unwrap();
    // The import may be over before it has replied to the last problem.
    drop(post("../B", "moz-extension://x"));
    assert!(import.wait().unwrap().success());
    assert!(desk.path("round/2-b/challenge.toml").exists());
    if has(&["python3"]) {
        for (source, verdict) in [
            ("print(int(input())*2)", "accepted"),
            ("print(int(input())*2);1/0", "runtime-error"),
            ("lambda n:int(n)*2", "wrong-answer"),
        ] {
            assert_eq!(desk.judge("round/1-a-twice", "a.py", source, &[])["verdict"], verdict);
        }
    }
}

#[test]
fn a_kattis_package_of_2025_takes_numbers_in_decimal_only() {
    for (format, flags, code) in
        [("legacy", "validator_flags: float_tolerance 0.1", 0), ("2025-09", "", 1)]
    {
        let desk = Desk::new();
        desk.write("p/problem.yaml", format!("problem_format_version: '{format}'\n{flags}"));
        desk.write("p/data/sample/1.in", "1").write("p/data/sample/1.ans", "1");
        if flags.is_empty() {
            desk.write(
                "p/data/sample/test_group.yaml",
                "output_validator_args: [float_tolerance, '0.1']",
            );
        }
        desk.pipe(&["verify", "p", "p/data/sample/1.in"], "1.01").expect(0, "accepted");
        assert_eq!(desk.pipe(&["verify", "p", "p/data/sample/1.in"], "0x1p0").code, code);
    }
}
