//! Numbers the needs, and remembers which need each inversion gave.
//!
//! The same few thousand needs come up millions of times, so most steps down are one look in a
//! cache. Each thread has a memo of its own.

use super::bank::Bank;
use super::hole::Step;
use super::invert::{invert, invert_single};
use super::level::{Filter, Id};
use super::need::Need;
use super::operation::Integers;
use super::simd;
use super::table::GUIDES;

/// A need: a small value itself, or the number of a stored need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u32);

pub struct Memo {
    integers: Integers,
    /// For each depth of the search, the key of each guide row.
    pub stack: Vec<[Key; GUIDES]>,
    /// Each with the place of its filter, from 1, once that has been asked for.
    needs: Vec<(Need, u32)>,
    filters: Vec<Filter>,
    /// By a need's hash, more bits of the hash and the number of the last need that had it.
    numbers: Vec<(u16, u16)>,
    /// How often the numbers have been given out anew.
    era: usize,
    /// By its hash, a question and the key that answers it.
    answers: Vec<(u64, u32)>,
    /// By its hash, a question about 32 constants, those that were tried, and those that failed.
    failures: Vec<(u64, u32, u32)>,
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

impl Key {
    pub const NONE: Self = Self(0);
    const SINGLE: u32 = 1 << 31;

    #[inline(always)]
    fn only(value: i64) -> Option<Self> {
        (value.unsigned_abs() >> 30 == 0).then_some(Self(value as u32 | Self::SINGLE))
    }

    #[inline(always)]
    pub fn single(self) -> Option<i64> {
        (self.0 & Self::SINGLE != 0).then_some(((self.0 << 1) as i32 >> 1).into())
    }
}

impl Memo {
    /// The bytes that a memo takes for each answer that it can hold.
    pub const BYTES_EACH: usize = 24 + size_of::<(Need, u32, Filter)>() / 4;

    /// `size` is a power of two, up to 2^18. `needs` are those of the root.
    pub fn new(integers: Integers, size: usize, depth: usize, needs: &[Need]) -> Self {
        let mut memo = Self {
            integers,
            stack: vec![[Key::NONE; GUIDES]; depth + 1],
            needs: Vec::with_capacity(size / 4),
            filters: Vec::with_capacity(size / 4),
            numbers: vec![(0, 0); size],
            era: 0,
            answers: vec![(0, 0); size],
            failures: vec![(0, 0, 0); size / 4],
        };
        memo.needs.push((Need::NONE, 0));
        for (row, need) in needs.iter().enumerate() {
            memo.stack[0][row] = memo.key(need);
        }
        memo
    }

    pub fn size(&self) -> usize {
        self.answers.len()
    }

    #[inline(always)]
    pub fn need(&self, key: Key) -> Need {
        key.single().map_or_else(|| self.needs[key.0 as usize].0, Need::only)
    }

    #[inline(always)]
    pub fn filter(&mut self, key: Key) -> Filter {
        if let Some(value) = key.single() {
            return Filter::only(value);
        }
        let (need, place) = &mut self.needs[key.0 as usize];
        if *place == 0 {
            self.filters.push(Filter::new(need));
            *place = self.filters.len() as u32;
        }
        self.filters[*place as usize - 1]
    }

    /// Works out a row's key at `depth` from the one above it, and stores it.
    #[inline(always)]
    pub fn step(&mut self, depth: usize, row: usize, step: &Step) -> Key {
        let above = self.stack[depth - 1][row];
        let [first, second] = [step.values[0][row], step.values[1][row]];
        let quick = above.single().and_then(|value| {
            let operand = invert_single(self.integers, step.operation, step.at, first, value)?;
            operand.map_or(Some(Key::NONE), Key::only)
        });
        let key = match quick {
            Some(key) => key,
            None => {
                // The missing operands are 0, so one operand has the bits of both.
                let (width, operands) = match step.arity {
                    3 => (10, first << 11 | second & 0x7ff),
                    _ => (21, first),
                };
                let fits = (first.unsigned_abs() | second.unsigned_abs()) >> width == 0;
                let question =
                    u64::from(above.0) << 32 | (operands as u64 & 0x3f_ffff) << 10 | step.number;
                let place = (question.wrapping_mul(ODD) >> 40) as usize & (self.answers.len() - 1);
                match self.answers[place] {
                    (asked, answer) if asked == question && fits => Key(answer),
                    _ => self.work_out(above, step, row, fits.then_some((place, question))),
                }
            }
        };
        self.stack[depth][row] = key;
        key
    }

    /// Of the 32 constants from `first` on, drops from `alive` those with which the step leaves a
    /// row nothing. Most holes have had each of their needs put to these constants before.
    #[inline(always)]
    pub fn viable<'a>(
        &mut self,
        depth: usize,
        rows: usize,
        mut step: Step<'a>,
        (bank, first): (&'a Bank, Id),
        mut alive: u32,
    ) -> u32 {
        if first.index() >> 17 != 0 {
            return alive;
        }
        let about = ((first.length() << 17 | first.index()) as u64) << 10 | step.number;
        for row in 0..rows {
            let question = u64::from(self.stack[depth - 1][row].0) << 32 | about;
            let place = (question.wrapping_mul(ODD) >> 40) as usize & (self.failures.len() - 1);
            let (asked, tried, failed) = self.failures[place];
            let (tried, mut failed) = if asked == question { (tried, failed) } else { (0, 0) };
            if alive & !tried != 0 {
                let era = self.era;
                for at in simd::ones((alive & !tried).into()) {
                    step.fix(0, Id::new(first.length(), first.index() + at), bank);
                    failed |= u32::from(self.step(depth, row, &step) == Key::NONE) << at;
                }
                if era == self.era {
                    self.failures[place] = (question, tried | alive, failed);
                }
            }
            alive &= !failed;
            if alive == 0 {
                break;
            }
        }
        alive
    }

    #[inline(never)]
    fn work_out(&mut self, above: Key, step: &Step, row: usize, note: Option<(usize, u64)>) -> Key {
        let need = invert(
            self.integers,
            step.operation,
            step.at,
            step.operands(row, 0),
            &self.need(above),
        );
        if self.needs.len() >= self.numbers.len() / 4 {
            self.forget();
            return self.key(&need);
        }
        let key = self.key(&need);
        if let Some((place, question)) = note {
            self.answers[place] = (question, key.0);
        }
        key
    }

    #[inline(always)]
    fn key(&mut self, need: &Need) -> Key {
        if need.is_empty() {
            return Key::NONE;
        }
        need.single().and_then(Key::only).unwrap_or_else(|| {
            let mix = |hash: u64, word: i64| (hash.rotate_left(23) ^ word as u64).wrapping_mul(ODD);
            let bits = need.residues.bits;
            let hash = mix(mix(need.residues.period.into(), bits as i64), (bits >> 64) as i64);
            let hash =
                need.spans.all().iter().fold(hash, |hash, span| mix(mix(hash, span.0), span.1));
            let place = (hash >> 40) as usize & (self.numbers.len() - 1);
            let ((held, number), tag) = (&mut self.numbers[place], (hash >> 24) as u16);
            if *held != tag || self.needs[usize::from(*number)].0 != *need {
                (*held, *number) = (tag, self.needs.len() as u16);
                self.needs.push((*need, 0));
            }
            Key((*number).into())
        })
    }

    /// Makes room by dropping all needs but those on the stack.
    fn forget(&mut self) {
        let kept: Vec<Need> = self.stack.as_flattened().iter().map(|&key| self.need(key)).collect();
        self.needs.truncate(1);
        self.needs[0].1 = 0;
        self.filters.clear();
        self.numbers.fill((0, 0));
        self.answers.fill((0, 0));
        self.failures.fill((0, 0, 0));
        self.era += 1;
        for (index, need) in kept.iter().enumerate() {
            self.stack[index / GUIDES][index % GUIDES] = self.key(need);
        }
    }
}
