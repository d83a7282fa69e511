//! The golfing languages' counts and command lines. Most have no package, so a stand-in runs.

use std::os::unix::fs::PermissionsExt;

use crate::conventions::{cgse, challenge};
use crate::support::{Desk, has};

/// Puts a script in the place of a language's interpreter, and keeps the rest of its table.
fn stand_in(desk: &Desk, language: &str, file: &str, script: &str) {
    let name = format!("tools/src/{file}");
    let path = desk.write(&name, script).path(&name);
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    let table = format!("format = 1\n[languages.{language}]\ncommands = [{path:?}]");
    desk.write("config/caddie/languages.toml", table);
}

fn post(header: &str, code: &str) -> String {
    format!("# {header}\n\n```\n{code}\n```\n")
}

#[test]
fn latin_1_counts_are_checked() {
    let desk = Desk::new();
    for language in ["Pyth", "GolfScript", "Japt v2.0a0", "Retina 0.8.2"] {
        for (claimed, code, truth) in [
            (3, "C\"é", "true"),
            (4, "C\"é", "true"),
            (2, "C\"é", "false"),
            (3, "C\"∑", "unchecked"),
        ] {
            desk.write("a.md", post(&format!("{language}, {claimed} bytes"), code));
            let count = desk.run(&["bytes", "--json", "a.md"]).json();
            assert_eq!(count["claim"], truth, "{language} {claimed} {code}");
        }
    }
}

#[test]
fn pyth_and_golfscript_get_latin_1_and_japt_gets_utf_8() {
    if !has(&["python3", "ruby", "javascript"]) {
        return;
    }
    let japt = "module.exports={run:code=>console.log(code.charCodeAt())}";
    for (language, file, script) in [
        ("pyth", "pyth.py", "import sys;print(open(sys.argv[-1],'rb').read()[0])"),
        ("golfscript", "golfscript.rb", "p File.binread(ARGV[-1]).ord"),
        ("japt", "japt-interpreter.js", japt),
    ] {
        let desk = cgse("text", &[("", "233")]);
        stand_in(&desk, language, file, script);
        desk.write("a.md", post(&format!("{language}, 1 byte"), "é"));
        desk.run(&["judge", "c", "a.md"]).expect(0, "1 byte in latin-1");
    }
}

#[test]
fn bytes_and_score_give_one_score() {
    let desk = cgse("text", &[("", "x")]);
    for (header, score) in [
        ("Japt `-mx`, 3 bytes", 3),
        ("Japt v2.0a0 `-S`, 3 bytes", 3),
        ("Japt v2.0a0 `-g42`, 3 bytes", 8),
        ("Pip `-xp`, 3 bytes", 3),
        ("Thunno 2 `S`, 3 bytes", 3),
        ("Japt `-g42`, 3 bytes", 8),
        ("Perl `-F,`, 3 bytes", 7),
        ("Perl `-F,`, 3 + 5 = 8 bytes", 8),
    ] {
        desk.write("c/a.md", post(header, "1+1"));
        for command in [["bytes", "--json", "c/a.md"], ["score", "--json", "c"]] {
            assert_eq!(desk.run(&command).json()["score"], score, "{header}: {command:?}");
        }
    }
}

#[test]
fn thunno_gets_its_flags() {
    if has(&["thunno2"]) {
        let desk = cgse("value", &[("4", "10"), ("2", "3")]);
        desk.write("a.md", post("Thunno 2 `S`, 1 byte", "R"));
        desk.run(&["judge", "c", "a.md"]).expect(0, "accepted");
    }
}

#[test]
fn brachylog_gets_an_underscore_for_a_minus() {
    if has(&["prolog"]) {
        let desk = challenge("", &[(r#"[-3,"a\"-1",-0.5]"#, r#"[_3,"a\"-1",_0.5]"#)]);
        stand_in(&desk, "brachylog", "brachylog.pl", "run_from_atom(_,Input,_):-write(Input).");
        desk.write("a.brachylog", "w").run(&["judge", "c", "a.brachylog"]).expect(0, "accepted");
    }
}

#[test]
fn husk_is_told_where_it_may_write() {
    if has(&["haskell"]) {
        let desk = challenge("", &[("7", "7")]);
        let husk = "#!/bin/sh\n[ $2 = -o ] && echo $6 >$3 && cat $3";
        stand_in(&desk, "husk", "husk", husk);
        desk.write("a.husk", "I").run(&["judge", "c", "a.husk"]).expect(0, "accepted");
    }
}

#[test]
fn apl_k_and_j_get_an_uncounted_ending_and_only_the_cases_arguments() {
    for (language, ending) in [("apl", "\n"), ("k", "\n"), ("j", "\nexit 0\n")] {
        let desk = challenge("forms = ['argv']", &[("7", &format!("1+1{ending}2 words"))]);
        stand_in(&desk, language, language, "#!/bin/sh\ncat $1; echo $# words");
        desk.write("a", "1+1").run(&["judge", "c", "a", "--lang", language]).expect(0, "3 bytes");
    }
}

#[test]
fn golfscript_and_05ab1e_get_their_arguments_as_on_code_golf() {
    if !has(&["ruby", "erlang"]) {
        return;
    }
    for (language, script) in
        [("golfscript", "puts ARGV.drop(ARGV.index('--')+1)"), ("05ab1e", "#!/bin/sh\ncat")]
    {
        let desk = challenge("customs = 'code.golf'", &[("-a;b", "-a\nb")]);
        stand_in(&desk, language, language, script);
        desk.write("a", "").run(&["judge", "c", "a", "--lang", language]).expect(0, "accepted");
    }
}
