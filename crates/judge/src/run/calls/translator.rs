//! Answers a runner's requests on one worker, with the help of a caller.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;

use super::callers::Callers;
use super::render::Signature;
use super::shape::Shape;
use super::words::{self, Returned};
use crate::run::protocol::{Action, Ending, Outcome, Reply, Request, Verb};
use crate::run::worker::{Adapter, Worker};

/// The most items that `apply` draws from a lazy list.
const LONGEST_LIST: usize = 1 << 20;

pub struct Translator {
    callers: Arc<Callers>,
    /// The request to start a runner. It waits for the first call, which tells which caller.
    start: Option<Request>,
    function: Vec<u8>,
    /// The folder of the caller that is running.
    running: Option<PathBuf>,
}

/// The reply to `invoke`.
#[derive(Serialize)]
struct Invoked<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    r#type: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    truthy: Option<bool>,
    more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Value>,
}

/// One call, whatever verb asked for it.
struct Call {
    verb: Verb,
    arguments: Vec<Value>,
    is_curried: bool,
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
            Action::Ask { verb: Verb::Load, payload } => {
                // What follows the name says how to load a module, and a caller has one way.
                self.function =
                    payload.split(|&byte| byte == b' ').next().unwrap_or_default().into();
                Ok(text(Vec::new()))
            }
            Action::Ask { verb: verb @ (Verb::Call | Verb::Apply | Verb::Invoke), payload } => {
                self.call(&Call::read(*verb, payload)?, payload, request, worker)
            }
            Action::Ask { .. } => Ok(Outcome::silent(Ending::Replied(Reply::Cold))),
        }
    }
}

impl Translator {
    pub fn new(callers: Arc<Callers>) -> Self {
        Self { callers, start: None, function: Vec::new(), running: None }
    }

    fn call(
        &mut self,
        call: &Call,
        payload: &[u8],
        request: &Request,
        worker: &mut Worker,
    ) -> Result<Outcome> {
        let Callers { toolchain, table, shapes, .. } = &*self.callers;
        let mut line = call.take.to_string();
        let (arguments, result) = if call.verb == Verb::Call {
            line.push_str(" l 1");
            words::write_text(payload, table.strings, &mut line);
            (vec![Shape::STRING], Shape::STRING)
        } else {
            words::write_list(&call.arguments, table.strings, &mut line);
            (shapes.fitting(&call.arguments), shapes.result)
        };
        let (function, is_curried) = (self.function.clone(), call.is_curried);
        let folder =
            match self.callers.get(&Signature { function, arguments, result, is_curried })? {
                Ok(folder) => folder,
                Err(Outcome { stdout, stderr, .. }) => {
                    let stderr = [stdout, stderr].concat();
                    return Ok(Outcome {
                        stderr,
                        ..Outcome::silent(Ending::Replied(Reply::Threw))
                    });
                }
            };
        let action = Action::Ask { verb: Verb::Apply, payload: format!("{line}\n").into() };
        let (mut request, mut printed) = (Request { action, ..request.clone() }, Vec::new());
        if self.running.take().is_none_or(|running| running != folder) {
            let start = self.start.as_ref().context("a call came before its runner's start")?;
            let action = Action::Start(toolchain.expand(&table.run, &folder, &start.limits));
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
        self.running = Some(folder);
        Ok(outcome)
    }

    /// What a runner would have said, from a caller's `TRUTH RESULT [ARGUMENTS]`.
    fn reply(&self, call: &Call, line: &[u8]) -> Option<Reply> {
        let mut words = str::from_utf8(line).ok()?.split_ascii_whitespace();
        let truthy = words.next().filter(|word| *word != "-").map(|word| word == "1");
        let mut read = || Returned::read(&mut words, self.callers.table.strings);
        let mut result = read()?;
        let more = result.cut(call.take);
        let value = result.to_json(call.take);
        let is_nothing = truthy == Some(false) || value == Some(Value::Null);
        Some(match (call.verb, &result, value) {
            (Verb::Call, Returned::Text(text), _) => Reply::Text(text.clone()),
            (Verb::Call, ..) if is_nothing => Reply::Text(Vec::new()),
            (Verb::Apply, _, Some(value)) if !more => Reply::Text(value.to_string().into()),
            (Verb::Invoke, _, value) => {
                let after = read().and_then(|it| it.to_json(call.take));
                let arguments = after.filter(|it| it.as_array() != Some(&call.arguments));
                let invoked =
                    Invoked { value, r#type: result.type_name(), truthy, more, arguments };
                Reply::Text(serde_json::to_vec(&invoked).ok()?)
            }
            _ => Reply::Other(result.type_name().into()),
        })
    }
}

impl Call {
    fn read(verb: Verb, payload: &[u8]) -> Result<Self> {
        let mut call = Self { verb, arguments: Vec::new(), is_curried: false, take: LONGEST_LIST };
        if verb == Verb::Call {
            return Ok(call);
        }
        let mut lines =
            payload.split(|&byte| byte == b'\n').filter(|it| !it.trim_ascii().is_empty());
        if verb == Verb::Invoke {
            let first = String::from_utf8_lossy(lines.next().unwrap_or_default());
            let mut numbers = first.split(' ').flat_map(str::parse::<usize>);
            let (curried, take) = numbers.next().zip(numbers.next()).context("a bad `invoke`")?;
            // A caller counts items in 32 bits.
            (call.is_curried, call.take) = (curried == 1, take.min(1 << 30));
        }
        call.arguments = lines.map(serde_json::from_slice).collect::<Result<_, _>>()?;
        call.is_curried &= call.arguments.len() > 1;
        Ok(call)
    }
}
