//! A version of Pacemaker. What it means for a cluster is in `pacemaker_cib::behaviour`.

use std::fmt;
use std::str::FromStr;

/// A Pacemaker release such as `2.1.5`, or a series such as `2.1`, which stands for its newest release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ts_rs::TS)]
#[ts(type = "string")]
pub struct Release {
    major: u16,
    minor: u16,
    patch: PatchLevel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum PatchLevel {
    Number(u16),
    Newest,
}

macro_rules! known {
    ($($name:ident = $major:literal, $minor:literal, $patch:literal;)*) => {
        impl Release {
            $(pub const $name: Release = Release { major: $major, minor: $minor, patch: PatchLevel::Number($patch) };)*
            /// The releases whose behaviour is known, oldest first.
            pub const KNOWN: &[Release] = &[$(Release::$name),*];
        }
    };
}

known! {
    V2_0_5 = 2, 0, 5;
    V2_1_0 = 2, 1, 0;
    V2_1_1 = 2, 1, 1;
    V2_1_2 = 2, 1, 2;
    V2_1_3 = 2, 1, 3;
    V2_1_4 = 2, 1, 4;
    V2_1_5 = 2, 1, 5;
    V2_1_6 = 2, 1, 6;
    V2_1_7 = 2, 1, 7;
    V2_1_8 = 2, 1, 8;
    V2_1_9 = 2, 1, 9;
    V2_1_10 = 2, 1, 10;
    V2_1_11 = 2, 1, 11;
    V3_0_0 = 3, 0, 0;
    V3_0_1 = 3, 0, 1;
    V3_0_2 = 3, 0, 2;
}

impl Release {
    pub const V2_1: Release = Release { major: 2, minor: 1, patch: PatchLevel::Newest };
    pub const V3_0: Release = Release { major: 3, minor: 0, patch: PatchLevel::Newest };

    /// The known release that answers for this one: the newest that is no newer, or else the oldest.
    pub fn nearest(self) -> Release {
        Release::KNOWN.iter().copied().rfind(|known| *known <= self).unwrap_or(Release::V2_0_5)
    }

    pub fn is_known(self) -> bool {
        let nearest = self.nearest();
        self == nearest || self == Release { patch: PatchLevel::Newest, ..nearest }
    }
}

impl Default for Release {
    fn default() -> Release {
        Release::V3_0
    }
}

/// The text does not begin with a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NotARelease;

impl fmt::Display for NotARelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected a Pacemaker release such as 2.1.5, or a series such as 2.1 or 3.0")
    }
}

impl std::error::Error for NotARelease {}

impl FromStr for Release {
    type Err = NotARelease;

    /// What a vendor adds is dropped, as in `2.1.2-4.el8_6.2-ada5c3b36e2` and `2.1.5+20221208.a3f44794f-150500.6.5.8`.
    fn from_str(text: &str) -> Result<Release, NotARelease> {
        let version = text.trim().split(['-', '+', '~', '_', ' ', ')']).next().unwrap_or_default();
        let mut numbers = version.split('.').map(|number| number.parse().or(Err(NotARelease)));
        let major = numbers.next().ok_or(NotARelease)??;
        let minor = numbers.next().ok_or(NotARelease)??;
        let patch = numbers.next().transpose()?.map_or(PatchLevel::Newest, PatchLevel::Number);
        Ok(Release { major, minor, patch })
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.patch {
            PatchLevel::Number(patch) => write!(f, "{}.{}.{patch}", self.major, self.minor),
            PatchLevel::Newest => write!(f, "{}.{}", self.major, self.minor),
        }
    }
}

impl serde::Serialize for Release {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Release {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Release, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendors_spellings_are_read() {
        for (text, release) in [
            ("2.1.2-4.el8_6.2-ada5c3b36e2", Release::V2_1_2),
            ("2.1.5+20221208.a3f44794f-150500.6.5.8", Release::V2_1_5),
            ("2.0.5-ba59be7122) - partition with quorum", Release::V2_0_5),
            ("2.1.10", Release::V2_1_10),
            ("3.0.0~rc1", Release::V3_0_0),
            ("2.1", Release::V2_1),
        ] {
            assert_eq!(text.parse(), Ok(release), "{text}");
            assert_eq!(release.to_string().parse(), Ok(release));
        }
        for text in ["", "unknown", "2", "2.x", "2.1.x", "2.1.99999999"] {
            assert_eq!(text.parse::<Release>(), Err(NotARelease), "{text}");
        }
    }

    #[test]
    fn the_nearest_known_release_stands_in() {
        for (text, nearest, is_known) in [
            ("1.1.23", "2.0.5", false),
            ("2.0.4", "2.0.5", false),
            ("2.0", "2.0.5", true),
            ("2.1.3", "2.1.3", true),
            ("2.1", "2.1.11", true),
            ("2.1.40", "2.1.11", false),
            ("3.0", "3.0.2", true),
            ("3.1", "3.0.2", false),
        ] {
            let release: Release = text.parse().unwrap();
            assert_eq!((release.nearest().to_string().as_str(), release.is_known()), (nearest, is_known), "{text}");
        }
    }
}
