//! The models of the agents that decide promotion.

use itertools::Itertools;
use pacemaker_simulate::what_if::Settled;
use pacemaker_simulate::world::World;
use report::{Fate, File, Options, RedactOptions, SweepOptions};
use whynode_engine::Session;

use crate::testing::{TestCib, block, check, meta, situation_of, swept};
use crate::what_if::changes;

const MONITORS: &str = "op monitor interval=10 role=Promoted op monitor interval=11 role=Unpromoted";
const STATEFUL: &str = "ocf:pacemaker:Stateful";
const DRBD: &str = "ocf:linbit:drbd params drbd_resource=r0";
const PAF: &str = "ocf:heartbeat:pgsqlms";
const HANA: &str = "ocf:suse:SAPHana params SID=HA1";
const PGSQL: &str = "ocf:heartbeat:pgsql params rep_mode=sync";
const GALERA: &str = "ocf:heartbeat:galera";
const REDIS: &str = "ocf:heartbeat:redis";

/// A configuration without a status. `nodes` are parted by commas, and each may have `attributes`.
fn configured(nodes: &str, agent: &str, more: &str) -> String {
    let count = nodes.split(", ").count();
    let promoted = if agent.starts_with(GALERA) { count } else { 1 };
    let nodes: String = nodes.split(", ").map(|node| format!("node {node}\n")).collect();
    format!(
        "{nodes}primitive fence stonith:fence_test\nprimitive db {agent} {MONITORS}
clone db-clone db meta promotable=true promoted-max={promoted}\nproperty no-quorum-policy=ignore\n{more}\n"
    )
}

fn pair(agent: &str) -> String {
    configured("a, b", agent, "")
}

fn trio(agent: &str) -> String {
    configured("a, b, c", agent, "")
}

/// Where `db` runs once all has settled, with its promotion score, and a star where it is promoted: `a*10 b:5`.
fn outcome(text: &str, what_ifs: &str) -> String {
    instances(&situation_of(text, None).after(&changes(what_ifs)).unwrap().settled().unwrap())
}

fn instances(settled: &Settled) -> String {
    assert!(!settled.is_restless);
    let cluster = &settled.analysis.schedule.cluster;
    let spots = settled.layout.services().flatten().filter(|unit| unit.name.starts_with("db")).flat_map(|it| &it.spots);
    spots
        .map(|spot| {
            let score = cluster.nodes[cluster.node_named(&spot.node).unwrap()].attributes.get("master-db");
            format!("{}{}{}", spot.node, if spot.is_promoted { "*" } else { ":" }, score.unwrap_or("none"))
        })
        .join(" ")
}

#[track_caller]
fn assert_outcomes(text: &str, cases: &[(&str, &str)]) {
    let found = cases.iter().map(|&(what_ifs, _)| (what_ifs, outcome(text, what_ifs))).collect_vec();
    assert_eq!(found, cases.iter().map(|&(what_ifs, expected)| (what_ifs, expected.to_owned())).collect_vec());
}

fn open(text: &str, what_ifs: &str) -> Session {
    let mut session = Session::open([File::new("config", text)], &Options::default()).unwrap();
    session.what_if(&changes(what_ifs)).unwrap();
    session
}

/// Makes `a` the first primary, and lets it win any contest that the agent leaves open.
const PREFERS_A: &str = "location likes-a db-clone role=Promoted 3: a";

#[test]
fn stateful_scores_its_role_and_a_returning_node() {
    assert_outcomes(
        &configured("a, b", STATEFUL, PREFERS_A),
        &[("", "a*10 b:5"), ("then, crash a", "b*10"), ("then, crash a, then, online a", "a:5 b*10")],
    );
    let strongly = configured("a, b", STATEFUL, &PREFERS_A.replace('3', "7"));
    assert_outcomes(&strongly, &[("then, crash a, then, online a", "a*10 b:5")]);
}

#[test]
fn drbd_promotes_no_copy_that_has_missed_writes() {
    assert_outcomes(
        &configured("a, b", DRBD, PREFERS_A),
        &[
            ("", "a*10000 b:10000"),
            ("then, crash a", "b*10000"),
            ("then, crash b, then, online b, then, crash a", "b*10000"),
            ("then, crash b, then, crash a, online b", "b:none"),
            ("then, standby b, then, standby a, online b", "b:none"),
            ("then, crash b, then, crash a, then, online a", "a*10000"),
            ("then, crash a, then, online a", "a*10000 b:10000"),
            ("then, standby a, standby b, then, online b", "b:none"),
            ("then, standby a, standby b, then, online b, then, online a", "a*10000 b:10000"),
        ],
    );
    let adjusted = configured("a, b", &format!("{DRBD} adjust_master_score=\"5 10 100 200\""), PREFERS_A);
    assert_outcomes(&adjusted, &[("", "a*200 b:200"), ("then, standby a, standby b, then, online b", "b*200")]);
}

#[test]
fn drbd_fences_a_lost_peer_until_it_has_caught_up() {
    let text = configured("a, b", DRBD, PREFERS_A);
    let has_rule =
        |what_ifs| open(&text, what_ifs).inventory().unwrap().constraints.iter().any(|it| it.contains("drbd-fence"));
    assert!(has_rule("then, crash b, then") && has_rule("then, crash a, then, online a"));
    assert!(!has_rule("then, crash b, then, online b, then") && !has_rule("then, standby b, then"));

    let takeaway = open(&text, "then, crash b, then").takeaway().unwrap();
    assert!(!takeaway.files[0].text.contains("drbd-fence"));
    assert!(!takeaway.notes.iter().any(|note| note.contains("other scores")));
}

#[test]
fn a_fence_rule_in_the_input_stands() {
    let rule = "location drbd-fence-by-handler-r0-db-clone db-clone rule $role=Promoted -inf: #uname ne b";
    assert_outcomes(&configured("a, b", DRBD, rule), &[("", "a:10 b*10000"), ("then, crash b", "a:none")]);
}

#[test]
fn hana_takes_over_and_registers_as_its_parameters_say() {
    for agent in [HANA, "ocf:suse:SAPHanaController params SID=HA1"] {
        let with = |parameters: &str| configured("a, b", &format!("{agent} {parameters}"), PREFERS_A);
        assert_outcomes(
            &with(""),
            &[("", "a*150 b:100"), ("then, fail db", "a*150 b:100"), ("then, crash a", "b*150")],
        );
        assert_outcomes(
            &with("PREFER_SITE_TAKEOVER=true"),
            &[
                ("then, fail db", "b*150"),
                ("then, fail db, then, cleanup db", "b*150"),
                ("then, standby a, then, online a", "b*150"),
                ("then, move db-clone b", "b*150"),
                ("then, fail db b", "a*150 b:100"),
                ("then, standby b, then, fail db", "a*150"),
                ("then, standby b, then, crash a, online b", "b:-INFINITY"),
                ("then, stop db-clone, then, start db-clone", "a*150 b:100"),
                ("then, crash a, then, online a, attribute a master-db 100", "a:100 b*150"),
            ],
        );
        assert_outcomes(
            &with("PREFER_SITE_TAKEOVER=true AUTOMATED_REGISTER=true"),
            &[
                ("then, fail db", "a:100 b*150"),
                ("then, move db-clone b", "a:100 b*150"),
                ("then, crash a, then, online a, then, crash b", "a*150"),
            ],
        );
        assert_outcomes(&with("PREFER_SITE_TAKEOVER=never"), &[("then, crash a", "b:-INFINITY")]);
    }
}

const HANA_NODES: &str =
    "a attributes hana_ha1_site=SiteA lpa_ha1_lpt=30, b attributes hana_ha1_site=SiteB lpa_ha1_lpt=1772452000";
const OUT_OF_SYNC: &str = "property SAPHanaSR: hana_ha1_site_srHook_SiteA=SFAIL";

#[test]
fn hana_goes_by_its_records_in_the_configuration() {
    let agent = format!("{HANA} PREFER_SITE_TAKEOVER=true");
    assert_outcomes(
        &configured(HANA_NODES, &agent, ""),
        &[
            ("", "a:100 b*150"),
            ("crash b", "a*150"),
            ("then, property hana_ha1_site_srHook_SiteA SFAIL, crash b", "a:-INFINITY"),
            ("then, attribute a hana_ha1_sync_state SFAIL, fail db", "a:-INFINITY b*150"),
        ],
    );
    assert_outcomes(
        &configured(HANA_NODES, &agent, OUT_OF_SYNC),
        &[("", "a:-INFINITY b*150"), ("then, crash b", "a:-INFINITY")],
    );
}

#[test]
fn a_scale_out_site_needs_all_of_its_nodes() {
    let agent = "ocf:suse:SAPHanaController params SID=HA1 PREFER_SITE_TAKEOVER=true";
    let nodes = [("a", "WDF"), ("b", "WDF"), ("c", "ROT"), ("d", "ROT")];
    let nodes = nodes.iter().map(|(node, site)| format!("{node} attributes hana_ha1_site={site}")).join(", ");
    assert_outcomes(
        &configured(&nodes, agent, "property SAPHanaSR: hana_ha1_site_srr_WDF=P"),
        &[
            ("", "a*150 b:-10000 c:100 d:-12200"),
            ("then, crash b", "c*150 d:-10000"),
            ("then, crash d", "a*150 b:-10000 c:none"),
        ],
    );
    assert_outcomes(&configured("a, b, c, d", agent, ""), &[("", "a:none b:none c:none d:none")]);
}

#[test]
fn rules_see_the_attributes_of_a_model() {
    let reader = "primitive reader IPaddr2
location to-secondary reader rule inf: hana_ha1_sync_state eq SOK and hana_ha1_roles eq 4:S:master1:master:worker:master
location to-primary reader rule 2000: hana_ha1_sync_state eq PRIM";
    let text = configured(HANA_NODES, &format!("{HANA} AUTOMATED_REGISTER=true"), reader);
    let node = |what_ifs| {
        let settled = situation_of(&text, None).after(&changes(what_ifs)).unwrap().settled().unwrap();
        settled.layout.unit("reader").unwrap().spots[0].node.to_string()
    };
    assert_eq!(["", "then, crash a", "then, crash b, then, online b"].map(node), ["a", "b", "b"]);
}

#[test]
fn pgsql_promotes_its_synchronous_standby_and_locks_a_former_primary_out() {
    assert_outcomes(
        &configured("a, b, c", PGSQL, PREFERS_A),
        &[
            ("", "a*1000 b:100 c:-INFINITY"),
            ("then, crash a", "b*1000 c:100"),
            ("then, crash a, then, online a", "b*1000 c:100"),
            ("then, fail db", "b*1000 c:100"),
            ("then, crash a, crash b", "c:-INFINITY"),
            ("then, crash b, then, online b", "a*1000 b:-INFINITY c:100"),
        ],
    );
    let settled = situation_of(&configured("a, b, c", PGSQL, PREFERS_A), None).settled().unwrap();
    let status = |node| settled.situation.cib.status.node(node).unwrap().attribute("db-status").unwrap();
    assert_eq!(["a", "b", "c"].map(status), ["PRI", "HS:sync", "HS:async"]);

    let asynchronous = configured("a, b, c", &PGSQL.replace("=sync", "=async"), PREFERS_A);
    assert_outcomes(&asynchronous, &[("", "a*1000 b:-INFINITY c:-INFINITY"), ("then, crash a, crash b", "c*1000")]);
}

#[test]
fn paf_recovers_in_place_and_ranks_its_standbys() {
    assert_outcomes(
        &configured("a, b, c", PAF, PREFERS_A),
        &[
            ("", "a*1001 b:1000 c:990"),
            ("then, fail db", "a*1001 b:1000 c:990"),
            ("then, crash a", "b*1001 c:1000"),
            ("then, crash a, then, online a", "a:-1000 b*1001 c:1000"),
            ("then, stop db-clone, then, start db-clone", "a*1001 b:1000 c:990"),
        ],
    );
    let chosen = configured("a, b, c attributes master-db=1", PAF, "");
    assert_outcomes(
        &chosen,
        &[("", "a:1000 b:990 c*1001"), ("then, standby c, then, online c", "a*1001 b:1000 c:990")],
    );
}

#[test]
fn galera_needs_its_own_majority_and_then_every_node() {
    assert_outcomes(
        &trio(GALERA),
        &[
            ("", "a*100 b*100 c*100"),
            ("then, crash a", "b*100 c*100"),
            ("then, crash a, then, online a", "a*100 b*100 c*100"),
            ("then, crash a, crash b", "c:none"),
            ("then, crash a, crash b, then, online a", "a:none c:none"),
            ("then, crash a, crash b, then, online a, online b", "a*100 b*100 c*100"),
            ("then, standby a, then, standby b, then, standby c, then, online c", "c*100"),
            ("then, standby a, then, standby b, then, standby c, then, online a", "a:none"),
        ],
    );
    assert_outcomes(&pair(GALERA), &[("then, crash a", "b:none")]);
    assert_outcomes(&pair(&format!("{GALERA} params two_node_mode=true")), &[("then, crash a", "b*100")]);
}

#[test]
fn a_galera_minority_that_pacemaker_stops_cannot_start_alone() {
    assert_outcomes(
        &trio(GALERA).replace("no-quorum-policy=ignore", "no-quorum-policy=stop"),
        &[
            ("then, crash a, crash b, then, online a", "a:none c:none"),
            ("then, crash a, crash b, then, online a, online b", "a*100 b*100 c*100"),
            ("then, crash a, standby b, then, standby c, then, online c", "c*100"),
        ],
    );
}

#[test]
fn with_no_status_a_crash_meets_a_running_primary() {
    let text = configured("a, b", &format!("{HANA} AUTOMATED_REGISTER=false"), PREFERS_A);
    assert_outcomes(&text, &[("crash a, then, online a", "b*150"), ("crash b, then, online b", "a*150 b:100")]);
}

const LAST_WAS_B: &str = "property redis_replication: db_REPL_INFO=b";

#[test]
fn redis_favours_its_last_primary() {
    assert_outcomes(
        &configured("a, b", REDIS, LAST_WAS_B),
        &[("", "a:2 b*1001"), ("then, fail db", "a:2 b*1001"), ("then, crash b, then, online b", "a*2 b:2")],
    );
    assert_outcomes(
        &configured("a, b", &format!("{REDIS} params wait_last_known_master=true"), LAST_WAS_B),
        &[
            ("then, crash b", "a*1"),
            ("then, standby a, then, crash b, online a", "a:none"),
            ("then, standby a, then, crash b, online a, then, online b", "a:1 b*1000"),
        ],
    );
}

fn running(agent: &str, scores: [&str; 2]) -> TestCib {
    let primitive = format!(r#"<primitive id="db" class="ocf" {agent}/>"#);
    let clone = format!(r#"<clone id="db-clone">{}{primitive}</clone>"#, meta("promotable=true"));
    let cib = TestCib::new(&["a", "b"]).resource(clone).promoted("db", "a").running("db", "b");
    cib.attributes("a", &format!("master-db={}", scores[0])).attributes("b", &format!("master-db={}", scores[1]))
}

#[test]
fn values_in_the_input_stand_until_something_changes_them() {
    let lagging = running(r#"provider="heartbeat" type="pgsqlms""#, ["1234", "-990"]).xml();
    assert_outcomes(
        &lagging,
        &[
            ("then", "a*1234 b:-990"),
            ("crash a", "b:-990"),
            ("standby b, then, online b", "a*1234 b:1000"),
            ("attribute b master-db 7", "a*1234 b:7"),
        ],
    );
}

#[test]
fn scores_in_the_input_choose_the_first_primary() {
    let scored = configured("a attributes master-db=50, b attributes master-db=100", REDIS, "");
    assert_outcomes(&scored, &[("", "a:50 b*100"), ("then, crash b", "a*50")]);
    assert_outcomes(&pair(REDIS), &[("attribute b master-db 500", "a:2 b*500")]);
}

#[test]
fn each_side_of_a_split_has_its_own_agents() {
    let unfenced =
        |nodes, agent: &str| configured(nodes, agent, &format!("{PREFERS_A}\nproperty stonith-enabled=false"));
    let sides = |text: &str, what_ifs: &str| {
        let endings = World::from(situation_of(text, None)).endings(&changes(what_ifs)).unwrap();
        endings.iter().flat_map(|ending| &ending.sides).map(instances).join(" | ")
    };
    assert_eq!(sides(&unfenced("a, b", DRBD), "then, split b"), "a*10000 | b*10000");
    assert_eq!(sides(&unfenced("a, b", DRBD), "then, split b, then, heal"), "a*10000 b:10");
    assert_eq!(sides(&unfenced("a, b", HANA), "then, split b"), "a*150 | b*150");
    assert_eq!(sides(&unfenced("a, b", HANA), "then, split b, then, heal"), "a*150");
    assert_eq!(sides(&unfenced("a, b, c", PGSQL), "then, split c"), "a*1000 b:100 | c:-INFINITY");
    assert_eq!(sides(&unfenced("a, b, c", PAF), "then, split a, then, heal"), "a:-1000 b*1001 c:1000");
    assert_eq!(sides(&unfenced("a, b, c", GALERA), "then, split c"), "a*100 b*100 | c:none");
    assert_eq!(sides(&unfenced("a, b, c", GALERA), "then, split c, then, heal"), "a*100 b*100 c*100");
}

#[test]
fn a_node_that_the_simulators_events_bring_back_is_scored_again() {
    let cib = running(r#"provider="pacemaker" type="Stateful""#, ["10", "5"]).xml();
    assert_outcomes(&cib, &[("-d b, then, -u b", "a*10 b:5"), ("-d b, -u b", "a*10 b:5")]);
}

#[test]
fn a_former_hana_primary_starts_once_the_input_shows_it_registered() {
    let parameters = block("instance_attributes", "SID=HA1");
    let primitive =
        format!(r#"<primitive id="db" class="ocf" provider="suse" type="SAPHana">{parameters}</primitive>"#);
    let clone = format!(r#"<clone id="db-clone">{}{primitive}</clone>"#, meta("promotable=true"));
    let cib = TestCib::new(&["a", "b"]).resource(clone).promoted("db", "a").attributes("a", "master-db=150");
    for (role, expected) in [("P", "a*150"), ("S", "a*150 b:100")] {
        let records =
            format!("hana_ha1_site=B hana_ha1_clone_state=WAITING4REG hana_ha1_roles=1:{role}:master1::worker:");
        assert_outcomes(&cib.clone().attributes("b", &records).xml(), &[("", expected)]);
    }
}

#[test]
fn no_model_speaks_for_an_unknown_agent_or_for_the_simulator() {
    let unknown = running(r#"provider="mine" type="Stateful""#, ["10", "5"]).xml();
    assert_outcomes(&unknown, &[("crash a", "b*5"), ("crash a, then, online a", "a:none b*5")]);
    for agent in ["ocf:heartbeat:pgsql", "ocf:suse:SAPHana", &format!("{HANA} PREFER_SITE_TAKEOVER=redacted")] {
        assert_outcomes(&pair(agent), &[("", "a:none b:none")]);
    }

    let simulated = running(r#"provider="pacemaker" type="Stateful""#, ["10", "5"]).simulated().situation();
    let settled = simulated.after(&changes("crash a")).unwrap().settled().unwrap();
    assert_eq!(settled.situation.cib.status.node("b").unwrap().attribute("master-db"), Some("5"));
    assert_eq!(open(&pair(DRBD), "").scores().unwrap(), open(&pair("ocf:mine:drbd"), "").scores().unwrap());
}

#[test]
fn a_sweep_without_a_status_starts_from_a_healthy_cluster_and_says_so() {
    for agent in [STATEFUL, DRBD, HANA, PGSQL, PAF, REDIS] {
        let (session, options) = (open(&pair(agent), ""), SweepOptions::default());
        assert!(session.check().unwrap().iter().any(|it| it.code == "replication-assumed"), "{agent}");
        let scenarios = session.sweep(&options).unwrap().scenarios;
        let impacts = scenarios.iter().flat_map(|it| session.aftermath(it, &options).unwrap().impacts);
        let fates = impacts.map(|impact| impact.fate).collect_vec();
        assert!(
            fates.len() == 2 && fates.contains(&Fate::Moves) && fates.contains(&Fate::Degraded),
            "{agent}: {fates:?}"
        );
    }
    check(&[&swept(&open(&configured(HANA_NODES, HANA, OUT_OF_SYNC), ""), &SweepOptions::default())]);
}

#[test]
fn an_explanation_marks_what_comes_from_a_model() {
    let hana = configured(HANA_NODES, &format!("{HANA} PREFER_SITE_TAKEOVER=true"), "");
    let drbd = configured("a, b", DRBD, PREFERS_A);
    check(&[
        &open(&drbd, "").explain("db-clone", None),
        &open(&drbd, "then, crash b, then, crash a, online b, then").explain("db-clone", None),
        &open(&hana, "then, fail db").explain("db-clone", None),
        &open(&hana, "then, fail db, then").explain("db-clone", Some("b")),
        &open(&configured(HANA_NODES, HANA, OUT_OF_SYNC), "then, crash b").explain("db-clone", None),
        &open(&trio(GALERA), "then, crash a, crash b, then").explain("db-clone", None),
    ]);
}

#[test]
fn a_redacted_input_gives_the_same_outcomes() {
    let texts = [
        configured(HANA_NODES, &format!("{HANA} PREFER_SITE_TAKEOVER=true AUTOMATED_REGISTER=true"), ""),
        configured(HANA_NODES, HANA, OUT_OF_SYNC),
        pair(&format!("{DRBD} adjust_master_score=\"5 10 100 200\"")),
        configured("a attributes db-data-status=DISCONNECT, b attributes db-data-status=LATEST", PGSQL, ""),
        pair(&format!("{GALERA} params two_node_mode=true")),
        configured("a, b", &format!("{REDIS} params wait_last_known_master=true"), LAST_WAS_B),
    ];
    for text in texts {
        let redacted = whynode_engine::redact([File::new("config", text.as_str())], &RedactOptions::default()).unwrap();
        for what_ifs in ["", "then, fail db", "then, crash b"] {
            assert_eq!(outcome(&redacted.files[0].text, what_ifs), outcome(&text, what_ifs), "{what_ifs}\n{text}");
        }
    }
}

#[test]
fn what_a_model_reads_is_public_only_in_its_agents_shape() {
    let parameters = "SID=hunter2 PREFER_SITE_TAKEOVER=hunter2 rep_mode=hunter2 adjust_master_score=hunter2";
    let nodes = "a attributes hana_ha1_sync_state=hunter2 hana_ha1_roles=4:hunter2 db-data-status=hunter2, b";
    let text = configured(nodes, &format!("ocf:suse:SAPHana params {parameters}"), "");
    let redacted = whynode_engine::redact([File::new("config", text.as_str())], &RedactOptions::default()).unwrap();
    assert!(!redacted.files[0].text.contains("hunter2"));
}

#[test]
fn a_tie_between_modelled_scores_names_the_model() {
    let session = Session::open([File::new("config", pair(STATEFUL))], &Options::default()).unwrap();
    let evidence = session.explain("db-clone", None).unwrap().evidence;
    assert!(evidence[0].text.contains("The tie goes to"), "{evidence:?}");
    assert!(evidence[0].because[0].text.starts_with("That is by the model of"), "{evidence:?}");
}
