//! `caddie unpack`

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result};
use caddie_golf::pack;
use caddie_judge::entry::SOURCE_LIMIT;
use caddie_lang::files;
use caddie_lang::text;

use super::print;
use super::status::Status;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie unpack answer.packed.py
  caddie unpack theirs.js > plain.js")]
pub struct Args {
    /// The packed source
    #[arg(default_value = "-")]
    file: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    let name = || files::name(&args.file);
    let source =
        pack::unpack(&files::read(&args.file, SOURCE_LIMIT)?).with_context(name)?.with_context(
            || format!("{}: the source is not packed in a way that caddie knows", name()),
        )?;
    // A stranger's source must not drive the terminal.
    match std::io::stdout().is_terminal() {
        true => print::line(text::escape_lines(source.trim_ascii_end()))?,
        false => print::raw(&source)?,
    }
    Ok(Status::Done)
}
