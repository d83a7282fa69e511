//! `caddie diff`

use anyhow::Result;
use caddie_lang::files;

use super::options::OutputArgs;
use super::print;
use super::status::Status;
use crate::render::{diff, report};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie diff bricks grid.txt output.txt
  python3 answer.py < grid.txt | caddie diff bricks grid.txt --unified

A valid output has no diff: nothing is printed, and the exit code is 0.")]
pub struct Args {
    #[command(flatten)]
    files: OutputArgs,
    /// Print a line diff in the unified format
    #[arg(short, long)]
    unified: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (puzzle, output) = args.files.read()?;
    let verification = puzzle.verify(&output, false)?;
    if verification.reason.is_none() {
        return Ok(Status::Done);
    }
    let nearest = puzzle.nearest(&output)?;
    print::styled(&match args.unified {
        true => diff::unified(
            &output,
            &nearest.text,
            [&files::name(&args.files.output), "nearest valid"],
        ),
        false => {
            format!("{}\n{}", report::verification(&verification), diff::beside(&output, &nearest))
        }
    })?;
    Ok(Status::Rejected)
}
