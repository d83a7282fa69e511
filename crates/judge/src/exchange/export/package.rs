//! A problem package in memory, and the parts that every package has.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use caddie_lang::files;
use rayon::prelude::*;
use serde_json::Value;

use super::latex;
use crate::challenge::{Case, Challenge, Spec};

#[derive(Default)]
pub struct Package {
    files: Vec<(PathBuf, Vec<u8>)>,
    pub cases: usize,
    /// What the challenge has that the package does not hold.
    pub losses: Vec<String>,
}

/// The judge's default suite with its answers, in its order and without repeats. All but the
/// examples are hidden, and so is the last of them if no other is, as a package needs one.
pub fn solved_cases(challenge: &dyn Challenge, seed: u64) -> Result<Vec<Case>> {
    let suite = challenge.suite(seed, false)?;
    let solve = |index| {
        let case = suite.case(index)?;
        let answer = challenge.solve(&case, &|_| ())?.next().unwrap_or_default();
        let hidden = case.hidden || index >= suite.example_count();
        Ok(Case { expected: Some(answer), hidden, ..case })
    };
    let mut cases: Vec<_> = (0..suite.len()).into_par_iter().map(solve).collect::<Result<_>>()?;
    let mut seen = HashSet::new();
    cases.retain(|case| {
        seen.insert((case.input.clone(), case.arguments.clone(), case.checker_flags.clone()))
    });
    if let [.., last] = &mut cases[..] {
        last.hidden |= seen.len() <= suite.example_count();
    }
    Ok(cases)
}

impl Package {
    pub fn add(&mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), bytes.into()));
    }

    /// `flags` are for the output validator, which is the package's own if `is_custom`.
    pub fn add_description(
        &mut self,
        spec: &Spec,
        title: &str,
        statement: &str,
        is_custom: bool,
        flags: &[String],
    ) {
        // A string of JSON is one of YAML too.
        let mut settings = format!("name: {}\n", Value::from(title));
        settings += if is_custom { "validation: custom\n" } else { "" };
        if !flags.is_empty() {
            settings += &format!("validator_flags: {}\n", Value::from(flags.join(" ")));
        }
        let output = spec.output_limit.div_ceil(caddie_lang::files::MIB);
        settings += &format!("limits:\n  memory: {}\n  output: {output}\n", spec.memory_mib);
        self.add("problem.yaml", settings);
        // The format has no time limit, and DOMjudge does not typeset LaTeX.
        self.add(".timelimit", format!("{}\n", spec.time.as_secs_f64()));
        self.add("problem_statement/problem.txt", format!("# {title}\n\n{statement}"));
        self.add("problem_statement/problem.en.tex", latex::statement(title, statement));
    }

    pub fn add_cases(&mut self, cases: &[Case]) {
        let digits = cases.len().to_string().len();
        for (case, number) in cases.iter().zip(1..) {
            let group = if case.hidden { "secret" } else { "sample" };
            let stem = format!("data/{group}/{number:0digits$}");
            self.add(format!("{stem}.in"), &case.input[..]);
            self.add(format!("{stem}.ans"), case.expected.clone().unwrap_or_default());
        }
        self.cases = cases.len();
    }

    /// Makes a new folder, whole or not at all.
    pub fn write(&self, folder: &Path) -> Result<()> {
        files::create_folder(folder, &self.files)
    }
}
