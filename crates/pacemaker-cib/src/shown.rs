//! What status output shows and a `<status>` has no place for. It travels there in elements of our own.

use base::Text;
use base::span::Span;
use input::element::Element;

const RESOURCE: &str = "whynode-shown";
const UNCONFIGURED: &str = "whynode-unconfigured";
const FAILED: &str = "whynode-shown-failed";
const UNLISTED: &str = "whynode-unlisted";
const OUTPUT: &str = "whynode-output";
const OUTPUT_WITHOUT_COUNTS: &str = "whynode-output-without-counts";
const FAILED_FENCING: &str = "whynode-failed-fencing";
const HIDDEN_RESOURCES: &str = "whynode-hidden-resources";
const WHOLE_CONFIGURATION: &str = "whynode-whole-configuration";
const PRESUMED_FENCING: &str = "whynode-presumed-fencing";

/// The command that tells whether fencing is on, in every release.
pub const FENCING_QUERY: &str = "crm_attribute --query --name stonith-enabled";

/// What the state of the cluster is taken from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StateSource {
    #[default]
    Cib,
    Output,
    /// Its fail counts are made up from its failures.
    OutputWithoutCounts,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    pub source: StateSource,
    /// The top-level resources that only the output tells of, so that their parameters and options are not known.
    pub unconfigured: Vec<Text>,
    /// The top-level resources whose state is shown, if a part of what led to it is missing.
    pub resources: Vec<(Text, Span)>,
    /// Resources, each with a node where it is not active although nothing in the input keeps it away.
    pub absences: Vec<(Text, Text)>,
    /// The lines that show a resource as failed. A failure with such a place is made up, as none is listed.
    pub failed: Vec<Span>,
    /// Those of which the input tells nothing but failures, so that they may run anywhere.
    pub unlisted: Vec<Text>,
    /// The unclean nodes whose fencing has failed.
    pub failed_fencings: Vec<Text>,
    /// Fencing is taken to be on, with no device, only because that would explain the state.
    pub is_fencing_presumed: bool,
    /// The input names no resource, though the cluster may have some.
    pub hides_resources: bool,
    /// Only fail counts are missing. The scheduler is then believed, since the configuration may have been edited.
    pub has_whole_configuration: bool,
}

impl Shown {
    pub fn of(status: &Element) -> Shown {
        let source = match (status.child(OUTPUT), status.child(OUTPUT_WITHOUT_COUNTS)) {
            (Some(_), _) => StateSource::Output,
            (_, Some(_)) => StateSource::OutputWithoutCounts,
            _ => StateSource::Cib,
        };
        Shown {
            source,
            unconfigured: status.children_named(UNCONFIGURED).map(|mark| mark.id().into()).collect(),
            resources: status.children_named(RESOURCE).map(|mark| (mark.id().into(), mark.span)).collect(),
            absences: Vec::new(),
            unlisted: status.children_named(UNLISTED).map(|mark| mark.id().into()).collect(),
            failed: status.children_named(FAILED).map(|mark| mark.span).collect(),
            failed_fencings: status.children_named(FAILED_FENCING).map(|mark| mark.id().into()).collect(),
            is_fencing_presumed: status.child(PRESUMED_FENCING).is_some(),
            hides_resources: status.child(HIDDEN_RESOURCES).is_some(),
            has_whole_configuration: status.child(WHOLE_CONFIGURATION).is_some(),
        }
    }

    /// Absences are left out, since they follow from the rest.
    pub fn mark(&self, status: &mut Element) {
        let marks = &mut status.children;
        marks.extend(self.resources.iter().map(|(id, span)| Element::new(RESOURCE, *span).with("id", id)));
        marks.extend(self.failed_fencings.iter().map(|id| Element::new(FAILED_FENCING, Span::NOWHERE).with("id", id)));
        marks.extend(self.unconfigured.iter().map(|id| Element::new(UNCONFIGURED, Span::NOWHERE).with("id", id)));
        marks.extend(self.failed.iter().map(|span| Element::new(FAILED, *span)));
        marks.extend(self.unlisted.iter().map(|id| Element::new(UNLISTED, Span::NOWHERE).with("id", id)));
        let flags = [
            (self.source == StateSource::Output, OUTPUT),
            (self.source == StateSource::OutputWithoutCounts, OUTPUT_WITHOUT_COUNTS),
            (self.is_fencing_presumed, PRESUMED_FENCING),
            (self.hides_resources, HIDDEN_RESOURCES),
            (self.has_whole_configuration, WHOLE_CONFIGURATION),
        ];
        marks.extend(flags.into_iter().filter(|flag| flag.0).map(|(_, name)| Element::new(name, Span::NOWHERE)));
    }

    pub fn lacks_configuration_of(&self, resource: &str) -> bool {
        self.unconfigured.iter().any(|id| id == resource)
    }

    pub fn span_of(&self, resource: &str) -> Option<Span> {
        self.resources.iter().find(|(id, _)| id == resource).map(|&(_, span)| span)
    }
}
