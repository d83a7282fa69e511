//! `caddie bytes`

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::{Status, print};
use crate::score::count::count;
use crate::{files, text};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  caddie bytes answer.py\n  caddie bytes --json *.rb")]
pub struct Args {
    /// The sources to count
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let statuses = args
        .files
        .iter()
        .map(|path| report(args, path).unwrap_or_else(|error| print::error(&error)));
    Ok(statuses.max().unwrap_or(Status::Done))
}

fn report(args: &Args, path: &Path) -> Result<Status> {
    let count = count(&files::read(path, files::FILE_LIMIT)?);
    if args.json {
        print::json(&json!({
            "file": path.to_string_lossy(),
            "bytes": count.bytes,
            "chars": count.chars,
            "encoding": count.encoding,
            "notes": count.notes,
        }))?;
    } else {
        let (bytes, chars) =
            (text::count(count.bytes, "byte"), text::count(count.chars, "character"));
        print::line(format!("{}: {bytes}, {chars}", files::name(path)))?;
        count.notes.iter().try_for_each(|note| print::line(format!("  {note}")))?;
    }
    Ok(Status::Done)
}
