//! Finds the hosts, domains and addresses that the input names.

use std::net::IpAddr;
use std::ops::Range;

use base::words::{is_among, prefix};
use input::Input;
use input::element::Element;
use input::line::is_docker_id;
use input::shape::Shape;
use pacemaker_forms::node_defined_by;
use report::{Change, Content, Options, Setup};
use rustc_hash::FxHashSet;

use super::judge::{Judge, ValuePlace};
use super::{Texts, addresses, homonyms};

/// The parameters whose value names a host.
const HOST_PARAMETERS: &[&str] = &[
    "ip", "ipaddr", "addr", "address", "host", "hostname", "server", "remote-addr", "pcmk_host_list", "hostlist",
    "host_list", "node_list", "extra_hosts",
];

/// What new names can begin with, the best first.
pub(super) const STEMS: [&str; 3] = ["host", "node", "peer"];

/// A table's headings, and the states that take the place of a host whose cell is blank.
const NOT_HOSTS: &[&str] = &[
    "HOSTNAME", "NODE", "Running", "Ready", "Accepted", "Complete", "Shutdown", "Remove", "Pending", "New", "Down",
    "Unknown",
];

/// The names found in the input, in lower case.
#[derive(Default)]
pub(super) struct Hosts {
    /// Without their domains.
    pub names: FxHashSet<String>,
    pub domains: FxHashSet<String>,
    pub addresses: FxHashSet<IpAddr>,
    /// The names that cannot be replaced wherever they stand, in order.
    pub homonyms: Vec<String>,
    /// Those of the [`STEMS`] that the input has with a number.
    pub taken_stems: FxHashSet<&'static str>,
    /// The hosts in values that are removed. They count if an id or another value still names them.
    hidden: FxHashSet<String>,
}

impl Hosts {
    /// Those in the values that the judge has met, and in the setup.
    pub(super) fn new(judge: &Judge, setup: &Setup) -> Hosts {
        let mut hosts = Hosts::default();
        for (place, name, value) in judge.all_values() {
            if judge.is_kept(name) {
                hosts_in(name, value).for_each(|host| hosts.add(host));
                hosts.add_sites(value);
            } else if matches!(place, ValuePlace::Setting(_)) {
                // A plain word could be anything else too.
                let telling =
                    hosts_in(name, value).filter(|host| host.contains(|c: char| c == '.' || c.is_ascii_digit()));
                hosts.hidden.extend(telling.map(str::to_ascii_lowercase));
            }
        }
        setup.constraints.iter().for_each(|constraint| hosts.add_from_text(constraint));
        for value in setup.variables.values() {
            hosts.add_from_text(value);
            hosts.add_sites(value);
        }
        for change in &setup.changes {
            match change {
                Change::AddNode { node, .. } | Change::NodeUp { node } => hosts.add(node),
                _ => hosts.add_from_text(&change.to_string()),
            }
        }
        hosts
    }

    pub(super) fn add_from(&mut self, input: &Texts<'_>) {
        // A text form has no elements until it is read, and a file that cannot be used alone is not read.
        let cibs = match input::load(&input.texts) {
            Ok(Input::Pacemaker(found)) => {
                let readings =
                    found.environment.iter().filter_map(|source| pacemaker_forms::read_environment(source).ok());
                readings.flat_map(|reading| reading.settings.nodes).for_each(|node| self.add(&node.name));
                pacemaker_forms::read(found, None).map_or(Vec::new(), |reading| reading.cibs)
            }
            Ok(Input::Swarm(mut sources, _)) => {
                sources.retain(|source| swarm::read::content(source) == Content::Nodes);
                let reading = swarm::read::read(&sources, &[], &Options::default());
                reading.iter().flat_map(|reading| &reading.cluster.nodes).for_each(|node| self.add(&node.hostname));
                Vec::new()
            }
            Err(_) => Vec::new(),
        };
        let roots = cibs.iter().map(|cib| &cib.root).chain(input.parts.iter().flat_map(|parts| &parts.elements));
        roots
            .flat_map(Element::descendants)
            .filter(|element| !element.span.is_nowhere())
            .for_each(|element| self.add_named_by(element));
        for (text, parts) in input.files() {
            for table in parts.stretches.iter().filter(|stretch| stretch.shape == Shape::DockerTable) {
                let table = &text[table.bytes.clone()];
                for cell in host_cells(table) {
                    self.add(&table[cell]);
                }
            }
        }
        for text in &input.texts {
            self.add_from_text(text);
            let lower = text.to_ascii_lowercase();
            let is_named = |host: &String| lower.contains(host.split('.').next().unwrap_or(host));
            self.hidden.extract_if(is_named).collect::<Vec<String>>().iter().for_each(|host| self.add(host));
            let is_numbered =
                |stem: &&str| text.split(stem).skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_digit()));
            self.taken_stems.extend(STEMS.into_iter().filter(is_numbered));
        }
        input.texts.iter().for_each(|text| self.add_domains(text));
        self.homonyms = homonyms::find(self, input);
    }

    pub(super) fn add(&mut self, host: &str) {
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        let is_name = host.contains(|c: char| c.is_ascii_alphabetic())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if is_name
            && host.len() <= 253
            && host.starts_with(char::is_alphanumeric)
            && !host.starts_with("localhost")
            && !host.starts_with(super::judge::MASK)
            && host != "all"
            && !is_node_id(&host)
        {
            let (name, domain) = host.split_once('.').unwrap_or((&host, ""));
            self.names.extend(name.contains(char::is_alphabetic).then(|| name.to_owned()));
            self.domains.extend(domain.contains(char::is_alphabetic).then(|| domain.to_owned()));
        }
    }

    fn add_named_by(&mut self, element: &Element) {
        let member =
            element.get("uname").filter(|_| element.name == "node_state" && element.get("remote_node").is_none());
        let is_replica = |name: &&str| name.contains("-bundle-");
        let named = [node_defined_by(element), member, element.get("update-origin")];
        named.into_iter().flatten().filter(|name| !is_replica(name)).for_each(|name| self.add(name));
        if let Some((name, value)) = element.get("name").zip(element.get("value")) {
            hosts_in(name, value).for_each(|host| self.add(host));
        }
    }

    /// Adds the addresses, and the hosts that URLs, prompts, Docker's output and status output name.
    fn add_from_text(&mut self, text: &str) {
        self.addresses.extend(addresses::find(text).into_iter().map(|(_, address)| address));
        text.split("://").skip(1).map(opening_host).filter(|host| host.contains('.')).for_each(|host| self.add(host));
        text.split("root@").skip(1).for_each(|after| self.add(opening_host(after)));
        for key in ["\"Hostname\"", "\"Node\"", "Hostname:", "node.hostname", "Current DC:"] {
            for after in text.split(key).skip(1).map(|after| after.trim_start_matches([' ', '\t', ':', '=', '!'])) {
                let value = after.strip_prefix('"').filter(|_| key.ends_with('"')).unwrap_or(after);
                Some(opening_host(value)).filter(|&host| host != "NONE").inspect(|host| self.add(host));
            }
        }
        if text.contains("docker ") {
            let joined = text.replace("\\\n", " ").replace("\\\r\n", " ");
            joined.lines().flat_map(input::docker::changed_nodes).for_each(|host| self.add(host));
        }
        for label in ["Online: [", "OFFLINE: ["] {
            for (at, _) in text.match_indices(label).filter(|&(at, _)| !text[..at].ends_with("Guest")) {
                let list = text[at + label.len()..].split([']', '\n', '[']).next().unwrap_or_default();
                list.split(' ').for_each(|host| self.add(host));
            }
        }
    }

    /// Adds the names with a domain in a text. Each goes whole, since its first part is often a word such as `shop`.
    fn add_sites(&mut self, text: &str) {
        for run in addresses::runs(text, is_in_name) {
            // In `${NAME-default}`, only the default is a site.
            let site = &text[run.clone()];
            let site =
                if text[..run.start].ends_with("${") { site.split_once('-').unwrap_or_default().1 } else { site };
            let site = site.trim_matches(['-', '.']).to_ascii_lowercase();
            let Some((name, domain)) = site.split_once('.') else { continue };
            let is_path = text[..run.start].ends_with('/') && !text[..run.start].ends_with("//");
            let is_local = is_path || site.ends_with("localhost") || site.ends_with("docker.internal");
            if site.ends_with(char::is_alphabetic) && site.len() <= 253 && !is_local && !is_constraint_key(&site) {
                self.domains.insert(domain.to_owned());
                let goes_whole =
                    !is_among(name, &["node", "engine"]) && (!self.names.contains(name) || !domain.contains('.'));
                self.domains.extend(goes_whole.then(|| site.clone()));
            }
        }
    }

    /// Adds the registries of images, and the domains that follow the name of a known host.
    fn add_domains(&mut self, text: &str) {
        for run in addresses::runs(text, |c| is_in_name(c) || c == ':' || c == '/') {
            let registry = text[run].split_once('/').and_then(|(first, _)| first.split(':').next());
            registry.filter(|host| !host.ends_with("docker.io")).inspect(|host| self.add_sites(host));
        }
        for run in addresses::runs(text, |c| c.is_ascii_alphanumeric() || c == '-' || c == '.') {
            let word = text[run].trim_end_matches('.').to_ascii_lowercase();
            if let Some((name, domain)) = word.split_once('.')
                && domain.rsplit_once('.').is_some_and(|(_, top)| top.chars().all(|c| c.is_ascii_alphabetic()))
                && self.names.contains(name)
                && !is_constraint_key(&word)
            {
                self.domains.insert(domain.to_owned());
            }
        }
    }
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// The hosts in a value: all of it under a name such as `ipaddr`, and otherwise as in `HOST:/export`, `//HOST/share`,
/// `user@HOST` and `addr=HOST`.
fn hosts_in<'a>(name: &str, value: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_list = is_among(name, HOST_PARAMETERS);
    let is_host = move |run: &Range<usize>| {
        let (before, after) = (&value[..run.start], &value[run.end..]);
        let is_marked = ["//", "\\\\", "@", "addr="].iter().any(|mark| before.ends_with(mark));
        let is_user = prefix(after, 256).split(['/', ' ']).next().is_some_and(|rest| rest.contains('@'));
        !is_user && !after.starts_with("://") && (is_list || is_marked || after.starts_with(":/"))
    };
    addresses::runs(value, is_in_name).filter(is_host).map(|run| &value[run])
}

/// Whether this is what a placement constraint compares, and not a host such as `node.example.com`.
fn is_constraint_key(word: &str) -> bool {
    let mut parts = word.split('.');
    parts.next().is_some_and(|first| is_among(first, &["node", "engine"]))
        && parts.next().is_some_and(|field| is_among(field, &["labels", "id", "hostname", "ip", "role", "platform"]))
}

/// Docker shows a node's ID where it no longer knows the name.
fn is_node_id(word: &str) -> bool {
    word.len() == 25 && is_docker_id(word)
}

/// Where the hosts are in the HOSTNAME or NODE column of one of Docker's tables.
pub(super) fn host_cells(table: &str) -> Vec<Range<usize>> {
    let is_heading = |word: &&str| matches!(*word, "HOSTNAME" | "NODE");
    let heading = table.lines().next().unwrap_or_default();
    let earlier: Vec<&str> = heading.split_whitespace().take_while(|word| !is_heading(word)).collect();
    let column = heading.split_whitespace().find(is_heading).and_then(|word| heading.find(word));
    // Pasting often changes the spacing, so words are counted unless an earlier cell can hold several or none.
    let is_countable = earlier.iter().all(|word| is_among(word, &["ID", "NAME", "IMAGE"]));
    let (mut cells, mut start) = (Vec::new(), 0);
    for row in table.split_inclusive('\n') {
        let mut words = addresses::runs(row, |c| !c.is_whitespace());
        let cell = if is_countable {
            words.filter(|word| !row[word.clone()].chars().all(|c| "*\\_>".contains(c))).nth(earlier.len())
        } else {
            let margin = row.len() - row.trim_start_matches(['>', ' ']).len();
            words.find(|word| [word.start, word.start.saturating_sub(margin)].map(Some).contains(&column))
        };
        let cell = cell.filter(|cell| column.is_some() && !is_among(&row[cell.clone()], NOT_HOSTS));
        cells.extend(cell.map(|cell| start + cell.start..start + cell.end));
        start += row.len();
    }
    cells
}

/// The host in the `[user@]host[:port]` that begins a text.
fn opening_host(text: &str) -> &str {
    let word = text.split([' ', '/', '"', '\'', '\n', '\r', ']', ',']).next().unwrap_or_default();
    word.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default()
}
