//! What worked in the first release still does: its files, commands, exit codes and JSON fields.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::support::{Desk, fixture, has};

#[derive(Deserialize)]
struct Record {
    runs: Vec<Run>,
    help: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Run {
    line: String,
    exit: i32,
    /// The paths of the JSON fields of each type.
    #[serde(default)]
    fields: BTreeMap<String, Vec<String>>,
    /// A part of each object that was printed.
    #[serde(default)]
    values: Vec<Map<String, Value>>,
}

fn record() -> Record {
    toml::from_str(&fixture("first-release/record.toml")).unwrap()
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "list" => value.is_array(),
        "object" => value.is_object(),
        _ => name == "any",
    }
}

#[test]
fn its_files_give_the_same_exit_codes_and_json() {
    if !has(&["perl", "python3"]) {
        return;
    }
    let desk = Desk::copy_of("first-release/desk");
    for Run { line, exit, fields, values } in record().runs {
        let ran = desk.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(ran.code, exit, "{line}: {ran:?}");
        for old in values {
            let is_its_heir = |new: &Value| old.iter().all(|(key, value)| new[key] == *value);
            let new = ran.json_lines().into_iter().find(is_its_heir);
            let new = new.unwrap_or_else(|| panic!("{line}: no object has {old:?}: {ran:?}"));
            for (kind, paths) in &fields {
                for path in paths {
                    let field = new.pointer(&format!("/{path}"));
                    let is_kept = field.is_some_and(|field| has_type(field, kind));
                    assert!(is_kept, "{line}: {path} was a {kind}: {new}");
                }
            }
        }
    }
    assert_eq!(desk.read("long.short.formula"), "$x+$y", "the idiom file's rule was not used");
    assert_eq!(desk.read("golf/README.md"), fixture("first-release/desk/golf/README.md"));
}

#[test]
fn its_commands_still_have_their_flags() {
    let desk = Desk::new();
    for (command, flags) in record().help {
        let ran = desk.run(&[&command, "-h"]);
        let help = &ran.expect(0, "Usage").stdout;
        let words: Vec<&str> = help.split([' ', '\n', ',', ']']).collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag), "{command} has lost {flag}");
        }
    }
    for encoding in ["utf-8", "latin-1", "cp437", "utf-16", "jelly", "05ab1e", "vyxal"] {
        let count = desk.pipe(&["bytes", "--json", "--encoding", encoding], "a").json();
        assert_eq!(count["encoding"], encoding);
    }
}
