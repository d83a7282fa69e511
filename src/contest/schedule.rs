//! When a contest starts, freezes and ends.

use std::fmt;
use std::time::SystemTime;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970. It is shown in this machine's time zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(pub i64);

impl Moment {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// A date and time as TOML writes it. With no offset, it is in this machine's time zone.
    pub fn parse(text: &str) -> Result<Self> {
        let local = || {
            let civil: jiff::civil::DateTime = text.parse().ok()?;
            TimeZone::system().to_timestamp(civil).ok()
        };
        let time = text.parse::<Timestamp>().ok().or_else(local);
        Ok(Self(time.context("a time reads like 2030-05-17T09:00:00+02:00")?.as_millisecond()))
    }
}

impl From<SystemTime> for Moment {
    fn from(time: SystemTime) -> Self {
        Self(Timestamp::try_from(time).map_or(0, Timestamp::as_millisecond))
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = Timestamp::from_millisecond(self.0).unwrap_or_default();
        time.to_zoned_datetime(TimeZone::system()).strftime("%-d %b %Y, %H:%M %Z").fmt(f)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Schedule {
    pub start: Option<Moment>,
    pub freeze: Option<Moment>,
    pub end: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    Open,
    /// Still open, but the board shows nothing that came later than the freeze.
    Frozen,
    Over,
}

impl Schedule {
    pub fn phase(&self, now: Moment) -> Phase {
        let has_passed = |moment: Option<Moment>| moment.is_some_and(|moment| moment <= now);
        match () {
            _ if self.start.is_some_and(|start| now < start) => Phase::Before,
            _ if has_passed(self.end) => Phase::Over,
            _ if has_passed(self.freeze) => Phase::Frozen,
            _ => Phase::Open,
        }
    }
}
