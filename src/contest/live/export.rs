//! Writes a contest's results as a folder that `caddie score` reads.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use caddie_judge::entry::sidecar;
use caddie_lang::files;
use caddie_lang::table::Languages;
use walkdir::WalkDir;

use super::store::Store;
use crate::contest::board::Board;
use crate::contest::folder::Contest;
use crate::contest::problem::Problem;
use crate::contest::rules;

/// Writes the rules, the challenges, and each author's best in each language. It gives the
/// number of those entries.
pub fn export(
    contest: &Contest,
    languages: &Languages,
    store: &Store,
    out: &Path,
) -> Result<usize> {
    let mut contents = BTreeMap::<PathBuf, Vec<u8>>::new();
    let read = |path: &Path| files::read(path, files::FILE_LIMIT);
    if let Some(path) = &contest.rules.path {
        contents.insert(rules::FILE.into(), read(path)?);
    }
    let names = contest.problems.iter().map(Problem::title).collect();
    let board = Board::new(contest.rules.count, names, store.marks()?);
    let mut entries = 0;
    for problem in &contest.problems {
        let folder = Path::new(&problem.name);
        for path in own_files(problem)? {
            contents.insert(folder.join(path.strip_prefix(&problem.folder)?), read(&path)?);
        }
        for language in board.languages().into_keys() {
            let extension = languages.named(language)?.extension();
            let ranking = board.ranking(&problem.title(), Some(language));
            for (_, id) in ranking.into_iter().flat_map(|(_, mark)| mark.submitted) {
                // A name may be no name for a folder, so the sidecar gives the author.
                let (entry, path) =
                    (store.entry(id)?, folder.join(format!("entry-{id}.{extension}")));
                contents.insert(sidecar(&path), toml::to_string(&entry.settings)?.into());
                contents.insert(path, entry.source);
                entries += 1;
            }
        }
    }
    files::create_folder(out, &Vec::from_iter(contents))?;
    Ok(entries)
}

/// The files in a challenge's folder, without its entries and the store.
fn own_files(problem: &Problem) -> Result<Vec<PathBuf>> {
    let entries: HashSet<_> =
        problem.entries.iter().flat_map(|entry| [entry.clone(), sidecar(entry)]).collect();
    let is_own = |item: &walkdir::DirEntry| {
        let is_hidden = item.file_name().as_encoded_bytes().starts_with(b".");
        !(entries.contains(item.path()) || item.depth() > 0 && is_hidden && item.path().is_dir())
    };
    let mut paths = Vec::new();
    for item in WalkDir::new(&problem.folder).follow_links(true).into_iter().filter_entry(is_own) {
        paths.extend(Some(item?.into_path()).filter(|path| path.is_file()));
    }
    Ok(paths)
}
