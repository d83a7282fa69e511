//! `caddie show`

use std::ffi::OsString;

use anyhow::Result;
use caddie_judge::challenge;
use caddie_lang::text;

use super::print;
use super::status::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  caddie show\n  caddie show bricks")]
pub struct Args {
    /// The challenge whose rules to print
    challenge: Option<OsString>,
}

pub fn run(args: &Args) -> Result<Status> {
    match &args.challenge {
        Some(name) => print::line(text::escape_lines(
            caddie_judge::folder::find(name)?.spec().rules.trim_end(),
        ))?,
        None => {
            for challenge in challenge::built_in() {
                print::line(format!("{:12}{}", challenge.spec().name, challenge.spec().summary))?;
            }
        }
    }
    Ok(Status::Done)
}
