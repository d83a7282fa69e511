//! `caddie languages`

use anyhow::Result;
use caddie_judge::run::{Host, inventory};
use caddie_lang::table::Languages;

use super::print;
use super::status::Status;
use crate::render;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie languages
  caddie languages --check haskell r

To add a language or change one, write ~/.config/caddie/languages.toml, or name
another file in CADDIE_LANGUAGES. docs/languages.md describes it.")]
pub struct Args {
    /// List only these languages
    #[arg(value_name = "LANGUAGE")]
    names: Vec<String>,
    /// Run a small program in each installed language, and exit 1 if one fails
    #[arg(long)]
    check: bool,
    /// Print one JSON object for each language
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (languages, host) = (Languages::load()?, args.check.then(|| Host::new(true)).transpose()?);
    let found = inventory::take(&languages, &args.names, host.as_ref())?;
    let status = Status::of(found.iter().all(|language| language.works != Some(false)));
    if args.json {
        found.iter().try_for_each(print::json)?;
    } else {
        print::styled(&render::languages::list(&found, args.check))?;
    }
    Ok(status)
}
