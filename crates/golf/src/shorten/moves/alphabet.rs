//! Moves that change what the input looks like. The characters of the output need none:
//! the sieve reads them off what a candidate prints.

use std::collections::BTreeSet;

use caddie_lang::alphabet::Alphabet;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng as Random;

use super::blind::put;
use super::step::{Move, Mover};
use crate::shorten::edit::Edit;
use crate::shorten::syntax::{Code, Kind};

/// Characters that languages treat specially: as numbers, as false, or as white space.
const HANDY: &[u8] = b"01 ";

/// The most tokens in a translation that another alphabet makes needless.
const LONGEST_TRANSLATION: usize = 10;

/// The alphabet with `new` in place of `old`. If `new` was in it, the two change places.
fn exchanged(mover: &Mover, alphabet: &Alphabet, old: u8, new: u8) -> Option<Alphabet> {
    let chars: Vec<u8> = alphabet.chars().iter().map(|&it| exchange(it, old, new)).collect();
    Alphabet::new(mover.symbols, &chars).ok().filter(|_| old != new)
}

fn exchange(byte: u8, a: u8, b: u8) -> u8 {
    match byte {
        _ if byte == a => b,
        _ if byte == b => a,
        _ => byte,
    }
}

/// The character that a token may stand for: in quotes, or bare, as in `y/a/b/`.
fn lone_character(code: &Code, at: usize) -> Option<u8> {
    match (code.tokens[at].kind, code.word(at)) {
        (Kind::Open | Kind::Close, _) | (_, b";" | b",") => None,
        (Kind::String, [_, character, _]) | (_, [character]) => Some(*character),
        _ => None,
    }
}

pub fn all(mover: &Mover, code: &Code, alphabet: &Alphabet) -> Vec<Move> {
    let strings = code.tokens.iter().filter(|token| token.kind == Kind::String);
    let quoted: Vec<usize> = strings.flat_map(|it| it.span.start + 1..it.span.end - 1).collect();
    let mut moves = Vec::new();
    for old in mover.input_symbols.iter().map(|&index| alphabet.chars()[index]) {
        let mut add = |edit: Edit, new| {
            let alphabet = exchanged(mover, alphabet, old, new);
            moves.extend(alphabet.is_some().then_some(Move {
                edit,
                alphabet,
                flips_newline: false,
            }));
        };
        // The source follows the input to its new character: a step to a later saving.
        for &new in HANDY {
            let changed = quoted.iter().filter(|&&at| [old, new].contains(&code.text[at]));
            add(
                Edit::new(changed.map(|&at| (at..at + 1, vec![exchange(code.text[at], old, new)]))),
                new,
            );
            add(Edit::default(), new);
        }
        // The input comes as the source would have translated it.
        for start in 0..code.tokens.len() {
            for end in code.runs(start).take_while(|end| end - start <= LONGEST_TRANSLATION) {
                let named: BTreeSet<u8> =
                    (start..end).filter_map(|at| lone_character(code, at)).collect();
                let is_whole = code.word(end - 1) == b";" || code.partner(end - 1) < end - 1;
                if is_whole && named.contains(&old) {
                    for &new in named.iter().filter(|&&it| it != old) {
                        add(Edit::new([put(code, start..end, b"")]), new);
                    }
                }
            }
        }
    }
    moves
        .extend(mover.newline_is_optional.then(|| Move { flips_newline: true, ..Move::default() }));
    moves
}

/// Now and then makes a random move change the input as well.
pub fn vary(
    mover: &Mover,
    code: &Code,
    alphabet: &Alphabet,
    step: Move,
    random: &mut Random,
) -> Move {
    let flips_newline = mover.newline_is_optional && random.random_bool(0.05);
    let inputs: Vec<u8> = mover.input_symbols.iter().map(|&at| alphabet.chars()[at]).collect();
    let followed = step.edit.splices().iter().find_map(|(range, new)| {
        match (&code.text[range.clone()], &new[..]) {
            ([old], [new]) if inputs.contains(old) => Some((*old, *new)),
            _ => None,
        }
    });
    let pair = match followed {
        Some(pair) => random.random_bool(0.5).then_some(pair),
        None if random.random_bool(0.15) => {
            let from = if random.random() { &b"0123456789"[..] } else { &code.text };
            inputs.choose(random).copied().zip(from.choose(random).copied())
        }
        None => None,
    };
    let alphabet = pair.and_then(|(old, new)| exchanged(mover, alphabet, old, new));
    Move { alphabet, flips_newline, ..step }
}
