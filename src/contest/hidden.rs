//! Keeps hidden cases out of a report.
//!
//! An entry that has seen a hidden case can put it anywhere: in its output on a later case, in its
//! exit code, or in the number of the case that it chooses to fail. So no report is filtered. A
//! rejected entry is judged afresh without the hidden cases, and only that judging is told in full.

use anyhow::{Result, anyhow};
use caddie_judge::challenge::verdict::Verdict;
use caddie_judge::judge::Report;

/// What may be published of `whole`. `public` judges without the hidden cases, if any are left.
pub fn conceal(
    whole: Result<Report>,
    public: impl FnOnce() -> Option<Result<Report>>,
) -> Result<Report> {
    if whole.as_ref().is_ok_and(Report::is_accepted) {
        return whole;
    }
    match (public(), whole) {
        (Some(Ok(public)), _) if !public.is_accepted() => Ok(public),
        (Some(Err(error)), Err(_)) => Err(error),
        (_, Err(_)) => Err(anyhow!(
            "it could not be judged on the hidden cases\n  `caddie judge` tells the host why"
        )),
        // A compiler gets no input.
        (None, Ok(whole)) if whole.verdict == Verdict::CompileError => Ok(whole),
        (_, Ok(whole)) => Ok(Report {
            reason: Some("it fails a hidden case".into()),
            path: whole.path,
            name: whole.name,
            file: whole.file,
            line: whole.line,
            language: whole.language,
            title: whole.title,
            bytes: whole.bytes,
            encoding: whole.encoding,
            verdict: whole.verdict,
            seed: whole.seed,
            sandboxed: whole.sandboxed,
            ..Report::default()
        }),
    }
}
