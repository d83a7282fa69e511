//! What an entry asks for besides its source. Each such thing is free, counted, shown or forbidden.

use anyhow::{Result, ensure};
use caddie_judge::challenge::Spec;
use caddie_judge::entry::{Count, Encoding, Entry};
use caddie_lang::table::Language;
use serde::Serialize;
use serde_json::Value;

use super::rules::{BONUS, CODE_FLAGS, FILE, Rules, settings_by_key};

/// A longer row of switches could spell a message for the source to read.
const MOST_FREE_FLAGS: usize = 4;

/// The keys that gain nothing, or that a leaderboard shows in a column of their own. Any other is
/// listed, so a key that sidecars gain later cannot go unseen.
const UNLISTED: [&str; 7] =
    ["language", "chars", "flags", "encoding", "author", "votes", "explanation"];

#[derive(Clone, Default, Serialize)]
pub struct Terms {
    /// The flags, after a space, if they count towards the score.
    #[serde(skip)]
    pub counted_flags: String,
    /// What a post's header adds to the score besides those, or takes from it.
    #[serde(skip)]
    pub adjustment: f64,
    /// The settings that a leaderboard lists, by their keys.
    pub settings: serde_json::Map<String, Value>,
}

impl Terms {
    /// An error if the rules forbid any of them.
    pub fn of(entry: &Entry, language: &Language, spec: &Spec, rules: &Rules) -> Result<Self> {
        ensure!(rules.allows(language), "{FILE} does not allow {}", language.title);
        let mut given = entry.settings.clone();
        given.flags.take_if(|flags| flags.is_empty());
        given.time_limit.take_if(|limit| limit.duration() == spec.time);
        given.memory_limit.take_if(|limit| *limit == spec.memory_mib);
        given
            .encoding
            .take_if(|encoding| *encoding == Encoding::Utf8 || entry.own_page(language).is_some());
        let mut settings = settings_by_key(&given)?;
        settings.retain(|_, value| !value.is_null() && *value != "");
        for key in settings.keys() {
            ensure!(!rules.forbids(key), "it sets `{key}`, which {FILE} forbids");
        }
        settings.retain(|key, _| !UNLISTED.contains(&key.as_str()));

        let flags = given.flags.unwrap_or_default();
        let is_free = are_free(&flags, language);
        ensure!(
            is_free || !rules.forbids(CODE_FLAGS),
            "its flags are more than plain switches, which {FILE} forbids"
        );
        let counted = flags.iter().filter(|_| !is_free).map(|flag| format!(" {flag}"));
        let counted_flags: String = counted.collect();

        let change =
            |count: Count| entry.score(&count, rules.count).value() - count.of(rules.count).value();
        let mut adjustment = entry.count().map_or(0.0, change);
        ensure!(
            adjustment >= 0.0 || !rules.forbids(BONUS),
            "it claims a bonus, which {FILE} forbids"
        );
        if adjustment > 0.0 {
            // A header such as "70 + 4" has counted the flags already.
            adjustment = (adjustment - rules.count.count(counted_flags.as_bytes()) as f64).max(0.0);
        }
        Ok(Self { counted_flags, adjustment, settings })
    }

    /// Each listed setting as `key = value`, on one line.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.settings.iter().map(|(key, value)| match value.as_f64() {
            Some(number) => format!("{key} = {number}"),
            None => format!("{key} = {value}"),
        })
    }

    /// Like [`Self::lines`], but of a setting that could hold code, only that it is set.
    pub fn lines_without_code(&self) -> impl Iterator<Item = String> {
        let lines = self.settings.iter().zip(self.lines());
        lines.map(
            |((key, value), line)| if value.is_number() { line } else { format!("sets {key}") },
        )
    }
}

/// Whether the flags are a few plain switches. One that is not may take the next as its code, so
/// they are free all together or not at all.
fn are_free(flags: &[String], language: &Language) -> bool {
    // A command such as `-{flags}` makes one bundle of them all.
    let is_bundled = language.run.iter().any(|word| word != "{flags}" && word.contains("{flags}"));
    let bundle = [flags.concat()];
    let flags = if is_bundled && !flags.is_empty() { &bundle } else { flags };
    let is_switch = |flag: &String| {
        matches!(flag.as_bytes(), [b'-', letter] if letter.is_ascii_alphabetic())
            || language.free_flags.iter().any(|free| free.matches_whole(flag.as_bytes()))
    };
    flags.len() <= MOST_FREE_FLAGS && flags.iter().all(is_switch)
}

#[cfg(test)]
mod tests {
    use super::*;
    use caddie_judge::entry::Settings;
    use caddie_lang::table::Languages;

    fn is_free(language: &str, flags: &str) -> bool {
        let languages = Languages::load().unwrap();
        are_free(&Settings::split_flags(flags).unwrap(), languages.named(language).unwrap())
    }

    #[test]
    fn plain_switches_are_free() {
        let free = [
            ("perl", ["-p0", "-l -040 -p", "-0777 -lanF", "-M5.010 -CS"]),
            ("ruby", ["-an0", "-n -Eutf-8", "-pl -W0", "--disable-gems"]),
            ("python3", ["", "-O", "-OO -u", "-Wignore"]),
            ("c", ["-O2", "-std=c99 -lm", "-m32", "-funsigned-char"]),
            ("javascript", ["", "-p", "--harmony", "--stack-size=9000"]),
            ("vyxal", ["ṠGj", "-s", "j r", "Ṁ"]),
        ];
        for (language, lines) in free {
            lines.iter().for_each(|flags| assert!(is_free(language, flags), "{language} {flags}"));
        }
    }

    #[test]
    fn flags_that_could_carry_code_are_not() {
        let counted = [
            ("perl", &["'-M5.01;say$==1'", "-e print", "-Esay", "-peprint", "-F,", "-iabc"][..]),
            ("perl", &["-lllnlnlnnl", "-l -n -l -l -n", "-012345670123", "-Mbigint", "'-p\n'"]),
            ("ruby", &["-ep", "-rprime", "-r prime", "-F/x/", "-Eabc", "-s -- -x=1", "-ia"]),
            ("python3", &["-cprint(1)", "-c 1", "-mthis", "-Xa=1", "-Wa", "-OOuOuuOOu"]),
            ("c", &["-Da=42", "-D a", "-include x.h", "@file", "-Wl,-e,f", "-std=x", "-O1234"]),
            ("cpp", &["-Da=42", "-includebits/stdc++.h"]),
            ("javascript", &["--eval 1", "--eval=1", "-r fs", "--import=data:,1", "--title=a"]),
            ("awk", &["-v x=1", "-vx=1", "-F,", "--source=1", "-e 1"]),
            ("php", &["-r echo", "-Recho", "-d a=1", "-dauto_prepend_file=a"]),
            ("lua", &["-eprint(1)", "-la"]),
            ("bash", &["-c ls", "-O extglob -c a"]),
            ("rust", &["--cfg a", "--crate-name=a"]),
            ("java", &["-Aa=1", "@file"]),
            ("vyxal", &["sjsjsjsj", "sj sj sj", "kH"]),
        ];
        for (language, lines) in counted {
            lines.iter().for_each(|flags| assert!(!is_free(language, flags), "{language} {flags}"));
        }
    }
}
