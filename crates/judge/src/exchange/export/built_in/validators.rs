//! Joins the verifier to the Kattis protocol, and holds inputs to the statements' limits.

use std::error::Error;
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use caddie_verifier::Rejection;
use caddie_verifier::boards::{Board, check_answers};
use caddie_verifier::bricks::{Alphabet, Grid};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Takes the input, the judges' answer and the output. An `Err` is never the submission's fault.
type OutputCheck = fn(&[u8], &[u8], &[u8]) -> Result<Option<Rejection>>;

const ACCEPTED: u8 = 42;
const REJECTED: u8 = 43;

/// `run < INPUT`
pub fn validate_input(check: fn(&[u8]) -> Result<()>) -> ExitCode {
    let checked = read_stdin().and_then(|input| {
        check(&input)?;
        require(input.ends_with(b"\n"), "the last line has no newline")
    });
    exit_with(checked.map(|()| ACCEPTED), REJECTED)
}

/// `run INPUT ANSWER FEEDBACK_DIR < OUTPUT`
pub fn validate_output(check: OutputCheck) -> ExitCode {
    let decide = || {
        let arguments: Vec<_> = env::args_os().collect();
        let paths: Vec<&Path> = arguments.iter().map(Path::new).collect();
        let [_, input, answer, feedback, ..] = paths[..] else {
            return Err("usage: run INPUT ANSWER FEEDBACK_DIR < OUTPUT".into());
        };
        let read = |path| fs::read(path).map_err(|error| at(path, error));
        let Some(rejection) = check(&read(input)?, &read(answer)?, &read_stdin()?)? else {
            return Ok(ACCEPTED);
        };
        let message = feedback.join("judgemessage.txt");
        fs::write(&message, format!("{rejection}\n")).map_err(|error| at(&message, error))?;
        Ok(REJECTED)
    };
    exit_with(decide(), 2)
}

pub fn bricks_input(input: &[u8]) -> Result<()> {
    Ok(Grid::parse(input).map(drop)?)
}

pub fn bricks_output(input: &[u8], _answer: &[u8], output: &[u8]) -> Result<Option<Rejection>> {
    Ok(Grid::parse(input)?.check(output, &Alphabet::STANDARD).err())
}

pub fn boardcover_input(input: &[u8]) -> Result<()> {
    boards_input(input, 20, 50)
}

pub fn blokus_input(input: &[u8]) -> Result<()> {
    boards_input(input, 32, 32)
}

pub fn boards_output(input: &[u8], answer: &[u8], output: &[u8]) -> Result<Option<Rejection>> {
    let answers: Vec<&str> = std::str::from_utf8(answer)?.split_ascii_whitespace().collect();
    let boards = Board::parse_all(input)?.len();
    require(answers.len() == boards, "the answer file does not hold one number for each board")?;
    Ok(check_answers(output, &answers).err())
}

fn boards_input(input: &[u8], max_side: usize, max_free: usize) -> Result<()> {
    let count = Board::parse_all(input)?.len();
    let mut lines = std::str::from_utf8(input)?.split_terminator('\n');
    require(count <= 30, "there are more than 30 boards")?;
    require(lines.next() == Some(&count.to_string()), "the number of boards is not plain digits")?;
    for number in 1..=count {
        let holds = |holds, fault: &str| require(holds, &format!("board {number} {fault}"));
        let size = lines.next().unwrap_or_default();
        let (height, width) = size.split_once(' ').unwrap_or_default();
        let (height, width): (usize, usize) = (height.parse()?, width.parse()?);
        holds(size == format!("{height} {width}"), "has a size that is not plain digits")?;
        holds(height.max(width) <= max_side, &format!("has a side of more than {max_side}"))?;
        let cells: String = lines.by_ref().take(height).collect();
        holds(cells.chars().all(|cell| ".#".contains(cell)), "has a cell that is not . or #")?;
        let free = cells.matches('.').count();
        holds(free <= max_free, &format!("has more than {max_free} free cells"))?;
    }
    Ok(())
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn at(path: &Path, error: io::Error) -> String {
    format!("{}: {error}", path.display())
}

fn exit_with(code: Result<u8>, on_error: u8) -> ExitCode {
    code.inspect_err(|error| eprintln!("{error}")).unwrap_or(on_error).into()
}
