//! Iterated local search: take every saving in reach, step sideways, and look again.
//!
//! A move that has failed is not tried again while the text around it stays the same, so
//! after a step only the moves near it cost a run.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_judge::judge::Candidate;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng as Random;

use super::audit::Audit;
use super::checkpoint::Checkpoint;
use super::edit::hash;
use super::filter::{Filter, Tried};
use super::history::{History, Step};
use super::moves::{Family, Move, Mover, Position};
use super::observer::Observer;
use super::proposer::Proposer;
use super::stages::{CLOSING, GOLF, STRUCTURAL, Stage};
use super::task::{Event, Task};

/// How many candidates go to the filter at once.
const CHUNK: usize = 16;
const MOST_TRIES_A_SIDESTEP: usize = 96;

/// After this many sideways steps above the best size, the search goes back.
const LONGEST_DETOUR: usize = 2;

/// The structural stages first make a source longer. Fewer tries than this would not repay that.
const FEWEST_STRUCTURAL_TRIES: usize = 1000;

/// The most that an opening or a venture may cost, and how many ventures a sweep makes.
const HIGHEST_TOLL: usize = 150;
const VENTURES: usize = 2;

/// How often a proposer is looked at, when there is nothing else to do.
const POLL: Duration = Duration::from_millis(10);

pub struct Search<'a> {
    task: &'a Task<'a>,
    mover: Mover<'a>,
    pub filter: Filter<'a>,
    pub history: History,
    pub audit: Audit<'a>,
    pub proposer: Option<Proposer<'a>>,
    observer: Option<Observer>,
    checkpoint: &'a Checkpoint,
    position: Position<'a>,
    random: Random,
    start: Instant,
    end: Instant,
    /// The share of the time, and of the tries, after which the current stage ends.
    until: f64,
    /// The tries that do not count against the limit, as they went to a proposer's candidates.
    uncounted: usize,
    /// Hashes of the moves that saved nothing, and of the candidates that have been run.
    spent: HashSet<u64>,
    seen: HashSet<u64>,
    /// Those candidates that survived. Only they are run again after a step is taken back.
    survivors: Vec<u64>,
    /// Hashes of the sideways steps that have been tried. Any other is tried before them.
    walked: HashSet<u64>,
}

fn identity(answer: &Candidate) -> u64 {
    hash((&answer.source, answer.alphabet.chars(), answer.keeps_newline))
}

impl<'a> Search<'a> {
    pub fn new(
        task: &'a Task<'a>,
        mover: Mover<'a>,
        filter: Filter<'a>,
        history: History,
        checkpoint: &'a Checkpoint,
        end: Instant,
    ) -> Result<Self> {
        let answer = history.last().answer.clone();
        Ok(Self {
            task,
            observer: Observer::new(task)?,
            seen: [identity(&answer)].into(),
            position: mover.position(answer),
            history,
            mover,
            filter,
            audit: Audit::new(task),
            proposer: task.proposer.map(|command| Proposer::new(task, command)),
            checkpoint,
            random: Random::seed_from_u64(task.options.seed),
            start: Instant::now(),
            end,
            until: 1.0,
            uncounted: 0,
            spent: HashSet::new(),
            survivors: Vec::new(),
            walked: HashSet::new(),
        })
    }

    fn tries_left(&self) -> usize {
        let share = |tries: usize| (tries as f64 * self.until) as usize;
        let counted = self.filter.tried - self.uncounted;
        self.task.tries.map_or(usize::MAX, |tries| share(tries).saturating_sub(counted))
    }

    fn is_late(&self) -> bool {
        self.task.is_interrupted()
            || self.start.elapsed() >= (self.end - self.start).mul_f64(self.until)
            || self.audit.flaw.is_some()
    }

    fn is_over(&self) -> bool {
        self.is_late() || self.tries_left() == 0
    }

    pub fn run(&mut self) -> Result<()> {
        self.consult()?;
        if self.position.outline().is_some()
            && self.task.tries.is_none_or(|tries| tries >= FEWEST_STRUCTURAL_TRIES)
        {
            self.open()?;
            STRUCTURAL.iter().try_for_each(|stage| self.explore(stage))?;
            // What the opening undid is made again, before this path is held against the original.
            self.until = 1.0;
            self.history.drop_detour();
            self.seen.clear();
            self.descend(GOLF.sequels)?;
            self.history.forget_branch();
        }
        self.explore(&GOLF)?;
        self.explore(&CLOSING)?;
        while !self.is_late() && self.consult()? {
            std::thread::sleep(POLL);
        }
        Ok(())
    }

    /// Undoes the golf that hides the program's structure, whatever that costs.
    fn open(&mut self) -> Result<()> {
        self.until = STRUCTURAL[0].until;
        self.descend(&[Family::Letters, Family::Layout, Family::Rename])?;
        while self.step_up(Family::Open)? {
            self.history.branch();
        }
        Ok(())
    }

    fn explore(&mut self, stage: &Stage) -> Result<()> {
        let (mut idle, mut detour) = (0, 0);
        self.until = stage.until;
        while !self.is_over() && idle < stage.most_idle_steps {
            // A change in one place can free a move in another, so all are tried again in turn.
            self.spent.clear();
            self.history.drop_detour();
            let before = self.filter.tried;
            self.descend(stage.listed)?;
            let sweep = (self.filter.tried - before).max(MOST_TRIES_A_SIDESTEP);
            for _ in 0..VENTURES {
                if stage.ventures && self.step_up(Family::Venture)? {
                    self.descend_afresh(STRUCTURAL[0].listed)?;
                }
            }
            let next_sweep = self.filter.tried + sweep * stage.sweeps_apart;
            while !self.is_over() && idle < stage.most_idle_steps && self.filter.tried < next_sweep
            {
                self.consult()?;
                let before = self.filter.tried;
                self.sidestep(stage)?;
                idle = if self.filter.tried == before { idle + 1 } else { 0 };
                detour =
                    if self.history.last().size > self.history.least() { detour + 1 } else { 0 };
                if detour > LONGEST_DETOUR {
                    self.history.drop_detour();
                }
            }
        }
        Ok(())
    }

    /// Takes in what the proposer has offered, and says whether it is still at work.
    ///
    /// An offer comes when it comes, so neither the current stage nor the tries that the search has
    /// used may cut its shortening short.
    fn consult(&mut self) -> Result<bool> {
        let Some(mut proposer) = self.proposer.take() else { return Ok(false) };
        let until = std::mem::replace(&mut self.until, 1.0);
        let counted = self.filter.tried - self.uncounted;
        for source in proposer.offers() {
            self.uncounted = self.filter.tried;
            let offer = Candidate { source, ..self.history.best().answer.clone() };
            if !self.is_late()
                && let Some(step) = proposer.examine(offer, &mut self.filter)?
            {
                self.history.push(step);
                self.descend_afresh(GOLF.listed)?;
            }
        }
        self.uncounted = self.filter.tried - counted;
        self.until = until;
        let is_at_work = proposer.ask(self.history.best())?;
        self.proposer = Some(proposer);
        Ok(is_at_work)
    }

    /// Looks for savings after a large change, and takes the change back if it has not paid.
    fn descend_afresh(&mut self, listed: &[Family]) -> Result<()> {
        let spent = std::mem::take(&mut self.spent);
        self.descend(listed)?;
        self.spent = spent;
        self.history.drop_detour();
        Ok(())
    }

    /// Takes savings until no move of these families gives one.
    fn descend(&mut self, listed: &[Family]) -> Result<()> {
        let mut families = listed.iter();
        while let Some(&family) = families.next().filter(|_| !self.is_over()) {
            while !self.is_over() && self.save(family)? {
                families = listed.iter();
            }
        }
        Ok(())
    }

    /// Each move of a family, with the key that it is remembered by.
    fn moves(&mut self, family: Family) -> Result<Vec<(u64, Move)>> {
        if self.position.answer != self.history.last().answer {
            self.position = self.mover.position(self.history.last().answer.clone());
        }
        let moves = match self.observer.as_mut().filter(|_| family == Family::Observed) {
            Some(observer) => {
                let edits = observer.edits(&self.position.answer, &self.filter, self.end)?;
                edits.into_iter().map(Move::from).collect()
            }
            None => self.mover.moves(family, &self.position, &mut self.random),
        };
        Ok(moves.into_iter().map(|step| (self.position.key(family, &step), step)).collect())
    }

    /// Takes the largest saving of a family that survives, and says whether the history moved.
    fn save(&mut self, family: Family) -> Result<bool> {
        let Some(most) = self.history.last().size.checked_sub(1) else { return Ok(false) };
        let mut moves = self.moves(family)?;
        moves.retain(|(key, _)| !self.spent.contains(key));
        moves.sort_by_key(|(_, step)| step.edit.growth());
        let (failed, has_moved) = self.take_first(family, &moves, most, usize::MAX)?;
        self.spent.extend(moves[..failed].iter().map(|(key, _)| key));
        Ok(has_moved)
    }

    /// Makes a step that it has not made before, even at a high cost.
    fn step_up(&mut self, family: Family) -> Result<bool> {
        let mut moves = self.moves(family)?;
        moves.retain(|(key, _)| !self.walked.contains(key));
        self.walk(family, &moves, self.history.last().size + HIGHEST_TOLL)
    }

    /// Makes a step that saves nothing, and takes the savings that it opens.
    fn sidestep(&mut self, stage: &Stage) -> Result<()> {
        let &(family, _, toll) = stage.sidesteps.choose_weighted(&mut self.random, |it| it.1)?;
        let mut moves = self.moves(family)?;
        // What would save much has been tried already.
        moves.retain(|(key, step)| !(self.spent.contains(key) && step.edit.growth() < -3));
        moves.retain(|(key, _)| stage.repeats_steps || !self.walked.contains(key));
        moves.shuffle(&mut self.random);
        moves.sort_by_key(|(key, _)| self.walked.contains(key));
        if self.walk(family, &moves, self.history.last().size.max(self.history.least() + toll))? {
            // Blind moves are many, and seldom the sequel to an idiom.
            let is_rule = matches!(family, Family::Rephrase | Family::Rewrite);
            self.descend(if is_rule { stage.sequels } else { stage.listed })?;
        }
        Ok(())
    }

    fn walk(&mut self, family: Family, moves: &[(u64, Move)], most: usize) -> Result<bool> {
        let (failed, has_moved) = self.take_first(family, moves, most, MOST_TRIES_A_SIDESTEP)?;
        self.walked.extend(moves.iter().take(failed + usize::from(has_moved)).map(|(key, _)| key));
        Ok(has_moved)
    }

    /// Takes the first move that survives with a size of at most `most`, and gives the number of
    /// those before it. The history also moves, and the moves go stale, when an audit takes a
    /// step back.
    fn take_first(
        &mut self,
        family: Family,
        moves: &[(u64, Move)],
        most: usize,
        most_tries: usize,
    ) -> Result<(usize, bool)> {
        let (mut done, start) = (0, self.filter.tried);
        while done < moves.len() && !self.is_over() && self.filter.tried - start < most_tries {
            let (mut places, mut candidates) = (Vec::new(), Vec::new());
            while done < moves.len()
                && candidates.len() < CHUNK.min(self.tries_left())
                && !self.is_over()
            {
                let answer = self.mover.make(family, &self.position, &moves[done].1);
                if !self.seen.contains(&identity(&answer))
                    && !candidates.contains(&answer)
                    && let Some(size) = self.task.size(&answer.source).filter(|&it| it <= most)
                {
                    places.push((done, size));
                    candidates.push(answer);
                }
                done += 1;
            }
            for (index, tried) in self.filter.sift(&candidates)?.into_iter().enumerate() {
                self.seen.insert(identity(&candidates[index]));
                if let Tried::Survived(answer) = tried {
                    self.survivors.push(identity(&candidates[index]));
                    done = places[index].0;
                    self.history.push(Step { answer, size: places[index].1 });
                }
            }
            let thrown_out = self.audit.thrown_out;
            self.audit.audit_if_due(&mut self.history, &mut self.filter, self.end)?;
            if self.audit.thrown_out > thrown_out {
                // The steps that were lost with the wrong one may be made again.
                self.survivors.drain(..).for_each(|it| _ = self.seen.remove(&it));
                self.walked.clear();
                self.spent.clear();
            }
            self.checkpoint.save_if_due(&self.history);
            let (size, tried) = (self.history.best().size, self.filter.tried);
            (self.task.progress)(Event::Searching { size, tried });
            if self.history.last().answer != self.position.answer {
                return Ok((done, true));
            }
        }
        Ok((done, false))
    }
}
