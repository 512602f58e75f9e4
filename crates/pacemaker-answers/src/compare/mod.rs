//! What differs from one CIB to the next, what that moves, and which difference does it.
//!
//! A cause is found by trying: some of the differences are applied to the earlier CIB, and the scheduler is run.

pub(crate) mod causes;
mod configuration;
mod fencings;
mod histories;
mod patch;
mod state;
mod transition;
mod wording;

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::Span;
use pacemaker_cib::values::parse_integer;
use pacemaker_forms::Document;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::lookup::resource_named;
use pacemaker_simulate::situation::Situation;
use pacemaker_simulate::what_if::layout::{Layout, unit_name};
use report::{History, Locator, Options};

pub(crate) use self::configuration::{ConfigurationEdit, configuration_edits};
use self::fencings::{DueFencing, due_fencings};
pub(crate) use self::patch::counted_resource;
use self::transition::transition;
pub(crate) use self::wording::NamedSetting;

/// One CIB of the series.
struct ComparedCib<'a> {
    document: &'a Document,
    situation: Situation,
    analysis: Analysis,
    layout: Layout,
    fencings: Vec<DueFencing>,
}

/// One difference, in words.
struct WordedDifference {
    text: String,
    span: Span,
}

/// With a `resource`, only the transitions that place it otherwise.
pub fn history(
    cibs: &[Document],
    options: &Options,
    resource: Option<&str>,
    locator: &Locator,
) -> Result<History, Diagnostic> {
    if cibs.len() < 2 {
        let error = Diagnostic::error("needs-two-cibs", Span::NOWHERE, "a comparison needs two whole CIBs or more");
        return Err(error.with_remedy("Give each in a file of its own, the earlier first."));
    }
    let (mut transitions, mut earlier, mut unknown) = (Vec::new(), None::<ComparedCib>, Vec::new());
    for document in in_order(cibs) {
        let later = ComparedCib::read(document, options)?;
        unknown.extend(resource.and_then(|name| resource_named(&later.analysis.schedule.cluster, name).err()));
        if let Some(earlier) = &earlier {
            let mut shifts = earlier.layout.shifts_to(&later.layout);
            if let Some(name) = resource {
                let units = [earlier.units_of(name), later.units_of(name)].concat();
                shifts.retain(|shift| shift.units.iter().any(|unit| units.contains(unit)));
            }
            if resource.is_none() || !shifts.is_empty() {
                transitions.push(transition(earlier, &later, shifts, locator));
            }
        }
        earlier = Some(later);
    }
    match unknown.pop() {
        Some(error) if unknown.len() + 1 == cibs.len() => Err(error),
        _ => Ok(History { transitions }),
    }
}

/// Two CIBs are taken as given. A longer series goes by its clocks, since a shell lists pe-input-10 before pe-input-2.
fn in_order(cibs: &[Document]) -> Vec<&Document> {
    let number = |cib: &Document, name: &str| cib.root.get(name).and_then(parse_integer);
    let mut series: Vec<&Document> = cibs.iter().collect();
    if cibs.len() > 2 && cibs.iter().all(|cib| number(cib, "execution-date").is_some()) {
        let age = |cib| ["execution-date", "admin_epoch", "epoch", "num_updates"].map(|name| number(cib, name));
        series.sort_by_key(|&it| age(it));
    }
    series
}

impl<'a> ComparedCib<'a> {
    fn read(document: &'a Document, options: &Options) -> Result<ComparedCib<'a>, Diagnostic> {
        let situation = Situation::read(document, options)?;
        let analysis = situation.analyse()?;
        Ok(ComparedCib {
            document,
            situation,
            layout: Layout::of(&analysis)?,
            fencings: due_fencings(&analysis),
            analysis,
        })
    }

    fn units_of(&self, name: &str) -> Vec<Text> {
        let cluster = &self.analysis.schedule.cluster;
        let Ok(id) = resource_named(cluster, name) else { return Vec::new() };
        let whole = if cluster.bundle_of(id).is_some() { cluster.root(id) } else { id };
        cluster.primitives_in(whole).filter_map(|id| unit_name(cluster, id).cloned()).collect()
    }

    fn name(&self, locator: &Locator) -> String {
        let first = self.document.root.descendants().find(|element| !element.span.is_nowhere());
        first.map(|element| locator.name(element.span.file.0 as usize).to_owned()).unwrap_or_default()
    }
}
