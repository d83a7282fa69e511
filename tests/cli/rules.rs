//! Rule files and idiom files of `caddie shorten`, and the report on what saved what.

use crate::support::{Desk, Ran, has};

fn desk(source: &str) -> Desk {
    let desk = Desk::new();
    let cases = "cases = [{ input = '3', answer = '6' }, { input = '4', answer = '24' }]";
    desk.write("c/challenge.toml", format!("format = 1\n{cases}")).write("a.py", source);
    desk
}

fn shorten(desk: &Desk, options: &[&str]) -> Ran {
    let search = ["--budget", "3600", "--tries", "12", "--seed", "1", "--stored-only"];
    desk.run(&[&["shorten", "c", "a.py", "--out", "b.py"], &search[..], options].concat())
}

const SOURCE: &str = "from math import*\nprint( factorial(int(input())) )\n";

#[test]
fn a_rule_of_the_users_is_applied_and_named_among_the_winners() {
    if !has(&["python3"]) {
        return;
    }
    let desk = desk(SOURCE);
    let rules = r#"
        languages = ["python3"]
        [rules.perm]
        why = "perm with one argument is \u001b[1mthe factorial"
        guess = ["factorial($N) ==> perm($N)"]
        examples = ["factorial(a+1) ==> perm(a+1)", "factorial ==> no match"]"#;
    desk.write("mine.toml", rules);
    let ran = shorten(&desk, &["--rules", "mine.toml"]);
    ran.expect(0, "what saved most:\n      5  perm    perm with one argument is ");
    assert!(!ran.stdout.contains('\x1b'), "{ran:?}");
    assert_eq!(desk.read("b.py"), "from math import*\nprint(perm(int(input())))");

    let report = shorten(&desk, &["--rules", "mine.toml", "--json"]).json();
    let savings = report["savings"].as_array().unwrap();
    let saved = savings.iter().map(|saving| saving["saved"].as_i64().unwrap());
    assert_eq!(saved.sum::<i64>(), (SOURCE.len() - desk.read("b.py").len()) as i64);
    let first = ["name", "exact", "saved", "steps"].map(|key| savings[0][key].to_string());
    assert_eq!(first, ["\"perm\"", "false", "5", "1"]);
}

#[test]
fn a_rule_file_or_an_idiom_file_turns_a_built_in_rule_off() {
    if !has(&["python3"]) {
        return;
    }
    let desk = desk("print([24,6][True and'3'==input()])");
    desk.write("rules.toml", "off = ['truth']").write("idioms.toml", "[rules]\ntruth = []");
    let uses_it =
        |options: &[&str]| shorten(&desk, options).expect(0, "").stdout.contains(" truth ");
    assert!(uses_it(&[]));
    assert!(!uses_it(&["--rules", "rules.toml"]) && !uses_it(&["--idioms", "idioms.toml"]));
}

#[test]
fn a_mistake_in_a_rule_file_is_named_with_its_place() {
    let rule = |keys: &str| format!("[rules.a]\nwhy = 'Shorter'\n{keys}");
    let mistakes = [
        ("format = 2".into(), "1:10: this caddie reads format 1"),
        ("languages = ['pyton']".into(), "1:14: there is no language 'pyton'"),
        ("off = ['none']".into(), "1:8: there is no rule 'none'"),
        ("[rules.a]\nguess = []".into(), "missing field `why`"),
        (rule(""), "1:1: a rule has its rewrites under `exact` or under `guess`"),
        (rule("guess = ['f($A)']"), "3:10: there is no `==>`"),
        (rule("guess = ['f($A ==> $A']"), "3:10: cannot parse `f($A`"),
        (rule("guess = [' ==> 1']"), "3:10: the pattern is empty"),
        (rule("exact = ['f($A) ==> $B']"), "3:10: the pattern has no hole $B"),
        (rule("guess = ['f($A) ==> $A']\nis = { A = '(' }"), "4:12: bad pattern"),
        (rule("guess = ['f($A) ==> $A']\nis = { B = '1' }"), "4:12: the pattern has no hole $B"),
        (rule("guess = ['f($A) ==> $A']\nwhen = 'soon'"), "unknown variant `soon`"),
        (
            rule("guess = ['f($A) ==> $A']\nexamples = ['g(1) ==> 1']"),
            "4:13: the rule does not match",
        ),
        (rule("guess = ['f($A) ==> $A']\nexamples = ['f(1) ==> no match']"), "offers:\n  1"),
    ];
    let desk = desk(SOURCE);
    for (text, message) in mistakes {
        desk.write("mine.toml", text);
        let ran = shorten(&desk, &["--rules", "mine.toml", "--no-sandbox"]);
        ran.expect(2, "mine.toml:").expect(2, message);
    }
}
