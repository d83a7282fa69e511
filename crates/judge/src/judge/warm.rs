//! When a warm runner is used, and when it is believed.
//!
//! A warm run can only ever pass a trial. One that fails is run again in a new process, and only
//! that run is reported. If the two disagree, the runner is not used again.

use std::slice;

use anyhow::Result;

use super::trial::{Failure, FirstFailure, Trial};
use crate::challenge::verdict::Verdict;

/// How often a warm failure must pass cold before the runner, not the source, is blamed.
const COLD_CONFIRMATIONS: usize = 5;

/// How often a runner is started again after a trial that was merely close to a limit.
const RESTARTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Cold,
    Warm,
}

/// The processes that trials run in.
pub trait Execute {
    /// Starts the warm runner unless it is running with this seed, and says whether it is.
    fn warm_up(&mut self, hash_seed: u32) -> Result<bool>;

    /// Runs trials with no second opinion. A warm failure leaves the runner stopped.
    fn run(&mut self, trials: &[Trial], mode: Mode) -> Result<FirstFailure>;
}

/// How far one thread's runner is trusted.
#[derive(Clone, Copy, Default)]
pub struct Trust {
    pub is_lost: bool,
    restarts: usize,
}

impl Trust {
    pub fn first_failure(
        &mut self,
        executor: &mut impl Execute,
        trials: &[Trial],
    ) -> Result<FirstFailure> {
        let mut done = 0;
        while let Some(next) = trials.get(done) {
            self.is_lost =
                self.is_lost || !next.must_be_cold && !executor.warm_up(next.hash_seed)?;
            let is_alike = |trial: &&Trial| {
                self.is_lost
                    || trial.must_be_cold == next.must_be_cold
                        && (trial.must_be_cold || trial.hash_seed == next.hash_seed)
            };
            let group = &trials[done..done + trials[done..].iter().take_while(is_alike).count()];
            let mode = if self.is_lost || next.must_be_cold { Mode::Cold } else { Mode::Warm };
            let Some((at, failure)) = executor.run(group, mode)? else {
                done += group.len();
                continue;
            };
            let confirmed = match mode {
                Mode::Warm => self.confirm(executor, &group[at], &failure)?,
                Mode::Cold => Some(failure),
            };
            if let Some(failure) = confirmed {
                return Ok(Some((done + at, failure)));
            }
            done += at + 1;
        }
        Ok(None)
    }

    fn confirm(
        &mut self,
        executor: &mut impl Execute,
        trial: &Trial,
        warm: &Failure,
    ) -> Result<Option<Failure>> {
        let was_close = matches!(warm.rejection.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        for attempt in 0..if was_close { 1 } else { COLD_CONFIRMATIONS } {
            if let Some((_, failure)) = executor.run(slice::from_ref(trial), Mode::Cold)? {
                return Ok(Some(Failure { is_unsteady: attempt > 0, ..failure }));
            }
        }
        self.restarts += 1;
        self.is_lost = !was_close || self.restarts > RESTARTS;
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::challenge::Case;
    use crate::challenge::verdict::Rejection;

    /// Fails the case `w` when warm, and `b` both ways. It logs warm runs in upper case.
    struct Logged(String);

    impl Execute for Logged {
        fn warm_up(&mut self, _: u32) -> Result<bool> {
            Ok(true)
        }

        fn run(&mut self, trials: &[Trial], mode: Mode) -> Result<FirstFailure> {
            let at = trials.iter().position(|trial| {
                let name = char::from(trial.calls[0].input[0]);
                self.0.push(if mode == Mode::Warm { name.to_ascii_uppercase() } else { name });
                name == 'b' || name == 'w' && mode == Mode::Warm
            });
            let rejection = Rejection::new(Verdict::WrongAnswer, "");
            Ok(at.zip(Some(Failure::new(rejection, Case::default()))))
        }
    }

    #[test]
    fn only_a_cold_run_can_fail_a_case() {
        for (cases, failed, log) in
            [("aa", None, "AA"), ("aba", Some(1), "ABb"), ("wab", Some(2), "Wwwwwwab")]
        {
            let trial =
                |name| Trial { calls: vec![Case::new([name])], must_be_cold: false, hash_seed: 1 };
            let (trials, mut executor) =
                (Vec::from_iter(cases.bytes().map(trial)), Logged("".into()));
            let failure = Trust::default().first_failure(&mut executor, &trials).unwrap();
            assert_eq!((failure.map(|stop| stop.0), &*executor.0), (failed, log));
        }
    }
}
