//! Finds an expression of a given length from the top down.
//!
//! An expression too long for the bank is an operator, short operands from the bank, and a hole
//! for its longest operand. Running the operator backwards gives each row's need of the hole.
//! Most holes cannot be filled on some row, and die there. Any other is split again, until it is
//! short enough to be looked up in the bank.
//!
//! ```text
//!            rows       94        62        118       60
//! _          goal       0         1         2         3
//! 3&_        modulo 4   0         1         2         3
//! 3&_%19     modulo 19  0 4 8 ..  1 5 9 ..  2 6 10 .. 3 7 11 ..     the bank has ~n
//! ```

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use caddie_lang::sync::lock;

use super::apart::Apart;
use super::bank::Bank;
use super::cleared::{Cleared, Record};
use super::hole::{Hole, Outer, Step};
use super::level::Id;
use super::memo::{Key, Memo};
use super::operation::Operation;
use super::plan::{Operand, Plans, Shelf, Split};
use super::problem::{Problem, Term};
use super::shape::{Slot, mark};
use super::shard::Shard;
use super::sieve::{Fingerprint, fingerprint};
use super::signature::Signature;
use super::simd::{self, Live, Test};

/// How a search of one length ended.
pub enum Sweep {
    Found(Term),
    /// An expression meets the sample's goals, but not those of these rows.
    Refuted(Vec<usize>),
    RuledOut,
    /// Time ran out, or the bank was too short for some operands.
    Unfinished,
}

/// No search gets near this length.
pub const LONGEST: usize = 64;

/// What the sweeps of one table remember, from one length to the next.
pub struct Memos {
    /// One for each thread.
    memos: Vec<Mutex<Option<Memo>>>,
    cleared: Cleared,
    /// For each of the two.
    bytes: usize,
}

impl Memos {
    pub fn new(problem: &Problem) -> Self {
        let bytes = problem.memory.left() / 16;
        problem.memory.take(2 * bytes);
        let memos = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { memos, cleared: Cleared::new(1), bytes }
    }
}

/// What the threads share. Each walks the top of the same tree, and numbers the branches that
/// it passes. It goes down one only if it has drawn that number, and the lowest number to hold
/// an answer wins, so the answer does not depend on the threads.
struct Race {
    next: AtomicUsize,
    winner: AtomicUsize,
    is_unfinished: AtomicBool,
}

pub(super) struct Walker<'a> {
    pub problem: &'a Problem<'a>,
    pub bank: &'a Bank,
    pub memo: &'a mut Memo,
    cleared: &'a Cleared,
    race: &'a Race,
    plans: Plans<'a>,
    shard: Shard,
    /// Of the whole expression.
    length: usize,
    /// Whether the walk is at the top of the tree, which all threads share.
    is_at_top: bool,
    /// How many branches it has passed, and the number that it has drawn.
    passed: usize,
    drawn: usize,
    work: usize,
    /// Whether nothing has met the needs of the hole that is being cleared, if there is one.
    pub may_clear: bool,
    pub none: Step<'a>,
    pub tests: Vec<Test<'a>>,
    pub live: Vec<Live>,
    pub seen: Vec<i64>,
}

/// Why a walk ends early: what it found, or nothing if it was given up.
pub(super) type Walk = Result<(), Option<Box<Sweep>>>;

/// The work between two looks at the clock.
const PATIENCE: usize = 4096;

/// Searches one length, on every thread of the current pool. All shorter ones are ruled out.
pub fn sweep(
    problem: &Problem,
    bank: &Bank,
    memos: &mut Memos,
    length: usize,
    shard: Shard,
) -> Sweep {
    let race = Race { next: 0.into(), winner: usize::MAX.into(), is_unfinished: false.into() };
    let needs = problem.table.needs();
    // Larger tables cost a short search more in fresh memory than they save.
    let (filters, holes) = match length.saturating_sub(problem.grammar.padding()) {
        ..=8 => (12, 8),
        9 => (12, 10),
        10..=12 => (14, 16),
        13 => (16, 18),
        _ => (17, 21),
    };
    let room = memos.bytes / rayon::current_num_threads() / Memo::BYTES_EACH;
    let size = 1 << room.max(1).ilog2().clamp(12, filters);
    let holes = 1 << (memos.bytes / Cleared::BYTES_EACH).max(1).ilog2().min(holes);
    if memos.cleared.size() != holes {
        memos.cleared = Cleared::new(holes);
    }
    let found = rayon::broadcast(|thread| {
        let mut memo = lock(&memos.memos[thread.index()]);
        memo.take_if(|old| old.size() != size);
        let mut walker = Walker {
            problem,
            bank,
            memo: memo
                .get_or_insert_with(|| Memo::new(problem.grammar.integers, size, LONGEST, &needs)),
            cleared: &memos.cleared,
            race: &race,
            plans: Plans::new(problem.grammar, bank, shard != Shard::WHOLE),
            shard,
            length,
            is_at_top: true,
            passed: 0,
            drawn: race.next.fetch_add(1, Relaxed),
            work: 0,
            may_clear: false,
            none: Step::none(bank),
            tests: Vec::new(),
            live: Vec::new(),
            seen: Vec::new(),
        };
        let sweep = walker.start().err().flatten();
        race.is_unfinished.fetch_or(walker.plans.is_partial, Relaxed);
        sweep.map(|sweep| {
            race.winner.fetch_min(walker.drawn, Relaxed);
            (walker.drawn, *sweep)
        })
    });
    match found.into_iter().flatten().min_by_key(|(drawn, _)| *drawn) {
        Some((_, sweep)) => sweep,
        None if race.is_unfinished.into_inner() => Sweep::Unfinished,
        None => Sweep::RuledOut,
    }
}

impl<'a> Walker<'a> {
    fn start(&mut self) -> Walk {
        let root = Hole { way: self.shard.root(), ..Hole::root(self.problem, self.length) };
        let apart = Apart::root(self.problem);
        match self.bank.levels.get(self.length) {
            Some(level) => {
                self.share(|walker| walker.look_up_all(&root, apart, &Shelf::new(level, root.slot)))
            }
            None => self.split(&root, apart, None),
        }
    }

    /// Does the job, unless it is a branch from the top of the tree and another thread's.
    #[inline(always)]
    fn share(&mut self, job: impl FnOnce(&mut Self) -> Walk) -> Walk {
        let is_at_top = self.is_at_top;
        self.passed += usize::from(is_at_top);
        if !is_at_top || self.passed == self.drawn + 1 {
            self.is_at_top = false;
            job(self)?;
            if is_at_top {
                (self.is_at_top, self.drawn) = (true, self.race.next.fetch_add(1, Relaxed));
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn count(&mut self, work: usize) -> Walk {
        self.work += work;
        if self.work >= PATIENCE {
            self.work = 0;
            if self.race.winner.load(Relaxed) < self.drawn || self.problem.must_stop() {
                self.race.is_unfinished.store(true, Relaxed);
                return Err(None);
            }
        }
        Ok(())
    }

    /// Fills a hole that is too long for the bank, unless one like it has been cleared.
    fn fill(&mut self, hole: &Hole, apart: Apart) -> Walk {
        // Needs say too little of classes, and a shared hole is nobody's to clear.
        if self.problem.table.classes > 1 || self.is_at_top || hole.way.is_some() {
            return self.split(hole, apart, None);
        }
        let print = self.fingerprint(hole);
        if let Some(record) =
            self.cleared.get(print).filter(|record| record.least <= hole.slot.least)
        {
            return self.split(hole, apart, Some(record));
        }
        let may_clear_above = std::mem::replace(&mut self.may_clear, true);
        self.split(hole, apart, None)?;
        if self.may_clear && !self.plans.is_partial {
            self.cleared.put(print, Record { least: hole.slot.least, outer: hole.outer });
        }
        self.may_clear &= may_clear_above;
        Ok(())
    }

    fn fingerprint(&self, hole: &Hole) -> Fingerprint {
        let keys = &self.memo.stack[hole.depth][..self.problem.table.guides()];
        let Slot { most, forbidden, .. } = hole.slot;
        // The last two decide which operand of a split is the hole.
        let sizes =
            [hole.length, most.into(), self.bank.length(), (self.shard == Shard::WHOLE).into()];
        let place = [
            i64::from(hole.uses) << 16 | i64::from(forbidden),
            sizes.iter().fold(0, |word, &size| word << 8 | size as i64),
        ];
        fingerprint(keys.iter().flat_map(|&key| self.memo.words(key)).chain(place))
    }

    /// The signature of what a hole needs, if its first rows each need one value.
    fn signature(&self, hole: &Hole) -> Option<Signature> {
        let singles = self.memo.stack[hole.depth][..self.problem.table.signed()]
            .iter()
            .map(|key| key.single());
        singles.clone().all(|single| single.is_some()).then(|| Signature::of(singles.flatten()))
    }

    #[inline(never)]
    fn look_up_all(&mut self, hole: &Hole, apart: Apart, shelf: &Shelf<'a>) -> Walk {
        match self.signature(hole) {
            Some(signature) if !shelf.level.bloom_filter().may_have(signature.part()) => Ok(()),
            _ => self.look_up(hole, apart, shelf, None),
        }
    }

    /// Tries every way to split a hole. If one like it has been cleared, that leaves the steps that
    /// merged with its outer one, and the brackets that it had no need of.
    fn split(&mut self, hole: &Hole, apart: Apart, cleared: Option<Record>) -> Walk {
        let merged =
            cleared.and_then(|record| record.outer).filter(|&outer| Some(outer) != hole.outer);
        let has_steps = cleared.is_none() || merged.is_some();
        let has_brackets = cleared.is_none_or(|record| record.least < hole.slot.least);
        if !has_steps && !has_brackets {
            return Ok(());
        }
        let (problem, ways) = (self.problem, self.plans.get(hole.slot, hole.length));
        for shelf in ways.shelves.iter().filter(|_| has_steps) {
            self.share(|walker| walker.look_up_all(hole, apart, shelf))?;
        }
        let (signature, mut reached) = (self.signature(hole), None);
        for plan in &ways.plans {
            let operation = problem.grammar.forms[plan.form].operation;
            let (is_due, only) = match operation {
                Operation::Identity => (has_brackets, None),
                _ => (has_steps, merged),
            };
            let results = operation.few_results();
            if !is_due || only.is_some() && results.is_some() {
                continue;
            }
            if let Some(results) =
                results.filter(|&results| reached.is_none_or(|(asked, _)| asked != results))
            {
                reached = Some((results, self.reaches(hole, apart, results)));
            }
            if results.is_some() && reached.is_some_and(|(_, reaches)| !reaches) {
                continue;
            }
            for split in &plan.splits {
                let mut step = Step::new(problem, self.bank, plan.form, split.at);
                let branch = Branch { hole, apart, split, only, signature };
                match &split.operands[..] {
                    [] if split.shelf.is_none() => self.descend(&branch, &step)?,
                    [] => self.share(|walker| walker.descend(&branch, &step))?,
                    [operand] => self.each(&branch, step, (0, operand))?,
                    [first, second, ..] => {
                        for id in first.ids(self.bank).take_while(|_| only.is_none()) {
                            step.fix(0, id, self.bank);
                            self.each(&branch, step, (1, second))?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether results in this range can meet every need, and are enough for the classes.
    fn reaches(&self, hole: &Hole, apart: Apart, (low, high): (i64, i64)) -> bool {
        let keys = &self.memo.stack[hole.depth][..self.problem.table.guides()];
        let classes = if apart.is_uniform { self.problem.table.classes } else { 0 };
        classes as i64 <= high - low + 1
            && keys.iter().all(|&key| (low..=high).any(|value| self.memo.allows(key, value)))
    }

    /// Tries every choice for one of the step's operands.
    fn each(
        &mut self,
        branch: &Branch<'_, 'a>,
        mut step: Step<'a>,
        (which, operand): (usize, &Operand),
    ) -> Walk {
        let (bank, level) = (self.bank, &self.bank.levels[operand.length]);
        let Branch { hole, split, .. } = *branch;
        let is_literal = operand.groups[0].shape.marks & mark::CONSTANT != 0;
        if branch.only.is_some() && !(is_literal && split.at == 0) {
            return Ok(());
        }
        let is_one_to_one = step.operation.is_one_to_one();
        let signed = branch.signature.filter(|_| is_one_to_one).zip(split.shelf.as_ref());
        let signed = signed
            .map(|(signature, shelf)| (signature, shelf.level.bloom_filter(), level.signatures()));
        let (operation, at) = (step.operation, step.at);
        let may_fit = |index: usize| {
            signed.is_none_or(|(wanted, filter, known)| {
                filter.may_have(wanted.before(operation, at, known[index]))
            })
        };
        if is_literal && !may_fit(operand.groups[0].range().start) {
            return Ok(());
        }
        let at_once = if self.is_at_top && split.shelf.is_none() { 1 } else { 32 };
        let has_failures = step.arity == 2 && at_once > 1 && !is_one_to_one && is_literal;
        for range in operand.groups.iter().map(|group| group.range()) {
            for start in range.clone().step_by(at_once) {
                self.share(|walker| {
                    let mut alive = u32::MAX >> (32 - at_once.min(range.end - start));
                    if has_failures {
                        let (first, rows) =
                            (Id::new(operand.length, start), walker.problem.table.guides());
                        alive =
                            walker.memo.viable(hole.depth, rows.min(6), step, (bank, first), alive);
                    }
                    for index in simd::ones(alive.into())
                        .map(|at| start + at)
                        .filter(|&index| may_fit(index))
                    {
                        if operand.slot.takes(level.shapes[index]) {
                            step.fix(which, Id::new(operand.length, index), bank);
                            walker.descend(branch, &step)?;
                        }
                    }
                    walker.count(at_once)
                })?;
            }
        }
        Ok(())
    }

    /// Fills the hole that the step leaves, if its needs can be met.
    fn descend(&mut self, branch: &Branch<'_, 'a>, step: &Step) -> Walk {
        let (problem, Branch { hole: above, apart, split, only, .. }) = (self.problem, *branch);
        if only.is_some_and(|outer| !step.merges_with(outer, problem.grammar))
            || above.is_wasted_by(step, problem)
        {
            return Ok(());
        }
        let way = above.way.map_or(Some(None), |way| {
            self.shard.below(way, problem, step, [split.length, self.length])
        });
        let Some(way) = way else { return Ok(()) };
        let below = || above.below(step, self.bank, split.length, split.slot);
        if let Some(shelf) = &split.shelf {
            return match problem.grammar.allowed_uses == 0 || below().is_some() {
                true => self.look_up(above, apart, shelf, Some((step, split.length, split.slot))),
                false => Ok(()),
            };
        }
        let Some(hole) = below() else { return Ok(()) };
        if (0..problem.table.guides()).any(|row| self.memo.step(hole.depth, row, step) == Key::NONE)
            || !apart.has_room(step, problem, self.memo, above.depth)
        {
            return Ok(());
        }
        self.fill(
            &Hole { way, ..hole },
            if apart.pairs == 0 { apart } else { apart.below(step, problem) },
        )
    }
}

/// One way to split a hole.
#[derive(Clone, Copy)]
struct Branch<'h, 'a> {
    hole: &'h Hole<'h>,
    apart: Apart,
    split: &'h Split<'a>,
    /// Only the steps that merge with this one are tried.
    only: Option<Outer>,
    signature: Option<Signature>,
}
