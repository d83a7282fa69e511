//! Runs many sources in an entry's place, each up to the first case that it fails.
//!
//! A quick run stays warm and confirms nothing. It may fail a right source or pass a wrong one, so
//! it gives no verdict.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::convention::{Channel, Convention};
use super::executor::{Executor, is_ready, opening};
use super::looper::Fate;
use super::setup::Setup;
use super::warm::Mode;
use super::{functions, verdict};
use crate::challenge::{Case, Suite};
use crate::run::{Build, Ending, Limits, Outcome, Reply, Request, Verb};

/// A broken source can spoil its runner for those that follow. So a runner is tested after this
/// many, and replaced after that many.
const SOURCES_PER_TEST: usize = 100;
const SOURCES_PER_RUNNER: usize = 2000;

/// By how much a run's CPU time may be measured too high: by a runner, and by a supervisor.
const SLACK: Duration = Duration::from_millis(4);
const ROUGH_SLACK: Duration = Duration::from_millis(20);

/// The CPU time in which a runner must read a further source, or list its functions.
const LOADING_TIME: Duration = Duration::from_millis(500);

/// On so many cases a source that may be wrong must do the same warm as cold.
const COMPARED_CASES: usize = 2;

/// How many cases are sent at once. Most sources fail the first, and most others none.
const BATCHES: [usize; 3] = [1, 4, 32];

/// How a source gets to the process that runs it, the quickest way first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Transport {
    /// In a `try` request, together with its first case.
    Sent,
    /// In a file, which a warm runner reads again.
    Stored,
    /// In a file or a build, which is started afresh.
    Cold,
}

/// The first thing that a source fails.
pub enum Miss {
    /// It breaks a rule on the source, does not compile, or fails to load.
    Source,
    /// It has no such function.
    Function,
    /// The runner cannot run it in this way.
    Runner,
    Case {
        index: usize,
        output: Vec<u8>,
        is_slow: bool,
    },
}

pub struct QuickJudge<'a> {
    executor: Executor<'a>,
    /// The cases from which a call template takes its types.
    suite: &'a Suite<'a>,
    transport: Transport,
    /// The source that is in the program's file.
    stored: Option<Vec<u8>>,
    /// The function of a recent source. The next is likely to have the same name for its own.
    function: Option<String>,
    /// The first requests of the last source that passed, and what they gave. They show whether a
    /// runner is still sound, and have a new one import its modules before any time counts.
    rehearsal: Vec<(Request, Outcome)>,
    /// Takes the sources that the runner refuses in a `try`.
    fallback: Option<Box<Self>>,
    /// The CPU time of the last source, if the runner measured it.
    pub cpu: Option<Duration>,
    /// What it gave on each case, where answers must be random.
    pub outputs: Vec<Vec<u8>>,
}

impl<'a> QuickJudge<'a> {
    /// The quickest one under which a source that is known to be right passes its first case.
    pub fn new(
        setup: Setup<'a>,
        suite: &'a Suite<'a>,
        source: &[u8],
        convention: &Convention,
        cold: bool,
    ) -> Result<Self> {
        Self::quickest(setup, suite, convention, cold, |judge, case| {
            Ok(judge.first_miss(source, convention, &[(case, Duration::MAX)])?.is_none())
        })
    }

    /// The quickest one under which a source does what it does cold, where none is known to be right.
    pub fn for_unproven(
        setup: Setup<'a>,
        suite: &'a Suite<'a>,
        source: &[u8],
        convention: &Convention,
        cold: bool,
    ) -> Result<Self> {
        Self::quickest(setup, suite, convention, cold, |judge, case| {
            let miss = judge.first_miss(source, convention, &[(case, LOADING_TIME)])?;
            if !matches!(miss, None | Some(Miss::Case { .. })) {
                return Ok(false);
            }
            let mut alone = Self::with(setup, suite, Transport::Cold, true);
            for index in 0..suite.len().min(COMPARED_CASES) {
                let case = &suite.case(index)?;
                let usual = alone.fate(source, convention, case, LOADING_TIME)?;
                if usual == Fate::Slow {
                    break;
                } else if judge.fate(source, convention, case, LOADING_TIME)? != usual {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    fn quickest(
        setup: Setup<'a>,
        suite: &'a Suite<'a>,
        convention: &Convention,
        cold: bool,
        works: impl Fn(&mut Self, &Case) -> Result<bool>,
    ) -> Result<Self> {
        let case = suite.case(0)?;
        for transport in [Transport::Sent, Transport::Stored] {
            let mut judge = Self::with(setup, suite, transport, cold);
            if !judge.executor.is_cold
                && (transport == Transport::Stored || judge.runner_takes_tries(convention)?)
                && works(&mut judge, &case)?
            {
                return Ok(judge);
            }
        }
        Ok(Self::with(setup, suite, Transport::Cold, cold))
    }

    fn with(setup: Setup<'a>, suite: &'a Suite<'a>, transport: Transport, cold: bool) -> Self {
        let mut executor = Executor::new(setup, cold);
        executor.is_cold |= transport == Transport::Cold;
        let (stored, function, rehearsal, fallback, cpu, outputs) = Default::default();
        Self { executor, suite, transport, stored, function, rehearsal, fallback, cpu, outputs }
    }

    /// One that works in the same way, with processes of its own.
    pub fn for_another_thread(&self, cold: bool) -> Self {
        let rehearsal = self.rehearsal.clone();
        Self { rehearsal, ..Self::with(self.executor.setup, self.suite, self.transport, cold) }
    }

    /// Has the next source's function found as the judge would find it, and not by its likely name.
    pub fn forget_function(&mut self) {
        self.function = self.function.take().filter(|_| self.transport != Transport::Sent);
    }

    /// Runs a source on each case for at most the CPU time beside it. Its function need not have
    /// the name that `convention` gives.
    pub fn first_miss(
        &mut self,
        source: &[u8],
        convention: &Convention,
        cases: &[(&Case, Duration)],
    ) -> Result<Option<Miss>> {
        let setup = self.executor.setup;
        if setup.challenge.spec().source_rules.breach(source).is_some() {
            return Ok(Some(Miss::Source));
        }
        let miss = self.own_miss(&setup.settings.wrap(source), convention, cases)?;
        if !(matches!(miss, Some(Miss::Runner))
            && self.transport == Transport::Sent
            && self.is_running())
        {
            return Ok(miss);
        }
        self.cpu = None;
        let new = || Self::with(setup, self.suite, Transport::Stored, false).into();
        let fallback = self.fallback.get_or_insert_with(new);
        let miss = fallback.first_miss(source, convention, cases)?;
        self.outputs = std::mem::take(&mut fallback.outputs);
        self.function = fallback.function.clone().or(self.function.take());
        Ok(miss)
    }

    /// How a source fares on one case. Its function is likely to be the one that `convention` names.
    pub fn fate(
        &mut self,
        source: &[u8],
        convention: &Convention,
        case: &Case,
        time: Duration,
    ) -> Result<Fate> {
        if let Channel::Function(name) = &convention.channel {
            self.function = Some(name.clone());
        }
        Ok(match self.first_miss(source, convention, &[(case, time)])? {
            None => Fate::Right,
            Some(Miss::Case { is_slow: true, .. }) => Fate::Slow,
            Some(Miss::Case { output, .. }) => Fate::Wrong(output),
            Some(_) => Fate::Wrong(Vec::new()),
        })
    }

    fn own_miss(
        &mut self,
        source: &[u8],
        convention: &Convention,
        cases: &[(&Case, Duration)],
    ) -> Result<Option<Miss>> {
        if !self.deliver(source, convention)? {
            return Ok(Some(Miss::Source));
        }
        let Channel::Function(usual) = &convention.channel else {
            return self.run(source, convention, cases);
        };
        let calling = |name: &String| Convention {
            channel: Channel::Function(name.clone()),
            ..convention.clone()
        };
        if let Some(likely) = self.function.as_ref().map(calling) {
            let miss = self.run(source, &likely, cases)?;
            if !matches!(miss, Some(Miss::Function)) {
                return Ok(miss);
            }
        }
        let name = match self.find_function(source, usual)? {
            Ok(name) => name,
            Err(miss) => return Ok(Some(miss)),
        };
        let miss = self.run(source, &calling(&name), cases)?;
        if miss.is_none() && !cases.is_empty() {
            self.function = Some(name);
        }
        Ok(miss)
    }

    /// Starts a runner on an empty source, and says whether it offers the `try` request.
    fn runner_takes_tries(&mut self, convention: &Convention) -> Result<bool> {
        if !convention.can_be_warm() || !self.store(b"")? {
            return Ok(false);
        }
        let limits = self.executor.setup.limits();
        let (program, worker) = self.executor.worker(Mode::Warm)?;
        let started = worker.run(program.start_runner(&limits))?;
        Ok(started.ending == Ending::Replied(Reply::Text(b"try".into())))
    }

    fn is_running(&self) -> bool {
        self.executor.served > 0
    }

    /// Gets a process ready to run a source. It is false if the source is plainly broken.
    fn deliver(&mut self, source: &[u8], convention: &Convention) -> Result<bool> {
        if self.executor.served >= SOURCES_PER_RUNNER {
            self.executor.served = 0;
        }
        if self.transport == Transport::Sent {
            if self.executor.served.is_multiple_of(SOURCES_PER_TEST) && self.is_running() {
                self.executor.served *= usize::from(self.rehearse()?);
            }
            if !self.is_running() && self.store(b"")? && self.executor.warm_up()? {
                self.rehearse()?;
            }
            self.executor.served += usize::from(self.is_running());
            return Ok(self.is_running());
        }
        if self.stored.as_deref() != Some(source) {
            self.function = None;
            if !self.store(source)? {
                return Ok(false);
            }
            if self.is_running() {
                let read = self.ask(&[(Verb::Source, b"")])?;
                self.executor.served += usize::from(self.is_running());
                if self.is_running() && !is_ready(&self.executor.setup, &read) {
                    self.stored = None;
                    return Ok(false);
                }
            }
        }
        Ok(self.executor.mode(convention) == Mode::Cold || self.executor.warm_up()?)
    }

    /// Whether the runner still does with the last source that passed what it did then.
    fn rehearse(&mut self) -> Result<bool> {
        let time = self.executor.limits(Mode::Warm).time;
        let (_, worker) = self.executor.worker(Mode::Warm)?;
        worker.joins_requests = true;
        let (mut requests, earlier): (Vec<_>, Vec<_>) = self.rehearsal.iter().cloned().unzip();
        requests.iter_mut().for_each(|request| request.limits.time = time);
        let outcomes: Vec<_> = worker.run_each(&requests).collect::<Result<_>>()?;
        let mut pairs = outcomes.iter().zip(earlier);
        Ok(pairs.all(|(now, then)| now.ending == then.ending && now.stdout == then.stdout))
    }

    /// Puts a source in the program's file, or else builds it. It is false if that fails.
    fn store(&mut self, source: &[u8]) -> Result<bool> {
        self.stored = None;
        let own = self.executor.program.as_mut().and_then(Arc::get_mut);
        if !own.map_or(Ok(false), |program| program.replace_source(source))? {
            let Build::Ready(program) = self.executor.setup.build(source, self.suite)? else {
                return Ok(false);
            };
            self.executor.take(program.into());
        }
        self.stored = Some(source.into());
        Ok(true)
    }

    /// The function that the judge would call. `usual` settles a tie, where the judge tries each.
    fn find_function(&mut self, source: &[u8], usual: &str) -> Result<Result<String, Miss>> {
        let Setup { challenge, settings, .. } = self.executor.setup;
        if let Some(name) = &challenge.spec().customs.function_name {
            return Ok(Ok(name.clone()));
        }
        let listed = match self.transport {
            Transport::Sent => self.ask(&[(Verb::Source, source), (Verb::Inspect, b"")]),
            Transport::Stored => self.ask(&[(Verb::Inspect, b"")]),
            Transport::Cold => self.executor.list_functions(),
        }?;
        if listed.ending == Ending::Replied(Reply::Cold) {
            return Ok(Err(Miss::Runner));
        }
        let mut names =
            functions::likely(&listed, settings.function.as_deref()).unwrap_or_default();
        if names.len() > 1 {
            names.retain(|name| challenge.spec().has_styles() && name == usual);
        }
        Ok(names.pop().ok_or(Miss::Function))
    }

    /// The warm runner's reply to the last of these requests.
    fn ask(&mut self, asked: &[(Verb, &[u8])]) -> Result<Outcome> {
        let limits = self.limits(Mode::Warm, LOADING_TIME);
        let (program, worker) = self.executor.worker(Mode::Warm)?;
        let request = |&(verb, payload): &(Verb, &[u8])| {
            program.ask(verb, payload.into(), Vec::new(), &limits)
        };
        let requests = Vec::from_iter(asked.iter().map(request));
        let outcome = worker.run_each(&requests).last().expect("there is a request")?;
        self.executor.served *= usize::from(worker.has_runner);
        Ok(outcome)
    }

    fn limits(&self, mode: Mode, time: Duration) -> Limits {
        let limits = self.executor.limits(mode);
        Limits { time: limits.time.min(time), ..limits }
    }

    /// A function is loaded once for all the cases.
    fn run(
        &mut self,
        source: &[u8],
        convention: &Convention,
        cases: &[(&Case, Duration)],
    ) -> Result<Option<Miss>> {
        let (setup, mode) = (self.executor.setup, self.executor.mode(convention));
        let (most, is_sent) = (self.limits(mode, Duration::MAX), self.transport == Transport::Sent);
        let slack = if is_sent { SLACK } else { ROUGH_SLACK };
        let limits =
            |time: Duration| Limits { time: most.time.min(time.saturating_add(slack)), ..most };
        let (program, worker) = self.executor.worker(mode)?;
        let loading = limits(cases.first().map_or(LOADING_TIME, |&(_, time)| time));
        let sending = is_sent.then(|| program.ask(Verb::Source, source.into(), vec![], &loading));
        let mut first = Vec::from_iter(sending);
        first.extend(opening(&setup, program, convention, mode, &loading));
        let steps = first.len();
        let request = |&(case, time): &(&Case, Duration)| {
            convention.request(&setup, program, case, mode, &limits(time))
        };
        first.extend(cases.iter().take(BATCHES[0]).map(request));
        let (second, rest) = (BATCHES[0], cases.len().min(BATCHES[0] + BATCHES[1]));
        let later = cases.get(second..rest).into_iter().chain(cases[rest..].chunks(BATCHES[2]));
        let later = later.map(|batch| Vec::from_iter(batch.iter().map(request)));

        let miss_in = |step: usize, outcome: &Outcome| -> Result<Option<Miss>> {
            Ok(match (step.checked_sub(steps), &outcome.ending) {
                (_, Ending::Replied(Reply::Cold)) => Some(Miss::Runner),
                (None, Ending::Replied(Reply::Other(_))) => Some(Miss::Function),
                (None, _) => (!is_ready(&setup, outcome)).then_some(Miss::Source),
                (Some(index), _) => {
                    let case = &setup.challenge.spec().case_for(cases[index].0, source);
                    let output = || verdict::output(&setup, convention, case, outcome);
                    let rejection = verdict::run(&setup, convention, case, outcome)?;
                    rejection.map(|_| Miss::Case {
                        index,
                        output: output(),
                        is_slow: outcome.is_timeout(),
                    })
                }
            })
        };
        let (mut outcomes, mut miss) = (Vec::new(), None);
        'batches: for batch in [first.clone()].into_iter().chain(later) {
            for outcome in worker.run_each(&batch) {
                let outcome = outcome?;
                miss = miss_in(outcomes.len(), &outcome)?;
                outcomes.push(outcome);
                if miss.is_some() {
                    break 'batches;
                }
            }
        }
        self.executor.served *= usize::from(worker.has_runner);
        if setup.challenge.spec().randomness.is_some() {
            let runs = cases.iter().zip(outcomes.iter().skip(steps));
            self.outputs = runs
                .map(|((case, _), run)| verdict::output(&setup, convention, case, run))
                .collect();
        }
        self.cpu = is_sent.then(|| outcomes.iter().map(|outcome| outcome.cpu).sum());
        if is_sent && miss.is_none() && !cases.is_empty() {
            self.rehearsal = first.into_iter().zip(outcomes).collect();
        } else if is_sent && self.is_running() && outcomes.iter().any(Outcome::is_timeout) {
            // The runner stopped the source at any point, perhaps in the middle of a write.
            self.executor.served *= usize::from(self.rehearse()?);
        }
        Ok(miss)
    }
}
