//! Runs a plan on several threads, with the result of running it in order.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::examiner::Examiner;
use super::plan::Plan;
use super::{Failure, Form, Progress};

/// A thread takes more cases at a time while they go faster than this, and fewer when slower.
const STINT: Duration = Duration::from_millis(40);
const LARGEST_CHUNK: usize = 256;

/// Where the plan stopped: at a failure, or at a case that could not be judged.
type Stop = (usize, Result<Failure>);

struct Sweep<'a> {
    form: &'a Form,
    plan: &'a Plan<'a>,
    progress: &'a (dyn Fn(Progress) + Sync),
    next: AtomicUsize,
    /// No case from here on matters: it is the earliest stop so far, or the end.
    end: AtomicUsize,
}

/// The earliest case that fails, with its position in the plan.
pub fn sweep(
    examiners: &mut [Examiner],
    form: &Form,
    plan: &Plan,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Option<(usize, Failure)>> {
    let sweep = Sweep {
        form,
        plan,
        progress,
        next: AtomicUsize::new(0),
        end: AtomicUsize::new(plan.len()),
    };
    // A wrong form fails at once, so the first case runs before any thread is started.
    let stop = sweep.take(&mut examiners[0], 1).err().or_else(|| {
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                examiners.iter_mut().map(|examiner| scope.spawn(|| sweep.work(examiner))).collect();
            let stops = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
            stops.filter_map(Result::err).min_by_key(|stop| stop.0)
        })
    });
    stop.map(|stop| Ok((stop.0, stop.1?))).transpose()
}

impl Sweep<'_> {
    fn work(&self, examiner: &mut Examiner) -> Result<(), Box<Stop>> {
        let mut chunk = 1;
        loop {
            let start = Instant::now();
            if !self.take(examiner, chunk)? {
                return Ok(());
            }
            chunk = if start.elapsed() < STINT { chunk * 2 } else { chunk * 3 / 4 }
                .clamp(1, LARGEST_CHUNK);
        }
    }

    /// Runs the next cases, and says whether there were any.
    fn take(&self, examiner: &mut Examiner, chunk: usize) -> Result<bool, Box<Stop>> {
        let first = self.next.fetch_add(chunk, Relaxed);
        let positions = first..(first + chunk).min(self.end.load(Relaxed));
        let trials: Result<Vec<_>> =
            positions.clone().map(|at| self.plan.trial(at, self.form)).collect();
        let stop = match trials.and_then(|trials| examiner.first_failure(self.form, &trials)) {
            Ok(None) => {
                (self.progress)(Progress::Passed(positions.len()));
                return Ok(!positions.is_empty());
            }
            Ok(Some((offset, failure))) => (first + offset, Ok(failure)),
            Err(error) => (first, Err(error)),
        };
        self.end.fetch_min(stop.0, Relaxed);
        Err(Box::new(stop))
    }
}
