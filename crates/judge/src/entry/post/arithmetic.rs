//! The count in a header: one number, or a calculation such as `70 + 1 (-p)` or `100 - 20% = 80`.

use std::iter::Peekable;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::outline::SPAN;
use crate::entry::size::Size;

pub const NUMBER: &str = r"(?:(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?)";
const OPERATOR: &str = r"[-+−–*×x/÷]";

/// What may follow a number to say what it is for.
static LABEL: LazyLock<String> = LazyLock::new(|| {
    let flag = format!(r" for -\w+| -[a-z]\w*| (?:for )?{SPAN}");
    format!(r" ?\([^()]*[a-z{SPAN}][^()]*\)| ?\(-\w+\)|{flag}")
});

/// A pattern for a count with at least one operator, and perhaps its result.
pub fn calculation() -> String {
    let word = r"(?: ?(?:bytes?|char(?:acter)?s?|bonus(?:es)?|code|penalty|flags?)\b)";
    let term = format!(r"\(?{NUMBER}(?: ?%)?{word}{{0,2}}(?:{})?\)?", *LABEL);
    format!(r"{term}(?: ?{OPERATOR} ?{term})+(?: ?[=≈] ?[-−]?{NUMBER})?")
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(f64),
    Percent(f64),
    Sign(char),
}

/// The size of the source and the result. `result` is one that is given apart, as in `80 (100 - 20%)`.
pub fn evaluate(count: &str, result: Option<&str>) -> Result<(Size, Size)> {
    let (terms, result) = match count.rsplit_once(['=', '≈']) {
        Some((terms, result)) => (terms, Some(result.trim())),
        None => (count, result),
    };
    let tokens = tokens(terms)?;
    let numbers = tokens
        .iter()
        .filter_map(|token| if let Token::Number(n) = token { Some(*n) } else { None });
    // In "0.8 * 100", the source is the 100.
    let source = numbers.clone().find(|number| number.fract() == 0.0).or(numbers.clone().next());
    let source = source.context("it gives no size for the code")?;
    let value = |tokens: &[Token], has_precedence| {
        let mut tokens = tokens.iter().copied().peekable();
        let value = expression(&mut tokens, 0, has_precedence);
        value.filter(|value| value.abs() <= u32::MAX.into() && tokens.next().is_none())
    };
    let exact = value(&tokens, true).context("its count cannot be worked out")?;
    let Some(result) = result else { return Ok((source.into(), exact.into())) };

    // People round their results. They may mean "100 - 10 * 0.5" from left to right, and
    // both percentages in "100 - 10% - 10%" to be of the source.
    let of_source = tokens.iter().map(|&token| match token {
        Token::Percent(share) => Token::Number(share * source),
        other => other,
    });
    let others = [value(&tokens, false), value(&Vec::from_iter(of_source), true)];
    let stated = number(result)?;
    let last_place = 0.1_f64.powi(result.split_once('.').map_or(0, |parts| parts.1.len() as i32));
    let agrees = |value: f64| (value - stated).abs() < last_place * 0.999;
    ensure!(
        agrees(exact) || others.into_iter().flatten().any(agrees),
        "its parts add up to {}, not {stated}",
        Size::from(exact)
    );
    Ok((source.into(), stated.into()))
}

pub fn number(text: &str) -> Result<f64> {
    let number: f64 = text.replace(',', "").replace('−', "-").parse()?;
    ensure!(number.abs() <= u32::MAX.into(), "the count is too large");
    Ok(number)
}

fn tokens(terms: &str) -> Result<Vec<Token>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        // A bracket that opens a group follows an operator, and one that opens a label does not.
        let number = format!(r"(?<number>{NUMBER})(?<percent> ?%)?");
        let label = format!(r"(?: ?(?:[a-eg-wyz][a-z]+|flags?))*(?:{})?", *LABEL);
        Regex::new(&format!(r"(?i){number}{label}|{OPERATOR}|[()]")).expect("a pattern")
    });
    let token = |found: regex::Captures| {
        Ok(match (found.name("number"), found.name("percent"), &found[0]) {
            (Some(text), None, _) => Token::Number(number(text.as_str())?),
            (Some(text), Some(_), _) => Token::Percent(number(text.as_str())? / 100.0),
            (_, _, "−" | "–") => Token::Sign('-'),
            (_, _, "×" | "x" | "X") => Token::Sign('*'),
            (_, _, "÷") => Token::Sign('/'),
            (_, _, sign) => Token::Sign(sign.parse()?),
        })
    };
    TOKEN.captures_iter(terms).map(token).collect()
}

/// Precedence climbing. A percentage that is added or taken away is one of what stands before it.
fn expression(
    tokens: &mut Peekable<impl Iterator<Item = Token>>,
    least_binding: u8,
    has_precedence: bool,
) -> Option<f64> {
    let mut value = match tokens.next()? {
        Token::Number(value) | Token::Percent(value) => value,
        Token::Sign('(') => {
            let inner = expression(tokens, 0, has_precedence);
            tokens.next_if_eq(&Token::Sign(')')).and(inner)?
        }
        Token::Sign(_) => return None,
    };
    while let Some(&Token::Sign(sign @ ('+' | '-' | '*' | '/'))) = tokens.peek() {
        let binding = u8::from(has_precedence && matches!(sign, '*' | '/'));
        if binding < least_binding {
            break;
        }
        tokens.next();
        let scale = if let Some(Token::Percent(_)) = tokens.peek() { value } else { 1.0 };
        let right = expression(tokens, binding + 1, has_precedence)?;
        value = match sign {
            '+' => value + scale * right,
            '-' => value - scale * right,
            '*' => value * right,
            _ => value / right,
        };
    }
    Some(value)
}
