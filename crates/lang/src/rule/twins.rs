//! Pieces of code that are the same but for a few expressions.

use crate::program::{Phrase, Program};

const MOST_DIFFERENCES: usize = 3;

pub struct Twins<'a> {
    program: &'a Program,
    first: &'a [usize],
    /// Each distinct difference, as what each twin has there.
    pub differences: Vec<Vec<usize>>,
    /// The nodes of the first twin that differ, each with the number of its difference.
    places: Vec<([usize; 1], usize)>,
}

impl<'a> Twins<'a> {
    /// `None` unless the runs have at least `least_shared` bytes in common.
    pub fn new(program: &'a Program, runs: &[&'a [usize]], least_shared: usize) -> Option<Self> {
        let first = *runs.first().filter(|first| !first.is_empty())?;
        let mut twins = Self { program, first, differences: Vec::new(), places: Vec::new() };
        let are_alike = twins.compare_runs(runs) && twins.differences.len() <= MOST_DIFFERENCES;
        let size = |run: &[usize]| program.text(program.range(run)).len();
        let differing: usize = twins.places.iter().map(|(node, _)| size(node)).sum();
        (are_alike && size(first) >= differing + least_shared).then_some(twins)
    }

    fn compare_runs(&mut self, runs: &[&[usize]]) -> bool {
        let column = |at: usize| runs.iter().map(|run| run[at]).collect();
        runs.iter().all(|run| run.len() == runs[0].len())
            && (0..runs[0].len()).all(|at| self.compare(column(at)))
    }

    /// Differences are taken as deep in the tree as they can be.
    fn compare(&mut self, column: Vec<usize>) -> bool {
        let nodes = &self.program.nodes;
        let (all, first) = (|| column.iter().map(|&node| &nodes[node]), &nodes[column[0]]);
        if all().all(|node| node.content == first.content) {
            return true;
        }
        let (differences, places) = (self.differences.len(), self.places.len());
        let children = Vec::from_iter(all().map(|node| &node.children[..]));
        if !first.children.is_empty()
            && all().all(|node| node.kind == first.kind)
            && self.compare_runs(&children)
        {
            return true;
        }
        self.differences.truncate(differences);
        self.places.truncate(places);
        if !all().all(|node| node.is_read()) {
            return false;
        }
        let is_same = |known: &Vec<usize>| {
            known.iter().zip(all()).all(|(&one, other)| nodes[one].content == other.content)
        };
        let number = self.differences.iter().position(is_same).unwrap_or(self.differences.len());
        self.places.push(([column[0]], number));
        self.differences.extend((number == self.differences.len()).then_some(column));
        true
    }

    /// What the twins have in common, with one of `fillings` for each difference.
    pub fn shared(&self, fillings: &[Phrase]) -> Phrase {
        let changes =
            self.places.iter().map(|(node, number)| (&node[..], fillings[*number].clone()));
        self.program.rewritten(self.first, changes.collect())
    }
}
