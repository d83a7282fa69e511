//! The callers of one source, each built when it is first needed and then shared by all workers.
//!
//! A right source mostly needs one, so the first is built alone. Where a language has `units`, the
//! second build also holds every other signature that the judge may ask for. A unit that the
//! compiler's errors name is left out, and the rest are built again.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::Result;
use caddie_lang::sync::lock;
use caddie_lang::table::CallTable;
use itertools::Itertools;
use regex::regex;

use super::outline::Outline;
use super::render::{Refusal, Variant, render, unit_name};
use super::types::{Signature, SuiteTypes};
use crate::run::protocol::{Ending, Limits, Outcome};
use crate::run::toolchain::{Files, Toolchain};

/// How often a template may answer its compiler's errors with other types.
const ATTEMPTS: usize = 4;
/// The most units in one build, which keeps it well within the compiler's limits.
const MOST_UNITS: usize = 48;
const LONGEST_COMPLAINT: usize = 10_000;

/// A program that calls the function with one signature.
#[derive(Clone, PartialEq)]
pub struct Caller {
    folder: PathBuf,
    run: Vec<String>,
}

/// A caller, or the run of the compiler that refused it.
type Build = Result<Caller, Outcome>;

pub struct Callers {
    toolchain: Arc<Toolchain>,
    pub(super) table: CallTable,
    pub types: SuiteTypes,
    pub outline: Outline,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    by_signature: HashMap<Signature, Build>,
    /// Where types make no difference to the files, signatures share a build.
    by_files: HashMap<Files, Build>,
    /// The files of each variant that has been stored. Its place is the number of its unit.
    units: Vec<Files>,
    expected: Vec<Signature>,
    /// What came of the first signature that reached the compiler, and of the first that did not.
    first_build: Option<Build>,
    first_refusal: Option<Outcome>,
}

/// What is known of a signature.
enum Progress {
    Built(Build),
    /// It has to be built from this variant, whose files these are.
    Due(Variant, Files),
}

impl Callers {
    pub fn new(
        toolchain: Arc<Toolchain>,
        table: CallTable,
        outline: Outline,
        types: SuiteTypes,
    ) -> Self {
        Self { toolchain, table, types, outline, state: Mutex::default() }
    }

    /// Takes note of the signatures that may be asked for.
    pub fn expect(&self, signatures: impl Iterator<Item = Signature>) {
        if self.table.has_units() {
            self.state().expected = signatures.unique().collect();
        }
    }

    pub(super) fn get(&self, signature: &Signature) -> Result<Build> {
        let mut state = self.state();
        loop {
            let mut due = match self.progress(&mut state, signature)? {
                Progress::Built(build) => return Ok(build),
                Progress::Due(variant, files) => vec![(variant, files)],
            };
            let others = if state.first_build.is_none() { &[][..] } else { &state.expected };
            for other in others.to_vec().iter().filter(|other| other.function == signature.function)
            {
                if let Progress::Due(variant, files) = self.progress(&mut state, other)?
                    && due.len() < MOST_UNITS
                    && due.iter().all(|(_, known)| *known != files)
                {
                    due.push((variant, files));
                }
            }
            self.build(&mut state, due)?;
        }
    }

    /// Follows a template's answers to the compiler's errors, as far as they have been built.
    fn progress(&self, state: &mut State, signature: &Signature) -> Result<Progress> {
        if let Some(build) = state.by_signature.get(signature) {
            return Ok(Progress::Built(build.clone()));
        }
        let mut variant = Variant { signature: signature.clone(), errors: Vec::new() };
        let mut attempts = 1..ATTEMPTS;
        let build = loop {
            let files = match self.render(&variant, 0, &[0]) {
                Ok(files) => files,
                Err(error) => {
                    let refusal = error.chain().find_map(|cause| cause.downcast_ref::<Refusal>());
                    let complaint = complaint(refusal.map(Refusal::to_string).ok_or(error)?.into());
                    state.first_refusal.get_or_insert_with(|| complaint.clone());
                    break Err(complaint);
                }
            };
            match state.by_files.get(&files) {
                None => return Ok(Progress::Due(variant, files)),
                Some(Err(compiler)) if attempts.next().is_some() => {
                    variant.errors.extend(compiler.stdout.iter().chain(&compiler.stderr));
                }
                Some(build) => {
                    state.first_build.get_or_insert_with(|| build.clone());
                    break build.clone();
                }
            }
        };
        state.by_signature.insert(signature.clone(), build.clone());
        Ok(Progress::Built(build))
    }

    /// Runs the compiler once. That builds all these variants, or refuses at least one.
    fn build(&self, state: &mut State, due: Vec<(Variant, Files)>) -> Result<()> {
        let mut numbers = Vec::new();
        for (_, files) in &due {
            let known = state.units.iter().position(|unit| unit == files);
            numbers.push(known.unwrap_or(state.units.len()));
            state.units.extend(known.is_none().then(|| files.clone()));
        }
        // Units share a folder, in which the compiler finds what it has built before.
        let own = if self.table.has_units() { 0 } else { numbers[0] };
        let folder = self.toolchain.folder.path().join(format!("call{own}"));
        for ((variant, _), &number) in due.iter().zip(&numbers) {
            let mut files = self.render(variant, number, &numbers)?;
            files.retain(|(name, new)| fs::read(folder.join(name)).ok().as_ref() != Some(new));
            self.toolchain.store(&folder, &files)?;
        }
        let build = format!("build{}", numbers[0]);
        let command = |words: &[String], numbers: &[usize]| -> Vec<String> {
            let filled = words.iter().flat_map(|word| {
                let each = if word.contains("{unit}") { numbers } else { &numbers[..1] };
                each.iter().map(|&number| word.replace("{unit}", &unit_name(number)))
            });
            filled.map(|word| word.replace("{build}", &build)).collect()
        };
        let compile = command(&self.table.compile, &numbers);
        let mut failure = self.toolchain.compile(&compile, &folder, due.len() > 1)?;
        let mut complaints = failure.as_ref().map(complaints_by_unit).unwrap_or_default();
        let messages = failure.iter_mut().map(|compiler| &mut compiler.stderr);
        messages
            .chain(complaints.values_mut())
            .for_each(|message| message.truncate(LONGEST_COMPLAINT));
        // Errors that name no unit are about the source itself.
        let is_about_all = due.len() == 1 || !numbers.iter().any(|at| complaints.contains_key(at));
        for ((_, files), number) in due.into_iter().zip(&numbers) {
            let build = match (&failure, complaints.remove(number)) {
                (None, _) => {
                    Ok(Caller { folder: folder.clone(), run: command(&self.table.run, &[*number]) })
                }
                (Some(compiler), _) if is_about_all => Err(compiler.clone()),
                (Some(_), Some(stderr)) => Err(complaint(stderr)),
                (Some(_), None) => continue,
            };
            state.by_files.insert(files, build);
        }
        Ok(())
    }

    fn render(&self, variant: &Variant, unit: usize, units: &[usize]) -> Result<Files> {
        render(&self.toolchain.language, &self.table, &self.outline, variant, unit, units)
    }

    pub(super) fn command(&self, caller: &Caller, limits: &Limits) -> Vec<OsString> {
        self.toolchain.expand(&caller.run, &caller.folder, limits)
    }

    /// Whether any function has been called, or was meant to be.
    pub fn were_needed(&self) -> bool {
        !self.state().by_signature.is_empty()
    }

    /// The first complaint, if every caller so far has been refused.
    pub fn refusal(&self) -> Option<Outcome> {
        let state = self.state();
        let first = state.first_build.clone().map_or(state.first_refusal.clone(), Result::err);
        first.filter(|_| state.by_files.values().all(Result::is_err))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

fn complaint(stderr: Vec<u8>) -> Outcome {
    Outcome { stderr, ..Outcome::silent(Ending::Exited(1)) }
}

/// A compiler's errors, each line with the unit whose folder was last named.
fn complaints_by_unit(compiler: &Outcome) -> HashMap<usize, Vec<u8>> {
    let (mut complaints, mut unit) = (HashMap::<_, Vec<u8>>::new(), None);
    let message = [&compiler.stdout[..], &compiler.stderr].concat();
    for line in String::from_utf8_lossy(&message).split_inclusive('\n') {
        unit = regex!(r"Caddie([0-9]+)/")
            .captures(line)
            .and_then(|found| found[1].parse().ok())
            .or(unit);
        unit.inspect(|&unit| complaints.entry(unit).or_default().extend(line.bytes()));
    }
    complaints
}
