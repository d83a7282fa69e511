//! Lists expressions, the lightest first, for a caller who can only tell a right one by trying it.
//!
//! An expression weighs the sum of its pieces. On the [`Scale::Bits`], a piece that is half as
//! common in golfed code weighs one more, so `i%9` comes long before `7^i`.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use anyhow::Result;

use super::grammar::{Form, Grammar, Limits};
use super::operation::{Comparison, Operation};
use super::shape::{Shape, mark};
use super::syntax::Syntax;

/// Only so many of the first expressions are operands, and later ones are compared with so many.
const MOST_OPERANDS: usize = 100_000;
const MOST_SEEN: usize = 500_000;
const HEAVIEST: usize = 48;
const LITERALS: Range<i64> = 0..1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Bytes,
    Bits,
}

/// Code that needs no brackets, with its value on each row.
pub struct Atom<'a> {
    pub text: &'a str,
    pub bits: usize,
    pub values: Vec<i64>,
}

/// Where the expressions are to stand.
pub struct Place<'a> {
    pub syntax: &'a Syntax,
    pub atoms: Vec<Atom<'a>>,
    pub rows: usize,
    /// Before it, and after it.
    pub has_word_beside: [bool; 2],
}

#[derive(Clone, Copy)]
enum Origin {
    Leaf(usize),
    Form(usize, [usize; 3]),
}

#[derive(Clone, Copy)]
struct Term {
    origin: Origin,
    shape: Shape,
    length: usize,
}

/// An expression, as the caller sees it.
pub struct Listed<'a> {
    operands: &'a Operands<'a>,
    term: Term,
    pub weight: usize,
    pub values: &'a [i64],
}

struct Operands<'a> {
    grammar: &'a Grammar<'a>,
    leaves: Vec<String>,
    terms: Vec<Term>,
    /// Those of each term in turn.
    values: Vec<i64>,
    /// The terms of each weight.
    levels: Vec<Range<usize>>,
}

struct Listing<'a> {
    operands: Operands<'a>,
    /// The shape and length of the expressions so far, by a hash of their values.
    seen: HashMap<u64, Vec<(Shape, usize)>>,
    /// The marks of the ends at which an expression may need a space.
    edges: u16,
    /// How many more expressions may be worked out.
    effort: usize,
    /// The values of the expression at hand.
    values: Vec<i64>,
    visit: &'a mut dyn FnMut(Listed) -> ControlFlow<()>,
}

impl Scale {
    pub fn of_literal(self, value: i64) -> usize {
        match (self, value) {
            (Self::Bytes, _) => value.to_string().len(),
            (_, ..0) => 3 + self.of_literal(-value),
            (_, 1) => 2,
            (_, 0 | 2 | 3) => 3,
            (_, 4 | 5 | 8 | 9) => 4,
            (_, 6 | 7) => 5,
            (_, 10..=16 | 99) => 8,
            (_, 17..=32) => 9,
            (_, 33..=98 | 100 | 127 | 128 | 255 | 256 | 511 | 512 | 999) => 11,
            _ => 15,
        }
    }

    fn of_form(self, form: &Form) -> usize {
        use Operation::*;
        let spaces = form.pieces.concat().matches(' ').count();
        let bits = match form.operation {
            Add | Subtract => 2,
            Multiply | FloorRemainder | TruncatedRemainder | Negate | Identity => 3,
            FloorDivide | TruncatedDivide | ExactDivide | BitAnd | BitOr | BitXor | Complement => 4,
            ShiftRight | Compare(Comparison::Less | Comparison::Greater | Comparison::Equal) => 5,
            ShiftLeft | Power | OrElse | IsZero => 6,
            IfThenElse | AndThen | Either | Both | Bit => 7,
            ThenIfElse | Chain(..) => 12,
            _ => 8,
        };
        if self == Self::Bytes { form.length } else { bits + spaces }
    }
}

impl Listed<'_> {
    pub fn length(&self) -> usize {
        self.term.length
    }

    pub fn text(&self) -> String {
        self.operands.text(self.term)
    }
}

impl Operands<'_> {
    fn text(&self, term: Term) -> String {
        match term.origin {
            Origin::Leaf(leaf) => self.leaves[leaf].clone(),
            Origin::Form(form, operands) => {
                let form = &self.grammar.forms[form];
                let operands = operands[..form.slots.len()].iter();
                form.write(&Vec::from_iter(operands.map(|&at| self.text(self.terms[at]))))
            }
        }
    }
}

impl Listing<'_> {
    /// Passes on the expression at hand, unless an earlier one does the same and is no longer.
    fn add(&mut self, term: Term, weight: usize) -> ControlFlow<()> {
        let mix = |hash: u64, &value: &i64| {
            (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = self.values.iter().fold(0, mix);
        let covers = |&(shape, length): &(Shape, usize)| {
            let marks = shape.marks & (mark::TYPE | self.edges);
            length <= term.length && Shape { marks, ..shape }.covers(term.shape)
        };
        if self.seen.get(&hash).is_some_and(|earlier| earlier.iter().any(covers)) {
            return ControlFlow::Continue(());
        } else if self.seen.len() < MOST_SEEN {
            self.seen.entry(hash).or_default().push((term.shape, term.length));
        }
        if self.operands.terms.len() < MOST_OPERANDS {
            self.operands.terms.push(term);
            self.operands.values.extend(&self.values);
        }
        (self.visit)(Listed { operands: &self.operands, term, weight, values: &self.values })
    }

    /// Tries each choice for the operands after those `chosen`, which together weigh `left`.
    fn choose(
        &mut self,
        form: usize,
        chosen: &mut Vec<usize>,
        left: usize,
        weight: usize,
    ) -> ControlFlow<()> {
        let slots = &self.operands.grammar.forms[form].slots;
        let Some(slot) = slots.get(chosen.len()) else { return self.apply(form, chosen, weight) };
        let least = if chosen.len() + 1 == slots.len() { left } else { 1 };
        for own in least..=left {
            for operand in self.operands.levels[own].clone() {
                if slot.takes(self.operands.terms[operand].shape) {
                    chosen.push(operand);
                    self.choose(form, chosen, left - own, weight)?;
                    chosen.pop();
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn apply(&mut self, number: usize, chosen: &[usize], weight: usize) -> ControlFlow<()> {
        let Some(effort) = self.effort.checked_sub(1) else { return ControlFlow::Break(()) };
        self.effort = effort;
        let Operands { grammar, terms, values, .. } = &self.operands;
        let (form, rows) = (&grammar.forms[number], self.values.len());
        let operands: [usize; 3] = std::array::from_fn(|at| chosen[at.min(chosen.len() - 1)]);
        let shapes = operands.map(|at| terms[at].shape);
        let constants = shapes.map(|shape| shape.marks & mark::CONSTANT != 0);
        // Of `x+1` and `1+x`, only the first is listed, unless the other may save a space.
        let is_mirrored = (constants[0], operands[0]) > (constants[2], operands[2])
            && (shapes[0].marks ^ shapes[2].marks) & self.edges == 0;
        let columns = operands.map(|at| &values[at * rows..][..rows]);
        let is_new = !(form.has_mirror && is_mirrored || form.operation.is_pointless(constants))
            && grammar.integers.apply_to_rows(form.operation, columns, &mut self.values);
        let Some(shape) = grammar.shape_of(form, &shapes[..chosen.len()]).filter(|_| is_new) else {
            return ControlFlow::Continue(());
        };
        let length = form.length + chosen.iter().map(|&at| terms[at].length).sum::<usize>();
        self.add(Term { origin: Origin::Form(number, operands), shape, length }, weight)
    }

    /// `-~x` and `~-x` are as common as `~x` is, so their first sign weighs only 1.
    fn add_steps(&mut self, number: usize, weight: usize) -> ControlFlow<()> {
        let forms = &self.operands.grammar.forms;
        let inner = match forms[number].operation {
            Operation::Negate => Operation::Complement,
            Operation::Complement => Operation::Negate,
            _ => return ControlFlow::Continue(()),
        };
        for operand in self.operands.levels[weight - 1].clone() {
            let Term { origin, shape, .. } = self.operands.terms[operand];
            if matches!(origin, Origin::Form(form, _) if forms[form].operation == inner)
                && forms[number].slots[0].takes(shape)
            {
                self.apply(number, &[operand], weight)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn add_level(&mut self, atoms: &[Atom], scale: Scale, weight: usize) -> ControlFlow<()> {
        let (grammar, start) = (self.operands.grammar, self.operands.terms.len());
        let weigh = |atom: &Atom| if scale == Scale::Bytes { atom.text.len() } else { atom.bits };
        let atoms = atoms.iter().filter(|atom| weigh(atom) == weight);
        let atoms = atoms.map(|atom| (atom.text.to_string(), atom.values.clone(), 0));
        let rows = self.values.len();
        let literals = LITERALS.filter(|&value| scale.of_literal(value) == weight);
        let literals = literals.map(|value| (value.to_string(), vec![value; rows], mark::CONSTANT));
        for (text, values, marks) in literals.chain(atoms) {
            let origin = Origin::Leaf(self.operands.leaves.len());
            let term =
                Term { origin, shape: grammar.token_shape(&text, marks), length: text.len() };
            self.operands.leaves.push(text);
            self.values = values;
            self.add(term, weight)?;
        }
        for (number, form) in grammar.forms.iter().enumerate() {
            if let Some(left) = weight.checked_sub(scale.of_form(form)) {
                self.choose(number, &mut Vec::new(), left, weight)?;
            }
            if scale == Scale::Bits {
                self.add_steps(number, weight)?;
            }
        }
        self.operands.levels.push(start..self.operands.terms.len());
        ControlFlow::Continue(())
    }
}

impl Place<'_> {
    /// Visits expressions until told to stop, or until it has worked out as many as the `effort`. Of
    /// those with the same values, a later one is visited only if it is shorter, binds more tightly
    /// or saves a space. It gives the greatest weight of which it has visited all.
    pub fn list(
        &self,
        scale: Scale,
        effort: usize,
        visit: &mut dyn FnMut(Listed) -> ControlFlow<()>,
    ) -> Result<usize> {
        let grammar = &Grammar::new(self.syntax, &[], &Limits::default(), false)?;
        let (leaves, terms, values) = Default::default();
        let operands = Operands { grammar, leaves, terms, values, levels: vec![Range::default()] };
        let [before, after] = self.has_word_beside.map(u16::from);
        let (edges, values) = (before * mark::FIRST + after * mark::LAST, vec![0; self.rows]);
        let mut listing = Listing { operands, seen: HashMap::new(), edges, effort, values, visit };
        let _ = (1..=HEAVIEST).try_for_each(|weight| listing.add_level(&self.atoms, scale, weight));
        Ok(listing.operands.levels.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(count: usize, scale: Scale, has_word_beside: [bool; 2]) -> Vec<String> {
        let atom = |text, bits, values: [i64; 6]| Atom { text, bits, values: values.into() };
        let atoms =
            vec![atom("i", 2, [0, 3, 11, 7, 20, 5]), atom("len(g)", 5, [4, 9, 9, 13, 6, 30])];
        let mut texts = Vec::new();
        let mut visit = |listed: Listed| {
            assert_eq!(listed.text().len(), listed.length());
            texts.push(listed.text());
            if texts.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let syntax = &Syntax::of("python3").unwrap();
        Place { syntax, atoms, rows: 6, has_word_beside }
            .list(scale, usize::MAX, &mut visit)
            .unwrap();
        texts
    }

    #[test]
    fn by_bytes_the_short_come_first_and_none_repeats_another() {
        let texts = first(3000, Scale::Bytes, [false; 2]);
        assert!(texts.is_sorted_by_key(String::len));
        let has = |text: &str| texts.iter().any(|own| own == text);
        assert_eq!(["i+7", "7+i", "i+0", "-~i", "i//4"].map(has), [true, false, false, true, true]);
    }

    #[test]
    fn a_second_spelling_is_listed_where_it_saves_a_space() {
        let count = |beside| {
            let texts = first(20_000, Scale::Bits, beside);
            texts.iter().filter(|text| ["i*~i", "~i*i"].contains(&text.as_str())).count()
        };
        assert_eq!([[false; 2], [true, false]].map(count), [1, 2]);
    }

    #[test]
    fn by_bits_the_usual_come_first() {
        let texts = first(3000, Scale::Bits, [false; 2]);
        let places = ["i-1", "i%9", "len(g)//2", "i**7"]
            .map(|text| texts.iter().position(|own| own == text).unwrap());
        assert!(places.is_sorted(), "{places:?}");
    }
}
