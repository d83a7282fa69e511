//! Breeds the fillings whose outputs are nearest to right, for holes that are too many to sweep.
//!
//! They are measured on a few cases. When one is right on all of those and wrong on another, that
//! case joins them.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use anyhow::Result;
use caddie_lang::program::hash;
use itertools::Itertools;
use rand::Rng;
use rand_chacha::ChaCha8Rng as Random;

use super::choices::Choices;
use super::hazards::{Change, Hazards};
use super::schedule;
use super::sketch::{Filling, Sketch};
use super::trials::{Distance, Trials};

const POPULATION: usize = 48;
/// A generation is as large as fits this time, within these bounds.
const SECONDS: f64 = 0.3;
const CHILDREN: Range<usize> = 8..128;
/// It starts afresh after so many children of whom none was the best.
const PATIENCE: usize = 5000;
/// How many distances are remembered.
const MOST_KNOWN: usize = 1 << 20;
const MOST_CASES: usize = 32;
/// What a byte weighs against a wrong output. It only settles ties.
const BYTE: f32 = 1e-5;

struct Member {
    filling: Filling,
    distance: Distance,
    fitness: f32,
}

pub struct Evolution<'a> {
    sketch: &'a Sketch,
    choices: &'a [Choices],
    pub cases: Vec<usize>,
    /// The best first.
    members: Vec<Member>,
    idle: usize,
    children: usize,
    hazards: Hazards,
    /// By a hash of the case and the filling.
    known: HashMap<u64, Distance>,
}

impl<'a> Evolution<'a> {
    pub fn new(sketch: &'a Sketch, choices: &'a [Choices]) -> Self {
        Self {
            sketch,
            choices,
            cases: vec![0],
            members: Vec::new(),
            idle: 0,
            children: CHILDREN.start,
            hazards: Hazards::default(),
            known: HashMap::new(),
        }
    }

    pub fn best(&self) -> Option<&Filling> {
        self.members.first().map(|member| &member.filling)
    }

    /// One generation. It is false if outputs cannot be measured.
    pub fn step(&mut self, trials: &mut dyn Trials, random: &mut Random) -> Result<bool> {
        if self.idle > PATIENCE {
            (self.members, self.idle) = Default::default();
            // Another case has other dead ends.
            self.cases = vec![(random.random::<f32>().powi(2) * trials.cases() as f32) as usize];
            let best = trials.best().filter(|_| random.random());
            self.admit(best.into_iter().collect(), trials)?;
        }
        let (start, count) = (Instant::now(), self.children);
        let children = (0..count).map(|_| self.child(random)).unique().collect_vec();
        self.idle += count;
        let (first, fillings) = (self.cases[0], children.iter().map(|child| child.0.clone()));
        let is_measured = self.admit(fillings.collect(), trials)?;
        for (filling, changes) in children {
            let distance = self.known.get(&hash((first, &filling)));
            let has_survived = distance.is_none_or(|distance| distance.share < Distance::MOST);
            changes.into_iter().for_each(|change| self.hazards.note(change, has_survived));
        }
        let affordable = schedule::affordable(count, start, SECONDS);
        self.children = affordable.min(2 * count).clamp(CHILDREN.start, CHILDREN.end);
        Ok(is_measured)
    }

    /// With its changes to a parent that ran to its end.
    fn child(&self, random: &mut Random) -> (Filling, Vec<Change>) {
        let parent = |random: &mut Random| {
            // A right one may be a few changes from a shorter one.
            let is_right = self.members.first().is_some_and(|best| best.distance.share == 0.0);
            let rank = random.random::<f32>().powi(if is_right { 5 } else { 2 })
                * self.members.len() as f32;
            self.members.get(rank as usize)
        };
        let is_new = random.random_ratio(1, if self.members.len() < 4 { 2 } else { 16 });
        let Some(first) = parent(random).filter(|_| !is_new) else {
            return (
                self.choices.iter().map(|choices| choices.random(random)).collect(),
                Vec::new(),
            );
        };
        let (mut child, mut changes) = (first.filling.clone(), Vec::<Change>::new());
        if let Some(other) = parent(random).filter(|_| random.random_ratio(1, 5)) {
            for ((own, theirs), choices) in child.iter_mut().zip(&other.filling).zip(self.choices) {
                *own = choices.cross(own, theirs, random);
            }
            if child != first.filling && random.random() {
                return (child, changes);
            }
        }
        while changes.is_empty() || random.random_ratio(2, 5) {
            let at = random.random_range(0..child.len());
            // Constants that change together are often the same one.
            let kind = |hole: usize| self.sketch.holes[hole].kind;
            let twin = changes.last().filter(|last| kind(last.0) == kind(at));
            let change = match twin.filter(|_| random.random_ratio(1, 3)) {
                Some(twin) => (at, twin.1.clone()),
                None => (at, self.choices[at].near(&child[at], random)),
            };
            if self.hazards.allows(&change, random) {
                child[at].clone_from(&change.1);
                changes.push(change);
            }
        }
        changes.retain(|_| first.distance.share < Distance::MOST);
        (child, changes)
    }

    /// Measures fillings, keeps the best, and offers those that are right on every case.
    pub fn admit(&mut self, mut fillings: Vec<Filling>, trials: &mut dyn Trials) -> Result<bool> {
        let worst = self.members.get(POPULATION - 1).map_or(f32::MAX, |last| last.distance.share);
        let mut sums = vec![Distance::default(); fillings.len()];
        for case in self.cases.clone() {
            let Some(distances) = self.distances(case, &fillings, trials)? else {
                return Ok(false);
            };
            let add = |(sum, own): (Distance, Distance)| Distance {
                share: sum.share + own.share,
                hash: hash((sum.hash, own.hash)),
            };
            let measured = fillings.into_iter().zip(sums.into_iter().zip(distances).map(add));
            (fillings, sums) = measured.filter(|(_, sum)| sum.share <= worst).unzip();
        }
        // Numbers drift freely while the output is wrong. Anything else would only grow.
        let is_numbers = self.choices.iter().all(|choices| matches!(choices, Choices::Numbers));
        let before = self.members.first().map(|best| best.fitness);
        let new = fillings.into_iter().zip(sums).map(|(filling, distance)| {
            let is_weighed = distance.share == 0.0 || !is_numbers;
            let fitness = distance.share
                + BYTE * (usize::from(is_weighed) * self.sketch.cost(&filling)) as f32;
            Member { filling, distance, fitness }
        });
        let mut members = Vec::from_iter(new);
        let right = members.iter().filter(|member| member.distance.share == 0.0);
        let right = Vec::from_iter(right.map(|member| member.filling.clone()));
        // A newcomer takes the place of its equal, so that the holes drift where nothing shows.
        members.append(&mut self.members);
        members.sort_by(|one, other| one.fitness.total_cmp(&other.fitness));
        let different = members.into_iter().unique_by(|member| member.distance.hash);
        self.members = different.take(POPULATION).collect();
        if self.members.first().map(|best| best.fitness) != before {
            self.idle = 0;
        }
        self.test(right, trials)
    }

    fn distances(
        &mut self,
        case: usize,
        fillings: &[Filling],
        trials: &mut dyn Trials,
    ) -> Result<Option<Vec<Distance>>> {
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        let key = |filling: &Filling| hash((case, filling));
        let new = fillings.iter().filter(|filling| !self.known.contains_key(&key(filling)));
        let new = new.cloned().collect_vec();
        let Some(distances) = trials.distances(case, &new)? else { return Ok(None) };
        self.known.extend(new.iter().map(key).zip(distances));
        Ok(fillings.iter().map(|filling| self.known.get(&key(filling)).copied()).collect())
    }

    fn test(&mut self, mut right: Vec<Filling>, trials: &mut dyn Trials) -> Result<bool> {
        right.retain(|filling| self.sketch.fits(filling, trials.room()));
        let marks = trials.sift(0, &right, 0)?;
        super::search::offer(self.sketch, 0, &right, &marks, trials)?;
        let mut failed = marks.iter().filter_map(|mark| mark.failed);
        let new = failed.find(|case| !self.cases.contains(case));
        let Some(case) = new.filter(|_| self.cases.len() < MOST_CASES) else { return Ok(true) };
        self.cases.push(case);
        let members = self.members.drain(..).map(|member| member.filling).collect();
        self.admit(members, trials)
    }
}
