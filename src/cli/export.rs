//! `caddie export`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use caddie_judge::exchange::export;
use caddie_lang::{files, text};

use super::print;
use super::status::Status;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie export bricks contest/bricks
  caddie export golf/spread contest/spread

It warns of each rule that a package cannot hold. The judge's host does not need caddie;
docs/other-judges.md says what it does need, and describes the import into DOMjudge.")]
pub struct Args {
    /// A built-in challenge, or the path of a challenge folder
    challenge: OsString,
    /// The folder to create; its name is the problem's short name
    dir: PathBuf,
    /// The seed of the random cases [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<Status> {
    let seed = args.seed.unwrap_or_else(|| rand::random_range(0..1_000_000_000));
    let package = export::package(&args.challenge, seed)?;
    package.write(&args.dir)?;
    let cases = text::count(package.cases, "case");
    print::line(format!("wrote {}: {cases}, seed {seed}", files::name(&args.dir)))?;
    package.losses.iter().for_each(|loss| print::warning(loss));
    let short_name = args.dir.file_name().unwrap_or_default().as_encoded_bytes();
    if !short_name.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')) {
        print::warning("verifyproblem wants the folder's name to hold only a-z and 0-9");
    }
    Ok(Status::Done)
}
