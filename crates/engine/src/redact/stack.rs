//! The secrets in stack files and in what `docker inspect` prints.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::FileId;
use base::words::is_among;
use input::Source;
use input::shape::Shape;
use input::split::{Parts, Stretch};
use rustc_hash::FxHashSet;
use swarm::read::value::{Kind, Value};
use swarm::read::{json, yaml};

use super::commands::without_argument;
use super::edits::Edits;
use super::secrets::{ARGUMENT, PLACEHOLDER, Secrets, is_in_name, is_variable_name};

pub(super) fn is_document(stretch: &Stretch) -> bool {
    matches!(stretch.shape, Shape::Json | Shape::Yaml)
}

pub(super) fn remove_secrets(
    file: FileId,
    text: &str,
    parts: &Parts,
    secrets: &mut Secrets,
    edits: &mut Edits,
) -> Result<(), Diagnostic> {
    each_document(file, text, parts, &mut |document, text| {
        let mut scrubber = Scrubber { text, secrets, edits, seen: FxHashSet::default() };
        // An anchor comes before the alias that shows it to be an environment or a command, so those go first.
        walk(document, "", Context::Other, &mut |value, name, context| scrubber.remove_whole(value, name, context));
        walk(document, "", Context::Other, &mut |value, name, context| scrubber.remove_marked(value, name, context));
    })?;
    let stacks = parts.stretches.iter().filter(|stretch| stretch.shape == Shape::Yaml);
    stacks.for_each(|stack| remove_disabled(text, stack, secrets, edits));
    Ok(())
}

/// Removes the secrets that turn up again in labels, options and messages.
pub(super) fn remove_echoes(
    file: FileId,
    text: &str,
    parts: &Parts,
    secrets: &mut Secrets,
    edits: &mut Edits,
) -> Result<(), Diagnostic> {
    each_document(file, text, parts, &mut |document, text| {
        let mut scrubber = Scrubber { text, secrets, edits, seen: FxHashSet::default() };
        // Likewise, an alias may show that an extension holds a setting.
        walk(document, "", Context::Other, &mut |value, name, context| scrubber.spare_setting(value, name, context));
        walk(document, "", Context::Other, &mut |value, _, _| scrubber.remove_echoes(value));
    })
}

/// Removes the variables, labels and commands that are commented out, as in `# - SMTP_LOGIN=...`.
fn remove_disabled(text: &str, stack: &Stretch, secrets: &mut Secrets, edits: &mut Edits) {
    let mut end = stack.bytes.start;
    // The column of a command's key, while the lines under it last.
    let mut command = None;
    for line in text[stack.bytes.clone()].split_inclusive('\n') {
        end += line.len();
        let setting = line.trim_start_matches(|c: char| c.is_whitespace() || "#->\"'".contains(c));
        let column = line.len() - setting.len();
        let is_comment = line[..column].contains('#');
        command = command.filter(|&key| is_comment && column > key);
        let (name, mut value) = setting.split_once([':', '=']).unwrap_or_default();
        let is_assignment = setting[name.len()..].starts_with('=');
        let bare = value.trim().trim_matches(['"', '\'']);
        let goes = if command.is_some() || (is_comment && is_among(name, "command entrypoint test")) {
            value = if command.is_some() { setting } else { value };
            command = command.or(Some(column));
            secrets.learn_from(value);
            (!matches!(value.trim(), "" | PLACEHOLDER)).then(|| secrets.count(ARGUMENT)).is_some()
        } else if is_variable_name(name) {
            is_comment && (name.contains('_') || is_assignment) && secrets.claim_variable(name, bare)
        } else {
            // A label's value of one word is found like any other in a comment.
            is_comment && name.contains('.') && !name.contains(' ') && bare.contains(' ') && secrets.claim(name, bare)
        };
        if goes {
            let from = end - value.trim_start().len();
            edits.replace(from..from + value.trim().len(), PLACEHOLDER);
        }
    }
}

/// Gives each document with its text, in which the margins of a mail or a terminal are blank.
fn each_document(
    file: FileId,
    text: &str,
    parts: &Parts,
    take: &mut dyn FnMut(&Value, &str),
) -> Result<(), Diagnostic> {
    let mut traced = 0;
    for stretch in parts.stretches.iter().filter(|stretch| is_document(stretch)) {
        let Some(mut source) = Source::of(text, file, &mut std::iter::once(stretch)) else { continue };
        loop {
            traced += source.text.len();
            limits::INPUT_BYTES.check(traced / 2, stretch.span(file))?;
            if stretch.shape == Shape::Json {
                json::read_each(&source, |value| {
                    take(&value, &source.text);
                    Ok(())
                })?;
                break;
            }
            take(&yaml::read(&source)?, &source.text);
            // Docker reads only the first document, but any may hold a secret.
            let Some(next) = source.text.find("\n---") else { break };
            let blanked = next + "\n---".len();
            source.text.replace_range(..blanked, &" ".repeat(blanked));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Environment,
    /// What a container runs. Placement never reads it, and each program has its own way to take a password.
    Command,
    /// Constraints and preferences, which must stay as they are.
    Placement,
    /// Labels and the options of drivers, whose keys are the user's own.
    Labels,
    /// Under a key that begins with `x-`.
    Extension,
    /// The map of services, whose keys are their names.
    Services,
    Other,
}

impl Context {
    fn under(self, key: &str, value: &Value) -> Context {
        let key = key.to_ascii_lowercase();
        let is_map = matches!(value.kind, Kind::Map(_));
        match (self, key.as_str()) {
            (Context::Environment | Context::Placement | Context::Labels, _) => self,
            (Context::Services, _) => Context::Other,
            (_, "services") => Context::Services,
            (_, "constraints" | "preferences") => Context::Placement,
            (_, "labels" | "options" | "driver_opts") => Context::Labels,
            (_, "command" | "entrypoint" | "test" | "args") if !is_map => Context::Command,
            (_, "environment" | "env" | "args") if value.as_text().is_none() => Context::Environment,
            _ if key.starts_with("x-") && key.contains("env") && value.as_text().is_none() => Context::Environment,
            _ if key.starts_with("x-") => Context::Extension,
            _ => self,
        }
    }
}

/// Visits each scalar with its name: its key, or in a list the long flag before it, or nothing.
fn walk(value: &Value, name: &str, context: Context, visit: &mut dyn FnMut(&Value, &str, Context)) {
    match &value.kind {
        Kind::Map(entries) => {
            for entry in entries {
                walk(&entry.value, &entry.key.text, context.under(&entry.key.text, &entry.value), visit);
            }
        }
        Kind::List(items) => {
            let mut flag = None;
            for item in items {
                walk(item, flag.unwrap_or_default(), context, visit);
                flag = item.as_text().and_then(|word| word.strip_prefix("--")).filter(|it| !it.contains(['=', ' ']));
            }
        }
        Kind::Null => {}
        _ => visit(value, name, context),
    }
}

struct Scrubber<'a> {
    text: &'a str,
    secrets: &'a mut Secrets,
    edits: &'a mut Edits,
    /// The values that are dealt with, since an alias brings the same one again.
    seen: FxHashSet<u32>,
}

impl<'a> Scrubber<'a> {
    /// What a scalar says, unless it is dealt with.
    fn fresh<'v>(&self, value: &'v Value) -> Option<&'v str>
    where
        'a: 'v,
    {
        value.as_text().or(self.text.get(value.span.bytes())).filter(|_| !self.seen.contains(&value.span.start))
    }

    /// Removes a variable's value or a command's argument, whatever it looks like.
    fn remove_whole(&mut self, value: &Value, name: &str, context: Context) {
        let Some(text) = self.fresh(value) else { return };
        let clean = match context {
            Context::Environment if name.is_empty() => match text.split_once('=') {
                Some((name, text)) if self.secrets.claim_variable(name, text) => format!("{name}={PLACEHOLDER}"),
                _ => return,
            },
            Context::Environment if self.secrets.claim_variable(name, text) => PLACEHOLDER.to_owned(),
            Context::Command => {
                let Some(clean) = without_argument(text) else { return };
                if !self.secrets.claim(name, text) {
                    self.secrets.count(ARGUMENT);
                }
                clean
            }
            _ => return,
        };
        self.secrets.learn_from(text);
        self.replace(value, &clean);
    }

    /// Removes what a name or a notation marks as a secret.
    fn remove_marked(&mut self, value: &Value, name: &str, context: Context) {
        let Some(text) = self.fresh(value).filter(|_| context != Context::Placement) else { return };
        let assignment = text.split_once('=').filter(|(name, text)| {
            self.secrets.is_named(name) && !name.contains([' ', '/', ';', '$']) && !text.starts_with('=')
        });
        if self.secrets.claim(name, text) {
            self.replace(value, PLACEHOLDER);
        } else if let Some((name, _)) = assignment.filter(|(name, text)| self.secrets.claim(name, text)) {
            self.replace(value, &format!("{name}={PLACEHOLDER}"));
        } else if let Cow::Owned(clean) = self.secrets.without_inline(text) {
            self.replace(value, &clean);
        }
    }

    /// A name or a quantity stays even if a password is the same, as with the image `postgres`.
    fn spare_setting(&mut self, value: &Value, name: &str, context: Context) {
        let Some(text) = self.fresh(value) else { return };
        let is_word = !text.contains("://") && text.chars().all(|c| is_in_name(c) || ":/@${}".contains(c));
        let is_setting = match context {
            Context::Placement => true,
            Context::Labels => name == "com.docker.stack.namespace" || self.secrets.is_needed(name),
            Context::Services | Context::Other => is_word || text.starts_with("node.") || text.starts_with("engine."),
            Context::Environment | Context::Command => true,
            Context::Extension => false,
        };
        if is_setting {
            self.seen.insert(value.span.start);
            self.secrets.note_echo_in_setting(text);
        }
    }

    fn remove_echoes(&mut self, value: &Value) {
        if let Some(clean) = self.fresh(value).and_then(|text| self.secrets.without_echoes(text)) {
            self.replace(value, &clean);
        }
    }

    /// A JSON string is a YAML scalar too. Only the lines of a block scalar, which follow their `|`, take no quotes.
    fn replace(&mut self, value: &Value, with: &str) {
        self.seen.insert(value.span.start);
        let bytes = value.span.bytes();
        let written = self.text[bytes.clone()].trim_end();
        let before = self.text[..bytes.start].trim_end();
        let header = before.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
        let is_block = header.ends_with(['|', '>']) && self.text[before.len()..bytes.start].contains('\n');
        let new =
            if is_block { with.trim_end().replace('\n', " ") } else { serde_json::to_string(with).unwrap_or_default() };
        self.edits.replace(bytes.start..bytes.start + written.len(), new);
    }
}
