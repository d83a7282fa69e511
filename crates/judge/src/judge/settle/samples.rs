//! The few cases on which a convention is settled.

use std::collections::HashMap;

use anyhow::Result;
use caddie_lang::value;
use itertools::Itertools;

use crate::challenge::Suite;
use crate::challenge::customs::Kind;
use crate::judge::answer;
use crate::judge::setup::Setup;
use crate::judge::slow::effort;
use crate::judge::style::Sample;

/// How many of the first cases are looked at: at least, and at most if they are stored.
const SURVEYED: (usize, usize) = (24, 200);
const SAMPLES: usize = 6;

/// The first cases, with their answers.
pub fn survey(setup: &Setup, suite: &Suite) -> Result<Vec<Sample>> {
    let spec = setup.challenge.spec();
    let wanted =
        if spec.customs.loads_once { 1 } else { spec.stored_cases.clamp(SURVEYED.0, SURVEYED.1) };
    let mut all: Vec<Sample> = Vec::new();
    for index in 0..suite.len() {
        // A decision's cases often have all the true ones first.
        let lacks_an_answer =
            || matches!(spec.kind, Kind::Decision(_)) && all.iter().map(|s| &s.answer).all_equal();
        if index >= wanted && !lacks_an_answer() {
            break;
        }
        let case = suite.case(index)?;
        all.push(Sample { answer: answer::expected(setup.challenge, &case)?, case });
    }
    Ok(all)
}

/// Small cases with answers that differ, since those tell conventions apart soonest. The first is
/// the smallest, so a run that does not end on it has hung.
pub fn samples(mut all: Vec<Sample>) -> Vec<Sample> {
    all.sort_by_cached_key(|sample| effort(&sample.case));
    // The deepest values show what notations there can be.
    let depth = |sample: &Sample| {
        let brackets = sample.case.input.iter().filter(|&&byte| byte == b'[').count();
        (brackets.min(2), value::depth(&sample.answer))
    };
    let deepest = all.iter().rev().max_by_key(|sample| depth(sample)).cloned();
    let mut seen = HashMap::<String, usize>::new();
    all.sort_by_cached_key(|sample| {
        *seen.entry(sample.answer.to_string()).and_modify(|repeats| *repeats += 1).or_default()
    });
    all.truncate(SAMPLES);
    let missing = deepest.filter(|deepest| all.iter().all(|sample| depth(sample) < depth(deepest)));
    all.extend(missing);
    all
}
