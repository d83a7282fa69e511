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
use term::TermBuilder;

/// The shortest answer of at most `room` characters that this much effort finds.
pub fn craft(problem: &Problem, bank: &Bank, room: usize, effort: usize) -> Option<Solution> {
    let mut builder = TermBuilder { problem, bank, room, effort, best: None };
    let endings = Endings::new(&builder)?;
    let keys = keys::collect(&mut builder, &endings);
    constants::fit_lines(&mut builder, &endings, &keys);
    lookups::index(&mut builder, &endings, &keys);
    constants::pack_bits(&mut builder, &endings, &keys);
    if builder.best.is_none() && room > 4 * endings.goals() {
        builder.offer(branches::decide(&builder, &endings.targets));
    }
    if !problem.grammar.has_large_literals() {
        return builder.best;
    }
    let searches: [&(dyn Fn(&mut TermBuilder) + Sync); 2] =
        [&literal::solve, &|builder| constants::sieve(builder, &endings, &keys)];
    let found = searches.into_par_iter().filter_map(|search| {
        let mut builder = TermBuilder { effort, ..builder.clone() };
        search(&mut builder);
        builder.best
    });
    found.min_by_key(|solution| (solution.text.len(), solution.text.clone()))
}
