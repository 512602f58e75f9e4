//! A cluster that has been read, and how its answers and their notices are printed.

use serde::Serialize;
use whynode_engine::Session;
use whynode_engine::report::{Finding, Scheduler};

use crate::bearing::{self, Question};
use crate::screen::Screen;
use crate::show::{self, Files};
use crate::{ExitStatus, Result, console, input};

pub(super) struct OpenCluster<'a> {
    pub session: &'a Session,
    pub files: &'a Files,
    pub json: bool,
}

/// So that a program that reads only the JSON learns what was assumed, or is not modelled.
#[derive(Serialize)]
struct WithNotices<'a, T> {
    #[serde(flatten)]
    answer: &'a T,
    notices: &'a [Finding],
}

impl OpenCluster<'_> {
    /// Prints an answer, and then the notices that bear on it.
    pub(super) fn print<T: Serialize>(
        &self,
        question: Question,
        answer: &T,
        draw: impl FnOnce(&mut Screen, &T),
    ) -> Result {
        self.print_with(&bearing::notices(self.session, question)?, answer, draw)
    }

    pub(super) fn print_with<T: Serialize>(
        &self,
        remarks: &[Finding],
        answer: &T,
        draw: impl FnOnce(&mut Screen, &T),
    ) -> Result {
        if self.json {
            console::json(&WithNotices { answer, notices: &self.session.notices()? })?;
        } else {
            console::answer(|screen| draw(screen, answer))?;
        }
        self.remark(remarks);
        Ok(ExitStatus::Answered)
    }

    /// For an answer in a form of its own, which `write` prints.
    pub(super) fn print_as_is(&self, write: impl FnOnce() -> Result<()>) -> Result {
        let remarks = bearing::notices(self.session, Question::Placement(None))?;
        write()?;
        self.remark(&remarks);
        Ok(ExitStatus::Answered)
    }

    pub(super) fn print_alone<T: Serialize>(&self, answer: &T, draw: impl FnOnce(&mut Screen, &T)) -> Result {
        if self.json { console::json(answer) } else { console::answer(|screen| draw(screen, answer)) }?;
        Ok(ExitStatus::Answered)
    }

    pub(super) fn must_be(&self, owner: Scheduler, flag: &str) -> Result<()> {
        input::only_for(owner, flag, self.session.scheduler())
    }

    fn remark(&self, findings: &[Finding]) {
        console::postscript(|screen| show::remarks(screen, findings, self.files));
    }
}
