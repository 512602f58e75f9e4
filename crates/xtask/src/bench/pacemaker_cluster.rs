//! A running Pacemaker cluster of any size: a hosting firm whose customers each have a volume, an address and a server.
//!
//! All customers wait for the cloned storage daemon, avoid nodes with no uplink and prefer their own rack. Some keep
//! apart from a rival, and some follow the primary of their own database.

/// In seconds since 1970: the date of the CIB, and when everything in it started.
pub(super) const NOW: usize = 1_800_000_000;
pub(super) const STARTED: usize = NOW - 10_000;
const RACKS: usize = 4;
const PARTS: [&str; 3] = ["volume", "address", "server"];
/// The digest of an operation with no parameters.
const DIGEST: &str = "f2317cad3d54cec5d7d7aa7d0bf35cf8";

struct Cluster {
    nodes: usize,
    services: usize,
}

pub(super) fn cib(nodes: usize, services: usize) -> String {
    let cluster = Cluster { nodes, services };
    let each = |count: usize, part: fn(&Cluster, usize) -> String| -> String {
        (0..count).map(|index| part(&cluster, index)).collect()
    };
    format!(
        r#"<cib validate-with="pacemaker-3.9" crm_feature_set="3.19.0" admin_epoch="0" epoch="7" num_updates="0"
     have-quorum="1" dc-uuid="0" execution-date="{NOW}">
<configuration>
<crm_config>{options}</crm_config>
<nodes>{nodes}</nodes>
<resources><clone id="storage-clone">{storage}</clone>{resources}</resources>
<constraints>{constraints}</constraints>
<rsc_defaults>{defaults}</rsc_defaults>
</configuration>
<status>{status}</status>
</cib>
"#,
        options = settings("cluster_property_set", "options", &[("stonith-enabled".into(), "false".into())]),
        defaults = settings("meta_attributes", "defaults", &[("resource-stickiness".into(), "50".into())]),
        storage = primitive("storage", "Dummy"),
        nodes = each(nodes, |_, node| Cluster::node(node)),
        resources = each(services, |_, customer| Cluster::resources(customer)),
        constraints = each(services, Cluster::constraints),
        status = each(nodes, Cluster::node_state),
    )
}

fn settings(tag: &str, id: &str, pairs: &[(String, String)]) -> String {
    let pair =
        |(name, value): &(String, String)| format!(r#"<nvpair id="{id}-{name}" name="{name}" value="{value}"/>"#);
    format!(r#"<{tag} id="{id}">{}</{tag}>"#, pairs.iter().map(pair).collect::<String>())
}

fn primitive(id: &str, agent: &str) -> String {
    format!(r#"<primitive id="{id}" class="ocf" provider="pacemaker" type="{agent}"/>"#)
}

pub(super) fn history(id: &str, agent: &str, task: &str) -> String {
    let key = "4:2:0:5b1d0c9e-0000-4000-8000-000000000000";
    format!(
        r#"<lrm_resource id="{id}" class="ocf" provider="pacemaker" type="{agent}"><lrm_rsc_op id="{id}_last_0"
  operation_key="{id}_{task}_0" operation="{task}" crm_feature_set="3.19.0" transition-key="{key}"
  transition-magic="0:0;{key}" call-id="9" rc-code="0" op-status="0" interval="0" last-rc-change="{STARTED}"
  op-digest="{DIGEST}"/></lrm_resource>
"#
    )
}

fn has_database(customer: usize) -> bool {
    customer.is_multiple_of(23)
}

impl Cluster {
    fn host_of(&self, customer: usize) -> usize {
        customer % self.nodes
    }

    fn node(node: usize) -> String {
        let rack =
            settings("instance_attributes", &format!("host{node}"), &[("rack".into(), (node % RACKS).to_string())]);
        format!("<node id=\"{node}\" uname=\"host{node}\">{rack}</node>\n")
    }

    fn resources(customer: usize) -> String {
        let members = PARTS.map(|part| primitive(&format!("c{customer}-{part}"), "Dummy")).concat();
        let mut xml = format!("<group id=\"c{customer}\">{members}</group>\n");
        if has_database(customer) {
            let meta = [("promotable".into(), "true".into()), ("clone-max".into(), "2".into())];
            let meta = settings("meta_attributes", &format!("c{customer}-db-meta"), &meta);
            let database = primitive(&format!("c{customer}-db"), "Stateful");
            xml += &format!("<clone id=\"c{customer}-db-clone\">{meta}{database}</clone>\n");
        }
        xml
    }

    fn constraints(&self, customer: usize) -> String {
        let (id, rack) = (format!("c{customer}"), self.host_of(customer) % RACKS);
        let mut xml = format!(
            r#"<rsc_order id="{id}-storage" first="storage-clone" then="{id}"/>
<rsc_location id="{id}-uplink" rsc="{id}"><rule id="{id}-uplink-rule" score="-INFINITY">
  <expression id="{id}-no-uplink" attribute="uplinks" operation="lt" value="1" type="integer"/></rule></rsc_location>
<rsc_location id="{id}-rack" rsc="{id}"><rule id="{id}-rack-rule" score="75">
  <expression id="{id}-own-rack" attribute="rack" operation="eq" value="{rack}"/></rule></rsc_location>
"#
        );
        if customer % 5 == 4 {
            let rival = customer - 2;
            xml += &format!("<rsc_colocation id=\"{id}-rival\" rsc=\"{id}\" with-rsc=\"c{rival}\" score=\"-1000\"/>\n");
        }
        if has_database(customer) {
            let primary = format!(r#"with-rsc="{id}-db-clone" with-rsc-role="Promoted""#);
            xml += &format!("<rsc_colocation id=\"{id}-with-db\" rsc=\"{id}\" {primary} score=\"INFINITY\"/>\n");
        }
        xml
    }

    /// The last node has just lost its uplinks, so there is something to plan.
    fn node_state(&self, node: usize) -> String {
        let mut attributes = vec![("uplinks".to_owned(), if node + 1 == self.nodes { "0" } else { "2" }.to_owned())];
        let mut running = history("storage", "Dummy", "start");
        for customer in 0..self.services {
            let role = match node {
                _ if node == self.host_of(customer) => Some(("promote", "1000")),
                _ if node == self.host_of(customer + 1) => Some(("start", "100")),
                _ => None,
            };
            if node == self.host_of(customer) {
                running.extend(PARTS.map(|part| history(&format!("c{customer}-{part}"), "Dummy", "start")));
            }
            if let Some((task, score)) = role.filter(|_| has_database(customer)) {
                running += &history(&format!("c{customer}-db"), "Stateful", task);
                attributes.push((format!("master-c{customer}-db"), score.to_owned()));
            }
        }
        let attributes = settings("instance_attributes", &format!("status-{node}"), &attributes);
        format!(
            r#"<node_state id="{node}" uname="host{node}" in_ccm="true" crmd="online" join="member" expected="member">
<transient_attributes id="{node}">{attributes}</transient_attributes>
<lrm id="{node}"><lrm_resources>{running}</lrm_resources></lrm></node_state>
"#
        )
    }
}
