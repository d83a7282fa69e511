//! `caddie serve`

use std::path::PathBuf;

use anyhow::Result;
use caddie_lang::text;

use super::print;
use super::status::Status;
use crate::contest::live::LiveContest;
use crate::web::Server;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie serve contest                        for this machine only
  caddie serve contest --listen 0.0.0.0:8018  for the whole network, without TLS
  caddie invite contest ann                   in another terminal

The first line printed is the URL. DIR/contest.toml holds the times and the rules, and
DIR/.caddie/ the submissions. The server can be stopped at any moment and started again.")]
pub struct Args {
    /// A folder with a folder for each challenge, or one of those
    dir: PathBuf,
    /// Where to listen; port 0 takes a free port
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8018")]
    listen: String,
    /// How many submissions to judge at once [default: one for each core, and at least two]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

pub fn run(args: &Args) -> Result<Status> {
    let server =
        Server::bind(&args.listen, LiveContest::open(&args.dir, args.jobs, print::warning)?)?;
    print::line(server.url())?;
    if !server.is_on_loopback() {
        print::warning(
            "other machines can connect, and tokens and code travel unencrypted\n  \
             outside a network that you trust, listen on loopback behind a proxy with TLS",
        );
    }
    let folder = text::quote_for_shell(args.dir.as_os_str().as_encoded_bytes());
    print::note(&format!("to let someone in: caddie invite {folder} NAME"));
    server.run().map(|()| Status::Done)
}
