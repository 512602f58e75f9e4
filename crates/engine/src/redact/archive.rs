//! An archive without its private values: its states and what is read beside them, and what was understood of its logs.

use std::cell::{Cell, RefCell};
use std::io;

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::archive::{Companion, Export, Fault, Progress, State, Unreadable, parallel_map};
use itertools::Itertools;
use pacemaker_logs::{Entry, Event};
use report::{ArchiveRedaction, Document, RedactOptions, Redaction, Refusal};

use super::judge::Judge;
use super::renaming::Renaming;
use super::{PackedCibs, Series, file};
use crate::archive::{Archive, refused};

impl Archive {
    /// A small archive that tells the same story. Only one state is unpacked at a time.
    pub fn redact(
        &self,
        options: &RedactOptions,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<ArchiveRedaction, Refusal> {
        let mut left_out = self.index.unreadable.clone();
        let states = self.readable_states(&mut left_out);
        let (companions, files) = self.readable_companions(states.last().copied(), &mut left_out);

        // A state is unpacked once for the survey and twice for its result, and as often again to choose new names.
        let total = states.len() as u64 * if options.rename { 6 } else { 3 };
        let (unpacked, progress) = (Cell::new(0), RefCell::new(progress));
        let unpack = |position: usize| {
            let (done, count) = (unpacked.replace(unpacked.get() + 1).min(total), states.len() as u64);
            progress.borrow_mut()(Progress::States { done: done * count / total, total: count });
            Document { name: states[position].member.clone(), text: states[position].text().unwrap_or_default() }
        };
        let mut series = Series::survey(files, PackedCibs { count: states.len(), unpack: &unpack }, options)?;
        let renaming =
            if options.rename { series.choose_renaming(&self.hosts_in_logs())? } else { Renaming::default() };

        let (mut export, mut written) = (Export::default(), Ok(()));
        let mut account = series.finish(&renaming, options, &mut |position, text| {
            let state = states[position];
            if written.is_ok() {
                written = export.add_state(state, renamed(state.node.as_deref(), &renaming).as_deref(), &text);
            }
        })?;
        let companions = companions.into_iter().zip(std::mem::take(&mut account.files));
        let (bytes, members) = written.and_then(|()| self.close(export, companions, &renaming)).map_err(|error| {
            refused(Diagnostic::error("cannot-redact", Span::NOWHERE, format!("the result cannot be packed: {error}")))
        })?;
        let losses = left_out.iter().map(|Unreadable { member, reason }| format!("{member} {reason}."));
        Ok(ArchiveRedaction {
            bytes,
            members,
            account: Redaction { caveats: losses.chain(account.caveats.clone()).collect(), ..account },
        })
    }

    fn readable_states(&self, left_out: &mut Vec<Unreadable>) -> Vec<&State> {
        let faults = parallel_map(&self.index.states, |state| state.sound_text().err());
        let mut states = Vec::new();
        for (state, fault) in self.index.states.iter().zip(faults) {
            match fault {
                Some(fault) => left_out.push(refusal_of(&state.member, fault)),
                None => states.push(state),
            }
        }
        states
    }

    fn readable_companions(
        &self,
        latest: Option<&State>,
        left_out: &mut Vec<Unreadable>,
    ) -> (Vec<&Companion>, Vec<Document>) {
        let mut readable = Vec::new();
        for companion in self.index.companions_of(latest) {
            let text = input::decode(companion.bytes.as_slice(), FileId::default());
            match text.and_then(|text| file::redact(&text, &mut Judge::new(&[])).map(|_| text)) {
                Ok(text) => readable.push((companion, Document { name: companion.member.clone(), text })),
                Err(fault) => left_out.push(refusal_of(&companion.member, fault)),
            }
        }
        readable.into_iter().unzip()
    }

    /// A log can name a node that no CIB does, or name it otherwise.
    fn hosts_in_logs(&self) -> Vec<&str> {
        self.logs.iter().flat_map(|log| &log.entries).flat_map(hosts_in).unique().collect()
    }

    /// Adds all but the states.
    fn close<'a>(
        &self,
        mut export: Export,
        companions: impl Iterator<Item = (&'a Companion, Document)>,
        renaming: &Renaming,
    ) -> io::Result<(Vec<u8>, Vec<String>)> {
        for (companion, file) in companions {
            export.add_companion(companion, renamed(companion.node.as_deref(), renaming).as_deref(), &file.text)?;
        }
        for (file, log) in self.index.logs.iter().zip(&self.logs).filter(|(_, log)| !log.is_empty()) {
            let text = log.rewritten(&|name| renaming.rename(name).into_owned());
            export.add_log(file, renamed(file.node.as_deref(), renaming).as_deref(), &text)?;
        }
        if let Some(release) = self.index.release.as_ref().and_then(|release| release.parse().ok()) {
            export.add_release(release)?;
        }
        if let Some(zone) = &self.index.zone {
            export.add_zone(zone)?;
        }
        export.finish()
    }
}

fn renamed(node: Option<&str>, renaming: &Renaming) -> Option<String> {
    node.map(|node| renaming.rename(node).into_owned())
}

fn refusal_of(member: &str, fault: Diagnostic) -> Unreadable {
    Unreadable { member: member.to_owned(), reason: Fault::Refused(fault.message) }
}

fn hosts_in(entry: &Entry) -> impl Iterator<Item = &str> {
    let subject = match &entry.event {
        Event::NodeLost(node) | Event::NodeJoined(node) | Event::FencingConfirmed(node) => Some(node),
        Event::FencingAsked(fencing) | Event::FencingEnded { fencing, .. } => Some(&fencing.target),
        Event::Operation { node, .. } => node.as_ref(),
        _ => None,
    };
    entry.host.iter().chain(subject).map(|host| host.as_str())
}
