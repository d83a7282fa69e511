//! `caddie fill`

use std::fs;

use serde_json::{Value, json};

use crate::conventions::cgse;
use crate::support::{Desk, has, repository};

/// The search ends when it has tried every shorter filling, so the budget is never reached.
fn fill(desk: &Desk, challenge: &str, name: &str, source: &str, flags: &[&str]) -> Value {
    desk.write(name, source);
    let command = ["fill", challenge, name, "--json", "--budget", "120", "--seed", "1"];
    desk.run(&[&command[..], flags].concat()).json()
}

fn affine() -> Desk {
    cgse("value", &[("0", "4"), ("1", "11"), ("5", "39"), ("12", "88"), ("30", "214")])
}

#[test]
fn the_manual_s_example_is_filled_and_its_source_is_kept() {
    if has(&["python3"]) {
        let (desk, days) = (Desk::new(), repository("examples/days"));
        let source = fs::read_to_string(repository("examples/month.py")).unwrap();
        desk.write("month.py", &source);
        desk.run(&["fill", days.to_str().unwrap(), "month.py", "--convention", "function"])
            .expect(0, "month.py: filled, to 31 bytes\n  __n = 30\n  __n = 8\n  __n = 2\n");
        assert_eq!(desk.read("month.filled.py"), "lambda m:30+(m+m//8)%2-(m==2)*2");
        assert_eq!(desk.read("month.py"), source);
    }
}

#[test]
fn programs_and_functions_are_filled_with_a_looper_or_without() {
    for (language, name, source, filled) in [
        ("python3", "a.py", "print(int(input())* __n + __n)", "print(int(input())*7+4)"),
        (
            "python3",
            "b.py",
            "import os;print(int(os.read(0,9))*__n+4)",
            "import os;print(int(os.read(0,9))*7+4)",
        ),
        ("python2", "a.py2", "print input()*__n+__n", "print input()*7+4"),
        ("javascript", "a.js", "n=>n*__n+__n", "n=>n*7+4"),
        ("ruby", "a.rb", "->n{n*__n+__n}", "->n{n*7+4}"),
        ("perl", "a.pl", "print<>*__n+4", "print<>*7+4"),
        (
            "c",
            "a.c",
            "main(n){scanf(\"%d\",&n);printf(\"%d\",n*__n+4);}",
            "main(n){scanf(\"%d\",&n);printf(\"%d\",n*7+4);}",
        ),
    ] {
        if has(&[language]) {
            assert_eq!(fill(&affine(), "c", name, source, &[])["source"], filled);
        }
    }
}

#[test]
fn a_flag_that_wraps_the_source_in_a_loop_holds_for_its_fillings() {
    for (language, name, source, filled) in [
        ("ruby", "a.rb", "p$_.to_i*__n+4", "p$_.to_i*7+4"),
        ("perl", "a.pl", "print$_*__n+4", "print$_*7+4"),
    ] {
        if has(&[language]) {
            assert_eq!(fill(&affine(), "c", name, source, &["--flags=-n"])["source"], filled);
        }
    }
}

#[test]
fn an_expression_is_found_over_the_names_and_the_parts_in_scope() {
    let desk =
        cgse("value", &[("[3,1,4]", "[0,1,8]"), ("[5,9,2,6]", "[0,9,4,18]"), ("[7,7]", "[0,7]")]);
    for (language, name, source, filled) in [
        ("python3", "a.py", "lambda a:[__e for i,x in enumerate(a)]", ["i*x for", "x*i for"]),
        ("python3", "b.py", "lambda a:[i*__e for i in range(len(a))]", ["i*a[i]for"; 2]),
        ("javascript", "a.js", "a=>a.map((x,i)=>__e)", ["=>i*x)", "=>x*i)"]),
    ] {
        if has(&[language]) {
            let found = fill(&desk, "c", name, source, &["--convention", "function"]);
            assert!(
                filled.iter().any(|part| found["source"].as_str().unwrap().contains(part)),
                "{found}"
            );
        }
    }
}

#[test]
fn a_google_task_is_traced_though_it_gives_booleans_for_numbers() {
    if has(&["python3"]) {
        let desk = Desk::new();
        let rows = [[3, 0, 3], [1, 2, 1], [0, 7, 0], [4, 1, 9], [0, 0, 0], [5, 0, 8], [2, 6, 6]];
        let cases = rows.map(|row| json!({"input": [row], "output": [[u8::from(row[1] < 1)]]}));
        desk.write("t.json", json!({"train": cases, "test": [], "arc-gen": []}).to_string());
        desk.run(&["import", "t.json", "c"]).expect(0, "");
        let found = fill(&desk, "c", "a.py", "p=lambda g:[[1>__e for r in g]]", &[]);
        assert_eq!(found["source"], "p=lambda g:[[1>r[1]for r in g]]");
    }
}

#[test]
fn a_numbered_hole_is_the_same_everywhere_and_a_string_is_filled() {
    if has(&["python3"]) {
        let desk = cgse("value", &[("1", "\"xxxQ!\""), ("2", "\"xxxxxxQ!\""), ("0", "\"Q!\"")]);
        let found = fill(&desk, "c", "a.py", "lambda n:'x'*(n*__n1+3-__n1)+'__s!'", &[]);
        assert_eq!(found["source"], "lambda n:'x'*(n*3+3-3)+'Q!'");
        assert_eq!(found["holes"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn fillings_that_hang_or_end_the_process_stop_nothing() {
    if has(&["python3"]) {
        let source = "import os\ndef f(n):\n k=__n\n while k==2:0\n k==3==os._exit(0)\n k==4==sum(range(1<<60))\n return n*k+4";
        assert_eq!(fill(&affine(), "c", "a.py", source, &[])["holes"][0]["text"], "7");
    }
}

#[test]
fn a_reference_refutes_a_filling_that_only_fits_the_cases() {
    if has(&["python3"]) {
        let desk = cgse("value", &[("1", "0"), ("2", "0"), ("40", "1"), ("33", "1"), ("25", "1")]);
        desk.write("plain.py", "lambda n:int(n>=10)");
        let found = fill(&desk, "c", "a.py", "lambda n:+(n>__n)", &["--reference", "plain.py"]);
        assert_eq!(found["source"], "lambda n:+(n>9)");
    }
}

#[test]
fn no_filling_is_exit_code_1_and_no_hole_is_an_error() {
    if has(&["python3"]) {
        let desk = affine();
        desk.write("a.py", "lambda n:n*0*__n").write("b.py", "lambda n:__name__");
        desk.run(&["fill", "c", "a.py", "--budget", "1"]).expect(1, "found no filling");
        assert!(!desk.path("a.filled.py").exists());
        desk.run(&["fill", "c", "b.py"]).expect(2, "b.py: the source has no hole");
        desk.run(&["fill", "c", "a.py", "--out", "a.py"]).expect(2, "never writes over its input");
    }
}

#[test]
#[ignore = "slow"]
fn a_record_s_constant_comes_back_with_its_alphabet() {
    if has(&["javascript"]) {
        let desk = Desk::new();
        let source = fs::read_to_string(repository("golf/bricks/hash.js")).unwrap();
        desk.write("a.js", fs::read(repository("examples/holes.js")).unwrap());
        let flags = ["--chars", " 2abcdefg", "--newline", "yes", "--budget", "30", "--json"];
        let found = desk.run(&[&["fill", "bricks", "a.js"][..], &flags].concat()).json();
        assert!(found["bytes"].as_u64().unwrap() <= source.len() as u64, "{found}");
        desk.run(&["judge", "bricks", "a.filled.js"]).expect(0, "accepted");
    }
}

#[test]
#[ignore = "slow"]
fn shorten_blanks_constants_that_only_change_together() {
    if has(&["python3"]) {
        let rows = Vec::from_iter((0..14).map(|n| (n.to_string(), (n * 17 % 29 % 11).to_string())));
        let desk = cgse(
            "value",
            &Vec::from_iter(rows.iter().map(|(input, answer)| (&**input, &**answer))),
        );
        desk.write("a.py", "lambda n:n*29000017%29%11");
        let found =
            desk.run(&["shorten", "c", "a.py", "--budget", "20", "--stored-only", "--json"]).json();
        assert!(found["bytes"].as_u64().unwrap() <= 19, "{found}");
    }
}
