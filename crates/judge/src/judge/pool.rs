//! Shares numbered tasks among threads, with the result of doing them in order.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

/// A thread takes more tasks at a time while they go faster than this, and fewer when slower.
const CHUNK_TIME: Duration = Duration::from_millis(40);

/// The earliest of `tasks` at which `work` stops, with what it found there. `work` gets at most
/// `largest_chunk` tasks at a time. Each of `threads` is one thread's own state.
pub fn first_stop<S: Send, T: Send>(
    threads: &mut [S],
    tasks: Range<usize>,
    largest_chunk: usize,
    work: impl Fn(&mut S, Range<usize>) -> Result<Option<(usize, T)>> + Sync,
) -> Result<Option<(usize, T)>> {
    // No task from `end` on matters: it is the earliest stop so far, or the end.
    let (next, end) = (AtomicUsize::new(tasks.start), AtomicUsize::new(tasks.end));
    let serve = |state: &mut S| {
        let mut size = 1;
        loop {
            let (start, first) = (Instant::now(), next.fetch_add(size, Relaxed));
            let chunk = Some(first..(first + size).min(end.load(Relaxed)))
                .filter(|range| !range.is_empty())?;
            if let Some(stop) = work(state, chunk).transpose() {
                let at = stop.as_ref().map_or(first, |(at, _)| *at);
                end.fetch_min(at, Relaxed);
                return Some((at, stop));
            }
            size = if start.elapsed() < CHUNK_TIME { size * 2 } else { size * 3 / 4 }
                .clamp(1, largest_chunk);
        }
    };
    if let [only] = threads {
        return serve(only).map(|(_, stop)| stop).transpose();
    }
    std::thread::scope(|scope| {
        let threads = threads.iter_mut().take(tasks.len());
        let threads = Vec::from_iter(threads.map(|state| scope.spawn(|| serve(state))));
        let stops = threads.into_iter().filter_map(|thread| {
            thread.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
        });
        stops.min_by_key(|(at, _)| *at).map(|(_, stop)| stop).transpose()
    })
}
