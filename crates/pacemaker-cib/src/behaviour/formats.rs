//! The newest CIB that each release loads.

use base::release::Release;

use super::Behaviours;

/// A release refuses a CIB that claims more than this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What follows `pacemaker-` in `validate-with`.
    pub schema: &'static str,
    pub feature_set: &'static str,
}

const FORMATS: [(Release, &str, &str); 13] = [
    (Release::V2_0_5, "3.5", "3.6.1"),
    (Release::V2_1_0, "3.7", "3.10.0"),
    (Release::V2_1_1, "3.7", "3.10.2"),
    (Release::V2_1_2, "3.7", "3.11.0"),
    (Release::V2_1_3, "3.8", "3.15.0"),
    (Release::V2_1_5, "3.9", "3.16.1"),
    (Release::V2_1_6, "3.9", "3.17.4"),
    (Release::V2_1_7, "3.9", "3.19.0"),
    (Release::V2_1_8, "3.10", "3.19.5"),
    (Release::V2_1_9, "3.10", "3.19.6"),
    (Release::V3_0_0, "4.0", "3.20.0"),
    (Release::V3_0_1, "4.0", "3.20.1"),
    (Release::V3_0_2, "4.0", "3.20.5"),
];

impl Behaviours {
    pub fn newest_format(self) -> Format {
        let (_, schema, feature_set) =
            FORMATS.into_iter().rfind(|(since, ..)| *since <= self.release.nearest()).unwrap_or(FORMATS[0]);
        Format { schema, feature_set }
    }
}
