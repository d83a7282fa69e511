//! Tells a runner that cannot work from a source that broke it.

use std::time::Duration;

use anyhow::{Result, bail};
use caddie_lang::files::MIB;
use caddie_lang::table::Language;
use caddie_lang::text;

use super::host::Host;
use super::program::{Build, Program};
use super::protocol::{Ending, Limits, Outcome, Reply};

const LIMITS: Limits = Limits { time: Duration::from_secs(10), memory: 1024 * MIB, output: MIB };

/// An error if `started`, the outcome of starting a runner, is no fault of the source or its flags.
pub fn check_runner(host: &Host, language: &Language, started: &Outcome) -> Result<()> {
    if language.runner.is_empty() || matches!(started.ending, Ending::Replied(_)) {
        return Ok(());
    }
    let Build::Ready(empty) = Program::build(host, language, b"", &[])? else { return Ok(()) };
    let outcome = empty.worker()?.run(empty.start_runner(&LIMITS))?;
    if matches!(outcome.ending, Ending::Replied(Reply::Text(_))) {
        return Ok(());
    }
    let title = &language.title;
    let runtime = host.runtime(language)?;
    let path = text::escape(runtime.executable.as_os_str().as_encoded_bytes());
    let least = language.least_version.as_deref();
    if let Some((version, least)) = runtime.version(language).zip(least)
        && numbers(&version) < numbers(least)
    {
        bail!("{title} needs version {least} or later, and {path} is {version}");
    }
    let needs = least.map(|least| format!(" (it needs version {least} or later)"));
    let stderr = host.without_folders(&outcome.stderr);
    let lines = stderr.trim_ascii_end().split(|&byte| byte == b'\n');
    let message: String = lines.map(|line| format!("\n  {}", text::escape(line))).collect();
    let needs = needs.unwrap_or_default();
    bail!("the runner for {title} does not start with {path}{needs}{}", message.trim_end())
}

fn numbers(version: &str) -> Vec<u64> {
    version.split('.').flat_map(str::parse).collect()
}
