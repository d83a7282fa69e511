//! The few cases on which a convention is settled.

use anyhow::Result;
use itertools::Itertools;

use crate::challenge::Suite;
use crate::challenge::customs::Kind;
use crate::judge::answer;
use crate::judge::setup::Setup;
use crate::judge::style::{self, Sample};

/// Among how many of the first cases the samples are chosen, and how many are.
const SCANNED: usize = 24;
const SAMPLES: usize = 6;

/// Small cases with answers that differ, since those tell conventions apart soonest.
pub fn samples(setup: &Setup, suite: &Suite) -> Result<Vec<Sample>> {
    let is_decision = matches!(setup.challenge.spec().kind, Kind::Decision(_));
    let scanned = if setup.challenge.spec().customs.loads_once { 1 } else { SCANNED };
    let mut all: Vec<Sample> = Vec::new();
    for index in 0..suite.len() {
        // A decision's cases often have all the true ones first.
        if index >= scanned && !(is_decision && all.iter().map(|it| &it.answer).all_equal()) {
            break;
        }
        let case = suite.case(index)?;
        all.push(Sample { answer: answer::expected(setup.challenge, &case)?, case });
    }
    all.sort_by_key(|it| it.case.input.len());
    // The very smallest is often empty, which every convention gets right or wrong alike.
    let middle = all.len().min(SAMPLES) / 2;
    all[..=middle].rotate_right(1);
    let repeats = (0..all.len())
        .map(|at| all[..at].iter().filter(|it| it.answer == all[at].answer).count())
        .collect_vec();
    // The deepest values show what notations there can be.
    let depth = |it: &Sample| {
        (
            it.case.input.iter().filter(|&&byte| byte == b'[').count().min(2),
            style::depth(&it.answer),
        )
    };
    let deepest = all.iter().rev().max_by_key(|it| depth(it)).cloned();
    let mut chosen = all
        .into_iter()
        .zip(repeats)
        .sorted_by_key(|it| it.1)
        .map(|it| it.0)
        .take(SAMPLES)
        .collect_vec();
    let is_missing =
        deepest.as_ref().is_some_and(|deepest| chosen.iter().all(|it| depth(it) < depth(deepest)));
    chosen.extend(deepest.filter(|_| is_missing));
    Ok(chosen)
}
