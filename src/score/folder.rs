//! Finds the challenges in a folder, and the entries of each.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::challenge::{self, Challenge};
use crate::files;
use crate::judge::Entry;

/// What editors, merges and file managers leave in a folder.
const LITTER_ENDS: [&str; 7] = ["~", "#", ".bak", ".orig", ".tmp", ".swp", ":zone.identifier"];
const LITTER: [&str; 4] = ["thumbs.db", "desktop.ini", "__pycache__", "__macosx"];
const ABOUT_THE_FOLDER: [&str; 4] = ["readme", "readme.md", "readme.txt", "license"];

/// One challenge's folder.
pub struct Contest {
    pub name: OsString,
    /// What names the challenge on a command line.
    pub argument: OsString,
    pub challenge: Result<Box<dyn Challenge>>,
    /// In the order of their names.
    pub entries: Vec<PathBuf>,
    /// What was passed over and may be a mistake.
    pub warnings: Vec<String>,
}

/// The contests in the folders of `root`, or `root` alone if it is a challenge's own folder.
pub fn contests(root: &Path) -> Result<Vec<Contest>> {
    let folders: Vec<PathBuf> = list(root)?.into_iter().filter(|path| path.is_dir()).collect();
    let name = |folder: &Path| folder.file_name().unwrap_or_default().to_owned();
    let is_named = |folder: &PathBuf| is_built_in(&name(folder)) || is_defined(folder);
    let own_name = name(&fs::canonicalize(root)?);
    let alone = Contest::new(root, own_name)?;
    let contests = if is_defined(root) || alone.challenge.is_ok() && !folders.iter().any(is_named) {
        vec![alone]
    } else {
        folders.iter().map(|folder| Contest::new(folder, name(folder))).collect::<Result<_>>()?
    };
    if contests.iter().all(|contest| contest.entries.is_empty()) {
        bail!(
            "{} holds no entry in a challenge's folder\n  entries go in a folder named after \
             their challenge, such as {}",
            files::name(root),
            files::name(&root.join("bricks/answer.py"))
        );
    }
    Ok(contests)
}

fn is_built_in(name: &OsStr) -> bool {
    challenge::built_in().iter().any(|challenge| name == challenge.name())
}

fn is_defined(folder: &Path) -> bool {
    folder.join("challenge.toml").exists()
}

/// What a folder holds, in order, without hidden files and litter.
fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let read =
        || fs::read_dir(folder)?.map(|item| Ok(item?.path())).collect::<std::io::Result<_>>();
    let mut paths: Vec<PathBuf> =
        read().with_context(|| format!("cannot read the folder {}", files::name(folder)))?;
    paths.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        !(name.starts_with('.')
            || LITTER_ENDS.iter().any(|end| name.ends_with(end))
            || LITTER.contains(&&*name)
            || ABOUT_THE_FOLDER.contains(&&*name))
    });
    paths.sort();
    Ok(paths)
}

impl Contest {
    fn new(folder: &Path, name: OsString) -> Result<Self> {
        // A folder's own definition wins over the built-in challenge of its name.
        let argument = match is_built_in(&name) && !is_defined(folder) {
            true => name.clone(),
            false => folder.join("").into(),
        };
        let challenge = challenge::find(&argument);
        let paths = list(folder)?;
        let (mut entries, mut warnings) = (Vec::new(), Vec::new());
        for path in paths.iter().filter(|path| !path.ends_with("challenge.toml")) {
            let name = files::name(path);
            if path.is_dir() {
                warnings.push(format!("{name} is a folder, and is not searched for entries"));
            } else if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
                entries.push(path.clone());
            } else if !paths.iter().any(|entry| Entry::sidecar(entry) == *path) {
                warnings.push(format!(
                    "{name} belongs to no entry\n  the sidecar of NAME.EXT is NAME.EXT.toml"
                ));
            }
        }
        Ok(Self { name, argument, challenge, entries, warnings })
    }
}
