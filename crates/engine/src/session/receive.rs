//! Whether a text that is pasted or opened replaces one that an editor holds, adds to it, or is refused.

use std::collections::{BTreeMap, BTreeSet};

use base::Text;
use base::diagnostic::Diagnostic;
use base::span::{FileId, Span};
use input::outline::{Account, TextSubject};
use input::{Input, env_file};
use report::{Arrival, Content, File, Finding, Locator, Reception, Scheduler};

use super::recognise;

/// What should become of the `held` files when the `new` ones join them. A refused file is still judged by its looks,
/// for a caller that lets the user open it to mend it.
pub fn receive(held: impl Into<Vec<File>>, new: impl Into<Vec<File>>) -> Reception {
    let held: Vec<Outline> = held.into().into_iter().map(Outline::of).collect();
    let mut new: Vec<Outline> = new.into().into_iter().map(Outline::of).collect();
    let changes_scheduler = scheduler(&held).zip(scheduler(&new)).is_some_and(|(old, new)| old != new);
    let other_cluster = changes_scheduler || is_other_cluster(&held, &new);
    let kept = if other_cluster { &[] } else { &held[..] };
    let mut superseded: Vec<usize> = (0..kept.len()).filter(|&at| kept[at].is_superseded_by(&new)).collect();
    spare_other_stacks(&mut superseded, kept, &new);

    if changes_scheduler && !accounts(&new).any(stands_alone) {
        let refusal = refusal("it adds to a cluster of the other scheduler", "Give that cluster first.");
        for outline in &mut new {
            outline.refuse(&refusal);
        }
    }
    let used: BTreeSet<Text> = kept.iter().chain(&new).flat_map(|outline| outline.variables.clone()).collect();
    let mut variables = BTreeMap::new();
    for outline in new.iter_mut().filter(|outline| outline.content == Content::Variables) {
        outline.assignments.retain(|(name, _)| used.contains(name.as_str()));
        variables.extend(outline.assignments.clone());
        if outline.assignments.is_empty() {
            outline.refuse(&refusal("it sets only variables that nothing here uses", "Give the stack file first."));
        }
    }
    Reception { arrivals: new.into_iter().map(Outline::arrival).collect(), other_cluster, superseded, variables }
}

/// Among several stacks, a new file replaces only the one that shares most services with it.
fn spare_other_stacks(superseded: &mut Vec<usize>, held: &[Outline], new: &[Outline]) {
    let stacks: Vec<(usize, &Account)> = (0..held.len()).filter_map(|at| Some((at, held[at].stack()?))).collect();
    if stacks.iter().filter(|(_, stack)| stack.is_whole()).count() < 2 {
        return;
    }
    let likest = |new: &Account| {
        let likeness = |old: &Account| (old.names.intersection(&new.names).count(), old.names == new.names);
        let namesakes = stacks.iter().filter(|(_, old)| old.is_whole() == new.is_whole() && likeness(old).0 > 0);
        namesakes.max_by_key(|(_, old)| likeness(old)).map(|&(at, _)| at)
    };
    let replaced: Vec<usize> = new.iter().filter_map(Outline::stack).filter_map(likest).collect();
    superseded.retain(|at| held[*at].stack().is_none() || replaced.contains(at));
}

fn refusal(message: &str, remedy: &str) -> Finding {
    Locator::default().finding(&Diagnostic::error("nothing-to-supplement", Span::NOWHERE, message).with_remedy(remedy))
}

/// One text, judged by itself.
#[derive(Default)]
struct Outline {
    content: Content,
    /// None, if it cannot be read.
    accounts: Vec<Account>,
    /// The variables that it uses.
    variables: Vec<Text>,
    /// The variables that it sets.
    assignments: Vec<(String, String)>,
    refusal: Option<Finding>,
}

impl Outline {
    fn of(file: File) -> Outline {
        let mut locator = Locator::default();
        match input::decode(file.bytes, FileId::default()) {
            Ok(text) => {
                locator.add(&file.name, text);
                Outline::of_text(&locator)
            }
            Err(refusal) => Outline { refusal: Some(locator.finding(&refusal)), ..Outline::default() },
        }
    }

    fn of_text(locator: &Locator) -> Outline {
        let text = locator.text(0);
        if let Some(assignments) = env_file::assignments(text) {
            return Outline { content: Content::Variables, assignments, ..Outline::default() };
        }
        if input::requirement_file::is_requirements(text) {
            return Outline { content: Content::Requirements, ..Outline::default() };
        }
        let mut variables = Vec::new();
        let accounts = input::load(&[text]).and_then(|input| match input {
            Input::Pacemaker(input) => {
                variables = pacemaker_forms::role_variables(&input);
                pacemaker_forms::outline(input)
            }
            Input::Swarm(sources, _) => {
                variables = swarm::read::variables(&sources);
                swarm::read::outline(&sources)
            }
        });
        let refusal = accounts.as_ref().err().map(|refusal| locator.finding(refusal));
        let accounts = accounts.unwrap_or_default();
        let content = accounts.first().map_or_else(|| recognise(text), |first| content_of(first.subject));
        Outline { content, accounts, variables, assignments: Vec::new(), refusal }
    }

    fn refuse(&mut self, why: &Finding) {
        self.refusal.get_or_insert_with(|| why.clone());
    }

    fn stack(&self) -> Option<&Account> {
        self.accounts.iter().find(|account| account.subject == TextSubject::Stack)
    }

    fn is_supplement(&self) -> bool {
        !self.accounts.is_empty() && !self.accounts.iter().any(Account::is_whole)
    }

    /// A text that says anything which the new ones do not replace stays, unless it would be a second configuration.
    fn is_superseded_by(&self, new: &[Outline]) -> bool {
        let is_like = |other: &&Outline| other.content == self.content && !other.is_supplement();
        // Where either cannot be read, there is only its look to go by.
        let is_replaced_by_look =
            new.iter().filter(is_like).any(|other| other.accounts.is_empty() || self.accounts.is_empty());
        let is_replaced = |old: &Account| accounts(new).any(|new| supersedes(new, old));
        let is_replaced_whole = match self.accounts.first() {
            Some(first) if first.subject == TextSubject::Configuration => is_replaced(first),
            Some(_) => self.accounts.iter().all(is_replaced),
            None => false,
        };
        is_replaced_whole || (is_replaced_by_look && !self.is_supplement())
    }

    fn arrival(self) -> Arrival {
        Arrival { content: self.content, supplement: self.is_supplement(), refusal: self.refusal }
    }
}

fn accounts(outlines: &[Outline]) -> impl Iterator<Item = &Account> {
    outlines.iter().flat_map(|outline| &outline.accounts)
}

fn content_of(subject: TextSubject) -> Content {
    match subject {
        TextSubject::Configuration | TextSubject::Amendments => Content::Configuration,
        TextSubject::Status => Content::Status,
        TextSubject::Scores => Content::Scores,
        TextSubject::Environment => Content::Environment,
        TextSubject::Nodes | TextSubject::NodeList | TextSubject::NodeLabels => Content::Nodes,
        TextSubject::Stack | TextSubject::InspectedServices | TextSubject::Commands | TextSubject::Constraints => {
            Content::Services
        }
        TextSubject::Tasks => Content::Tasks,
        TextSubject::Volumes => Content::Volumes,
        TextSubject::Changes => Content::Changes,
    }
}

fn scheduler(outlines: &[Outline]) -> Option<Scheduler> {
    outlines.iter().find_map(|outline| match outline.content {
        Content::Configuration | Content::Status | Content::Scores | Content::Environment => Some(Scheduler::Pacemaker),
        Content::Nodes | Content::Services | Content::Tasks | Content::Volumes | Content::Changes => {
            Some(Scheduler::Swarm)
        }
        Content::Variables | Content::Requirements | Content::Unknown => None,
    })
}

/// Whether somebody would begin with this, to look at a cluster.
fn stands_alone(account: &Account) -> bool {
    !matches!(
        account.subject,
        TextSubject::Amendments
            | TextSubject::Status
            | TextSubject::Scores
            | TextSubject::Environment
            | TextSubject::Constraints
            | TextSubject::Tasks
            | TextSubject::Changes
            | TextSubject::NodeLabels
            | TextSubject::Volumes
    )
}

/// A whole Pacemaker configuration is another cluster's if it shares no node, or no resource, with any that is held.
/// A swarm's nodes and its stacks go with any others, so there a new text only replaces its like.
fn is_other_cluster(held: &[Outline], new: &[Outline]) -> bool {
    let is_configuration = |account: &&Account| account.subject == TextSubject::Configuration;
    // A status speaks for the cluster until a configuration does.
    let speaker =
        if accounts(held).any(|it| is_configuration(&it)) { TextSubject::Configuration } else { TextSubject::Status };
    let held: Vec<&Account> = accounts(held).filter(|account| account.subject == speaker).collect();
    let new: Vec<&Account> = accounts(new).filter(is_configuration).filter(|account| account.is_whole()).collect();
    let has_whole = held.iter().any(|account| account.is_whole());
    let mut bases = held.iter().filter(|account| account.is_whole() || !has_whole);
    let differ = |a: &BTreeSet<Text>, b: &BTreeSet<Text>| !a.is_empty() && !b.is_empty() && a.is_disjoint(b);
    let is_unlike =
        |old: &Account| new.iter().all(|new| differ(&new.nodes, &old.nodes) || differ(&new.names, &old.names));
    !held.is_empty() && !new.is_empty() && bases.all(|old| is_unlike(old))
}

fn supersedes(new: &Account, old: &Account) -> bool {
    let covers = new.nodes.is_superset(&old.nodes) && new.names.is_superset(&old.names);
    let overlaps = !new.nodes.is_disjoint(&old.nodes) || !new.names.is_disjoint(&old.names);
    match (new.subject, old.subject) {
        // A list adds no label to the nodes that were inspected, and must not cost them theirs.
        (TextSubject::NodeList, TextSubject::Nodes) => new.is_whole() && !overlaps,
        // The leader alone is a whole swarm only if no more of its swarm is known.
        (TextSubject::Nodes | TextSubject::NodeList, TextSubject::Nodes | TextSubject::NodeList) => {
            covers || (new.is_whole() && (new.nodes.len() > 1 || !overlaps))
        }
        (new, old) if new != old => false,
        // One change follows another.
        (TextSubject::Changes, _) => false,
        _ if old.is_whole() => new.is_whole(),
        // An overlay outlives a new version of the file that it lies on.
        (TextSubject::Stack, _) if new.is_whole() => !overlaps,
        // These would be counted twice, where a later definition of anything else takes the earlier one's place.
        (TextSubject::Tasks | TextSubject::Commands | TextSubject::Stack, _) => overlaps,
        (TextSubject::Configuration, _) if new.is_whole() => overlaps,
        _ => covers,
    }
}
