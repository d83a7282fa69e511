//! Challenge folders, as their authors and golfers use them.

mod bricks;
mod cases;
mod functions;
mod kattis;
mod manifest;
mod programs;

use crate::support::{Desk, Ran, has};

/// A desk with the folder `c`, which holds these files.
fn folder(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in files {
        desk.write(&format!("c/{name}"), text);
    }
    desk
}

/// Checks an output of the folder `c`.
fn verify(desk: &Desk, input: &str, output: &str) -> Ran {
    desk.write("input", input).pipe(&["verify", "c", "input"], output)
}

/// On a busy machine shrinking may run out of time, and the report must then say so.
#[track_caller]
fn assert_shrunk(report: &serde_json::Value, smallest: &str) {
    let has_stopped = report["notes"].to_string().contains("shrinking stopped");
    assert!(report["counterexample"]["input"] == smallest || has_stopped, "{report}");
}

#[test]
fn a_new_challenge_works_at_once_and_is_scored_with_the_rest() {
    if !has(&["python3", "perl"]) {
        return;
    }
    let desk = Desk::new();
    desk.run(&["new", "golf/spread"]).expect(0, "caddie judge golf/spread golf/spread/answer.py");
    desk.run(&["show", "golf/spread"]).expect(0, "# Spread");
    desk.pipe(&["solve", "golf/spread"], "[10, 4]").expect(0, "6\n");

    desk.write("golf/spread/wrong.py", "lambda a:max(a)");
    desk.write("golf/bricks/a.pl", crate::support::fixture("bricks/right/program.pl"));
    desk.write("golf/twice/challenge.toml", "format = 1\nreference.path = 'own.pl'");
    desk.write("golf/twice/own.pl", "print 2*<>").write("golf/twice/entry.pl", "print<>*2");
    desk.write("golf/twice/1.in", "4").write("golf/twice/1.ans", "8");
    let scored = desk.run(&["score", "--json"]);
    let results = scored.json_lines();
    let results: Vec<_> =
        results.iter().map(|it| format!("{} {}", it["file"], it["rank"])).collect();
    let expected = [
        r#""golf/bricks/a.pl" 1"#,
        r#""golf/spread/answer.py" 1"#,
        r#""golf/spread/wrong.py" null"#,
        r#""golf/twice/entry.pl" 1"#,
    ];
    assert_eq!(results, expected);
    assert_eq!(scored.stderr, "");
    assert_eq!(desk.run(&["score", "golf/twice", "--json"]).json()["challenge"], "twice");
}

#[test]
fn new_does_not_overwrite() {
    let desk = folder(&[("challenge.toml", "mine")]);
    desk.run(&["new", "c"]).expect(2, "c already exists");
    desk.run(&["new", "c/challenge.toml/"]).expect(2, "already exists");
    assert_eq!(desk.read("c/challenge.toml"), "mine");
    desk.run(&["new", "bricks"]).expect(0, "caddie judge ./bricks ./bricks/answer.py");
}

#[test]
fn an_answer_to_a_folder_can_be_shortened() {
    if !has(&["perl"]) {
        return;
    }
    let desk = folder(&[("1.in", "4"), ("1.ans", "8"), ("2.in", "7"), ("2.ans", "14")]);
    let long = "$number = <>;\nprint 2 * $number;\n";
    let ran = desk.write("a.pl", long).run(&["shorten", "c", "a.pl", "--out=b.pl", "--tries=300"]);
    assert!(ran.code == 0 && desk.read("b.pl").len() < long.len(), "{ran:?}");
    desk.run(&["judge", "c", "b.pl"]).expect(0, "accepted");
}
