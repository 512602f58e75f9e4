//! Facts, and fitting a tree of them onto one screen.

use std::mem::take;

use base::span::Span;
use base::words;
use pacemaker_cib::time::Instant;
use report::{Change, Evidence, Locator};

use super::gist::Gist;
use super::obstacle::Obstacle;
use crate::phrase::Phrase;

/// The width at which a sentence is taken to wrap.
const WIDTH: usize = 100;
/// A longer chain is shown by its ends.
const LONGEST_CHAIN: usize = 5;

/// A statement, with the statements that it follows from.
#[derive(Clone, Debug, Default)]
pub struct Fact {
    pub text: Phrase,
    /// The same as a clause for the headline. A mere remark has none.
    pub gist: Option<Gist>,
    pub span: Span,
    pub subject: Option<String>,
    pub node: Option<String>,
    pub undo: Option<Change>,
    /// The obstacle that this tells of.
    pub obstacle: Option<Obstacle>,
    /// When it ceases to be true, if only time passes.
    pub lapses: Option<Instant>,
    pub because: Vec<Fact>,
    pub detail: Vec<Fact>,
}

impl Fact {
    pub fn new(text: impl Into<Phrase>) -> Fact {
        Fact { text: text.into(), ..Fact::default() }
    }

    pub fn gist(self, claim: impl Into<String>) -> Fact {
        Fact { gist: Some(Gist::Claim(claim.into())), ..self }
    }

    pub fn link(self, claim: impl Into<String>, onward: String) -> Fact {
        Fact { gist: Some(Gist::Link { claim: claim.into(), onward }), ..self }
    }

    pub fn ground(self, ground: String) -> Fact {
        Fact { gist: Some(Gist::Ground(ground)), ..self }
    }

    /// Leaves the fact out of the headline.
    pub fn aside(self) -> Fact {
        Fact { gist: None, ..self }
    }

    pub fn at(self, span: Span) -> Fact {
        Fact { span, ..self }
    }

    pub fn about(self, subject: &str) -> Fact {
        Fact { subject: Some(subject.to_owned()), ..self }
    }

    pub fn undo(self, undo: impl Into<Option<Change>>) -> Fact {
        Fact { undo: undo.into(), ..self }
    }

    pub fn lapsing(self, at: Instant) -> Fact {
        Fact { lapses: Some(at), ..self }
    }

    pub fn saying(self, text: impl Into<Phrase>) -> Fact {
        Fact { text: text.into(), ..self }
    }

    pub fn map_text<T: Into<Phrase>>(self, change: impl FnOnce(Phrase) -> T) -> Fact {
        Fact { text: change(self.text).into(), ..self }
    }

    pub fn followed_by(mut self, ending: &str) -> Fact {
        self.text.push_str(ending);
        self
    }

    /// Makes a sentence of a clause, and keeps the clause as the gist.
    pub fn stated(self) -> Fact {
        Fact { text: self.text.sentence().into(), gist: Some(Gist::Claim(self.text.to_string())), ..self }
    }

    /// Adds a sentence to the text.
    pub fn and(self, sentence: impl AsRef<str>) -> Fact {
        self.followed_by(" ").followed_by(sentence.as_ref())
    }

    pub fn because(mut self, causes: impl IntoIterator<Item = Fact>) -> Fact {
        self.because.extend(causes);
        self
    }

    /// Adds causes. If one has a gist, the headline tells that in place of this fact.
    pub fn leading_to(self, causes: Vec<Fact>) -> Fact {
        let is_told = causes.iter().any(|cause| cause.gist.is_some());
        if is_told { self.ground(String::new()) } else { self }.because(causes)
    }

    pub fn detail(mut self, detail: impl IntoIterator<Item = Fact>) -> Fact {
        self.detail.extend(detail);
        self
    }

    /// This fact and all that it follows from, each before its causes.
    pub fn walk(&self) -> impl Iterator<Item = &Fact> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let fact = pending.pop()?;
            pending.extend(fact.because.iter().rev());
            Some(fact)
        })
    }

    pub fn publish(self, locator: &Locator) -> Evidence {
        let publish = |facts: Vec<Fact>| facts.into_iter().map(|fact| fact.publish(locator)).collect();
        Evidence {
            text: self.text.to_string(),
            place: locator.place(self.span),
            subject: self.subject,
            node: self.node,
            undo: self.undo,
            because: publish(self.because),
            detail: publish(self.detail),
        }
    }

    fn own_lines(&self) -> usize {
        lines(&self.text.to_string())
    }

    fn lines_of_causes(&self) -> usize {
        self.walk().skip(1).map(Fact::own_lines).sum()
    }

    /// Folds the middle of a long, unbranched chain into one link.
    fn abridge(&mut self) {
        let links = std::iter::successors(Some(&*self), |fact| fact.sole_link()).count();
        if links > LONGEST_CHAIN {
            let (mut skipped, mut rest) = (Vec::new(), take(&mut self.because));
            while let Some(mut link) = rest.pop_if(|link| link.sole_link().is_some()) {
                rest = take(&mut link.because);
                skipped.push(link);
            }
            let names = words::list(skipped.iter().filter_map(|link| link.subject.as_deref()));
            self.because = vec![Fact::new(format!("The chain goes on through {names}.")).because(rest).detail(skipped)];
        }
        self.because.iter_mut().for_each(Fact::abridge);
    }

    fn sole_link(&self) -> Option<&Fact> {
        if let [cause] = &self.because[..] { Some(cause).filter(|cause| cause.subject.is_some()) } else { None }
    }
}

/// The lines that a text takes, with its bullet and its place.
pub(super) fn lines(text: &str) -> usize {
    (text.len() + 20).div_ceil(WIDTH)
}

/// Moves what does not fit in `room` lines into the detail.
pub(super) fn fit(facts: &mut Vec<Fact>, room: usize) {
    facts.iter_mut().for_each(Fact::abridge);
    let folded = trim(facts, room);
    if !folded.is_empty() {
        facts.push(remainder(folded));
    }
}

fn remainder(folded: Vec<Fact>) -> Fact {
    Fact::new(format!("And {} more.", folded.len())).detail(folded)
}

/// Keeps as many of `facts` as fit, and returns the others. The room left goes to their causes, from the first on.
fn trim(facts: &mut Vec<Fact>, mut room: usize) -> Vec<Fact> {
    // After three facts, the causes of the first are worth more room than a fourth fact.
    let chain = facts.first().map_or(0, |first| first.lines_of_causes().min(room / 2));
    let mut kept = 0;
    while facts.get(kept).is_some_and(|fact| fact.own_lines() + if kept < 3 { 0 } else { chain } < room) {
        room -= facts[kept].own_lines();
        kept += 1;
    }
    let folded = facts.split_off(kept);
    room = room.saturating_sub(usize::from(!folded.is_empty()));

    let mut later: usize = facts.iter().map(|fact| fact.lines_of_causes().min(3)).sum();
    for fact in facts {
        later -= fact.lines_of_causes().min(3);
        let unshown = trim(&mut fact.because, room + 1 - later.min(room / 2));
        if fact.because.is_empty() || unshown.iter().all(|fact| fact.gist.is_none()) {
            fact.detail.splice(0..0, unshown);
        } else {
            fact.because.push(remainder(unshown));
        }
        room = room.saturating_sub(fact.lines_of_causes());
    }
    folded
}
