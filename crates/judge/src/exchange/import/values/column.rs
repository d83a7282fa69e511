//! Gives all the cells of a column one type: one bare string makes strings of the numbers too.

use caddie_lang::value::{Literal, Value, closing_quote};
use regex::regex;

use super::split;
use crate::exchange::import::options::Reading;

/// A cell's value, or why its case is left out.
pub type Typed = Result<Value, &'static str>;

pub const UNLIKE: &str = "it is not written like the other cases";

pub fn values(cells: &[&str], reading: Option<Reading>) -> Vec<Typed> {
    let cells: Vec<_> =
        cells.iter().map(|&cell| if means_empty(cell) { "" } else { cell }).collect();
    match reading {
        Some(Reading::String) => strings(&cells),
        Some(_) => {
            let are_words = cells.iter().any(|cell| {
                !cell.is_empty() && items(cell).is_none() && !cell.contains(['"', '\''])
            });
            cells.iter().map(|cell| Ok(forced_list(cell, are_words))).collect()
        }
        None if are_brackets(&cells) => strings(&cells),
        None => literals(&cells).unwrap_or_else(|| strings(&cells)),
    }
}

/// The truth that a word such as "falsey" stands for.
pub fn truth(cell: &str) -> Option<bool> {
    let word = cell.trim_matches(|c: char| "\"'<>()[]*. ".contains(c));
    let yes = regex!(r"(?i)^(a )?(truthy|truthey|truey|truth|true|yes|valid|✓|✔)( value)?$");
    let no = regex!(r"(?i)^(a )?(falsy|falsey|falsely|falsish|false|no|invalid|✗|✘)( value)?$");
    let is_list = cell.starts_with('[') && Literal::parse(cell).is_some();
    (!is_list && (yes.is_match(word) || no.is_match(word))).then(|| yes.is_match(word))
}

/// The literals of a cell that holds nothing else, between commas or white space.
pub fn items(cell: &str) -> Option<Vec<Literal>> {
    let (mut items, mut rest) = (Vec::new(), cell);
    loop {
        let (item, after) = Literal::prefix(rest)?;
        items.push(item);
        rest = after.trim_start().strip_prefix([',', ';']).unwrap_or(after);
        if rest.trim().is_empty() {
            return Some(items);
        }
        (rest.len() < after.len() || rest.starts_with(char::is_whitespace)).then_some(())?;
    }
}

/// Whether the cells are lists of bare words, as `ab, c, de` and `f` are.
pub fn are_listed_words(cells: &[&str]) -> bool {
    let commas: Vec<_> = cells.iter().map(|cell| cell.matches(',').count()).collect();
    cells.iter().all(|cell| regex!(r"^(\w+(, ?\w+)*)?$").is_match(cell))
        && cells.iter().any(|cell| !cell.is_empty() && items(cell).is_none())
        && commas.iter().filter(|&&count| count > 0).count() * 2 > cells.len()
        && commas.iter().any(|&count| count != commas[0])
}

fn means_empty(cell: &str) -> bool {
    let named = regex!(
        r"(?ix)^( [(<\[*]\s*(an?\ |the\ )?(empty|nothing|blank|no\ (in|out)put)(\ \w+)?\s*[)>\]*]
        | empty\ (string|list|array|input|output) )$"
    );
    named.is_match(cell)
}

/// `(())` would pass for a list, but in a challenge about brackets it is a string.
fn are_brackets(cells: &[&str]) -> bool {
    let is_list = |cell: &&str| Literal::parse(cell).is_some() && !cell.starts_with('(');
    cells.iter().all(|cell| regex!(r"^[()\[\]{}<>]*$").is_match(cell)) && !cells.iter().all(is_list)
}

/// The column as literals or as lists without brackets, unless it is one of bare strings.
fn literals(cells: &[&str]) -> Option<Vec<Typed>> {
    let mut parsed: Vec<_> = cells.iter().map(|cell| rows(cell)).collect();
    join_thousands(cells, &mut parsed);
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let odd: Vec<_> = cells
        .iter()
        .zip(&parsed)
        .filter(|(cell, rows)| rows.is_none() && !cell.is_empty())
        .map(|pair| *pair.0)
        .collect();
    let firsts: Vec<_> = parsed.iter().flatten().map(|rows| &rows[0][0]).collect();
    let count = |is: fn(&Literal) -> bool| firsts.iter().filter(|first| is(first)).count();
    let lists =
        count(|first| matches!(first, Literal::List(_) | Literal::Column(_) | Literal::Map(_)));
    let quoted = count(|first| matches!(first, Literal::Quoted(_)));
    let has_several = |rows: &Vec<Vec<Literal>>| rows.len() > 1 || rows[0].len() > 1;
    let is_separated = parsed.iter().flatten().any(has_several);

    // Among lists or quoted strings, a few odd cells are slips. Among numbers, only sentences are.
    let is_wordy = |cell: &&str| regex!(r"\p{L}{2}.* .* ").is_match(cell) && !cell.contains('\n');
    let are_slips =
        odd.len() * 4 <= filled && ((lists + quoted) * 2 > filled || odd.iter().all(is_wordy));
    let are_raw = quoted > 0 && cells.iter().all(|cell| unquoted(cell).is_some());
    if firsts.is_empty() || !odd.is_empty() && (!are_slips || are_raw) || are_digit_rows(cells) {
        return None;
    }

    let is_matrix =
        parsed.iter().flatten().any(|rows| rows.len() > 1 && rows.iter().any(|row| row.len() > 1));
    let has_bare_lists =
        parsed.iter().flatten().any(|rows| has_several(rows) && !rows[0][0].is_list());
    let assembled = |mut rows: Vec<Vec<Literal>>| match &rows[0][..] {
        _ if is_matrix => Literal::List(rows.into_iter().map(Literal::List).collect()),
        [Literal::List(items) | Literal::Column(items)]
            if (items.is_empty() || has_bare_lists) && rows.len() == 1 =>
        {
            rows.remove(0).remove(0)
        }
        _ if is_separated => Literal::List(rows.concat()),
        _ => rows.remove(0).remove(0),
    };
    let empty = match () {
        () if is_separated || lists > 0 => Ok(Value::Array(Vec::new())),
        () if quoted > 0 => Ok("".into()),
        () => Err("it is empty where the other cases have a number"),
    };
    let parsed: Vec<_> = parsed.into_iter().map(|rows| rows.map(assembled)).collect();
    let keeps_zeros = parsed.iter().flatten().any(Literal::has_leading_zero);
    if keeps_zeros
        && lists == 0
        && (!is_separated || !is_matrix && cells.iter().any(|cell| cell.contains('\n')))
    {
        return None;
    }
    let value = |(cell, literal): (&&str, Option<Literal>)| match literal {
        Some(literal) => Ok(literal.to_value(keeps_zeros)),
        None if cell.is_empty() => empty.clone(),
        None => Err(UNLIKE),
    };
    Some(cells.iter().zip(parsed).map(value).collect())
}

/// The literals on each line of a cell. Neither the rows nor any row is empty.
fn rows(cell: &str) -> Option<Vec<Vec<Literal>>> {
    let lines = split::outside(cell.trim(), regex!(r"\s*[\n;]\s*"));
    let mut rows = lines.into_iter().map(items).collect::<Option<Vec<_>>>()?;
    // A comma at the end of a line shows that one long row was wrapped.
    if regex!(r",[ \t]*\n").is_match(cell) {
        rows = vec![rows.concat()];
    }
    Some(rows)
}

/// Lines of digits with nothing between them are a picture, not numbers.
fn are_digit_rows(cells: &[&str]) -> bool {
    let is_grid = |cell: &&str| {
        let width = cell.lines().next().map_or(0, str::len);
        cell.lines()
            .all(|line| line.len() == width && line.bytes().all(|byte| byte.is_ascii_digit()))
    };
    cells.iter().all(is_grid) && cells.iter().any(|cell| regex!(r"[0-9]{2}\n").is_match(cell))
}

/// Reads `1,000,000` as one number, if nothing else in the column is a list.
fn join_thousands(cells: &[&str], parsed: &mut [Option<Vec<Vec<Literal>>>]) {
    if are_thousands(cells) {
        for (cell, rows) in cells.iter().zip(parsed) {
            *rows = Some(vec![vec![Literal::Number(cell.replace(',', ""))]]);
        }
    }
}

pub fn are_thousands(cells: &[&str]) -> bool {
    let is_grouped =
        |cell: &&str| regex!(r"^-?([1-9][0-9]{0,2}(,[0-9]{3})+|[1-9][0-9]*|0)$").is_match(cell);
    cells.iter().all(is_grouped)
        && cells.iter().any(|cell| !cell.contains(',') || cell.contains(",0"))
}

fn strings(cells: &[&str]) -> Vec<Typed> {
    let are_quoted = cells.iter().all(|cell| cell.is_empty() || unquoted(cell).is_some());
    let has_escapes = cells.iter().all(|cell| cell.is_empty() || Literal::parse(cell).is_some());
    let string = |&cell: &&str| match (unquoted(cell), Literal::parse(cell)) {
        (_, Some(Literal::Quoted(text))) if are_quoted && has_escapes => text,
        (Some(inside), _) if are_quoted => inside.into(),
        // Among bare strings, quotes are put only where the string could not be seen without them.
        (Some(inside), _) if inside.is_empty() || inside.trim() != inside => inside.into(),
        _ => cell.into(),
    };
    cells.iter().map(|cell| Ok(string(cell).into())).collect()
}

/// What stands between a first and a last quote, whatever it is.
fn unquoted(cell: &str) -> Option<&str> {
    let first = cell.chars().next()?;
    cell[first.len_utf8()..].strip_suffix(closing_quote(first)?)
}

fn forced_list(cell: &str, are_words: bool) -> Value {
    if let Some(list) = Literal::parse(cell).filter(Literal::is_list) {
        return list.to_value(list.has_leading_zero());
    }
    let separators = [regex!("\n"), regex!(","), regex!(r"\s+")];
    let parts = separators
        .iter()
        .map(|separator| split::outside(cell, separator))
        .find(|parts| parts.len() > 1);
    let parts = parts.unwrap_or_else(|| if cell.is_empty() { Vec::new() } else { vec![cell] });
    let item = |(value, &part): (Typed, &&str)| {
        if are_words { part.into() } else { value.unwrap_or(part.into()) }
    };
    values(&parts, None).into_iter().zip(&parts).map(item).collect()
}
