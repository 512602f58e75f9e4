//! Holds what answers say in snapshots. After a change of wording that is meant, run the tests with
//! `INSTA_UPDATE=always` and read the diff.

use report::{
    Action, Aftermath, Commands, Contest, Evidence, Explanation, Finding, Fix, Fixes, Highlight, Place, Plan, Refusal,
    Row, Step, Steps, Summary, Sweep, Table, Takeaway, Timeline,
};

/// Compares the answers with the test's file in `tests/snapshots`, so a test calls this once.
#[track_caller]
pub fn check(answers: &[&dyn Wording]) {
    let name = std::thread::current().name().expect("the name of the test").replace("::", ".");
    let text = answers.iter().map(|answer| answer.lines().join("\n")).collect::<Vec<_>>().join("\n\n");
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// All that an answer says, as plain lines.
pub trait Wording {
    fn lines(&self) -> Vec<String>;
}

/// A line, with others indented below it.
fn under(head: impl Into<String>, parts: &[&dyn Wording]) -> Vec<String> {
    let below = parts.iter().flat_map(|part| part.lines()).map(|line| format!("  {line}"));
    std::iter::once(head.into()).chain(below).collect()
}

fn at(place: Option<Place>) -> String {
    place.map(|place| format!(" [line {}]", place.line)).unwrap_or_default()
}

fn marks(marks: &[(bool, &str)]) -> String {
    marks.iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| format!(" [{mark}]")).collect()
}

fn aside(label: &str, value: Option<impl std::fmt::Display>) -> String {
    value.map(|value| format!(" [{label} {value}]")).unwrap_or_default()
}

impl Wording for String {
    fn lines(&self) -> Vec<String> {
        str::lines(self).map(str::to_owned).collect()
    }
}

impl<T: Wording> Wording for Vec<T> {
    fn lines(&self) -> Vec<String> {
        self.iter().flat_map(T::lines).collect()
    }
}

impl<T: Wording> Wording for Option<T> {
    fn lines(&self) -> Vec<String> {
        self.iter().flat_map(T::lines).collect()
    }
}

impl<T: Wording> Wording for Result<T, Refusal> {
    fn lines(&self) -> Vec<String> {
        match self {
            Ok(answer) => answer.lines(),
            Err(refusal) => under("refused:", &[&refusal.findings]),
        }
    }
}

/// Under a label, unless there is nothing to say.
impl<T: Wording> Wording for (&str, &T) {
    fn lines(&self) -> Vec<String> {
        if self.1.lines().is_empty() { Vec::new() } else { under(format!("{}:", self.0), &[self.1]) }
    }
}

impl Wording for Finding {
    fn lines(&self) -> Vec<String> {
        under(format!("{:?} {}: {}{}", self.severity, self.code, self.message, at(self.place)), &[&self.remedy])
    }
}

impl Wording for Summary {
    fn lines(&self) -> Vec<String> {
        under(&self.title, &[&self.headline, &self.highlights])
    }
}

impl Wording for Highlight {
    fn lines(&self) -> Vec<String> {
        vec![format!("{} {}", self.name, self.text)]
    }
}

impl Wording for Explanation {
    fn lines(&self) -> Vec<String> {
        under(&self.headline, &[&self.evidence, &self.contest])
    }
}

impl Wording for Evidence {
    fn lines(&self) -> Vec<String> {
        let about = aside("about", self.subject.as_ref()) + &aside("on", self.node.as_ref());
        let head = format!("- {}{}{about}{}", self.text, at(self.place), aside("undo:", self.undo.as_ref()));
        under(head, &[&self.because, &("detail", &self.detail)])
    }
}

impl Wording for Contest {
    fn lines(&self) -> Vec<String> {
        let terms = self.terms.iter().map(|it| format!("{}: {} to {}{}", it.text, it.winner, it.loser, at(it.place)));
        under(format!("{} against {}: {}", self.winner, self.loser, self.margin), &[&terms.collect::<Vec<_>>()])
    }
}

impl Wording for Steps {
    fn lines(&self) -> Vec<String> {
        under(&self.title, &[&self.steps])
    }
}

impl Wording for Step {
    fn lines(&self) -> Vec<String> {
        let figures = aside("by", self.amount) + &aside("total", self.total);
        vec![format!("{:?}: {}{figures}{}{}", self.kind, self.text, at(self.place), aside("undo:", self.undo.as_ref()))]
    }
}

impl Wording for Table {
    fn lines(&self) -> Vec<String> {
        let columns = self.columns.iter().map(|it| format!(" | {}{}", it.name, aside("is", it.unavailable.as_ref())));
        under(&self.title, &[&(self.corner.clone() + &columns.collect::<String>()), &self.rows, &self.notes])
    }
}

impl Wording for Row {
    fn lines(&self) -> Vec<String> {
        let cell = |cell: &report::Cell| {
            let before = marks(&[(cell.current, "here now")]) + &aside("was", cell.before.as_ref());
            format!("| {}: {}{before}{}", cell.verdict.label(), cell.text, aside("note:", cell.note.as_ref()))
        };
        let asides = aside("was", self.before.as_ref()) + &aside("doubt:", self.doubt.as_ref());
        let head = format!("{}{} ({:?}) {}{asides}", "> ".repeat(self.depth), self.name, self.outcome, self.status);
        under(head.trim_end(), &[&self.cells.iter().map(cell).collect::<Vec<_>>()])
    }
}

impl Wording for Plan {
    fn lines(&self) -> Vec<String> {
        under("plan:", &[&self.actions, &self.findings])
    }
}

impl Wording for Action {
    fn lines(&self) -> Vec<String> {
        let marks = marks(&[(self.blocked, "blocked"), (self.stalls, "stalls"), (self.interrupts, "interrupts")]);
        let head =
            format!("{}. {} {} ({}){marks}{}", self.wave, self.verb.label(), self.name, self.nodes, at(self.place));
        under(head, &[&self.reason])
    }
}

impl Wording for Timeline {
    fn lines(&self) -> Vec<String> {
        let moments = self.moments.iter().flat_map(|it| under(format!("{}: {}", it.time, it.cause), &[&it.effects]));
        under(&self.headline, &[&moments.collect::<Vec<_>>()])
    }
}

impl Wording for Fixes {
    fn lines(&self) -> Vec<String> {
        under(&self.headline, &[&self.fixes])
    }
}

impl Wording for Fix {
    fn lines(&self) -> Vec<String> {
        let (cautions, effects, notes) =
            (("cautions", &self.cautions), ("effects", &self.effects), ("notes", &self.notes));
        under(format!("- {}", self.text), &[&cautions, &effects, &self.commands, &notes])
    }
}

impl Wording for report::Upgrade {
    fn lines(&self) -> Vec<String> {
        under(&self.headline, &[&self.concerns, &self.scope])
    }
}

impl Wording for report::Concern {
    fn lines(&self) -> Vec<String> {
        let behaviours: Vec<String> = self.behaviours.iter().map(|it| format!("[{}]", it.name)).collect();
        let effect =
            |it: &report::UpgradeEffect| format!("{} {}{}", it.name, it.text, aside("without", it.without.as_ref()));
        let effects: Vec<String> = self.effects.iter().map(effect).collect();
        let rewrite = self.rewrite.iter().flat_map(|it| under(format!("rewrite: {}", it.text), &[&it.commands]));
        let head = format!("{}: {}{}", self.kind.label(), self.text, at(self.place));
        under(head, &[&behaviours, &effects, &rewrite.collect::<Vec<_>>(), &self.advice])
    }
}

impl Wording for Takeaway {
    fn lines(&self) -> Vec<String> {
        under("takeaway:", &[&self.commands, &("notes", &self.notes)])
    }
}

impl Wording for Commands {
    fn lines(&self) -> Vec<String> {
        under(format!("{}:", self.tool), &[&self.lines])
    }
}

impl Wording for Sweep {
    fn lines(&self) -> Vec<String> {
        let assumptions: Vec<String> = self.assumptions.iter().map(|it| it.text.clone()).collect();
        under("sweep:", &[&assumptions, &("stopped already", &self.stopped)])
    }
}

impl Wording for Aftermath {
    fn lines(&self) -> Vec<String> {
        let impacts = self.impacts.iter().map(|it| format!("{} {}: {}", it.name, it.fate.label(), it.reason));
        under(format!("without {}:", self.scenario.name), &[&self.note, &impacts.collect::<Vec<_>>()])
    }
}

/// A sweep, and each of its failures.
pub fn swept(session: &whynode_engine::Session, options: &report::SweepOptions) -> Vec<String> {
    let sweep = session.sweep(options).unwrap();
    let aftermaths = sweep.scenarios.iter().flat_map(|scenario| session.aftermath(scenario, options).lines());
    sweep.lines().into_iter().chain(aftermaths).collect()
}
