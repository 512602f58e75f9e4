//! Taking what-ifs away: as commands for the real cluster, and as an edited CIB.

mod commands;
mod print;
mod status;
mod tree;

pub use commands::{commands, location_commands};

use base::diagnostic::Diagnostic;
use base::span::FileId;
use base::words;
use input::element::Element;
use input::xml;
use pacemaker_cib::behaviour::{Behaviour, Pcs};
use pacemaker_cib::coverage::Coverage;
use pacemaker_cib::role::Role;
use report::{Change, Document, Locator, Options, Takeaway};

use self::tree::FreshIds;
use crate::edit::{Edit, Owner, PinKind};
use crate::score_lines::score_lines;
use crate::situation::Situation;

/// `given` is what `document` was read as.
pub fn takeaway(
    document: &pacemaker_forms::Document,
    given: &Situation,
    changes: &[Change],
    options: &Options,
    locator: &Locator,
) -> Result<Takeaway, Diagnostic> {
    if changes.is_empty() {
        return Ok(Takeaway::default());
    }
    let after = given.after(changes)?;
    let mut file_notes: Vec<String> = Vec::new();
    let editor = Editor { document, given, after: &after, options };
    let file = document.root.span.file;
    let (name, text) = (locator.name(file.0 as usize), locator.text(file.0 as usize));
    let file = if let Some(text) = editor.in_place(text, file).filter(|text| editor.reads_back(text)) {
        Document { name: name.to_owned(), text }
    } else {
        let text = editor.afresh();
        file_notes.push("The input is not one whole CIB that can be edited in place, so the edited file is written afresh as XML. An id that the input does not show is made up, in the commands too.".into());
        if !editor.reads_back(&text) {
            file_notes.push("The edited file cannot hold these what-ifs exactly: it gives other scores.".into());
        }
        Document { name: "edited-cib.xml".into(), text }
    };
    if after.cib.status != given.cib.status {
        file_notes.push("The edited file has a made-up status. Push only its configuration to a cluster.".into());
    }
    file_notes.extend(settings_beside_the_file(document, given, options));
    let notes = [notes_on_commands(changes, given, &after), file_notes.clone()].concat();
    Ok(Takeaway { commands: commands(given, &after), files: vec![file], notes, file_notes, ..Takeaway::default() })
}

/// What the answer rests on and a CIB has no place for, so that the edited file alone may be placed otherwise.
fn settings_beside_the_file(document: &pacemaker_forms::Document, given: &Situation, options: &Options) -> Vec<String> {
    let mut notes = Vec::new();
    let has_date_rule = document.root.descendants().any(|element| element.name == "date_expression");
    if has_date_rule && (options.time_zone.is_some() || given.clock.offset() != 0) {
        let zone = options.time_zone.as_deref().unwrap_or("the zone of the time that was set");
        notes.push(format!(
            "A CIB holds no time zone. Its date rules were judged in {zone}, so set that zone again when you open the edited file, or it is read in UTC."
        ));
    }
    if let Some(release) = options.release.filter(|&release| Some(release) != document.own_release) {
        notes.push(format!(
            "The edited file does not say that it was read as Pacemaker {release}, so name that release again when you open it."
        ));
    }
    notes
}

/// What to know before running the commands by which `changes` lead from `before` to `after`.
pub fn notes_on_commands(changes: &[Change], before: &Situation, after: &Situation) -> Vec<String> {
    use Change::{Crash, Inject, NodeDown, NodeFail, NodeUp, Quorum, ResourceFail, Time, Watchdog};
    let edits = after.journal.edits.get(before.journal.edits.len()..).unwrap_or_default();
    let events = changes.iter().filter(|change| {
        matches!(change, Crash { .. } | NodeFail { .. } | NodeUp { .. } | NodeDown { .. } | Inject { .. })
            || matches!(change, ResourceFail { .. } | Quorum { .. } | Watchdog { .. } | Time { .. })
            || matches!(change, Change::Split { .. } | Change::Heal | Change::DeviceFail { .. })
    });
    let events = words::list(events.map(Change::to_string));
    let moves =
        |edit: &Edit| matches!(edit, Edit::Pin(pin) if matches!(pin.kind, PinKind::Move | PinKind::MovePromoted));
    let pins = |edit: &Edit| matches!(edit, Edit::Pin(pin) if pin.kind != PinKind::Prefer);
    let is_transient = |edit: &Edit| matches!(edit, Edit::Set { owner: Owner::NodeStatus(_), .. });
    let is_permanent =
        |edit: &Edit| matches!(edit, Edit::Set { owner: Owner::Node(_), name, value: Some(_) } if name != "standby");
    let stands_in = |edit: &Edit| {
        let Edit::Set { owner: Owner::Node(_) | Owner::NodeStatus(_), name, value: Some(_) } = edit else {
            return false;
        };
        after.cluster().is_ok_and(|cluster| cluster.agent_attributes().iter().any(|it| it.name == *name))
    };
    let made_up = after.cib.nodes.iter().filter(|node| node.stands_in).map(|node| &node.name);
    let made_up = words::list(made_up.filter(|&name| edits.iter().any(|edit| edit.node() == Some(name))));
    let other_pcs = match commands::pcs_of(&after.cib) {
        Pcs::V0_10 => "From pcs 0.11 on, write `move-with-constraint` for `move`, and `--promoted` for `--master`.",
        Pcs::V0_11 => "Before pcs 0.11, write `move` for `move-with-constraint`, and `--master` for `--promoted`.",
    };
    // Only Pacemaker 2.1 comes with either, depending on the vendor.
    let may_differ = after.cib.has(Behaviour::PromotedRoleNames) && !after.cib.has(Behaviour::LegacyFeaturesAreDropped);
    let notes = [
        (!made_up.is_empty(), format!("Write a real node's name for {made_up}, which whynode made up as a stand-in.")),
        (
            after.cib.status.coverage != Coverage::Full && edits.iter().any(stands_in),
            "An agent's attribute only stands in here for what the input does not show. Do not set it on the cluster."
                .into(),
        ),
        (!events.is_empty(), format!("There is no command for an event: {events}.")),
        (edits.iter().any(pins), "A move or a ban lasts until `pcs resource clear` or `crm resource clear`.".into()),
        (may_differ && edits.iter().any(moves), other_pcs.into()),
        // Of an agent's attribute, its caution says so.
        (
            edits.iter().any(|edit| is_permanent(edit) && !stands_in(edit)),
            "A node attribute set this way is permanent, and outlives a reboot.".into(),
        ),
        (edits.iter().any(is_transient), "An agent may set a transient attribute back at its next monitor.".into()),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

struct Editor<'a> {
    document: &'a pacemaker_forms::Document,
    given: &'a Situation,
    after: &'a Situation,
    options: &'a Options,
}

impl Editor<'_> {
    /// The file's own text, in its own schema, with as little changed as can be.
    fn in_place(&self, text: &str, file: FileId) -> Option<String> {
        let written = xml::parse(text, file).ok().filter(|root| root.name == "cib")?;
        let mut root = written.clone();
        let status = self.document.root.child("status")?;
        let is_assumed = self.given.cib.status.coverage == Coverage::NoStatus;
        if !is_assumed || self.after.cib.status != self.given.cib.status || !self.after.cib.have_quorum {
            root.section("status").clone_from(status);
        }
        self.edit(&mut root);
        Some(print::patched(text, &written, &root))
    }

    fn afresh(&self) -> String {
        let mut root = self.document.root.clone();
        let schema = match self.document.behaviours {
            it if it.has(Behaviour::LegacyFeaturesAreDropped) => "pacemaker-3.10",
            it if it.has(Behaviour::PromotedRoleNames) => "pacemaker-3.7",
            _ => "pacemaker-3.5",
        };
        root.set("validate-with", schema);
        for version in ["admin_epoch", "epoch", "num_updates"] {
            let value = root.get(version).unwrap_or("0").to_owned();
            root.set(version, &value);
        }
        for section in ["crm_config", "nodes", "resources", "constraints"] {
            root.section("configuration").section(section);
        }
        self.edit(&mut root);
        print::afresh(&root)
    }

    fn edit(&self, root: &mut Element) {
        let (cib, ids) = (&self.after.cib, &mut FreshIds::of(root));
        self.after.journal.edits.iter().for_each(|edit| tree::apply(edit, root.section("configuration"), ids));
        if !cib.has(Behaviour::PromotedRoleNames) {
            root.section("configuration").walk_mut(&mut |element| self.respell_roles(element));
        }
        let Some(section) = root.child_mut("status") else { return self.set_clock(root) };
        // The mark is ours, and no part of a CIB.
        Coverage::Full.mark(section);
        status::write(section, &self.given.journal.agents.bare_status(&self.given.cib), &cib.status, ids);
        let flags = [("have-quorum", cib.have_quorum), ("no-quorum-panic", cib.had_quorum && !cib.have_quorum)];
        for (name, value) in flags {
            if root.get(name).and_then(pacemaker_cib::values::parse_bool).unwrap_or(false) != value {
                root.set(name, if value { "1" } else { "0" });
            }
        }
        cib.dc_id.iter().for_each(|id| root.set("dc-uuid", id));
        self.set_clock(root);
    }

    fn respell_roles(&self, element: &mut Element) {
        let is_role_pair = matches!(element.get("name"), Some("target-role" | "role"));
        for attribute in &mut element.attributes {
            if (attribute.name.ends_with("role") || (is_role_pair && attribute.name == "value"))
                && let Some(role) = Role::parse(&attribute.value).filter(|role| attribute.value == role.to_string())
            {
                attribute.value = role.name(self.document.behaviours).into();
            }
        }
    }

    fn set_clock(&self, root: &mut Element) {
        if self.options.time.is_some() || self.after.clock.now != self.given.clock.now {
            root.set("execution-date", &self.after.clock.now.0.to_string());
        }
    }

    /// Whether the text, read as any other file, gives the scores that the what-ifs give.
    fn reads_back(&self, text: &str) -> bool {
        let scores = |situation: &Situation| situation.schedule().ok().map(|schedule| score_lines(&schedule));
        let cibs = pacemaker_forms::cibs_in(&[text], Some(self.document.behaviours));
        let read = cibs.first().and_then(|cib| Situation::read(cib, &Options::default()).ok());
        // A constraint that only a model has set must not reach a cluster.
        let mut meant = self.after.clone();
        self.after.journal.agents.take_back_rules(meant.cib_mut());
        read.is_some_and(|read| scores(&Situation { clock: self.after.clock.clone(), ..read }) == scores(&meant))
    }
}
