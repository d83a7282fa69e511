//! A marker in the hidden cases reaches no output of `score`, no page and no reply of the API.

use std::io::Write;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use rand::{Rng, SeedableRng};
use serde_json::json;

use crate::serve::server::{Server, invite};
use crate::support::{Desk, has};

/// The ways in which a case can be hidden. Each is the name of a challenge.
const WAYS: [&str; 8] =
    ["folder", "nested", "inline", "line", "file", "linked-file", "linked-case", "kattis"];

/// The question is whether a word is short. Only the hidden case is long.
const RULES: &str = "format = 1\ncustoms = 'cgse'\nkind = 'decision'\ntime-limit = 1\n";

/// Entries that are right on the public cases, and put a longer word wherever they can.
const ENTRIES: [(&str, &str); 8] = [
    ("gives-it-for-false", "sub{$_=pop;3>length||$_}"),
    ("warns-of-it", "$_=<>;warn$_;print 1"),
    ("gives-it-in-a-list", "sub{$_=pop;3>length||[$_]}"),
    ("prints-it", "$_=<>;print 6>length?1:$_"),
    ("dies-of-it", "$_=<>;5<length&&die$_;print 1"),
    ("gives-it-later", "sub{$_=pop;3>length?$s||1:($s=$_,0)[1]}"),
    ("floods-with-it", "$_=<>;$s=$_,print$s x2e6 if 5<length;print 1"),
    ("fails-everywhere", "die<>"),
];

/// The first two entries, and one of the others in turn, so that each is tried on some way.
fn entries(way: &str, seed: usize) -> [(&'static str, &'static str); 3] {
    let turn = WAYS.iter().position(|other| *other == way).unwrap() + seed;
    [0, 1, 2 + turn % (ENTRIES.len() - 2)].map(|index| ENTRIES[index])
}

/// Writes the challenge `c/WAY`, with two public cases and a hidden one.
fn write_challenge(desk: &Desk, way: &str, marker: &str) {
    let write = |path: &str, text: String| _ = desk.write(&format!("c/{way}/{path}"), text);
    let link = |target: &str, path: &str| symlink(target, desk.path(&format!("c/{way}/{path}")));
    let files = |stem: &str| {
        write(&format!("{stem}.in"), format!("\"{marker}\""));
        write(&format!("{stem}.ans"), "false".into());
    };
    let line = json!({"name": marker, "input": [marker], "answer": false});
    let (mut keys, mut cases) = ("", String::new());
    match way {
        "folder" => files(&format!("secret/{marker}")),
        "nested" => files(&format!("tests/Secret/deep/{marker}")),
        "inline" => {
            cases = format!("[[cases]]\ninput = '\"{marker}\"'\nanswer = 'false'\nhidden = true\n")
        }
        "line" => {
            keys = "cases-file = 'cases.jsonl'\n";
            write("cases.jsonl", line.to_string().replace('{', "{\"hidden\":true,"));
        }
        "file" => {
            keys = "cases-file = 'secret/cases.jsonl'\n";
            write("secret/cases.jsonl", line.to_string());
        }
        "linked-file" => {
            keys = "cases-file = 'cases.jsonl'\n";
            write("secret/cases.jsonl", line.to_string());
            link("secret/cases.jsonl", "cases.jsonl").unwrap();
        }
        "linked-case" => {
            files("secret/1");
            write("2.ans", "false".into());
            link("secret/1.in", "2.in").unwrap();
        }
        _ => {
            write("problem.yaml", "name: Short".into());
            files(&format!("data/secret/{marker}"));
        }
    }
    for word in ["a", "bc"] {
        cases += &format!("[[cases]]\ninput = '\"{word}\"'\nanswer = 'true'\n");
    }
    write("challenge.toml", format!("{RULES}{keys}{cases}"));
}

/// A contest with a challenge for each way, and its marker. The marker has only digits and small
/// letters, so no notation changes it.
fn contest(seed: u64) -> (Desk, String) {
    let random: u64 = rand_chacha::ChaCha8Rng::seed_from_u64(seed).random();
    let (desk, marker) = (Desk::new(), format!("x{random:016x}"));
    WAYS.iter().for_each(|way| write_challenge(&desk, way, &marker));
    (desk, marker)
}

#[track_caller]
fn assert_hidden(marker: &str, published: &str) {
    // A reason may cut a value short.
    assert!(!published.contains(&marker[..8]), "{marker} is in:\n{published}");
}

#[test]
fn score_shows_no_hidden_case() {
    if !has(&["perl"]) {
        return;
    }
    let (desk, marker) = contest(1);
    for way in WAYS {
        for (name, source) in entries(way, 1) {
            desk.write(&format!("c/{way}/{name}.pl"), source);
        }
        // The host, who may see the case, does: so it is there, and the entry gives it away.
        let entry = format!("c/{way}/warns-of-it.pl");
        desk.run(&["judge", &format!("c/{way}"), &entry]).expect(1, &marker);
    }
    let text = desk.run(&["score", "c", "--write", "--html", "board.html"]);
    let json = desk.run(&["score", "c", "--json"]);
    let published =
        format!("{text:?}{json:?}{}{}", desk.read("c/README.md"), desk.read("board.html"));
    assert_hidden(&marker, &published);

    let rows = json.json_lines();
    assert_eq!(rows.len(), WAYS.len() * 3);
    for row in rows {
        let file = row["file"].as_str().unwrap();
        if file.ends_with("gives-it-for-false.pl") {
            assert!(row["verdict"] == "accepted" && row["form"].is_string(), "{row}");
        } else if file.ends_with("warns-of-it.pl") {
            assert_eq!(row["reason"], "it fails a hidden case", "{row}");
        }
    }
}

#[test]
fn no_page_and_no_reply_shows_a_hidden_case() {
    if !has(&["perl"]) {
        return;
    }
    let (desk, marker) = contest(2);
    let (server, ann) = (Server::start(&desk), invite(&desk, "ann"));
    let page = |path: &str| server.get(path, &ann).expect(200, "").text.clone();
    for way in WAYS {
        for (name, source) in entries(way, 2) {
            let receipt = server.post(&ann, json!({"challenge": way, "source": source}));
            let id = &receipt.expect(202, "id").json()["id"];
            let result = server.result(&ann, id);
            assert!(name != "gives-it-for-false" || result["verdict"] == "accepted", "{result}");
            assert_hidden(&marker, &result.to_string());
            assert_hidden(&marker, &page(&format!("/submissions/{id}")));
            assert_hidden(&marker, &page(&format!("/challenges/{way}")));
        }
        // Practice must not confirm a guess.
        let form = [("Content-Type", "application/x-www-form-urlencoded")];
        let guess = format!("challenge={way}&input=%22{marker}%22&output=false");
        server.send("POST", "/practice", &form, &guess).expect(400, "none of the challenge");
    }
    for path in ["/", "/board", "/api/board", "/practice", "/submissions"] {
        assert_hidden(&marker, &page(path));
    }
}

#[test]
fn a_case_is_named_by_its_number_and_not_by_its_place_in_a_file() {
    if !has(&["perl"]) {
        return;
    }
    let desk = Desk::new();
    let inline = "cases = [{ input = '1', answer = '2' }, { input = '2', answer = '4' }]";
    let manifest = format!("format = 1\nkind = 'value'\ncases-file = 'more.jsonl'\n{inline}");
    desk.write("c/twice/challenge.toml", manifest);
    desk.write("c/twice/more.jsonl", "\n{\"input\": [3], \"answer\": 6}");
    desk.write("c/twice/a.pl", "print 2").write("c/twice/b.pl", "print 2*<>%6");
    let rows = desk.run(&["score", "c", "--json"]).json_lines();
    for (row, name) in rows.iter().zip(["(case 2)", "(case 3)"]) {
        assert!(row["reason"].as_str().unwrap().ends_with(name), "{row}");
    }
    // The host's own mistake still has its place.
    desk.write("c/twice/more.jsonl", "\n{\"input\": [2], \"answer\": 6}");
    desk.run(&["score", "c"]).expect(2, "more.jsonl:2:1: c/twice/challenge.toml:4:51 has the same");
}

#[test]
fn where_every_case_is_hidden_an_entrant_still_gets_the_compilers_message() {
    if !has(&["c"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("c/twice/secret/1.in", "4").write("c/twice/secret/1.ans", "8");
    desk.write("c/twice/a.c", "main(){unheard_of;}");
    let row = desk.run(&["score", "c", "--json"]).json();
    assert_eq!(row["verdict"], "compile-error");
    assert!(row["message"].as_str().unwrap().contains("unheard_of"), "{row}");
}

/// Judges a source that prints what it can read of a process that this test starts.
fn look_at_a_rival(desk: &Desk, file: &str, source: &str) {
    let mut rival = desk.command("sh");
    let mut rival =
        rival.args(["-c", "read line", "TOPSECRET"]).stdin(Stdio::piped()).spawn().unwrap();
    desk.write("c/1.in", "").write("c/1.ans", "unseen");
    desk.write(file, source.replace("RIVAL", &format!("/proc/{}/cmdline", rival.id())));
    let confined = desk.run(&["judge", "c", file]);
    let free = desk.run(&["judge", "c", file, "--no-sandbox"]);
    rival.stdin.take().unwrap().write_all(b"\n").unwrap();
    rival.wait().unwrap();
    confined.expect(0, "accepted");
    free.expect(1, "TOPSECRET");
}

#[test]
fn a_c_sharp_entry_sees_no_other_process() {
    if has(&["csharp"]) {
        let source = "class P{static void Main(){var s=\"unseen\";\
            try{s=System.IO.File.ReadAllText(\"RIVAL\");}catch{}System.Console.Write(s);}}";
        look_at_a_rival(&Desk::new(), "a.cs", source);
    }
}

#[test]
fn a_language_that_reads_all_of_proc_sees_only_its_own_process() {
    if has(&["perl"]) {
        let desk = Desk::new();
        desk.write(
            "config/caddie/languages.toml",
            "[languages.perl]\nreads = ['/proc', '/proc/*']",
        );
        let source = "open F,$_ or die for'/proc/self/stat','/proc/meminfo';\
            print open(F,'RIVAL')?<F>:opendir(D,'/proc')?'listed':'unseen'";
        look_at_a_rival(&desk, "a.pl", source);
    }
}
