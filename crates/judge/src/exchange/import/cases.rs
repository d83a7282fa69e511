//! From a page's groups to its test cases as values.

use std::collections::HashMap;

use anyhow::{Context, Result};
use caddie_lang::files::SavedText;
use caddie_lang::value::Value;

use super::account::{Account, Omission, TITLE_ROW, place};
use super::choice;
use super::draft::Case;
use super::forms::{self, Group};
use super::options::{Options, Reading};
use super::page::{Line, Page, Section, Style};
use super::typed::Table;

/// A bare list of cases, every line of which must be read.
pub fn table(file: &SavedText) -> Result<Vec<Case>> {
    let options = Options {
        lines: vec![1..=usize::MAX],
        input: Some(Reading::Arguments),
        ..Options::default()
    };
    let page = Page::read(file, &options.lines)?;
    let (mut account, groups) = (Account::default(), forms::groups(&page, &options));
    let chosen = choice::choose(file, &page, groups, &options, &mut account)?;
    chosen
        .first()
        .with_context(|| format!("{}: found no rows such as `82 80 -> 2`", file.name()))?;
    let table = read(file, &page, &chosen, &options, &mut account)?;
    account.tidy();
    match account.left_out.iter().find(|omission| omission.reason != TITLE_ROW) {
        Some(Omission { lines, reason }) => {
            Err(file.error(*lines.start(), 1, format!("cannot use this line: {reason}")))
        }
        None => Ok(table.cases),
    }
}

/// The cases of the chosen groups. There is at least one.
pub fn read(
    file: &SavedText,
    page: &Page,
    chosen: &[Group],
    options: &Options,
    account: &mut Account,
) -> Result<Table> {
    let posted: Vec<_> = chosen.iter().flat_map(|group| group.cases.clone()).collect();
    let mut table = Table::new(&posted, &page.hints, options);
    if table.left_out.len() > table.cases.len() {
        let Omission { lines, reason } = &table.left_out[0];
        let cause = format!(
            "most cases cannot be read, as here: {reason}\n  --input and --output say what the two sides are, and --lines where the cases are"
        );
        return Err(file.error(*lines.start(), 1, cause));
    }
    for alike in chosen.chunk_by(|a, b| a.form == b.form) {
        let lines = *alike[0].lines.start()..=*alike[alike.len() - 1].lines.end();
        account.read.push(format!("{}: {}", place(&lines), alike[0].form));
    }
    if !chosen.iter().any(Group::is_announced) {
        account
            .choices
            .push("no heading says that these are the cases; --lines names others".into());
    }
    account.left_out.extend(chosen.iter().flat_map(|group| group.left_out.clone()));
    account.left_out.append(&mut table.left_out);
    account.left_out.extend(strays(page, chosen, account));
    Ok(Table { cases: without_repeats(file, table.cases)?, ..table })
}

/// The lines in and around the chosen groups that are neither prose nor part of a case.
fn strays(page: &Page, chosen: &[Group], account: &Account) -> Vec<Omission> {
    let mut is_known = vec![false; page.lines.last().map_or(0, |line| line.number) + 2];
    let cases = chosen.iter().flat_map(|group| &group.cases).map(|case| &case.lines);
    for number in
        cases.chain(account.left_out.iter().map(|omission| &omission.lines)).cloned().flatten()
    {
        is_known.get_mut(number).into_iter().for_each(|known| *known = true);
    }
    let section = chosen
        .iter()
        .map(|group| group.section)
        .max()
        .filter(|&section| section >= Section::Examples);
    let is_inside = |line: &Line| chosen.iter().any(|group| group.lines.contains(&line.number));
    let label = regex::regex!(
        r"(?i)^\W*(truth|true|fals|(in)?valid|not )[\p{L} ]*\W*$|\p{L}:\W*$|^\W*[0-9]+[.)]$"
    );
    let is_stray = |line: &&Line| {
        // Among the cases, a sentence may be an input that was taken for prose.
        let is_said = line.is_heading()
            || line.is_commentary()
            || line.style == Style::Prose
            || line.is_prose() && !page.is_bare && !is_inside(line);
        let is_layout = line.is_rule() || line.is_comment() || label.is_match(&line.text);
        !is_said && !is_layout && (Some(line.section) == section || is_inside(line))
    };
    let unknown = page
        .lines
        .iter()
        .filter(|line| is_known.get(line.number) == Some(&false) && !line.is_blank());
    unknown
        .filter(is_stray)
        .map(|line| Omission::new(line.lines(), "it was not read as a case"))
        .collect()
}

/// One input with two outputs shows that the text was misread, or allows several outputs.
fn without_repeats(file: &SavedText, cases: Vec<Case>) -> Result<Vec<Case>> {
    let mut places: HashMap<Vec<Value>, usize> = HashMap::new();
    let mut kept: Vec<Case> = Vec::new();
    for case in cases {
        let place = *places.entry(case.arguments.clone()).or_insert(kept.len());
        match kept.get(place) {
            None => kept.push(case),
            Some(first) if first.answer == case.answer => {}
            Some(first) => {
                let cause = format!(
                    "this input has another output on line {}\n  take only the right cases, with --lines FIRST-LAST",
                    first.line
                );
                return Err(file.error(case.line, 1, cause));
            }
        }
    }
    Ok(kept)
}
