//! What each command prints, held in snapshots. After a change that is meant, run the tests with
//! `INSTA_UPDATE=always` and read the diff.

use crate::{BAN, SWARM, whynode};

const DATABASE: &str = "examples/pacemaker/promoted-database.xml";
const NO_FAILBACK: &str = "examples/pacemaker/no-failback.xml";

/// Compares a transcript of the calls with a file in `tests/snapshots`.
#[track_caller]
fn check(name: &str, lines: &[String]) {
    let transcript = |line: &String| {
        let run = whynode(line);
        format!("$ whynode {line}\n{}{}[status {}]\n\n", run.out, run.err, run.status)
    };
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, lines.iter().map(transcript).collect::<String>()));
}

#[test]
fn tables() {
    check(
        "tables",
        &[BAN.into(), format!("{BAN} --without cli-ban-shop-on-web1"), format!("{DATABASE} --node-fail db1")],
    );
}

#[test]
fn plans() {
    check("plans", &[format!("plan {BAN}"), format!("plan {BAN} -f web1"), format!("plan {NO_FAILBACK}")]);
}

#[test]
fn explanations() {
    let calls =
        [format!("explain {BAN} shop"), format!("explain {DATABASE} primary-ip --node db2"), format!("graph {BAN}")];
    check("explanations", &calls);
}

#[test]
fn findings_and_refusals() {
    check("findings", &[format!("check {BAN}"), format!("check {SWARM}"), format!("explain {BAN} shpo")]);
}

#[test]
fn sweeps() {
    check("sweeps", &["survive examples/pacemaker/no-room-to-fail.xml".into(), format!("survive {DATABASE} --pairs")]);
}

#[test]
fn fixes_and_commands() {
    check("fixes", &[format!("fix {BAN} shop --node web1"), format!("takeaway {BAN} --online web2")]);
}

#[test]
fn upgrades() {
    let old = "examples/pacemaker/before-upgrade.xml";
    check("upgrades", &[format!("upgrade {old} --to 3.0"), format!("upgrade {old} --to 2.1.9")]);
}

#[test]
fn swarm() {
    let calls =
        [format!("place {SWARM}"), format!("place {SWARM} --show filters --service db"), format!("explain {SWARM} db")];
    check("swarm", &calls);
}

#[test]
fn exports() {
    check("exports", &["csv", "markdown", "html"].map(|format| format!("{BAN} --export {format}")));
}
