//! Turns the lines of a case into a CIB. README.md lists the statements.

use std::collections::BTreeMap;

use crate::xml::{ANY_ID, Pair, block, element, with_unique_ids};
use crate::{Result, md5};

/// 2026-03-02 12:00:00 UTC, a Monday.
const NOW: &str = "1772452800";
const A_MINUTE_AGO: &str = "1772452740";

const DUMMY: &str = "ocf:pacemaker:Dummy";
const REMOTE: &str = "ocf:pacemaker:remote";
const UP: [Pair; 4] = [("in_ccm", "true"), ("crmd", "online"), ("join", "member"), ("expected", "member")];
const DOWN: [Pair; 3] = [("in_ccm", "false"), ("crmd", "offline"), ("join", "down")];

pub(crate) fn cib(lines: &[String], release: &str) -> Result<String> {
    let mut cluster = Cluster { members: vec!["a", "b"], ..Cluster::default() };
    cluster.options.insert("stonith-enabled", "false");
    for line in lines.iter().filter(|line| !line.starts_with('#')) {
        cluster.read(line).ok_or_else(|| format!("cannot read `{line}`"))?;
    }
    Ok(with_unique_ids(&cluster.xml(release)))
}

/// A statement, or one of its parts in brackets.
#[derive(Default)]
struct Clause<'a> {
    words: Vec<&'a str>,
    pairs: Vec<Pair<'a>>,
}

impl<'a> Clause<'a> {
    fn read(text: &'a str) -> Clause<'a> {
        let mut clause = Clause::default();
        for word in text.split_whitespace() {
            match word.split_once('=') {
                Some(pair) => clause.pairs.push(pair),
                None => clause.words.push(word),
            }
        }
        clause
    }
}

#[derive(Default)]
struct Cluster<'a> {
    root: Vec<Pair<'a>>,
    options: BTreeMap<&'a str, &'a str>,
    members: Vec<&'a str>,
    /// Remote and guest nodes too.
    nodes: BTreeMap<&'a str, Node<'a>>,
    /// The XML of each top-level resource, by its id.
    resources: Vec<(&'a str, String)>,
    /// The agent and parameters of each primitive, which its history repeats.
    primitives: BTreeMap<&'a str, (&'a str, Vec<Pair<'a>>)>,
    constraints: String,
    sections: String,
    tickets: String,
}

#[derive(Default)]
struct Node<'a> {
    configuration: String,
    state: Vec<Pair<'a>>,
    is_unseen: bool,
    is_nameless: bool,
    is_ping: bool,
    attributes: Vec<Pair<'a>>,
    utilization: Vec<Pair<'a>>,
    /// The XML of the operations, by resource.
    history: BTreeMap<&'a str, String>,
    calls: usize,
}

impl<'a> Cluster<'a> {
    fn read(&mut self, line: &'a str) -> Option<()> {
        if line.starts_with('<') {
            self.read_xml(line);
            return Some(());
        }
        let mut clauses = line.split(" [").map(|text| Clause::read(text.trim_end_matches(']')));
        let (head, parts) = (clauses.next()?, clauses.collect::<Vec<_>>());
        self.read_setting(&head)
            .or_else(|| self.read_resource(&head, &parts))
            .or_else(|| self.read_constraint(&head, &parts))
            .or_else(|| self.read_status(&head))
    }

    fn read_xml(&mut self, xml: &str) {
        match xml[1..].split([' ', '>']).next() {
            Some("primitive" | "group" | "clone" | "bundle" | "template") => self.resources.push(("", xml.into())),
            Some("rsc_location" | "rsc_colocation" | "rsc_order" | "rsc_ticket") => self.constraints += xml,
            _ => self.sections += xml,
        }
    }

    fn read_setting(&mut self, Clause { words, pairs }: &Clause<'a>) -> Option<()> {
        match words[..] {
            ["cib"] => self.root.extend(pairs),
            ["option"] => self.options.extend(pairs.iter().copied()),
            ["nodes", ref names @ ..] => self.members = names.to_vec(),
            ["node", name] => self.node(name).configuration += &block("instance_attributes", pairs),
            ["capacity", name] => self.node(name).configuration += &block("utilization", pairs),
            ["defaults"] => self.sections += &element("rsc_defaults", &[], &[], &block("meta_attributes", pairs)),
            ["op-defaults"] => self.sections += &element("op_defaults", &[], &[], &block("meta_attributes", pairs)),
            ["tag", id, ref members @ ..] => {
                let tag = element("tag", &[("id", id)], &[], &references("obj_ref", members));
                self.sections += &element("tags", &[], &[], &tag);
            }
            ["fencing"] => {
                self.options.insert("stonith-enabled", "true");
                self.add_primitive("fence", "stonith:fence_dummy", pairs, &[])?;
            }
            _ => return None,
        }
        Some(())
    }

    fn read_resource(&mut self, Clause { words, pairs }: &Clause<'a>, parts: &[Clause<'a>]) -> Option<()> {
        let (tag, id, children, settings) = match words[..] {
            ["primitive", id, agent] if agent.contains(':') => return self.add_primitive(id, agent, pairs, parts),
            ["primitive", ref ids @ ..] => {
                return ids.iter().try_for_each(|id| self.add_primitive(id, DUMMY, pairs, parts));
            }
            ["remote", id] => return self.add_primitive(id, REMOTE, pairs, parts),
            [tag @ ("group" | "clone"), id, ref children @ ..] => (tag, id, children, String::new()),
            ["bundle", id, ref children @ ..] => {
                let part = |part: &Clause| Some(element(part.words.first()?, &[], &part.pairs, ""));
                ("bundle", id, children, parts.iter().map(part).collect::<Option<String>>()?)
            }
            _ => return None,
        };
        let children = children.iter().map(|child| self.take_resource(child)).collect::<Option<String>>()?;
        let inside = block("meta_attributes", pairs) + &settings + &children;
        self.resources.push((id, element(tag, &[("id", id)], &[], &inside)));
        Some(())
    }

    fn add_primitive(&mut self, id: &'a str, agent: &'a str, meta: &[Pair], parts: &[Clause<'a>]) -> Option<()> {
        let mut inside = block("meta_attributes", meta);
        let (mut parameters, mut operations) = (Vec::new(), String::new());
        for Clause { words, pairs } in parts {
            match words[..] {
                ["params"] => parameters.extend(pairs),
                ["needs"] => inside += &block("utilization", pairs),
                ["op", name] => {
                    let interval = if name == "monitor" { "10s" } else { "0" };
                    operations += &element("op", &[ANY_ID, ("name", name), ("interval", interval)], pairs, "");
                }
                _ => return None,
            }
        }
        inside += &block("instance_attributes", &parameters);
        inside += &element("operations", &[], &[], &operations);
        self.resources.push((id, element("primitive", &[("id", id)], &agent_attributes(agent), &inside)));
        self.primitives.insert(id, (agent, parameters));
        Some(())
    }

    /// Takes a child out of the top level. One that was not declared is a plain primitive.
    fn take_resource(&mut self, id: &'a str) -> Option<String> {
        if self.resources.iter().all(|(other, _)| *other != id) {
            self.add_primitive(id, DUMMY, &[], &[])?;
        }
        let at = self.resources.iter().position(|(other, _)| *other == id)?;
        Some(self.resources.remove(at).1)
    }

    fn read_constraint(&mut self, Clause { words, pairs }: &Clause, parts: &[Clause]) -> Option<()> {
        let set =
            |set: &Clause| element("resource_set", &[ANY_ID], &set.pairs, &references("resource_ref", &set.words));
        let sets = || parts.iter().map(set).collect::<String>();
        let (tag, attributes, inside) = match words[..] {
            ["location", rsc, node, score] => {
                ("rsc_location", vec![("rsc", rsc), ("node", node), ("score", score)], sets())
            }
            ["colocation", rsc, with, score] => {
                ("rsc_colocation", vec![("rsc", rsc), ("with-rsc", with), ("score", score)], sets())
            }
            ["order", first, then] => ("rsc_order", vec![("first", first), ("then", then)], sets()),
            ["needs-ticket", rsc, ticket] => ("rsc_ticket", vec![("rsc", rsc), ("ticket", ticket)], sets()),
            ["location"] => ("rsc_location", Vec::new(), sets()),
            ["colocation"] => ("rsc_colocation", Vec::new(), sets()),
            ["order"] => ("rsc_order", Vec::new(), sets()),
            ["needs-ticket"] => ("rsc_ticket", Vec::new(), sets()),
            ["rule", subject] => {
                let subject = subject.strip_prefix('~').map_or(("rsc", subject), |pattern| ("rsc-pattern", pattern));
                let rule =
                    element("rule", &[ANY_ID], pairs, &parts.iter().map(expression).collect::<Option<String>>()?);
                self.constraints += &element("rsc_location", &[ANY_ID, subject], &[], &rule);
                return Some(());
            }
            _ => return None,
        };
        self.constraints += &element(tag, &[&[ANY_ID], &attributes[..]].concat(), pairs, &inside);
        Some(())
    }

    fn read_status(&mut self, Clause { words, pairs }: &Clause<'a>) -> Option<()> {
        match words[..] {
            ["state", node] => self.node(node).state.extend(pairs),
            ["offline", node] => self.node(node).state.extend(DOWN.into_iter().chain([("expected", "down")])),
            ["unseen", node] => self.node(node).is_unseen = true,
            ["nameless", node] => self.node(node).is_nameless = true,
            ["ping", node] => self.node(node).is_ping = true,
            ["lost", node] => self.node(node).state.extend(DOWN),
            ["attribute", node] => self.node(node).attributes.extend(pairs),
            ["measured", node] => self.node(node).utilization.extend(pairs),
            ["ticket", id] => self.tickets += &element("ticket_state", &[("id", id)], pairs, ""),
            [verb @ ("running" | "promoted"), resources, ref nodes @ ..] => {
                let task = if verb == "running" { "start" } else { "promote" };
                for resource in resources.split(',') {
                    for node in nodes {
                        self.add_result(resource, node, task, "0", pairs);
                    }
                }
            }
            ["result", resource, node, task, code] => self.add_result(resource, node, task, code, pairs),
            _ => return None,
        }
        Some(())
    }

    fn add_result(&mut self, resource: &'a str, node: &'a str, task: &str, code: &str, overrides: &[Pair]) {
        let (task, interval, expected) = match task {
            "probe" => ("monitor", "0", "7"),
            "monitor" => ("monitor", "10000", "0"),
            "promoted-monitor" => ("monitor", "10000", "8"),
            task => (task, "0", "0"),
        };
        let mut parameters = self.primitives.get(base_name(resource)).map(|it| it.1.clone()).unwrap_or_default();
        if interval != "0" {
            parameters.push(("CRM_meta_timeout", "20000"));
        }
        let state = self.node(node);
        state.calls += 1;
        let (call, key) = (state.calls.to_string(), format!("{resource}_{task}_{interval}"));
        let id = if code == expected { key.clone() } else { format!("{resource}_last_failure_0") };
        let transition = format!("{call}:1:{expected}:00000000-0000-0000-0000-000000000000");
        let attributes = [
            ("id", id.as_str()),
            ("operation_key", &key),
            ("operation", task),
            ("interval", interval),
            ("call-id", &call),
            ("rc-code", code),
            ("op-status", "0"),
            ("transition-key", &transition),
            ("transition-magic", &format!("0:{code};{transition}")),
            ("last-rc-change", A_MINUTE_AGO),
            ("on_node", node),
            ("op-digest", &digest(parameters)),
        ];
        *state.history.entry(resource).or_default() += &element("lrm_rsc_op", &attributes, overrides, "");
    }

    fn node(&mut self, name: &'a str) -> &mut Node<'a> {
        self.nodes.entry(name).or_default()
    }

    fn xml(&self, release: &str) -> String {
        let (mut nodes, mut status) = (String::new(), String::new());
        let untouched = Node::default();
        for (number, &name) in (1..).zip(&self.members) {
            let (id, node) = (format!("{number}"), self.nodes.get(name).unwrap_or(&untouched));
            let kind = node.is_ping.then_some(("type", "ping"));
            nodes += &element("node", &[("id", &id), ("uname", name)], kind.as_slice(), &node.configuration);
            if !node.is_unseen {
                status += &self.node_state(&id, name, &UP, node);
            }
        }
        for (name, node) in self.nodes.iter().filter(|(name, _)| !self.members.contains(name)) {
            if !node.configuration.is_empty() {
                nodes +=
                    &element("node", &[("id", name), ("uname", name), ("type", "remote")], &[], &node.configuration);
            }
            status += &self.node_state(name, name, &[("remote_node", "true")], node);
        }
        let options = block("cluster_property_set", &self.options.clone().into_iter().collect::<Vec<_>>());
        let resources: String = self.resources.iter().map(|(_, xml)| xml.as_str()).collect();
        let (constraints, sections, tickets) = (&self.constraints, &self.sections, &self.tickets);
        let inside = format!(
            "<configuration><crm_config>{options}</crm_config><nodes>{nodes}</nodes><resources>{resources}</resources>\
             <constraints>{constraints}</constraints>{sections}</configuration>\
             <status>{status}<tickets>{tickets}</tickets></status>"
        );
        let (schema, features) =
            if release.starts_with("2.0.") { ("pacemaker-3.5", "3.6.1") } else { ("pacemaker-3.9", "3.16.2") };
        let root = [
            ("validate-with", schema),
            ("crm_feature_set", features),
            ("admin_epoch", "0"),
            ("epoch", "1"),
            ("num_updates", "0"),
            ("have-quorum", "1"),
            ("execution-date", NOW),
        ];
        element("cib", &root, &self.root, &inside)
    }

    fn node_state(&self, id: &str, name: &str, defaults: &[Pair], node: &Node) -> String {
        let entry = |(resource, operations): (&&str, &String)| {
            element("lrm_resource", &[("id", resource)], &agent_attributes(self.agent_of(resource)), operations)
        };
        let history = element("lrm_resources", &[], &[], &node.history.iter().map(entry).collect::<String>());
        let sets = block("instance_attributes", &node.attributes) + &block("utilization", &node.utilization);
        let attributes = element("transient_attributes", &[("id", id)], &[], &sets);
        let inside = attributes + &element("lrm", &[("id", id)], &[], &history);
        let uname = (!node.is_nameless).then_some(("uname", name));
        element("node_state", &[&[("id", id)], uname.as_slice(), defaults].concat(), &node.state, &inside)
    }

    /// Also of the resources that Pacemaker makes up for bundles and guest nodes.
    fn agent_of(&self, resource: &str) -> &str {
        match self.primitives.get(base_name(resource)) {
            Some((agent, _)) => agent,
            None if resource.contains("-podman-") => "ocf:heartbeat:podman",
            None if self.nodes.contains_key(resource) => REMOTE,
            None => DUMMY,
        }
    }
}

fn base_name(instance: &str) -> &str {
    instance.split_once(':').map_or(instance, |(name, _)| name)
}

fn agent_attributes(agent: &str) -> Vec<Pair<'_>> {
    let names: &[&str] = if agent.starts_with("ocf:") { &["class", "provider", "type"] } else { &["class", "type"] };
    names.iter().copied().zip(agent.split(':')).collect()
}

fn references(tag: &str, ids: &[&str]) -> String {
    ids.iter().map(|id| element(tag, &[("id", id)], &[], "")).collect()
}

fn expression(Clause { words, pairs }: &Clause) -> Option<String> {
    let date =
        |operation, pairs, inside: &str| element("date_expression", &[ANY_ID, ("operation", operation)], pairs, inside);
    let terms = match words[..] {
        ["date", "spec"] => return Some(date("date_spec", &[], &element("date_spec", &[ANY_ID], pairs, ""))),
        ["date", operation] => return Some(date(operation, pairs, "")),
        [attribute, operation] => vec![ANY_ID, ("attribute", attribute), ("operation", operation)],
        [attribute, operation, value] => {
            vec![ANY_ID, ("attribute", attribute), ("operation", operation), ("value", value)]
        }
        _ => return None,
    };
    Some(element("expression", &terms, pairs, ""))
}

/// What a node records of the parameters that an operation ran with.
fn digest(mut parameters: Vec<Pair>) -> String {
    parameters.sort_unstable();
    let attributes: String = parameters.iter().map(|(name, value)| format!(r#" {name}="{value}""#)).collect();
    md5(&format!(" <parameters{attributes}/>\n"))
}
