//! The values in docker commands, in lists of constraints, and in what docker prints for people.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::privacy::{Setting, is_public_field};
use base::shell::Dialect;
use base::span::Span;
use base::words::is_among;
use input::Source;
use input::docker::Verb;
use input::line::{DECLARATIONS, is_assignment, is_caption};
use input::shape::Shape;
use swarm::model::admission::is_image_reference;
use swarm::read::flags::is_switch;
use swarm::read::{lines, pretty, pretty_service};

use super::edits::Edits;
use super::judge::{Judge, MASK, UNREAD_LINES, ValuePlace};
use super::printed;
use super::variables::{Dollars, SwarmValues, references};
use super::words::{Word, commands, extent, is_redirection, redact_comment, written};

pub(super) fn redact_commands(text: &str, judge: &mut Judge, edits: &mut Edits) -> Result<(), Diagnostic> {
    for words in commands(text, Dialect::Docker, judge, edits)? {
        DockerCommand { text, values: SwarmValues { judge, dollars: Dollars::Expanded }, edits }.redact(&words);
    }
    Ok(())
}

/// What takes the place of the flags that a variable holds.
pub(super) fn redact_flags(text: &str, judge: &mut Judge) -> Option<String> {
    let mut edits = Edits::default();
    let Ok(commands) = commands(text, Dialect::Docker, judge, &mut edits) else { return Some(MASK.to_owned()) };
    for words in commands {
        DockerCommand { text, values: SwarmValues { judge, dollars: Dollars::Expanded }, edits: &mut edits }
            .arguments(&words);
    }
    (!edits.is_empty()).then(|| edits.apply(text))
}

struct DockerCommand<'a> {
    text: &'a str,
    values: SwarmValues<'a>,
    edits: &'a mut Edits,
}

impl DockerCommand<'_> {
    fn redact(&mut self, words: &[Word]) {
        let is_setting =
            |word: &&Word| is_assignment(&self.text[word.bytes.clone()]) || is_among(&word.text, DECLARATIONS);
        let (settings, words) = words.split_at(words.iter().take_while(is_setting).count());
        for word in settings {
            if let Some((name, value)) = word.text.split_once('=') {
                let new = self.values.variable(name, value);
                self.edits.offer(word.bytes.clone(), new.map(|new| format!("{name}={}", written(&new))));
            }
        }
        let Some((verb, arguments)) = Verb::find(words.iter().map(|word| word.text.as_str())) else {
            let is_shell_option =
                |word: &Word| word.text.starts_with(['-', '+']) || is_among(&word.text, &["set", "pipefail"]);
            let sets_options =
                words.first().is_none_or(|first| first.text == "set") && words.iter().all(is_shell_option);
            if !sets_options && self.values.judge.removes(UNREAD_LINES) {
                self.edits.replace(extent(words), MASK);
            }
            return;
        };
        for word in words[..arguments - 2].iter().filter(|word| !word.text.ends_with("docker") && word.text != "sudo") {
            let flag = word.text.split('=').next().filter(|flag| flag.starts_with('-'));
            if flag != Some(&word.text) && self.values.judge.removes("arguments") {
                self.edits.replace(word.bytes.clone(), flag.map_or(MASK.to_owned(), |flag| format!("{flag}={MASK}")));
            }
        }
        let rest = &words[arguments..];
        let length = rest.iter().position(|word| is_redirection(self.text, word)).unwrap_or(rest.len());
        if length < rest.len() && self.values.judge.removes("arguments") {
            self.edits.replace(extent(&rest[length..]), format!("> {MASK}"));
        }
        if verb == Verb::CreateService {
            return self.arguments(&rest[..length]);
        }
        // The other commands take names among their flags.
        let mut rest = &rest[..length];
        while let [name, more @ ..] = self.flags(rest) {
            self.edits.offer(name.bytes.clone(), self.values.public(&name.text).map(|new| written(&new)));
            rest = more;
        }
    }

    /// The flags, the image, and what the container runs.
    fn arguments(&mut self, words: &[Word]) {
        let [image, arguments @ ..] = self.flags(words) else { return };
        self.replace(image, |values, text| {
            if text.contains('$') || is_image_reference(text) {
                values.public(text)
            } else {
                values.value(ValuePlace::Field, "image", text)
            }
        });
        // A flag that comes too late is worth a warning.
        for word in
            arguments.iter().filter(|word| !is_among(&word.text, &["--constraint", "--placement-pref", "--replicas"]))
        {
            self.replace(word, |values, text| values.value(ValuePlace::Field, "command", text));
        }
    }

    /// Replaces the values of the flags that the words begin with, and gives the rest.
    fn flags<'w>(&mut self, mut words: &'w [Word]) -> &'w [Word] {
        while let [word, rest @ ..] = words {
            if word.text == "--" {
                return rest;
            } else if self.holds_flags(word) {
                self.values.public(&word.text);
            } else if !word.text.starts_with('-') {
                break;
            }
            words = rest;
            match split_flag(&word.text) {
                Some((flag, Some(value))) => {
                    let opening = &word.text[..word.text.len() - value.len()];
                    self.replace(word, |values, _| {
                        flag_value(values, flag, value).map(|new| format!("{opening}{new}"))
                    });
                }
                Some((flag, None)) if !rest.is_empty() => {
                    self.replace(&rest[0], |values, text| flag_value(values, flag, text));
                    words = &rest[1..];
                }
                _ => {}
            }
        }
        words
    }

    fn holds_flags(&self, word: &Word) -> bool {
        let values = |name| self.values.judge.values_of(ValuePlace::Variable, name);
        word.text.starts_with('$')
            && references(&word.text).flat_map(values).any(|value| value.is_empty() || value.starts_with('-'))
    }

    fn replace(&mut self, word: &Word, with: impl FnOnce(&mut SwarmValues<'_>, &str) -> Option<String>) {
        let new = with(&mut self.values, &word.text);
        self.edits.offer(word.bytes.clone(), new.map(|new| written(&new)));
    }
}

/// The flag in a word, with its value if that is attached. Nothing if it takes none.
fn split_flag(word: &str) -> Option<(&str, Option<&str>)> {
    if let Some(long) = word.strip_prefix("--") {
        let (flag, value) = long.split_once('=').map_or((long, None), |(flag, value)| (flag, Some(value)));
        return (!is_switch(flag)).then_some((flag, value));
    }
    let letters = word.strip_prefix('-')?.trim_start_matches(['d', 'f', 'i', 'q', 't']);
    let (flag, rest) = letters.split_at_checked(1).filter(|(flag, _)| *flag != "=")?;
    Some((flag, (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest))))
}

fn flag_value(values: &mut SwarmValues<'_>, flag: &str, text: &str) -> Option<String> {
    const READ: &[&str] = &[
        "p", "publish", "network", "secret", "config", "replicas-max-per-node", "generic-resource", "log-driver", "c",
        "compose-file", "resolve-image", "mount-rm",
    ];
    const FAMILIES: [&str; 6] = ["reserve-", "limit-", "restart-", "update-", "rollback-", "health-"];
    let base = flag.trim_end_matches("-add").trim_end_matches("-rm");
    match base {
        "label" if flag == "label-add" => values.pair(ValuePlace::NodeLabel, text),
        // Docker takes `NAME=value` here too.
        "env" | "label" | "container-label" if flag.ends_with("-rm") && !text.contains('=') => values.public(text),
        _ if is_among(flag, READ) || is_among(base, READ) => values.public(text),
        "e" | "env" => values.pair(ValuePlace::Environment, text),
        "l" | "label" | "container-label" => values.pair(ValuePlace::Setting(Setting::Label), text),
        "log-opt" | "sysctl" => values.pair(ValuePlace::Field, text),
        "constraint" => values.constraint(text),
        "placement-pref" => {
            values.constraint(text.strip_prefix("spread=").unwrap_or(text)).filter(|_| !text.starts_with("spread="))
        }
        "mount" => mount(values, text),
        "image" => values.image(text),
        "health-cmd" => values.value(ValuePlace::Field, flag, text),
        _ if is_public_field(base) || FAMILIES.iter().any(|family| flag.starts_with(family)) => values.public(text),
        _ => values.value(ValuePlace::Field, flag, text),
    }
}

/// A list of `key=value` with commas, in which a field may stand in double quotes.
fn mount(values: &mut SwarmValues<'_>, text: &str) -> Option<String> {
    let mut is_quoted = false;
    let fields = text.split(|c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    });
    let field = |field: &str| {
        let (key, value) = field.trim_matches('"').split_once('=').unwrap_or(("", field));
        let new = match key {
            "source" | "src" => values.source(value),
            "volume-opt" | "volume-label" if !value.starts_with("type=") => values.pair(ValuePlace::Field, value),
            "" if is_among(value, &["ro", "readonly", "volume-nocopy"]) || value.starts_with('$') => {
                values.public(value)
            }
            "type" | "target" | "dst" | "destination" | "ro" | "readonly" | "volume-driver" | "volume-opt"
            | "volume-nocopy" => values.public(value),
            // Such as the rest of a driver's option, where the quotes around it were forgotten.
            _ => values.value(ValuePlace::Field, if key.is_empty() { "words" } else { key }, value),
        };
        new.map_or(field.to_owned(), |new| if key.is_empty() { new } else { format!("{key}={new}") })
    };
    Some(fields.map(field).collect::<Vec<String>>().join(",")).filter(|new| new != text)
}

/// One constraint a line, perhaps in quotes, as an item of a list or after `--constraint`.
pub(super) fn redact_constraints(source: &Source, judge: &mut Judge, edits: &mut Edits) {
    for (line, span) in lines(source) {
        let Range { start, end } = span.bytes();
        let comment = if line.starts_with('#') { 0 } else { line.find(" #").map_or(line.len(), |at| at + 1) };
        redact_comment(&source.text, start + comment..end, judge, edits);
        let rest = line[..comment].trim_start_matches("--constraint").trim_start_matches(['-', '=', ' ', '"', '\'']);
        let (from, constraint) = (start + comment - rest.len(), rest.trim_end_matches([' ', '\\', ',', '"', '\'']));
        if Shape::begun_by(line) == Some(Shape::Constraints) {
            let new = SwarmValues { judge, dollars: Dollars::Literal }.constraint(constraint);
            edits.offer(from..from + constraint.len(), new);
        } else if comment > 0 && judge.removes(UNREAD_LINES) {
            edits.replace(start..end, MASK);
        }
    }
}

/// In a table, only the errors of tasks are free text.
pub(super) fn redact_table(source: &Source, judge: &mut Judge, edits: &mut Edits) {
    const STATES: &[&str] = &[
        "STATUS", "STATE", "REPLICAS", "Active", "Pause", "Drain", "Running", "Ready", "Shutdown", "Accepted",
        "Complete", "Remove", "Pending", "New", "Allocated", "Assigned", "Preparing", "Starting", "Failed", "Rejected",
        "Orphaned", "replicated", "global",
    ];
    for (row, span) in lines(source) {
        let (cells, rest) = row.split_once('"').unwrap_or((row, ""));
        let error = rest.rsplit_once('"').map_or(rest, |(error, _)| error);
        if !cells.split_whitespace().any(|cell| STATES.iter().any(|state| state.eq_ignore_ascii_case(cell))) {
            edits.offer(span.bytes(), judge.removes(UNREAD_LINES).then(|| MASK.to_owned()));
        } else if let Some(new) = (SwarmValues { judge, dollars: Dollars::Literal }).error(error) {
            let start = span.bytes().end - rest.len();
            edits.replace(start..start + error.len(), new);
        }
    }
}

/// What `docker node inspect --pretty` and `docker service inspect --pretty` print.
pub(super) fn redact_pretty(source: &Source, judge: &mut Judge, edits: &mut Edits) {
    for block in pretty::blocks(source) {
        if pretty_service::is_service(&block) {
            printed::redact_service(&block, judge, edits);
        } else {
            redact_node(&block, judge, edits);
        }
    }
}

fn redact_node(block: &[(&str, Span)], judge: &mut Judge, edits: &mut Edits) {
    const READ: [&str; 8] =
        ["Joined at", "Address", "Raft Status", "Operating System", "Log", "Network", "Volume", "Authorization"];
    for &(line, span) in block {
        let (value, new) = match (line.strip_prefix("- "), line.split_once(':')) {
            (Some(label), _) => {
                let (name, value) = label.split_once('=').unwrap_or((label, ""));
                (value.trim_start(), judge.value(ValuePlace::NodeLabel, name.trim_end(), value.trim_start()))
            }
            (None, Some((heading, value))) if is_caption(line) && !heading.contains('=') => {
                let is_public = READ.contains(&heading) || is_public_field(&heading.replace(' ', ""));
                let value = if is_public { "" } else { value.trim_start() };
                (value, judge.value(ValuePlace::Field, heading, value))
            }
            _ if line.starts_with("-----") => continue,
            _ => (line, judge.removes(UNREAD_LINES).then(|| MASK.to_owned())),
        };
        edits.offer(span.bytes().end - value.len()..span.bytes().end, new);
    }
}
