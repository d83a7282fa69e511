//! Keeps the build of a challenge's own program, so that it is compiled only once.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use caddie_lang::files;
use walkdir::WalkDir;

use super::cache::Slot;
use super::protocol::Outcome;

/// Each file's path within its folder, and its mode and content.
type Files = Vec<(PathBuf, u32, Vec<u8>)>;

/// Leaves `folder` as `compile` would, and gives the compiler's run if that fails. `slot` has
/// all that the build depends on but the files in the folder.
pub fn compile_once(
    slot: Option<Slot>,
    folder: &Path,
    compile: impl FnOnce() -> Result<Option<Outcome>>,
) -> Result<Option<Outcome>> {
    let Some((mut slot, sources)) = slot.zip(contents(folder)) else { return compile() };
    for (name, _, content) in &sources {
        slot.add(name);
        slot.add_bytes(content);
    }
    if let Some(built) = slot.get::<Files>() {
        for (name, mode, content) in built {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, content)?;
            fs::set_permissions(&path, fs::Permissions::from_mode(mode))?;
        }
        return Ok(None);
    }
    let failure = compile()?;
    // A script that names its folder would not work in the next one. A binary names it in
    // its messages only.
    let is_fixed = |(.., content): &(_, _, Vec<u8>)| {
        str::from_utf8(content).is_ok_and(|text| text.contains(&*folder.to_string_lossy()))
    };
    if let Some(built) =
        contents(folder).filter(|built| failure.is_none() && !built.iter().any(is_fixed))
    {
        slot.put(&built);
    }
    Ok(failure)
}

/// There are none if the folder holds a link, which could lead anywhere.
fn contents(folder: &Path) -> Option<Files> {
    let mut contents = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry.ok()?.into_path();
        let metadata = path
            .symlink_metadata()
            .ok()
            .filter(|metadata| metadata.is_file() || metadata.is_dir())?;
        if metadata.is_file() {
            let content = files::read(&path, files::FILE_LIMIT).ok()?;
            let mode = metadata.permissions().mode() & 0o777;
            contents.push((path.strip_prefix(folder).ok()?.into(), mode, content));
        }
    }
    Some(contents)
}
