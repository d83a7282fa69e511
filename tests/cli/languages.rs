//! Each language on its real runtime, and the user's language file.

use std::os::unix::fs::PermissionsExt;

use crate::support::{CADDIE, Desk, Ran, as_people_save, fixture, has};

/// Accepts the right fixture, rejects it once `old` is `new`, and names a syntax error.
fn judges(language: &str, file: &str, old: &str, new: &str) {
    if !has(&[language]) {
        return;
    }
    let desk = Desk::new();
    let judge = |source: &str, shard| {
        desk.judge("bricks", file, source, &["--lang", language, "--shard", shard])
    };
    let right = fixture(&format!("bricks/right/{file}"));
    let report = judge(&right, "1/9");
    assert_eq!(report["verdict"], "accepted", "{report}");
    let report = judge(&right.replacen(old, new, 1), "1/1");
    assert_eq!(report["verdict"], "wrong-answer", "{report}");
    let report = judge("<?php ) (", "1/1");
    assert_eq!(report["verdict"], "compile-error", "{report}");
    assert!(report["message"].as_str().unwrap().contains("answer."), "{report}");
}

macro_rules! languages {
    ($($language:ident: $file:literal, $old:literal => $new:literal;)*) => {$(
        #[test]
        #[ignore = "slow"]
        fn $language() {
            judges(stringify!($language), $file, $old, $new);
        }
    )*};
}

languages! {
    python3: "program.py", "\"7\"" => "\"6\"";
    python2: "program.py", "\"7\"" => "\"6\"";
    pypy3: "program.py", "\"7\"" => "\"6\"";
    javascript: "program.js", ": 7" => ": 6";
    perl: "program.pl", "000. 7" => "000. 6";
    ruby: "program.rb", "00.0 000." => "000. 00.0";
    php: "program.php", "'a00.0', 'a000.'" => "'a000.', 'a00.0'";
    lua: "program.lua", "= 7" => "= 6";
    awk: "program.awk", "00.0 000." => "000. 00.0";
    bash: "program.sh", "=7" => "=6";
    c: "program.c", "53671" => "53761";
    cpp: "program.cpp", "53671" => "53761";
    rust: "program.rs", "53671" => "53761";
    java: "program.java", "53671" => "53761";
}

/// Judges a source on the grid `00`.
fn on_one_slab(desk: &Desk, file: &str, source: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    desk.write("grid", "00")
        .write(file, source)
        .run(&[&["judge", "bricks", file, "--case", "grid"], options].concat())
}

#[test]
#[ignore = "slow"]
fn vyxal() {
    if has(&["vyxal"]) {
        on_one_slab(&Desk::new(), "a.vy", "\\0\\2V", &["--flags", "Ṡ", "--input", "argv"])
            .expect(0, "accepted");
        on_one_slab(&Desk::new(), "a.vy", "\\0\\1V", &["--flags", "Ṡ", "--input", "argv"])
            .expect(1, "broken brick");
    }
}

#[test]
#[ignore = "slow"]
fn java_builds_from_any_class_package_and_encoding() {
    if has(&["java"]) {
        let source = b"package p; /* caf\xe9 */ class A{} interface B{static void main(String[]a){System.out.print(22);}}";
        on_one_slab(&Desk::new(), "x.java", source, &["--memory-limit", "64"])
            .expect(0, "accepted");
    }
}

#[test]
fn flags_reach_the_compiler_as_words_and_no_shell_sees_them() {
    if has(&["c"]) {
        let desk = Desk::new();
        on_one_slab(
            &desk,
            "a.c",
            "main(){puts(T);}",
            &["--flags", r#"-DT='"2" "2"' -DU=$(touch${IFS}x)"#],
        )
        .expect(0, "accepted");
        assert!(!desk.path("x").exists());
    }
}

#[test]
fn a_shebang_tells_the_language_before_the_extension() {
    if has(&["python2", "perl"]) {
        on_one_slab(&Desk::new(), "a.py", "#!/usr/bin/env python2.7\nprint 22", &[])
            .expect(0, "Python 2");
        on_one_slab(&Desk::new(), "a", "#!/usr/bin/perl -p\ny/0/2/", &[]).expect(0, "Perl");
    }
}

const SED: &str = "format = 1\n[languages.sed]\nextensions = ['sed']\ncommands = ['sed']\nrun = ['{exe}', '-f', '{source}']\n";

#[test]
fn a_users_file_adds_a_language_however_it_is_saved() {
    for (how, table) in as_people_save(SED) {
        let desk = Desk::new();
        desk.write("config/caddie/languages.toml", table);
        assert_eq!(on_one_slab(&desk, "a.sed", "y/0/2/", &[]).code, 0, "{how}");
    }
}

#[test]
fn a_users_own_language_takes_nothing_from_a_later_built_in_one() {
    let desk = Desk::new();
    desk.write("config/caddie/languages.toml", SED.replace(".sed", ".haskell"));
    on_one_slab(&desk, "a.sed", "y/0/2/", &[]).expect(0, "haskell");
}

#[test]
fn a_mistake_in_a_users_file_names_its_place() {
    for (table, message) in [
        (SED.replace("commands", "comands"), "languages.toml:4:1: unknown field `comands`"),
        (
            SED.replace("format = 1", "format = 2\nnew = 1"),
            "languages.toml:1:10: this caddie reads format 1",
        ),
        (SED.replace("['sed']\nrun", "'sed'\nrun"), "in: commands = 'sed'"),
        (SED.replace("run", "check").replace(".sed", ".ed"), "[languages.ed]: `run` must give"),
        (format!("{SED}out-of-memory = '('"), "languages.toml:6:17"),
    ] {
        Desk::new()
            .write("config/caddie/languages.toml", table)
            .run(&["languages"])
            .expect(2, message);
    }
}

#[test]
fn a_missing_runtime_is_an_error_with_the_remedy() {
    let desk = Desk::new();
    desk.write("config/caddie/languages.toml", "[languages.lua]\ncommands = ['no-such-lua']");
    assert_eq!(
        on_one_slab(&desk, "a.lua", "", &[])
            .expect(2, "a.lua: Lua is not installed\n  to get it: caddie install lua")
            .stdout,
        ""
    );
    desk.run(&["languages"]).expect(0, "missing  to get it: caddie install lua");
}

#[test]
#[ignore = "slow"]
fn a_shim_is_seen_through_and_a_runtime_is_found_off_the_path() {
    if !has(&["python2"]) {
        return;
    }
    let runtime = |command: &mut assert_cmd::Command| {
        let ran = Ran::of(command.args(["languages", "--json"]));
        let python2 = ran.json_lines().into_iter().find(|it| it["language"] == "python2").unwrap();
        python2["runtime"].as_str().map(String::from)
    };
    let desk = Desk::new();
    let languages = || assert_cmd::Command::from_std(desk.command(CADDIE));
    let real = runtime(&mut languages()).unwrap();
    let isolated = |shim: &str| {
        desk.write("shims/python2", format!("#!/bin/sh\n{shim}\n"));
        std::fs::set_permissions(desk.path("shims/python2"), PermissionsExt::from_mode(0o755))
            .unwrap();
        runtime(languages().env_clear().env("PATH", desk.path("shims")).env("HOME", desk.path("")))
    };
    assert_eq!(isolated(&format!("exec '{real}' \"$@\"")), Some(real.clone()));
    assert_eq!(isolated("exit 127"), None);
    let hidden = desk.path(".pyenv/versions/2.7.18");
    std::fs::create_dir_all(hidden.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(std::path::Path::new(&real).ancestors().nth(2).unwrap(), &hidden)
        .unwrap();
    assert!(isolated("exit 127").is_some());
}

/// Puts a script in a new prefix's `bin`, and makes it the C compiler.
fn with_compiler(desk: &Desk, script: &str) {
    desk.write("prefix/bin/cc", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(desk.path("prefix/bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let table = format!("[languages.c]\ncommands = [{:?}]", desk.path("prefix/bin/cc"));
    desk.write("config/caddie/languages.toml", table);
}

#[test]
fn a_runtime_that_is_a_script_may_use_the_interpreter_that_it_names() {
    let desk = Desk::new();
    desk.write("far/lib/answer", "22\n").write("far/private", "22\n");
    std::fs::create_dir(desk.path("far/bin")).unwrap();
    std::fs::copy("/bin/sh", desk.path("far/bin/sh")).unwrap();
    let (tool, link) = (desk.path("venv/bin/tool"), desk.path("venv/bin/sh"));
    desk.write("venv/bin/tool", format!("#! {} -e\n. \"$1\"\n", link.display()));
    std::os::unix::fs::symlink(desk.path("far/bin/sh"), link).unwrap();
    std::fs::set_permissions(&tool, PermissionsExt::from_mode(0o755)).unwrap();
    let table = format!("[languages.bash]\ncommands = [{tool:?}]\ncheck = []");
    desk.write("config/caddie/languages.toml", table);
    let reading = |file| format!("cat '{}'", desk.path(file).display());
    on_one_slab(&desk, "a.sh", reading("far/lib/answer"), &[]).expect(0, "accepted");
    on_one_slab(&desk, "a.sh", reading("far/private"), &[]).expect(1, "Permission denied");
}

#[test]
fn a_compiler_may_read_the_sysroot_that_conda_gives_it() {
    if has(&["c"]) {
        let (desk, sysroot) = (Desk::new(), "x86_64-conda-linux-gnu/sysroot");
        desk.write(&format!("prefix/{sysroot}/text.h"), "#define T \"22\"\n");
        with_compiler(
            &desk,
            &format!("exec gcc -include \"${{0%/*}}/../{sysroot}/text.h\" \"$@\""),
        );
        on_one_slab(&desk, "a.c", "main(){puts(T);}", &[]).expect(0, "accepted");
    }
}

#[test]
fn a_compiler_that_builds_nothing_is_an_error_and_fails_its_check() {
    let desk = Desk::new();
    with_compiler(&desk, "echo 'ld: cannot find crt1.o' >&2; exit 1");
    for source in ["main(){puts(\"22\");}", "f(char*s){puts(\"22\");}"] {
        let message = "cannot build even the simplest program in C\n  ld: cannot find crt1.o";
        on_one_slab(&desk, "a.c", source, &[]).expect(2, message);
    }
    desk.run(&["languages", "--check", "c"]).expect(1, "cannot find crt1.o");
    if has(&["bash"]) {
        assert_eq!(desk.run(&["languages", "--check", "--json", "sh"]).json()["works"], true);
    }
}

#[test]
fn contest_code_sees_online_judge_and_a_capital_c_is_cpp_of_any_standard() {
    if !has(&["c", "cpp"]) {
        return;
    }
    let (desk, guard) = (Desk::new(), "#ifndef ONLINE_JUDGE\n#error\n#endif\n");
    on_one_slab(&desk, "a.c", format!("{guard}main(){{puts(\"22\");}}"), &[]).expect(0, "accepted");
    let modern = "consteval auto f(){return \"22\";}int main(){__builtin_puts(f());}";
    for file in ["a.C", "a.c++"] {
        on_one_slab(&desk, file, format!("{guard}{modern}"), &[]).expect(0, "C++");
    }
}

#[test]
fn a_kattis_validator_is_built_as_problemtools_builds_it() {
    if has(&["cpp", "bash"]) {
        let validator = "consteval int f(){return 42;}int main(){return f();}";
        let desk = Desk::new();
        desk.write("p/problem.yaml", "validation: custom\n").write("a.sh", "echo anything");
        desk.write("p/data/sample/1.in", "1\n").write("p/data/sample/1.ans", "1\n");
        desk.write("p/output_validators/v/v.C", validator);
        desk.run(&["judge", "p", "a.sh"]).expect(0, "accepted");
    }
}

#[test]
fn a_language_with_no_package_points_to_its_home() {
    let desk = Desk::new();
    desk.write(
        "config/caddie/languages.toml",
        "[languages.pyth]\ncommands = ['none']\nsearch = []",
    );
    on_one_slab(&desk, "a.pyth", "22", &[]).expect(2, "see https://github.com/isaacg1/pyth");
}
