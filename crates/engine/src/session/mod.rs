//! The engine's front door: read files once, then ask questions.

/// The schedulers share no trait, only the shape of their answers.
macro_rules! either {
    ($cluster:expr, $name:ident => $answer:expr) => {
        match $cluster {
            AnyCluster::Pacemaker($name) => $answer,
            AnyCluster::Swarm($name) => $answer,
        }
    };
}

mod editor;
mod files;
mod pacemaker;
mod receive;
mod recognise;
mod swarm;
mod test;

use std::fmt;

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::requirement_file::Entry;
use report::export::{self, Contents};
use report::{
    Aftermath, Change, Column, Completion, Doubt, DryRun, Explanation, File, Finding, Fixes, Format, Graph, History,
    Inventory, Locator, Offer, Options, Plan, Refusal, Release, Row, Scenario, Scheduler, Sheet, Steps, Summary, Sweep,
    SweepOptions, Table, TableQuery, Takeaway, Target, Timeline, Upgrade, Verification,
};
use rustc_hash::FxHashSet;

use self::pacemaker::Pacemaker;
use self::swarm::Swarm;

pub use self::files::decode;
pub use self::receive::receive;
pub use self::recognise::recognise;

/// A cluster, read from its files, with the what-ifs in effect.
///
/// Each answer is computed when it is asked for. A session can be shared between threads.
pub struct Session {
    locator: Locator,
    given: AnyCluster,
    changes: Vec<Change>,
    /// `given` after `changes`, if there are any.
    changed: Option<AnyCluster>,
    /// What the archive that the files came from had to say.
    provenance: Vec<Finding>,
    /// The lines of the files of requirements. A bad one stands in the way of a test alone.
    requirements: Vec<Entry>,
}

/// Shows no content, which may hold passwords.
impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("scheduler", &self.scheduler()).finish_non_exhaustive()
    }
}

enum AnyCluster {
    Pacemaker(Box<Pacemaker>),
    Swarm(Box<Swarm>),
}

pub(crate) fn refusal(locator: &Locator, diagnostic: &Diagnostic) -> Refusal {
    Refusal { findings: vec![locator.finding(diagnostic)], variables: Vec::new() }
}

impl AnyCluster {
    fn pacemaker(&self, wanted: &str) -> Result<&Pacemaker, Diagnostic> {
        match self {
            AnyCluster::Pacemaker(cluster) => Ok(cluster),
            AnyCluster::Swarm(_) => Err(wrong_scheduler(&format!("{wanted} are Pacemaker's, and this is Swarm input"))),
        }
    }

    fn with_changes(&self, changes: &[Change]) -> Result<AnyCluster, Diagnostic> {
        Ok(match self {
            AnyCluster::Pacemaker(cluster) => AnyCluster::Pacemaker(Box::new(cluster.with_changes(changes)?)),
            AnyCluster::Swarm(cluster) => AnyCluster::Swarm(Box::new(cluster.with_changes(changes)?)),
        })
    }
}

impl Session {
    /// Reads the files, which are recognised by their content. They are copied only if they are borrowed.
    pub fn open(files: impl Into<Vec<File>>, options: &Options) -> Result<Session, Refusal> {
        let mut locator = Locator::default();
        let given =
            files::read(files.into(), options, &mut locator).map_err(|error| files::unreadable(&locator, &error))?;
        Ok(Session {
            requirements: files::requirements(&locator),
            locator,
            given,
            changes: Vec::new(),
            changed: None,
            provenance: Vec::new(),
        })
    }

    /// Reads one state of an [`Archive`](crate::Archive). Places point into the snapshot's files.
    pub fn of_snapshot(snapshot: &report::Snapshot, options: &Options) -> Result<Session, Refusal> {
        let files: Vec<File> = snapshot.files.iter().map(|file| File::new(&file.name, file.text.as_str())).collect();
        Ok(Session { provenance: snapshot.findings.clone(), ..Session::open(files, &snapshot.complete(options))? })
    }

    /// Replaces the what-ifs in effect. If they are refused, the earlier ones stay.
    pub fn what_if(&mut self, changes: &[Change]) -> Result<(), Refusal> {
        if changes != self.changes {
            let changed = (!changes.is_empty()).then(|| self.given.with_changes(changes));
            self.changed = self.answer(changed.transpose())?;
            self.changes = changes.to_vec();
        }
        Ok(())
    }

    pub fn scheduler(&self) -> Scheduler {
        match self.given {
            AnyCluster::Pacemaker(_) => Scheduler::Pacemaker,
            AnyCluster::Swarm(_) => Scheduler::Swarm,
        }
    }

    pub fn summary(&self) -> Result<Summary, Refusal> {
        let summary = either!(self.cluster(), cluster => cluster.summary(&self.locator));
        let summary = self.qualified(summary, |summary| &mut summary.headline)?;
        let changes = self.changes.iter().map(|change| self.concealed(change).in_words(self.scheduler())).collect();
        Ok(Summary {
            doubt: self.doubt(),
            scheduler: self.scheduler(),
            changes,
            cautions: self.cautions()?,
            findings: self.notices()?,
            ..summary
        })
    }

    /// Set if something that could bear on placement is unread or missing. Every headline then says so.
    pub fn doubt(&self) -> Option<Doubt> {
        Doubt::of(&self.findings(either!(&self.given, given => given.gaps())))
    }

    /// What reading the input had to say, limits of the model included. The summary holds these too.
    pub fn notices(&self) -> Result<Vec<Finding>, Refusal> {
        Ok(self.findings(self.answer(either!(self.cluster(), cluster => cluster.notices()))?))
    }

    /// Those of the notices that can bear on today's placement, or with a name on that resource's.
    pub fn notices_bearing_on(&self, name: Option<&str>) -> Result<Vec<Finding>, Refusal> {
        Ok(self.findings(self.answer(match self.cluster() {
            AnyCluster::Pacemaker(cluster) => cluster.notices_bearing_on(name),
            // Services compete for the same nodes, so each bears on the others.
            AnyCluster::Swarm(cluster) => cluster.notices(),
        })?))
    }

    pub fn inventory(&self) -> Result<Inventory, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.inventory()))
    }

    /// A table, or a part of one. Under what-ifs, rows and cells that differ also say how they were before.
    pub fn table(&self, query: &TableQuery) -> Result<Table, Refusal> {
        let mut rows = Vec::new();
        let table = self.table_by_row(query, &mut |_, row| rows.push(row))?;
        Ok(Table { rows, ..table })
    }

    /// As [`Session::table`], but each row goes to `take`, with the columns, and is not kept. A table of a million cells
    /// then needs the memory of one row.
    pub fn table_by_row(&self, query: &TableQuery, take: &mut dyn FnMut(&[Column], Row)) -> Result<Table, Refusal> {
        let sheet = self.sheet(query)?;
        let before = self.changed.as_ref().map(|_| either!(&self.given, given => given.sheet(query, &self.locator)));
        Ok(sheet.view(query, before.and_then(Result::ok).as_ref(), take))
    }

    /// The steps of a cell of the placement table, by its row's key and its column's name.
    pub fn steps(&self, row: &str, column: &str) -> Result<Steps, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.steps(row, column, &self.locator)))
    }

    /// Why a resource or service is where it is, or why it is or is not on a node. Given the name of a Pacemaker node:
    /// why it is fenced, offline or empty. The same name twice always means the node.
    pub fn explain(&self, name: &str, node: Option<&str>) -> Result<Explanation, Refusal> {
        let explanation = either!(self.cluster(), cluster => cluster.explain(name, node, &self.locator));
        if let (AnyCluster::Pacemaker(cluster), Some(Doubt { unread: 0, .. })) = (self.cluster(), self.doubt())
            && self.answer(cluster.is_conclusive(name, node))?
        {
            return self.answer(explanation);
        }
        self.qualified(explanation, |it| &mut it.headline)
    }

    /// Every problem, from reading the input and from checking the configuration, the gravest first.
    pub fn check(&self) -> Result<Vec<Finding>, Refusal> {
        let mut diagnostics = self.answer(either!(self.cluster(), cluster => cluster.notices()))?;
        diagnostics.extend(self.answer(either!(self.cluster(), cluster => cluster.check()))?);
        diagnostics.extend(self.bad_requirements(&[]));
        Ok(self.findings(diagnostics))
    }

    /// The row and column of the placement table that a place in a file is about, by its offset in UTF-16 units.
    pub fn locate(&self, file: usize, offset: usize) -> Result<Target, Refusal> {
        let table = self.sheet(&TableQuery::default())?.table;
        let constraints = match self.cluster() {
            AnyCluster::Pacemaker(cluster) => cluster.constraints(),
            AnyCluster::Swarm(_) => &[],
        };
        let is_here = |span| self.locator.place(span).is_some_and(|place| editor::covers(place, file, offset));
        Ok(match constraints.iter().find(|constraint| is_here(constraint.span)) {
            Some(constraint) => editor::subject_of(constraint, &table),
            None => editor::locate(&table, file, offset),
        })
    }

    /// The names and keys that an editor of these files can offer.
    pub fn completions(&self) -> Result<Vec<Completion>, Refusal> {
        Ok(editor::completions(self.scheduler(), self.inventory()?))
    }

    /// A table, with the summary, the plan and the problems where the format has room for them.
    pub fn export(&self, format: Format, query: &TableQuery) -> Result<String, Refusal> {
        let plan = (self.scheduler() == Scheduler::Pacemaker).then(|| self.plan()).transpose()?;
        let contents = Contents { summary: self.summary()?, table: self.table(query)?, plan, findings: self.check()? };
        Ok(export::write(&contents, format, &self.locator))
    }

    /// The what-ifs that suit a resource or service, a node, both together, or with neither the whole cluster.
    pub fn offers(&self, name: Option<&str>, node: Option<&str>) -> Result<Vec<Offer>, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.offers(name, node)))
    }

    /// The what-ifs in effect, as commands and as edited files.
    pub fn takeaway(&self) -> Result<Takeaway, Refusal> {
        let mut takeaway = self.answer(either!(&self.given, given => given.takeaway(&self.changes, &self.locator)))?;
        if self.changes.iter().any(|change| self.concealed(change) != *change) {
            takeaway.notes.push("This holds your what-ifs' values in full, which other answers hide.".into());
        }
        Ok(takeaway.with_cautions(self.cautions()?))
    }

    /// The smallest sets of changes that put a resource or service on a node. Each has been tried.
    /// For Swarm the node may be empty: the changes then end a stall, or make all tasks run.
    pub fn fixes(&self, name: &str, node: &str) -> Result<Fixes, Refusal> {
        let mut fixes =
            self.qualified(either!(self.cluster(), cluster => cluster.fixes(name, node)), |it| &mut it.headline)?;
        fixes.fixes.iter_mut().for_each(report::Fix::withhold_private_commands);
        Ok(fixes)
    }

    /// The failures to try; [`Session::aftermath`] tries one.
    pub fn sweep(&self, options: &SweepOptions) -> Result<Sweep, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.sweep(options)))
    }

    pub fn aftermath(&self, scenario: &Scenario, options: &SweepOptions) -> Result<Aftermath, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.aftermath(scenario, options)))
    }

    /// Pacemaker: the lines of `crm_simulate -sSQ`.
    pub fn scores(&self) -> Result<String, Refusal> {
        self.answer(self.cluster().pacemaker("Scores").and_then(Pacemaker::scores))
    }

    /// Pacemaker: what the cluster will do.
    pub fn plan(&self) -> Result<Plan, Refusal> {
        let plan = self.cluster().pacemaker("Plans").and_then(|cluster| cluster.plan(&self.locator));
        self.qualified(plan, |it| &mut it.headline)
    }

    /// Pacemaker: the colocations and orderings around a resource, or all of them.
    pub fn graph(&self, name: Option<&str>) -> Result<Graph, Refusal> {
        self.answer(self.cluster().pacemaker("Graphs").and_then(|cluster| cluster.graph(name, &self.locator)))
    }

    /// Pacemaker: when the passing of time will change a placement.
    pub fn timeline(&self) -> Result<Timeline, Refusal> {
        let timeline = self.cluster().pacemaker("Timelines").and_then(|cluster| cluster.timeline(&self.locator));
        self.qualified(timeline, |it| &mut it.headline)
    }

    /// Pacemaker: what changed from each CIB among the files to the next; or only where that moved one resource.
    pub fn history(&self, resource: Option<&str>) -> Result<History, Refusal> {
        self.answer(self.given.pacemaker("Comparisons").and_then(|cluster| cluster.history(resource, &self.locator)))
    }

    /// Pacemaker: our scores and our plan against the `crm_simulate -s` output among the files.
    pub fn verify(&self) -> Result<Verification, Refusal> {
        let verification = self.cluster().pacemaker("Scores").and_then(|cluster| cluster.verify(&self.locator));
        self.qualified(verification, |it| &mut it.headline)
    }

    /// Pacemaker: what another release would refuse, drop or read otherwise, and what that would move.
    pub fn upgrade(&self, to: Release) -> Result<Upgrade, Refusal> {
        let upgrade = self.cluster().pacemaker("Upgrades").and_then(|cluster| cluster.upgrade(to, &self.locator));
        self.qualified(upgrade, |it| &mut it.headline)
    }

    /// Swarm: the placement of every service, as the JSON of `whynode place`.
    pub fn placement(&self) -> Result<DryRun, Refusal> {
        self.answer(match self.cluster() {
            AnyCluster::Swarm(cluster) => cluster.placement(self.notices()?),
            AnyCluster::Pacemaker(_) => Err(wrong_scheduler("this is Pacemaker input, and has no Swarm services")),
        })
    }

    /// Swarm: the nodes before any what-if, whatever form they came in, as `docker node inspect` would print them.
    pub fn inspected_nodes(&self) -> Result<String, Refusal> {
        self.answer(match &self.given {
            AnyCluster::Swarm(cluster) => Ok(cluster.inspected_nodes()),
            AnyCluster::Pacemaker(_) => Err(wrong_scheduler("this is Pacemaker input, and has no Swarm nodes")),
        })
    }

    /// Swarm: a service's rolling update, step by step. Without a name, the first that stalls or else is updated.
    pub fn rollout(&self, service: Option<&str>) -> Result<report::Rollout, Refusal> {
        let rollout = match self.cluster() {
            AnyCluster::Swarm(cluster) => cluster.rollout(service, &self.locator),
            AnyCluster::Pacemaker(_) => Err(wrong_scheduler("rollouts are Swarm's, and this is Pacemaker input")),
        };
        self.qualified(rollout, |it| &mut it.headline)
    }

    fn cluster(&self) -> &AnyCluster {
        self.changed.as_ref().unwrap_or(&self.given)
    }

    fn concealed(&self, change: &Change) -> Change {
        change.concealed(|name| either!(self.cluster(), cluster => cluster.kind_of_attribute(name)))
    }

    /// They follow from the what-ifs, so those of a fix are the same however its changes come to be in effect.
    fn cautions(&self) -> Result<Vec<String>, Refusal> {
        match (&self.given, &self.changed) {
            (AnyCluster::Pacemaker(given), Some(AnyCluster::Pacemaker(changed))) => {
                self.answer(changed.cautions(given))
            }
            (AnyCluster::Swarm(given), Some(AnyCluster::Swarm(changed))) => Ok(changed.cautions(given, &self.changes)),
            _ => Ok(Vec::new()),
        }
    }

    fn sheet(&self, query: &TableQuery) -> Result<Sheet<'_>, Refusal> {
        self.answer(either!(self.cluster(), cluster => cluster.sheet(query, &self.locator)))
    }

    /// Where the files came from; then the gravest first, then by place, and each once.
    fn findings(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<Finding> {
        diagnostics.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.span));
        let mut seen = FxHashSet::default();
        let own = diagnostics.iter().filter(|&each| seen.insert(each)).map(|each| self.locator.finding(each));
        self.provenance.iter().cloned().chain(own).collect()
    }

    /// An answer whose headline tells of any doubt.
    fn qualified<T>(&self, result: Result<T, Diagnostic>, headline: fn(&mut T) -> &mut String) -> Result<T, Refusal> {
        let mut answer = self.answer(result)?;
        self.doubt().inspect(|doubt| doubt.qualify(headline(&mut answer)));
        Ok(answer)
    }

    fn answer<T>(&self, result: Result<T, Diagnostic>) -> Result<T, Refusal> {
        result.map_err(|error| refusal(&self.locator, &error))
    }
}

fn wrong_scheduler(message: &str) -> Diagnostic {
    Diagnostic::error("wrong-scheduler", Span::NOWHERE, message)
}
