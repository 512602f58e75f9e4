//! Two versions of one cluster, in any two forms.

use base::diagnostic::Diagnostic;
use base::span::FileId;
use input::element::Element;
use input::shape::Shape;
use input::{Configuration, PacemakerInput, Source, Typed};
use itertools::Itertools;
use pacemaker_cib::behaviour::{Behaviours, Crmsh};

use crate::align::{Operations, align};
use crate::{Document, Reading, crmsh, read, version_of};

/// What two files are to each other if one of them is only a part of a configuration, or a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TwoFiles {
    /// One adds to the other.
    AddUp,
    AreVersions,
}

/// As [`read`], but of two versions the one in text takes from the one in XML what it cannot say itself.
pub fn read_versions(
    mut input: PacemakerInput,
    behaviours: Option<Behaviours>,
    two_files: TwoFiles,
) -> Result<Reading, Diagnostic> {
    let forms: Vec<Option<Form>> = input.configurations.iter().map(form_of).collect();
    let mut reading = match version_files(&input)[..] {
        [first, second] if two_files == TwoFiles::AreVersions => {
            let later = split_off(&mut input, first, second);
            let mut reading = read(input, behaviours)?;
            reading.cibs.append(&mut read(later, behaviours)?.cibs);
            reading
        }
        _ => read(input, behaviours)?,
    };
    let has_old_crmsh = reading.cibs.iter().any(|cib| cib.behaviours.crmsh(version_of(&cib.root)) == Crmsh::V4_4);
    let form = |cib: &Document| {
        let first = cib.root.descendants().find(|element| !element.span.is_nowhere());
        Some(match (*forms.get(first?.span.file.0 as usize)?)? {
            Form::Listing => Operations::All,
            // crmsh adds the operations that an agent advises only from 4.5 on.
            Form::CrmCommands if has_old_crmsh => Operations::All,
            Form::CrmCommands | Form::PcsCommands => Operations::Chosen,
        })
    };
    if let [first, second] = &mut reading.cibs[..] {
        match (form(first), form(second)) {
            (Some(operations), None) => align(first, second, operations),
            (None, Some(operations)) => align(second, first, operations),
            (Some(Operations::Chosen), Some(Operations::All)) => align(first, second, Operations::Chosen),
            (Some(Operations::All), Some(Operations::Chosen)) => align(second, first, Operations::Chosen),
            _ => {}
        }
    }
    Ok(reading)
}

#[derive(Clone, Copy)]
enum Form {
    Listing,
    CrmCommands,
    /// Or the role, which runs them.
    PcsCommands,
}

/// Nothing for XML, which leaves nothing to the tools.
fn form_of(file: &Configuration) -> Option<Form> {
    let is_all_typed = |source: &Source| {
        let statements = crmsh::statements(source, &file.typed);
        statements.is_ok_and(|all| all.iter().all(|it| Typed::at(&file.typed, it.span).is_some()))
    };
    let is_listing = file.texts.iter().any(|(shape, source)| match shape {
        Shape::PacemakerCommands => false,
        Shape::Crmsh => file.typed.is_empty() || !is_all_typed(source),
        _ => true,
    });
    let mut words = file.texts.iter().flat_map(|(_, source)| source.text.split(|c: char| !c.is_ascii_alphanumeric()));
    let runs_pcs = file.texts.is_empty() || words.any(|word| word.eq_ignore_ascii_case("pcs"));
    let commands = if runs_pcs { Form::PcsCommands } else { Form::CrmCommands };
    file.elements.is_empty().then_some(if is_listing { Form::Listing } else { commands })
}

/// The files that hold a configuration, with all the role's as one; or else those that hold a status.
fn version_files(input: &PacemakerInput) -> Vec<FileId> {
    let configures = |(_, file): &(FileId, &Configuration)| !file.elements.is_empty() || !file.texts.is_empty();
    let configured = (0..).map(FileId).zip(&input.configurations).filter(configures).map(|(file, _)| file);
    let files: Vec<FileId> = configured.chain(input.roles.first().map(|role| role.file)).sorted().dedup().collect();
    let documents = input.status_documents.iter().map(|root| root.span.file);
    if files.is_empty() {
        input.status.iter().map(|it| it.file).chain(documents).sorted().dedup().collect()
    } else {
        files
    }
}

/// Takes the second version out. Status in a third file goes with both.
fn split_off(input: &mut PacemakerInput, first: FileId, second: FileId) -> PacemakerInput {
    let status: Vec<Source> = input.status.iter().filter(|source| source.file != first).cloned().collect();
    let status_documents: Vec<Element> =
        input.status_documents.iter().filter(|it| it.span.file != first).cloned().collect();
    input.status.retain(|source| source.file != second);
    input.status_documents.retain(|root| root.span.file != second);
    let is_role = input.roles.first().is_some_and(|role| role.file == second);
    PacemakerInput {
        configurations: vec![input.configurations.remove(second.0 as usize)],
        roles: if is_role { std::mem::take(&mut input.roles) } else { Vec::new() },
        variables: input.variables.clone(),
        environment: input.environment.clone(),
        status,
        status_documents,
        opening: input.opening,
        last_change: input.last_change.take_if(|change| change.file == second),
        ..PacemakerInput::default()
    }
}
