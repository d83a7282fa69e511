//! The samples in each language's folder, judged on its real runtime.

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{Desk, has, is_installed, repository};

/// What the programs do: print ten times a number.
const TEN_TIMES: &str = "format = 1\n[[cases]]\ninput = \"42\\n\"\nanswer = '420'\n";

/// What the functions do: add a string's length to a list's sum. The first case tells no types.
const SUM: &str = r#"format = 1
values = "json"
cases = [
  { input = "[]\n\"a\"", answer = "1" },
  { input = "[3, -9, 4]\n\"hello\"", answer = "3" },
  { input = "[7]\n\"\"", answer = "7" },
]
"#;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Samples {
    right: Option<String>,
    wrong: Option<String>,
    crash: Option<String>,
    function: Option<String>,
}

struct Folder {
    name: String,
    table: toml::Table,
    samples: Samples,
}

impl Folder {
    fn all() -> Vec<Self> {
        let tables = glob::glob(repository("languages/*/language.toml").to_str().unwrap());
        let folder = |path: std::path::PathBuf| {
            let samples = std::fs::read(path.with_file_name("samples.toml"));
            Self {
                name: path.parent().unwrap().file_name().unwrap().to_str().unwrap().into(),
                table: toml::from_slice(&std::fs::read(&path).unwrap()).unwrap(),
                samples: samples.map(|it| toml::from_slice(&it).unwrap()).unwrap_or_default(),
            }
        };
        tables.unwrap().flatten().map(folder).collect()
    }

    /// Whether CI has it. The others come from their home pages.
    fn is_packaged(&self) -> bool {
        !self.table.contains_key("homepage")
    }

    fn can_run(&self) -> bool {
        if self.is_packaged() { has(&[&self.name]) } else { is_installed(&self.name) }
    }
}

/// Judges each source, and fails with all the reports that have another verdict.
fn judge_all(challenge: &str, options: &[&str], sources: Vec<(&str, &String, &str)>) {
    let surprise = |(language, source, verdict)| {
        let desk = Desk::new();
        desk.write("c/challenge.toml", challenge).write("source", source);
        let command = ["judge", "c", "source", "--json", "--jobs", "1", "--lang", language];
        let ran = desk.run(&[&command, options].concat());
        let is_due = ran.code < 2 && ran.json()["verdict"] == verdict;
        (!is_due).then(|| format!("{language}, {verdict}: {}{}", ran.stdout, ran.stderr))
    };
    let surprises: Vec<String> = sources.into_par_iter().filter_map(surprise).collect();
    assert!(surprises.is_empty(), "{}", surprises.concat());
}

#[test]
fn ci_has_samples_of_86_languages_and_of_functions_in_38() {
    let (mut programs, mut functions) = (0, 0);
    for Folder { name, table, samples } in Folder::all().iter().filter(|it| it.is_packaged()) {
        assert!(table.contains_key("packages") || table.contains_key("install"), "{name}");
        assert!(samples.right.is_some() && samples.wrong.is_some(), "{name}");
        assert_eq!(table.contains_key("functions"), samples.function.is_some(), "{name}");
        // The three Pythons are one language.
        if !["python2", "pypy3"].contains(&&**name) {
            programs += usize::from(samples.crash.is_some());
            functions += usize::from(samples.function.is_some());
        }
    }
    assert!(programs >= 86 && functions >= 38, "{programs} and {functions}");
}

#[test]
fn no_two_languages_share_an_extension() {
    let mut owners = std::collections::HashMap::new();
    for Folder { name, table, .. } in Folder::all() {
        for extension in table["extensions"].as_array().unwrap() {
            assert_eq!(owners.insert(extension.to_string(), name.clone()), None, "{name}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn each_program_gets_its_verdict() {
    let (folders, mut sources) = (Folder::all(), Vec::new());
    for Folder { name, samples, .. } in folders.iter().filter(|it| it.can_run()) {
        let Samples { right, wrong, crash, .. } = samples;
        let due = [(right, "accepted"), (wrong, "wrong-answer"), (crash, "runtime-error")];
        sources.extend(due.into_iter().filter_map(|it| Some((&**name, it.0.as_ref()?, it.1))));
    }
    judge_all(TEN_TIMES, &["--input", "stdin"], sources);
}

#[test]
#[ignore = "slow"]
fn each_function_is_accepted() {
    let folders = Folder::all();
    let sources = folders.iter().filter_map(|it| {
        Some((&*it.name, it.samples.function.as_ref().filter(|_| it.can_run())?, "accepted"))
    });
    judge_all(SUM, &[], sources.collect());
}
