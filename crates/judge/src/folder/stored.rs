//! The cases that a folder holds: `NAME.in` files, and their answers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;
use anyhow::{Result, bail, ensure};
use caddie_lang::files::{self, SavedText};
use walkdir::WalkDir;

use crate::challenge::Case;
use crate::challenge::compare::trimmed_lines;

/// The bytes as stored, but with LF for CRLF, and with an LF after a last line that has none.
pub fn clean(file: &SavedText) -> Vec<u8> {
    let mut text = Vec::with_capacity(file.bytes().len() + 1);
    for line in file.bytes().split_inclusive(|&byte| byte == b'\n') {
        text.extend(line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line));
        text.push(b'\n');
    }
    text
}

/// A clean text without blank lines around it, or white space at the ends of its lines.
pub fn without_padding(text: &[u8]) -> Vec<u8> {
    let lines = trimmed_lines(text).into_iter().skip_while(|line| line.is_empty());
    lines.flat_map(|line| [line, b"\n"]).flatten().copied().collect()
}

/// Every file below `folder` that is not hidden, in the order of their names.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let is_hidden = |path: &Path| {
        path != folder
            && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let mut paths = Vec::new();
    for entry in entries.filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(entry.into_path()),
            Ok(_) => {}
            // An editor's lock file is a hidden link that leads nowhere.
            Err(error) if error.path().is_some_and(is_hidden) => {}
            Err(error) => {
                let name = files::name(error.path().unwrap_or(folder));
                let cause = error
                    .io_error()
                    .map_or("it links to a folder above it".into(), ToString::to_string);
                bail!("cannot read {name}: {cause}")
            }
        }
    }
    Ok(paths)
}

/// The cases below `folder`, with `2.in` before `10.in`. Each has its files, the input first.
pub fn find(folder: &Path) -> Result<Vec<(Case, Vec<PathBuf>)>> {
    let mut by_stem = BTreeMap::<PathBuf, [Option<PathBuf>; 3]>::new();
    for path in files_below(folder)? {
        let stem = path.with_extension("");
        ensure!(
            !(has_extension(&path, "txt") && has_extension(&stem, "in")),
            "{}: an editor has added .txt to this input's name\n  rename it to {}",
            files::name(&path),
            files::name(&stem)
        );
        if let Some(kind) = ["in", "ans", "out"].iter().position(|kind| has_extension(&path, kind))
            && let Some(twin) = by_stem.entry(stem).or_default()[kind].replace(path)
        {
            bail!("{}: another file has this name in other letter case", files::name(&twin));
        }
    }
    let mut sets: Vec<_> = by_stem.into_iter().collect();
    sets.sort_by(|(a, _), (b, _)| compare_str(a.to_string_lossy(), b.to_string_lossy()));
    let mut cases = Vec::new();
    for (_, [input, ans, out]) in sets {
        match (input, ans) {
            (Some(input), ans) => cases.push(read(input, ans.or(out))?),
            (None, Some(ans)) => bail!("{}: this answer has no .in file", files::name(&ans)),
            // A lone .out is most often a compiler's a.out.
            (None, None) => {}
        }
    }
    Ok(cases)
}

fn read(input: PathBuf, answer: Option<PathBuf>) -> Result<(Case, Vec<PathBuf>)> {
    let text = |path: &PathBuf| SavedText::read(path).map(|file| clean(&file));
    let expected = answer.as_ref().map(text).transpose()?;
    let case = Case { name: files::name(&input), expected, ..Case::new(text(&input)?) };
    Ok((case, [input].into_iter().chain(answer).collect()))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
