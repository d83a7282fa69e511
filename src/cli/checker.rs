//! `caddie checker`. Its exit codes are the protocol's, not caddie's own.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use caddie_judge::challenge::verdict::Verdict;
use caddie_judge::judge::Verification;
use caddie_lang::{files, text};
use clap::ValueEnum;

use super::options::ChallengeArgs;
use super::print;
use super::status::Status;

/// To a testlib judge, caddie's usual 2 would be a presentation error.
const TESTLIB_FAILURE: i32 = 3;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie checker bricks --protocol kattis 1.in 1.ans feedback/ < output.txt
  caddie checker bricks --protocol testlib 1.in output.txt 1.ans
  oj test -c 'python3 answer.py' --judge-command 'caddie checker bricks --protocol oj'

The verdict is that of `caddie verify`, so the ANSWER file and any FLAGS are not read.")]
pub struct Args {
    #[command(flatten)]
    challenge: ChallengeArgs,
    /// How the other judge calls its checker
    #[arg(long)]
    protocol: Protocol,
    /// Accept a right answer in a forbidden form, such as CRLF or ragged rows
    #[arg(long)]
    lenient: bool,
    /// The paths that the other judge passes
    #[arg(value_name = "ARGS", allow_negative_numbers = true)]
    paths: Vec<PathBuf>,
    /// testlib's `-appes`, which clap sees as `-a ppes`
    #[arg(short = 'a', short_alias = 'A', hide = true, value_parser = ["ppes", "PPES"])]
    xml: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    /// INPUT ANSWER FEEDBACK_DIR [FLAGS] < OUTPUT; exits 42 accepted, 43 wrong, 2 could not decide
    Kattis,
    /// INPUT OUTPUT ANSWER [REPORT [-appes]]; exits 0 accepted, 1 wrong, 2 presentation error, 3 could not decide
    Testlib,
    /// INPUT OUTPUT, and ANSWER if there is one; exits 0 accepted, 1 wrong, 2 could not decide
    Oj,
}

/// Gives the exit code.
pub fn run(args: &Args) -> i32 {
    answer(args).unwrap_or_else(|error| {
        let status = print::error(&error);
        if matches!(args.protocol, Protocol::Testlib) { TESTLIB_FAILURE } else { status as i32 }
    })
}

/// Ends as clap does, except that a testlib judge must not take a usage error for a verdict.
pub fn exit_on_usage(error: &clap::Error, arguments: &[OsString]) -> ! {
    let is_testlib = arguments.get(1).is_some_and(|command| command == "checker")
        && arguments.iter().any(|word| word == "testlib" || word == "--protocol=testlib");
    if is_testlib && error.exit_code() == Status::Undecided as i32 {
        let _ = error.print();
        std::process::exit(TESTLIB_FAILURE);
    }
    error.exit()
}

fn answer(args: &Args) -> Result<i32> {
    match (args.protocol, &args.paths[..]) {
        (Protocol::Kattis, [input, _, feedback, ..]) => {
            ensure!(feedback.is_dir(), "{} is not a folder for feedback", files::name(feedback));
            let (verdict, message) = decide(args, input, Path::new("-"))?;
            files::write_atomically(&feedback.join("judgemessage.txt"), message.as_bytes())?;
            Ok(if verdict == Verdict::Accepted { 42 } else { 43 })
        }
        (Protocol::Testlib, [input, output, _] | [input, output, _, _]) => {
            let decided = decide(args, input, output);
            if let Some(path) = args.paths.get(3) {
                files::write_atomically(path, report(&decided, args.xml.is_some()).as_bytes())?;
            }
            let (verdict, message) = decided?;
            // The exit code stands even if nobody reads the message.
            let _ = io::stderr().write_all(message.as_bytes());
            Ok(match verdict {
                Verdict::Accepted => 0,
                Verdict::PresentationError => 2,
                _ => 1,
            })
        }
        (Protocol::Oj, [input, output] | [input, output, _]) => {
            let (verdict, message) = decide(args, input, output)?;
            print::raw(message.as_bytes())?;
            Ok((verdict != Verdict::Accepted).into())
        }
        (protocol, paths) => {
            let wanted = match protocol {
                Protocol::Kattis => "INPUT ANSWER FEEDBACK_DIR [FLAGS]",
                Protocol::Testlib => "INPUT OUTPUT ANSWER [REPORT [-appes]]",
                Protocol::Oj => "INPUT OUTPUT [ANSWER]",
            };
            bail!("this protocol takes {wanted}, not {}", text::count(paths.len(), "path"))
        }
    }
}

/// What testlib writes to its report file: the message, or with `-appes` an XML document.
fn report(decided: &Result<(Verdict, String)>, is_xml: bool) -> String {
    let (outcome, message) = match decided {
        Ok((Verdict::Accepted, message)) => ("accepted", message.clone()),
        Ok((Verdict::PresentationError, message)) => ("presentation-error", message.clone()),
        Ok((_, message)) => ("wrong-answer", message.clone()),
        Err(error) => ("fail", text::escape_lines(format!("{error:#}\n"))),
    };
    if !is_xml {
        return message;
    }
    // As ASCII, the text is right in the encoding that testlib declares.
    let escape = |c: char| match c {
        ' '..='~' if !"<>&\"".contains(c) => c.into(),
        _ => format!("&#{};", u32::from(c)),
    };
    let message: String = message.trim_end().chars().map(escape).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{outcome}\">{message}</result>\n"
    )
}

/// The verdict, and the line that tells it.
fn decide(args: &Args, input: &Path, output: &Path) -> Result<(Verdict, String)> {
    let (puzzle, output) = args.challenge.read_with_output(input, output)?;
    let Verification { verdict, reason, .. } = puzzle.verify(&output, args.lenient)?;
    Ok((
        verdict,
        format!("{verdict}{}\n", reason.map(|why| format!(": {why}")).unwrap_or_default()),
    ))
}
