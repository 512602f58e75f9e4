//! Finds the hosts, domains and addresses that the input names.

use std::net::IpAddr;
use std::ops::Range;

use base::words::is_among;
use input::Input;
use input::element::Element;
use input::shape::{Shape, is_docker_id};
use pacemaker_forms::node_defined_by;
use report::{Content, Options};
use rustc_hash::FxHashSet;

use super::secrets::is_in_name;
use super::{Texts, addresses};

/// The parameters whose value names a host.
const HOST_PARAMETERS: &str =
    "ip ipaddr addr address host hostname server remote-addr pcmk_host_list hostlist host_list node_list";

/// What stands before the domains that a service is reached by.
const SITE_MARKS: &str = "Host( HostSNI( HostRegexp( Host: serviceDomain domainname";

/// A table's headings, and the states that take the place of a host whose cell is blank.
const NOT_HOSTS: &str = "HOSTNAME NODE Running Ready Accepted Complete Shutdown Remove Pending New Down Unknown";

/// The names found in the input, in lower case.
#[derive(Default)]
pub(super) struct Hosts {
    /// Without their domains.
    pub names: FxHashSet<String>,
    pub domains: FxHashSet<String>,
    pub addresses: Vec<IpAddr>,
}

impl Hosts {
    pub(super) fn find(input: &Texts<'_>) -> Hosts {
        let mut hosts = Hosts::default();
        // A text form has no elements until it is read, and a file that cannot be used alone is not read.
        let cibs = match input::load(&input.texts) {
            Ok(Input::Pacemaker(found)) => {
                pacemaker_forms::read(found, None).map_or(Vec::new(), |reading| reading.cibs)
            }
            Ok(Input::Swarm(mut sources, _)) => {
                sources.retain(|source| swarm::read::content(source) == Content::Nodes);
                let reading = swarm::read::read(&sources, &Options::default());
                reading.iter().flat_map(|reading| &reading.cluster.nodes).for_each(|node| hosts.add(&node.hostname));
                Vec::new()
            }
            Err(_) => Vec::new(),
        };
        let roots = cibs.iter().map(|cib| &cib.root).chain(input.parts.iter().flat_map(|parts| &parts.elements));
        roots
            .flat_map(Element::descendants)
            .filter(|element| !element.span.is_nowhere())
            .for_each(|element| hosts.add_named_by(element));
        for (_, text, parts) in input.files() {
            for table in parts.stretches.iter().filter(|stretch| stretch.shape == Shape::DockerTable) {
                let table = &text[table.bytes.clone()];
                for cell in host_cells(table) {
                    hosts.add(&table[cell]);
                }
            }
        }
        input.texts.iter().for_each(|text| hosts.add_from_text(text));
        input.texts.iter().for_each(|text| hosts.add_extra_hosts(text));
        input.texts.iter().for_each(|text| hosts.add_domains(text));
        hosts
    }

    fn add(&mut self, host: &str) {
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        let is_name = host.contains(|c: char| c.is_ascii_alphabetic())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if is_name
            && host.len() <= 253
            && host.starts_with(char::is_alphanumeric)
            && !host.starts_with("localhost")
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
        if element.get("name").is_some_and(|name| is_among(name, HOST_PARAMETERS)) {
            element.get("value").unwrap_or_default().split([' ', ',', ';']).for_each(|host| self.add(host));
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
        for label in ["Online: [", "OFFLINE: ["] {
            for (at, _) in text.match_indices(label).filter(|&(at, _)| !text[..at].ends_with("Guest")) {
                let list = text[at + label.len()..].split([']', '\n', '[']).next().unwrap_or_default();
                list.split(' ').for_each(|host| self.add(host));
            }
        }
    }

    /// Adds what a service's `extra_hosts` name, which `docker service inspect` calls `Hosts`.
    fn add_extra_hosts(&mut self, text: &str) {
        let mut key_indent = None;
        for line in text.lines() {
            let indent = line.len() - line.trim_start_matches([' ', '-', '#', '>']).len();
            key_indent = key_indent.filter(|&key| indent > key);
            let after_key = line.split_once("extra_hosts:").or_else(|| line.split_once("\"Hosts\":"));
            let below_key = || key_indent.map(|_| value_until("", &line[indent..]));
            let Some(entries) = after_key.map(|(_, rest)| value_until(",", rest)).or_else(below_key) else { continue };
            key_indent = key_indent.or(Some(indent));
            self.add_sites(entries);
            for name in addresses::runs(entries, is_in_name).filter(|name| entries[name.end..].starts_with([':', '=']))
            {
                // A variable, a remark or a group of an IPv6 address may stand before a colon too.
                let before = entries[..name.start].trim_end_matches([' ', '"', '\'']);
                if (before.is_empty() || before.ends_with(['-', '[', ','])) && !entries[name.clone()].contains('.') {
                    self.add(&entries[name]);
                }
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
            let is_local = site.ends_with("localhost") || site.ends_with("docker.internal");
            if site.ends_with(char::is_alphabetic) && site.len() <= 253 && !is_local && !is_constraint_key(&site) {
                self.domains.insert(domain.to_owned());
                let goes_whole =
                    !is_among(name, "node engine") && (!self.names.contains(name) || !domain.contains('.'));
                self.domains.extend(goes_whole.then(|| site.clone()));
            }
        }
    }

    /// Adds the domains that a proxy routes, and those that follow the name of a known host.
    fn add_domains(&mut self, text: &str) {
        for mark in SITE_MARKS.split(' ') {
            let ends = if mark.ends_with('(') { ";" } else { "; \"'" };
            for after in text.split(mark).skip(1) {
                // A label's key may go on after the mark, as `serviceDomain.1` does.
                let after = if mark.ends_with(['(', ':']) { after } else { after.trim_start_matches(is_in_name) };
                self.add_sites(value_until(ends, after.trim_start_matches([' ', '\t', '"', '\'', ':', '='])));
            }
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

/// A value ends with its line, at a comment, at the bracket around it, or at one of `ends` outside its own brackets.
fn value_until<'a>(ends: &str, text: &'a str) -> &'a str {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, c)| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        let is_comment = c == '#' && text[..at].ends_with([' ', '\t']);
        // A list goes on after its comma.
        depth < 0 || c == '\n' || is_comment || (depth == 0 && ends.contains(c) && !text[..at].ends_with(','))
    });
    end.map_or(text, |(at, _)| &text[..at])
}

/// Whether this is what a placement constraint compares, and not a host such as `node.example.com`.
fn is_constraint_key(word: &str) -> bool {
    let mut parts = word.split('.');
    parts.next().is_some_and(|first| is_among(first, "node engine"))
        && parts.next().is_some_and(|field| is_among(field, "labels id hostname ip role platform"))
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
    let is_countable = earlier.iter().all(|word| is_among(word, "ID NAME IMAGE"));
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
