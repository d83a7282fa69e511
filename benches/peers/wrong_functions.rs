//! What it costs to reject a function in a compiled language, after every way of calling it.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{CADDIE, Scorecard, cpu_seconds};

/// Each case is its two arguments and its answer.
const CHALLENGES: [(&str, [[&str; 3]; 3]); 3] = [
    ("product", [["2", "3", "6"], ["4", "5", "20"], ["7", "11", "77"]]),
    ("item", [["[5,6,7]", "1", "6"], ["[8,9]", "0", "8"], ["[1,3,4,2]", "3", "2"]]),
    ("rest", [["\"abc\"", "1", "\"bc\""], ["\"golf\"", "3", "\"f\""], ["\"hi\"", "0", "\"hi\""]]),
];

/// A challenge, an extension, a right function, and a part of it with a wrong one in its place.
const FUNCTIONS: [(&str, &str, &str, [&str; 2]); 12] = [
    ("product", "cpp", "int f(int a,int b){return a*b;}", ["*", "+"]),
    ("product", "cpp", "[](auto a,auto b){return a*b;}", ["*", "+"]),
    ("item", "cpp", "[](auto a,int n){return a[n];}", ["[n]", "[0]"]),
    ("rest", "cpp", "[](auto s,int n){return s.substr(n);}", ["(n)", "(1)"]),
    ("product", "java", "int f(int a,int b){return a*b;}", ["*", "+"]),
    ("product", "java", "(a,b)->a*b", ["*", "+"]),
    ("item", "java", "(a,n)->a[n]", ["[n]", "[0]"]),
    ("rest", "java", "s->n->s.substring(n)", ["(n)", "(1)"]),
    ("product", "hs", "f a b=a*b", ["*", "+"]),
    ("product", "hs", "(*)", ["*", "-"]),
    ("item", "hs", "f a n=a!!n", ["!!n", "!!0"]),
    ("rest", "hs", "f s n=drop n s", ["drop", "take"]),
];

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, cases) in CHALLENGES {
        let mut manifest = String::from("format = 1\ncustoms = 'cgse'\nkind = 'value'\n");
        for [first, second, answer] in cases {
            manifest +=
                &format!("[[cases]]\ninput = '''{first}\n{second}'''\nanswer = '{answer}'\n");
        }
        fs::create_dir(folder.path().join(name))?;
        fs::write(folder.path().join(name).join("challenge.toml"), manifest)?;
    }
    for (challenge, extension, source, [part, mistake]) in FUNCTIONS {
        let seconds = |source: &str, verdict: &str| -> Result<f64> {
            let name = format!("a.{extension}");
            fs::write(folder.path().join(&name), source)?;
            let mut judge = Command::new(CADDIE);
            judge.args(["judge", challenge, &name, "--json"]).current_dir(folder.path());
            let (seconds, report) = cpu_seconds(&judge)?;
            ensure!(report.contains(verdict), "{source} is no {verdict}: {report}");
            Ok(seconds)
        };
        let right = seconds(source, "accepted")?;
        let source = source.replace(part, mistake);
        let wrong = seconds(&source, "wrong-answer")?;
        let what = format!("{source}: CPU time ({wrong:.1} s) / a right one's ({right:.1} s)");
        scorecard.at_most(&what, wrong / right, 3.0);
    }
    Ok(())
}
