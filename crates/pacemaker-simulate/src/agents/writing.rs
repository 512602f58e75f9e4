//! Putting what the models say into the CIB.

use std::sync::Arc;

use base::Text;
use base::span::Span;
use compact_str::format_compact;
use pacemaker_cib::cib::{Cib, Constraint, ConstraintKind, LocationDef, Preference, Status, Subject};
use pacemaker_cib::role::Role;
use pacemaker_cib::rules::{Comparison, Expression, NodeTest, Rule, Test, ValueSource};
use pacemaker_cib::score::Score;
use pacemaker_cib::values::parse_score;

use super::{Agents, Lifetime, Member, Reason, Replication, Value};

/// A model's last word on one attribute of one node.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub name: Text,
    pub value: Value,
    pub lifetime: Lifetime,
    pub reason: Reason,
    /// If not, the CIB has the input's value, which may be another.
    pub is_written: bool,
}

/// A model's last word on its fence handler's constraint.
#[derive(Clone, Debug, Default)]
pub(super) struct FenceRule {
    pub spares: Option<Vec<Text>>,
    pub is_written: bool,
    /// Those of the input that the model has taken away.
    lifted: Vec<Constraint>,
}

impl Member {
    /// What the node had may be gone, so the model's next word is written whatever its last was.
    pub(super) fn forget_transient(&mut self) {
        self.notes.retain(|note| note.lifetime == Lifetime::Forever && note.is_written);
        self.overruled.clear();
        self.has_opening_score = false;
    }

    fn last_word(&self, name: &str) -> Option<&Value> {
        self.notes.iter().find(|note| note.name == name).map(|note| &note.value)
    }
}

impl Replication {
    /// What the model says now, apart from what it leaves alone.
    pub(super) fn word_on(&self, member: &Member) -> Vec<Note> {
        let (value, reason) = self.model.score(self, member);
        let note = |name, value, lifetime| Note { name, value, lifetime, reason, is_written: true };
        let mut notes = vec![note(self.score_name().clone(), value, self.model.lifetime_of_score())];
        notes.extend(self.model.attributes(self, member).into_iter().map(|it| note(it.name, it.value, it.lifetime)));
        notes.retain(|note| {
            note.value != Value::Kept
                && (member.is_up || note.lifetime == Lifetime::Forever)
                && !member.overruled.contains(&note.name)
                && !(member.has_opening_score && note.name == *self.score_name())
        });
        notes
    }

    pub(super) fn release_overruled(&mut self, at: usize) {
        let names = std::mem::take(&mut self.members[at].overruled);
        if !names.is_empty() {
            self.resume(at, &names);
        }
    }

    pub(super) fn release_opening_score(&mut self, at: usize) {
        if std::mem::take(&mut self.members[at].has_opening_score) {
            self.resume(at, &[self.score_name().clone()]);
        }
    }

    /// From now on the model overwrites these attributes, though only once its word changes.
    fn resume(&mut self, at: usize, names: &[Text]) {
        let notes = self.word_on(&self.members[at]).into_iter().filter(|note| names.contains(&note.name));
        self.members[at].notes.extend(notes.map(|note| Note { is_written: false, ..note }));
    }

    /// Whether scores have changed in a way that bears on promoting the member, which the scheduler saw at `seen`.
    pub(crate) fn puts_choice_in_doubt(&self, chosen: usize, seen: Option<Score>) -> bool {
        self.members.iter().enumerate().any(|(at, member)| match self.new_score(member) {
            None => false,
            Some(_) if at == chosen => true,
            Some(value) => matches!(value, Value::Set(score) if parse_score(&score) >= seen),
        })
    }

    /// Nothing if it is as it was.
    fn new_score(&self, member: &Member) -> Option<Value> {
        let (name, (value, _)) = (self.score_name(), self.model.score(self, member));
        // In a new cluster, a node has no score only if the input has scored another. That choice stands.
        let differs = member.last_word(name).map_or(!self.is_new, |last| *last != value);
        (differs && value != Value::Kept && member.is_up && !member.overruled.contains(name)).then_some(value)
    }

    /// Tells whether the CIB has changed.
    pub(crate) fn write(&mut self, cib: &mut Arc<Cib>) -> bool {
        let mut has_changed = self.write_rule(cib);
        for at in 0..self.members.len() {
            for mut note in self.word_on(&self.members[at]) {
                let member = &mut self.members[at];
                let last = member.notes.iter().position(|it| it.name == note.name).map(|at| member.notes.remove(at));
                match last {
                    Some(last) if last.value == note.value => note.is_written = last.is_written,
                    _ => has_changed |= put(cib, &member.node, &note),
                }
                member.notes.push(note);
            }
        }
        has_changed
    }

    pub(super) fn rule_id(&self) -> Text {
        format_compact!("drbd-fence-by-handler-{}", self.whole)
    }

    pub(super) fn is_fenced_by(&self, constraint: &Constraint) -> bool {
        let ConstraintKind::Location(LocationDef { subject: Subject::Named(name), .. }) = &constraint.kind else {
            return false;
        };
        constraint.is_drbd_fence() && *name == self.whole
    }

    fn write_rule(&mut self, cib: &mut Arc<Cib>) -> bool {
        let spares = self.model.fence_rule(self);
        if spares == self.rule.spares {
            return false;
        }
        let cib = Arc::make_mut(cib);
        let role = Role::Promoted.name(cib.behaviours);
        let constraints = &mut Arc::make_mut(&mut cib.constraints).raw;
        let lifted: Vec<Constraint> = constraints.extract_if(.., |it| self.is_fenced_by(it)).collect();
        if !self.rule.is_written {
            self.rule.lifted.extend(lifted);
        }
        constraints.extend(spares.as_ref().map(|nodes| self.constraint(role, nodes)));
        (self.rule.is_written, self.rule.spares) = (spares.is_some(), spares);
        true
    }

    fn constraint(&self, role: &str, spared: &[Text]) -> Constraint {
        let (id, span) = (self.rule_id(), Span::NOWHERE);
        let is_not = |node: &Text| {
            let test = NodeTest {
                attribute: "#uname".into(),
                comparison: Comparison::Ne,
                value: Some(node.clone()),
                source: ValueSource::Literal,
                value_type: None,
                needs_node: true,
            };
            Expression { id: format_compact!("{id}-{node}"), span, test: Test::Node(test) }
        };
        let rule = Rule {
            id: format_compact!("{id}-rule"),
            span,
            score: Some("-INFINITY".into()),
            role: Some(role.into()),
            expressions: spared.iter().map(is_not).collect(),
            ..Rule::default()
        };
        let (subject, preference) = (Subject::Named(self.whole.clone()), Preference::Rule(rule));
        let kind = ConstraintKind::Location(LocationDef { subject, role: None, discovery: None, preference });
        Constraint { id, kind, sets: Vec::new(), lifetime: Vec::new(), span }
    }
}

/// Even a permanent attribute goes into the status, which overrides the configuration and leaves it the user's own.
/// Tells whether that changes anything.
pub(super) fn put(cib: &mut Arc<Cib>, node: &str, note: &Note) -> bool {
    let wanted = if let Value::Set(value) = &note.value { Some(value.as_str()) } else { None };
    if cib.status.node(node).and_then(|status| status.attribute(&note.name)) == wanted {
        return false;
    }
    let status = Arc::make_mut(cib).node_status(node);
    match wanted {
        Some(value) => status.set_attribute(&note.name, value),
        None => status.remove_attributes(&|name| name == note.name),
    }
    true
}

impl Agents {
    /// The node has lost its transient attributes.
    pub(crate) fn forget(&mut self, node: &str) {
        for member in self.all_mut().iter_mut().flat_map(|it| &mut it.members).filter(|member| member.node == node) {
            member.forget_transient();
            member.is_up = false;
        }
    }

    /// Puts back what the agents have set for good, on nodes that have been down.
    pub(crate) fn restore_permanent(&self, cib: &mut Arc<Cib>) {
        for (node, note) in self.written().filter(|(_, note)| note.lifetime == Lifetime::Forever) {
            put(cib, node, note);
        }
    }

    /// The status as it would be had no model written to it.
    pub(crate) fn bare_status(&self, cib: &Cib) -> Status {
        let mut status = cib.status.clone();
        for (node, note) in self.written() {
            let entries = status.nodes.iter_mut().filter(|entry| entry.name.as_ref() == Some(node));
            entries.for_each(|entry| entry.remove_attributes(&|name| name == note.name));
        }
        status
    }

    /// Makes the constraints the user's own again.
    pub(crate) fn take_back_rules(&self, cib: &mut Cib) {
        for replication in self.all().iter().filter(|it| it.rule.is_written || !it.rule.lifted.is_empty()) {
            let constraints = &mut Arc::make_mut(&mut cib.constraints).raw;
            constraints.retain(|it| !replication.is_fenced_by(it));
            constraints.extend(replication.rule.lifted.iter().cloned());
        }
    }

    fn written(&self) -> impl Iterator<Item = (&Text, &Note)> {
        let members = self.all().iter().flat_map(|it| &it.members);
        members.flat_map(|it| it.notes.iter().filter(|note| note.is_written).map(move |note| (&it.node, note)))
    }
}
