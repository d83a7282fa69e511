//! Answers past the reach of enumeration: large constants that are solved for, and literals that
//! are indexed. None of these proves anything, but every table gets some answer from them.

mod branches;
mod constants;
mod endings;
mod keys;
mod literal;
mod lookups;
mod term;

use rayon::prelude::*;

use super::bank::Bank;
use super::problem::{Problem, Solution};
use endings::Endings;
use term::Workshop;

/// The shortest answer of at most `room` characters that this much effort finds.
pub fn craft(problem: &Problem, bank: &Bank, room: usize, effort: usize) -> Option<Solution> {
    let mut workshop = Workshop { problem, bank, room, effort, best: None };
    let endings = Endings::new(&workshop)?;
    let keys = keys::collect(&mut workshop, &endings);
    constants::fit_lines(&mut workshop, &endings, &keys);
    lookups::index(&mut workshop, &endings, &keys);
    constants::pack_bits(&mut workshop, &endings, &keys);
    if workshop.best.is_none() && room > 4 * endings.goals() {
        workshop.offer(branches::decide(&workshop, &endings.targets));
    }
    if !problem.grammar.has_large_literals() {
        return workshop.best;
    }
    let searches: [&(dyn Fn(&mut Workshop) + Sync); 2] =
        [&literal::solve, &|workshop| constants::sieve(workshop, &endings, &keys)];
    let found = searches.into_par_iter().filter_map(|search| {
        let mut workshop = Workshop { effort, ..workshop.clone() };
        search(&mut workshop);
        workshop.best
    });
    found.min_by_key(|solution| (solution.text.len(), solution.text.clone()))
}
