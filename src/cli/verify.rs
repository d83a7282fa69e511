//! `caddie verify`

use anyhow::Result;

use super::options::OutputArgs;
use super::print;
use super::status::Status;
use crate::render::report;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie verify bricks grid.txt output.txt
  python3 answer.py < grid.txt | caddie verify bricks grid.txt
  caddie verify bricks grid.txt output.txt --chars ' #abcdefg' --json")]
pub struct Args {
    #[command(flatten)]
    files: OutputArgs,
    /// Accept a right answer in a forbidden form, such as CRLF or ragged rows
    #[arg(long)]
    lenient: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (puzzle, output) = args.files.read()?;
    let verification = puzzle.verify(&output, args.lenient)?;
    let excuse = "  the answer itself is right; --lenient accepts it\n";
    print::result(&verification, args.json, |verified| {
        report::verification(verified) + if verified.is_excusable { excuse } else { "" }
    })?;
    Ok(Status::of(verification.reason.is_none()))
}
