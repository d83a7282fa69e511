//! Unpacks a challenge that comes as a ZIP. The archive is not trusted.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use caddie_lang::files::MIB;
use caddie_lang::text;
use zip::ZipArchive;

use super::stored::has_extension;

/// Every case is held in memory.
const LARGEST: u64 = 512 * MIB;
const MOST_ENTRIES: usize = 100_000;
/// Linux's `PATH_MAX`.
const LONGEST_LINK: u64 = 4096;

pub fn is_one(path: &Path) -> bool {
    path.is_file() && (has_extension(path, "zip") || has_extension(path, "kpp"))
}

/// Makes the folder `root`, and gives the challenge's folder: that, or the only one inside it.
pub fn unpack(archive: &Path, root: &Path) -> Result<PathBuf> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(archive)?))?;
    ensure!(zip.len() <= MOST_ENTRIES, "it has more than {}", text::count(MOST_ENTRIES, "file"));
    let mut room = Room(LARGEST);
    // The sizes that it declares are checked before anything is written, and then enforced.
    for index in 0..zip.len() {
        room.take(zip.by_index_raw(index)?.size())?;
    }
    fs::create_dir(root)?;
    let mut links = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        // An archive made on Windows may part its folders with backslashes.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        let shown = text::escape(&name);
        ensure!(Path::new(&name).components().all(is_inside), "'{shown}' would leave the folder");
        let path = root.join(&name);
        if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        let mut write = || -> Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            if entry.is_symlink() {
                links.push((path.clone(), io::read_to_string((&mut entry).take(LONGEST_LINK))?));
                return Ok(());
            }
            let size = entry.size();
            let written =
                io::copy(&mut (&mut entry).take(size + 1), &mut File::create_new(&path)?)?;
            ensure!(written <= size, "it is larger than the archive says");
            Ok(())
        };
        write().with_context(|| format!("'{shown}'"))?;
    }
    link(root, &links, &mut room)?;
    let entries = fs::read_dir(root)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(match &entries[..] {
        [only] if only.is_dir() => only.clone(),
        _ => root.into(),
    })
}

/// Links are made last, so that nothing is written through one. Each counts as a copy of its file.
fn link(root: &Path, links: &[(PathBuf, String)], room: &mut Room) -> Result<()> {
    let shown = |path: &Path| {
        text::escape(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes())
    };
    for (path, target) in links {
        std::os::unix::fs::symlink(target, path).with_context(|| format!("'{}'", shown(path)))?;
    }
    for (path, _) in links {
        let target = fs::canonicalize(path)
            .ok()
            .filter(|target| target.starts_with(root) && target.is_file());
        let cause = || format!("'{}' is a link, but not to a file in the archive", shown(path));
        room.take(target.with_context(cause)?.metadata()?.len())?;
    }
    Ok(())
}

/// How many more bytes may be unpacked.
struct Room(u64);

impl Room {
    fn take(&mut self, bytes: u64) -> Result<()> {
        let cause = || format!("unpacked, it is larger than the limit of {} MiB", LARGEST / MIB);
        self.0 = self.0.checked_sub(bytes).with_context(cause)?;
        Ok(())
    }
}
