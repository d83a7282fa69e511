//! `caddie host`

use std::path::PathBuf;

use anyhow::Result;
use caddie_lang::table::Languages;
use caddie_lang::{files, text};

use super::print;
use super::status::Status;
use crate::contest::live::{self, Store, open_contest};
use crate::render::standings;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie host list contest
  caddie host source contest 17
  caddie host disqualify contest 17
  caddie host rejudge contest bricks
  caddie host export contest results && caddie score results

Each works while the server runs, which takes the change in at once.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List every submission with its number and verdict, whatever the freeze
    List {
        /// The contest's folder
        dir: PathBuf,
        /// Print one JSON object for each submission
        #[arg(long)]
        json: bool,
    },
    /// Print a submission's source, exactly as it is stored
    Source(One),
    /// Take a submission off the board
    Disqualify(One),
    /// Undo a disqualification
    Reinstate(One),
    /// Read the cases and the entries in the folder again, and judge the submissions anew
    Rejudge {
        /// The contest's folder
        dir: PathBuf,
        /// Only the submissions to this challenge
        challenge: Option<String>,
    },
    /// Write the challenges and each author's best entries as a folder that `score` reads
    Export {
        /// The contest's folder
        dir: PathBuf,
        /// The folder to create
        out: PathBuf,
    },
    /// Copy the invitations and submissions into one file
    Backup {
        /// The contest's folder
        dir: PathBuf,
        /// The file to create
        out: PathBuf,
    },
}

#[derive(clap::Args)]
struct One {
    /// The contest's folder
    dir: PathBuf,
    /// The submission's number
    id: i64,
}

pub fn run(args: &Args) -> Result<Status> {
    match &args.action {
        Action::List { dir, json: true } => {
            Store::open(dir)?.all()?.iter().try_for_each(print::json)
        }
        Action::List { dir, .. } => {
            print::styled(&standings::submissions(&Store::open(dir)?.all()?))
        }
        Action::Source(One { dir, id }) => print::raw(&Store::open(dir)?.entry(*id)?.source),
        Action::Disqualify(One { dir, id }) => {
            Store::open(dir)?.set_disqualified(*id, true)?;
            print::line(format!("submission {id} is disqualified"))
        }
        Action::Reinstate(One { dir, id }) => {
            Store::open(dir)?.set_disqualified(*id, false)?;
            print::line(format!("submission {id} counts again"))
        }
        Action::Rejudge { dir, challenge } => {
            let contest = open_contest(dir, &Languages::load()?, &print::warning)?;
            challenge.as_deref().map(|name| contest.problem(name)).transpose()?;
            let queued = Store::open(dir)?.rejudge(challenge.as_deref())?;
            print::line(format!("queued {} for the server", text::count(queued, "submission")))
        }
        Action::Export { dir, out } => {
            let store = Store::open(dir)?;
            let languages = Languages::load()?;
            let contest = open_contest(dir, &languages, &print::warning)?;
            if store.all()?.iter().any(|submission| submission.waiting) {
                print::warning("some submissions are still waiting to be judged");
            }
            let written =
                text::count(live::export(&contest, &languages, &store, out)?, "submission");
            print::line(format!("wrote {written} to {}, with any hidden cases", files::name(out)))
        }
        Action::Backup { dir, out } => {
            Store::open(dir)?.back_up(out)?;
            print::line(format!("wrote {}", files::name(out)))
        }
    }?;
    Ok(Status::Done)
}
