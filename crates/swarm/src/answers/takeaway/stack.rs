//! Stack files with only the changed lines touched.

use input::Input;
use itertools::Itertools;
use report::{Document, Locator, Options, Settings, UpdateOrder};

use crate::model::cluster::Cluster;
use crate::model::quantity::{cpu_number, memory_argument};
use crate::model::service::{Mode, Service, ServiceForm, Written};
use crate::model::settings::settings;
use crate::read;
use crate::schedule::manager::manage;

/// All of a service that a what-if can change and a file can hold.
pub(super) fn editable(service: &Service) -> (Settings, UpdateOrder) {
    (settings(service), service.update.unwrap_or_default().order)
}

/// The edit is kept only if reading the files again gives the changed services, which anchors can prevent.
pub(super) fn edited(
    altered: &[(&Service, &Service)],
    changed: &Cluster,
    options: &Options,
    locator: &Locator,
) -> Option<Vec<Document>> {
    let mut texts: Vec<&str> = locator.texts().collect();
    let files = altered.iter().map(|(old, _)| old.span.file.0 as usize).unique();
    let edits = files.map(|file| Some((file, edit(texts.get(file)?, file, altered)?))).collect::<Option<Vec<_>>>()?;
    for (file, text) in &edits {
        texts[*file] = text;
    }
    let Ok(Input::Swarm(sources, _)) = input::load(&texts) else { return None };
    let names: Vec<&str> = (0..texts.len()).map(|file| locator.name(file)).collect();
    let reading = read::read(&sources, &names, options).ok()?;
    let reread = manage(&reading.cluster, &reading.script, &[]).ok()?.cluster;
    let is_faithful = reread.services.iter().map(editable).eq(changed.services.iter().map(editable));
    let document = |(file, text)| Document { name: locator.name(file).to_owned(), text };
    is_faithful.then(|| edits.into_iter().map(document).collect())
}

fn edit(original: &str, file: usize, altered: &[(&Service, &Service)]) -> Option<String> {
    let mut outline = YamlLines { lines: original.lines().map(str::to_owned).collect() };
    let own = altered.iter().filter(|(old, _)| old.span.file.0 as usize == file);
    // From the bottom up, so that the lines above keep their numbers.
    for &(old, new) in own.sorted_by_key(|(old, _)| old.span).rev() {
        if old.origin != ServiceForm::Stack {
            return None;
        }
        let line = original.get(..old.span.bytes().start)?.matches('\n').count();
        let pairs = deploy_settings(old, original).into_iter().zip(deploy_settings(new, original));
        for (_, (path, value)) in pairs.filter(|(old, new)| old != new) {
            outline.set(line, path, &value)?;
        }
    }
    let newline = if original.contains("\r\n") { "\r\n" } else { "\n" };
    Some(outline.lines.join(newline) + newline)
}

/// Each setting that a what-if can change, with its path below the service and its lines of YAML.
fn deploy_settings(service: &Service, file: &str) -> [(&'static [&'static str], Vec<String>); 6] {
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
        (&["deploy", "update_config", "order"], vec![service.update.unwrap_or_default().order.name().to_owned()]),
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
