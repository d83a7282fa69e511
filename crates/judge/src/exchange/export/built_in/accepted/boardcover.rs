//! Covers the first white cell in each of four ways. The white cells are the bits of one number.

use std::collections::HashMap;

/// The other two cells of a tromino, seen from its first one.
const TURNS: [[(i32, i32); 2]; 4] =
    [[(0, 1), (1, 0)], [(0, 1), (1, 1)], [(1, 0), (1, 1)], [(1, 0), (1, -1)]];

fn tilings(white: &[(i32, i32)]) -> u64 {
    // For each set of covered cells, the number of ways to get there.
    let mut ways = HashMap::from([(0u64, 1)]);
    for (index, &(y, x)) in white.iter().enumerate() {
        let bit = |(down, across)| {
            white.iter().position(|&cell| cell == (y + down, x + across)).map(|at| 1u64 << at)
        };
        let pieces: Vec<u64> = TURNS
            .iter()
            .filter_map(|turn| Some(1 << index | bit(turn[0])? | bit(turn[1])?))
            .collect();
        let mut next = HashMap::new();
        for (covered, count) in ways {
            let choices = if covered >> index & 1 == 1 { &[0][..] } else { &pieces };
            for piece in choices.iter().filter(|&piece| piece & covered == 0) {
                *next.entry(covered | piece).or_insert(0) += count;
            }
        }
        ways = next;
    }
    ways.values().sum()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let mut words = input.split_whitespace().skip(1);
    while let Some(height) = words.next() {
        let mut white = Vec::new();
        for (y, row) in (0..height.parse()?).zip(words.by_ref().skip(1)) {
            white.extend(row.match_indices('.').map(|(x, _)| (y, x as i32)));
        }
        println!("{}", tilings(&white));
    }
    Ok(())
}
