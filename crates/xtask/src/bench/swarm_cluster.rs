//! A Swarm of any size, and a stack whose services each have three constraints and a spread preference.

const ZONES: usize = 5;
const TIERS: [&str; 2] = ["front", "back"];

/// As `docker node inspect` prints them.
pub(super) fn nodes(count: usize) -> String {
    format!("[\n{}\n]\n", (0..count).map(node).collect::<Vec<_>>().join(",\n"))
}

fn node(index: usize) -> String {
    let role = if index < 3 { "manager" } else { "worker" };
    let (zone, tier) = (index % ZONES, TIERS[index % TIERS.len()]);
    let disk = if index.is_multiple_of(7) { "hdd" } else { "ssd" };
    let address = format!("10.0.{}.{}", index / 250, index % 250 + 1);
    format!(
        r#"{{"ID": "{index:025}",
 "Spec": {{"Role": "{role}", "Availability": "active", "Labels": {{"zone": "z{zone}", "tier": "{tier}", "disk": "{disk}"}}}},
 "Description": {{"Hostname": "node{index}", "Platform": {{"Architecture": "x86_64", "OS": "linux"}},
  "Resources": {{"NanoCPUs": 16000000000, "MemoryBytes": 68719476736}}, "Engine": {{"EngineVersion": "28.0.0"}}}},
 "Status": {{"State": "ready", "Addr": "{address}"}}}}"#
    )
}

pub(super) fn stack(services: usize, replicas: usize) -> String {
    let service = |index: usize| {
        let tier = TIERS[index % TIERS.len()];
        format!(
            "  app{index}:
    image: app:{index}
    deploy:
      replicas: {replicas}
      placement:
        constraints: [node.role==worker, node.labels.tier=={tier}, node.labels.disk!=hdd]
        preferences:
          - spread: node.labels.zone
"
        )
    };
    format!("services:\n{}", (0..services).map(service).collect::<String>())
}

/// `docker stack ps` of that stack as `bench`, with every task on an earlier image.
pub(super) fn outdated_tasks(nodes: usize, services: usize, replicas: usize) -> String {
    let mut hosts =
        [0, 1].map(|tier| (3..nodes).filter(move |node| node % 2 == tier && !node.is_multiple_of(7)).cycle());
    let mut table = "ID   NAME   IMAGE   NODE   DESIRED STATE   CURRENT STATE   ERROR   PORTS\n".to_owned();
    for service in 0..services {
        for (slot, node) in (1..=replicas).zip(&mut hosts[service % TIERS.len()]) {
            let id = service * replicas + slot;
            table += &format!(
                "t{id:011}   bench_app{service}.{slot}   app:old   node{node}   Running   Running 2 days ago\n"
            );
        }
    }
    table
}
