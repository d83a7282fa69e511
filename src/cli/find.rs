//! `caddie find`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use caddie_find::{Allowed, Alphabet, Finding, Limits, Progress, Search, Syntax};
use caddie_judge::run::{Host, Seconds};
use caddie_lang::files::SavedText;
use caddie_lang::text;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGINT;

use super::status::Status;
use super::{options, print};
use crate::confirm::{Confirmation, confirm};
use crate::render::found::{self, Found, Letter};
use crate::rows::{self, Goal, Rows};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf '94 -> 0\\n62 -> 1\\n118 -> 2\\n60 -> 3\\n' | caddie find
  caddie find primes.txt --goal truthy --lang c
  caddie find cards.txt --goal distinct --range 13

A row's output may also be a set (1,3), a range (0..9) or any.
Ctrl-C ends the search and gives the best so far.")]
pub struct Args {
    /// Rows such as `82 80 -> 2`
    #[arg(default_value = "-")]
    table: PathBuf,
    /// The language of the expression
    #[arg(long, value_name = "NAME", default_value = "python3")]
    lang: String,
    /// What the outputs ask for [default: equal, or truthy if all are true or false]
    #[arg(long, value_parser = options::one_of::<Goal>())]
    goal: Option<Goal>,
    /// Keep every value from 0 to N-1 [default for distinct: the number of rows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    range: Option<i64>,
    /// The names of the inputs [default: n, or a,b,c,d for several]
    #[arg(long, value_name = "a,b", value_delimiter = ',', value_parser = name)]
    vars: Vec<String>,
    /// Give each input that is a name a different one of these values, such as 32..126
    #[arg(long, value_name = "SET", allow_hyphen_values = true, value_parser = rows::values)]
    choose: Option<Allowed>,
    /// Look for nothing longer
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_length: Option<usize>,
    /// Try every literal up to this, and use no greater [default: up to 99, and solve for others]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..), help_heading = "Limits")]
    max_literal: Option<i64>,
    /// Use only these, such as '+ - % ?:'; [] stands for indexing
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = "Limits")]
    operators: Option<String>,
    /// Use each variable at most this often
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_uses: Option<u8>,
    /// Bind at least as tightly as this operator; () asks for an atom
    #[arg(long, value_name = "OPERATOR", allow_hyphen_values = true, help_heading = "Limits")]
    precedence: Option<String>,
    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value = "30", help_heading = "Running")]
    budget: Seconds,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Running")]
    jobs: Option<u16>,
    /// The most memory to use
    #[arg(long, value_name = "MIB", default_value = "2048", value_parser = clap::value_parser!(u32).range(64..), help_heading = "Running")]
    memory: u32,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

fn name(word: &str) -> Result<String> {
    let is_name = word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    ensure!(is_name && word.len() <= 8, "a name is a letter and up to 7 more letters, digits or _");
    Ok(word.into())
}

pub fn run(args: &Args) -> Result<Status> {
    // The runtime is given only what caddie wrote, so it needs no sandbox.
    let host = Host::new(false)?;
    let language = host.languages.named(&args.lang)?;
    let syntax = Syntax::of(&language.name)?;
    let file = SavedText::read(&args.table)?;
    let table = rows::read(&file, args.goal, args.range, args.choose.is_some())?;
    let variables = args.variables(&table)?;
    let symbols = table.symbols.iter().map(|(_, symbol)| symbol.clone()).collect();
    let alphabet = args.choose.clone().map(|choices| Alphabet { symbols, choices });
    ensure!(
        alphabet.is_none() || !table.symbols.is_empty(),
        "--choose needs inputs that are names"
    );

    let interrupt = Arc::new(AtomicBool::new(false));
    // The second Ctrl-C finds the flag set, and ends caddie.
    signal_hook::flag::register_conditional_default(SIGINT, interrupt.clone())?;
    signal_hook::flag::register(SIGINT, interrupt.clone())?;
    let bar = args.bar();
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let search = Search {
        limits: args.limits(),
        is_condition: table.goal == Goal::Truthy,
        max_length: args.max_length,
        jobs: args.jobs.map_or_else(cores, usize::from),
        memory: (args.memory as usize) << 20,
        interrupt: Some(&interrupt),
        progress: &|progress| show(&bar, progress),
        ..Search::new(&syntax, &variables, args.budget.duration())
    };
    search.check_limits()?;
    let start = Instant::now();
    let finding = match &alphabet {
        Some(alphabet) => alphabet.search(&search, &table.rows),
        None => search.run(&table.rows),
    };
    bar.finish_and_clear();
    let finding = finding.with_context(|| file.name().to_owned())?;
    let mut found = report(&finding, &table, &language.title, start.elapsed());

    if let Some(answer) = &finding.answer {
        let rows = alphabet
            .map_or(table.rows.clone(), |chosen| chosen.apply(&table.rows, &answer.symbols));
        match confirm(&host, language, &search, &rows, answer)? {
            Confirmation::Confirmed => found.confirmed = true,
            Confirmation::NoRuntime => {}
            Confirmation::Refuted(cause) => bail!(
                "{} does not confirm {}: {cause}\n  \
                 --vars can avoid a reserved name, and --operators an operator that it lacks",
                language.title,
                shown(&answer.expression)
            ),
        }
    }
    print::result(&found, args.json, found::answer)?;
    if !args.json {
        print::note(&found::summary(&found));
    }
    Ok(Status::of(found.expression.is_some()))
}

impl Args {
    fn variables(&self, table: &Rows) -> Result<Vec<String>> {
        let is_repeat = |(at, name)| self.vars[..at].contains(name);
        ensure!(!self.vars.iter().enumerate().any(is_repeat), "--vars has the same name twice");
        Ok(match table.rows.first().map_or(1, |row| row.inputs.len()) {
            _ if !self.vars.is_empty() => self.vars.clone(),
            1 => vec!["n".into()],
            count => ('a'..='z').take(count).map(String::from).collect(),
        })
    }

    fn limits(&self) -> Limits {
        let names = |list: &str| {
            list.split([' ', ',']).filter(|word| !word.is_empty()).map(String::from).collect()
        };
        Limits {
            operators: self.operators.as_deref().map(names),
            max_literal: self.max_literal,
            max_uses: self.max_uses,
            precedence: self.precedence.clone(),
        }
    }

    fn bar(&self) -> ProgressBar {
        let template = format!(
            "{{prefix}}, {{elapsed}} of {}s {{wide_msg}}",
            self.budget.duration().as_secs()
        );
        let style = ProgressStyle::with_template(&template);
        let bar = ProgressBar::new_spinner()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        bar
    }
}

/// A long expression is given by its length.
fn shown(expression: &str) -> String {
    match expression.len() {
        ..=40 => expression.into(),
        length => format!("an expression of {}", text::count(length, "character")),
    }
}

fn show(bar: &ProgressBar, progress: Progress) {
    match progress {
        Progress::Length(length) => bar.set_prefix(format!("length {length}")),
        Progress::Answer(text) => bar.set_message(format!("best: {}", shown(text))),
    }
}

fn report(finding: &Finding, table: &Rows, language: &str, time: Duration) -> Found {
    let answer = finding.answer.as_ref();
    let values = answer.map(|found| found.values.clone()).unwrap_or_default();
    let letter = |name: &String, value: &i64| Letter { name: name.clone(), value: *value };
    let output = |(class, name)| {
        let row = table.rows.iter().position(|row| row.class == Some(class))?;
        Some(letter(name, values.get(row)?))
    };
    let symbols = table.symbols.iter().zip(answer.iter().flat_map(|found| &found.symbols));
    Found {
        expression: answer.map(|found| found.expression.clone()),
        length: answer.map(|found| found.expression.len()),
        shortest: finding.is_shortest(),
        seconds: time.as_secs_f64(),
        ruled_out: finding.ruled_out,
        language: language.into(),
        confirmed: false,
        inputs: symbols.map(|((name, _), value)| letter(name, value)).collect(),
        outputs: table.classes.iter().enumerate().filter_map(output).collect(),
        values,
    }
}
