//! A contest is fair: hidden cases stay hidden, and nothing besides a source gains unseen.

use std::os::unix::fs::symlink;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::support::{CADDIE, Desk, Ran, has};

const RIGHT: &str = "print<>*2";

/// A contest `c` with one challenge, to double a number. It has a public case and a hidden one.
fn contest() -> Desk {
    let desk = Desk::new();
    let manifest = "format = 1\ntime-limit = 1\nforms = ['stdin', 'function']";
    desk.write("c/twice/challenge.toml", manifest);
    desk.write("c/twice/tests/1.in", "4").write("c/twice/tests/1.ans", "8");
    desk.write("c/twice/secret/plum.in", "31337").write("c/twice/secret/plum.ans", "62674");
    desk
}

/// One field of each entry, by its path from the challenge's folder.
fn field(desk: &Desk, name: &str) -> Value {
    let place = |it: &Value| it["file"].as_str().unwrap().replace("c/twice/", "");
    let results = desk.run(&["score", "c", "--json"]).json_lines();
    results.iter().map(|it| (place(it), it[name].clone())).collect()
}

#[test]
fn nothing_of_a_hidden_case_is_published() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    let entries = [
        ("output.pl", "$_=<>;print$_>9?$_:8"),
        ("stderr.pl", "$_=<>;die$_ if$_>9;print 8"),
        ("exit.pl", "$_=<>;exit$_%256 if$_>9;print 8"),
        ("signal.pl", "$_=<>;kill 10,$$ if$_>9;print 8"),
        ("later.pl", "sub{$s=$_[0]if$_[0]>9;$_[0]<9&&$s||2*$_[0]}"),
    ];
    for (name, source) in entries {
        desk.write(&format!("c/twice/{name}"), source);
    }
    desk.write("c/twice/both.pl", "print 0+<>");
    for options in [["--write", "--cold"], ["--write", "--json"]] {
        let ran = desk.run(&[&["score", "c"], &options[..]].concat());
        let published = [ran.stdout, ran.stderr, desk.read("c/README.md")].concat();
        for secret in ["31337", "62674", "plum", "105", "SIGUSR1"] {
            assert!(!published.contains(secret), "{secret}: {published}");
        }
    }
    let board = desk.read("c/README.md");
    assert!(board.contains("| runtime error: it fails a hidden case |"), "{board}");
    // The hidden case comes first, but a public one that fails too is still shown.
    assert!(board.contains("(case tests/1.in) | `4\\n` |"), "{board}");
}

#[test]
fn a_checker_that_breaks_on_a_hidden_case_does_not_tell_it() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    let manifest = "format = 1\n[checker]\npath = 'check.pl'\nprotocol = 'testlib'";
    desk.write("c/twice/challenge.toml", manifest).write("c/twice/a.pl", RIGHT);
    desk.write("c/twice/check.pl", "open F,shift;$_=<F>;if($_>9){print STDERR;exit 3}");
    let ran = desk.run(&["score", "c", "--json"]);
    ran.expect(2, "could not be judged on the hidden cases");
    assert!(!format!("{ran:?}").contains("31337"), "{ran:?}");
}

#[test]
fn the_leaderboard_is_the_same_however_its_folder_is_named() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/ann/a.pl", "print './c/twice/'").write("c/twice/b.pl", RIGHT);
    desk.write("c/twice/ann/c.pl", RIGHT).write("c/twice/ann/c.pl.toml", "vote = 1");
    symlink("c", desk.path("alias")).unwrap();
    desk.run(&["score", "c", "--write"]);
    let whole = desk.path("c");
    let ways = [("c", "."), ("c/twice", ".."), ("", "alias/"), ("", whole.to_str().unwrap())];
    for (inside, name) in ways {
        let mut command = Command::from_std(desk.command(CADDIE));
        let ran = Ran::of(command.current_dir(desk.path(inside)).args(["score", name, "--check"]));
        assert!(ran.stdout.contains("is up to date"), "{name}: {ran:?}");
    }
}

#[test]
fn flags_that_carry_code_are_counted_or_forbidden() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/a.pl", "").write("c/twice/a.pl.toml", "flags = ['-e', 'print<>*2']");
    desk.write("c/twice/b.md", "# Perl `-M5.01;say<>*2`, 1 byte\n\n    1");
    desk.write("c/twice/c.pl", "$_*=2").write("c/twice/c.pl.toml", "flags = '-p0'");
    desk.write("c/twice/d.pl", RIGHT);
    assert_eq!(field(&desk, "bytes"), json!({"a.pl": 13, "b.md": 16, "c.pl": 5, "d.pl": 9}));
    desk.run(&["score", "c", "--write"]).expect(0, "15 bytes of flags counted");
    assert!(desk.read("c/README.md").contains("| 15 bytes of flags counted |"));

    desk.write("c/contest.toml", "forbid = ['code-flags']");
    assert_eq!(field(&desk, "rank"), json!({"a.pl": null, "b.md": null, "c.pl": 1, "d.pl": 2}));
}

#[test]
fn what_a_sidecar_changes_is_shown_and_can_be_forbidden() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    let entries = [
        ("time-limit", "60", RIGHT),
        ("header", "\"print<>\"", "*2"),
        ("footer", "\"*2\"", "print<>"),
        ("function", "\"f\"", "sub f{2*pop}"),
    ];
    for (key, value, source) in entries {
        desk.write(&format!("c/twice/{key}.pl"), source);
        desk.write(&format!("c/twice/{key}.pl.toml"), format!("{key} = {value}"));
    }
    let ran = desk.run(&["score", "c", "--write"]);
    for (key, value, _) in entries {
        ran.expect(0, &format!("{key} = {value}"));
        assert!(desk.read("c/README.md").contains(&format!("`{key} = {value}`")), "{ran:?}");
    }
    assert_eq!(field(&desk, "settings")["time-limit.pl"], json!({"time-limit": 60.0}));

    desk.write("c/twice/page.pl", RIGHT).write("c/twice/page.pl.toml", "encoding = 'cp437'");
    desk.write("c/twice/other.py", "print(int(input())*2)").write("c/twice/plain.pl", RIGHT);
    let rules = "languages = ['Perl 5']\n\
                 forbid = ['time-limit', 'header', 'footer', 'function', 'encoding']";
    desk.write("c/contest.toml", rules);
    for folder in ["c", "c/twice"] {
        let ran = desk.run(&["score", folder]);
        ran.expect(2, "it sets `time-limit`, which contest.toml forbids");
        ran.expect(2, "contest.toml does not allow Python 3");
        assert!(ran.stdout.contains("1 accepted, 0 rejected, 6 not judged"), "{ran:?}");
    }
}

#[test]
fn a_mistake_in_the_rules_names_its_place() {
    let desk = contest();
    let mistakes = [
        ("\nforbid = ['heder']", "contest.toml:2:11: there is no 'heder' to forbid"),
        ("languages = ['perl', 'x']", "contest.toml:1:22: there is no language 'x'"),
        ("forbidden = []", "contest.toml:1:1: unknown field"),
        ("format = 2", "a newer caddie may read it"),
    ];
    for (rules, words) in mistakes {
        desk.write("c/contest.toml", rules).run(&["score", "c"]).expect(2, words);
    }
}

#[test]
fn a_link_out_of_the_contest_or_to_a_case_is_refused() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("private/a.pl", "password)").write("private/a.toml", "password = 1");
    desk.write("c/twice/b.pl", RIGHT).write("c/twice/good.pl", RIGHT);
    let links = [
        ("private/a.pl", "c/twice/a.pl"),
        ("private/a.toml", "c/twice/b.pl.toml"),
        ("private", "c/twice/eve"),
        ("private", "c/bricks"),
        ("c/twice/secret/plum.in", "c/twice/c.pl"),
        ("c/twice/good.pl", "c/twice/same.pl"),
    ];
    for (target, link) in links {
        symlink(desk.path(target), desk.path(link)).unwrap();
    }
    let ran = desk.run(&["score", "c", "--write"]);
    for link in ["twice/a.pl", "twice/b.pl.toml", "twice/eve", "bricks", "twice/c.pl"] {
        ran.expect(2, &format!("c/{link}: refused"));
    }
    assert!(ran.stdout.contains("2 accepted, 0 rejected, 4 not judged"), "{ran:?}");
    assert!(!format!("{ran:?}{}", desk.read("c/README.md")).contains("password"), "{ran:?}");

    symlink(desk.path("private/a.pl"), desk.path("c/twice/x.in")).unwrap();
    desk.write("c/twice/x.ans", "1").run(&["score", "c"]).expect(2, "c/twice/x.in: refused");
}

#[test]
fn an_authors_folder_names_the_author() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/ann/a.pl", RIGHT).write("c/twice/ann/a.pl.toml", "author = 'bob'");
    desk.write("c/twice/secret/make.pl", "1").write("c/twice/tests/make.pl", "1");
    desk.write("c/twice/ann/old/a.pl", "1");
    assert_eq!(field(&desk, "author"), json!({"ann/a.pl": "ann"}));
    let ran = desk.run(&["score", "c", "--write"]);
    assert!(ran.stderr.contains("ann/old is a folder") && ran.stderr.contains("twice/tests holds"));
    assert!(desk.read("c/README.md").contains("| [ann/a.pl](twice/ann/a.pl) | ann |"));
}

#[test]
fn skipped_cases_are_shown() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/challenge.toml", "format = 1\ntime-limit = 0.2");
    desk.write("c/twice/a.pl", "$_=<>;1while$_>9;print$_*2");
    desk.run(&["score", "c"]).expect(0, "time limit");
    desk.run(&["score", "c", "--skip-slow", "--write"]).expect(0, "1 accepted");
    assert!(desk.read("c/README.md").contains("| 1 slow case skipped |"));
}

#[test]
fn a_posts_bonus_is_shown_and_can_be_forbidden() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/a.md", "# Perl, 10 - 50% = 5 bytes\n\n    print 2*<>");
    desk.write("c/twice/b.pl", RIGHT).run(&["score", "c"]).expect(0, "claims a bonus of 5 bytes");
    assert_eq!(field(&desk, "rank"), json!({"a.md": 1, "b.pl": 2}));
    desk.write("c/contest.toml", "forbid = ['bonus']");
    assert_eq!(field(&desk, "rank"), json!({"a.md": null, "b.pl": 1}));
}

#[test]
fn characters_are_ranked_where_the_host_counts_those() {
    if !has(&["perl"]) {
        return;
    }
    let desk = contest();
    desk.write("c/twice/a.pl", "print<>*2#€").write("c/twice/b.pl", "print<>*2#ab");
    assert_eq!(field(&desk, "rank"), json!({"a.pl": 2, "b.pl": 1}));
    desk.run(&["score", "c", "--count", "chars", "--write"]).expect(0, "rank  chars");
    assert!(desk.read("c/README.md").contains("| 1 | 11 | Perl | [a.pl]"));
    desk.write("c/contest.toml", "count = 'chars'");
    assert_eq!(field(&desk, "score"), json!({"a.pl": 11, "b.pl": 12}));
}

#[test]
fn a_mistake_in_a_hidden_case_is_told_only_to_the_host() {
    let desk = Desk::new();
    let manifest = "format = 1\n[[cases]]\nhidden = true\ninput = 31337 oops";
    desk.write("c/twice/challenge.toml", manifest).write("c/twice/a.pl", RIGHT);
    let ran = desk.run(&["score", "c", "--write"]);
    assert!(!format!("{:?}", ran.expect(2, "`caddie show` tells the host")).contains("31337"));
    desk.run(&["show", "c/twice"]).expect(2, "31337");
}
