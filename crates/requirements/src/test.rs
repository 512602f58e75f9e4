//! From requirements to a ruling on each.

use base::diagnostic::Diagnostic;
use base::limits;
use base::span::Span;
use input::requirement::{Demand, Requirement};
use report::{
    Change, Counterexample, Doubt, Evidence, Explanation, Judgement, Locator, Ruling, TestOptions, TestReport,
};

use crate::counterexamples::{Kin, counterexample, grouped};
use crate::coverage::{coverage, shortfalls, unknown};
use crate::mend::Mender;
use crate::model::{Model, Remark, Reservation};
use crate::names::Names;
use crate::scope::Scope;
use crate::search::{Breaches, End, Findings, Observer, Search};

/// Each cause takes a replay. Past this many, only the first counterexample of a requirement is told.
const MOST_REQUIREMENTS_IN_FULL: usize = 10;

/// A cluster, and what its session knows of it.
pub struct Setting<'a> {
    pub model: &'a dyn Model,
    pub locator: &'a Locator,
    /// The what-ifs that the model has been given.
    pub in_effect: &'a [Change],
    pub doubt: Option<Doubt>,
    /// Why a service is where it is, after some what-ifs.
    pub explain: &'a dyn Fn(&[Change], &str) -> Option<Explanation>,
}

/// With no `requirements`, the built-in ones apply. Those of `options` are among them already.
pub fn test(
    setting: &Setting,
    requirements: &[Requirement],
    options: &TestOptions,
    observer: Observer,
) -> Result<TestReport, Diagnostic> {
    let model = setting.model;
    let (catalogue, start) = (model.catalogue(), model.start(&[])?);
    let (scope, names) = (Scope::new(options, &catalogue.events)?, Names { catalogue: &catalogue, start: &start });
    limits::REQUIREMENTS.check(requirements.len(), Span::NOWHERE)?;
    requirements.iter().try_for_each(|requirement| names.vet(requirement))?;
    names.vet_scope(&scope)?;

    let is_built_in = requirements.is_empty();
    let demands = if is_built_in { built_in(model) } else { requirements.iter().map(|it| it.demand.clone()).collect() };
    let search = Search { start: &start, demands: &demands, scope: &scope, most_steps: limits::TEST_STEPS.most };
    let findings = search.run(observer)?;
    let mut judgements = judgements(setting, &search, &findings);
    for (judgement, requirement) in judgements.iter_mut().zip(requirements) {
        judgement.place = setting.locator.place(requirement.span);
    }
    Ok(TestReport {
        headline: headline(&judgements, is_built_in, &findings, &scope),
        ruling: judgements.iter().map(|judgement| judgement.ruling).max().unwrap_or_default(),
        is_built_in,
        requirements: judgements,
        coverage: coverage(&findings, &scope, &catalogue),
        assumptions: model.assumptions(&scope),
    })
}

pub(crate) fn built_in(model: &dyn Model) -> Vec<Demand> {
    model.keeps_running().into_iter().chain([Demand::NothingRunsTwice]).collect()
}

fn judgements(setting: &Setting, search: &Search, findings: &Findings) -> Vec<Judgement> {
    let tried = || search.demands.iter().zip(&findings.breaches);
    let holding = tried().filter(|(_, it)| it.kept.is_empty() && it.gap.is_none()).map(|(demand, _)| demand.clone());
    let mut mender = Mender::new(setting.model, search, holding.collect());
    let mut with_counterexamples = 0;
    let judge = |(demand, breaches): (&Demand, &Breaches)| {
        let (ruling, doubts) = rule(setting, search.scope, demand, breaches, findings);
        let (mut groups, mut omitted) = grouped(breaches);
        with_counterexamples += usize::from(!groups.is_empty());
        if with_counterexamples > MOST_REQUIREMENTS_IN_FULL && !groups.is_empty() {
            omitted += groups.drain(1..).map(|kin| kin.len()).sum::<usize>();
        }
        let may_mend = ruling == Ruling::Broken && doubts.is_empty() && findings.end != End::Cancelled;
        Judgement {
            text: demand.to_string(),
            ruling,
            doubts,
            fix: groups.first().filter(|_| may_mend).and_then(|kin| mender.fix(demand, kin[0])),
            counterexamples: told(setting, search, demand, &groups),
            omitted,
            ..Judgement::default()
        }
    };
    tried().map(judge).collect()
}

fn told(setting: &Setting, search: &Search, demand: &Demand, groups: &[Kin]) -> Vec<Counterexample> {
    let shortcoming = groups.first().and_then(|_| setting.model.shortcoming(demand));
    let tell = |kin: &Kin| {
        let mut counterexample = counterexample(kin, setting.in_effect, setting.explain);
        if !kin[0].has_quorum
            && let Ok(Some(headline)) = search.ask(&kin[0].route, &|scene| scene.demise())
        {
            counterexample.cause = Explanation { headline, ..Explanation::default() };
        }
        if let Some(Remark { text, span }) = &shortcoming {
            let cause = &mut counterexample.cause;
            cause.headline = format!("{text} {}", cause.headline);
            let cited = setting.locator.place(*span).map(|place| Evidence {
                text: text.clone(),
                place: Some(place),
                ..Evidence::default()
            });
            cause.evidence.splice(..0, cited);
        }
        counterexample
    };
    groups.iter().map(tell).collect()
}

/// With the doubts that bear on it.
pub(crate) fn rule(
    setting: &Setting,
    scope: &Scope,
    demand: &Demand,
    breaches: &Breaches,
    findings: &Findings,
) -> (Ruling, Vec<String>) {
    let mut reservations = Vec::from_iter(setting.doubt.as_ref().map(|it| Reservation::Present(it.text.clone())));
    reservations.extend(setting.model.reservation(demand));
    let is_start_known = reservations.iter().all(|it| matches!(it, Reservation::Future(_)));
    let mut doubts: Vec<String> =
        reservations.into_iter().map(|(Reservation::Future(text) | Reservation::Present(text))| text).collect();
    if let Some(breach) = breaches.kept.first() {
        let shorter = breaches.gap.iter().filter(|(events, _)| events.len() < breach.route.events.len());
        doubts.extend(shorter.map(|gap| format!("Fewer events may break it too. {}", unknown(gap))));
        return (if is_start_known { Ruling::Broken } else { Ruling::Undecided }, doubts);
    }
    doubts.extend(setting.model.blind_spot(demand, scope).filter(|_| scope.depth > 0));
    doubts.extend(shortfalls(findings, breaches));
    (if doubts.is_empty() { Ruling::Holds } else { Ruling::Undecided }, doubts)
}

fn headline(judgements: &[Judgement], is_built_in: bool, findings: &Findings, scope: &Scope) -> String {
    let with = |ruling: Ruling| judgements.iter().filter(|judgement| judgement.ruling == ruling).count();
    let (all, broken, undecided) = (judgements.len(), with(Ruling::Broken), with(Ruling::Undecided));
    let noun = if is_built_in { "built-in requirement" } else { "requirement" };
    let through = match scope.depth {
        _ if findings.end == End::NoNewState => "through any number of events".to_owned(),
        0 => "at the start".to_owned(),
        1 => "through any one event".to_owned(),
        depth => format!("through any {depth} events"),
    };
    let are = |number: usize| if number == 1 { "is" } else { "are" };
    match (broken, undecided) {
        (0, 0) if all == 1 && is_built_in => "Nothing runs twice, but no service runs at all.".to_owned(),
        (0, 0) if all == 1 => format!("The {noun} holds {through}."),
        (0, 0) => format!("All {all} {noun}s hold {through}."),
        (0, _) if all == 1 => format!("The {noun} is undecided."),
        (_, 0) if all == 1 => format!("The {noun} is broken."),
        (0, _) => format!("{undecided} of {all} {noun}s {} undecided.", are(undecided)),
        (_, 0) => format!("{broken} of {all} {noun}s {} broken.", are(broken)),
        _ => format!("{broken} of {all} {noun}s {} broken, and {undecided} undecided.", are(broken)),
    }
}
