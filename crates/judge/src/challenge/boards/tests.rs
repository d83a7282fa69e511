//! Reading inputs, the nearest output, and progress.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const CLEAN: &str = "2\n2 3\n...\n.#.\n1 2\n#.\n";

fn read(challenge: &dyn Challenge, text: impl Into<Vec<u8>>) -> Result<Case> {
    challenge.read_input(&SavedText::new("in", text.into())?, &Alphabet::standard(&[]))
}

fn both() -> [&'static dyn Challenge; 2] {
    [&Boards(Boardcover), &Boards(Blokus)]
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for text in [
        CLEAN.replace('\n', "\r\n"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', " \n"),
        CLEAN.replace('\n', "\u{a0}\t\n"),
        format!("\n{}", CLEAN.replace('\n', "\n \n\n")),
        CLEAN.replace('\n', "\n    "),
        CLEAN.replace(' ', "\t "),
        CLEAN.trim_end().into(),
    ] {
        for challenge in both() {
            assert_eq!(read(challenge, &*text).unwrap(), Case::new(CLEAN), "{text:?}");
        }
    }
}

#[test]
fn a_bad_input_is_reported_with_its_place_and_cause() {
    for (text, message) in [
        ("", "1:1: the file holds no boards"),
        ("0", "1:1: there must be at least one board"),
        ("-1", "1:1: expected the number of boards, not '-1'"),
        ("1 1/.", "1:1: expected the number of boards, not '1 1'"),
        ("2/1 1/.", "4:1: board 2 is missing: line 1 promises 2 boards"),
        ("99999999999999999999999/1 1/.", "4:1: board 2 is missing"),
        ("1/1 1/./1 1/.", "4:1: this starts board 2, but line 1 promises 1 board"),
        ("1/1 1/./end", "4:1: 'end' follows the last board"),
        ("1/2x2/../..", "2:1: expected the height and width of board 1, not '2x2'"),
        ("1/0 3", "2:1: board 1 has the size '0 3', but the limit is 1 to"),
        ("1/1 33", "2:1: board 1 has the size '1 33', but the limit is 1 to"),
        ("1/1 99999999999999999999999", "2:1: board 1 has the size"),
        ("1/2 3/.../..", "4:3: this row has 2 cells, but line 2 gives board 1 a width of 3"),
        ("1/2 3/.../.. ", "4:3: this row has 2 cells"),
        ("1/1 3/......", "3:4: this row has 6 cells"),
        ("1/2 3/...", "4:1: a row is missing: line 2 gives board 1 2 rows, but it has 1"),
        ("2/2 3/.../1 3/...", "4:1: a row is missing"),
        ("2/1 3/.../.../1 1/.", "4:1: a row too many: line 2 gives board 1 1 row"),
        ("1/1 3/.../...", "4:1: a row too many"),
    ] {
        for challenge in both() {
            let error = read(challenge, text.replace('/', "\n")).unwrap_err().to_string();
            assert!(error.starts_with(&format!("in:{message}")), "{text}: {error}");
        }
    }
}

#[test]
fn each_challenge_has_its_own_size_limit() {
    let row = |width| input::write(&[Board::open(1, width)]).input;
    let readable = |width| both().map(|challenge| read(challenge, row(width)).is_ok());
    assert_eq!(
        [20, 21, 32, 33].map(readable),
        [[true; 2], [false, true], [false, true], [false; 2]]
    );
}

#[test]
fn only_blokus_takes_any_character_for_an_obstacle() {
    let text = "1\n2 4\n.é*.\n . x\n";
    assert_eq!(read(&Boards(Blokus), text).unwrap(), Case::new("1\n2 4\n.##.\n#.##\n"));
    let error = read(&Boards(Boardcover), text).unwrap_err();
    assert_eq!(error.to_string(), r"in:3:2: '\u{e9}' is neither '.' nor '#'");
}

#[test]
fn the_nearest_output_keeps_the_spacing() {
    let answers = ["10".to_string(), "2".into()];
    for (output, nearest) in [
        ("", "10\n2\n"),
        ("7", "10\n2\n"),
        ("7\r\n", "10\r\n2\n"),
        (" 7  8", " 10  2"),
        ("10\n2\n3\n", "10\n2\n"),
    ] {
        assert_eq!(in_spacing_of(output.as_bytes(), &answers), nearest.as_bytes(), "{output:?}");
    }
}

#[test]
fn progress_rises_to_one_and_answers_keep_their_order() {
    let case = input::write(&[Board::open(12, 12), Board::open(2, 3), Board::open(6, 6)]);
    for (challenge, expected) in
        both().into_iter().zip(["2033502499954\n2\n162\n", "50\n-25\n-7\n"])
    {
        let shares = Mutex::new(Vec::new());
        let report = |share| shares.lock().unwrap().push(share);
        let answer = challenge.solve(&case, &report).unwrap().next().unwrap();
        assert_eq!(answer, expected.as_bytes());
        let shares = shares.into_inner().unwrap();
        assert!(shares.len() > 3 && shares.is_sorted(), "{shares:?}");
        assert!((shares[shares.len() - 1] - 1.0).abs() < 1e-9);
    }
}

fn noise() -> impl Strategy<Value = Vec<u8>> {
    let likely = prop::sample::select(b"0112..##  \n\n\r-\xff\xc2\xa0\x1b".to_vec());
    prop::collection::vec(prop_oneof![9 => likely, 1 => any::<u8>()], 0..12)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_an_error_or_can_be_solved(at in 0..CLEAN.len(), cut in 0..2usize, noise in noise()) {
        let text = [&CLEAN.as_bytes()[..at], &noise[..noise.len() / 4], &CLEAN.as_bytes()[at + cut..]].concat();
        for challenge in both() {
            match read(challenge, text.clone()) {
                Ok(case) => prop_assert!(challenge.pictures(&case, false, &|_| ()).is_ok()),
                Err(error) => prop_assert!(!error.to_string().contains(['\x1b', '\r'])),
            }
        }
    }

    #[test]
    fn any_output_gets_a_verdict_and_a_valid_neighbour(output in noise()) {
        let (case, alphabet) = (Case::new(CLEAN), Alphabet::standard(&[]));
        for challenge in both() {
            let rejection = challenge.check(&case, &output, &alphabet).unwrap();
            prop_assert!(rejection.is_none_or(|found| !found.reason.contains(char::is_control)));
            let nearest = challenge.nearest(&case, &output, &alphabet).unwrap();
            prop_assert_eq!(challenge.check(&case, &nearest.text, &alphabet).unwrap(), None);
        }
    }
}
