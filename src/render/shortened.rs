//! What `caddie shorten` found, for a terminal.

use caddie_golf::shorten::changes::Change;
use caddie_judge::entry::Entry;
use caddie_lang::{files, text};

use super::diff;
use crate::shorten::{Coverage, Shortened};

/// The diff cuts a line that is not much longer than this.
const WIDEST_LINE: usize = 150;
/// A changed string is cut after this many characters.
const WIDEST_STRING: usize = 60;

pub fn text(entry: &Entry, it: &Shortened) -> String {
    let Shortened { original_size: old, size, count, report, thrown_out, .. } = it;
    let name = files::name(&entry.path);
    let mut search =
        format!("  tried {} in {:.1} s", text::count(it.candidates, "candidate"), it.seconds);
    if *thrown_out > 0 {
        search += &format!("; threw out {thrown_out} that passed only the first cases");
    }
    if it.resumed {
        search += "\n  went on from the best of a run that was stopped";
    }
    if let Some(proposals) = &it.proposals {
        search += &format!(
            "\n  the proposer offered {}, and {} passed the first cases",
            proposals.offered, proposals.passed
        );
    }
    if size == old {
        return format!("{name}: found nothing shorter than {}\n{search}\n", count.describe(*size));
    }
    let mut lines = vec![
        show_diff(&it.plain[0], &it.plain[1], [&name, &files::name(&it.path)]),
        format!("{name}: saved {}, from {old} to {size}", count.describe(old - size)),
        search,
    ];
    lines.extend(
        it.packed.then(|| "  the result is packed; the diff shows it before packing".into()),
    );
    lines.extend(report.convention.as_ref().map(|form| format!("  judged as {form}")));
    lines.extend(it.new_alphabet.iter().map(|option| format!("  the alphabet is now {option}")));
    let (cases, seed) = (text::count(report.cases, "case"), report.seed);
    lines.push(match it.suite {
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
            text::count(report.cases.saturating_sub(it.made_up), "stored case"),
            if it.made_up > 0 {
                format!(" and {} made up like them", it.made_up)
            } else {
                "".into()
            }
        ),
    });
    for (what, changes) in [("numbers", &it.changed_constants), ("strings", &it.changed_strings)] {
        if !changes.is_empty() {
            lines.push(format!(
                "  check that these changes to {what} hold for every allowed input:"
            ));
            lines.extend(changes.iter().map(|change| format!("    {}", describe(change))));
        }
    }
    lines.join("\n") + "\n"
}

fn describe(change: &Change) -> String {
    let cut = |text: &String| match text.char_indices().nth(WIDEST_STRING) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.clone(),
    };
    let [old, new] =
        [&change.old, &change.new].map(|it| Vec::from_iter(it.iter().map(cut)).join(", "));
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
    if !old.split(|&it| it == b'\n').chain(new.split(|&it| it == b'\n')).any(is_long) {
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
