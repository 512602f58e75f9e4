//! Nodes' labels, as `docker node inspect --format` prints them: one node a line, with a map, JSON or pairs.

use base::Text;
use base::diagnostic::Diagnostic;
use base::limits::{SWARM_LABELS, SWARM_NODES};
use base::span::Span;
use input::Source;
use input::docker::{MOST_LABEL_WORDS, is_label_query};
use input::line::is_docker_id;
use serde_json::Map;

use crate::model::constraint::LabelOwner;
use crate::model::node::{Availability, Labels, Node, Role, State};
use crate::read::lines;

/// What the command says of the lines below it.
#[derive(Debug)]
pub struct LabelQuery<'a> {
    /// For each map on a line.
    pub owners: Vec<LabelOwner>,
    /// The nodes that it names, in order.
    pub nodes: Vec<&'a str>,
    /// How many words it prints for a node without labels, if it prints no empty map.
    bare_words: Option<usize>,
}

#[derive(Debug)]
pub struct LabelLine<'a> {
    /// The words before the labels: an ID, a hostname, and perhaps its role and state.
    pub names: Vec<&'a str>,
    pub maps: Vec<Vec<(Text, Text)>>,
}

/// The labels of one node.
pub(super) struct ListedLabels {
    pub names: Vec<Text>,
    maps: Vec<(LabelOwner, Labels)>,
    /// The command or an ID shows that this is a node, and not a service or a container.
    is_plainly_node: bool,
    pub span: Span,
}

impl<'a> LabelQuery<'a> {
    fn parse(line: &'a str) -> Option<LabelQuery<'a>> {
        let (before, rest) = line.split_once("{{").filter(|_| is_label_query(line))?;
        let (template, after) = rest.rsplit_once("}}")?;
        let owner = |(at, _)| if template[..at].ends_with("Engine") { LabelOwner::Engine } else { LabelOwner::Node };
        let before = before.rsplit_once("inspect").map_or("", |(_, operands)| operands);
        let after = after.split_once(['\'', '"']).map_or("", |(_, operands)| operands);
        let is_name = |word: &&str| {
            word.starts_with(char::is_alphanumeric) && word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let operands = |text: &'a str| text.split_whitespace().take_while(is_name);
        let nodes = operands(before).chain(operands(after)).collect();
        let bare_words = template.split_once("range").map(|(fields, _)| fields.matches("}}").count());
        Some(LabelQuery { owners: template.match_indices(".Labels").map(owner).collect(), nodes, bare_words })
    }
}

impl<'a> LabelLine<'a> {
    fn parse(line: &'a str) -> Option<LabelLine<'a>> {
        let line = line.strip_prefix('\'').and_then(|line| line.strip_suffix('\'')).unwrap_or(line);
        let first_pair = || line.find('=').map(|at| line[..at].trim_end_matches(|c: char| !c.is_whitespace()).len());
        let (names, maps) = if let Some((names, maps)) = line.split_once("map[") {
            let map = |text: &str| Some(pairs(text.rsplit_once(']')?.0, ':'));
            (names, maps.split("map[").map(map).collect::<Option<_>>()?)
        } else if let Some(at) = line.find('{') {
            let map = |map: Result<Map<_, _>, _>| {
                map.ok()?.iter().map(|(name, value)| Some((name.into(), value.as_str()?.into()))).collect()
            };
            (&line[..at], serde_json::Deserializer::from_str(&line[at..]).into_iter().map(map).collect::<Option<_>>()?)
        } else {
            let (names, rest) = line.split_at(first_pair().unwrap_or(line.len()));
            (names, vec![pairs(rest, '=')])
        };
        let words = names.split(|c: char| c.is_whitespace() || "[]:,|=>".contains(c));
        let names: Vec<&str> = words.filter(|word| word.contains(char::is_alphanumeric) && *word != "null").collect();
        (names.len() <= MOST_LABEL_WORDS).then_some(LabelLine { names, maps })
    }
}

/// Nothing marks the end of a value, so a word that does not begin as a pair does belongs to the one before.
fn pairs(text: &str, separator: char) -> Vec<(Text, Text)> {
    let mut pairs: Vec<(Text, Text)> = Vec::new();
    for word in text.split_whitespace() {
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        match (word.split_once(separator), pairs.last_mut()) {
            (Some((name, value)), _) if is_name(name) && !value.starts_with("//") => {
                pairs.push((name.into(), value.into()));
            }
            (_, Some((_, value))) => *value += &format!(" {word}"),
            (_, None) => {}
        }
    }
    pairs
}

/// What one line of a source is.
#[derive(Debug)]
pub enum LabelRow<'a> {
    Query(LabelQuery<'a>),
    Labels(LabelLine<'a>),
    Unread,
}

pub fn rows(source: &Source) -> impl Iterator<Item = (LabelRow<'_>, Span)> {
    let mut bare_words = None;
    lines(source).map(move |(line, span)| {
        if let Some(query) = LabelQuery::parse(line) {
            bare_words = query.bare_words;
            return (LabelRow::Query(query), span);
        }
        // A node without labels may leave only its name, which nothing else tells from any other word.
        let is_marked =
            line.contains(['=', '{']) || line.contains("map[") || line.ends_with(':') || line.ends_with(" null");
        let labels = LabelLine::parse(line).filter(|labels| is_marked || bare_words == Some(labels.names.len()));
        (labels.map_or(LabelRow::Unread, LabelRow::Labels), span)
    })
}

pub(super) fn read(source: &Source, notes: &mut Vec<Diagnostic>) -> Result<Vec<ListedLabels>, Diagnostic> {
    let (mut listed, mut query, mut count) = (Vec::new(), None, 0);
    for (row, span) in rows(source) {
        SWARM_NODES.check(listed.len() + notes.len() + 1, span)?;
        let LabelLine { names, maps } = match row {
            LabelRow::Labels(labels) => labels,
            LabelRow::Query(LabelQuery { owners, nodes, .. }) => {
                query = Some((owners, nodes.into_iter()));
                continue;
            }
            LabelRow::Unread => {
                notes.push(unread(span, "this line of labels cannot be read"));
                continue;
            }
        };
        count += maps.iter().map(Vec::len).sum::<usize>();
        SWARM_LABELS.check(count, span)?;
        let operand = query.as_mut().and_then(|(_, nodes)| nodes.next()).filter(|_| names.is_empty());
        let owners = query.as_ref().map_or(&[LabelOwner::Node, LabelOwner::Engine][..], |(owners, _)| owners);
        listed.push(ListedLabels {
            is_plainly_node: query.is_some() || names.first().is_some_and(|name| is_docker_id(name)),
            names: operand.into_iter().chain(names).map(Text::from).collect(),
            maps: owners.iter().copied().zip(maps.into_iter().map(Labels::new)).collect(),
            span,
        });
    }
    Ok(listed)
}

pub(super) fn unread(span: Span, message: &str) -> Diagnostic {
    Diagnostic::unread("swarm-labels-unread", span, message)
        .with_remedy("Give `docker node inspect $(docker node ls -q)`, without `--format`.")
}

impl ListedLabels {
    pub(super) fn assign_to(&self, node: &mut Node) {
        for (owner, labels) in &self.maps {
            *if *owner == LabelOwner::Node { &mut node.labels } else { &mut node.engine_labels } = Some(labels.clone());
        }
    }

    /// The node that this stands for, where none is listed.
    pub(super) fn presumed_node(&self) -> Option<Node> {
        let first = self.names.first().filter(|first| self.is_plainly_node && *first != "self")?;
        let hostname = self.names.iter().find(|name| !is_docker_id(name)).unwrap_or(first).clone();
        let others = || self.names.iter().filter(|name| **name != hostname);
        Some(Node {
            id: first.clone(),
            role: if others().any(|word| word == "manager") { Role::Manager } else { Role::PresumedWorker },
            state: others().find_map(|word| State::parse(word)).unwrap_or_default(),
            availability: others().find_map(|word| Availability::parse(word)).unwrap_or_default(),
            hostname,
            span: self.span,
            ..Node::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_printing_gives_the_same_labels() {
        for line in [
            "k2j4h5g6f7d8s9a0q1w2e3r4t [ash]: map[note:a b url:http://x zone:east]",
            "'ash map[note:a b url:http://x zone:east]'",
            r#"ash: {"note":"a b","url":"http://x","zone":"east"}"#,
            "k2j4h5g6f7d8s9a0q1w2e3r4t [ash]: note=a b url=http://x zone=east",
        ] {
            let LabelLine { names, maps } = LabelLine::parse(line).unwrap();
            let expected = [("note", "a b"), ("url", "http://x"), ("zone", "east")].map(|(a, b)| (a.into(), b.into()));
            assert_eq!((names.last(), &maps[..]), (Some(&"ash"), &[expected.to_vec()][..]), "{line}");
        }
    }

    #[test]
    fn the_command_tells_whose_labels_follow() {
        let query =
            LabelQuery::parse("docker node inspect ash -f '{{.Description.Engine.Labels}}' oak | sort").unwrap();
        assert_eq!((query.owners, query.nodes), (vec![LabelOwner::Engine], vec!["ash", "oak"]));
    }
}
