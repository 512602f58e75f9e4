//! Takes every private value out of the input, and on request the names of hosts, without changing any answer.
//!
//! [`base::privacy`] says what may stay. The text is edited in place, so its layout and wrappings stay too. The result
//! is then scheduled beside the original: a renaming that changes an answer is given up for the next, and if none is
//! left the user is told. Only one CIB is held as a tree at a time, however long the series.

mod addresses;
mod archive;
mod cib;
mod digests;
mod docker;
mod documents;
mod edits;
mod environment;
mod file;
mod homonyms;
mod hosts;
mod judge;
mod printed;
mod remainder;
mod renaming;
mod requirements;
mod role;
mod scripts;
mod setup;
mod statements;
mod status;
mod variables;
mod words;

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::requirement_file;
use input::split::{Parts, split};
use itertools::Itertools;
use report::{Document, File, Locator, Options, RedactOptions, Redaction, Refusal, Scheduler, Setup};

use self::hosts::Hosts;
use self::judge::Judge;
use self::renaming::Renaming;
use crate::Session;
use crate::session::refusal;

/// The files without their private values. With the setup that comes back, they give the same answers as before.
pub fn redact(files: impl Into<Vec<File>>, options: &RedactOptions) -> Result<Redaction, Refusal> {
    let decode = |File { name, bytes }| {
        let text = input::decode(bytes, FileId::default()).map_err(|error| refused(&name, "", &error))?;
        Ok(Document { name, text })
    };
    let files = files.into().into_iter().map(decode).collect::<Result<_, Refusal>>()?;
    let mut series = Series::survey(files, PackedCibs { count: 0, unpack: &|_| Document::default() }, options)?;
    let renaming = if options.rename { series.choose_renaming(&[])? } else { Renaming::default() };
    series.finish(&renaming, options, &mut |_, _| ())
}

/// Some decoded files, with the parts found in each.
struct Texts<'a> {
    texts: Vec<&'a str>,
    parts: Vec<Parts>,
}

impl<'a> Texts<'a> {
    fn new(texts: &'a [String]) -> Option<Texts<'a>> {
        let parts_of = |(file, text): (_, &String)| {
            if requirement_file::is_requirements(text) {
                Some(Parts::default())
            } else {
                split(text, FileId(file)).ok()
            }
        };
        let parts = (0..).zip(texts).map(parts_of).collect::<Option<_>>()?;
        Some(Texts { texts: texts.iter().map(String::as_str).collect(), parts })
    }

    fn files(&self) -> impl Iterator<Item = (&'a str, &Parts)> {
        self.texts.iter().copied().zip(&self.parts)
    }
}

/// The CIBs of an archive, which are unpacked each time that they are needed.
#[derive(Clone, Copy)]
struct PackedCibs<'a> {
    count: usize,
    unpack: &'a dyn Fn(usize) -> Document,
}

impl PackedCibs<'_> {
    /// They are numbered after the `files`.
    fn or_among(self, files: &[Document], at: usize) -> Cow<'_, Document> {
        files.get(at).map_or_else(|| Cow::Owned((self.unpack)(at - files.len())), Cow::Borrowed)
    }
}

struct Series<'a> {
    files: Vec<Document>,
    packed: PackedCibs<'a>,
    /// The files that hold a whole CIB. Each makes one state of the cluster with all the `supplements`.
    cibs: Vec<usize>,
    supplements: Vec<usize>,
    /// The supplements without their private values.
    clean_supplements: Vec<String>,
    setup: Setup,
    clean_setup: Setup,
    host_variables: Vec<String>,
    scheduler: Scheduler,
    judge: Judge,
}

/// One state of the cluster as it will be passed on: the supplements, then any CIB.
struct RedactedState {
    texts: Vec<String>,
    is_faithful: bool,
}

impl<'a> Series<'a> {
    fn survey(files: Vec<Document>, packed: PackedCibs<'a>, options: &RedactOptions) -> Result<Series<'a>, Refusal> {
        let mut judge = Judge::new(&options.keep);
        let is_swarm =
            |file: &Document| !holds_cib(file) && matches!(input::load(&[&file.text]), Ok(input::Input::Swarm(..)));
        let scheduler = if files.iter().any(is_swarm) { Scheduler::Swarm } else { Scheduler::Pacemaker };
        let all = || 0..files.len() + packed.count;
        let (cibs, supplements): (Vec<usize>, Vec<usize>) = all().partition(|&at| files.get(at).is_none_or(holds_cib));
        let mut setup = options.setup.clone();
        setup::drop_unused(&mut setup, files.iter().map(|file| file.text.as_str()));
        // In Swarm, whether a label's variables matter depends on constraints that may come later.
        for _ in 0..if scheduler == Scheduler::Swarm { 2 } else { 1 } {
            setup::redact(&setup, scheduler, &mut judge);
            all().try_for_each(|at| clean(&packed.or_among(&files, at), scheduler, &mut judge).map(drop))?;
        }
        judge.decide();
        let clean_supplements: Vec<String> =
            supplements.iter().map(|&at| clean(&files[at], scheduler, &mut judge)).collect::<Result<_, _>>()?;
        let mut clean_setup = setup::redact(&setup, scheduler, &mut judge);
        setup::drop_unused(&mut clean_setup, clean_supplements.iter().map(String::as_str));
        let host_variables =
            clean_supplements.iter().flat_map(|text| setup::host_variables(text)).map(String::from).collect();
        Ok(Series {
            files,
            packed,
            cibs,
            supplements,
            clean_supplements,
            setup,
            clean_setup,
            host_variables,
            scheduler,
            judge,
        })
    }

    /// Each state by its CIB, if it has one.
    fn states(&self) -> Vec<Option<usize>> {
        if self.cibs.is_empty() { vec![None] } else { self.cibs.iter().copied().map(Some).collect() }
    }

    fn clean_state(&mut self, cib: Option<usize>) -> Result<Vec<String>, Refusal> {
        let cib =
            cib.map(|at| clean(&self.packed.or_among(&self.files, at), self.scheduler, &mut self.judge)).transpose()?;
        Ok(self.clean_supplements.iter().cloned().chain(cib).collect())
    }

    /// The first renaming that changes no answer, or else the one that hides most. It covers the `other_hosts` too.
    fn choose_renaming(&mut self, other_hosts: &[&str]) -> Result<Renaming, Refusal> {
        let account = self.judge.account.clone();
        let mut hosts = Hosts::new(&self.judge, &self.clean_setup);
        for host in other_hosts {
            hosts.add(host);
        }
        for cib in self.states() {
            Texts::new(&self.clean_state(cib)?).inspect(|texts| hosts.add_from(texts));
        }
        let mut candidates = Renaming::candidates(hosts);
        let mut chosen = 0;
        'candidates: for (at, renaming) in candidates.iter().enumerate() {
            for cib in self.states() {
                if !self.outcome(cib, renaming)?.is_some_and(|outcome| outcome.is_faithful) {
                    continue 'candidates;
                }
            }
            chosen = at;
            break;
        }
        self.judge.account = account;
        Ok(candidates.swap_remove(chosen))
    }

    /// Nothing if the result cannot be read.
    fn outcome(&mut self, cib: Option<usize>, renaming: &Renaming) -> Result<Option<RedactedState>, Refusal> {
        let Some(renamed) = renamed(self.clean_state(cib)?, renaming) else { return Ok(None) };
        let files = self.supplements.iter().chain(&cib).map(|&at| self.packed.or_among(&self.files, at)).collect_vec();
        let given: Vec<&str> = files.iter().map(|file| file.text.as_str()).collect();
        // The trees are gone before the answers are worked out, which take memory of their own.
        let Some(texts) = Texts::new(&renamed).map(|renamed| digests::refresh(&given, &renamed)) else {
            return Ok(None);
        };
        drop(renamed);
        let setup = setup::rename(&self.clean_setup, renaming, &self.host_variables);
        let is_faithful = answer(&given, &self.setup).is_none_or(|before| {
            let after = answer(&texts.iter().map(String::as_str).collect::<Vec<&str>>(), &setup).unwrap_or_default();
            let expected = before.iter().map(|line| renaming.rename(line).into_owned()).sorted();
            expected.eq(after.iter().map(|line| renaming.rename_homonyms(line)).sorted())
        });
        Ok(Some(RedactedState { texts, is_faithful }))
    }

    /// Each CIB gives way to its result at once, so that the series is never held twice. That of a packed one goes
    /// to `take`.
    fn finish(
        mut self,
        renaming: &Renaming,
        options: &RedactOptions,
        take: &mut dyn FnMut(usize, String),
    ) -> Result<Redaction, Refusal> {
        let (mut supplements, mut is_faithful) = (Vec::new(), true);
        for cib in self.states() {
            let unreadable = || Diagnostic::error("cannot-redact", Span::NOWHERE, "the result would be unreadable");
            let mut outcome = self.outcome(cib, renaming)?.ok_or_else(|| refused("", "", &unreadable()))?;
            if let Some(at) = cib {
                let text = outcome.texts.pop().unwrap_or_default();
                match at.checked_sub(self.files.len()) {
                    Some(position) => take(position, text),
                    None => self.files[at].text = text,
                }
            }
            (supplements, is_faithful) = (outcome.texts, is_faithful && outcome.is_faithful);
        }
        self.supplements.iter().zip(supplements).for_each(|(&at, text)| self.files[at].text = text);
        self.files.iter_mut().for_each(|file| file.name = renaming.rename(&file.name).into_owned());
        let mut caveats = renaming.caveats();
        if !is_faithful {
            caveats.push(
                "The result is not scheduled exactly as the original is. Compare the two before relying on it.".into(),
            );
        }
        if options.rename && renaming.pairs().is_empty() {
            caveats.push("No host or address was recognised, so nothing is renamed.".into());
        }
        let (removed, kept) = self.judge.into_account();
        let setup = setup::rename(&self.clean_setup, renaming, &self.host_variables);
        Ok(Redaction { files: self.files, setup, removed, kept, renamed: renaming.pairs(), caveats })
    }
}

/// Nothing if the texts cannot be read.
fn renamed(texts: Vec<String>, renaming: &Renaming) -> Option<Vec<String>> {
    Some(Texts::new(&texts)?.files().map(|(text, parts)| renaming.apply(text, parts)).collect())
}

fn holds_cib(file: &Document) -> bool {
    input::xml::holds_cib(&file.text)
}

fn clean(file: &Document, scheduler: Scheduler, judge: &mut Judge) -> Result<String, Refusal> {
    if let Some(entries) = requirement_file::read(&file.text, FileId::default()) {
        return Ok(requirements::redact_file(&file.text, &entries, scheduler, judge));
    }
    file::redact(&file.text, judge).map_err(|error| refused(&file.name, &file.text, &error))
}

fn refused(name: &str, text: &str, error: &Diagnostic) -> Refusal {
    let mut locator = Locator::default();
    locator.add(name, text.to_owned());
    refusal(&locator, error)
}

/// The scores and the plan, or Swarm's placement, before the what-ifs and after. Nothing if the input gives no answer.
fn answer(texts: &[&str], setup: &Setup) -> Option<Vec<String>> {
    let Setup { variables, stack, stacks, only, constraints, changes, .. } = setup.clone();
    let options =
        Options { now: Some(0), no_ranges: true, variables, stack, stacks, only, constraints, ..Options::default() };
    let mut session =
        Session::open(texts.iter().map(|text| File::new("", *text)).collect::<Vec<File>>(), &options).ok()?;
    let mut lines = answer_lines(&session)?;
    if !changes.is_empty() && session.what_if(&changes).is_ok() {
        lines.extend(answer_lines(&session).unwrap_or_default());
    }
    Some(lines)
}

fn answer_lines(session: &Session) -> Option<Vec<String>> {
    if session.scheduler() == Scheduler::Swarm {
        let services = session.placement().ok()?.services;
        let line = |it: &report::ServiceRun| {
            serde_json::to_string(&(&it.name, it.running, it.pending, &it.update, &it.nodes)).ok()
        };
        return services.iter().map(line).collect();
    }
    let actions = session.plan().map(|plan| plan.actions).unwrap_or_default().into_iter();
    let actions = actions.map(|it| format!("{} {} {} {}", it.verb.label(), it.name, it.nodes, it.blocked));
    Some(session.scores().ok()?.lines().map(str::to_owned).chain(actions).collect())
}
