//! One file: each form in it goes to its own module, and all else is replaced.

use base::diagnostic::Diagnostic;
use input::line::is_script_setting;
use input::margin::Lines;
use input::shape::Shape;
use input::split::{Parts, split, without_margins};
use input::{Input, PacemakerInput, Source, unfold};
use swarm::read::lines;

use super::edits::Edits;
use super::judge::{COMMENTS, Judge, MASK, UNREAD_LINES};
use super::{cib, docker, documents, environment, printed, remainder, role, scripts, statements, status};

/// The text without its private values. If its structure is broken it is refused, as names and values cannot be told apart.
pub(super) fn redact(text: &str, judge: &mut Judge) -> Result<String, Diagnostic> {
    let text = &*scripts::written_out(remainder::with_quoted_values_joined(&unfold::session(text)));
    let mut file = RedactedFile { text, covered: vec![false; text.len()], parts: None, judge, edits: Edits::default() };
    match input::load(&[text]) {
        Ok(Input::Pacemaker(input)) => file.pacemaker(&input)?,
        Ok(Input::Swarm(sources, _)) => sources.iter().try_for_each(|source| file.swarm(source))?,
        Err(refusal) if matches!(refusal.code, "unrecognised-input" | "no-configuration") && is_supplement(text) => {}
        Err(refusal) => return Err(refusal),
    }
    remainder::redact(text, &file.covered, file.judge, &mut file.edits);
    Ok(file.edits.apply(text))
}

/// Whether this is a log or a `.env` file.
fn is_supplement(text: &str) -> bool {
    Lines::new(text)
        .starting_at(0)
        .map(|line| line.words())
        .any(|line| is_script_setting(line) || Shape::begun_by(line) == Some(Shape::Log))
}

struct RedactedFile<'a> {
    text: &'a str,
    /// For each byte, whether it belongs to a form.
    covered: Vec<bool>,
    /// Found when first needed.
    parts: Option<Parts>,
    judge: &'a mut Judge,
    edits: Edits,
}

impl RedactedFile<'_> {
    fn pacemaker(&mut self, input: &PacemakerInput) -> Result<(), Diagnostic> {
        for configuration in &input.configurations {
            let is_bare = configuration.elements.iter().any(|root| root.span.bytes().len() == self.text.trim().len());
            let xml = if is_bare || configuration.elements.is_empty() {
                self.text.into()
            } else {
                without_margins(self.text, Lines::new(self.text))
            };
            for root in &configuration.elements {
                self.covered[root.span.bytes()].fill(true);
                cib::redact_xml(root, &xml, self.judge, &mut self.edits);
            }
            let (survey, mut scripted) = (pacemaker_forms::survey_commands(configuration)?, Vec::new());
            for (shape, source) in &configuration.texts {
                let form =
                    statements::Form { shape: *shape, text: &source.text, line_starts: self.cover(source, *shape)? };
                if survey.is_some() && *shape != Shape::PcsConfig {
                    scripted.push(form);
                } else {
                    statements::redact(
                        pacemaker_forms::read_listing(*shape, source)?,
                        &[form],
                        self.judge,
                        &mut self.edits,
                    )?;
                }
            }
            if let Some(survey) = survey {
                statements::redact(survey, &scripted, self.judge, &mut self.edits)?;
            }
        }
        let xml = (!input.status_documents.is_empty()).then(|| without_margins(self.text, Lines::new(self.text)));
        for root in &input.status_documents {
            self.covered[root.span.bytes()].fill(true);
            cib::redact_xml(root, xml.as_deref().unwrap_or_default(), self.judge, &mut self.edits);
        }
        for source in &input.status {
            self.cover(source, Shape::Status)?;
            status::redact(source, self.judge, &mut self.edits);
        }
        for source in &input.environment {
            self.cover(source, Shape::Environment)?;
            environment::redact(source, self.judge, &mut self.edits)?;
        }
        for source in &input.roles {
            self.cover(source, Shape::Role)?;
            role::redact(source, self.judge, &mut self.edits)?;
        }
        for source in &input.scores {
            self.cover(source, Shape::Scores)?;
            for (_, span) in lines(source).filter(|(line, _)| Shape::begun_by(line) != Some(Shape::Scores)) {
                self.edits.offer(span.bytes(), self.judge.removes(UNREAD_LINES).then(|| MASK.to_owned()));
            }
        }
        if input.configurations.iter().any(|configuration| !configuration.elements.is_empty()) {
            self.markup_around_elements();
        }
        Ok(())
    }

    /// What XML allows before and after its root becomes a comment, so that Pacemaker's tools still read the file.
    fn markup_around_elements(&mut self) {
        for (opening, closing) in [("<!--", "-->"), ("<!DOCTYPE", ">"), ("<?xml-", "?>")] {
            let mut searched = 0;
            for (start, _) in self.text.match_indices(opening) {
                if start < searched || self.covered[start] {
                    continue;
                }
                let Some(length) = self.text[start..].find(closing) else { break };
                searched = start + length + closing.len();
                if !self.covered[start..searched].contains(&true) {
                    self.covered[start..searched].fill(true);
                    self.edits.offer(start..searched, self.judge.removes(COMMENTS).then(|| format!("<!-- {MASK} -->")));
                }
            }
        }
    }

    fn swarm(&mut self, source: &Source) -> Result<(), Diagnostic> {
        let shape = swarm::read::shape(source);
        self.cover(source, shape)?;
        let (judge, edits) = (&mut *self.judge, &mut self.edits);
        match shape {
            Shape::Json => documents::redact_json(source, judge, edits)?,
            Shape::DockerTable => docker::redact_table(source, judge, edits),
            Shape::DockerPretty => docker::redact_pretty(source, judge, edits),
            Shape::DockerLabels => printed::redact_labels(source, judge, edits),
            Shape::DockerCommands => docker::redact_commands(&source.text, judge, edits)?,
            Shape::Constraints => docker::redact_constraints(source, judge, edits),
            _ => documents::redact_yaml(source, judge, edits)?,
        }
        Ok(())
    }

    /// Marks a source as dealt with, and gives it as it was before wrapped lines were joined. They are joined in the
    /// result too, since lines of other lengths would no longer look wrapped.
    fn cover(&mut self, source: &Source, shape: Shape) -> Result<String, Diagnostic> {
        let given = self.text.as_bytes();
        for (at, byte) in source.text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            self.covered[at] |= given[at] == byte;
        }
        if !shape.is_statements() && shape != Shape::Status {
            return Ok(String::new());
        }
        let parts = match &mut self.parts {
            Some(parts) => parts,
            unknown => unknown.insert(split(self.text, source.file)?),
        };
        let start = source.text.len() - source.text.trim_start().len();
        let mut stretches = parts
            .stretches
            .iter()
            .filter(|it| it.shape == shape && (start..source.text.len()).contains(&it.bytes.start));
        let unjoined = Source::of(self.text, source.file, &mut stretches).map(|it| it.text);
        let unjoined = unjoined.filter(|it| it.len() == source.text.len()).unwrap_or_else(|| source.text.clone());
        for (at, _) in unjoined.match_indices('\n').filter(|&(at, _)| source.text.as_bytes()[at] == b' ') {
            self.edits.replace(unjoined[..at].trim_end().len()..at + 1, " ");
        }
        Ok(unjoined)
    }
}
