//! The table of languages.

use caddie_judge::run::inventory::Installation;
use caddie_lang::text;

use super::terminal::table;

const PROBLEM_LINES: usize = 6;

/// A row for each language, and below the table what went wrong with each that failed its check.
pub fn list(found: &[Installation], is_checked: bool) -> String {
    let mut titles = vec!["language", "files", "functions", "version  runtime"];
    let mut rows: Vec<Vec<String>> = found.iter().map(row).collect();
    if is_checked {
        titles.insert(1, "check");
        for (row, language) in rows.iter_mut().zip(found) {
            row.insert(
                1,
                language.works.map_or("-", |works| if works { "works" } else { "fails" }).into(),
            );
        }
    }
    let problems = found.iter().filter_map(|language| {
        let lines: Vec<_> =
            language.problem.as_ref()?.lines().take(PROBLEM_LINES).map(text::escape).collect();
        Some(format!("\n{}: {}\n", text::escape(language.title), lines.join("\n  ")))
    });
    table(&titles, &rows) + &problems.collect::<String>()
}

fn row(language: &Installation) -> Vec<String> {
    let extensions: Vec<String> =
        language.extensions.iter().map(|ending| format!(".{ending}")).collect();
    let (version, place) = match &language.runtime {
        Some(path) => (language.version.as_deref().unwrap_or("unknown"), path.clone()),
        None => ("missing", format!("to get it: {}", language.install)),
    };
    let functions = if language.functions { "yes" } else { "no" };
    // One long version must not widen every row.
    [language.language, &extensions.join(" "), functions, &format!("{version:7}  {place}")]
        .map(text::escape)
        .to_vec()
}
