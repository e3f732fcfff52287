use std::time::Duration;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An RFC 3339 time. Times from outside formats are kept as they were written.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Timestamp(pub String);

impl Timestamp {
    /// UTC with milliseconds, as every outside format writes it.
    pub fn now() -> Self {
        Self(format!("{:.3}", jiff::Timestamp::now()))
    }

    /// `None` for a time that cannot be read. A time in the future has no age.
    pub fn age(&self) -> Option<Duration> {
        Some(jiff::Timestamp::now().duration_since(self.parsed()?).try_into().unwrap_or_default())
    }

    /// A time that cannot be read counts as the earliest.
    pub fn is_after(&self, other: &Self) -> bool {
        self.parsed() > other.parsed()
    }

    fn parsed(&self) -> Option<jiff::Timestamp> {
        self.0.parse().ok()
    }
}
