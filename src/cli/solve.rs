//! `caddie solve`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use caddie_judge::judge::Puzzle;
use caddie_lang::files;

use super::options::ChallengeArgs;
use super::status::Status;
use super::{print, progress};
use crate::render::picture::{svg, terminal};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie solve bricks grid.txt
  printf '0000\\n0000\\n' | caddie solve bricks --all
  caddie solve bricks grid.txt --picture --svg covering.svg
  printf '1\\n2 3\\n...\\n...\\n' | caddie solve boardcover --picture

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
        let answers = puzzle.challenge.solve(&puzzle.case, &progress::of_solver())?;
        for (index, answer) in answers.take(wanted).enumerate() {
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
    let mut pictures = puzzle.challenge.pictures(&puzzle.case, args.all, &progress::of_solver())?;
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
