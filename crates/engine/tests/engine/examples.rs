//! All that is said of the clusters in examples/.

use report::{File, Options, SweepOptions, TableKind, TableQuery};
use whynode_engine::Session;

use crate::testing::{Wording, check, swept};

fn open(paths: &[String]) -> Session {
    let file =
        |path| File::new(path, std::fs::read(format!("{}/../../examples/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    Session::open(paths.iter().map(file).collect::<Vec<_>>(), &Options::default()).unwrap()
}

fn check_answers(session: &Session, more: &dyn Wording) {
    let table = session.table(&TableQuery::whole()).unwrap();
    let top_rows = table.rows.iter().filter(|row| row.depth == 0);
    let explanations: Vec<_> = top_rows.map(|row| session.explain(&row.name, None)).collect();
    check(&[
        &session.summary(),
        &table,
        more,
        &explanations,
        &session.check(),
        &swept(session, &SweepOptions::default()),
    ]);
}

fn pacemaker(name: &str) {
    let session = open(&[format!("pacemaker/{name}.xml")]);
    check_answers(&session, &session.plan());
}

fn swarm(name: &str) {
    let session = open(&["nodes.json", "stack.yml"].map(|file| format!("swarm/{name}/{file}")));
    check_answers(&session, &session.table(&TableQuery { kind: TableKind::Filters, ..TableQuery::whole() }));
}

macro_rules! examples {
    ($($scheduler:ident $name:ident,)*) => {$(
        #[test]
        fn $name() {
            $scheduler(&stringify!($name).replace('_', "-"));
        }
    )*};
}

examples! {
    pacemaker bundle,
    pacemaker failed_start,
    pacemaker leftover_ban,
    pacemaker no_failback,
    pacemaker no_room_to_fail,
    pacemaker office_hours,
    pacemaker promoted_database,
    swarm crowded_out,
    swarm forgotten_prefix,
    swarm lost_zone,
    swarm silent_global,
    swarm skewed_spread,
    swarm stalled_update,
}
