//! Where a source that was made from another one goes.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use caddie_lang::files;
use caddie_lang::table::{Language, Languages};

use super::link::lone_address;
use super::settings::{Settings, sidecar};
use super::source::Entry;

pub struct Output<'a> {
    pub path: PathBuf,
    original: &'a Entry,
    language: &'a Language,
}

impl<'a> Output<'a> {
    /// `out`, or else a new file `NAME.TAG.EXT`. It is never the original, nor one of the other
    /// `inputs`. A mistake here is found before a search, not after it.
    pub fn new(
        original: &'a Entry,
        language: &'a Language,
        out: Option<PathBuf>,
        tag: &str,
        inputs: &[PathBuf],
    ) -> Result<Self> {
        let path = out.unwrap_or_else(|| unused_path(&original.path, tag, language));
        let name = files::name(&path);
        ensure!(!files::is_stdin(&path), "--out needs a file: the report goes to standard output");
        let own = [original.path.clone(), sidecar(&original.path)];
        for written in [path.clone(), sidecar(&path)] {
            let is_written = |input: &PathBuf| {
                std::path::absolute(input).ok() == std::path::absolute(&written).ok()
                    || files::is_same_file(input, &written)
            };
            ensure!(
                !own.iter().chain(inputs).any(is_written),
                "{}: caddie never writes over its input\n  name another file with --out",
                files::name(&written)
            );
        }
        ensure!(path.is_file() || !path.exists(), "cannot write {name}: it is not a regular file");
        let folder = std::path::absolute(&path)?.parent().map(Path::to_owned).unwrap_or_default();
        tempfile::tempfile_in(folder).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { path, original, language })
    }

    /// Writes the source, and a sidecar if it needs one. It gives their names.
    pub fn write(
        &self,
        source: &[u8],
        mut settings: Settings,
        languages: &Languages,
    ) -> Result<String> {
        if source != self.original.source {
            // These were given for another source.
            (settings.votes, settings.explanation) = (None, None);
        }
        let language = &self.language.name;
        if !languages.detect(&self.path, source).is_ok_and(|found| found.name == *language) {
            settings.language = Some(language.clone());
        }
        let sidecar = sidecar(&self.path);
        let text = toml::to_string(&settings)?;
        files::write_atomically(&self.path, source)?;
        // A sidecar from an earlier run must not outlive its source.
        if text.is_empty() && !sidecar.exists() {
            return Ok(files::name(&self.path));
        }
        files::write_atomically(&sidecar, text.as_bytes())?;
        Ok(format!("{} and {}", files::name(&self.path), files::name(&sidecar)))
    }
}

/// `NAME.TAG.EXT`, or `NAME.TAG2.EXT` and so on if that is taken.
fn unused_path(file: &Path, tag: &str, language: &Language) -> PathBuf {
    let usual = language.extension();
    let is_nameless = files::is_stdin(file) || file.to_str().and_then(lone_address).is_some();
    let file = if is_nameless { Path::new("answer") } else { file };
    let extension =
        file.extension().filter(|extension| *extension != "md").unwrap_or(usual.as_ref());
    let named = |number: usize| {
        let number = if number == 1 { String::new() } else { number.to_string() };
        file.with_extension(format!("{tag}{number}")).with_added_extension(extension)
    };
    let is_free = |path: &PathBuf| {
        [path, &sidecar(path)].iter().all(|file| fs::symlink_metadata(file).is_err())
    };
    (1..).map(named).find(is_free).unwrap_or_default()
}
