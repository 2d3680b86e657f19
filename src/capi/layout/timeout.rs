//! A span of time, which v1beta1 writes as a duration such as `10m` and v1beta2 as a number of seconds.

use crate::capi::api_version::ApiVersion;
use crate::engine::Field;
use crate::go::parse_duration;

#[derive(Clone, Copy)]
pub struct Timeout<'r> {
    pub field: Field<'r>,
    version: ApiVersion,
}

impl<'r> Timeout<'r> {
    /// With its path below `holder` in v1beta1 and in v1beta2.
    pub fn at(holder: Field<'r>, version: ApiVersion, duration: &'static str, seconds: &'static str) -> Self {
        Self { field: holder.at(version.pick(duration, seconds)), version }
    }

    /// Conversion drops a duration's fraction of a second.
    pub fn seconds(self) -> Option<i64> {
        match self.version {
            ApiVersion::V1Beta1 => Some(parse_duration(self.field.str()?)?.as_secs()),
            ApiVersion::V1Beta2 => self.field.int(),
        }
    }

    pub fn is_malformed(self) -> bool {
        self.field.is_present() && self.seconds().is_none()
    }

    /// Sets it, if it is absent, to less than an hour. A duration is spelt as Go prints it.
    pub fn default_to(self, seconds: u16) {
        match self.version {
            _ if self.field.is_present() => {}
            ApiVersion::V1Beta1 if seconds < 60 => self.field.set(format!("{seconds}s")),
            ApiVersion::V1Beta1 => self.field.set(format!("{}m{}s", seconds / 60, seconds % 60)),
            ApiVersion::V1Beta2 => self.field.set(seconds),
        }
    }
}
