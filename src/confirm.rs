//! Has a language's real runtime work out an expression that the search found.

use std::time::Duration;

use anyhow::Result;
use caddie_find::{Answer, Row, Search};
use caddie_judge::run::{Build, Ending, Host, Limits, Program};
use caddie_lang::files::MIB;
use caddie_lang::table::Language;
use caddie_lang::text;

const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: 512 * MIB, output: MIB };

pub enum Confirmation {
    Confirmed,
    /// The runtime gave something else, which this describes.
    Refuted(String),
    NoRuntime,
}

pub fn confirm(
    host: &Host,
    language: &Language,
    search: &Search,
    rows: &[Row],
    answer: &Answer,
) -> Result<Confirmation> {
    if host.runtime(language).is_err() {
        return Ok(Confirmation::NoRuntime);
    }
    let case = (&*answer.expression, rows.iter().map(|row| &row.inputs[..]).collect());
    let source = search.syntax.program(search.variables, search.is_condition, &[case]);
    let outcome = match Program::build(host, language, source.as_bytes(), &[])? {
        Build::Ready(program) => {
            program.worker()?.run(program.cold_run(&[], Vec::new(), &LIMITS))?
        }
        Build::Failed(outcome) => outcome,
    };
    if outcome.ending != Ending::Exited(0) {
        let message = text::escape_lines(host.without_folders(&outcome.stderr));
        return Ok(Confirmation::Refuted(format!("it does not run: {message}")));
    }
    let stdout = String::from_utf8_lossy(&outcome.stdout);
    let mut lines = stdout.lines();
    for (row, &value) in rows.iter().zip(&answer.values) {
        let wanted = if search.is_condition { i64::from(value != 0) } else { value };
        let line = lines.next().unwrap_or("nothing");
        if line.parse() != Ok(wanted) {
            let cause =
                format!("for line {} it gives {}, not {wanted}", row.line, text::escape(line));
            return Ok(Confirmation::Refuted(cause));
        }
    }
    Ok(Confirmation::Confirmed)
}
