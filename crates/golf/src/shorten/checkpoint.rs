//! Keeps a search's progress in the user's cache, so that one that is stopped can go on.
//!
//! It is only a cache: what comes out of it is tested like any candidate, and a failure to read
//! or write it is no error.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, fs};

use caddie_judge::challenge::Alphabet;
use caddie_judge::judge::Candidate;
use caddie_lang::files;

use super::edit::hash;
use super::history::{History, Step};
use super::task::Task;

const INTERVAL: Duration = Duration::from_millis(500);

/// Earlier steps are kept too, as the latest may turn out to be wrong.
const MOST_STEPS: usize = 24;

/// The source, the alphabet, and whether the input keeps its final newline.
type Saved = Vec<(Vec<u8>, Vec<u8>, bool)>;

pub struct Checkpoint {
    path: Option<PathBuf>,
    /// When it was last saved, and the best size then.
    last: Cell<(Instant, usize)>,
}

impl Checkpoint {
    pub fn of(task: &Task) -> Self {
        let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let cache = variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")));
        let Task { entry, challenge, language, .. } = task;
        let name = hash((
            std::path::absolute(&entry.path).ok(),
            (&entry.source, &entry.settings.chars, &language.name, &challenge.spec().name),
            (task.metric.noun(), task.packers.is_some(), task.frees_alphabet),
        ));
        let path = cache.map(|cache| cache.join(format!("caddie/shorten/{name:016x}")));
        Self { path, last: Cell::new((Instant::now(), usize::MAX)) }
    }

    pub fn steps(&self, task: &Task) -> Vec<Step> {
        let bytes = self.path.as_ref().and_then(|path| files::read(path, files::FILE_LIMIT).ok());
        let saved: Saved = bytes.and_then(|it| postcard::from_bytes(&it).ok()).unwrap_or_default();
        let step = |(source, chars, keeps_newline): (Vec<u8>, Vec<u8>, bool)| {
            let chars = str::from_utf8(&chars).ok().filter(|it| !it.is_empty());
            let alphabet = Alphabet::choose(task.challenge.spec(), chars).ok()?;
            Some(Step {
                size: task.size(&source)?,
                answer: Candidate { source, alphabet, keeps_newline },
            })
        };
        saved.into_iter().filter_map(step).collect()
    }

    pub fn save_if_due(&self, history: &History) {
        let (time, size) = self.last.get();
        if time.elapsed() >= INTERVAL && history.best().size != size {
            self.save(history);
        }
    }

    pub fn save(&self, history: &History) {
        self.last.set((Instant::now(), history.best().size));
        let records = history.records();
        let kept = records.iter().rev().step_by(records.len().div_ceil(MOST_STEPS).max(1)).rev();
        let step = |Step { answer, .. }: &&Step| {
            (answer.source.clone(), answer.alphabet.chars().into(), answer.keeps_newline)
        };
        if let Some(path) = &self.path
            && let Ok(bytes) = postcard::to_stdvec(&kept.map(step).collect::<Saved>())
            && path.parent().is_some_and(|folder| fs::create_dir_all(folder).is_ok())
        {
            let _ = files::write_atomically(path, &bytes);
        }
    }

    pub fn remove(&self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}
