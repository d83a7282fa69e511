//! The conventions that could be an entry's, and which of them pass the samples.

use std::time::Duration;

use anyhow::{Result, ensure};
use caddie_lang::text;
use itertools::{Itertools, iproduct};

use crate::challenge::{Alphabet, Case};
use crate::judge::convention::{Channel, Convention, Style};
use crate::judge::executor::Executor;
use crate::judge::setup::Setup;
use crate::judge::style::{self, Sample};
use crate::judge::{assess, discover, endless, outlet};
use crate::run::{Ending, Limit, Outcome};

/// The conventions that pass the input in one way, and so can share their runs.
pub struct Group {
    pub conventions: Vec<Convention>,
    /// One for each of the first samples.
    pub runs: Vec<Outcome>,
}

pub fn groups(setup: &Setup, channels: &[Channel], samples: &[Sample]) -> Result<Vec<Group>> {
    let (spec, pin) = (setup.challenge.spec(), setup.settings.convention.as_deref());
    let (alphabet, mut groups, mut words) =
        (Alphabet::standard(&spec.symbols), Vec::new(), Vec::new());
    for (&keeps_newline, channel) in iproduct!(discover::newlines(setup)?, channels) {
        let plain = Convention::new(
            channel.clone(),
            keeps_newline || *channel != Channel::Stdin,
            &alphabet,
        );
        if plain.keeps_newline != keeps_newline && setup.settings.newline.is_none() {
            continue;
        }
        let is_function = plain.is_function();
        for passing in
            style::passings(spec, setup.language, samples, is_function, *channel == Channel::Argv)
        {
            if passing.depths.is_empty()
                && (!plain.keeps_newline || *channel == Channel::Argv && channels.len() > 1)
            {
                continue;
            }
            let styled = |reading| Convention {
                style: Some(Style { passing: passing.clone(), reading }),
                ..plain.clone()
            };
            let mut conventions = style::readings(spec, samples, &passing, is_function)
                .into_iter()
                .map(styled)
                .collect_vec();
            words.extend(conventions.iter().filter(|_| pin.is_some()).flat_map(Convention::words));
            conventions.retain(|it| it.fits(pin) && it.obstacle(setup, &samples[0].case).is_none());
            let wants_list =
                |it: &Convention| it.style.as_ref().is_some_and(|it| it.reading.wants_list());
            let first = conventions.first().map(wants_list);
            let calls: (Vec<_>, _) =
                conventions.into_iter().partition(|it| Some(wants_list(it)) == first);
            let calls = <[_; 2]>::from(calls).into_iter().filter(|it| !it.is_empty());
            groups.extend(calls.map(|conventions| Group { conventions, runs: Vec::new() }));
        }
    }
    ensure!(!groups.is_empty(), "{}", no_convention(pin, words));
    Ok(groups)
}

/// The message for a pin that no convention fits. `words` are those that some convention has.
pub fn no_convention(pin: Option<&str>, words: Vec<String>) -> String {
    match pin {
        Some(pin) => format!(
            "no convention for this source has all of the words '{}'\n  its conventions have the words: {}",
            text::escape(pin),
            words.into_iter().unique().join(" ")
        ),
        None => "the challenge allows no such form of submission".into(),
    }
}

impl Group {
    /// The cases that tell its conventions apart.
    fn cases(&self, samples: &[Sample]) -> Vec<Sample> {
        let first = &self.conventions[0];
        let instead = |case: Case| vec![Sample { case, answer: Default::default() }];
        if first.is_endless() { instead(endless::cases(first).remove(0)) } else { samples.into() }
    }

    /// The run on the sample at `index`. Those before it have been run.
    pub fn run(
        &mut self,
        executor: &mut Executor,
        index: usize,
        case: &Case,
        time: Option<Duration>,
    ) -> Result<&Outcome> {
        if self.runs.len() <= index {
            self.runs.push(executor.probe(&self.conventions[0], case, time)?);
        }
        Ok(&self.runs[index])
    }

    /// Its conventions that pass every sample.
    pub fn survivors(
        &mut self,
        executor: &mut Executor,
        samples: &[Sample],
        time: Option<Duration>,
        skip_slow: bool,
    ) -> Result<Vec<Convention>> {
        let (setup, mut alive) = (executor.setup, self.conventions.clone());
        for (index, sample) in self.cases(samples).iter().enumerate() {
            if alive.is_empty() || alive[0].obstacle(&setup, &sample.case).is_some() {
                break;
            }
            let run = self.run(executor, index, &sample.case, time)?;
            // The suite will decide whether this case is large enough to be skipped.
            if is_timeout(run) && index > 0 && skip_slow && alive.iter().all(has_learnt) {
                continue;
            }
            let verdicts: Vec<bool> =
                alive.iter_mut().map(|it| passes(&setup, it, sample, run)).try_collect()?;
            alive = alive.into_iter().zip(verdicts).filter(|it| it.1).map(|it| it.0).collect();
        }
        Ok(alive)
    }
}

fn has_learnt(convention: &Convention) -> bool {
    convention.style.as_ref().is_none_or(|it| !matches!(&it.reading.meaning, style::Meaning::Fixed(values) if values.contains(&None)))
}

/// Whether a run is right in a convention, which first takes a new fixed value from it if it needs one.
pub fn passes(
    setup: &Setup,
    convention: &mut Convention,
    sample: &Sample,
    run: &Outcome,
) -> Result<bool> {
    if let Some(style) =
        convention.style.as_mut().filter(|it| it.reading.is_decision() && !is_timeout(run))
        && let Ok(given) = outlet::take(setup, style, &sample.case, run)
    {
        style.reading.learn(&given, sample.answer == true);
    }
    Ok(assess::run(setup, convention, &sample.case, run)?.is_none())
}

pub fn is_timeout(run: &Outcome) -> bool {
    matches!(run.ending, Ending::Over(Limit::Cpu | Limit::Wall))
}
