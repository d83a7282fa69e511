//! Pieces of code that are the same but for a few expressions.

use super::outline::{Outline, Phrase, Role};
use super::template::{rebuild, splice};

const MOST_DIFFERENCES: usize = 3;
/// Twins with less than this many bytes in common are not worth merging.
const LEAST_SHARED: usize = 4;

pub struct Twins<'a> {
    source: &'a Outline,
    first: &'a [usize],
    /// Each distinct difference, as what each twin has there.
    pub differences: Vec<Vec<usize>>,
    /// The parts of the first twin that differ, each with the number of its difference.
    places: Vec<(usize, usize)>,
}

impl<'a> Twins<'a> {
    pub fn new(source: &'a Outline, runs: &[&'a [usize]]) -> Option<Self> {
        let first = *runs.first().filter(|first| !first.is_empty())?;
        let mut twins = Self { source, first, differences: Vec::new(), places: Vec::new() };
        let are_alike = twins.compare_runs(runs) && twins.differences.len() <= MOST_DIFFERENCES;
        let differing: usize = twins.places.iter().map(|it| source.parts[it.0].outer.len()).sum();
        (are_alike && source.range(first).len() >= differing + LEAST_SHARED).then_some(twins)
    }

    fn compare_runs(&mut self, runs: &[&[usize]]) -> bool {
        let column = |at: usize| runs.iter().map(|run| run[at]).collect();
        runs.iter().all(|run| run.len() == runs[0].len())
            && (0..runs[0].len()).all(|at| self.compare(column(at)))
    }

    /// Differences are taken as deep in the tree as they can be.
    fn compare(&mut self, parts: Vec<usize>) -> bool {
        let source = self.source;
        let (all, first) = (|| parts.iter().map(|&it| &source.parts[it]), &source.parts[parts[0]]);
        if all().all(|it| it.content == first.content) {
            return true;
        }
        let before = (self.differences.len(), self.places.len());
        let children: Vec<_> = all().map(|it| &it.children[..]).collect();
        if !first.children.is_empty()
            && all().all(|it| it.kind == first.kind)
            && self.compare_runs(&children)
        {
            return true;
        }
        self.differences.truncate(before.0);
        self.places.truncate(before.1);
        if !all().all(|it| it.role == Role::Value && !it.is_target) {
            return false;
        }
        let is_same = |known: &Vec<usize>| {
            known.iter().zip(all()).all(|(&one, other)| source.parts[one].content == other.content)
        };
        let number = self.differences.iter().position(is_same).unwrap_or(self.differences.len());
        self.places.push((parts[0], number));
        self.differences.extend((number == self.differences.len()).then_some(parts));
        true
    }

    /// What the twins have in common, with one of `fillings` for each difference.
    pub fn shared(&self, fillings: &[Phrase]) -> Option<Phrase> {
        match self.first {
            &[only] => self.part(only, fillings),
            run => splice(self.source, self.source.range(run), run, |it| self.part(it, fillings))
                .map(Phrase::atom),
        }
    }

    fn part(&self, part: usize, fillings: &[Phrase]) -> Option<Phrase> {
        match self.places.iter().find(|it| it.0 == part) {
            Some(&(_, number)) => fillings.get(number).cloned(),
            None => rebuild(self.source, part, |child| self.part(child, fillings)),
        }
    }
}
