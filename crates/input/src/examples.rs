//! A guide shows many blocks of YAML, and several versions of one thing. This tells which of them describe its cluster.

use base::diagnostic::Diagnostic;
use base::span::FileId;
use rustc_hash::FxHashMap;

use crate::margin::Lines;
use crate::shape::Shape;
use crate::split::Stretch;
use crate::value::DataKind;
use crate::{Source, role, yaml};

/// Each is read as a text of its own, as long as the file up to there.
const MOST_BLOCKS: usize = 200;

/// The sources for Ansible's role in a file, and warnings of the blocks that are left out.
pub(crate) fn role_sources(text: &str, file: FileId, stretches: &[Stretch]) -> (Vec<Source>, Vec<Diagnostic>) {
    let blocks: Vec<&Stretch> = stretches.iter().filter(|stretch| stretch.shape == Shape::Role).collect();
    let whole = Vec::from_iter(Source::of(text, file, &mut blocks.iter().copied()));
    let is_guide = (2..=MOST_BLOCKS).contains(&blocks.len()) && (text.contains("```") || text.contains("\n----"));
    if !is_guide {
        return (whole, Vec::new());
    }
    let (mut lenders, mut examples, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for block in blocks {
        let Some(source) = Source::of(text, file, &mut std::iter::once(block)) else { continue };
        let is_the_roles = role::is_mentioned_in(&source.text);
        let lists_resources = source.text.contains("ha_cluster_resource_primitives:");
        match yaml::read(&source).map(|document| matches!(document.kind, DataKind::List(_))) {
            Ok(is_playbook) if lists_resources || (is_playbook && is_the_roles) => {
                examples.push((lists_resources, block, source));
            }
            Ok(false) => lenders.push(source),
            _ if is_the_roles => left_out.push((block, "this is not valid YAML by itself, and is not read")),
            _ => {}
        }
    }
    // The last is the fullest as a rule, if it lists resources at all.
    examples.sort_by_key(|(lists_resources, ..)| *lists_resources);
    let chosen = examples.pop().map(|(.., source)| source);
    if chosen.is_none() && !lenders.iter().any(|source| role::is_mentioned_in(&source.text)) {
        return (whole, Vec::new());
    }
    // A play that only runs the role adds nothing to the variables that another block gives it.
    let others = examples.into_iter().filter(|(.., source)| source.text.contains("ha_cluster_"));
    left_out.extend(others.map(|(_, block, _)| (block, "this is one of several examples, and another is read")));
    let warning = |(block, message): (&Stretch, &str)| {
        Diagnostic::unread("unread-part", block.span(file), message).with_remedy("Give one example by itself.")
    };
    (lenders.into_iter().chain(chosen).collect(), left_out.into_iter().map(warning).collect())
}

/// Whether a resource or a node of crmsh is defined in one stretch, and again in a later one.
pub(crate) fn restates(text: &str, stretches: &[Stretch]) -> bool {
    let (lines, mut first) = (Lines::new(text), FxHashMap::default());
    stretches.iter().filter(|stretch| stretch.shape == Shape::Crmsh).any(|stretch| {
        stretch.lines(lines).any(|line| {
            let mut words = line.words().split_whitespace();
            let (Some("primitive" | "group" | "clone" | "ms" | "node"), Some(id)) = (words.next(), words.next()) else {
                return false;
            };
            *first.entry(id).or_insert(stretch.bytes.start) < stretch.bytes.start
        })
    })
}
