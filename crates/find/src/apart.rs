//! What a hole must do to keep the classes apart, which the needs of single rows cannot say.

use super::hole::Step;
use super::invert::CLEAR;
use super::memo::Memo;
use super::need::{Need, PERIOD, Residues};
use super::operation::{Bitwise, Operation};
use super::problem::Problem;
use super::table::GUIDES;

#[derive(Clone, Copy)]
pub struct Apart {
    /// The pairs of rows that must differ, and that nothing else in the expression tells apart.
    pub pairs: u64,
    /// Whether the rest of the expression is the same function of the hole on every row.
    pub is_uniform: bool,
    /// If it is, and only the hole's remainder by some number matters, that number.
    pub period: Option<i64>,
}

impl Apart {
    pub fn root(problem: &Problem) -> Self {
        // Without classes, the needs do this work better.
        let count = if problem.table.classes > 1 { problem.table.pairs.len() } else { 0 };
        let pairs = !u64::MAX.unbounded_shl(count as u32);
        Self { pairs, is_uniform: pairs != 0, period: None }
    }

    /// The same for the hole that the step leaves.
    pub fn below(self, step: &Step, problem: &Problem) -> Self {
        use Operation::*;
        let is_same = |values: &[i64]| values.iter().all(|value| *value == values[0]);
        if !self.is_uniform || !step.values.into_iter().all(is_same) {
            let merges =
                |pairs, values| if pairs == 0 { 0 } else { pairs & problem.table.merges(values) };
            let pairs = step.values[..step.arity - 1].iter().copied().fold(self.pairs, merges);
            return Self { pairs, is_uniform: false, period: None };
        }
        let known = step.values[0][0];
        let is_plain = problem.grammar.integers.bitwise != Bitwise::Wrapping;
        let binary = self.period.filter(|period| period.count_ones() == 1);
        let period = match (step.operation, step.at) {
            (FloorRemainder, 0) => Some(known.abs()),
            (BitAnd, _) if (0..PERIOD).contains(&known) => Some(1 << (64 - known.leading_zeros())),
            (Identity | Negate | Decrement | Add | Subtract | Multiply, _) | (Power, 0) => {
                self.period
            }
            (Complement, _) | (ShiftLeft, 0) if is_plain => self.period,
            (Complement | BitAnd | BitOr | BitXor, _) | (ShiftLeft, 0) => binary,
            (FloorDivide, 0) => self.period.map(|period| period.saturating_mul(known.abs())),
            (ShiftRight, 0) if (0..8).contains(&known) => {
                if is_plain { self.period } else { binary }.map(|period| period << known)
            }
            _ => None,
        };
        Self { period: period.filter(|period| (1..=PERIOD).contains(period)), ..self }
    }

    /// False if the step's results, which must meet the needs at `depth`, are too few for the classes.
    pub fn has_room(self, step: &Step, problem: &Problem, memo: &Memo, depth: usize) -> bool {
        if !self.is_uniform {
            return true;
        }
        let (mut sets, mut count) = ([0u128; GUIDES], 0);
        let (mut asked, mut answer) = (None, None);
        for &row in &problem.table.leaders {
            let (known, key) = (step.values[0][row], memo.stack[depth][row]);
            if asked.replace((known, key)) != Some((known, key)) {
                answer = results(step, known, &memo.need(key));
            }
            if let Some(set) = answer {
                sets[count] = set;
                count += 1;
            }
        }
        // Any number of classes need as many values between them. The poorest are the likeliest
        // to fall short.
        sets[..count].sort_unstable_by_key(|set| set.count_ones());
        let mut all = 0;
        sets[..count].iter().zip(1..).all(|(set, classes)| {
            all |= set;
            all.count_ones() >= classes
        })
    }
}

/// The results that a step may have on a row, if all are from -64 to 63.
fn results(step: &Step, known: i64, need: &Need) -> Option<u128> {
    use Operation::*;
    const FIRST: i64 = -PERIOD / 2;
    let size = known.abs();
    let (least, most) = match (step.operation, step.at) {
        (FloorRemainder, 0) => ((known + 1).min(0), (known - 1).max(0)),
        (TruncatedRemainder, 0) => (1 - size, size - 1),
        (TruncatedRemainder, _) | (ShiftRight, 1) if size <= i32::MAX.into() => {
            (known.min(0), known.max(0))
        }
        (FloorRemainder, _) if known >= 0 => (i64::MIN, known),
        (FloorDivide | TruncatedDivide | ExactDivide, 1) => (-size, size),
        (BitAnd, _) if (0..=i32::MAX.into()).contains(&known) => (0, known),
        (operation, _) => operation.few_results().unwrap_or((i64::MIN, i64::MAX)),
    };
    let spans = need.spans.within(least, most);
    let (least, most) = spans.hull().unwrap_or((0, 0));
    if least < FIRST || most >= -FIRST {
        return None;
    }
    let set = Need { spans, ..*need }.window(FIRST);
    let bits = CLEAR[..6].iter().enumerate().map(|(bit, &clear)| (known >> bit & 1 == 1, clear));
    Some(match step.operation {
        BitAnd => bits.filter(|(is_set, _)| !is_set).fold(set, |set, (_, clear)| set & clear),
        BitOr => bits.filter(|(is_set, _)| *is_set).fold(set, |set, (_, clear)| set & !clear),
        Multiply if (2..=PERIOD).contains(&size) => set & Residues::new(size, 1).window(FIRST),
        _ => set,
    })
}
