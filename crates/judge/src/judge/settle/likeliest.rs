//! Guesses what convention a wrong entry meant, so that its failure is told in its own terms.

use anyhow::{Context, Result};

use super::group::{Group, is_timeout, passes};
use crate::judge::convention::Convention;
use crate::judge::discover::GLANCE;
use crate::judge::executor::Executor;
use crate::judge::setup::Setup;
use crate::judge::style::{self, Outlet, Reading, Sample};
use crate::judge::{answer, endless, outlet};
use crate::run::{Ending, Outcome, Reply};

/// How many passings are run on every sample, to find the one that a wrong entry meant.
const MOST_COMPARED: usize = 8;
/// Where no convention passes every sample: the first of those that pass the most.
pub fn likeliest(
    executor: &mut Executor,
    mut groups: Vec<Group>,
    samples: &[Sample],
) -> Result<Convention> {
    let setup = executor.setup;
    let has_answered = |run: &Outcome| {
        !run.stdout.is_empty() || matches!(run.ending, Ending::Replied(Reply::Text(_)))
    };
    // A source that reads nothing, and gives several terms, is meant to be endless.
    let ignores_input = |run: &Outcome| {
        !run.read_stdin && run.stdout.len() > 8 || outlet::Invoked::of(run).is_some()
    };
    groups.sort_by_key(|it| {
        (std::cmp::Reverse(it.runs.len()), !it.runs.first().is_some_and(has_answered))
    });
    let (endless, others): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|it| it.conventions[0].is_endless());
    let mut scored = Vec::new();
    for mut group in others.into_iter().take(MOST_COMPARED) {
        let mut scores = vec![0; group.conventions.len()];
        for (index, sample) in samples.iter().enumerate() {
            let is_stuck = group.runs[..index].last().is_some_and(is_timeout);
            if is_stuck || group.conventions[0].obstacle(&setup, &sample.case).is_some() {
                break;
            }
            let run = group.run(executor, index, &sample.case, Some(GLANCE))?.clone();
            for (score, convention) in scores.iter_mut().zip(&mut group.conventions) {
                *score += usize::from(passes(&setup, convention, sample, &run)?);
            }
        }
        let first = group.runs.first();
        scored.extend(
            group
                .conventions
                .into_iter()
                .zip(scores)
                .map(|(it, score)| (plausibility(&setup, &it, &samples[0], first, score), it)),
        );
    }
    for group in endless.iter().filter(|it| it.runs.first().is_some_and(ignores_input)) {
        scored.extend(
            group
                .conventions
                .iter()
                .map(|it| {
                    (
                        (
                            endless::right_terms(&setup, it, &group.runs[0]).min(samples.len()),
                            true,
                            true,
                        ),
                        it.clone(),
                    )
                })
                .filter(|it| it.0.0 > 1),
        );
    }
    let best = scored.into_iter().rev().max_by_key(|it| it.0).map(|it| it.1);
    best.or(endless.into_iter().flat_map(|it| it.conventions).next())
        .context("no convention could be tried")
}

/// How well a convention explains a wrong entry: the samples that it passes, whether it looks for the
/// answer where there is one, and whether it can read that answer at all.
fn plausibility(
    setup: &Setup,
    convention: &Convention,
    sample: &Sample,
    run: Option<&Outcome>,
    score: usize,
) -> (usize, bool, bool) {
    let Some((style, run)) = convention.style.as_ref().zip(run) else {
        return (score, false, false);
    };
    let Reading { outlet, .. } = style.reading;
    let has_printed = !run.stdout.is_empty();
    let has_returned =
        outlet::Invoked::of(run).is_some_and(|it| it.value.is_none_or(|it| it.get() != "null"));
    let is_there = match outlet {
        Outlet::Printed => has_printed,
        Outlet::Returned => has_returned && !has_printed,
        _ => false,
    };
    let due = answer::due(setup, &style.reading, &sample.case).unwrap_or_default();
    // What a run printed until it was stopped is no answer, and may be megabytes long.
    let has_ended = !matches!(run.ending, Ending::Over(_));
    let given = has_ended.then(|| outlet::take(setup, style, &sample.case, run).ok()).flatten();
    let value = given.and_then(|it| style.reading.value(&it, &due, &setup.language.literals));
    let is_readable =
        style.reading.is_decision() || value.is_some_and(|it| style::has_shape_of(&it, &due));
    // An exit code or an unchanged argument is right by chance on a case or two.
    let is_roundabout =
        matches!(outlet, Outlet::ExitCode | Outlet::InPlace(_)) && (has_printed || has_returned);
    (if is_roundabout { score / 2 } else { score }, is_there, is_readable)
}
