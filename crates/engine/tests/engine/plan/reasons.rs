use pacemaker_answers::plan::PlanWording;
use pacemaker_cib::cib::Task;
use pacemaker_scheduler::plan::Event;

use super::*;

/// The chain of causes, each with the start of the XML that it points to.
fn why(cib: &TestCib, resource: &str) -> Vec<String> {
    let (analysis, xml) = (cib.analyse(), cib.xml());
    let plan = analysis.plan().unwrap();
    let entry = plan.entries_of(analysis.id(resource)).next().unwrap();
    let element = |bytes| xml.get(bytes).and_then(|text: &str| text.split(' ').next()).unwrap_or_default().to_owned();
    let links = PlanWording { plan, schedule: &analysis.schedule }.why(entry).into_iter();
    links.map(|link| format!("{} {}", link.text, element(link.span.bytes())).trim().to_owned()).collect()
}

#[test]
fn a_blocked_start_leads_through_constraints_to_what_has_no_node() {
    let cib = single().primitives(&["db", "web", "ip"]).location("db", "a", BAN).order("db", "web", "");
    check(&[&why(&cib.colocation("ip", "web", "INFINITY", ""), "ip")]);
}

#[test]
fn a_restart_leads_to_the_failure_behind_it() {
    let cib = single().resource(group("shop", &["fs", "web"], "")).failing("fs", "a").running("web", "a");
    check(&[&why(&cib, "web"), &cib.session().plan()]);
}

#[test]
fn a_blocked_stop_leads_to_the_lack_of_fencing() {
    let cib = pair().with_fencing().primitives(&["db"]).running("db", "a").lost("a").without_quorum();
    check(&[&why(&cib, "db"), &cib.session().plan()]);
}

#[test]
fn a_line_names_the_nearest_cause_and_the_root() {
    let cib = single().resource(disabled("db")).primitives(&["web", "cron"]).running("db", "a");
    check(&[
        &cib.order("db", "web", "").order("web", "cron", "").session().plan(),
        &pair().primitives(&["db"]).running("db", "a").attributes("a", "standby=on").session().plan(),
    ]);
}

#[test]
fn only_what_takes_a_service_down_interrupts_it() {
    let cib = pair().resource(migratable("vm")).primitives(&["db", "new"]).running("vm", "a").running("db", "a");
    let actions = actions(&cib.attributes("a", "standby=on"));
    let interrupted: Vec<&str> = actions.iter().filter(|it| it.interrupts).map(|it| it.name.as_str()).collect();
    assert_eq!((actions.len(), interrupted), (3, vec!["db"]));
}

#[test]
fn the_events_of_a_migration_end_with_a_stop_at_its_source() {
    let cib = pair().resource(migratable("vm")).running("vm", "a").location("vm", "b", "9");
    let analysis = cib.analyse();
    let node = |name: &str| analysis.schedule.cluster.node_named(name).unwrap();
    let expected = [("b", Task::Monitor), ("a", Task::MigrateTo), ("b", Task::MigrateFrom), ("a", Task::Stop)];
    assert_eq!(
        analysis.plan().unwrap().events(&analysis.schedule),
        expected.map(|(name, task)| Event::Run(analysis.id("vm"), node(name), task))
    );
}

#[test]
fn what_stops_for_good_does_not_stop_for_being_active_twice() {
    let cib = pair().resource(disabled("db")).running("db", "a").running("db", "b");
    check(&[&cib.session().plan()]);
}
