//! The lines about failed operations, fail counts and failed fencings.

use base::Text;
use pacemaker_cib::cib::{Execution, exit_code};
use pacemaker_cib::values::{parse_duration_ms, parse_score};

use super::{Section, StatusLine, StatusReader};
use crate::status::report::{FailureLine, NodeValue};

impl StatusReader {
    /// Reads `web_monitor_10000 on alder 'not running' (7): ...`, `web 10s-interval monitor on alder returned ...`,
    /// or the oldest layout, `web_monitor_10000 (node=alder, call=5, rc=7, status=complete): not running`.
    pub(super) fn failure(&mut self, line: &str) -> Option<StatusLine> {
        if self.section == Section::Failures && line.starts_with("last-rc-change") {
            return Some(StatusLine::Failure);
        }
        let (what, rest) = line.split_once(" (node=").or_else(|| line.split_once(" on "))?;
        // Around 1.1.10, a record that lacks its node is printed with C's word for nothing.
        let (node, outcome) = rest.split_once([' ', ',']).filter(|&(node, _)| node != "(null)")?;
        let outcome = outcome.trim_start();
        if !["'", "returned '", "could not be executed", "call="].iter().any(|opening| outcome.starts_with(opening)) {
            return None;
        }
        let (resource, action, interval_ms) = match what.split_whitespace().take(4).collect::<Vec<&str>>()[..] {
            [resource, "probe"] => (resource, "monitor", 0),
            [resource, action] => (resource, action, 0),
            [resource, interval, action] => (resource, action, readable_interval(interval)?),
            [key] => operation(key)?,
            _ => return None,
        };
        let (resource, node, action) = (resource.into(), node.into(), action.into());
        let said = outcome.split_once("status=").or_else(|| outcome.split_once("could not be executed ("));
        let execution = said.map_or(Execution::Done, |(_, status)| execution(status));
        let exit_code = if execution == Execution::NotInstalled { exit_code::NOT_INSTALLED } else { code_in(outcome) };
        self.report.failures.push(FailureLine {
            resource,
            node,
            action,
            interval_ms,
            execution,
            exit_code,
            exit_reason: input::status::exit_reason(line).and_then(|bytes| telling_reason(&line[bytes])),
            span: self.span,
        });
        Some(StatusLine::Failure)
    }

    /// Reads `reboot of alder failed: ...`. From 2.1.3 on, who tried it stands before `failed`.
    pub(super) fn failed_fencing(&mut self, line: &str) -> Option<StatusLine> {
        let rest = ["reboot of ", "turning off of ", "off of "].iter().find_map(|action| line.strip_prefix(action))?;
        let bytes = line.find(" failed")? + " failed".len();
        self.report.failed_fencings.push(rest.split(' ').next()?.into());
        Some(StatusLine::Opening { bytes })
    }

    /// Reads `web: migration-threshold=3 fail-count=1 last-failure=...`.
    pub(super) fn fail_count(&mut self, line: &str) -> Option<StatusLine> {
        let (resource, rest) = line.split_once(": ").filter(|(id, _)| !id.contains(' ') && !self.node.is_empty())?;
        let value = |name: &str| {
            let value = rest.split_whitespace().find_map(|word| word.strip_prefix(name))?;
            Some(NodeValue::new(&self.node, resource, value.trim_end_matches(':'), self.span))
        };
        let (threshold, count) = (value("migration-threshold="), value("fail-count="));
        let is_read = threshold.is_some() || count.is_some();
        self.report.thresholds.extend(threshold);
        self.report.fail_counts.as_mut()?.extend(count);
        is_read.then_some(StatusLine::State)
    }

    /// Reads `alder: 3`.
    pub(super) fn fail_count_of(&mut self, resource: &str, line: &str) -> Option<StatusLine> {
        let [node, count] = line.split_whitespace().take(3).collect::<Vec<&str>>()[..] else { return None };
        let count = NodeValue::new(node.strip_suffix(':')?, resource, parse_score(count).and(Some(count))?, self.span);
        self.report.fail_counts.get_or_insert_default().push(count);
        Some(StatusLine::State)
    }
}

/// Older releases print a word where the agent gave no exit reason.
pub(in crate::status) fn telling_reason(reason: &str) -> Option<Text> {
    (!matches!(reason, "" | "none")).then(|| reason.into())
}

/// The resource, the action and the interval in `web_monitor_10000`.
pub(in crate::status) fn operation(key: &str) -> Option<(&str, &str, u32)> {
    let (rest, interval) = key.rsplit_once('_')?;
    let migration = ["_migrate_to", "_migrate_from"].into_iter().find(|action| rest.ends_with(action));
    let (resource, action) = rest.split_at(migration.map_or(rest.rfind('_'), |end| Some(rest.len() - end.len()))?);
    Some((resource, &action[1..], interval.parse().ok()?))
}

/// Whether the agent could be run, from a text that begins with the words for that.
pub(in crate::status) fn execution(status: &str) -> Execution {
    const WORDS: [(&str, Execution); 5] = [
        ("timed out", Execution::TimedOut),
        ("not installed", Execution::NotInstalled),
        ("hard error", Execution::HardError),
        ("fatal error", Execution::FatalError),
        ("error", Execution::Error),
    ];
    let status = status.trim_start_matches('\'').to_ascii_lowercase();
    WORDS.iter().find(|(words, _)| status.starts_with(words)).map_or(Execution::Done, |&(_, execution)| execution)
}

/// Reads `1m30s-interval`.
fn readable_interval(text: &str) -> Option<u32> {
    let text = text.strip_suffix("-interval")?;
    let part = |part: &str| match part.strip_suffix('d') {
        Some(days) => days.parse::<i64>().ok()?.checked_mul(86_400_000),
        None => match part.split_once('.') {
            Some((seconds, thousandths)) => format!("{seconds}{}", thousandths.trim_end_matches('s')).parse().ok(),
            None => parse_duration_ms(part),
        },
    };
    let parts = if text.ends_with("ms") { vec![text] } else { text.split_inclusive(['d', 'h', 'm', 's']).collect() };
    parts.into_iter().try_fold(0_i64, |total, it| total.checked_add(part(it)?))?.try_into().ok()
}

/// The agent's exit code: its number where that is shown, and else by its meaning.
fn code_in(outcome: &str) -> u8 {
    const MEANINGS: [(&str, u8); 11] = [
        ("ok", exit_code::OK),
        ("invalid parameter", exit_code::INVALID_PARAMETER),
        ("unimplemented", exit_code::UNIMPLEMENTED),
        ("insufficient privileges", exit_code::NO_PERMISSION),
        ("not installed", exit_code::NOT_INSTALLED),
        ("not configured", exit_code::NOT_CONFIGURED),
        ("not running", exit_code::NOT_RUNNING),
        ("promoted (failed)", exit_code::FAILED_PROMOTED),
        ("failed in promoted role", exit_code::FAILED_PROMOTED),
        ("master (failed)", exit_code::FAILED_PROMOTED),
        ("promoted", exit_code::PROMOTED),
    ];
    let number = match outcome.strip_prefix('\'') {
        Some(rest) => rest.split_once("' ("),
        None => outcome.split_once(" rc=").filter(|_| outcome.starts_with("call=")),
    };
    let number = number.and_then(|(_, rest)| rest.split([')', ',']).next()?.parse().ok());
    let said = outcome.trim_start_matches("returned ").trim_start_matches('\'').to_ascii_lowercase();
    let meant = || MEANINGS.iter().find(|(meaning, _)| said.starts_with(meaning)).map(|&(_, code)| code);
    number.or_else(meant).unwrap_or(exit_code::ERROR)
}
