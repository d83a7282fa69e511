//! Smaller inputs, made without knowing what an input means.
//!
//! Most are not legal, and the challenge's validator sorts those out. Each kind of cut
//! starts with its largest pieces.

use std::iter::{self, once};
use std::ops::Range;
use std::rc::Rc;

use caddie_lang::value::Value;

use super::compare::lines;
use super::json;

/// How many parts of a long text are cut on their own, for each size of part.
const PLACES: usize = 16;

type Rows = Rc<[Vec<u8>]>;
type Texts = Box<dyn Iterator<Item = Vec<u8>>>;

/// Shorter is smaller, and then earlier in byte order. No descent in this order is endless.
pub fn is_smaller(a: &[u8], b: &[u8]) -> bool {
    (a.len(), a) < (b.len(), b)
}

/// Cuts of a text. Where lines, columns or words go, a number that counted them may follow.
pub fn of_text(input: &[u8]) -> Texts {
    let rows: Rows = lines(input).map(Into::into).collect();
    let (text, is_utf8) = (Rc::<[u8]>::from(input), str::from_utf8(input).is_ok());
    let cuts = (without_rows(rows.clone()).chain(without_words(rows.clone())))
        .chain(without_columns(rows))
        .chain(with_lower_numbers(text.clone()))
        .chain(with_bytes_changed(text));
    // A cut must not fall inside a character.
    Box::new(cuts.filter(move |cut| !is_utf8 || str::from_utf8(cut).is_ok()))
}

fn without_rows(rows: Rows) -> impl Iterator<Item = Vec<u8>> {
    spans(rows.len()).flat_map(move |span| {
        // A count stands near the top, and counts every line below it.
        let counts = (0..span.start.min(3)).map(|above| rows.len() - above - 1);
        with_counts(joined(without(&rows, &span)), counts.collect(), span.len())
    })
}

fn without_words(rows: Rows) -> impl Iterator<Item = Vec<u8>> {
    spread(rows.len()).flat_map(move |index| {
        let rows = rows.clone();
        let words: Vec<Vec<u8>> = rows[index].split(|&byte| byte == b' ').map(Into::into).collect();
        spans(words.len()).flat_map(move |span| {
            let rows = replaced(&rows, &(index..index + 1), &[without(&words, &span).join(&b' ')]);
            with_counts(joined(rows), vec![words.len(), words.len() - 1], span.len())
        })
    })
}

/// Takes the same columns out of all the longest rows.
fn without_columns(rows: Rows) -> impl Iterator<Item = Vec<u8>> {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    spans(width).flat_map(move |span| {
        let cut =
            |row: &Vec<u8>| if row.len() == width { without(row, &span) } else { row.clone() };
        with_counts(joined(rows.iter().map(cut)), vec![width], span.len())
    })
}

fn with_lower_numbers(text: Rc<[u8]>) -> impl Iterator<Item = Vec<u8>> {
    numbers(&text).collect::<Vec<_>>().into_iter().flat_map(move |(place, number)| {
        let text = text.clone();
        lower(number).map(move |less| replaced(&text, &place, less.to_string().as_bytes()))
    })
}

/// Drops a part of the text, or fills it with the text's lowest printable character.
fn with_bytes_changed(text: Rc<[u8]>) -> impl Iterator<Item = Vec<u8>> {
    let least = text.iter().copied().filter(u8::is_ascii_graphic).min();
    spans(text.len().saturating_sub(1)).flat_map(move |span| {
        let plain = |&byte: &u8| least.filter(|_| byte.is_ascii_graphic()).unwrap_or(byte);
        let filled: Vec<u8> = text[span.clone()].iter().map(plain).collect();
        [without(&text, &span), replaced(&text, &span, &filled)]
    })
}

/// Cuts of JSON arguments. Each argument keeps its place and its type.
pub fn of_json(input: &[u8]) -> Texts {
    let arguments = json::arguments(input).unwrap_or_default();
    let cuts = with_one_simpler(arguments);
    Box::new(cuts.map(|arguments| joined(arguments.iter().map(Value::to_string))))
}

fn simpler(value: Value) -> Box<dyn Iterator<Item = Value>> {
    match value {
        Value::Array(items) => {
            let all = items.clone();
            let shorter = spans(all.len()).map(move |span| without(&all, &span));
            Box::new(shorter.chain(with_one_simpler(items)).map(Value::Array))
        }
        Value::Object(map) => {
            let (keys, values): (Vec<String>, Vec<Value>) = map.into_iter().unzip();
            let keyed = move |values: Vec<Value>| keys.iter().cloned().zip(values).collect();
            Box::new(with_one_simpler(values).map(keyed).map(Value::Object))
        }
        Value::String(text) => {
            let all: Vec<char> = text.chars().collect();
            Box::new(
                spans(all.len()).map(move |span| String::from_iter(without(&all, &span)).into()),
            )
        }
        Value::Number(number) => {
            let whole = number.as_i64().or(number.as_f64().map(|float| float as i64)).unwrap_or(0);
            Box::new(lower(whole).chain([whole]).map(Value::from))
        }
        Value::Bool(_) | Value::Null => Box::new(iter::empty()),
    }
}

fn with_one_simpler(items: Vec<Value>) -> impl Iterator<Item = Vec<Value>> {
    (0..items.len()).flat_map(move |index| {
        let items = items.clone();
        simpler(items[index].clone())
            .map(move |item| replaced(&items, &(index..index + 1), &[item]))
    })
}

/// Numbers nearer to zero, the nearest first.
fn lower(number: i64) -> impl Iterator<Item = i64> {
    let steps = iter::successors(Some(number / 2), |step| Some(step / 2));
    let nearer = steps.take_while(|&step| step != 0).map(move |step| number - step);
    [0, number.signum()].into_iter().chain(nearer).filter(move |&less| less != number)
}

/// The text with an early number that is among `counts` lowered by `fewer`, and then as it is.
fn with_counts(text: Vec<u8>, counts: Vec<usize>, fewer: usize) -> Vec<Vec<u8>> {
    let counted = numbers(&text).take(PLACES).filter_map(|(place, number)| {
        let count = usize::try_from(number).ok().filter(|count| counts.contains(count))?;
        Some(replaced(&text, &place, count.checked_sub(fewer)?.to_string().as_bytes()))
    });
    counted.take(2).chain(once(text.clone())).collect()
}

/// The words of a text that are whole numbers, with their places.
fn numbers(text: &[u8]) -> impl Iterator<Item = (Range<usize>, i64)> {
    let mut start = 0;
    text.split(u8::is_ascii_whitespace).filter_map(move |word| {
        let place = start..start + word.len();
        start = place.end + 1;
        Some((place, str::from_utf8(word).ok()?.parse().ok()?))
    })
}

/// Parts of a sequence: the whole, then halves, quarters and so on, each from the end.
fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = iter::successors(Some(length.next_power_of_two()), |size| Some(size / 2));
    sizes.take_while(move |&size| size > 0 && length > 0).flat_map(move |size| {
        let parts = spread(length.div_ceil(size));
        parts.map(move |part| part * size..length.min((part + 1) * size))
    })
}

/// The indices below `count` from the last down, thinned out if they are many.
fn spread(count: usize) -> impl Iterator<Item = usize> {
    (0..count).rev().step_by(count.div_ceil(PLACES).max(1))
}

fn replaced<T: Clone>(items: &[T], span: &Range<usize>, new: &[T]) -> Vec<T> {
    [&items[..span.start], new, &items[span.end..]].concat()
}

fn without<T: Clone>(items: &[T], span: &Range<usize>) -> Vec<T> {
    replaced(items, span, &[])
}

fn joined(rows: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    rows.into_iter().flat_map(|row| [row.as_ref(), b"\n"].concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_follows_what_it_counts() {
        for (input, cut) in [
            ("3\na\nb\nc\n", "2\na\nc\n"),
            ("3\n7 8 9\n", "2\n7 9\n"),
            ("3 7 8 9\n", "2 7 9\n"),
            ("2 4\n#..#\n.##.\n", "2 3\n#.#\n.#.\n"),
            ("100 x\n", "50 x\n"),
        ] {
            assert!(of_text(input.as_bytes()).any(|made| made == cut.as_bytes()), "{input:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn a_cut_is_whole_lines_of_whole_characters(input in "([0-9é -]{0,6}\n){0,5}") {
            for cut in of_text(input.as_bytes()) {
                let cut = String::from_utf8(cut).unwrap();
                assert!(cut.is_empty() || cut.ends_with('\n'), "{cut:?}");
            }
        }
    }
}
