//! Judges an entry that gives a sequence's terms without end.
//!
//! Right terms are not enough: it must still be going when it is stopped.

use anyhow::Result;
use caddie_lang::text::count;
use caddie_lang::value::Value;

use super::answer;
use super::convention::{Convention, Style};
use super::delivery::Invoked;
use super::request::index;
use super::setup::Setup;
use super::style::{Delivery, Given, Notation, split};
use super::trial::Exhaustion;
use crate::challenge::customs::Kind;
use crate::challenge::verdict::{Rejection, Verdict};
use crate::challenge::{Case, json};
use crate::run::{Ending, Limit, Outcome, Reply};

/// A generator must give this many terms, or pass a limit on its way there.
const MANY_TERMS: i64 = 1 << 17;

/// How many of the printed bytes are looked at for terms.
const READ: usize = 1 << 18;

/// The runs that stand in for the suite. Each input is how many terms to draw from a generator.
pub fn cases(convention: &Convention) -> Vec<Case> {
    let is_printed =
        convention.style.as_ref().is_some_and(|style| style.reading.delivery == Delivery::Printed);
    let counts = if is_printed { &[0][..] } else { &[0, MANY_TERMS] };
    counts.iter().map(|count| Case::new(count.to_string())).collect()
}

/// Why the run is not right, if it is not. `abnormal_end` is the verdict on how it ended.
pub fn check(
    setup: &Setup,
    style: &Style,
    case: &Case,
    outcome: &Outcome,
    abnormal_end: Rejection,
) -> Option<Rejection> {
    let spec = setup.challenge.spec();
    let Kind::Sequence(sequence) = &spec.kind else { return Some(abnormal_end) };
    let (known, reading) = (&sequence.terms, &style.reading);
    let Some((given, goes_on)) = given(setup, style, outcome, known.len()) else {
        return Some(abnormal_end)
            .filter(|_| index(case) < MANY_TERMS || !was_stopped(setup, outcome));
    };
    let wrong = |reason| Some(Rejection::new(Verdict::WrongAnswer, reason));
    let Some(Value::Array(terms)) =
        reading.value(&given, &known.clone().into(), &setup.language.literals)
    else {
        return wrong(format!("expected the terms, found {}", given.quoted()));
    };
    let difference =
        |(at, (given, known))| Some((at, json::mismatch(given, known, spec.tolerance)?));
    if let Some((at, mismatch)) = terms.iter().zip(known).enumerate().find_map(difference) {
        return wrong(format!("term {}: {mismatch}", at + 1));
    }
    let has_ended = matches!(outcome.ending, Ending::Exited(0) | Ending::Replied(Reply::Text(_)));
    match (goes_on && terms.len() >= known.len(), has_ended) {
        (true, _) => None,
        (_, true) => wrong(
            "the terms are right so far, but they come to an end, and the sequence has none".into(),
        ),
        (_, false) if terms.len() < known.len() => {
            let reason = format!(
                "{}, after {} of the {} that are known",
                abnormal_end.reason,
                count(terms.len(), "right term"),
                known.len()
            );
            Some(Rejection { reason, ..abnormal_end })
        }
        (_, false) => Some(Rejection {
            reason: abnormal_end.reason + ", and gave no more terms",
            ..abnormal_end
        }),
    }
}

/// Why a run is not right on a stored case past the first terms, if it got that far.
pub fn check_later(setup: &Setup, style: &Style, outcome: &Outcome) -> Result<Option<Rejection>> {
    let spec = setup.challenge.spec();
    let Kind::Sequence(sequence) = &spec.kind else { return Ok(None) };
    let like = Value::from(sequence.terms.clone());
    let terms = given(setup, style, outcome, MANY_TERMS as usize)
        .and_then(|(given, _)| style.reading.value(&given, &like, &setup.language.literals));
    let suite = setup.challenge.suite(0, false)?;
    for number in 0..spec.stored_cases.min(suite.len()) {
        let case = suite.case(number)?;
        let at = usize::try_from(index(&case) - sequence.first_index).unwrap_or(usize::MAX);
        if let Some(term) = terms.as_ref().and_then(|all| all.get(at))
            && let Some(mismatch) =
                json::mismatch(term, &answer::expected(setup.challenge, &case)?, spec.tolerance)
        {
            return Ok(Some(Rejection::new(
                Verdict::WrongAnswer,
                format!("term {}: {mismatch}", at + 1),
            )));
        }
    }
    Ok(None)
}

/// How many of the known terms a run gives before its first mistake.
pub fn right_terms(setup: &Setup, convention: &Convention, outcome: &Outcome) -> usize {
    let (Kind::Sequence(sequence), Some(style)) = (&setup.challenge.spec().kind, &convention.style)
    else {
        return 0;
    };
    let (known, given) = (&sequence.terms, given(setup, style, outcome, sequence.terms.len()));
    let terms = given.and_then(|printed| {
        style.reading.value(&printed.0, &known.clone().into(), &setup.language.literals)
    });
    let terms = terms.iter().flat_map(Value::as_array).flatten();
    terms.zip(known).take_while(|(term, known)| json::mismatch(term, known, None).is_none()).count()
}

/// The first terms, and whether the entry was going on after them. A call may have given nothing.
fn given(setup: &Setup, style: &Style, outcome: &Outcome, wanted: usize) -> Option<(Given, bool)> {
    if style.reading.delivery != Delivery::Printed {
        return Invoked::of(outcome).map(|invoked| (invoked.returned(), invoked.more));
    }
    let (text, has_more) =
        first_terms(&outcome.stdout, style.reading.notation, style.reading.depth, wanted);
    Some((Given::Text(text), has_more && was_stopped(setup, outcome)))
}

/// The text of at most `wanted` whole terms, and whether another has begun after them.
fn first_terms(printed: &[u8], notation: Notation, depth: usize, wanted: usize) -> (String, bool) {
    let separator = notation.outermost(depth).unwrap_or("\n");
    let printed = String::from_utf8_lossy(&printed[..printed.len().min(READ)]);
    // A lazy list is printed with its opening bracket.
    let printed = printed.strip_prefix(['[', '⟨']).filter(|_| depth == 1).unwrap_or(&printed);
    let mut pieces = split(printed, separator, 0);
    let has_more = pieces.len() > wanted;
    // The last piece may have been cut short.
    let whole =
        if printed.ends_with(separator) { pieces.len() } else { pieces.len().saturating_sub(1) };
    pieces.truncate(whole.min(wanted));
    (pieces.join(separator), has_more)
}

/// Whether a limit ended the run. The stack counts as one, since a machine without end has none.
fn was_stopped(setup: &Setup, outcome: &Outcome) -> bool {
    matches!(outcome.ending, Ending::Over(Limit::Output) | Ending::Signalled(libc::SIGSEGV))
        || matches!(Exhaustion::of(setup, outcome), Some(Exhaustion::Cpu | Exhaustion::Space))
}
