//! What `caddie bytes` says of an entry.

use anyhow::Result;
use caddie_lang::table::Languages;
use serde::Serialize;

use super::claim::{Storage, Truth};
use super::count::Count;
use super::size::{Metric, Size};
use super::source::Entry;
use super::surcharge::Surcharge;

/// What stands for the name of a single-byte code page that caddie does not have.
const UNKNOWN_PAGE: &str = "sbcs";

#[derive(Serialize)]
pub struct Measure {
    file: String,
    pub bytes: usize,
    pub chars: usize,
    pub encoding: &'static str,
    pub notes: Vec<String>,
    /// What it would rank by.
    score: Size,
    #[serde(flatten)]
    pub header: Option<Header>,
}

/// What a post's header says.
#[derive(Serialize)]
pub struct Header {
    line: Option<usize>,
    pub language: String,
    flags: Vec<String>,
    pub claimed: Size,
    pub claimed_source: Size,
    pub claimed_in: Metric,
    pub claim: Truth,
}

impl Measure {
    pub fn of(entry: &Entry) -> Result<Self> {
        let count = entry.count()?;
        let header = entry.claim.as_ref().map(|claim| Header {
            line: entry.line,
            language: claim.language.clone(),
            flags: entry.settings.flags.clone().unwrap_or_default(),
            claimed: claim.total,
            claimed_source: claim.source,
            claimed_in: claim.metric,
            claim: claim.truth(&count),
        });
        let is_in_unknown_page = entry.claim.as_ref().is_some_and(|claim| {
            claim.storage == Storage::SingleByte && claim.truth(&count) == Truth::Unchecked
        });
        let metric = entry.settings.count.unwrap_or_default();
        let languages = entry.settings.flags.as_ref().map(|_| Languages::load()).transpose()?;
        let language = languages.as_ref().and_then(|languages| entry.language(languages).ok());
        let Surcharge { counted_flags, adjustment } = entry.surcharge(language, metric);
        let flags = metric.count(counted_flags.as_bytes());
        let score = Size::from(count.of(metric).value() + flags as f64 + adjustment);
        let charge = (flags > 0).then(|| {
            format!(
                "the flags could carry code, so its score counts their {}",
                metric.describe(flags)
            )
        });
        let doubt = entry.false_claim(&count);
        let Count { bytes, chars, encoding, notes } = count;
        let (bytes, encoding) =
            if is_in_unknown_page { (chars, UNKNOWN_PAGE) } else { (bytes, encoding.name()) };
        let file = entry.path.to_string_lossy().into();
        let notes = doubt.into_iter().chain(charge).chain(notes).collect();
        Ok(Self { file, bytes, chars, encoding, notes, score, header })
    }

    pub fn is_claim_false(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.claim == Truth::False)
    }
}
