//! Answers a runner's requests for a source that has no function, and so no caller.

use anyhow::Result;

use crate::run::protocol::{Action, Ending, Outcome, Reply, Request, Verb};
use crate::run::worker::{Adapter, Worker};

pub struct NoFunctions;

impl Adapter for NoFunctions {
    fn takes(&self, request: &Request) -> bool {
        !matches!(request.action, Action::Run(_))
    }

    fn run(&mut self, request: &Request, _: &mut Worker) -> Result<Outcome> {
        let replied = |reply| Outcome::silent(Ending::Replied(reply));
        Ok(match request.action {
            Action::Start(_) | Action::Ask { verb: Verb::Inspect, .. } => {
                replied(Reply::Text(Vec::new()))
            }
            _ => Outcome {
                stderr: b"the source defines no function\n".into(),
                ..replied(Reply::Threw)
            },
        })
    }
}
