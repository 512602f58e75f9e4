//! The requirements that hold today, as a file to begin from.

use base::diagnostic::Diagnostic;
use base::{Text, conceal, limits};
use input::requirement::{Demand, Subject, Whereabouts};
use itertools::Itertools;
use report::{Ruling, TestOptions};

use crate::counterexamples::{grouped, headline};
use crate::judge::{nodes_of, running, violation};
use crate::model::{Catalogue, Scene};
use crate::names::Names;
use crate::scope::Scope;
use crate::search::{Observer, Search};
use crate::test::{Setting, built_in, rule};

/// The same search passes on the result. What one would expect to hold, and does not, stands in it as a comment.
pub fn suggest(setting: &Setting, options: &TestOptions, observer: Observer) -> Result<String, Diagnostic> {
    let model = setting.model;
    let (catalogue, start) = (model.catalogue(), model.start(&[])?);
    let (scope, names) = (Scope::new(options, &catalogue.events)?, Names { catalogue: &catalogue, start: &start });
    names.vet_scope(&scope)?;
    let Some(scene) = start.arrivals.first().map(|arrival| &*arrival.scene) else { return Ok(String::new()) };

    let intended = model.intentions().into_iter().filter(|demand| violation(demand, scene).is_none());
    let mut expected = built_in(model);
    expected.splice(expected.len() - 1..expected.len() - 1, intended.chain([Demand::Quorum]));
    let guesses = guesses(&expected, scene, &catalogue, &scope);
    let demands: Vec<Demand> = expected.iter().chain(&guesses).unique().cloned().collect();
    let search = Search { start: &start, demands: &demands, scope: &scope, most_steps: limits::TEST_STEPS.most };
    let findings = search.run(observer)?;

    let (mut holding, mut others) = (Vec::new(), Vec::new());
    for (demand, breaches) in demands.iter().zip(&findings.breaches) {
        match rule(setting, &scope, demand, breaches, &findings) {
            (Ruling::Holds, _) => holding.push(demand),
            _ if !expected.contains(demand) => {}
            (Ruling::Broken, _) => others.push((demand, "Broken", headline(grouped(breaches).0[0][0]))),
            (Ruling::Undecided, doubts) => others.push((demand, "Undecided", doubts.join(" "))),
        }
    }
    let mut lines = vec![format!("# These hold today, to a depth of {}.", scope.depth)];
    let strongest = holding.iter().filter(|demand| !holding.iter().any(|other| outdoes(other, demand)));
    lines.extend(by_subject(strongest.copied().collect()).into_iter().map(Demand::to_string));
    for (demand, ruling, why) in others {
        lines.extend([String::new(), format!("# {ruling}. {why}"), format!("# {demand}")]);
    }
    Ok(lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect())
}

/// What is so of the running services now, and may be by design: how many instances they have, and their site.
fn guesses(expected: &[Demand], scene: &dyn Scene, catalogue: &Catalogue, scope: &Scope) -> Vec<Demand> {
    let attributes: Vec<&Text> = catalogue.site_attributes.iter().chain([&scope.site_attribute]).unique().collect();
    let mut guesses = Vec::new();
    for demand in expected {
        let Demand::Runs { subject, .. } = demand else { continue };
        let (now, nodes) = (running(subject, scene), nodes_of(subject, scene));
        let on_fullest_node = nodes.iter().counts().into_values().max().unwrap_or(1);
        let counts =
            (0..=scope.depth).flat_map(|lost| [lost, lost * on_fullest_node]).map(|lost| now.saturating_sub(lost));
        let counts = counts.chain([now / 2, 2]).filter(|count| (2..=now).contains(count));
        guesses.extend(counts.map(|at_least| Demand::Runs { subject: subject.clone(), at_least }));
        guesses.extend(attributes.iter().filter_map(|name| site_of(subject, &nodes, name, scene, catalogue)));
    }
    guesses
}

/// Nothing if every node has that value, as the demand would then say nothing.
fn site_of(subject: &Subject, nodes: &[Text], name: &Text, scene: &dyn Scene, catalogue: &Catalogue) -> Option<Demand> {
    let value = nodes.iter().map(|node| scene.attribute(node, name)).all_equal_value().ok()??;
    let is_telling = catalogue.nodes.iter().any(|node| scene.attribute(node, name).as_ref() != Some(&value));
    let is_writable =
        conceal::compared(name, &value) == value && !value.is_empty() && !value.contains([' ', '"', '\'']);
    (is_telling && is_writable)
        .then(|| Demand::On(subject.clone(), Whereabouts::Attribute { name: name.clone(), value }))
}

fn outdoes(stronger: &Demand, weaker: &Demand) -> bool {
    matches!((stronger, weaker), (Demand::Runs { subject, at_least }, Demand::Runs { subject: same, at_least: fewer })
        if subject == same && at_least > fewer)
}

/// Those about one service stand together, and those about the whole cluster last.
fn by_subject(demands: Vec<&Demand>) -> Vec<&Demand> {
    let name = |demand: &Demand| demand.subjects().first().map(|subject| subject.name.clone());
    let names: Vec<Option<Text>> = demands.iter().filter_map(|it| name(it)).unique().map(Some).chain([None]).collect();
    names.iter().flat_map(|wanted| demands.iter().copied().filter(move |it| name(it) == *wanted)).collect()
}
