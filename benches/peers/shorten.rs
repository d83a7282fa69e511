//! `shorten` on readable answers, against the best that a minifier makes of them.
//!
//!     cargo bench -- shorten --budget=SECONDS

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::measure::{CADDIE, Scorecard, repository};

const BUDGET: &str = "50";

/// The whole command, with its judging, must end within this many seconds.
const MOST_SECONDS: f64 = 120.0;

struct Minifier {
    extension: &'static str,
    program: &'static str,
    install: &'static str,
    /// Sets of options. The shortest output that the judge accepts counts.
    settings: &'static [&'static str],
    /// By how many percent caddie must beat it, if by any.
    target: Option<f64>,
}

const MINIFIERS: [Minifier; 2] = [
    Minifier {
        extension: "py",
        program: "pyminify",
        install: "pip install python-minifier",
        settings: &[
            "",
            "--rename-globals --remove-literal-statements --remove-asserts --remove-debug",
            "--rename-globals --remove-literal-statements --remove-asserts --remove-debug --no-hoist-literals",
        ],
        target: Some(30.0),
    },
    Minifier {
        extension: "js",
        program: "terser",
        install: "npm install --global terser",
        settings: &[
            "--compress --mangle",
            "--ecma 2020 --toplevel --mangle --compress passes=3,unsafe,unsafe_arrows,unsafe_comps,booleans_as_integers",
            // A function that is the answer looks unused.
            "--ecma 2020 --toplevel --mangle --compress passes=3,unsafe,unsafe_arrows,unsafe_comps,booleans_as_integers,top_retain=solve",
        ],
        target: None,
    },
];

/// The seconds that `--budget=` gives.
pub fn budget(default: &str) -> String {
    let given = std::env::args().find_map(|word| Some(word.strip_prefix("--budget=")?.to_owned()));
    given.unwrap_or(default.into())
}

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let budget = &budget(BUDGET);
    let folder = tempfile::tempdir()?;
    for minifier in MINIFIERS {
        let out = folder.path().join("out").with_extension(minifier.extension);
        for challenge in ["bricks", "boardcover", "blokus"] {
            let mut sources: Vec<_> = fs::read_dir(repository("benches/readable").join(challenge))?
                .map(|entry| Ok(entry?.path()))
                .collect::<Result<_>>()?;
            sources.retain(|path| path.extension() == Some(minifier.extension.as_ref()));
            sources.sort();
            for source in sources {
                let peer = minifier.fewest_bytes(challenge, &source, &out)? as f64;
                let result = tempfile::tempdir()?;
                let mut command = Command::new(CADDIE);
                command.args(["shorten", challenge, "--json", "--seed", "1", "--budget", budget]);
                command.arg(&source).arg("--out").arg(result.path().join("short"));
                let start = Instant::now();
                let output = command.output()?;
                let seconds = start.elapsed().as_secs_f64();
                ensure!(output.status.success(), "{command:?} ended with {}", output.status);
                let report: Value = serde_json::from_slice(&output.stdout)?;
                let figure = |key: &str| report[key].as_f64().context("the report lacks a figure");

                let name =
                    format!("{challenge}/{}", source.file_name().unwrap_or_default().display());
                let (old, new) = (figure("original_bytes")?, figure("bytes")?);
                let rate = figure("candidates")? / figure("seconds")?;
                println!(
                    "  {name}: {old} bytes, {} {peer}, caddie {new}; {rate:.0} candidates/s",
                    minifier.program
                );
                let (what, gain) = (
                    format!("  percent shorter than {}", minifier.program),
                    100.0 * (1.0 - new / peer),
                );
                match minifier.target {
                    Some(target) => scorecard.at_least(&what, gain, target),
                    None => println!("  {what:<72} {gain:>9.2}"),
                }
                scorecard.at_most(
                    "  seconds, with the judging before and after",
                    seconds,
                    MOST_SECONDS,
                );
            }
        }
    }
    Ok(())
}

impl Minifier {
    fn fewest_bytes(&self, challenge: &str, source: &Path, scratch: &Path) -> Result<usize> {
        let mut outputs = Vec::new();
        for options in self.settings {
            let output =
                Command::new(self.program).arg(source).args(options.split_whitespace()).output();
            let output =
                output.with_context(|| format!("cannot run {}: {}", self.program, self.install))?;
            ensure!(
                output.status.success(),
                "{} {options} ended with {}",
                self.program,
                output.status
            );
            outputs.push(output.stdout.trim_ascii_end().to_vec());
        }
        outputs.sort_by_key(Vec::len);
        for output in outputs {
            fs::write(scratch, &output)?;
            if Command::new(CADDIE)
                .args(["judge", challenge])
                .arg(scratch)
                .output()?
                .status
                .success()
            {
                return Ok(output.len());
            }
        }
        anyhow::bail!(
            "the judge accepts nothing that {} makes of {}",
            self.program,
            source.display()
        )
    }
}
