//! Turns the facts of one run into a verdict.

use anyhow::Result;
use caddie_lang::files::MIB;
use caddie_lang::text;

use super::convention::{Convention, Style};
use super::delivery::{self, Invoked};
use super::setup::Setup;
use super::style::{Delivery, Meaning, Reading};
use super::trial::{Exhaustion, Failure};
use super::{answer, endless};
use crate::challenge::Case;
use crate::challenge::verdict::{Rejection, Verdict};
use crate::run::{Ending, FILE_COUNT_LIMIT, Limit, Outcome, PROCESS_LIMIT, Reply, WRITE_LIMIT};

/// How many bytes of an endless output a report has.
const ENDLESS_SHOWN: usize = 4096;

/// Why a run on `case` is not right, if it is not.
pub fn run(
    setup: &Setup,
    convention: &Convention,
    case: &Case,
    outcome: &Outcome,
) -> Result<Option<Rejection>> {
    let who = convention.subject();
    let Some(style) = &convention.style else {
        let check = |output: &[u8]| setup.challenge.check(case, output, &convention.alphabet);
        return match convention.is_function() {
            true => call(setup, outcome, check),
            false => program(setup, outcome, || check(&outcome.stdout)),
        };
    };
    let check = || match delivery::take(setup, style, case, outcome) {
        Ok(given) => answer::check(setup, style, case, &given),
        Err(reason) => Ok(Some(Rejection::new(Verdict::WrongAnswer, reason).in_case(&case.name))),
    };
    match (style.reading.delivery, &outcome.ending) {
        _ if convention.is_endless() => {
            match endless::check(setup, style, case, outcome, abnormal_end(setup, outcome, who)) {
                None => endless::check_later(setup, style, outcome),
                rejection => Ok(rejection),
            }
        }
        (
            Delivery::ExitCode,
            Ending::Exited(_)
            | Ending::Signalled(_)
            | Ending::Replied(Reply::Exit(_) | Reply::Threw),
        ) => check(),
        // To end with a message is the shortest way to print it there.
        (Delivery::StandardError, Ending::Exited(_) | Ending::Replied(Reply::Exit(_)))
            if !convention.is_function() && !outcome.stderr.is_empty() =>
        {
            check()
        }
        _ if !convention.is_function() => program(setup, outcome, check),
        (_, Ending::Replied(Reply::Text(_))) if setup.challenge.spec().customs.plain_numbers => {
            let invoked = Invoked::of(outcome);
            if let Some(reason) = invoked.as_ref().and_then(delivery::not_plain_numbers) {
                return Ok(Some(Rejection::new(Verdict::WrongAnswer, reason).in_case(&case.name)));
            }
            // Such answers are large and many, and reading them would take longer than the calls do.
            let json = invoked.and_then(|invoked| returned_json(style, &invoked));
            if json.is_some_and(|json| Some(json.as_bytes()) == expected_json(case)) {
                Ok(None)
            } else {
                check()
            }
        }
        (_, Ending::Replied(Reply::Text(_))) => check(),
        _ => Ok(Some(abnormal_end(setup, outcome, who))),
    }
}

/// A rejected run, with what a report shows of it.
pub fn failure(
    setup: &Setup,
    convention: &Convention,
    case: &Case,
    outcome: &Outcome,
    rejection: Rejection,
) -> Failure {
    Failure {
        output: output(setup, convention, case, outcome),
        stderr: outcome.stderr.clone(),
        exhaustion: Exhaustion::of(setup, outcome),
        ..Failure::new(rejection, case.clone())
    }
}

fn returned_json<'a>(style: &Style, invoked: &Invoked<'a>) -> Option<&'a str> {
    let Reading { delivery, meaning, .. } = &style.reading;
    let is_plain = *delivery == Delivery::Returned && *meaning == Meaning::Value && !invoked.more;
    invoked.value.filter(|_| is_plain).map(|json| json.get())
}

fn expected_json(case: &Case) -> Option<&[u8]> {
    case.expected.as_deref().map(<[u8]>::trim_ascii)
}

/// What a function gave, if its text alone shows it to be wrong. That is far quicker than [`run`],
/// which would say why.
pub fn plainly_wrong(
    setup: &Setup,
    convention: &Convention,
    case: &Case,
    outcome: &Outcome,
) -> Option<Vec<u8>> {
    let spec = setup.challenge.spec();
    let is_exact = spec.customs.plain_numbers
        && !spec.has_checker
        && spec.tolerance.is_none()
        && case.others.is_empty();
    let style =
        convention.style.as_ref().filter(|style| is_exact && style.reading.leeway.is_none())?;
    let json =
        returned_json(style, &Invoked::of(outcome)?)?.replace("true", "1").replace("false", "0");
    let has_only_integers = |json: &[u8]| {
        json.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'[' | b']' | b',' | b'-'))
    };
    let expected = expected_json(case).filter(|expected| has_only_integers(expected))?;
    (has_only_integers(json.as_bytes()) && json.as_bytes() != expected).then(|| json.into())
}

/// What a run gave as its answer, for a report.
pub fn output(setup: &Setup, convention: &Convention, case: &Case, outcome: &Outcome) -> Vec<u8> {
    match (&convention.style, &outcome.ending) {
        _ if convention.is_endless() && !outcome.stdout.is_empty() => {
            outcome.stdout[..outcome.stdout.len().min(ENDLESS_SHOWN)].into()
        }
        (None, Ending::Replied(Reply::Text(returned))) if outcome.stdout.is_empty() => {
            returned.clone()
        }
        (Some(style), _) if style.reading.delivery != Delivery::Printed => {
            let given = delivery::take(setup, style, case, outcome).ok();
            let given = given.or_else(|| {
                Invoked::of(outcome)
                    .filter(|_| outcome.stdout.is_empty())
                    .map(|invoked| invoked.returned())
            });
            given.map_or_else(|| outcome.stdout.clone(), |given| given.shown().into())
        }
        _ => outcome.stdout.clone(),
    }
}

fn program(
    setup: &Setup,
    outcome: &Outcome,
    check: impl Fn() -> Result<Option<Rejection>>,
) -> Result<Option<Rejection>> {
    let may_crash = setup.challenge.spec().may_crash;
    let is_right = || check().map(|rejection| rejection.is_none());
    let crash = match outcome.ending {
        Ending::Exited(0) | Ending::Replied(Reply::Exit(0)) => return check(),
        Ending::Exited(_) | Ending::Signalled(_) | Ending::Replied(Reply::Exit(_))
            if setup.challenge.spec().customs.ignores_exit_code && is_right()? =>
        {
            return Ok(None);
        }
        Ending::Exited(_) | Ending::Signalled(_) | Ending::Replied(Reply::Exit(_)) if may_crash => {
            abnormal_end(setup, outcome, "the program")
        }
        _ => return Ok(Some(abnormal_end(setup, outcome, "the program"))),
    };
    let is_silent = outcome.stdout.iter().all(|byte| b"\r\n".contains(byte));
    let more = match check()? {
        None if is_silent => "; printing nothing is right here, but only with exit code 0".into(),
        None => return Ok(None),
        Some(_) if is_silent => " before it printed anything".into(),
        Some(rejection) if rejection.verdict == Verdict::PresentationError => {
            return Ok(Some(rejection));
        }
        Some(rejection) => format!(", and its output is wrong: {}", rejection.reason),
    };
    Ok(Some(Rejection { reason: crash.reason + &more, ..crash }))
}

/// If a function prints, that is its output. Otherwise what it returns is.
fn call(
    setup: &Setup,
    outcome: &Outcome,
    check: impl Fn(&[u8]) -> Result<Option<Rejection>>,
) -> Result<Option<Rejection>> {
    match &outcome.ending {
        Ending::Replied(Reply::Text(_) | Reply::Other(_)) if !outcome.stdout.is_empty() => {
            check(&outcome.stdout)
        }
        Ending::Replied(Reply::Text(returned)) => check(&delivery::plain_result(setup, returned)),
        Ending::Replied(Reply::Other(kind)) => {
            let wanted = if setup.challenge.spec().has_json_values() { "JSON" } else { "a string" };
            let reason = format!(
                "the function returned a value of type {}, not {wanted}",
                text::escape(kind)
            );
            Ok(Some(Rejection::new(Verdict::WrongAnswer, reason)))
        }
        _ => Ok(Some(abnormal_end(setup, outcome, "the function"))),
    }
}

/// The verdict on a run that did not end as it should. `who` is the subject of its reason.
pub fn abnormal_end(setup: &Setup, outcome: &Outcome, who: &str) -> Rejection {
    let limits = setup.limits();
    let seconds = limits.time.as_secs_f64();
    let (verdict, what) = match outcome.ending {
        Ending::Over(Limit::Cpu) => {
            (Verdict::TimeLimit, format!("used more than {seconds} s of CPU time"))
        }
        Ending::Over(Limit::Wall) => {
            (Verdict::TimeLimit, format!("slept or waited for more than {seconds} s"))
        }
        Ending::Over(Limit::Memory) => {
            (Verdict::MemoryLimit, format!("used more than {} MiB", limits.memory / MIB))
        }
        Ending::Over(Limit::Output) => {
            (Verdict::OutputLimit, format!("printed more than {}", text::size(limits.output)))
        }
        Ending::Over(Limit::Files) => (
            Verdict::OutputLimit,
            format!("wrote more than {} MiB or {FILE_COUNT_LIMIT} files", WRITE_LIMIT / MIB),
        ),
        Ending::Over(Limit::Processes) => (
            Verdict::RuntimeError,
            format!("had more than {PROCESS_LIMIT} processes, or too many threads"),
        ),
        _ if setup
            .language
            .out_of_memory
            .as_ref()
            .is_some_and(|message| message.is_match(&outcome.stderr)) =>
        {
            (Verdict::MemoryLimit, "ran out of memory".into())
        }
        Ending::Exited(code) | Ending::Replied(Reply::Exit(code)) => {
            (Verdict::RuntimeError, format!("exited with code {code}"))
        }
        Ending::Signalled(signal) => {
            let name = signal_hook::low_level::signal_name(signal)
                .map_or(format!("signal {signal}"), Into::into);
            (Verdict::RuntimeError, format!("was killed by {name}"))
        }
        Ending::Replied(Reply::Threw) => (Verdict::RuntimeError, "threw an error".into()),
        Ending::Replied(_) => (Verdict::RuntimeError, "broke the process that it runs in".into()),
    };
    Rejection::new(verdict, format!("{who} {what}"))
}

pub fn compile_error(compiler: &Outcome) -> Rejection {
    let reason = match compiler.ending {
        Ending::Over(Limit::Cpu | Limit::Wall) => "the compiler took too long",
        Ending::Over(Limit::Memory) => "the compiler used too much memory",
        Ending::Over(_) => "the compiler wrote too much, or started too many processes",
        _ => "the source does not compile",
    };
    Rejection::new(Verdict::CompileError, reason)
}
