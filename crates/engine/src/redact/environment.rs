//! The values in corosync.conf, in reports on quorum and in SBD's settings. Their reader says which it needs.

use base::diagnostic::Diagnostic;
use input::Source;
use pacemaker_forms::read_environment;

use super::edits::Edits;
use super::judge::{Judge, MASK, UNREAD_LINES};
use super::words::redact_comment;

pub(super) fn redact(source: &Source, judge: &mut Judge, edits: &mut Edits) -> Result<(), Diagnostic> {
    let reading = read_environment(source)?;
    for comment in reading.comments {
        redact_comment(&source.text, comment.bytes(), judge, edits);
    }
    let unread = reading.diagnostics.iter().map(|finding| (UNREAD_LINES, finding.span));
    for (name, span) in unread.chain(reading.ignored) {
        edits.offer(span.bytes(), judge.removes(name).then(|| MASK.to_owned()));
    }
    Ok(())
}
