//! The flags of Kattis's default output validator.

use anyhow::{Context, Result, bail};
use caddie_lang::text;

use crate::challenge::compare::{Comparison, Tokens, Tolerance};

/// The comparison that Kattis's default output validator makes with these flags.
pub fn default_validator(flags: &[String], reads_hex: bool) -> Result<Comparison> {
    let mut rules = Tokens { ignores_case: true, reads_hex, ..Tokens::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound = || {
            let number = flags.next().and_then(|word| word.parse().ok());
            let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
            number.with_context(|| format!("the flag {flag} needs a number after it"))
        };
        let old = rules.tolerance.unwrap_or_default();
        match flag.as_str() {
            "case_sensitive" => rules.ignores_case = false,
            "space_change_sensitive" => rules.keeps_space = true,
            "float_absolute_tolerance" => {
                rules.tolerance = Some(Tolerance { absolute: bound()?, ..old });
            }
            "float_relative_tolerance" => {
                rules.tolerance = Some(Tolerance { relative: bound()?, ..old });
            }
            "float_tolerance" => {
                rules.tolerance =
                    Some(bound().map(|error| Tolerance { absolute: error, relative: error })?);
            }
            _ => bail!("the default output validator has no flag '{}'", text::escape(flag)),
        }
    }
    Ok(Comparison::Tokens(rules))
}
