//! Small clusters for tests, written as briefly as XML allows.

mod random;
mod wording;

pub use random::{Throws, random_cluster};
pub use wording::{Wording, check, swept};

use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::ids::ResourceId;
use pacemaker_cib::score::Score;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::situation::Situation;
use report::{File, Options, Release};
use whynode_engine::Session;

/// The execution date of every test cluster: 2026-03-02 12:00:00 UTC, a Monday.
pub const NOW: i64 = 1_772_452_800;

/// It starts with quorum, without fencing, and with every node online.
#[derive(Clone, Debug, Default)]
pub struct TestCib {
    nodes: Vec<TestNode>,
    options: Vec<(String, String)>,
    resources: String,
    constraints: String,
    other_sections: String,
    lacks_quorum: bool,
    release: Option<Release>,
    as_simulator: bool,
}

#[derive(Clone, Debug, Default)]
struct TestNode {
    name: String,
    is_remote: bool,
    membership: String,
    attributes: String,
    utilization: String,
    /// By resource.
    history: Vec<(String, String)>,
    calls: usize,
}

const UP: &str = r#"in_ccm="true" crmd="online" join="member" expected="member""#;

/// `name=value` pairs, parted by spaces, as `<nvpair>` elements.
fn nvpairs(pairs: &str) -> String {
    let nvpair = |(name, value)| format!(r#"<nvpair id="?" name="{name}" value="{value}"/>"#);
    pairs.split_whitespace().filter_map(|pair| pair.split_once('=')).map(nvpair).collect()
}

/// Such as `block("meta_attributes", "priority=1 is-managed=false")`.
pub fn block(tag: &str, pairs: &str) -> String {
    if pairs.is_empty() { String::new() } else { format!(r#"<{tag} id="?">{}</{tag}>"#, nvpairs(pairs)) }
}

pub fn meta(pairs: &str) -> String {
    block("meta_attributes", pairs)
}

/// `inside` is XML, such as that from `meta`.
pub fn primitive(id: &str, inside: &str) -> String {
    format!(r#"<primitive id="{id}" class="ocf" provider="test" type="Agent">{inside}</primitive>"#)
}

pub fn group(id: &str, members: &[&str], inside: &str) -> String {
    let members: String = members.iter().map(|member| primitive(member, "")).collect();
    format!(r#"<group id="{id}">{inside}{members}</group>"#)
}

/// A clone named `ID-clone` of a primitive named `ID`.
pub fn clone(id: &str, meta_pairs: &str) -> String {
    format!(r#"<clone id="{id}-clone">{}{}</clone>"#, meta(meta_pairs), primitive(id, ""))
}

impl TestCib {
    pub fn new(nodes: &[&str]) -> TestCib {
        let node = |name: &&str| TestNode { name: (*name).into(), membership: UP.into(), ..TestNode::default() };
        TestCib { nodes: nodes.iter().map(node).collect(), ..TestCib::default() }.option("stonith-enabled", "false")
    }

    pub fn option(mut self, name: &str, value: &str) -> TestCib {
        self.options.retain(|(other, _)| other != name);
        self.options.push((name.into(), value.into()));
        self
    }

    /// Turns fencing on, and adds a device named `fence`.
    pub fn with_fencing(self) -> TestCib {
        self.option("stonith-enabled", "true").resource(r#"<primitive id="fence" class="stonith" type="fence_test"/>"#)
    }

    pub fn without_quorum(self) -> TestCib {
        TestCib { lacks_quorum: true, ..self }
    }

    pub fn simulated(self) -> TestCib {
        TestCib { as_simulator: true, ..self }
    }

    pub fn release(self, release: Release) -> TestCib {
        TestCib { release: Some(release), ..self }
    }

    pub fn resource(mut self, xml: impl AsRef<str>) -> TestCib {
        self.resources.extend([xml.as_ref(), "\n"]);
        self
    }

    pub fn primitives(self, ids: &[&str]) -> TestCib {
        ids.iter().fold(self, |cib, id| cib.resource(primitive(id, "")))
    }

    pub fn constraint(mut self, xml: impl AsRef<str>) -> TestCib {
        self.constraints.extend([xml.as_ref(), "\n"]);
        self
    }

    /// Its id is `RESOURCE-on-NODE`.
    pub fn location(self, resource: &str, node: &str, score: &str) -> TestCib {
        self.constraint(format!(
            r#"<rsc_location id="{resource}-on-{node}" rsc="{resource}" node="{node}" score="{score}"/>"#
        ))
    }

    /// Its id is `DEPENDENT-with-PRIMARY`. `more` is further XML attributes.
    pub fn colocation(self, dependent: &str, primary: &str, score: &str, more: &str) -> TestCib {
        let names = format!(r#"id="{dependent}-with-{primary}" rsc="{dependent}" with-rsc="{primary}""#);
        self.constraint(format!(r#"<rsc_colocation {names} score="{score}" {more}/>"#))
    }

    /// Its id is `FIRST-then-THEN`.
    pub fn order(self, first: &str, then: &str, more: &str) -> TestCib {
        self.constraint(format!(r#"<rsc_order id="{first}-then-{then}" first="{first}" then="{then}" {more}/>"#))
    }

    /// A further section of the configuration, such as `<tags>`.
    pub fn section(mut self, xml: &str) -> TestCib {
        self.other_sections.push_str(xml);
        self
    }

    pub fn defaults(self, pairs: &str) -> TestCib {
        self.section(&format!("<rsc_defaults>{}</rsc_defaults>", meta(pairs)))
    }

    /// Sets transient attributes.
    pub fn attributes(mut self, node: &str, pairs: &str) -> TestCib {
        self.node_mut(node).attributes.push_str(&nvpairs(pairs));
        self
    }

    pub fn capacity(mut self, node: &str, pairs: &str) -> TestCib {
        self.node_mut(node).utilization = block("utilization", pairs);
        self
    }

    /// The XML attributes of the node's `<node_state>`.
    pub fn membership(mut self, node: &str, attributes: &str) -> TestCib {
        self.node_mut(node).membership = attributes.into();
        self
    }

    pub fn offline(self, node: &str) -> TestCib {
        self.membership(node, r#"in_ccm="false" crmd="offline" join="down" expected="down""#)
    }

    /// Gone without warning.
    pub fn lost(self, node: &str) -> TestCib {
        self.membership(node, r#"in_ccm="false" crmd="offline" join="down" expected="member""#)
    }

    pub fn running(self, resource: &str, node: &str) -> TestCib {
        self.operation(resource, node, "start", 0, "")
    }

    pub fn promoted(self, resource: &str, node: &str) -> TestCib {
        self.operation(resource, node, "promote", 0, "")
    }

    /// Adds an operation that ended a minute ago with `code`, where 0 was expected. A monitor has an interval of 10 s,
    /// unless the task is `probe`. A node that the cluster lacks is taken to be a remote or guest node.
    pub fn operation(mut self, resource: &str, node: &str, task: &str, code: u8, more: &str) -> TestCib {
        let (expected, interval) = (if task == "probe" { 7 } else { 0 }, if task == "monitor" { 10_000 } else { 0 });
        let task = if task == "probe" { "monitor" } else { task };
        let id = if code == expected { format!("{task}_{interval}") } else { "last_failure_0".into() };
        let node = self.node_mut(node);
        node.calls += 1;
        let key = format!("1:{}:{expected}:controller", node.calls);
        let has_status = more.contains("op-status");
        let op = format!(
            r#"<lrm_rsc_op id="{resource}_{id}" operation="{task}" interval="{interval}" call-id="{}" rc-code="{code}" {}
               transition-key="{key}" transition-magic="0:{code};{key}" last-rc-change="{}" on_node="{}" {} {more}/>"#,
            node.calls,
            if has_status { "" } else { r#"op-status="0""# },
            NOW - 60,
            node.name,
            if more.contains("op-digest") { "" } else { r#"op-digest="as-configured""# },
        );
        match node.history.iter_mut().find(|(id, _)| id == resource) {
            Some((_, operations)) => operations.push_str(&op),
            None => node.history.push((resource.into(), op)),
        }
        self
    }

    fn node_mut(&mut self, name: &str) -> &mut TestNode {
        if self.nodes.iter().all(|node| node.name != name) {
            self.nodes.push(TestNode { name: name.into(), is_remote: true, ..TestNode::default() });
        }
        self.nodes.iter_mut().find(|node| node.name == name).unwrap()
    }

    /// The agent that the configuration gives `resource`, so that the history does not look like a change of agent.
    fn agent_of(&self, resource: &str) -> &str {
        let opening = format!(r#"<primitive id="{}" "#, pacemaker_cib::ids::base_name(resource));
        let declared = self.resources.split_once(&opening).and_then(|(_, rest)| rest.split(['>', '/']).next());
        declared.unwrap_or(match resource {
            _ if resource.contains("-podman-") => r#"class="ocf" provider="heartbeat" type="podman""#,
            _ if self.nodes.iter().any(|node| node.name == resource) => {
                r#"class="ocf" provider="pacemaker" type="remote""#
            }
            _ => r#"class="ocf" provider="test" type="Agent""#,
        })
    }

    pub fn xml(&self) -> String {
        let pairs: Vec<String> = self.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let listed = self.nodes.iter().filter(|node| !node.is_remote);
        let nodes: String =
            listed.map(|it| format!("<node id=\"{0}\" uname=\"{0}\">{1}</node>\n", it.name, it.utilization)).collect();
        let states: String = self.nodes.iter().map(|node| self.node_state(node)).collect();
        let xml = format!(
            "<cib validate-with=\"pacemaker-3.9\" crm_feature_set=\"3.19.0\" admin_epoch=\"0\" epoch=\"1\" num_updates=\"0\" \
             have-quorum=\"{}\" execution-date=\"{NOW}\">\n<configuration>\n<crm_config>{}</crm_config>\n<nodes>\n{nodes}</nodes>\n\
             <resources>\n{}</resources>\n<constraints>\n{}</constraints>\n{}</configuration>\n\
             <status>\n{states}</status>\n</cib>\n",
            u8::from(!self.lacks_quorum),
            block("cluster_property_set", &pairs.join(" ")),
            self.resources,
            self.constraints,
            self.other_sections,
        );
        with_unique_ids(&xml)
    }

    fn node_state(&self, node: &TestNode) -> String {
        let entry = |(id, operations): &(String, String)| {
            format!("<lrm_resource id=\"{id}\" {}>{operations}</lrm_resource>\n", self.agent_of(id))
        };
        format!(
            "<node_state id=\"{0}\" uname=\"{0}\" {1}><transient_attributes id=\"{0}\"><instance_attributes id=\"?\">{2}\
             </instance_attributes></transient_attributes>\n<lrm id=\"{0}\"><lrm_resources>\n{3}</lrm_resources></lrm></node_state>\n",
            node.name,
            node.membership,
            node.attributes,
            node.history.iter().map(entry).collect::<String>(),
        )
    }

    fn options(&self) -> Options {
        Options { release: self.release, as_simulator: self.as_simulator, ..Options::default() }
    }

    pub fn session(&self) -> Session {
        Session::open([File::new("cib.xml", self.xml())], &self.options()).unwrap()
    }

    pub fn situation(&self) -> Situation {
        let cibs = pacemaker_forms::cibs_in(&[&self.xml()], self.release.map(Behaviours::of));
        Situation::read(&cibs[0], &self.options()).unwrap()
    }

    pub fn analyse(&self) -> Analysis {
        self.situation().analyse().unwrap()
    }
}

pub fn situation_of(text: &str, release: Option<Release>) -> Situation {
    Situation::read(&pacemaker_forms::cibs_in(&[text], release.map(Behaviours::of))[0], &Options::default()).unwrap()
}

/// Numbers every `id="?"`.
fn with_unique_ids(xml: &str) -> String {
    let mut parts = xml.split(r#" id="?""#);
    let opening = parts.next().unwrap_or_default().to_owned();
    parts.enumerate().fold(opening, |xml, (number, part)| format!(r#"{xml} id="id{number}"{part}"#))
}

/// Looking results up by name.
pub trait ByName {
    fn id(&self, resource: &str) -> ResourceId;

    /// The node that a primitive or a group is assigned to.
    fn node_of(&self, resource: &str) -> Option<&str>;

    /// The deciding scores, by node in the order configured: `100 -INFINITY .`, where a dot is a node not allowed.
    fn row(&self, resource: &str) -> String;
}

impl ByName for Analysis {
    fn id(&self, resource: &str) -> ResourceId {
        self.schedule.cluster.resource_named(resource).unwrap_or_else(|| panic!("no resource {resource}"))
    }

    fn node_of(&self, resource: &str) -> Option<&str> {
        let cluster = &self.schedule.cluster;
        self.schedule.assignment.node(cluster, self.id(resource)).map(|node| cluster.nodes[node].name.as_str())
    }

    fn row(&self, resource: &str) -> String {
        let text = |score: Option<Score>| score.map_or(".".to_owned(), |score| score.to_string());
        self.schedule
            .assignment
            .board
            .deciding_scores(self.id(resource))
            .into_iter()
            .map(text)
            .collect::<Vec<_>>()
            .join(" ")
    }
}
