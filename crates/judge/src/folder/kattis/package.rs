//! Reads a package's limits, cases, validators and statement.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use caddie_lang::files::{self, SavedText};

use super::flags::default_validator;
use super::settings::{Group, ProblemYaml, Words};
use crate::challenge::Case;
use crate::folder::checker::Protocol;
use crate::folder::definition::{Checking, Definition, is_there, read_prose};
use crate::folder::source::{self, Source};
use crate::folder::stored;
use crate::run::{Seconds, Workspace};

pub const FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

/// What Kattis allows where a package says nothing.
const MEMORY_MIB: u64 = 2048;
const VALIDATION_TIME: Duration = Duration::from_secs(60);

const VALIDATOR: &str = "output validator";

pub fn read(folder: &Path, definition: &mut Definition) -> Result<()> {
    let path = folder.join(FILE);
    let problem: ProblemYaml = ProblemYaml::default().read_yaml(&path)?;
    problem.require_known().with_context(|| files::name(&path))?;
    ensure!(
        !is_there(&folder.join("include")),
        "{}: caddie cannot add a package's own code to a submission",
        files::name(&folder.join("include"))
    );
    let limits = problem.limits.clone().unwrap_or_default();
    let spec = &mut definition.spec;
    let time = limits.time_limit.map_or_else(|| time_limit(folder), |time| Ok(Some(time)))?;
    spec.time = time.map_or(spec.time, Seconds::duration);
    spec.memory_mib = limits.memory.map_or(MEMORY_MIB, |mib| mib.get().into());
    spec.output_limit = limits
        .output
        .map_or(spec.output_limit, |mib| u64::from(mib.get()) * caddie_lang::files::MIB);

    let mut checkers = Vec::new();
    for path in validators(folder, &problem)? {
        let mut source = with_constants(Source::new(VALIDATOR, path)?, &problem, definition)?;
        source.time = limits.validation_time.map_or(VALIDATION_TIME, Seconds::duration);
        checkers.push((source, Protocol::Kattis));
    }
    let is_default = checkers.is_empty();
    let reads_hex = problem.reads_hex();
    definition.check = if is_default {
        Checking::KattisDefault { reads_hex }
    } else {
        Checking::Checkers(checkers)
    };
    definition.shared_flags = problem.validator_flags.iter().flat_map(Words::split).collect();
    if is_default {
        default_validator(&definition.shared_flags, reads_hex)
            .with_context(|| files::name(&path))?;
    }

    let data = folder.join("data");
    for group in
        ["sample", "secret"].map(|name| data.join(name)).iter().filter(|group| is_there(group))
    {
        for (mut case, mut files) in stored::find(group)? {
            case.checker_flags.clone_from(&definition.shared_flags);
            files.extend(configure(&mut case, &files[0], &data, &problem, is_default)?);
            definition.spec.has_own_arguments |= !case.arguments.is_empty();
            definition.add(folder, (case, files));
        }
    }

    let names = ["en.md", "md", "en.tex", "tex"].map(|ending| format!("problem.{ending}"));
    let folders = ["statement", "problem_statement"].map(|name| folder.join(name));
    let statement = folders
        .iter()
        .flat_map(|folder| names.iter().map(|name| folder.join(name)))
        .find(|path| path.is_file());
    definition.rules = statement
        .map(|path| read_prose(&path))
        .transpose()?
        .map(|text| problem.with_constants(&text));
    Ok(())
}

/// Gives a case each setting from the nearest file that has it: its own, or that of a group.
/// It returns the files that it read.
fn configure(
    case: &mut Case,
    input: &Path,
    data: &Path,
    problem: &ProblemYaml,
    is_default: bool,
) -> Result<Vec<PathBuf>> {
    let given = input.with_extension("files");
    ensure!(
        !given.is_dir(),
        "{}: caddie cannot give a submission files to read",
        files::name(&given)
    );
    let groups = input.ancestors().skip(1).take_while(|group| group.starts_with(data));
    let groups =
        groups.flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|name| group.join(name)));
    let own = (!problem.is_legacy()).then(|| input.with_extension("yaml"));
    let (mut has_flags, mut has_arguments) = (false, false);
    let paths = Vec::from_iter(own.into_iter().chain(groups).filter(|path| is_there(path)));
    for path in &paths {
        let group: Group = problem.read_yaml(path)?;
        if let Some(flags) = group.output_validator_args.filter(|_| !has_flags) {
            has_flags = true;
            case.checker_flags.extend(flags.split());
            if is_default {
                default_validator(&case.checker_flags, problem.reads_hex())
                    .with_context(|| files::name(path))?;
            }
        }
        if let Some(arguments) = group.args.filter(|_| !has_arguments) {
            has_arguments = true;
            case.arguments = arguments.split().into_iter().map(Vec::from).collect();
        }
    }
    Ok(paths)
}

/// The package's own output validators. There are none where Kattis's default one decides.
fn validators(folder: &Path, problem: &ProblemYaml) -> Result<Vec<PathBuf>> {
    let listed = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let entries =
            entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut paths: Vec<_> =
            entries.map(|entry| entry.path()).filter(|path| !source::is_header(path)).collect();
        paths.sort();
        paths
    };
    let (single, several) = (folder.join("output_validator"), folder.join("output_validators"));
    if problem.is_legacy() && !problem.asks_for_validator() {
        return Ok(Vec::new());
    }
    // The folder is itself the program. Drafts of the format had the program inside it.
    let paths = match &listed(&single)[..] {
        [] => listed(&several),
        [only] if only.is_dir() => vec![only.clone()],
        _ => vec![single],
    };
    ensure!(
        !paths.is_empty() || !problem.asks_for_validator(),
        "{}: there is no validator here, but problem.yaml says `validation: custom`",
        files::name(&several)
    );
    Ok(paths)
}

/// The validator itself, or a copy with the problem's constants filled in if it uses any.
fn with_constants(
    source: Source,
    problem: &ProblemYaml,
    definition: &mut Definition,
) -> Result<Source> {
    let root = source.path.parent().unwrap_or(&source.path);
    let (mut copies, mut is_changed) = (Vec::new(), false);
    for path in source.files() {
        let bytes = files::read(&path, files::FILE_LIMIT)?;
        let filled = str::from_utf8(&bytes).map(|text| problem.with_constants(text).into_bytes());
        is_changed |= filled.as_ref().is_ok_and(|filled| *filled != bytes);
        copies.push((path.strip_prefix(root)?.to_owned(), filled.unwrap_or(bytes)));
    }
    if !is_changed {
        return Ok(source);
    }
    let workspace = Workspace::new()?;
    let copy = workspace.root.join("validator");
    files::create_folder(&copy, &copies)?;
    definition.workspaces.push(workspace);
    definition.spec.own_files.extend(source.files());
    Source::new(VALIDATOR, copy.join(source.path.strip_prefix(root)?))
}

/// The legacy format has no time limit, so DOMjudge keeps one in either of two files.
fn time_limit(folder: &Path) -> Result<Option<Seconds>> {
    for (name, key) in [(".timelimit", None), (DOMJUDGE_FILE, Some("timelimit"))] {
        let path = folder.join(name);
        if !is_there(&path) {
            continue;
        }
        let file = SavedText::read(&path)?;
        for line in file.lines() {
            let text = String::from_utf8_lossy(line.text);
            let (found, value) =
                text.split_once('=').map_or((None, &*text), |(key, rest)| (Some(key.trim()), rest));
            if found == key && !value.trim().is_empty() {
                let time = value.trim().trim_matches(['"', '\'']).parse();
                return time.map(Some).map_err(|cause| file.error(line.number, 1, cause));
            }
        }
    }
    Ok(None)
}
