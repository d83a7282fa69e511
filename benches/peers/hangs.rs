//! What it costs to reject a source that never ends.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{CADDIE, Scorecard, cpu_seconds};

const TIME_LIMIT: f64 = 5.0;

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut manifest = String::from("format = 1\ncustoms = 'cgse'\nkind = 'value'\n");
    for (list, count, rest) in [("[4,5,6]", 1, "[5,6]"), ("[7,10,8]", 2, "[8]"), ("[3]", 0, "[3]")]
    {
        manifest += &format!("[[cases]]\ninput = \"{list}\\n{count}\"\nanswer = '{rest}'\n");
    }
    fs::create_dir(folder.path().join("drop"))?;
    fs::write(folder.path().join("drop/challenge.toml"), manifest)?;
    for (challenge, name, source) in [
        ("drop", "a.pl", "1while 1"),
        ("drop", "a.py", "input()\nwhile 1:0"),
        ("drop", "a.py", "def f(a,n):\n while 1:0"),
        ("drop", "a.js", "a=>{for(;;);}"),
        ("drop", "a.c", "main(){for(;;);}"),
        ("bricks", "a.pl", "1while 1"),
        ("bricks", "a.rb", "->s{loop{}}"),
    ] {
        fs::write(folder.path().join(name), source)?;
        let mut judge = Command::new(CADDIE);
        judge.args(["judge", challenge, name, "--json"]).current_dir(folder.path());
        let (seconds, output) = cpu_seconds(&judge)?;
        ensure!(output.contains("time-limit"), "{source} did not hang");
        let what = format!("{challenge}, {source:?}: CPU time ({seconds:.1} s) / the time limit");
        scorecard.at_most(&what, seconds / TIME_LIMIT, 3.0);
    }
    Ok(())
}
