//! The variables of Ansible's `ha_cluster` system role, as the configuration that the role would push.

mod constraints;
mod jinja;
mod quorum;
mod reader;
mod refusals;
mod resources;
mod scope;

use std::collections::BTreeMap;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use input::element::Element;
use input::outline::Extent;
use input::value::{DataKind, Value};
use input::{PacemakerInput, Source, yaml};
use itertools::Itertools;
use pacemaker_cib::environment::Settings;

use self::reader::RoleReader;
use self::scope::Scope;

/// What the role makes of one set of variables.
#[derive(Debug)]
pub struct RoleReading {
    /// A `<cib>` with a configuration and no status.
    pub root: Element,
    /// The role replaces the whole configuration, so only nodes can be missing.
    pub extent: Extent,
    pub environment: Settings,
    pub diagnostics: Vec<Diagnostic>,
    /// The variables that have no value in the files.
    pub variables: Vec<Text>,
    /// Each Jinja template, with the place of a value that it uses or the name of one that was given.
    pub inputs: Vec<(Span, TemplateInput)>,
    /// The values that shape the configuration and appear nowhere in it, and the references that only lead to others.
    pub structure: Vec<Span>,
}

#[derive(Clone, Debug)]
pub enum TemplateInput {
    Written(Span),
    Given(Text),
}

/// One reading for each file that lists resources, or one in all. The other files lend their variables to each.
pub fn read_roles(sources: &[Source], given: &BTreeMap<String, String>) -> Result<Vec<RoleReading>, Diagnostic> {
    let read = |source| yaml::read(source).map_err(|error| Diagnostic { code: yaml_code(error.code), ..error });
    let mut documents: Vec<Value> = sources.iter().map(read).collect::<Result<_, _>>()?;
    for (document, source) in documents.iter_mut().zip(sources) {
        end_at_quotes(document, &source.text);
    }
    let scopes: Vec<Scope<'_>> = documents.iter().map(Scope::of).collect::<Result<_, _>>()?;
    let (own, shared): (Vec<&Scope<'_>>, Vec<&Scope<'_>>) = scopes.iter().partition(|scope| scope.lists_resources());
    let clusters: Vec<Scope<'_>> = match own.len() {
        _ if scopes.is_empty() => Vec::new(),
        0 | 1 => vec![Scope::merge(scopes.iter())],
        _ => own.iter().map(|&own| Scope::merge(shared.iter().copied().chain([own]))).collect(),
    };
    clusters.iter().map(|scope| RoleReader::new(scope, given).read()).collect()
}

/// The variables that the user is asked for.
pub fn role_variables(input: &PacemakerInput) -> Vec<Text> {
    let readings = read_roles(&input.roles, &input.variables).unwrap_or_default();
    readings.into_iter().flat_map(|reading| reading.variables).unique().collect()
}

/// The parser's place of a quoted text runs on over the blanks and the comment after it.
fn end_at_quotes(value: &mut Value, source: &str) {
    match &mut value.kind {
        DataKind::List(items) => items.iter_mut().for_each(|item| end_at_quotes(item, source)),
        DataKind::Map(entries) => entries.iter_mut().for_each(|entry| end_at_quotes(&mut entry.value, source)),
        DataKind::Text(text) => {
            let quotes = ['"', '\''];
            let inside = source.get(value.span.bytes()).and_then(|written| written.strip_prefix(quotes));
            if inside.and_then(|inside| inside.strip_prefix(text.as_str())).is_some_and(|rest| rest.starts_with(quotes))
            {
                let start = value.span.bytes().start;
                value.span = Span::new(value.span.file, start..start + text.len() + 2);
            }
        }
        _ => {}
    }
}

fn yaml_code(code: &'static str) -> &'static str {
    if code == base::limits::CODE { code } else { "bad-yaml" }
}
