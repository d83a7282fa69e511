//! Several requests to a runner as one `try` request. `docs/runners.md` has the format.

use std::time::Duration;

use super::protocol::{Action, Ending, Limit, Outcome, Reply, Request, Verb};

/// The runner stops a slow request itself. This much later, the supervisor stops the runner.
const BACKSTOP: Duration = Duration::from_millis(20);

/// `None` unless each request is one to a runner.
pub fn join(requests: &[Request]) -> Option<Request> {
    let mut payload = Vec::new();
    let mut limits = requests.first()?.limits;
    limits.time = BACKSTOP;
    for request in requests {
        let Action::Ask { verb, payload: own } = &request.action else { return None };
        let own = if *verb == Verb::Stdin { &request.stdin } else { own };
        let (verb, time): (&str, _) = (verb.into(), request.limits.time);
        payload.extend(format!("{verb} {} {}\n", own.len(), time.as_micros()).bytes());
        payload.extend(own);
        limits.time += time;
    }
    let action = Action::Ask { verb: Verb::Try, payload };
    Some(Request { action, stdin: Vec::new(), limits, fresh: false, ..requests[0].clone() })
}

/// The outcomes of the first few of the joined requests. If the runner did not answer as it
/// should, that is the outcome of the first.
pub fn split(outcome: Outcome) -> Vec<Outcome> {
    let Ending::Replied(Reply::Text(replies)) = &outcome.ending else { return vec![outcome] };
    let mut rest = &replies[..];
    let outcomes = Vec::from_iter(std::iter::from_fn(|| take_outcome(&mut rest)));
    if outcomes.is_empty() { vec![Outcome::silent(Ending::Replied(Reply::Cold))] } else { outcomes }
}

/// Takes `KIND LENGTH PRINTED MICROSECONDS`, a newline, the reply's payload and what was printed.
fn take_outcome(rest: &mut &[u8]) -> Option<Outcome> {
    let header = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
    let mut words = str::from_utf8(header).ok()?.split_ascii_whitespace();
    let kind = words.next()?;
    let mut take = || rest.split_off(..words.next()?.parse::<usize>().ok()?);
    let (payload, printed) = (take()?, take()?);
    let cpu = Duration::from_micros(words.next()?.parse().ok()?);
    let ending = match kind {
        "slow" => Ending::Over(Limit::Cpu),
        _ => Ending::Replied(Reply::new(kind, payload)),
    };
    Some(Outcome { stdout: printed.into(), cpu, ..Outcome::silent(ending) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endings(replies: &str) -> Vec<(Ending, Vec<u8>)> {
        let outcomes = split(Outcome::silent(Ending::Replied(Reply::Text(replies.into()))));
        outcomes.into_iter().map(|outcome| (outcome.ending, outcome.stdout)).collect()
    }

    #[test]
    fn each_reply_has_its_own_output_and_a_garbled_one_is_dropped() {
        let exit = (Ending::Replied(Reply::Exit(3)), b"a\n".into());
        let slow = (Ending::Over(Limit::Cpu), Vec::new());
        assert_eq!(endings("exit 1 2 80\n3a\nslow 0 0 5000\ntext 9 0 7\nshort"), [exit, slow]);
        assert_eq!(endings("text\n"), [(Ending::Replied(Reply::Cold), Vec::new())]);
    }
}
