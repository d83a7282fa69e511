//! Under `customs = "code.golf"`, a source runs and is compared as on that site.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::conventions::{assert_accepted, assert_rejected, challenge};
use crate::support::{Desk, fixture, has};

fn hole(settings: &str, cases: &[(&str, &str)]) -> Desk {
    challenge(&format!("customs = 'code.golf'\n{settings}"), cases)
}

#[test]
#[ignore = "slow"]
fn a_program_in_each_shared_language_echoes_its_arguments() {
    let programs: BTreeMap<String, String> = toml::from_str(&fixture("sites/echo.toml")).unwrap();
    if !has(&["tcc", "clisp", "defasm", "csharp-dotnet"]) {
        return;
    }
    let failure = |(language, source): (&String, &String)| {
        let desk = hole("", &[("-3;a \"b\\;é♯", "-3\na \"b\\\né♯")]);
        let ran =
            desk.write("a", source).run(&["judge", "c", "a", "--jobs", "1", "--lang", language]);
        (ran.code != 0).then(|| format!("{language}: {}{}", ran.stdout, ran.stderr))
    };
    let programs = Vec::from_iter(programs.iter().filter(|(language, _)| has(&[language])));
    let failures: Vec<String> = programs.into_par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.concat());
}

#[test]
fn what_is_printed_before_a_crash_counts() {
    if has(&["tcc", "python3"]) {
        let c = r#"main(){printf("hi");*(int*)0=0;}"#;
        let python = "import os;print(end='hi');os.abort()";
        assert_accepted(&hole("", &[("", "hi")]), &[("c", c, "argv"), ("py", python, "argv")]);
    }
}

#[test]
fn arguments_on_standard_input_end_in_nuls() {
    if has(&["awk", "sed", "brainfuck", "c"]) {
        let desk = hole("[[cases]]\nargs = [\"a\\nb\", '']\nanswer = '2'", &[("", "0")]);
        assert_accepted(&desk, &[("awk", "END{print NR}", "argv")]);
        // sed gets one empty record. The tape is a ring, and `,` at the end changes nothing.
        let ring = format!("{}{},.", "+".repeat(49), ">".repeat(1 << 16));
        assert_accepted(
            &hole("", &[("", "1")]),
            &[("sed", "s/^/1/", "argv"), ("bf", &ring, "argv")],
        );
    }
}

#[test]
fn javascript_has_none_of_nodes_globals() {
    if has(&["javascript"]) {
        let desk = hole("", &[("", "1,2")]);
        assert_accepted(&desk, &[("js", "console.log([1,2]);quit();print(3)", "argv")]);
        assert_rejected(&desk, &[("js", "process.stdout.write('1,2')", "exited with code 1")]);
    }
}

#[test]
fn the_site_limits_the_output_and_the_source() {
    if !has(&["perl"]) {
        return;
    }
    let desk = hole("", &[("", "x")]);
    let long = format!("say'x'#{}", " ".repeat((128 << 10) - 7));
    assert_accepted(
        &desk,
        &[("pl", "print'x',$\"x131071", "argv"), ("pl", &long[..long.len() - 1], "argv")],
    );
    assert_rejected(
        &desk,
        &[
            ("pl", "print'x',$\"x131072", "more than 128 KiB"),
            ("pl", "say x#\0", "holds a NUL"),
            ("pl", &long, "less than 128 KiB"),
        ],
    );
    assert_accepted(&hole("output-limit = 1", &[("", "x")]), &[("pl", "print'x',$\"x2e5", "argv")]);
}

#[test]
fn a_hole_may_fold_case_or_take_any_order() {
    if !has(&["perl"]) {
        return;
    }
    let desk = hole("compare = 'any-case'", &[("", "Éa b\nc")]);
    assert_accepted(&desk, &[("pl", "say for'éA B ',C", "argv")]);
    assert_rejected(&desk, &[("pl", "say for'éA B',D", "row 2"), ("pl", "say'éa b c'", "row 1")]);

    let desk = hole("compare = 'any-order'", &[("", "1\n2\n2")]);
    assert_accepted(&desk, &[("pl", "say for 2,1,2", "argv")]);
    assert_rejected(
        &desk,
        &[
            ("pl", "say for 2,1,1", "row 3, column 1: '1' comes once too often"),
            ("pl", "say for 2,1", "'2' is missing"),
            ("pl", "say for 2,'',1,2", "'' is not in the answer"),
        ],
    );

    let desk = hole("compare = 'any-block-order'", &[("", "1\n2\n\n3")]);
    assert_accepted(&desk, &[("pl", "say for 3,'',1,2", "argv")]);
    assert_rejected(&desk, &[("pl", "say for 3,'',2,1", r"row 3, column 1: '2\n1' is not in")]);
}

#[test]
fn a_quine_prints_exactly_its_source() {
    if !has(&["python3", "jq"]) {
        return;
    }
    let desk = hole("compare = 'quine'", &[]);
    let quine = "s='s=%r;print(s%%s)';print(s%s)\n";
    assert_accepted(&desk, &[("py", quine, "argv")]);
    assert_rejected(
        &desk,
        &[
            ("py", quine.trim_end(), "row 2"),
            ("py", "", "more than white space"),
            ("py", "print(end=open(__file__).read())", "exited with code 1"),
            ("jq", "1\n", "no plain JSON"),
        ],
    );
    let with_case = hole("compare = 'quine'", &[("1", "1")]);
    with_case.write("a.py", quine).run(&["judge", "c", "a.py"]).expect(2, "it has no cases");
}

#[test]
fn a_generator_ends_arguments_of_several_lines_with_nuls() {
    if !has(&["python3"]) {
        return;
    }
    let desk = hole("[generator]\npath = 'g.py'\ncount = 2\n[reference]\npath = 'r.py'", &[]);
    desk.write("c/g.py", r"print(end='a\nb\nc\0d\0')").write("c/r.py", "print('3 1')");
    let rows = r"import sys;print(*[len(a.split('\n'))for a in sys.argv[1:]])";
    assert_accepted(&desk, &[("py", rows, "argv")]);
}

#[test]
fn a_report_says_when_the_sites_runtime_is_missing() {
    if has(&["perl"]) {
        let desk = hole("", &[("", "x")]);
        let table = "format = 1\n[languages.perl.variants.'code.golf']\ncommands = ['no-perl']";
        desk.write("config/caddie/languages.toml", table).write("a.pl", "print'x'");
        desk.run(&["judge", "c", "a.pl"]).expect(0, "not run as on code.golf, which takes no-perl");
    }
}
