//! A post's link often has a header and a footer. They may complete the answer, or only print
//! some examples, and nothing in the post tells which.

use anyhow::Result;

use super::discover::IGNORES_INPUT;
use super::report::Report;
use crate::entry::Entry;

/// Judges the code as it is posted and, if that fails, with its link's header and footer.
/// If both fail, the report is of the one that got further.
pub fn alone_or_in_harness(
    entry: &Entry,
    mut judge: impl FnMut(&Entry) -> Result<Report>,
) -> Result<Report> {
    let alone = judge(entry);
    let has_failed = !alone.as_ref().is_ok_and(Report::is_accepted);
    let Some(whole) = entry.with_harness().filter(|_| has_failed) else { return alone };
    let progress = |report: &Result<Report>| {
        report.as_ref().ok().map(|report| (report.is_accepted(), report.cases))
    };
    let whole = judge(&whole);
    // A footer that prints its own examples says nothing of the case on which it fails.
    let only_prints = |report: &Report| report.notes.iter().any(|note| note == IGNORES_INPUT);
    if alone.is_ok() && whole.as_ref().is_ok_and(only_prints) {
        return alone;
    }
    if progress(&whole) > progress(&alone) { whole } else { alone }
}
