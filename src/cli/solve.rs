//! `caddie solve`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{ChallengeArgs, Puzzle};
use super::{Status, print};
use crate::files;
use crate::picture::{svg, terminal};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie solve bricks grid.txt
  printf '0000\\n0000\\n' | caddie solve bricks --all
  caddie solve bricks grid.txt --picture --svg covering.svg

A grid with no covering prints nothing and exits 0, as the rules ask.")]
pub struct Args {
    #[command(flatten)]
    challenge: ChallengeArgs,
    /// The file with the input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Print every answer, with a blank line between them
    #[arg(long)]
    all: bool,
    /// Draw the answer in the terminal
    #[arg(long)]
    picture: bool,
    /// Also draw the answer as an SVG image
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Status> {
    let puzzle = args.challenge.read(&args.input)?;
    if args.picture || args.svg.is_some() {
        draw(args, &puzzle)?;
    }
    if !args.picture {
        let wanted = if args.all { usize::MAX } else { 1 };
        for (index, answer) in puzzle.challenge.solve(&puzzle.case)?.take(wanted).enumerate() {
            if index > 0 {
                print::raw(b"\n")?;
            }
            print::raw(&puzzle.alphabet.encode(answer))?;
        }
    }
    Ok(Status::Done)
}

fn draw(args: &Args, puzzle: &Puzzle) -> Result<()> {
    if let Some(path) = &args.svg {
        ensure!(
            !files::is_same_file(path, &args.input),
            "--svg would overwrite the input, {}",
            files::name(path)
        );
        ensure!(!files::is_stdin(path), "--svg needs the name of a file to write");
    }
    let mut pictures = puzzle.challenge.pictures(&puzzle.case, args.all)?;
    if pictures.is_empty() {
        print::note("there is no covering, so nothing is drawn");
        return Ok(());
    }
    for picture in &mut pictures {
        picture.relabel(|label| puzzle.alphabet.encode(vec![label])[0]);
    }
    if let Some(path) = &args.svg {
        files::write_atomically(path, svg::render(&pictures).as_bytes())?;
    }
    if args.picture {
        print::styled(&pictures.iter().map(terminal::render).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(())
}
