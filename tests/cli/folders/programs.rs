//! A challenge's own programs: the three checker protocols, and every way to fail.

use super::{folder, verify};
use crate::support::{Desk, has};

fn with_checker(protocol: &str, name: &str, source: &str) -> Desk {
    let keys =
        format!("format = 1\n[checker]\npath = '{name}'\nprotocol = '{protocol}'\nargs = ['no']");
    folder(&[("challenge.toml", &keys), (name, source), ("1.in", "12"), ("1.ans", "3")])
}

#[test]
fn a_checker_speaks_any_of_the_three_protocols() {
    if !has(&["perl"]) {
        return;
    }
    // Any divisor of the input, from the answer up, is right.
    let start = "sub number { open my $f, '<', $ARGV[pop] or kill 9, $$; 0 + <$f> }";
    for (protocol, rest) in [
        (
            "kattis",
            "$o = <STDIN>; exit 42 if $o >= number(1) && number(0) % $o == 0; open F, '>', $ARGV[2] . 'judgemessage.txt'; print F \"$ARGV[3]\\ndivisor\"; exit 43",
        ),
        (
            "testlib",
            "exit if number(1) >= number(2) && number(0) % number(1) == 0; warn \"$ARGV[3]\\ndivisor\\n\"; exit 1",
        ),
        (
            "oj",
            "exit if number(1) >= number(2) && number(0) % number(1) == 0; print \"$ARGV[3]\\ndivisor\"; exit 9",
        ),
    ] {
        let desk = with_checker(protocol, "check.pl", &format!("{start} {rest}"));
        verify(&desk, "12", "4").expect(0, "accepted");
        verify(&desk, "12", "5").expect(1, "wrong answer: no; divisor (case c/1.in)");
        assert_eq!(desk.judge("c", "a.pl", "print 6", &[])["verdict"], "accepted");
        assert_eq!(desk.judge("c", "a.pl", "print 2", &[])["verdict"], "wrong-answer");
    }
}

#[test]
fn an_output_that_testlib_cannot_read_is_not_excused() {
    if !has(&["perl"]) {
        return;
    }
    let desk = with_checker("testlib", "check.pl", "open F, $ARGV[1]; exit(<F> =~ /\\d/ ? 0 : 2)");
    let ran = desk.pipe(&["verify", "c", "c/1.in", "--lenient"], "junk");
    assert!(!ran.expect(1, "presentation error").stdout.contains("is right"));
}

#[test]
fn a_broken_checker_gives_no_verdict() {
    if !has(&["perl", "python3"]) {
        return;
    }
    let reads_a_number = "import sys\nassert int(open(sys.argv[2]).read()) == 3";
    for (protocol, name, source, message) in [
        ("kattis", "check.pl", "", "where 42 or 43 is due"),
        ("testlib", "check.pl", "warn 'bad jury'; exit 3", "bad jury"),
        ("oj", "check.pl", "kill 'SEGV', $$", "was killed by SIGSEGV"),
        ("oj", "check.pl", "die", "rejects the challenge's own answer"),
        ("oj", "check.py", "if", "the checker c/check.py does not compile"),
        ("oj", "check.py", reads_a_number, "ValueError"),
        ("testlib", "check.py", reads_a_number, "ValueError"),
        ("oj", "check.xyz", "", "cannot tell its language"),
    ] {
        let desk = with_checker(protocol, name, source);
        let ran = desk.write("a.pl", "print 'x'").run(&["judge", "c", "a.pl", "--json"]);
        assert_eq!(ran.expect(2, message).stdout, "");
    }
    verify(&with_checker("oj", "check.py", reads_a_number), "12", "4").expect(1, "AssertionError");
}

#[test]
fn a_program_that_crashes_hangs_or_errs_gives_no_verdict() {
    if !has(&["perl"]) {
        return;
    }
    let roles =
        [("reference", "print <>"), ("generator", "print 2"), ("validator", ""), ("checker", "")];
    let judge = |broken: &str, source: &str| {
        let desk = folder(&[("1.in", "1"), ("1.ans", "1")]);
        let mut keys = String::from("format = 1\n");
        for (role, sound) in roles {
            desk.write(&format!("c/{role}.pl"), if role == broken { source } else { sound });
            let limit = if role == broken && source.contains("times") { 0.1 } else { 10.0 };
            keys += &format!("[{role}]\npath = '{role}.pl'\ntime-limit = {limit}\n");
        }
        desk.write("c/challenge.toml", keys + "protocol = 'oj'").write("a.pl", "print <>");
        desk.run(&["judge", "c", "a.pl", "--json"])
    };
    judge("", "").expect(0, "accepted");
    let mut rows = vec![
        (
            "reference",
            "warn 'last words'; exit 3",
            "exited with code 3 on the input '1\\n' (2 bytes)\n  last words",
        ),
        ("generator", "exit 3", "exited with code 3 with the arguments "),
        ("validator", "exit 1", "c/1.in: the validator c/validator.pl rejects this input"),
        ("validator", "exit(<> == 2)", "the generator c/generator.pl with the arguments "),
        ("checker", "exit 1", "rejects the challenge's own answer"),
    ];
    for (role, _) in roles {
        rows.push((role, "kill 'ABRT', $$", "was killed by SIGABRT"));
        rows.push((role, "1 while (times)[0] < 5", "did not end within 0.1 s"));
    }
    for (role, source, message) in rows {
        let ran = judge(role, source);
        assert_eq!(ran.expect(2, message).expect(2, &format!("c/{role}.pl")).stdout, "");
    }
}

#[test]
fn a_reference_must_pass_the_examples_and_stay_in_the_sandbox() {
    if !has(&["perl"]) {
        return;
    }
    let keys = "format = 1\nreference.path = 'own\\r.pl'";
    let desk = folder(&[("challenge.toml", keys), ("1.in", "1"), ("1.ans", "1")]);
    let source = format!("open F, '>', '{}'; print 2", desk.path("left").display());
    desk.write("c/own/r.pl", source).write("a.pl", "print 1");
    desk.run(&["judge", "c", "a.pl"]).expect(2, "the reference c/own/r.pl gets a case wrong");
    let is_sandboxed = desk.judge("bricks", "a.pl", "print 1", &[])["sandboxed"] == true;
    assert!(!(is_sandboxed && desk.path("left").exists()));
}

#[test]
fn a_seed_fixes_the_generated_cases() {
    if !has(&["perl"]) {
        return;
    }
    let keys = "format = 1\nreference.path = 'r.pl'\ngenerator.path = 'g.pl'";
    let desk =
        folder(&[("challenge.toml", keys), ("r.pl", "print 1"), ("g.pl", "print qq(@ARGV)")]);
    let failing = |seed, jobs| {
        let report = desk.judge("c", "a.pl", "print <> !~ / 7$/", &["--seed", seed, "-j", jobs]);
        assert_eq!(report["cases"], 7);
        report["counterexample"]["input"].clone()
    };
    assert_eq!(failing("1", "1"), failing("1", "3"));
    assert_ne!(failing("1", "1"), failing("2", "1"));
}
