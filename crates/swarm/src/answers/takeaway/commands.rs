//! What-ifs as `docker` commands.

use base::shell::{operand, shell_word};
use report::{Change, Commands};

use crate::model::cluster::Cluster;
use crate::model::constraint::{Label, LabelOwner, same_constraint};
use crate::model::node::{Availability, Node, State};
use crate::model::service::Service;
use crate::model::what_if::steps;

pub struct Script {
    pub commands: Commands,
    /// What no command can do, and what is left to fill in.
    pub notes: Vec<String>,
}

/// The commands for changes that can be applied to the cluster in this order.
pub fn script(cluster: &Cluster, changes: &[Change]) -> Script {
    let mut script = Script { commands: Commands { tool: "docker".into(), ..Commands::default() }, notes: Vec::new() };
    let mut cluster = cluster.clone();
    for step in steps(changes) {
        // The flags of each `docker service update`, by service.
        let mut updates: Vec<(String, Vec<String>)> = Vec::new();
        for change in step {
            script.add(&cluster, change, &mut |service, flag| {
                let at = updates.partition_point(|(name, _)| name.as_str() < service);
                if updates.get(at).is_none_or(|(name, _)| name != service) {
                    updates.insert(at, (service.to_owned(), Vec::new()));
                }
                updates[at].1.extend(flag.iter().map(|&word| word.to_owned()));
            });
            if cluster.apply(change).is_err() {
                return script;
            }
        }
        for (service, flags) in &updates {
            // Without `--detach` the client would wait for tasks that only the next command lets start.
            script.run("service update --detach", &flags.iter().map(String::as_str).collect::<Vec<_>>(), service);
        }
    }
    script.commands.lacks_stack = script.commands.lines.iter().any(|line| line.contains(UNKNOWN_STACK));
    if script.commands.lacks_stack {
        script.notes.push("In the commands, STACK stands for the stack's name, which was not given.".into());
    }
    script
}

/// Stands for the name of a stack, which is in front of each of its services' names.
const UNKNOWN_STACK: &str = "STACK_";

fn name_in_swarm(service: &Service) -> String {
    format!("{}{}", if service.lacks_stack_name() { UNKNOWN_STACK } else { "" }, service.name)
}

impl Script {
    fn add(&mut self, cluster: &Cluster, change: &Change, update: &mut dyn FnMut(&str, &[&str])) -> Option<()> {
        let node = |name: &str| cluster.find_node(name).ok().map(|index| &cluster.nodes[index]);
        let find = |name: &str| cluster.find_service(name).ok().map(|index| &cluster.services[index]);
        let service = |name: &str| find(name).map(name_in_swarm);
        match change {
            Change::Standby { node: name } => self.update_node(node(name)?, "--availability", "drain"),
            Change::Online { node: name } => {
                let node = node(name)?;
                if node.state != State::Ready {
                    self.on_node(node, "sudo systemctl start docker");
                }
                if node.availability != Availability::Active {
                    self.update_node(node, "--availability", "active");
                }
            }
            Change::Attribute { node: name, name: label, value } => match (Label::named(label), value) {
                (label, _) if label.owner == LabelOwner::Engine => {
                    self.notes.push(format!("An engine label is set in daemon.json: {change}."));
                }
                (label, Some(value)) => {
                    self.update_node(node(name)?, "--label-add", &format!("{}={value}", label.name));
                }
                (label, None) => self.update_node(node(name)?, "--label-rm", &label.name),
            },
            Change::Promote { node: name } => self.run("node promote", &[], &node(name)?.name),
            Change::InstallDriver { node: name, driver } => {
                // A plugin in a registry has a path. A bare name is an alias, given when it is installed.
                let operands = if driver.contains('/') {
                    operand(driver)
                } else {
                    self.notes
                        .push(format!("{driver} is an alias: for PLUGIN, write the plugin's name in its registry."));
                    format!("--alias {} PLUGIN", shell_word(driver))
                };
                self.on_node(node(name)?, &format!("docker plugin install {operands}"));
            }
            Change::Disable { constraint, service: only } => {
                let only = only.as_deref().and_then(find);
                for each in cluster.services.iter().filter(|each| only.is_none_or(|only| each.name == only.name)) {
                    // The client removes a constraint only by its exact text.
                    for written in each.constraints.iter().filter(|written| same_constraint(&written.text, constraint))
                    {
                        update(&name_in_swarm(each), &["--constraint-rm", &written.text]);
                    }
                }
            }
            Change::Constrain { service: name, constraint } => {
                update(&service(name)?, &["--constraint-add", constraint]);
            }
            Change::Scale { service: name, replicas } => {
                self.run("service scale", &[], &format!("{}={replicas}", service(name)?));
            }
            Change::MaxPerNode { service: name, tasks } => {
                update(&service(name)?, &["--replicas-max-per-node", &tasks.to_string()]);
            }
            Change::ReserveCpu { service: name, cpus } => update(&service(name)?, &["--reserve-cpu", cpus]),
            Change::ReserveMemory { service: name, memory } => update(&service(name)?, &["--reserve-memory", memory]),
            Change::UpdateOrder { service: name, order } => update(&service(name)?, &["--update-order", order.name()]),
            Change::ForceUpdate { service: name } => update(&service(name)?, &["--force"]),
            Change::AddNode { node: name, .. } => {
                self.notes.push(format!("`docker swarm join-token worker` prints the command that makes {name} join."));
            }
            Change::Then | Change::Outcome { .. } => {}
            _ => self.notes.push(format!("No command does this: {change}.")),
        }
        Some(())
    }

    fn update_node(&mut self, node: &Node, flag: &str, value: &str) {
        self.run("node update", &[flag, value], &node.name);
    }

    fn on_node(&mut self, node: &Node, command: &str) {
        let host = if node.hostname.is_empty() { &node.name } else { &node.hostname };
        self.commands.lines.push(format!("ssh -t {} {}", operand(host), shell_word(command)));
    }

    fn run(&mut self, command: &str, flags: &[&str], subject: &str) {
        let flags: String = flags.iter().map(|word| shell_word(word) + " ").collect();
        self.commands.lines.push(format!("docker {command} {flags}{}", operand(subject)));
    }
}
