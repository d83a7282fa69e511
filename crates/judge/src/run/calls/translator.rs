//! Answers a runner's requests on one worker, with the help of a caller.

use std::sync::Arc;

use anyhow::{Context, Result};
use caddie_lang::value::Value;
use serde_json::json;

use super::callers::{Caller, Callers};
use super::words::{self, Reader};
use crate::run::protocol::{Action, Ending, Outcome, Reply, Request, Verb};
use crate::run::worker::{Adapter, Worker};

/// The most items that `apply` draws from a lazy list.
const LONGEST_LIST: usize = 1 << 20;

pub struct Translator {
    callers: Arc<Callers>,
    /// The request to start a runner. It waits for the first call, which tells which caller.
    start: Option<Request>,
    running: Option<Caller>,
}

/// One call, whatever verb asked for it.
struct Call<'a> {
    verb: Verb,
    payload: &'a [u8],
    arguments: Vec<Value>,
    /// The most items to keep of a lazy result.
    take: usize,
}

impl Adapter for Translator {
    fn run(&mut self, request: &Request, worker: &mut Worker) -> Result<Outcome> {
        let text = |text| Outcome::silent(Ending::Replied(Reply::Text(text)));
        match &request.action {
            Action::Run(_) if !self.callers.outline.may_be_program => Ok(Outcome {
                stderr: b"the source is a function, not a program\n".into(),
                ..Outcome::silent(Ending::Exited(1))
            }),
            Action::Run(_) => {
                self.running = None;
                worker.run(request.clone())
            }
            Action::Start(_) => {
                (self.start, self.running) = (Some(request.clone()), None);
                Ok(text(Vec::new()))
            }
            Action::Ask { verb: Verb::Inspect, .. } => Ok(text(self.callers.outline.listing())),
            // A caller loads the source as it starts.
            Action::Ask { verb: Verb::Load, .. } => Ok(text(Vec::new())),
            Action::Ask { verb: verb @ (Verb::Call | Verb::Apply | Verb::Invoke), payload } => {
                self.call(&Call::read(*verb, payload)?, request, worker)
            }
            Action::Ask { .. } => Ok(Outcome::silent(Ending::Replied(Reply::Cold))),
        }
    }
}

impl Translator {
    pub fn new(callers: Arc<Callers>) -> Self {
        Self { callers, start: None, running: None }
    }

    fn call(&mut self, call: &Call, request: &Request, worker: &mut Worker) -> Result<Outcome> {
        let signature = request.signature.as_ref().context("a call has no types")?;
        let caller = match self.callers.get(signature)? {
            Ok(caller) => caller,
            Err(Outcome { stdout, stderr, .. }) => {
                let stderr = [stdout, stderr].concat();
                return Ok(Outcome { stderr, ..Outcome::silent(Ending::Replied(Reply::Threw)) });
            }
        };
        let mut line = call.take.to_string();
        if call.verb == Verb::Call {
            line.push_str(" l 1");
            words::write_text(call.payload, self.callers.table.strings, &mut line);
        } else {
            words::write_list(&call.arguments, self.callers.table.strings, &mut line);
        }
        let action = Action::Ask { verb: Verb::Apply, payload: format!("{line}\n").into() };
        let (mut request, mut printed) = (Request { action, ..request.clone() }, Vec::new());
        if self.running.take().is_none_or(|running| running != caller) {
            let start = self.start.as_ref().context("a call came before its runner's start")?;
            let action = Action::Start(self.callers.command(&caller, &start.limits));
            let started = worker.run(Request { action, ..start.clone() })?;
            if !matches!(started.ending, Ending::Replied(Reply::Text(_))) {
                return Ok(started);
            }
            // A runtime that compiles on demand is still starting during the first call.
            (request.limits.time, printed) = (start.limits.time, started.stdout);
        }
        let mut outcome = worker.run(request)?;
        outcome.stdout.splice(..0, printed);
        match &mut outcome.ending {
            Ending::Replied(Reply::Cold) => return Ok(outcome),
            Ending::Replied(reply) => {
                if let Reply::Text(line) = reply {
                    *reply = self.reply(call, line).unwrap_or(Reply::Cold);
                }
            }
            _ => return Ok(outcome),
        }
        self.running = Some(caller);
        Ok(outcome)
    }

    /// What a runner would have said, from a caller's `TRUTH RESULT [ARGUMENTS]`.
    fn reply(&self, call: &Call, line: &[u8]) -> Option<Reply> {
        let (truth, rest) =
            str::from_utf8(line).ok()?.trim_start().split_once(char::is_whitespace)?;
        let truthy = (truth != "-").then_some(truth == "1");
        let mut reader = Reader::new(rest, self.callers.table.strings, call.take);
        if call.verb == Verb::Call
            && let Some(text) = reader.clone().text()
        {
            return Some(Reply::Text(text));
        }
        let result = reader.value()?;
        let is_nothing = truthy == Some(false) || result.value == Some(Value::Null);
        Some(match (call.verb, result.value) {
            (Verb::Call, _) if is_nothing => Reply::Text(Vec::new()),
            (Verb::Apply, Some(value)) if !result.has_more => Reply::Text(value.to_string().into()),
            (Verb::Invoke, value) => {
                let after = reader.value().and_then(|arguments| arguments.value);
                let mut reply = json!({
                    "type": result.type_name,
                    "truthy": truthy,
                    "more": result.has_more,
                    "arguments": after.filter(|after| after.as_array() != Some(&call.arguments)),
                });
                value.into_iter().for_each(|value| reply["value"] = value);
                Reply::Text(reply.to_string().into())
            }
            _ => Reply::Other(result.type_name.into()),
        })
    }
}

impl<'a> Call<'a> {
    fn read(verb: Verb, payload: &'a [u8]) -> Result<Self> {
        let mut lines = payload.split(|&byte| byte == b'\n');
        let mut take = LONGEST_LIST;
        if verb == Verb::Invoke {
            let header = String::from_utf8_lossy(lines.next().unwrap_or_default());
            take = header.split(' ').nth(1).unwrap_or_default().parse()?;
        }
        let lines = lines.filter(|line| verb != Verb::Call && !line.trim_ascii().is_empty());
        let arguments = lines.map(serde_json::from_slice).collect::<Result<_, _>>()?;
        // A caller counts items in 32 bits.
        Ok(Self { verb, payload, arguments, take: take.min(1 << 30) })
    }
}
