//! The callers of one source, each built when it is first needed and then shared by all workers.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use caddie_lang::table::CallTable;

use super::outline::Outline;
use super::render::{Signature, render};
use super::shape::Shapes;
use crate::run::protocol::Outcome;
use crate::run::toolchain::{Files, Toolchain};

/// How often a template may answer its compiler's errors with other types.
const ATTEMPTS: usize = 4;

/// The folder of a caller, or the run of the compiler that refused it.
pub type Caller = Result<PathBuf, Outcome>;

pub struct Callers {
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) table: CallTable,
    pub shapes: Shapes,
    pub outline: Outline,
    built: Mutex<Built>,
}

#[derive(Default)]
struct Built {
    by_signature: HashMap<Signature, Caller>,
    /// Where types make no difference to the files, signatures share a caller.
    by_files: HashMap<Files, Caller>,
    first_failure: Option<Outcome>,
}

impl Callers {
    pub fn new(
        toolchain: Arc<Toolchain>,
        table: CallTable,
        outline: Outline,
        shapes: Shapes,
    ) -> Self {
        Self { toolchain, table, shapes, outline, built: Mutex::default() }
    }

    pub(super) fn get(&self, signature: &Signature) -> Result<Caller> {
        let mut built = self.built();
        if let Some(caller) = built.by_signature.get(signature) {
            return Ok(caller.clone());
        }
        let render = |errors: &[u8]| {
            render(&self.toolchain.language, &self.table.files, &self.outline, signature, errors)
        };
        let (mut caller, mut errors) = (self.build(&mut built, render(&[])?)?, Vec::new());
        for _ in 1..ATTEMPTS {
            let Err(compiler) = &caller else { break };
            errors.extend([&compiler.stdout[..], &compiler.stderr].concat());
            caller = self.build(&mut built, render(&errors)?)?;
        }
        if let Err(compiler) = &caller {
            built.first_failure.get_or_insert_with(|| compiler.clone());
        }
        built.by_signature.insert(signature.clone(), caller.clone());
        Ok(caller)
    }

    fn build(&self, built: &mut Built, files: Files) -> Result<Caller> {
        if let Some(caller) = built.by_files.get(&files) {
            return Ok(caller.clone());
        }
        let folder = self.toolchain.folder.path().join(format!("call{}", built.by_files.len()));
        fs::create_dir(&folder)?;
        self.toolchain.store(&folder, &files)?;
        let caller = self.toolchain.compile(&self.table.compile, &folder)?.map_or(Ok(folder), Err);
        built.by_files.insert(files, caller.clone());
        Ok(caller)
    }

    /// Whether any function has been called, or was meant to be.
    pub fn were_needed(&self) -> bool {
        !self.built().by_files.is_empty()
    }

    /// The compiler's first complaint, if it has refused every caller so far.
    pub fn refusal(&self) -> Option<Outcome> {
        let built = self.built();
        built.first_failure.clone().filter(|_| built.by_files.values().all(Result::is_err))
    }

    fn built(&self) -> MutexGuard<'_, Built> {
        self.built.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
