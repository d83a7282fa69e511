//! `caddie install`

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use caddie_judge::run::Host;
use caddie_judge::run::install::{self, Installed, Order};
use caddie_lang::table::{Languages, Manager};
use caddie_lang::{files, text};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::print;
use super::status::Status;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  caddie install ruby julia
  caddie install python@3.8       for posts that are headed \"Python 3.8\"
  caddie install --all

Runtimes go into ~/.local/share/caddie/languages, and need no root. To remove one, delete
its folder there. A language that only Debian has is installed by apt-get, which needs root.")]
pub struct Args {
    /// The languages, as `caddie languages` names them
    #[arg(value_name = "NAME[@VERSION]", required_unless_present = "all")]
    names: Vec<String>,
    /// Install every language that has a package and is missing
    #[arg(long)]
    all: bool,
    /// Take Debian's package where there is a choice
    #[arg(long)]
    system: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let host = Host::new(true)?;
    let orders = orders(&host.languages, args)?;
    // The signal also ends the package manager, after which its folder is removed.
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, is_stopped.clone())?;
    }
    let mut status = Status::Done;
    let is_due =
        |order: &&Order| order.manager == Manager::Apt && !install::is_there(order.language);
    let debian = Vec::from_iter(orders.iter().filter(is_due));
    if !debian.is_empty() {
        let task = format!("{} from Debian", text::count(debian.len(), "language"));
        let result = showing(&task, |on_line| install::from_debian(&debian, on_line));
        status = result.map_or_else(|error| print::error(&error), |()| status);
    }
    let has_debian_failed = status != Status::Done;
    for (order, number) in orders.iter().zip(1..) {
        ensure!(!is_stopped.load(Relaxed), "stopped; nothing is left half installed");
        let is_new = debian.iter().any(|due| due.name() == order.name());
        let installed = match order.manager {
            Manager::Apt if is_new && has_debian_failed => continue,
            Manager::Apt => {
                order.check(&host, None).map(|found| Installed { was_there: !is_new, ..found })
            }
            _ => {
                let task = format!("{} ({number} of {})", order.name(), orders.len());
                showing(&task, |on_line| order.install(&host, on_line))
            }
        };
        match installed.with_context(|| order.name()) {
            Ok(installed) => print::line(told(order, &installed))?,
            Err(error) => status = print::error(&error),
        }
    }
    if orders.is_empty() {
        print::line("every language that has a package is installed")?;
    }
    Ok(status)
}

/// What was asked for, each after the language that it runs on if that is missing.
fn orders<'a>(languages: &'a Languages, args: &Args) -> Result<Vec<Order<'a>>> {
    let packaged = languages.all().iter().filter(|language| !language.packages.is_empty());
    let missing = packaged.filter(|language| args.all && !install::is_there(language));
    let mut orders: Vec<Order> = Vec::new();
    for name in args.names.iter().chain(missing.map(|language| &language.name)) {
        let order = Order::new(languages, name, args.system)?;
        let base = order.language.runs_on.as_ref().map(|name| languages.named(name)).transpose()?;
        let base = base.filter(|base| !install::is_there(base));
        let base = base.map(|base| Order::new(languages, &base.name, args.system)).transpose()?;
        for order in base.into_iter().chain([order]) {
            if orders.iter().all(|earlier| earlier.name() != order.name()) {
                orders.push(order);
            }
        }
    }
    Ok(orders)
}

/// Does a task, with the package manager's latest line in view.
fn showing<T>(task: &str, work: impl FnOnce(&dyn Fn(&str)) -> T) -> T {
    print::note(&format!("installing {task}"));
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    work(&|line| spinner.set_message(text::escape(line)))
}

fn told(order: &Order, Installed { executable, version, was_there }: &Installed) -> String {
    let version = version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let state = if *was_there { "was installed already" } else { "is installed" };
    let name = text::escape(&order.language.name);
    format!("{name}{version} {state}, and works: {}", files::name(executable))
}
