//! Which of a source's functions is the answer.

use anyhow::{Result, bail, ensure};
use caddie_lang::text;

use crate::run::{Ending, Outcome, Reply};

/// What a runner calls a function that has no name.
pub const BARE: &str = "-";

/// Picks from a runner's list, in which each line is a function and the names that it uses.
pub fn choose(loaded: &Outcome, wanted: Option<&str>) -> Result<Option<String>> {
    let mut likely = likely(loaded, wanted)?;
    ensure!(
        likely.len() <= 1,
        "cannot tell which function is the answer: {}\n  name it with --function",
        text::escape(likely.join(", "))
    );
    Ok(likely.pop())
}

/// The functions that could be the answer.
pub fn likely(loaded: &Outcome, wanted: Option<&str>) -> Result<Vec<String>> {
    let Ending::Replied(Reply::Text(list)) = &loaded.ending else { return Ok(Vec::new()) };
    let list = String::from_utf8_lossy(list);
    let functions: Vec<Vec<&str>> = list.lines().map(|line| line.split(' ').collect()).collect();
    let mut names: Vec<&str> = functions.iter().map(|words| words[0]).collect();
    names.sort_unstable();
    let listed = |names: &[&str]| text::escape(names.join(", "));
    if names.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(wanted) = wanted {
        let Some(name) =
            names.iter().find(|name| **name == wanted || name.strip_prefix('$') == Some(wanted))
        else {
            bail!(
                "the source has no function '{}'\n  its functions are: {}",
                text::escape(wanted),
                listed(&names)
            );
        };
        return Ok(vec![(*name).into()]);
    }
    let is_called =
        |name: &&str| functions.iter().any(|words| words[0] != *name && words[1..].contains(name));
    let uncalled: Vec<&str> = names.iter().copied().filter(|name| !is_called(name)).collect();
    let likely = match uncalled[..] {
        // Nothing else could be the use of a function with no name.
        _ if names.contains(&BARE) => vec![BARE],
        [] => names,
        _ => uncalled,
    };
    Ok(likely.into_iter().map(Into::into).collect())
}
