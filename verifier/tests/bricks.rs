//! Every example and ruling of the bricks rules. `/` stands for a line break.

use caddie_verifier::bricks::{Alphabet, Grid};
use caddie_verifier::{Rejection, Rule};

const EXAMPLE: &str = "..00..../0000..../.00000../000...00/..000000/000.00..";

fn check_in(chars: &str, input: &str, output: &[u8]) -> Result<(), Rejection> {
    let input = input.replace('/', "\n");
    let output: Vec<u8> = output.iter().map(|&b| if b == b'/' { b'\n' } else { b }).collect();
    Grid::parse(input.as_bytes()).unwrap().check(&output, &Alphabet::new(chars.as_bytes()).unwrap())
}

fn check(input: &str, output: &str) -> Result<(), Rejection> {
    check_in(".01234567", input, output.as_bytes())
}

#[test]
fn valid_outputs_are_accepted() {
    for (input, output) in [
        (EXAMPLE, "..11..../2211..../.47733../447...22/..771133/227.11.."),
        ("000000/000000", "111111/111111"),
        ("000000/000000", "111111/111111/"),
        ("000000/000000/", "....../222222/333333/......"),
        ("000000/000000", "222222/333333"),
        ("..../.00./....", "22"),
        ("00", "...../...33"),
        ("000/.00", ""),
        ("00.00/00...", ""),
        ("00.00/00...", "/"),
        ("0", ""),
        (".00/.0./...", "77/7."),
    ] {
        assert_eq!(check(input, output), Ok(()), "{input} -> {output}");
    }
}

#[test]
fn a_wrong_output_gets_its_rule_and_place() {
    use Rule::*;
    for (input, output, rule, words) in [
        ("000000/000000", "566774/556744", OffGrid, "row 1, column 2: the bricks are not on one"),
        (
            "00.00/00...",
            "11.33/11...",
            NoCoveringExists,
            "row 1, column 1: this grid has no covering",
        ),
        ("00..00", "2222", CoveredEmptyCell, "row 1, column 3: a brick covers an empty cell"),
        ("00/00", "33/22", SharedCoarseCell, "row 2, column 1: this 2 brick shares a coarse cell"),
        ("00/00", "22/22", OffGrid, "row 2, column 1"),
        ("0", ".", NoCoveringExists, "no covering"),
        ("0", "../..", NoCoveringExists, "no covering"),
        ("0", "None", NoCoveringExists, "no covering"),
        ("00", "", NothingPrinted, "nothing was printed"),
        ("00", "/", NothingPrinted, "nothing was printed"),
        ("00", "..", BareCell, "row 1, column 1: a filled cell is left bare"),
        ("00", "00", BareCell, "'0' is not a brick"),
        ("0000", "22..", BareCell, "row 1, column 3"),
        ("00../..../0000", "2222", BareCell, "row 1, column 1 of the input"),
        (
            "0000/00.0",
            "1166/11.1",
            BrokenBrick,
            "row 1, column 3: broken brick: this 6 needs a 6 below and to its right",
        ),
        ("00/00", "41/11", BrokenBrick, "row 1, column 1"),
        ("0000/0000", "1112/1112", BrokenBrick, "row 1, column 3"),
        ("00", "28", StrayCharacter, "row 1, column 2: '8' is not in the alphabet"),
        ("00", " 22", StrayCharacter, "a space is not"),
        ("00", "22\0", StrayCharacter, r"the byte \x00"),
        ("00", "2\u{2082}", StrayCharacter, "U+2082"),
        ("00", "\x1b[0m22", StrayCharacter, r"\x1b"),
        ("00", "23\r/", BrokenBrick, "row 1, column 1"),
        ("00", "22/ / /x", StrayCharacter, "row 4, column 1"),
    ] {
        let rejection = check(input, output).unwrap_err();
        assert_eq!(rejection.rule, rule, "{input} -> {output}: {rejection}");
        assert!(rejection.to_string().contains(words), "{input} -> {output}: {rejection}");
    }
}

#[test]
fn a_right_covering_in_a_forbidden_form_names_the_form() {
    for (input, output, words) in [
        ("00/0.", "77/7", "row 2, column 2: ragged rows"),
        ("00/00", "11\r/11\r/", r"row 1, column 3: the line ends in CRLF (\r\n)"),
        ("00/00", "11\r11", r"CR (\r)"),
        ("00", "\u{feff}22", "BOM"),
        ("00/00", "11/11 /", "row 2, column 3: trailing spaces: a space"),
        ("00", "22\t", "a tab"),
        ("00", "/22", "row 1, column 1: a blank line"),
        ("00/00", "11//11", "a blank line"),
        ("00/../00", "22//22", "a blank line"),
        ("00", "22//", "a second trailing newline"),
        ("0", "//", "a second trailing newline"),
        ("0", "\r/", "CRLF"),
        ("0", " ", "trailing spaces"),
    ] {
        let rejection = check(input, output).unwrap_err();
        assert_eq!(rejection.rule, Rule::Presentation, "{output:?}: {rejection}");
        assert!(rejection.to_string().contains(words), "{output:?}: {rejection}");
    }
    let utf16 = check_in(".01234567", "00", b"\xff\xfe2\x002\x00").unwrap_err();
    assert_eq!(utf16.rule, Rule::Presentation);
    assert!(utf16.message.contains("UTF-16"));
}

#[test]
fn bytes_that_are_not_text_are_shown_as_escapes() {
    let rejection = check_in(".01234567", "00", b"2\xff").unwrap_err();
    assert_eq!(
        rejection.to_string(),
        r#"row 1, column 2: the byte \xff is not in the alphabet ".01234567""#
    );
}

#[test]
fn the_space_may_be_in_the_alphabet() {
    assert_eq!(check_in(" #abcdefg", "00/0.", b"gg /g  /   "), Ok(()));
    assert_eq!(check_in(".0 234567", "00/00", b"  /  /"), Ok(()));
    assert_eq!(check_in(" #abcdefg", "00/0.", b"gg/g").unwrap_err().rule, Rule::Presentation);
    assert_eq!(check_in(" #abcdefg", "0", b" ").unwrap_err().rule, Rule::NoCoveringExists);
}

#[test]
fn an_alphabet_is_nine_distinct_printable_characters() {
    for chars in [".0123456", ".012345678", ".01234566", ".0123456\n", ".0123456\x7f", ".012345é"]
    {
        assert!(Alphabet::new(chars.as_bytes()).is_err(), "{chars:?}");
    }
}

#[test]
fn a_bad_grid_is_an_error_with_its_place() {
    for (text, words) in [
        ("00\n0", "row 2, column 2: this row is not 2 cells long"),
        ("00\n0\n00", "row 2, column 2"),
        ("00\n000", "row 2, column 3"),
        ("00\n\n", "row 2, column 1"),
        ("\n00", "row 2, column 1"),
        ("0O", "row 1, column 2: 'O' is neither"),
        ("..", "no filled cell"),
        ("", "no filled cell"),
    ] {
        let error = Grid::parse(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(words), "{text:?}: {error}");
    }
}
