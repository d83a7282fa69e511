//! A time as a user gives it, in a file or on the command line.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A time limit: more than nothing, and at most a day.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl Seconds {
    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let is_sensible = seconds > 0.0 && seconds <= 86_400.0;
        is_sensible
            .then_some(Self(seconds))
            .ok_or("a time is a number of seconds above 0 and at most 86400")
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}
