//! Numbers, read and compared without rounding.

use super::{Number, Value};

/// From here on a double's shortest digits may differ from its exact ones.
const LEAST_INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A number as JSON has it, or as one of `+1`, `.5`, `5.`, `01.5` and `¯3`.
pub fn parse_number(word: &str) -> Option<Number> {
    let sign = if word.starts_with(['-', '−', '¯']) { "-" } else { "" };
    let unsigned = word.strip_prefix(['-', '−', '¯', '+']).unwrap_or(word);
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    if !mantissa.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let digits = mantissa.trim_start_matches('0');
    let before = if digits.starts_with(|first: char| first.is_ascii_digit()) { "" } else { "0" };
    let after = if digits.ends_with('.') { "0" } else { "" };
    format!("{sign}{before}{digits}{after}{exponent}").parse().ok()
}

/// A returned value, with each large double in its exact digits. An exponent marks one.
///
/// The double `1e23` is 99999999999999991611392, so it must not pass for ten to the 23rd.
pub fn with_exact_doubles(mut value: Value) -> Value {
    fn visit(value: &mut Value) {
        match value {
            Value::Number(number) if let Some(exact) = exact_double(number) => *number = exact,
            Value::Array(items) => items.iter_mut().for_each(visit),
            Value::Object(entries) => entries.values_mut().for_each(visit),
            _ => {}
        }
    }
    visit(&mut value);
    value
}

/// The one spelling of a double: its exact digits if it is large, and else its shortest.
fn spell(double: f64) -> Option<Number> {
    if double.abs() < LEAST_INEXACT {
        Number::from_f64(double)
    } else {
        format!("{double:.0}").parse().ok()
    }
}

/// The double that a number with an exponent stands for.
fn exact_double(number: &Number) -> Option<Number> {
    spell(number.as_str().contains(['e', 'E']).then(|| number.as_f64())??)
}

/// Whether `given` is the number `wanted`, however it is written. An answer that is as short as
/// any spelling of its double, such as `6.02e23`, also stands for that double.
pub fn are_equal(given: &Number, wanted: &Number) -> bool {
    let is_its_double = || {
        let double = wanted.as_f64().filter(|_| wanted.is_f64())?;
        let is_shortest = decimal(wanted)?.1.len() == decimal(&Number::from_f64(double)?)?.1.len();
        Some(is_shortest && decimal(given)? == decimal(&spell(double)?)?)
    };
    given == wanted
        || decimal(given).is_some_and(|given| Some(given) == decimal(wanted))
        || is_its_double() == Some(true)
}

/// A number's sign, digits and power of ten, the same however it is written.
fn decimal(number: &Number) -> Option<(bool, String, i64)> {
    let number = number.as_str();
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = [whole, fraction].concat();
    let digits = all.trim_start_matches(['-', '0']);
    if digits.is_empty() {
        return Some((false, String::new(), 0));
    }
    let point = digits.len() as i64 - fraction.len() as i64;
    let power = exponent.parse::<i64>().ok()?.checked_add(point)?;
    Some((number.starts_with('-'), digits.trim_end_matches('0').into(), power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_returned_double_is_the_integer_that_it_holds_and_no_other() {
        for (returned, wanted, is_right) in [
            ("1.8446744073709552e19", "18446744073709551616", true),
            ("1.8446744073709552e19", "18446744073709552000", false),
            ("1e22", "10000000000000000000000", true),
            ("1e23", "100000000000000000000000", false),
            ("6.02e23", "6.02e23", true),
            ("6.02e23", "6.03e23", false),
            ("0.1", "0.10", true),
            ("913606664231.9062", "913606664231.9063", true),
            ("4.94065645841247e-324", "5e-324", true),
            ("3.141592653589793", "3.1415926535897932", false),
            ("0.0", "1e-400", false),
        ] {
            let given = with_exact_doubles(returned.parse().unwrap());
            let wanted = wanted.parse().unwrap();
            assert_eq!(are_equal(given.as_number().unwrap(), &wanted), is_right, "{wanted}");
        }
    }

    #[test]
    fn a_word_without_digits_or_with_two_signs_is_no_number() {
        for word in ["", ".", "-", "e5", "--1", "+-1", "0-1", "1.2.3", "1e", "0x10", "1 "] {
            assert_eq!(parse_number(word), None, "{word}");
        }
    }
}
