//! A convention, a skipped case or a lucky run never stands in for an answer.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::conventions::{assert_accepted, assert_rejected, cgse, challenge, judge};
use crate::support::{CADDIE, Desk, has};

fn timed(settings: &str, cases: &[(&str, &str)]) -> Desk {
    challenge(&format!("customs = 'cgse'\nkind = 'value'\ntime-limit = 0.3\n{settings}"), cases)
}

const FACTORIALS: &[(&str, &str)] = &[("1", "1"), ("3", "6"), ("4", "24"), ("5", "120")];

#[test]
fn an_argument_is_the_answer_only_if_it_had_to_change() {
    if !has(&["python3", "javascript", "c"]) {
        return;
    }
    let first = cgse("value", &[(r#""abc""#, r#""a""#), (r#""zoo""#, r#""z""#)]);
    let lazy = [("py", "lambda*a:0"), ("js", "_=>0"), ("c", "f(){}")];
    for (extension, source) in lazy {
        let report = judge(&first, extension, source);
        assert_eq!(report["verdict"], "wrong-answer", "{report}");
        let form = report["form"].to_string();
        assert!(!form.contains("in place") && !form.contains("digits"), "{report}");
    }
    assert_accepted(&first, &[("c", "f(char*s){s[1]=0;}", "in-place=1")]);
    first.write("a.py", "lambda*a:0");
    let pinned = first.run(&["judge", "c", "a.py", "--convention", "in-place=1"]);
    pinned.expect(1, "wrong answer");

    // The only case that needs a change is the one on which it hangs.
    let sort = timed("", &[("[1]", "[1]"), ("[1,2]", "[1,2]"), ("[3,1,2,4]", "[1,2,3,4]")]);
    assert_rejected(&sort, &[("py", "def f(a):\n while a[2:]:0", "")]);
}

#[test]
fn a_convention_may_not_do_the_work() {
    if !has(&["python3"]) {
        return;
    }
    let echoes = [("py", "lambda a:a", ""), ("py", "lambda*a:a", "")];
    let programs = [("py", "print(open(0).read())", ""), ("py", "print(input())", "")];
    for cases in [
        [("[[1,2],[3]]", "[1,2,3]"), ("[[4],[5,66]]", "[4,5,66]")],
        [("[5,6]", "2"), ("[7,8,9]", "3")],
        [(r#""ab""#, "[97,98]"), (r#""z!""#, "[122,33]")],
        [("1;2", "[2,1]"), ("30;4", "[4,30]")],
        [(r#"["a","bc"]"#, r#""a bc""#), (r#"["de","f"]"#, r#""de f""#)],
    ] {
        assert_rejected(&cgse("value", &cases), &[echoes, programs].concat());
    }
    let same = cgse("value", &[("[1,22]", "[1,22]"), ("[3]", "[3]")]);
    assert_accepted(&same, &[("py", "lambda a:a", "returns"), ("py", "print(input())", "prints")]);
}

#[test]
fn an_exit_code_is_no_answer_if_doing_nothing_gives_it() {
    if !has(&["perl"]) {
        return;
    }
    let all_true = cgse("decision", &[("2", "true"), ("4", "true")]);
    assert_rejected(&all_true, &[("pl", "", "")]);
    assert_rejected(&cgse("value", &[("", "255")]), &[("pl", "die", "exited with code 255")]);
    assert_accepted(&cgse("value", &[("", "42")]), &[("pl", "exit 42", "exit-code")]);
}

#[test]
fn two_fixed_values_are_not_just_the_two_inputs() {
    if !has(&["python3"]) {
        return;
    }
    let desk = cgse("decision", &[("7", "true"), ("8", "false")]);
    assert_rejected(&desk, &[("py", "lambda n:n", "")]);
    assert_accepted(&desk, &[("py", "lambda n:'ny'[n%2]", "fixed")]);
}

#[test]
fn a_case_is_skipped_only_for_a_working_run_of_an_entry_that_passes_half() {
    if !has(&["perl", "javascript"]) {
        return;
    }
    let desk = timed("", FACTORIALS);
    for (extension, source, note) in [
        ("pl", "sub{pop>1?sleep:1}", "slept or waited"),
        ("pl", "sub{$n=pop;$n>4?sleep:(0,1,2,6,24)[$n]}", "slept or waited"),
        ("js", "n=>{for(;n>1;);return 1}", "at least half"),
    ] {
        let report = judge(&desk, extension, source);
        assert_eq!(report["verdict"], "time-limit", "{report}");
        assert!(report["notes"].to_string().contains(note), "{report}");
    }
}

#[test]
fn only_a_host_lets_a_hidden_case_be_skipped() {
    if !has(&["perl"]) {
        return;
    }
    for (settings, verdict) in [("", "time-limit"), ("skip-slow = true", "accepted")] {
        let desk = timed(settings, &[("1", "2"), ("2", "4")]);
        desk.write("c/secret/big.in", "900").write("c/secret/big.ans", "1800");
        assert_eq!(judge(&desk, "pl", "sub{1 while$_[0]>99;2*pop}")["verdict"], verdict);
    }
}

#[test]
fn a_slow_or_deep_answer_passes_on_the_cases_that_it_can_reach() {
    if !has(&["perl", "python3"]) {
        return;
    }
    let large = [("50", "12586269025"), ("60", "1548008755920"), ("70", "190392490709135")];
    let fibonacci = timed("", &[large, [("2", "1"), ("5", "5"), ("7", "13")]].concat());
    let slow = "sub f{my$n=pop;$n<2?$n:f($n-1)+f($n-2)}print f(0+<>)";
    let report = judge(&fibonacci, "pl", slow);
    assert!(report["verdict"] == "accepted" && report["skipped"] == 3, "{report}");

    let squares = cgse("value", &[("100000", "10000000000"), ("3", "9"), ("12", "144")]);
    let report = judge(&squares, "py", "f=lambda n:n and 2*n-1+f(n-1)");
    assert!(report["verdict"] == "accepted" && report["skipped"] == 1, "{report}");
    assert_rejected(&squares, &[("py", "f=lambda n:f(n)if n==3 else n*n", "threw an error")]);
    assert_rejected(&squares, &[("py", "lambda n:n*n//(n<99)", "threw an error")]);
}

#[test]
fn an_endless_loop_is_over_its_time_limit() {
    if !has(&["perl"]) {
        return;
    }
    let desk = timed("", FACTORIALS);
    for source in ["1while 1", "<>;1while 1", "sub{1while 1}"] {
        assert_eq!(judge(&desk, "pl", source)["verdict"], "time-limit", "{source}");
    }
}

#[test]
fn items_may_be_joined_only_where_that_can_be_undone() {
    if !has(&["python3"]) {
        return;
    }
    let joined = "lambda a:print(*a[::-1],sep='')";
    let reverse = |settings, input| timed(settings, &[("[1,2]", "[2,1]"), input]);
    assert_accepted(&reverse("", ("[3,4,5]", "[5,4,3]")), &[("py", joined, "writes=nothing")]);

    let last_digits = "lambda a:''.join(str(n%10)for n in a[::-1])";
    let input = ("[10,3]", "[3,0]");
    assert_rejected(&reverse("", input), &[("py", last_digits, "expected")]);
    assert_accepted(&reverse("joined-digits = true", input), &[("py", last_digits, "function")]);

    let range = cgse("value", &[("3", "[1,2,3]"), ("5", "[1,2,3,4,5]")]);
    assert_rejected(&range, &[("py", "lambda n:print(*range(1,n+1),sep='')", "expected")]);
    let binary = cgse("value", &[("5", "[1,0,1]"), ("12", "[1,1,0,0]")]);
    assert_accepted(&binary, &[("py", "lambda n:f'{n:b}'", "function")]);
}

#[test]
fn no_coin_passes_a_small_decision() {
    if !has(&["perl"]) {
        return;
    }
    let desk = cgse("decision", &[("1", "true"), ("2", "false"), ("3", "true"), ("4", "false")]);
    for (name, source) in [("program", "<>;print int rand 2"), ("function", "sub{rand>.5}")] {
        for number in 0..12 {
            desk.write(&format!("c/{name}-{number}.pl"), source);
        }
    }
    desk.run(&["score", "c"]).expect(0, "0 accepted, 24 rejected");
}

#[test]
fn a_checker_gets_only_values_of_the_answers_type() {
    if !has(&["python3"]) {
        return;
    }
    let settings = "[checker]\npath = 'check.py'\nprotocol = 'testlib'";
    let desk = timed(settings, &[("3", "2"), ("10", "7")]);
    let checker = "import sys,json\nn,o=[json.load(open(p))for p in sys.argv[1:3]]\n";
    desk.write("c/check.py", format!("{checker}sys.exit(not 1<=o<=n)"));
    assert_accepted(&desk, &[("py", "lambda n:1", "returns"), ("py", "lambda n:n", "returns")]);
    assert_rejected(&desk, &[("py", "lambda n:0", "checker"), ("py", "lambda n:[1]", "found [1]")]);
}

#[test]
fn a_failure_is_told_in_the_plainest_convention_that_fits() {
    if !has(&["python3", "perl"]) {
        return;
    }
    let desk = cgse("value", &[("1", "1"), ("2", "2"), ("4", "8"), ("9", "255")]);
    for (extension, source, reason, form) in [
        ("py", "lambda n:0", "expected 1, found 0", "an unnamed function"),
        ("py", "lambda n:n//0", "threw an error", "an unnamed function"),
        ("py", "input();1/0", "exited with code 1", "a program on standard input"),
        ("pl", "<>;die", "exited with code 255", "a program on standard input"),
    ] {
        let report = judge(&desk, extension, source);
        assert!(report["reason"].to_string().contains(reason), "{report}");
        assert_eq!(report["form"], form);
    }
}

#[test]
fn five_arguments_may_come_in_any_order_and_more_in_a_pinned_one() {
    if !has(&["python3"]) {
        return;
    }
    let five = cgse("value", &[("1;2;3;4;5", "12345"), ("9;7;8;6;0", "97860")]);
    let source = "lambda b,a,c,e,d:int('%d'*5%(a,b,c,d,e))";
    assert_accepted(&five, &[("py", source, "order=2,1,3,5,4")]);
    let six = cgse("value", &[("1;2;3;4;5;6", "-1"), ("9;7;8;6;0;1", "2")]);
    six.write("a.py", "lambda c,a,b,*_:a-b");
    six.run(&["judge", "c", "a.py", "--convention", "order=3,1,2,4,5,6"]).expect(0, "accepted");
}

#[test]
fn a_pause_is_not_held_against_the_entry() {
    use std::os::unix::process::CommandExt;

    if !has(&["perl"]) {
        return;
    }
    let desk = timed("", FACTORIALS);
    desk.write("a.pl", "select$u,$u,$u,.1;$p=1;$p*=$_ for 1..<>;print$p");
    let mut command = desk.command(CADDIE);
    command.args(["judge", "c", "a.pl"]).process_group(0).stdout(std::process::Stdio::null());
    let mut judge = command.spawn().unwrap();
    for (milliseconds, signal) in [(300, Signal::STOP), (2000, Signal::CONT)] {
        std::thread::sleep(Duration::from_millis(milliseconds));
        kill_process_group(Pid::from_child(&judge), signal).unwrap();
    }
    assert!(judge.wait().unwrap().success());
}

#[test]
fn a_footer_that_prints_its_own_examples_is_not_taken_for_the_answer() {
    if !has(&["python3"]) {
        return;
    }
    let desk = cgse("value", &[("1", "2"), ("2", "4"), ("4", "8")]);
    desk.write("a.py", "lambda n:0").write("a.py.toml", "header = 'f=\\'\nfooter = 'print(2)'");
    desk.write("post.md", desk.run(&["post", "a.py", "--link", "tio"]).stdout);
    desk.run(&["judge", "c", "post.md"]).expect(1, "expected 2, found 0");
}
