//! The search's [`Trials`]. A batch of fillings meets one case, and the survivors meet the next.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use caddie_golf::fill::{Distance, Filling, Mark, Sketch, Trace, Trials, Visit};
use caddie_judge::challenge::{Alphabet, Challenge};
use caddie_judge::judge::{Convention, Fate, Fates, Looper, QuickJudge, Sources, Tracing};
use caddie_lang::sync::lock;
use caddie_lang::syntax::Lexer;

use super::killers::{Killer, Killers, PATIENCE_RATIO, Tally};
use super::ways::Way;

/// The time that a run gets at first: in a looper, and elsewhere.
const LOOPED_TIME: Duration = Duration::from_millis(8);
const SINGLE_TIME: Duration = Duration::from_millis(40);
/// A traced run gets more only if it has not reached the hole.
const TRACING_PATIENCE: [u32; 2] = [1, 3];

/// Has the last word on the sources that pass the killers.
pub trait Referee: Sync {
    /// The convention in which a source passes, however it takes its input.
    fn convention_of(&self, source: &[u8]) -> Result<Option<Convention>>;

    /// Takes a source, or else adds the cases that it fails to the killers.
    fn offer(&self, source: Vec<u8>, filling: &Filling, convention: &Convention) -> Result<()>;

    /// The size of the best source that it has taken.
    fn best_size(&self) -> Option<usize>;

    /// The filling of that source.
    fn best(&self) -> Option<Filling>;

    fn is_over(&self) -> bool;

    /// Is told of fillings that have been tried.
    fn count(&self, fillings: usize);
}

/// What the threads share.
pub struct Shared<'a> {
    pub challenge: &'a dyn Challenge,
    pub sketch: &'a Sketch,
    pub lexer: &'a Lexer,
    pub ways: &'a [Way],
    pub killers: &'a Killers<'a>,
    /// The symbols that inputs have. It is `None` if the alphabet is fixed.
    pub input_symbols: Option<&'a [u8]>,
    pub referee: &'a dyn Referee,
    /// Is held while a source is offered, so that a longer one is not judged beside it.
    pub turn: Mutex<()>,
}

pub enum Runner<'a> {
    Looper(Box<Looper<'a>>),
    Single(Box<QuickJudge<'a>>),
}

pub struct Sieve<'a> {
    shared: &'a Shared<'a>,
    runner: Runner<'a>,
    /// The source with a variable in each hole, if that works.
    numbered: Option<String>,
    /// How many killers there were when the last fillings were sifted.
    sifted_with: usize,
}

/// A filling, or a whole source.
#[derive(Clone, Copy)]
enum Candidate<'a> {
    Filling(&'a Filling),
    Source(&'a [u8]),
}

/// The symbols whose characters a candidate's outputs have shown, and those characters.
type Shown = Vec<(u8, u8)>;

/// Adds to what is shown. It is false if a symbol would get two characters, or two symbols one.
fn merge(shown: &mut Shown, more: &Shown) -> bool {
    let fits = more.iter().all(|new| shown.iter().all(|old| (old.0 == new.0) == (old.1 == new.1)));
    shown.extend(Vec::from_iter(more.iter().filter(|new| !shown.contains(new))));
    fits
}

impl Shared<'_> {
    /// What a run shows of the alphabet, if there is one in which it is right.
    fn shown(&self, fate: &Fate, killer: &Killer, given: &Alphabet) -> Option<Shown> {
        let alphabet = match (fate, self.input_symbols) {
            (Fate::Right, _) => given.clone(),
            (Fate::Wrong(output), Some(inputs)) if !output.is_empty() => {
                let inferred = self.challenge.infer_alphabet(&killer.case, output, given)?;
                (inferred.encode(inputs.into()) == given.encode(inputs.into()))
                    .then_some(inferred)?
            }
            _ => return None,
        };
        Some(killer.symbols.iter().copied().zip(alphabet.encode(killer.symbols.clone())).collect())
    }
}

impl<'a> Sieve<'a> {
    pub fn new(shared: &'a Shared<'a>, runner: Runner<'a>) -> Self {
        let Shared { sketch, lexer, .. } = shared;
        let variables = Vec::from_iter((0..sketch.holes.len()).map(Looper::variable));
        let numbered = String::from_utf8(sketch.write(&variables)).ok();
        Self {
            shared,
            runner,
            numbered: numbered.filter(|_| sketch.takes_variables(lexer)),
            sifted_with: 0,
        }
    }

    fn run(
        &mut self,
        candidates: &[Candidate],
        convention: &Convention,
        killer: &Killer,
        patience: u32,
    ) -> Result<Fates> {
        let Shared { sketch, referee, .. } = self.shared;
        let source = |candidate: &Candidate| match *candidate {
            Candidate::Filling(filling) => sketch.write(filling),
            Candidate::Source(source) => source.into(),
        };
        let looper = match &mut self.runner {
            Runner::Looper(looper) => looper,
            Runner::Single(judge) => {
                let (mut fates, time) = (Fates::default(), killer.time(SINGLE_TIME, patience));
                for candidate in candidates {
                    fates.push(match referee.is_over() {
                        true => Fate::Slow,
                        false => judge.fate(&source(candidate), convention, &killer.case, time)?,
                    });
                }
                return Ok(fates);
            }
        };
        let time = killer.time(LOOPED_TIME, patience);
        let mut run = |sources: Sources| {
            looper.run(sources, convention, &killer.case, time, &|| referee.is_over())
        };
        let numbers = candidates.iter().map(|candidate| match *candidate {
            Candidate::Filling(filling) => Some(&filling[..]),
            Candidate::Source(_) => None,
        });
        match (&self.numbered, numbers.collect::<Option<Vec<_>>>()) {
            (Some(source), Some(numbers)) => run(Sources::Numbered { source, numbers: &numbers }),
            _ => {
                let text = |candidate| String::from_utf8_lossy(&source(candidate)).into_owned();
                run(Sources::Whole { sources: &Vec::from_iter(candidates.iter().map(text)) })
            }
        }
    }

    /// How far each gets, and what it shows on the way.
    fn sift_all(
        &mut self,
        candidates: &[Candidate],
        convention: &Convention,
        patience: u32,
    ) -> Result<Vec<(Mark, Shown)>> {
        let mut results = vec![(Mark::default(), Shown::new()); candidates.len()];
        let mut alive = Vec::from_iter(0..candidates.len());
        for killer in self.shared.killers.in_order(candidates.len()) {
            if alive.is_empty() {
                break;
            }
            let (start, survivors) = (Instant::now(), alive.iter().map(|&at| candidates[at]));
            let fates = self.run(&Vec::from_iter(survivors), convention, &killer, patience)?;
            let show = |fate| self.shared.shown(fate, &killer, &convention.alphabet);
            let shown = Vec::from_iter(fates.distinct.iter().map(show));
            let distances = killer.distances(&fates).unwrap_or_default();
            let (mut tally, mut places) = (Tally::default(), fates.places.iter());
            alive.retain(|&at| {
                let (place, (mark, own)) = (*places.next().unwrap_or(&0), &mut results[at]);
                if shown[place].as_ref().is_some_and(|more| merge(own, more)) {
                    mark.passed += 1;
                    tally.passed += 1;
                    return true;
                }
                (mark.failed, mark.is_slow) =
                    (Some(killer.number), fates.distinct[place] == Fate::Slow);
                mark.share = distances.get(place).map_or(0.0, |distance| distance.share);
                match &fates.distinct[place] {
                    Fate::Slow => tally.slow += 1,
                    Fate::Wrong(output) if output.is_empty() => tally.silent += 1,
                    _ => tally.wrong += 1,
                }
                false
            });
            killer.note(tally, start.elapsed(), patience);
        }
        Ok(results)
    }

    /// The convention with the source's own alphabet, if it passes every killer.
    fn passes(&mut self, source: &[u8], convention: &Convention) -> Result<Option<Convention>> {
        let results = self.sift_all(&[Candidate::Source(source)], convention, 1)?;
        let Some((Mark { failed: None, .. }, shown)) = results.first() else { return Ok(None) };
        let (symbols, characters): (Vec<_>, Vec<_>) = shown.iter().copied().unzip();
        let alphabet = convention.alphabet.matching(&symbols, &characters);
        Ok(alphabet.map(|alphabet| Convention { alphabet, ..convention.clone() }))
    }
}

impl Trials for Sieve<'_> {
    fn sift(&mut self, way: usize, fillings: &[Filling], patience: u32) -> Result<Vec<Mark>> {
        let Shared { sketch, ways, referee, .. } = self.shared;
        let mut marks = Vec::new();
        self.sifted_with = self.cases();
        // A source that is built is kept only until the next one comes.
        let at_once =
            if matches!(self.runner, Runner::Looper(_)) { fillings.len().max(1) } else { 1 };
        if let Some(convention) = &ways[way].convention {
            for some in fillings.chunks(at_once) {
                let candidates = Vec::from_iter(some.iter().map(Candidate::Filling));
                let results = self.sift_all(&candidates, convention, patience)?;
                marks.extend(results.into_iter().map(|(mark, _)| mark));
            }
        }
        let mut tried = marks.len();
        for filling in &fillings[marks.len()..] {
            // The judge's search for a convention is slow, and needless once a filling has shown one.
            let is_tried = !referee.is_over() && referee.best_size().is_none();
            let passes = is_tried && referee.convention_of(&sketch.write(filling))?.is_some();
            tried += usize::from(is_tried);
            marks.push(Mark { failed: (!passes).then_some(0), ..Mark::default() });
        }
        referee.count(if referee.is_over() { 0 } else { tried });
        Ok(marks)
    }

    fn distances(&mut self, case: usize, fillings: &[Filling]) -> Result<Option<Vec<Distance>>> {
        let Shared { ways, killers, referee, .. } = self.shared;
        let Some((killer, convention)) = killers.get(case).zip(ways[0].convention.as_ref()) else {
            return Ok(None);
        };
        if killer.target.is_none() {
            return Ok(None);
        }
        let candidates = Vec::from_iter(fillings.iter().map(Candidate::Filling));
        let fates = self.run(&candidates, convention, &killer, 0)?;
        let distances = killer.distances(&fates).unwrap_or_default();
        referee.count(if case == 0 { fillings.len() } else { 0 });
        Ok(Some(fates.places.iter().map(|&place| distances[place]).collect()))
    }

    fn trace(&mut self, case: usize, filling: &Filling, trace: Trace) -> Result<Vec<Visit>> {
        let Trace { hole, codes, visits } = trace;
        let Shared { sketch, lexer, ways, killers, referee, .. } = self.shared;
        let (Runner::Looper(looper), Some(killer), Some(convention)) =
            (&mut self.runner, killers.get(case), &ways[0].convention)
        else {
            return Ok(Vec::new());
        };
        let mut traced = filling.clone();
        traced[hole] = format!("{}({})", Looper::TRACED, filling[hole]);
        let source = String::from_utf8_lossy(&sketch.write(&traced)).into_owned();
        let tracing = Tracing { names: &sketch.names(hole, lexer), codes, visits };
        let mut visits = Vec::<Visit>::new();
        for patience in TRACING_PATIENCE {
            if visits.is_empty() && !referee.is_over() {
                let time = LOOPED_TIME * PATIENCE_RATIO.pow(patience);
                visits = looper.trace(source.clone(), tracing, convention, &killer.case, time)?;
            }
        }
        // The source runs in the looper's own process, so the reply may be anything.
        visits.retain(|visit| visit.len() == codes.len());
        Ok(visits)
    }

    fn cases(&self) -> usize {
        self.shared.killers.count()
    }

    fn offer(&mut self, way: usize, filling: &Filling) -> Result<()> {
        let Shared { challenge, sketch, ways, input_symbols, referee, .. } = self.shared;
        let _turn = lock(&self.shared.turn);
        let mut source = sketch.write(filling);
        let has_alphabet = input_symbols.is_some() && !challenge.spec().symbols.is_empty();
        let convention = match &ways[way].convention {
            _ if !sketch.fits(filling, self.room()) => None,
            // There is neither an alphabet to read off, nor a case that it has not met.
            Some(convention) if !has_alphabet && self.sifted_with == self.cases() => {
                Some(convention.clone())
            }
            Some(convention) => self.passes(&source, convention)?,
            None => referee.convention_of(&source)?,
        };
        let Some(convention) = convention else { return Ok(()) };
        // From the end, so that the places of the others stay as they are.
        for spaces in sketch.spaces(filling).into_iter().rev() {
            for kept in 0..spaces.len().min(2) {
                let tighter = [&source[..spaces.start + kept], &source[spaces.end..]].concat();
                if self.passes(&tighter, &convention)?.as_ref() == Some(&convention) {
                    source = tighter;
                    break;
                }
            }
        }
        if referee.best_size().is_none_or(|best| source.len() < best) {
            referee.offer(source, filling, &convention)?;
        }
        Ok(())
    }

    fn best(&self) -> Option<Filling> {
        self.shared.referee.best()
    }

    fn room(&self) -> Option<usize> {
        Some(self.shared.referee.best_size()?.saturating_sub(self.shared.sketch.bare_size()))
    }

    fn is_over(&self) -> bool {
        self.shared.referee.is_over()
    }
}
