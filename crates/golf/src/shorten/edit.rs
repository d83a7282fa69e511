//! Changes to a text: how they are made, told apart, and carried over to another text.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// How many bytes on each side of a change belong to its [`Edit::key`].
const CONTEXT: usize = 4;

const DIFF_TIME: std::time::Duration = std::time::Duration::from_millis(200);

/// The same in every run.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// New bytes in place of a range of old ones.
pub type Splice = (Range<usize>, Vec<u8>);

/// Splices in the order of the text. None overlaps another.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edit(Vec<Splice>);

impl Edit {
    /// Of two splices that overlap, the one that starts first is kept.
    pub fn new(splices: impl IntoIterator<Item = Splice>) -> Self {
        let mut splices: Vec<Splice> = splices.into_iter().collect();
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        splices.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        Self(splices)
    }

    pub fn replace(range: Range<usize>, text: impl Into<Vec<u8>>) -> Self {
        Self(vec![(range, text.into())])
    }

    /// What turns `old` into `new`.
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        let deadline = std::time::Instant::now() + DIFF_TIME;
        let changes = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
        let changes = changes.iter().filter(|change| change.tag() != DiffTag::Equal);
        // The place of an insertion is taken from the lengths, which are always exact.
        let (mut splices, mut growth) = (Vec::new(), 0isize);
        for change in changes {
            let (gone, added) = (change.old_range(), change.new_range());
            let start = if gone.is_empty() {
                added.start.saturating_add_signed(-growth)
            } else {
                gone.start
            };
            growth += added.len() as isize - gone.len() as isize;
            splices.push((start..start + gone.len(), new[added].to_vec()));
        }
        Self::new(splices)
    }

    /// The same edit, less what each splice leaves as it is at its ends.
    pub fn trimmed(mut self, text: &[u8]) -> Self {
        for (range, new) in &mut self.0 {
            let old = &text[range.clone()];
            let head = old.iter().zip(&*new).take_while(|(a, b)| a == b).count();
            let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
            let tail = tails.take_while(|(a, b)| a == b).count();
            (*range, *new) =
                (range.start + head..range.end - tail, new[head..new.len() - tail].into());
        }
        self
    }

    pub fn splices(&self) -> &[Splice] {
        &self.0
    }

    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        let (mut result, mut done) = (Vec::with_capacity(text.len()), 0);
        for (range, new) in &self.0 {
            result.extend(&text[done..range.start]);
            result.extend(new);
            done = range.end;
        }
        result.extend(&text[done..]);
        result
    }

    pub fn growth(&self) -> isize {
        self.0.iter().map(|(range, new)| new.len() as isize - range.len() as isize).sum()
    }

    /// The same for as long as the text right around the change is, wherever that has moved.
    pub fn key(&self, text: &[u8]) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (range, new) in &self.0 {
            let before = &text[range.start.saturating_sub(CONTEXT)..range.start];
            (before, &text[range.start..text.len().min(range.end + CONTEXT)], new)
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    /// This edit for the text that `other` makes of the same one, less what `other` touches.
    pub fn after(&self, other: &Self) -> Self {
        Self::new(self.0.iter().filter_map(|(range, new)| {
            let mut shift = 0;
            for (theirs, text) in &other.0 {
                if theirs.end <= range.start {
                    shift += text.len() as isize - theirs.len() as isize;
                } else if theirs.start < range.end {
                    return None;
                }
            }
            let start = range.start.checked_add_signed(shift)?;
            Some((start..start + range.len(), new.clone()))
        }))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_edit_is_carried_past_another() {
        let (base, ours) = (b"a=1;b=22;c=333", b"a=1000;b=22;c=333");
        let edit = Edit::between(base, b"a=1;b=22;c=3").after(&Edit::between(base, ours));
        assert_eq!(edit.apply(ours), b"a=1000;b=22;c=3");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn a_difference_rebuilds_the_new_text(a in "[abc]{0,12}", b in "[abc]{0,12}", c in "[abc]{0,12}") {
            let [a, b, c] = [&a, &b, &c].map(|text| text.as_bytes());
            prop_assert_eq!(Edit::between(a, b).apply(a), b);
            let carried = Edit::between(a, b).after(&Edit::between(a, c));
            prop_assert!(carried.splices().iter().all(|(range, _)| range.end <= c.len()));
        }
    }
}
