//! A stack file with only the changed lines touched.

use input::Input;
use report::{Document, Locator, Options};

use crate::model::cluster::Cluster;
use crate::model::quantity::{cpu_number, memory_argument};
use crate::model::service::{Mode, Service, ServiceForm, Written};
use crate::model::settings::settings;
use crate::read;

/// The edit is kept only if reading the files again gives the changed services, which anchors can prevent.
pub(super) fn edited(
    altered: &[(&Service, &Service)],
    changed: &Cluster,
    options: &Options,
    locator: &Locator,
) -> Option<Document> {
    let file = altered.first()?.0.span.file;
    let position = file.0 as usize;
    let original = locator.text(position);
    let mut outline = YamlLines { lines: original.lines().map(str::to_owned).collect() };
    // From the bottom up, so that the lines above keep their numbers.
    for &(old, new) in altered.iter().rev() {
        if old.origin != ServiceForm::Stack || old.span.file != file {
            return None;
        }
        let line = original.get(..old.span.bytes().start)?.matches('\n').count();
        let pairs = deploy_settings(old, original).into_iter().zip(deploy_settings(new, original));
        for (_, (path, value)) in pairs.filter(|(old, new)| old != new) {
            outline.set(line, path, &value)?;
        }
    }
    let newline = if original.contains("\r\n") { "\r\n" } else { "\n" };
    let text = outline.lines.join(newline) + newline;

    let mut texts: Vec<&str> = locator.texts().collect();
    *texts.get_mut(position)? = &text;
    let Ok(Input::Swarm(sources, _)) = input::load(&texts) else { return None };
    let reread = read::read(&sources, options).ok()?.cluster;
    let is_faithful = reread.services.iter().map(settings).eq(changed.services.iter().map(settings));
    if is_faithful { Some(Document { name: locator.name(position).to_owned(), text }) } else { None }
}

/// Each setting that a what-if can change, with its path below the service and its lines of YAML.
fn deploy_settings(service: &Service, file: &str) -> [(&'static [&'static str], Vec<String>); 5] {
    let item = |written: &Written| {
        let source = if written.span.file == service.span.file { file.get(written.span.bytes()) } else { None };
        let text = source.map(str::to_owned).or_else(|| serde_json::to_string(&written.text.replace('$', "$$")).ok());
        format!("- {}", text.unwrap_or_default())
    };
    let constraints = match &service.constraints[..] {
        [] => vec!["[]".to_owned()],
        some => some.iter().map(item).collect(),
    };
    let replicas = match service.mode {
        Mode::Replicated { replicas } | Mode::ReplicatedJob { total_completions: replicas, .. } => replicas,
        Mode::Global | Mode::GlobalJob => None,
    };
    let reserved = service.reserved;
    [
        (&["deploy", "replicas"], Vec::from_iter(replicas.map(|count| count.to_string()))),
        (&["deploy", "placement", "constraints"], constraints),
        (&["deploy", "placement", "max_replicas_per_node"], vec![service.max_per_node.value.to_string()]),
        (
            &["deploy", "resources", "reservations", "cpus"],
            vec![format!("\"{}\"", cpu_number(reserved.nano_cpus.value))],
        ),
        (
            &["deploy", "resources", "reservations", "memory"],
            vec![format!("\"{}\"", memory_argument(reserved.memory.value))],
        ),
    ]
}

/// YAML in block style, as lines.
struct YamlLines {
    lines: Vec<String>,
}

impl YamlLines {
    /// Sets the value at a path below the key on line `parent`: one scalar, or the items of a list.
    fn set(&mut self, mut parent: usize, path: &[&str], value: &[String]) -> Option<()> {
        for key in path {
            let block = self.block(parent)?;
            let depth = block.clone().find_map(|line| self.indent(line)).unwrap_or(self.indent(parent)? + 2);
            let has_key = |&line: &usize| {
                self.indent(line) == Some(depth) && self.lines[line].trim_start().starts_with(&format!("{key}:"))
            };
            parent = block.clone().find(has_key).unwrap_or_else(|| {
                self.lines.insert(block.end, format!("{}{key}:", " ".repeat(depth)));
                block.end
            });
        }
        let (margin, key) = (" ".repeat(self.indent(parent)?), path.last()?);
        let lines = match value {
            [scalar] if !scalar.starts_with("- ") => vec![format!("{margin}{key}: {scalar}")],
            items => std::iter::once(format!("{margin}{key}:"))
                .chain(items.iter().map(|item| format!("{margin}  {item}")))
                .collect(),
        };
        self.lines.splice(parent..self.block(parent)?.end, lines);
        Some(())
    }

    /// `None` for blank lines and comments.
    fn indent(&self, line: usize) -> Option<usize> {
        let text = self.lines.get(line)?;
        let content = text.trim_start();
        if content.is_empty() || content.starts_with('#') { None } else { Some(text.len() - content.len()) }
    }

    /// The lines below a key that belong to it. A list's items may stand level with their key.
    fn block(&self, parent: usize) -> Option<std::ops::Range<usize>> {
        let depth = self.indent(parent)?;
        let belongs = |&line: &usize| {
            self.indent(line)
                .is_none_or(|own| own > depth || (own == depth && self.lines[line].trim_start().starts_with("- ")))
        };
        let last =
            (parent + 1..self.lines.len()).take_while(belongs).filter(|&line| self.indent(line).is_some()).last();
        Some(parent + 1..last.unwrap_or(parent) + 1)
    }
}
