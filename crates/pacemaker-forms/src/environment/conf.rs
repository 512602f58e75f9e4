//! corosync.conf: sections in braces, and a `key: value` on each line.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use pacemaker_cib::environment::{ListedNode, Origin, QUORUM};

use super::{EnvironmentReading, Excerpt};

#[derive(Default)]
pub(super) struct Conf {
    /// The sections that are open, the outermost first.
    open: Vec<(String, Span)>,
    node: NodeDraft,
}

#[derive(Default)]
struct NodeDraft {
    name: Option<String>,
    address: Option<(String, Span)>,
    id: Option<u32>,
    votes: Option<u32>,
}

pub(super) fn opens_section(line: &str) -> bool {
    line.split_once('{').is_some_and(|(name, _)| is_key(name.trim_end()))
}

fn is_key(word: &str) -> bool {
    (1..=64).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

impl Conf {
    pub(super) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Gives up the open sections, and tells where the innermost began.
    pub(super) fn abandon(&mut self) -> Option<Span> {
        std::mem::take(self).open.last().map(|&(_, span)| span)
    }

    pub(super) fn line(&mut self, line: Excerpt<'_>, reading: &mut EnvironmentReading) -> Result<(), Diagnostic> {
        let is_section = opens_section(line.text);
        match (line.split_once('{'), line.split_once(':')) {
            _ if line.text == "}" => self.close(line.span, reading),
            (Some((name, rest)), _) if is_section && rest.text.is_empty() => self.enter(name, reading)?,
            _ if is_section => self.joined_lines(line, reading)?,
            (_, Some((key, value))) if is_key(key.text) => self.setting(key.text, value, line.span, reading),
            _ => reading.unread(line.span, "Corosync expects `key: value`, or a section"),
        }
        Ok(())
    }

    /// Lines whose breaks were lost in pasting. A value then ends before the next key, section or closing brace.
    fn joined_lines(&mut self, line: Excerpt<'_>, reading: &mut EnvironmentReading) -> Result<(), Diagnostic> {
        let words: Vec<Excerpt<'_>> = line.words().collect();
        if words.iter().any(|word| word.text.starts_with('#')) {
            return Err(input::layout_lost(line.span, "these lines have been joined, so a comment in them has no end"));
        }
        let key_at = |at: usize| words[at].text.strip_suffix(':').filter(|key| is_key(key));
        let opens_at = |at: usize| words.get(at + 1).is_some_and(|next| next.text == "{") && is_key(words[at].text);
        let mut at = 0;
        while at < words.len() {
            if words[at].text == "}" {
                self.close(words[at].span, reading);
                at += 1;
            } else if opens_at(at) {
                self.enter(words[at], reading)?;
                at += 2;
            } else {
                let is_next = |&next: &usize| words[next].text == "}" || opens_at(next) || key_at(next).is_some();
                let end = (at + 1..words.len()).find(is_next).unwrap_or(words.len());
                let span = Span { end: words[end - 1].span.end, ..words[at].span };
                let offset = |at: u32| (at - line.span.start) as usize;
                let value = line.part(line.text[offset(words[at].span.end)..offset(span.end)].trim_start());
                match key_at(at) {
                    Some(key) => self.setting(key, value, span, reading),
                    None => reading.unread(span, "Corosync expects `key: value`, or a section"),
                }
                at = end;
            }
        }
        Ok(())
    }

    fn path(&self) -> String {
        self.open.iter().map(|(name, _)| name.as_str()).collect::<Vec<&str>>().join(".")
    }

    fn enter(&mut self, name: Excerpt<'_>, reading: &mut EnvironmentReading) -> Result<(), Diagnostic> {
        self.open.push((name.text.to_owned(), name.span));
        match self.path().as_str() {
            QUORUM => reading.settings.set(Origin::File, QUORUM, "1", name.span),
            "nodelist.node" => self.node = NodeDraft::default(),
            _ => {}
        }
        limits::NESTING.check(self.open.len(), name.span)
    }

    fn close(&mut self, brace: Span, reading: &mut EnvironmentReading) {
        let is_node = self.path() == "nodelist.node";
        let Some((_, span)) = self.open.pop() else { return reading.unread(brace, "it closes no section") };
        if !is_node {
            return;
        }
        let NodeDraft { mut name, address, id, votes } = std::mem::take(&mut self.node);
        // A node with no name goes by its first address, if that is a host's name.
        match address {
            Some((address, _)) if name.is_none() && address.parse::<std::net::IpAddr>().is_err() => {
                name = Some(address);
            }
            Some((_, span)) => reading.ignored.push(("corosync", span)),
            None => {}
        }
        let name = name.unwrap_or_default().into();
        reading.settings.nodes.push(ListedNode { origin: Origin::File, name, id, votes: votes.unwrap_or(1), span });
    }

    fn setting(&mut self, key: &str, value: Excerpt<'_>, line: Span, reading: &mut EnvironmentReading) {
        let key = format!("{}.{key}", self.path());
        let is_name = (1..=limits::NAME.most).contains(&value.text.len()) && !value.text.contains(char::is_whitespace);
        match (key.strip_prefix("nodelist.node."), value.text.parse().ok()) {
            (Some("name"), _) if is_name => self.node.name = Some(value.text.to_owned()),
            (Some("ring0_addr"), _) if is_name && self.node.address.is_none() => {
                self.node.address = Some((value.text.to_owned(), value.span));
            }
            (Some("nodeid"), id @ Some(_)) => self.node.id = id,
            (Some("quorum_votes"), votes @ Some(_)) => self.node.votes = votes,
            (Some("name" | "nodeid" | "quorum_votes"), _) => {
                reading.unread(line, "this setting cannot have such a value");
            }
            _ => reading.take(Origin::File, &key, value, line),
        }
    }
}
