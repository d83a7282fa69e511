//! The judge's reports for a terminal.

use caddie_judge::challenge::Nearest;
use caddie_judge::challenge::verdict::Verdict;
use caddie_judge::entry::{Encoding, Measure, Truth, describe_size};
use caddie_judge::judge::{Counterexample, Report, Verification, Version};
use caddie_lang::text::{self, count};

use super::terminal::{excerpt, first_lines, indented, section, table, verdict};
use super::{command, diff};

const EARLIER_CALLS: usize = 8;
const STDERR_LINES: usize = 8;
/// Enough for the largest board of a built-in challenge.
const INPUT_LINES: usize = 48;

/// The whole report. `command` is the start of a command that judges the same file.
pub fn text(report: &Report, command: &str) -> String {
    let Report { name, cases, seed, options, .. } = report;
    let mut text = format!("{name}: {}\n", headline(report.verdict, &report.reason));
    let size = describe_size(report.bytes, report.encoding);
    text += &format!("  {}, {size}", text::escape(&report.title));
    if let Some(convention) = &report.convention {
        let result = match report.is_accepted() {
            true => format!("passed {}", count(cases - report.skipped, "case")),
            false => format!("failed case {cases}"),
        };
        let suite = match options.shard {
            _ if !options.is_suite() => String::new(),
            Some(shard) => format!(" of shard {shard}, seed {seed}"),
            None => format!(", seed {seed}"),
        };
        text += &format!(", judged as {convention}\n  {result}{suite}");
    }
    text += "\n";
    if report.skipped > 0 {
        text += &format!(
            "  skipped {} that ran out of time, stack or memory, so the answer to {} is not known\n",
            count(report.skipped, "large case"),
            if report.skipped == 1 { "it" } else { "them" }
        );
    }
    text.extend(report.notes.iter().map(|note| format!("  {note}\n")));
    for (title, code) in [("header", &report.header), ("footer", &report.footer)] {
        text.extend(
            code.iter()
                .map(|code| section(&format!("{title}, not counted"), &excerpt(code.as_bytes()))),
        );
    }
    text.extend(
        report
            .message
            .iter()
            .map(|message| section("message", &excerpt(from_first_error(&message.0)))),
    );
    text.extend(report.counterexample.iter().map(|failed| counterexample(report, failed, command)));
    text
}

/// A compiler's message from a little before its first error, which long notes can bury.
fn from_first_error(message: &[u8]) -> &[u8] {
    let lines: Vec<&[u8]> = message.split_inclusive(|&byte| byte == b'\n').collect();
    let first = lines.iter().position(|line| memchr::memmem::find(line, b"error:").is_some());
    let skipped = first.filter(|&first| first > STDERR_LINES).map_or(0, |first| first - 2);
    &message[lines[..skipped].concat().len()..]
}

fn headline(kind: Verdict, reason: &Option<String>) -> String {
    verdict(kind) + &reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default()
}

fn counterexample(report: &Report, failed: &Counterexample, command: &str) -> String {
    let earlier =
        failed.earlier_calls.iter().map(|call| section("earlier call", &excerpt(&call.0)));
    let mut text: String =
        earlier.skip(failed.earlier_calls.len().saturating_sub(EARLIER_CALLS)).collect();
    text += &match &failed.argument {
        Some(argument) => section(
            &format!("argument {} of {}", argument.number, failed.case().arguments.len()),
            &first_lines(&argument.text.0, INPUT_LINES),
        ),
        None => section("input", &first_lines(&failed.input.0, INPUT_LINES)),
    };
    text += &match &failed.output.0[..] {
        output if failed.is_output_wrong => {
            let nearest = Nearest { text: failed.expected.0.clone(), corner: failed.corner };
            format!("\n{}", indented(&diff::beside(output, &nearest)))
        }
        [] => section("output", "(nothing printed)\n"),
        output => section("output", &excerpt(output)),
    };
    let stderr: Vec<&[u8]> =
        failed.stderr.0.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect();
    let end = stderr[stderr.len().saturating_sub(STDERR_LINES)..].concat();
    text += &section("end of standard error", &excerpt(&end));
    text += &section("to repeat", &command::repeat(command, report, failed).unwrap_or_default());
    let remedy = match report.verdict {
        Verdict::TimeLimit if report.skips_slow => "--time-limit SECONDS allows more.",
        Verdict::TimeLimit => {
            "--time-limit SECONDS allows more, and --skip-slow skips large cases that run out of time."
        }
        Verdict::MemoryLimit => "--memory-limit MIB allows more.",
        Verdict::Difference => {
            return text
                + "\nThis input was made up. If the rules allow it, one of the two answers is wrong.\n";
        }
        _ => return text,
    };
    let passed = match report.cases - 1 {
        0 => String::new(),
        _ if report.skips_slow => String::new(),
        before => format!(" It passed the {} before this one.", count(before, "case")),
    };
    format!("{text}\nThis does not show that the answer is wrong.{passed}\n{remedy}\n")
}

/// A row for each entry: its report, or only its name if it could not be judged.
pub fn summary(reports: &[Result<Report, String>]) -> String {
    let row = |report: &Result<Report, String>| match report {
        Ok(report) => vec![
            report.name.clone(),
            text::escape(&report.title),
            report.bytes.to_string(),
            verdict(report.verdict),
            match report.skipped {
                0 => report.cases.to_string(),
                skipped => format!("{} ({skipped} skipped)", report.cases),
            },
            report.convention.as_ref().map(ToString::to_string).unwrap_or_default(),
        ],
        Err(name) => [name, "", "", "not judged", "", ""].map(Into::into).into(),
    };
    let headings = ["file", "language", "bytes", "verdict", "cases", "judged as"];
    table(&headings, &Vec::from_iter(reports.iter().map(row)))
}

pub fn version(Version { report, change }: &Version, command: &str) -> String {
    let comparison = match change {
        None => "no version was accepted before".into(),
        Some(0) => "the same as the last accepted version".into(),
        Some(change) => format!("{change:+} since the last accepted version"),
    };
    let verdict = verdict(report.verdict);
    let bytes = count(report.bytes, "byte");
    format!("{}=> {verdict}, {bytes}, {comparison}\n\n", text(report, command))
}

/// The verdict with its reason, and the `--chars` that would make the output right.
pub fn verification(result: &Verification) -> String {
    let chars = result.right_with_chars.as_ref().map(text::quote_for_shell);
    let remedy = chars.map(|chars| format!("  the output is right with --chars {chars}\n"));
    format!("{}\n{}", headline(result.verdict, &result.reason), remedy.unwrap_or_default())
}

pub fn measure(name: &str, size: &Measure) -> String {
    let is_default = size.encoding == Encoding::default().name();
    let encoding = if is_default { String::new() } else { format!(" in {}", size.encoding) };
    let (bytes, chars) = (count(size.bytes, "byte"), count(size.chars, "character"));
    let mut summary = format!("{bytes}{encoding}, {chars}");
    if let Some(header) = &size.header {
        summary = format!("{}, {summary}", text::escape(&header.language));
        summary += &match header.claim {
            Truth::True if header.claimed == header.claimed_source => ", as claimed".into(),
            Truth::True => format!(", as claimed; the header makes that {}", header.claimed),
            _ => String::new(),
        };
    }
    let notes: String = size.notes.iter().map(|note| format!("  {note}\n")).collect();
    format!("{name}: {summary}\n{notes}")
}
