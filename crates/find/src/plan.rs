//! The ways to split a hole, which depend only on its slot and its length.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::bank::{self, Bank};
use super::grammar::{Form, Grammar};
use super::level::{Group, Id};
use super::operation::Operation;
use super::shape::{Slot, mark};
use super::table::GUIDES;

pub struct Plans<'a> {
    grammar: &'a Grammar<'a>,
    bank: &'a Bank,
    known: BTreeMap<(usize, Slot), Rc<[Plan<'a>]>>,
    /// Whether a split was left out, as it has two operands too long for the bank.
    pub is_partial: bool,
}

pub struct Plan<'a> {
    pub form: usize,
    pub splits: Vec<Split<'a>>,
}

pub struct Split<'a> {
    /// Which operand is the new hole, and what it must be.
    pub at: usize,
    pub length: usize,
    pub slot: Slot,
    /// The stored expressions that may fill it, unless it is too long.
    pub groups: Option<Vec<&'a Group>>,
    /// How many rows' needs are worth working out before anything else is done.
    pub first_rows: usize,
    pub operands: Vec<Operand<'a>>,
}

pub struct Operand<'a> {
    pub length: usize,
    pub slot: Slot,
    pub groups: Vec<&'a Group>,
}

impl Operand<'_> {
    pub fn ids(&self, bank: &Bank) -> impl Iterator<Item = Id> {
        let shapes = &bank.levels[self.length].shapes;
        let indexes = self.groups.iter().flat_map(|group| group.range());
        indexes
            .filter(|&index| self.slot.takes(shapes[index]))
            .map(|index| Id::new(self.length, index))
    }
}

fn count(groups: &[&Group]) -> usize {
    groups.iter().map(|group| group.range().len()).sum()
}

impl<'a> Plans<'a> {
    pub fn new(grammar: &'a Grammar, bank: &'a Bank) -> Self {
        Self { grammar, bank, known: BTreeMap::new(), is_partial: false }
    }

    pub fn get(&mut self, slot: Slot, length: usize) -> Rc<[Plan<'a>]> {
        if let Some(plans) = self.known.get(&(length, slot)) {
            return plans.clone();
        }
        let forms = self.grammar.forms.iter().enumerate();
        let plans: Rc<[Plan]> = forms
            .filter(|(_, form)| slot.takes(form.shape))
            .map(|(index, _)| Plan { form: index, splits: self.splits(index, slot, length) })
            .filter(|plan| !plan.splits.is_empty())
            .collect();
        self.known.insert((length, slot), plans.clone());
        plans
    }

    fn splits(&mut self, index: usize, whole: Slot, length: usize) -> Vec<Split<'a>> {
        let form = &self.grammar.forms[index];
        let arity = form.slots.len();
        // Brackets that precedence does not ask for cost no less than any spaces that they save.
        if form.operation == Operation::Identity && whole.least == 0 {
            return Vec::new();
        }
        let mut splits = Vec::new();
        for lengths in bank::splits(length.saturating_sub(form.length), arity) {
            if self.bank.slice(length).is_some_and(|slice| slice.splits.contains(&(index, lengths)))
            {
                continue;
            }
            let mut slots: Vec<Slot> = (0..arity).map(|at| form.slot(at, whole)).collect();
            if form.operation == Operation::Identity {
                slots[0].most = whole.least - 1;
            }
            // Of an expression and its mirror image, only that with the longer start is tried.
            let last = arity - 1;
            if form.has_mirror && whole.forbidden & mark::EDGES == 0 && lengths[0] < lengths[last] {
                if slots[0].least == slots[last].least {
                    continue;
                } else if slots[0].least < slots[last].least {
                    slots[0].most = slots[last].least - 1;
                }
            }
            let stored = |at: usize| self.groups(slots[at], lengths[at]);
            let size = |&at: &usize| stored(at).map_or(usize::MAX, |groups| count(&groups));
            let at = (0..arity).rev().max_by_key(size).unwrap_or(0);
            if (0..arity).any(|other| other != at && stored(other).is_none()) {
                self.is_partial = true;
                continue;
            }
            // Whether the hole may be a constant depends on which other operands are.
            for constants in (0..1 << arity).filter(|constants| constants >> at & 1 == 0) {
                let constants = [0, 1, 2].map(|place| constants >> place & 1 == 1);
                splits.extend(self.split(form, whole, (at, lengths, &slots), constants));
            }
        }
        splits
    }

    fn groups(&self, slot: Slot, length: usize) -> Option<Vec<&'a Group>> {
        Some(self.bank.levels.get(length)?.groups_for(slot).collect())
    }

    fn split(
        &self,
        form: &Form,
        whole: Slot,
        (at, lengths, slots): (usize, [usize; 3], &[Slot]),
        mut constants: [bool; 3],
    ) -> Option<Split<'a>> {
        if form.operation.is_pointless(constants) {
            return None;
        }
        let operand = |at: usize| {
            let mut groups = self.groups(slots[at], lengths[at])?;
            groups.retain(|group| (group.shape.marks & mark::CONSTANT != 0) == constants[at]);
            (!groups.is_empty()).then_some(Operand { length: lengths[at], slot: slots[at], groups })
        };
        let operands =
            (0..slots.len()).filter(|&other| other != at).map(operand).collect::<Option<_>>()?;
        constants[at] = true;
        let is_constant = !constants[..slots.len()].contains(&false);
        let needs_variable = form.operation.is_pointless(constants)
            || is_constant && whole.forbidden & mark::CONSTANT != 0;
        let slot = slots[at].without(if needs_variable { mark::CONSTANT } else { 0 });
        // Constants cannot tell apart the rows that the hole merges.
        let slot = slot.without(if is_constant { whole.forbidden & mark::MERGES } else { 0 });
        let groups = self.groups(slot, lengths[at]);
        let first_rows = match groups.as_deref().map_or(usize::MAX, count) {
            0 => return None,
            1..3 => 0,
            3..512 => 2,
            512..8192 => 4,
            _ => GUIDES,
        };
        Some(Split { at, length: lengths[at], slot, groups, first_rows, operands })
    }
}
