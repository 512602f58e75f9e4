//! Resource agents, and the node attributes that well-known ones set.

use std::fmt;

use base::Text;
use base::prefixes::promotion_score_name;
use input::element::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Agent {
    pub class: Text,
    pub provider: Option<Text>,
    pub kind: Text,
}

impl Agent {
    pub fn ocf(provider: &str, kind: &str) -> Agent {
        Agent { class: "ocf".into(), provider: Some(provider.into()), kind: kind.into() }
    }

    pub(crate) fn read(element: &Element) -> Agent {
        Agent {
            class: element.get("class").unwrap_or_default().into(),
            provider: element.get("provider").map(Text::from),
            kind: element.get("type").unwrap_or_default().into(),
        }
    }

    pub fn is_ocf(&self) -> bool {
        self.class.eq_ignore_ascii_case("ocf")
    }

    pub fn is_fence_device(&self) -> bool {
        self.class.eq_ignore_ascii_case("stonith")
    }

    pub fn is_remote_connection(&self) -> bool {
        self.kind.eq_ignore_ascii_case("remote")
            && self.is_ocf()
            && self.provider.as_ref().is_some_and(|provider| provider.eq_ignore_ascii_case("pacemaker"))
    }

    /// Only agents that take parameters can tell one instance on a node from another.
    pub fn can_be_unique(&self) -> bool {
        self.is_ocf() || self.is_fence_device() || self.class.eq_ignore_ascii_case("nagios")
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.provider {
            Some(provider) => write!(f, "{}:{provider}:{}", self.class, self.kind),
            None => write!(f, "{}:{}", self.class, self.kind),
        }
    }
}

/// A node attribute that an agent keeps in the status while its resource runs.
pub struct AgentAttribute {
    pub name: Text,
    /// Its value on a node where all is well.
    pub healthy: Text,
    pub measures: Measure,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    FitnessForPromotion,
    Connectivity,
    Other,
}

impl AgentAttribute {
    pub fn promotion_score(primitive: &str) -> AgentAttribute {
        let name = promotion_score_name(primitive);
        AgentAttribute { name, healthy: "100".into(), measures: Measure::FitnessForPromotion }
    }

    /// The one that a primitive with an agent of this kind sets, apart from a promotion score.
    pub fn set_by<'a>(id: &str, kind: &str, parameter: &dyn Fn(&'a str) -> Option<&'a str>) -> Option<AgentAttribute> {
        let multiplied = |count: usize| {
            let multiplier = parameter("multiplier").and_then(|it| it.parse().ok()).unwrap_or(1);
            Text::from(count.saturating_mul(multiplier).to_string())
        };
        let (by_default, healthy, measures) = match kind {
            "ping" | "pingd" => {
                let hosts = parameter("host_list").map_or(1, |hosts| hosts.split_whitespace().count());
                (Some("pingd".into()), multiplied(hosts), Measure::Connectivity)
            }
            "attribute" => {
                (Some(Text::from("opa-") + id), parameter("active_value").unwrap_or("1").into(), Measure::Other)
            }
            "ethmonitor" => {
                (parameter("interface").map(|name| Text::from("ethmonitor-") + name), multiplied(1), Measure::Other)
            }
            "diskd" | "ifspeed" => (None, "1".into(), Measure::Other),
            _ => return None,
        };
        Some(AgentAttribute { name: parameter("name").map(Text::from).or(by_default)?, healthy, measures })
    }
}

/// Names that differ only in a number, such as `ethmonitor-eth0` and `ethmonitor-eth1`, are no slips for each other.
pub fn differ_beyond_digits(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    letters(a) != letters(b)
}
