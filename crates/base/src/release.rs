//! The Pacemaker releases whose readings of a CIB differ.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Release {
    /// 2.1.9 and later in that series.
    #[serde(rename = "2.1")]
    V2_1,
    #[default]
    #[serde(rename = "3.0")]
    V3_0,
}

impl std::fmt::Display for Release {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Release::V2_1 => "2.1",
            Release::V3_0 => "3.0",
        })
    }
}
