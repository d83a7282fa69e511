//! `caddie new`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use caddie_judge::challenge;
use caddie_judge::folder::template;
use caddie_lang::files;

use super::print;
use super::status::Status;
use crate::render::command;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie new spread
  caddie judge spread spread/answer.py
  caddie new golf/spread                  `caddie score` then takes it in")]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> Result<Status> {
    if let Some(parent) = args.folder.parent() {
        std::fs::create_dir_all(parent)
            .with_context(|| format!("cannot create {}", files::name(parent)))?;
    }
    files::create_folder(&args.folder, &template::FILES)?;
    for (name, _) in template::FILES {
        print::line(format!("wrote {}", files::name(&args.folder.join(name))))?;
    }
    let is_ambiguous = challenge::named(args.folder.as_os_str()).is_some()
        || args.folder.as_os_str().as_encoded_bytes().starts_with(b"-");
    let folder = Path::new(if is_ambiguous { "." } else { "" }).join(&args.folder);
    let command = command::judge(
        folder.as_os_str(),
        &folder.join(template::SUBMISSION),
        &Default::default(),
        true,
    );
    print::line(format!("\nTry it, then make it your own in challenge.toml:\n  {command}"))?;
    Ok(Status::Done)
}
