//! Works out the alphabet that an output was written in.

use super::nearest::Frame;
use super::shape::SYMBOLS;
use crate::challenge::alphabet::Alphabet;
use crate::solve::bricks::coverings;

/// Alphabets under which the output's shape is a covering's. The verifier has the last word.
pub fn candidates<'a>(
    grid: &'a [u8],
    output: &'a [u8],
    tried: &'a Alphabet,
) -> impl Iterator<Item = Alphabet> + 'a {
    let mut seen = [false; 256];
    output.iter().for_each(|&byte| seen[usize::from(byte)] = true);
    let mut empties: Vec<Option<u8>> =
        (b' '..=b'~').filter(|&c| seen[usize::from(c)]).map(Some).collect();
    if empties.len() > SYMBOLS.len() {
        empties.clear();
    }
    // An output may show no empty cell at all.
    empties.push(None);
    coverings(grid).flat_map(move |covering| {
        let guesses =
            empties.iter().filter_map(|&empty| match_cells(&covering.text, output, empty));
        guesses.filter_map(|known| complete(known, tried)).collect::<Vec<_>>()
    })
}

/// The character that the output uses for each symbol, if it keeps to one.
fn match_cells(covering: &[u8], output: &[u8], empty: Option<u8>) -> Option<[Option<u8>; 9]> {
    let wanted = Frame::around(covering, |cell| cell != b'.')?;
    let printed = Frame::around(output, |cell| Some(cell) != empty)?;
    let mut known = [None; 9];
    known[0] = empty;
    for (symbol, &character) in wanted.cut(covering).flatten().zip(printed.cut(output).flatten()) {
        let index = SYMBOLS.iter().position(|candidate| candidate == symbol)?;
        if *known[index].get_or_insert(character) != character {
            return None;
        }
    }
    Some(known)
}

/// Gives the symbols that the output does not use their old character, or a free one.
fn complete(mut known: [Option<u8>; 9], tried: &Alphabet) -> Option<Alphabet> {
    for (index, &old) in tried.chars().iter().enumerate() {
        if known[index].is_none() && !known.contains(&Some(old)) {
            known[index] = Some(old);
        }
    }
    let mut free =
        SYMBOLS.iter().copied().chain(b'a'..=b'z').filter(|&c| !known.contains(&Some(c)));
    let chars: Vec<u8> = known.iter().filter_map(|slot| slot.or_else(|| free.next())).collect();
    Alphabet::new(SYMBOLS, &chars).ok()
}
