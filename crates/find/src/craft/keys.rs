//! Keys: expressions that tell apart the rows with different goals, and so may index something.
//!
//! They are short stored expressions, and chains of remainders such as `n%83%17`, which bring
//! large inputs down to a small range and sometimes all the way to the goal.

use super::endings::{Endings, Wrap, digits};
use super::term::{Term, TermBuilder};
use crate::level::{Id, Recipe};
use crate::need::modulo;
use crate::operation::Operation;
use crate::shape::{Slot, mark};
use crate::syntax::Type;

/// The widest range of a chain that is kept as a key.
const WIDEST: i64 = 4096;
const LONGEST_CHAIN: usize = 3;

/// Notes which label has which value, in a table that is never cleared.
struct Claims<'a> {
    labels: &'a [Option<usize>],
    slots: Vec<(u32, i64, usize)>,
    round: u32,
}

impl Claims<'_> {
    /// How many rows go by before two with different labels have the same value.
    fn clash(&mut self, value: impl Fn(usize) -> i64) -> Option<usize> {
        self.round += 1;
        let size = self.slots.len();
        self.labels.iter().enumerate().position(|(row, label)| {
            let Some(label) = *label else { return false };
            let value = value(row);
            let mut at = ((value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
            loop {
                match &mut self.slots[at & (size - 1)] {
                    slot if slot.0 != self.round => break *slot = (self.round, value, label),
                    slot if slot.1 == value => return slot.2 != label,
                    _ => at += 1,
                }
            }
            false
        })
    }
}

/// Keys, the shortest first, with half of the effort for each kind.
pub fn collect(builder: &mut TermBuilder, endings: &Endings) -> Vec<Term> {
    let slots = vec![(0, 0, 0); (4 * endings.labels.len()).next_power_of_two()];
    let mut claims = Claims { labels: &endings.labels, slots, round: 0 };
    let effort = builder.effort;
    let mut keys = stored(builder, &mut claims, effort / 2);
    let variables =
        (0..builder.problem.grammar.variables.len()).map(|index| builder.variable(index));
    let plain: Vec<Term> = variables.chain(combined(builder)).collect();
    let from_zero = plain.iter().filter_map(|key| {
        Wrap::line(1, -*key.values.iter().min().filter(|&&least| least != 0)?)
            .term(builder, key.clone())
    });
    let extra = from_zero.chain(combined(builder));
    keys.extend(extra.filter(|key| claims.clash(|row| key.values[row]).is_none()));
    keys.sort_by_key(|key| key.text.len());

    let mut chains = Chains { claims, endings, narrowest: [WIDEST; 32], found: Vec::new() };
    let seeds = keys.len().min(1 + effort.isqrt() / 64);
    for seed in &keys[..seeds] {
        for depth in 1..=LONGEST_CHAIN {
            builder.effort = effort / (2 * LONGEST_CHAIN * seeds);
            chains.extend(builder, seed, &seed.values, &mut Vec::new(), depth);
        }
    }
    keys.extend(chains.found);
    keys.sort_by_key(|key| key.text.len());
    keys
}

fn stored(builder: &TermBuilder, claims: &mut Claims, effort: usize) -> Vec<Term> {
    use Operation::*;
    let (bank, grammar) = (builder.bank, builder.problem.grammar);
    let slot = Slot::new(0, Type::Integer).without(mark::CONSTANT);
    // The others may give a boolean, which not every language takes as an index.
    let is_number = |recipe| match recipe {
        Recipe::Form(form, _) => {
            let operation = grammar.forms[usize::from(form)].operation;
            operation.few_results().is_none()
                && !matches!(operation, Identity | OrElse | AndThen | IfThenElse | ThenIfElse)
        }
        _ => true,
    };
    let levels = bank.levels.iter().enumerate().take(builder.room.saturating_sub(3)).skip(1);
    let ids = levels.flat_map(|(length, level)| {
        let numbers = level.fitting(slot).filter(|&index| is_number(level.recipes[index]));
        numbers.map(move |index| Id::new(length, index))
    });
    let rows = claims.labels.len();
    ids.take(4 + effort / 8)
        .filter(|&id| claims.clash(|row| bank.values(id)[row]).is_none())
        .take((4 + effort / 64).min((1 << 20) / (rows + 16)))
        .map(|id| builder.stored(id))
        .collect()
}

/// Several variables as the digits of one number.
fn combined(builder: &TermBuilder) -> Option<Term> {
    let count = builder.problem.grammar.variables.len();
    (1..count)
        .try_fold(builder.variable(0), |high, index| {
            let low = builder.variable(index);
            let base =
                low.values.iter().max()?.checked_sub(*low.values.iter().min()?)?.checked_add(1)?;
            builder.join(Operation::Add, &[&builder.with(&high, Operation::Multiply, base)?, &low])
        })
        .filter(|_| count > 1)
}

struct Chains<'a> {
    claims: Claims<'a>,
    endings: &'a Endings,
    /// For each length, the least range of a chain that is no longer.
    narrowest: [i64; 32],
    found: Vec<Term>,
}

impl Chains<'_> {
    /// Tries `depth` more remainders after those of `moduli`, which gave `values`.
    fn extend(
        &mut self,
        builder: &mut TermBuilder,
        seed: &Term,
        values: &[i64],
        moduli: &mut Vec<i64>,
        depth: usize,
    ) {
        let length =
            seed.text.len() + moduli.iter().map(|&modulus| 1 + digits(modulus)).sum::<usize>();
        let greatest = values.iter().map(|value| value.saturating_abs()).max().unwrap_or(0);
        let most = greatest.min(builder.problem.grammar.max_literal.unwrap_or(i64::MAX));
        for modulus in self.endings.goals() as i64..=most {
            let length = length + 1 + digits(modulus);
            let clash = self.claims.clash(|row| modulo(values[row], modulus));
            if length > builder.room || !builder.spend(2 + clash.unwrap_or(2 * values.len())) {
                return;
            }
            if clash.is_some() {
                continue;
            }
            let rests: Vec<i64> = values.iter().map(|&value| modulo(value, modulus)).collect();
            moduli.push(modulus);
            if depth > 1 {
                self.extend(builder, seed, &rests, moduli, depth - 1);
            } else {
                self.consider(builder, seed, &rests, moduli, length);
            }
            moduli.pop();
        }
    }

    fn consider(
        &mut self,
        builder: &mut TermBuilder,
        seed: &Term,
        rests: &[i64],
        moduli: &[i64],
        length: usize,
    ) {
        let term = |builder: &TermBuilder| {
            let remainder =
                builder.first_of([Operation::FloorRemainder, Operation::TruncatedRemainder])?;
            moduli
                .iter()
                .try_fold(seed.clone(), |term, &modulus| builder.with(&term, remainder, modulus))
        };
        if builder.problem.table.accepts(&mut Vec::new(), |row| Some(rests[row])) {
            builder.offer(term(builder));
        }
        for ending in &self.endings.all {
            if rests.iter().zip(&ending.rests).all(|(&rest, allowed)| allowed.contains(rest)) {
                builder.offer(term(builder).and_then(|inner| ending.wrap.term(builder, inner)));
            }
        }
        let range = rests.iter().max().map_or(0, |most| most + 1);
        // Where remainders keep their sign, the chain may have other values than these.
        if self.narrowest.get(length).is_some_and(|&narrowest| range < narrowest)
            && let Some(term) = term(builder).filter(|term| term.values == rests)
        {
            self.narrowest[length..]
                .iter_mut()
                .for_each(|narrowest| *narrowest = range.min(*narrowest));
            self.found.push(term);
        }
    }
}
