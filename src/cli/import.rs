//! `caddie import`

use std::path::PathBuf;

use anyhow::{Context, Result};
use caddie_judge::exchange::import::{
    self, Account, Case, Customs, Draft, Kind, Lines, Options, Reading, Role,
};
use caddie_lang::files::{self, SavedText};
use caddie_lang::text;
use caddie_lang::value::Value;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};

use super::options::one_of;
use super::print;
use super::status::Status;

/// How many characters of a case are shown.
const SHOWN: usize = 80;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie import question.md my            a question, as Markdown, HTML or copied text
  caddie import task001.json task001      an ARC task
  caddie import question.md my --lines 30-41 --input string

It says how it read the text. docs/importing.md lists the forms that it knows.")]
pub struct Args {
    /// A question, a list of cases, an ARC task, or a problem from Competitive Companion
    file: PathBuf,
    /// The folder to create
    dir: PathBuf,
    /// What an answer gives [default: found from the text]
    #[arg(long, value_parser = one_of::<Kind>())]
    kind: Option<Kind>,
    /// Whose rules apply [default: google-2025 for an ARC task, otherwise cgse]
    #[arg(long, value_parser = one_of::<Customs>())]
    customs: Option<Customs>,
    /// Take cases only from these lines, as in 12-20,25
    #[arg(long, value_name = "RANGES", value_delimiter = ',', value_parser = lines)]
    lines: Vec<Lines>,
    /// The text between the columns of a row
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    separator: Option<String>,
    /// What each column is, as in out,in,skip
    #[arg(long, value_name = "ROLES", value_delimiter = ',', value_parser = one_of::<Role>())]
    columns: Vec<Role>,
    /// What an input such as `1 2 3` is
    #[arg(long, value_name = "TYPE", value_parser = one_of::<Reading>())]
    input: Option<Reading>,
    /// What an output such as `1 2 3` is
    #[arg(long, value_name = "TYPE", value_parser = PossibleValuesParser::new(["string", "list"]).try_map(|it| it.parse::<Reading>()))]
    output: Option<Reading>,
    /// The absolute or relative error that a number may have
    #[arg(long, value_name = "BOUND", value_parser = bound)]
    tolerance: Option<f64>,
}

fn lines(range: &str) -> Result<Lines, &'static str> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let lines = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    lines
        .filter(|it: &Lines| *it.start() > 0 && !it.is_empty())
        .ok_or("write a line as 12, or a range as 12-20")
}

fn bound(number: &str) -> Result<f64, &'static str> {
    number
        .parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && *it >= 0.0)
        .ok_or("it is a number from 0 up")
}

pub fn run(args: &Args) -> Result<Status> {
    let Args { kind, customs, input, output, tolerance, .. } = *args;
    let (lines, separator, columns) =
        (args.lines.clone(), args.separator.clone(), args.columns.clone());
    let has_both = [Role::In, Role::Out].iter().all(|role| columns.contains(role));
    anyhow::ensure!(columns.is_empty() || has_both, "--columns needs an `in` and an `out`");
    let options = Options { kind, customs, lines, separator, columns, input, output, tolerance };
    let (draft, account) = import::read(&SavedText::read(&args.file)?, &options)?;
    if let Some(parent) = args.dir.parent() {
        std::fs::create_dir_all(parent)
            .with_context(|| format!("cannot create {}", files::name(parent)))?;
    }
    draft.write(&args.dir)?;
    for line in told(&draft, &account) {
        print::line(text::escape(line))?;
    }
    print::line(format!("wrote {}", files::name(&args.dir.join("challenge.toml"))))?;
    Ok(Status::Done)
}

fn told(draft: &Draft, account: &Account) -> Vec<String> {
    let mut lines: Vec<_> = account.read.iter().map(|it| format!("read {it}")).collect();
    let counts =
        [(draft.terms.len(), "term"), (draft.cases.len() + draft.named_cases.len(), "case")];
    let counts: Vec<_> =
        counts.iter().filter(|it| it.0 > 0).map(|&(n, noun)| text::count(n, noun)).collect();
    lines.push(format!("kind {}, customs {}: {}", draft.kind, draft.customs, counts.join(" and ")));
    if !draft.terms.is_empty() {
        lines.push(format!("  {}", cut(&list(&draft.terms))));
    }
    if draft.kind != Kind::Text && !draft.cases.is_empty() {
        lines.push(format!("  {}", import::signature(&draft.cases)));
    }
    let ends = draft.cases.first().into_iter().chain(draft.cases.iter().skip(1).next_back());
    let shown =
        |it: &Case| format!("  {} -> {}", cut(&list(&it.arguments)), cut(&it.answer.to_string()));
    lines.extend(ends.filter(|case| !case.arguments.is_empty()).map(shown));
    lines.extend(account.choices.iter().cloned());
    lines.extend(
        account
            .left_out
            .iter()
            .map(|it| format!("left out {}: {}", import::place(&it.lines), it.reason)),
    );
    lines
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

fn cut(text: &str) -> String {
    text.char_indices()
        .nth(SHOWN)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
