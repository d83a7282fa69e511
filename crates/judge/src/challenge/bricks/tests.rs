//! Holds the solver and the verifier against each other.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn standard() -> Alphabet {
    Alphabet::standard(SYMBOLS)
}

fn accepts(grid: &[u8], output: &[u8], alphabet: &Alphabet) -> bool {
    Bricks.check(&Case::new(grid), output, alphabet).unwrap().is_none()
}

fn print(height: usize, width: usize, cell: impl Fn(usize, usize) -> u8) -> Vec<u8> {
    (0..height)
        .flat_map(|r| (0..width).map(|c| cell(r, c)).chain([b'\n']).collect::<Vec<_>>())
        .collect()
}

fn unbuild(output: &[u8]) -> Vec<u8> {
    output.iter().map(|&cell| if cell.is_ascii_digit() { b'0' } else { cell }).collect()
}

#[test]
fn solver_and_verifier_agree_on_all_grids_up_to_4_by_4() {
    let mut by_coverings = [0; 3];
    for (height, width) in (1..=4).flat_map(|h| (1..=4).map(move |w| (h, w))) {
        for bits in 1..1u32 << (height * width) {
            let grid = print(height, width, |r, c| b".0"[(bits >> (r * width + c) & 1) as usize]);
            let found: Vec<_> = coverings(&grid).collect();
            by_coverings[found.len()] += 1;
            assert_eq!(accepts(&grid, b"", &standard()), found.is_empty());
            assert!(found.iter().all(|covering| accepts(&grid, &covering.text, &standard())));
        }
    }
    assert_eq!(by_coverings, [69_518, 4_584, 836]);
}

#[test]
#[ignore = "slow"]
fn of_all_small_outputs_the_verifier_accepts_only_the_solvers() {
    for (height, width) in [(2, 3), (3, 2), (1, 5)] {
        for number in 1..1usize << (3 * height * width) {
            let output =
                print(height, width, |r, c| b".1234567"[number >> (3 * (r * width + c)) & 7]);
            let grid = unbuild(&output);
            let is_right = coverings(&grid).any(|covering| covering.text == output);
            assert_eq!(accepts(&grid, &output, &standard()), is_right, "{}", output.escape_ascii());
        }
    }
}

/// A covering built from random bricks, with its first row and column cut off or not.
fn covering() -> impl Strategy<Value = Vec<u8>> {
    const DRAWINGS: [&[u8; 4]; 8] =
        [b"....", b"1111", b"..22", b"33..", b".444", b"5.55", b"66.6", b"777."];
    let bricks = prop::collection::vec(0..8usize, 36);
    let wall = (1..6usize, 1..6usize, 0..2usize, 0..2usize, bricks).prop_map(
        |(h, w, top, left, bricks)| {
            print(2 * h + top, 2 * w + left, |r, c| {
                match (r.checked_sub(top), c.checked_sub(left)) {
                    (Some(r), Some(c)) => DRAWINGS[bricks[r / 2 * 6 + c / 2]][r % 2 * 2 + c % 2],
                    _ => b'.',
                }
            })
        },
    );
    wall.prop_filter("needs a brick", |wall| wall.iter().any(u8::is_ascii_digit))
}

fn with_margins(output: &[u8], [top, bottom, left, right]: [usize; 4]) -> Vec<u8> {
    let frame = nearest::Frame::around(output, |cell| cell != b'.').unwrap();
    let core: Vec<&[u8]> = frame.cut(output).collect();
    print(top + core.len() + bottom, left + core[0].len() + right, |r, c| {
        *core
            .get(r.wrapping_sub(top))
            .and_then(|row| row.get(c.wrapping_sub(left)))
            .unwrap_or(&b'.')
    })
}

fn alphabet() -> impl Strategy<Value = Alphabet> {
    let printable = Just((b' '..=b'~').collect::<Vec<u8>>()).prop_shuffle();
    printable.prop_map(|chars| Alphabet::new(SYMBOLS, &chars[..9]).unwrap())
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    let likely = prop::sample::select(b"..00112345677\n\n\r \xff\xfe\xef\xbb\xbf\0".to_vec());
    prop::collection::vec(prop_oneof![9 => likely, 1 => any::<u8>()], 0..60)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn padding_trimming_and_renaming_keep_an_output_valid(
        wall in covering(), margins in prop::array::uniform4(0..4usize), alphabet in alphabet(), newline: bool,
    ) {
        let mut output = alphabet.encode(with_margins(&wall, margins));
        output.truncate(output.len() - usize::from(!newline));
        let case = Case::new(unbuild(&wall));
        prop_assert!(accepts(&case.input, &output, &alphabet));
        prop_assert!(Bricks.infer_alphabet(&case, &output, &standard()).is_some());
        prop_assert_eq!(Bricks.nearest(&case, &output, &alphabet).unwrap().text, output);
    }

    #[test]
    fn changing_any_one_cell_makes_an_output_invalid(wall in covering()) {
        let grid = unbuild(&wall);
        for index in (0..wall.len()).filter(|&index| wall[index] != b'\n') {
            for &other in SYMBOLS.iter().filter(|&&other| other != wall[index]) {
                let mut output = wall.clone();
                output[index] = other;
                prop_assert!(!accepts(&grid, &output, &standard()));
            }
        }
    }

    #[test]
    fn the_solver_finds_the_covering_that_a_grid_was_built_from(wall in covering()) {
        let found: BTreeSet<_> = coverings(&unbuild(&wall)).map(|covering| covering.text).collect();
        prop_assert!(found.contains(&wall));
    }

    #[test]
    fn any_output_gets_a_verdict_and_a_valid_neighbour(wall in covering(), output in noise()) {
        let case = Case::new(unbuild(&wall));
        let rejection = Bricks.check(&case, &output, &standard()).unwrap();
        prop_assert!(rejection.is_none_or(|found| !found.reason.contains(char::is_control)));
        let nearest = Bricks.nearest(&case, &output, &standard()).unwrap();
        prop_assert!(accepts(&case.input, &nearest.text, &standard()));
        Bricks.infer_alphabet(&case, &output, &standard());
    }

    #[test]
    fn any_file_is_an_error_or_a_grid_that_the_verifier_reads(bytes in noise(), alphabet in alphabet()) {
        let _ = verifier::Grid::parse(&bytes).map(|grid| grid.has_covering());
        let case = SavedText::new("file", bytes).and_then(|file| Bricks.read_input(&file, &alphabet));
        prop_assert!(case.map_or(true, |case| verifier::Grid::parse(&case.input).is_ok()));
    }
}
