//! Answers in the forms that a pipeline reads: JUnit XML, and GitHub's annotations.

mod case;
mod github;
mod junit;

use std::path::PathBuf;

use clap::Args;
use whynode_engine::report::{Finding, Severity};

pub(crate) use self::case::Case;
use crate::screen::{self, Screen};
use crate::show::{self, Files};
use crate::{CommandFailure, ExitStatus, Result, console, save, source};

#[derive(Args)]
pub(crate) struct PipelineArgs {
    /// Also write the answer to this file as JUnit XML; `-` prints that instead of the answer
    #[arg(long, value_name = "FILE", help_heading = "In a pipeline")]
    pub junit: Option<PathBuf>,
    /// Also print GitHub's annotations, at the lines concerned
    #[arg(long, conflicts_with = "json", help_heading = "In a pipeline")]
    pub github: bool,
}

/// Where one command's answer goes, beside the terminal.
pub(crate) struct Pipeline<'a> {
    args: &'a PipelineArgs,
    /// Such as `whynode test`.
    command: &'static str,
}

/// Whether the usual answer has been printed or replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usual {
    StillDue,
    Done,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(command: &'static str, args: &'a PipelineArgs) -> Pipeline<'a> {
        Pipeline { args, command }
    }

    /// `draw` gives the usual answer, and `notices` are what would come beside it.
    pub(crate) fn publish(
        &self,
        cases: &dyn Fn() -> Vec<Case>,
        notices: &[Finding],
        files: &Files,
        draw: &dyn Fn(&mut Screen),
    ) -> Result<Usual> {
        if self.args.junit.is_none() && !self.args.github {
            return Ok(Usual::StillDue);
        }
        let (cases, mut usual) = (cases(), Usual::StillDue);
        if let Some(path) = &self.args.junit {
            let document = junit::document(self.command, &cases, files);
            if source::is_standard_stream(path) {
                return console::write(document.as_bytes()).map(|()| Usual::Done);
            }
            save::create_or_renew(path, document.as_bytes(), junit::is_ours)?;
        }
        if self.args.github {
            let grave = notices.iter().filter(|notice| notice.severity != Severity::Notice).map(Case::of_finding);
            let all: Vec<Case> = cases.into_iter().chain(grave).collect();
            let text = screen::plain(|screen| {
                draw(screen);
                screen.gap();
                show::findings(screen, notices, files);
            });
            console::write(github::log(&all, files, &text).as_bytes())?;
            usual = Usual::Done;
        }
        Ok(usual)
    }

    /// A refusal goes there too, so that no earlier report of a pass is left standing.
    pub(crate) fn publish_failure(&self, result: Result, files: &Files) -> Result {
        let Err(failure) = result else { return result };
        let cases = || Case::of_failure(&failure);
        let draw = |screen: &mut Screen| match &failure {
            CommandFailure::Refused(refusal) => show::findings(screen, &refusal.findings, files),
            CommandFailure::Other(message) => show::error(screen, message),
        };
        match self.publish(&cases, &[], files, &draw) {
            Ok(Usual::Done) if self.args.github => Ok(ExitStatus::Refused),
            _ => Err(failure),
        }
    }
}
