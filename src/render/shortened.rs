//! What `caddie shorten` found, for a terminal.

use caddie_golf::shorten::Saving;
use caddie_golf::shorten::changes::Change;
use caddie_judge::entry::Entry;
use caddie_lang::{files, text};

use super::diff;
use crate::shorten::{Coverage, Shortened};

/// The diff cuts a line that is not much longer than this.
const WIDEST_LINE: usize = 150;
/// A changed string is cut after this many characters.
const WIDEST_STRING: usize = 60;
const MOST_WINNERS: usize = 12;

pub fn text(entry: &Entry, found: &Shortened) -> String {
    let Shortened { original_size: old, size, count, report, thrown_out, .. } = found;
    let name = files::name(&entry.path);
    let mut search =
        format!("  tried {} in {:.1} s", text::count(found.candidates, "candidate"), found.seconds);
    if *thrown_out > 0 {
        search += &format!("; threw out {thrown_out} that passed only the first cases");
    }
    if found.resumed {
        search += "\n  went on from the best of a run that was stopped";
    }
    if let Some(proposals) = &found.proposals {
        search += &format!(
            "\n  the proposer offered {}, and {} passed the first cases",
            proposals.offered, proposals.passed
        );
    }
    if size == old {
        return format!("{name}: found nothing shorter than {}\n{search}\n", count.describe(*size));
    }
    let mut lines = vec![
        show_diff(&found.plain[0], &found.plain[1], [&name, &files::name(&found.path)]),
        format!("{name}: saved {}, from {old} to {size}", count.describe(old - size)),
        search,
    ];
    lines.extend(winners(&found.savings));
    lines.extend(
        found.packed.then(|| "  the result is packed; the diff shows it before packing".into()),
    );
    lines.extend(report.convention.as_ref().map(|form| format!("  judged as {form}")));
    lines.extend(found.new_alphabet.iter().map(|option| format!("  the alphabet is now {option}")));
    let (cases, seed) = (text::count(report.cases, "case"), report.seed);
    lines.push(match found.suite {
        Coverage::Exhaustive => format!(
            "  tested, not proved: it passed the exhaustive suite, {cases} with seed {seed}"
        ),
        Coverage::Partial => format!(
            "  tested, not proved: it passed {cases} with seed {seed}\n  \
             the whole exhaustive suite did not fit the budget; `caddie judge --exhaustive` runs it"
        ),
        Coverage::Stored => format!(
            "  tested, not proved: it passed only {}{}, and the search saw them all\n  \
             it may be wrong on any other input; add cases or a generator to the challenge",
            text::count(report.cases.saturating_sub(found.made_up), "stored case"),
            if found.made_up > 0 {
                format!(" and {} made up like them", found.made_up)
            } else {
                "".into()
            }
        ),
    });
    for (what, changes) in
        [("numbers", &found.changed_constants), ("strings", &found.changed_strings)]
    {
        if !changes.is_empty() {
            lines.push(format!(
                "  check that these changes to {what} hold for every allowed input:"
            ));
            lines.extend(changes.iter().map(|change| format!("    {}", describe(change))));
        }
    }
    lines.join("\n") + "\n"
}

/// The rules and passes that saved most, each with why it helps.
fn winners(savings: &[Saving]) -> Vec<String> {
    let winners =
        Vec::from_iter(savings.iter().filter(|saving| saving.saved > 0).take(MOST_WINNERS));
    let width = winners.iter().map(|saving| saving.by.name.len()).max().unwrap_or(0);
    let line = |Saving { by, saved, .. }: &&Saving| {
        format!("  {saved:>5}  {:width$}  {}", text::escape(&by.name), text::escape(&by.why))
    };
    let title = winners.first().map(|_| "  what saved most:".into());
    title.into_iter().chain(winners.iter().map(line)).collect()
}

fn describe(change: &Change) -> String {
    let cut = |text: &String| match text.char_indices().nth(WIDEST_STRING) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.clone(),
    };
    let [old, new] =
        [&change.old, &change.new].map(|texts| Vec::from_iter(texts.iter().map(cut)).join(", "));
    match (change.line.zip(change.column), change.original_line.zip(change.original_column)) {
        (Some((line, column)), None) => format!("line {line}, column {column}: added {new}"),
        (Some((line, column)), _) => format!("line {line}, column {column}: {old} became {new}"),
        (None, place) => {
            let (line, column) = place.unwrap_or_default();
            format!("line {line}, column {column} of the original: dropped {old}")
        }
    }
}

/// A golfed source is often one long line, whose changes would be cut off.
fn show_diff(old: &[u8], new: &[u8], titles: [&str; 2]) -> String {
    let is_long = |line: &[u8]| line.len() > WIDEST_LINE;
    if !old.split(|&byte| byte == b'\n').chain(new.split(|&byte| byte == b'\n')).any(is_long) {
        return diff::unified(old, new, titles);
    }
    let fold = |source: &[u8]| {
        let (mut folded, mut column) = (Vec::new(), 0);
        for &byte in source {
            let is_inside_character = (0x80..0xc0).contains(&byte);
            let is_due = folded.last() == Some(&b';') || column >= WIDEST_LINE;
            if is_due && !is_inside_character && byte != b'\n' {
                folded.push(b'\n');
                column = 0;
            }
            folded.push(byte);
            column = if byte == b'\n' { 0 } else { column + 1 };
        }
        folded
    };
    let note = "(for this diff, lines are broken after each ; and where they are too long)\n";
    diff::unified(&fold(old), &fold(new), titles) + note
}
