//! The node attributes that well-known resource agents set.

use base::Text;
use base::prefixes::promotion_score_name;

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
