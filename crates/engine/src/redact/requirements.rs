//! Requirements. They hold names, which stay, and values that are compared with a node's as a constraint's are.

use base::privacy::is_built_in_key;
use input::requirement::{Demand, Whereabouts};
use input::requirement_file::{Entry, read_loose};
use report::Scheduler;
use swarm::model::constraint::Label;

use super::judge::{COMMENTS, Judge, MASK, NODE_ATTRIBUTE, UNREAD_LINES, ValuePlace, ValueUse};
use super::remainder::says_something;

/// The file written anew, with each requirement on the line that it had.
pub(super) fn redact_file(text: &str, entries: &[Entry], scheduler: Scheduler, judge: &mut Judge) -> String {
    let start = |entry: &Entry| entry.as_ref().map_or_else(|error| error.span, |it| it.span).bytes().start;
    let (mut clean, mut rest, mut end) = (String::new(), entries.iter().peekable(), 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        match rest.next_if(|entry| start(entry) < end) {
            Some(Ok(requirement)) => clean += &written(&requirement.demand, scheduler, judge),
            // It is still taken for a mistyped requirement, and refused.
            Some(Err(_)) if judge.removes(UNREAD_LINES) => clean += &format!("{MASK} runs {MASK}"),
            Some(Err(error)) => clean += &text[error.span.bytes()],
            None if says_something(line) && judge.removes(COMMENTS) => clean += &format!("# {MASK}"),
            None if line.trim_start().starts_with('#') => clean += line.trim(),
            None => {}
        }
        clean.push('\n');
    }
    // Comments alone would no longer show what the file is.
    if input::requirement_file::is_requirements(&clean) { clean } else { format!("{clean}# {}\n", Demand::Quorum) }
}

/// Empty for a comment, and for a line that is no requirement.
pub(super) fn redact_line(line: &str, scheduler: Scheduler, judge: &mut Judge) -> String {
    match read_loose(line) {
        Ok(Some(requirement)) => written(&requirement.demand, scheduler, judge),
        _ => String::new(),
    }
}

fn written(demand: &Demand, scheduler: Scheduler, judge: &mut Judge) -> String {
    let Demand::On(subject, Whereabouts::Attribute { name, value }) = demand else { return demand.to_string() };
    let (place, label) = match scheduler {
        Scheduler::Swarm if is_built_in_key(name) => return format!("{subject} on {name}={value}"),
        Scheduler::Swarm => (ValuePlace::NodeLabel, Label::named(name).name),
        Scheduler::Pacemaker => (NODE_ATTRIBUTE, name.clone()),
    };
    judge.note_compared(place, &label, ValueUse::Equality, None);
    format!("{subject} on {name}={}", judge.value(place, &label, value).as_deref().unwrap_or(value))
}
