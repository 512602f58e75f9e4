//! The story of an archive. Those in `tests/archives` were staged on a real cluster, and then redacted.

use std::io::Cursor;

use report::{
    Basis, Chronicle, ChronicleQuery, Format, Happening, HappeningKind, LaneCondition, Options, Refusal, ServiceOutage,
};
use whynode_engine::{Archive, ArchiveReader};

use crate::testing::{NOW, TestCib, block, check, primitive};

fn archive(files: &[(String, Vec<u8>)]) -> Archive {
    archive_modified(None, files)
}

fn archive_modified(modified: Option<i64>, files: &[(String, Vec<u8>)]) -> Archive {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    for (name, bytes) in files {
        reader.add(name, modified, Cursor::new(bytes)).unwrap();
    }
    reader.finish().unwrap()
}

fn ask(archive: &Archive, query: &ChronicleQuery) -> Result<Chronicle, Refusal> {
    archive.chronicle(query, &Options::default(), &mut |_| ())
}

fn story(archive: &Archive) -> Chronicle {
    ask(archive, &ChronicleQuery::default()).unwrap()
}

fn happenings(chronicle: &Chronicle) -> impl Iterator<Item = &Happening> {
    chronicle.incidents.iter().flat_map(|incident| &incident.happenings)
}

fn texts(chronicle: &Chronicle) -> Vec<&str> {
    happenings(chronicle).map(|happening| happening.text.as_str()).collect()
}

/// A scheduler input of so many seconds after `NOW`. Its operations have the times that `ended` gave them.
fn input(number: usize, seconds: i64, cib: &TestCib) -> (String, Vec<u8>) {
    let xml = cib.xml().replace(&NOW.to_string(), &(NOW + seconds).to_string());
    let xml = xml.replace("last-rc-change=", "unused=").replace("ended=\"+", "last-rc-change=\"");
    (format!("pengine/pe-input-{number}"), xml.into_bytes())
}

/// As the oldest releases write it, with no date and no node in its operations.
fn undated(number: usize, cib: &TestCib) -> (String, Vec<u8>) {
    let (name, bytes) = input(number, 0, cib);
    let xml = String::from_utf8(bytes).unwrap().replace("execution-date=", "unread=").replace("on_node=", "unread=");
    (name, xml.into_bytes())
}

fn ended(seconds: i64) -> String {
    assert_ne!(seconds, 0, "that time is taken for the date of the input");
    format!("ended=\"+{}\"", NOW + seconds)
}

fn log(name: &str, lines: &[&str]) -> (String, Vec<u8>) {
    (format!("{name}/pacemaker.log"), (lines.join("\n") + "\n").into_bytes())
}

fn pair() -> TestCib {
    TestCib::new(&["oak", "elm"])
        .with_fencing()
        .primitives(&["db"])
        .defaults("resource-stickiness=100")
        .running("fence", "elm")
}

#[test]
fn a_fencing_is_inferred_where_no_log_and_no_input_shows_its_end() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let stuck = calm.clone().operation("db", "oak", "stop", 1, &ended(100));
    let back = pair().operation("db", "elm", "start", 0, &ended(112)).operation("db", "oak", "probe", 7, &ended(299));
    let chronicle = story(&archive(&[input(0, 0, &calm), input(1, 100, &stuck), input(2, 300, &back)]));

    let fencing = happenings(&chronicle).find(|it| it.kind == HappeningKind::Fencing).unwrap();
    assert_eq!((fencing.basis, fencing.time.unix - NOW), (Basis::Inferred, 112));
    assert!(fencing.cause.as_ref().unwrap().contains("stop of db on oak"), "{fencing:?}");
    let told =
        ["db fails to stop on oak (error)", "oak is fenced", "db moves from oak to elm", "oak joins the cluster"];
    assert_eq!(texts(&chronicle), told);
    assert_eq!((chronicle.incidents.len(), chronicle.downtimes[0].seconds), (2, 12));
}

#[test]
fn the_last_plan_is_told_as_a_plan() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let chronicle = story(&archive(&[input(0, 0, &calm), input(1, 100, &calm.clone().lost("oak"))]));
    let told = ["oak is lost", "by the last plan, oak is to be fenced", "by the last plan, db starts on elm"];
    assert_eq!(texts(&chronicle), told);
    assert!(happenings(&chronicle).skip(1).all(|it| it.basis == Basis::Inferred && it.cause.is_some()));
    assert_eq!(chronicle.left_behind[0].text, "oak has yet to be fenced");
}

#[test]
fn a_cleanup_is_no_restart() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let probed = pair().operation("db", "oak", "probe", 0, &ended(101));
    let chronicle = story(&archive(&[input(0, 0, &calm), input(1, 100, &pair()), input(2, 102, &probed)]));
    assert_eq!((texts(&chronicle), chronicle.downtimes.len()), (vec![], 0));
}

#[test]
fn missing_and_damaged_inputs_are_gaps() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let mut damaged = input(8, 700, &calm);
    damaged.1 = String::from_utf8(damaged.1).unwrap().replace("<nodes>", "<nodes").into_bytes();
    let files = [input(3, 0, &calm), input(7, 600, &calm), damaged, input(9, 800, &calm), input(0, 900, &calm)];
    let gaps = story(&archive(&files)).gaps;
    let spans: Vec<[i64; 2]> = gaps.iter().filter_map(|gap| Some(gap.span.clone()?.map(|at| at.unix - NOW))).collect();
    assert_eq!(spans, [[0, 600], [600, 800]]);
    assert!(gaps[0].text.contains("3 scheduler inputs") && gaps[2].text.contains("pe-input-8"), "{gaps:?}");
}

#[test]
fn the_zone_is_inferred_across_summer_time_and_judges_date_rules() {
    const MONTH: i64 = 30 * 86_400;
    let rule = r##"<rsc_location id="evening" rsc="db"><rule id="r" score="-INFINITY" boolean-op="and">
        <expression id="e" attribute="#uname" operation="eq" value="oak"/>
        <date_expression id="d" operation="date_spec"><date_spec id="s" hours="14"/></date_expression></rule></rsc_location>"##;
    let calm = pair().constraint(rule).operation("db", "oak", "start", 0, &ended(-900));
    let moved = calm.clone().operation("db", "oak", "stop", 0, &ended(MONTH + 1));
    let moved = moved.operation("db", "elm", "start", 0, &ended(MONTH + 3));
    let lines = [
        "Mar 02 13:00:00 elm pengine[9]: notice: Calculated transition 1, saving inputs in /var/pe-input-0",
        "Apr 01 14:00:01 elm pengine[9]: notice: Calculated transition 2, saving inputs in /var/pe-input-1",
    ];
    let archive =
        archive(&[input(0, 0, &calm), input(1, MONTH, &calm), input(2, MONTH + 60, &moved), log("elm", &lines)]);
    assert_eq!(archive.zone().as_deref(), Some("Europe/Berlin"));

    let chronicle = story(&archive);
    let only = happenings(&chronicle).next().unwrap();
    assert_eq!((only.time.local.as_str(), only.text.as_str()), ("2026-04-01 14:00:03", "db moves from oak to elm"));
    assert!(only.cause.as_ref().unwrap().contains("evening"), "{only:?}");
}

#[test]
fn no_free_text_of_a_log_or_an_agent_is_shown() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let reason = format!("{} exit-reason=\"Could not connect to s3cr3t\"", ended(100));
    let failed = calm.clone().operation("db", "oak", "monitor", 1, &reason);
    let line = "Mar 02 12:01:40 oak crmd[9]: notice: Result of monitor operation for db on oak: error (s3cr3t)";
    let archive = archive(&[input(0, 0, &calm), input(1, 100, &failed), log("oak", &[line])]);
    assert_eq!(archive.log_lines(NOW + 100, NOW + 100, &Options::default()).unwrap().len(), 1);
    for format in [Format::Json, Format::Markdown, Format::Html, Format::Csv] {
        let text =
            archive.export_chronicle(format, &ChronicleQuery::default(), &Options::default(), &mut |_| ()).unwrap();
        assert!(text.contains("could not connect to") && !text.contains("s3cr3t"), "{text}");
    }
}

fn staged(path: &str) -> Archive {
    archive(&[(path.to_owned(), std::fs::read(format!("{}/{path}.tar.gz", env!("CARGO_MANIFEST_DIR"))).unwrap())])
}

const EXAMPLE: &str = "../../examples/pacemaker/lost-node";
const STAGED: [&str; 4] =
    [EXAMPLE, "tests/archives/failed-fencing", "tests/archives/fenced-minority", "tests/archives/split-brain"];

fn check_post_mortem(path: &str) {
    let (query, options) = (ChronicleQuery::default(), Options::default());
    check(&[&staged(path).export_chronicle(Format::Markdown, &query, &options, &mut |_| ()).unwrap()]);
}

/// shop's state file was removed at 10:07:20 and 10:08:31, and mail banned at 10:09:41. elm lost power at 10:10:53,
/// and was booted at 10:12:15.
#[test]
fn failures_a_ban_and_a_lost_node() {
    check_post_mortem(STAGED[0]);
}

/// The DC, fir, lost power at 23:37:20, with a broken fence device. That was confirmed at 23:39:02, and fir booted at
/// 23:40:13. web was disabled from 23:41:26 to 23:41:46, and yew put in standby at 23:42:57.
#[test]
fn a_fencing_that_fails_and_is_confirmed() {
    check_post_mortem(STAGED[1]);
}

/// teak was cut off at 05:37:20, and booted at 05:38:41. lime's attribute was set at 05:39:54. disk, whose agent lacks
/// a program, was added at 05:41:05 and cleaned up at 05:42:18. lime was fenced by hand at 05:43:29, and teak shut down
/// at 05:44:53.
#[test]
fn a_minority_that_is_fenced() {
    check_post_mortem(STAGED[2]);
}

/// With no fencing. app's state file was removed at 14:05:23, and vm moved at 14:07:14. bad was enabled at 14:07:35
/// and banned at 14:07:56, while slow took 75 seconds to start. The nodes were apart from 14:08:37 to 14:10:18.
#[test]
fn a_split_brain() {
    check_post_mortem(STAGED[3]);
}

#[test]
fn a_query_narrows_the_story() {
    let archive = staged(EXAMPLE);
    let roots = |query: ChronicleQuery| -> Vec<String> {
        let incidents = ask(&archive, &query).unwrap().incidents;
        incidents.iter().map(|it| it.from.local[11..16].to_owned()).collect()
    };
    let (some, all) = (|text: &str| Some(text.to_owned()), ChronicleQuery::default);
    assert_eq!(roots(ChronicleQuery { resource: some("mail"), ..all() }), ["10:06", "10:09"]);
    assert_eq!(roots(ChronicleQuery { node: some("ELM"), from: some("10:07"), ..all() }), ["10:09", "10:11", "10:12"]);
    assert_eq!(
        roots(ChronicleQuery { from: some("10:08"), to: some("2026-12-31 10:11:06"), ..all() }),
        ["10:08", "10:09", "10:11"]
    );
    for (query, code) in [
        (ChronicleQuery { resource: some("male"), ..all() }, "unknown-name"),
        (ChronicleQuery { node: some("fir"), ..all() }, "unknown-name"),
        (ChronicleQuery { from: some("noon"), ..all() }, "bad-time"),
        (ChronicleQuery { from: some("10:12"), to: some("10:07"), ..all() }, "bad-time"),
    ] {
        assert_eq!(ask(&archive, &query).unwrap_err().findings[0].code, code);
    }
}

#[test]
fn any_part_of_a_series_gives_lanes_that_agree_with_the_outages() {
    let mut random = fastrand::Rng::with_seed(15);
    for path in STAGED {
        let whole = staged(path);
        let text = |member| whole.snapshot(Some(member), &Options::default()).unwrap().files.remove(0).text;
        let states: Vec<(String, Vec<u8>)> = whole.states().map(|it| (it.to_owned(), text(it).into_bytes())).collect();
        for _ in 0..6 {
            let kept = states.iter().enumerate().filter(|(number, _)| *number == 2 || random.bool());
            let chronicle = story(&archive(&kept.map(|(_, state)| state.clone()).collect::<Vec<_>>()));
            assert!(happenings(&chronicle).map(|it| it.time.unix).is_sorted(), "{chronicle:#?}");
            for lane in &chronicle.lanes {
                assert!(lane.stretches.windows(2).all(|pair| pair[0].to == pair[1].from), "{lane:#?}");
                let down = lane.stretches.iter().filter(|it| it.condition == LaneCondition::Down && !lane.is_node);
                let outages = chronicle.incidents.iter().flat_map(|incident| &incident.outages);
                let is_its = |outage: &&ServiceOutage| outage.service == lane.name && !outage.is_asked_for;
                let seconds: i64 = outages.filter(is_its).map(|outage| outage.seconds).sum();
                assert_eq!(down.map(|it| it.to.unix - it.from.unix).sum::<i64>(), seconds, "{chronicle:#?}");
            }
        }
    }
}

#[test]
fn a_masked_password_restarts_nothing() {
    let db = primitive("db", &block("instance_attributes", "passwd=****"));
    let start = format!("{} op-digest=\"of-the-real-one\"", ended(-900));
    let calm = TestCib::new(&["oak"]).resource(db).operation("db", "oak", "start", 0, &start);
    assert_eq!(texts(&story(&archive(&[input(0, 0, &calm), input(1, 900, &calm)]))), [""; 0]);
}

#[test]
fn a_log_that_breaks_off_tells_of_the_loss_of_its_node() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let back = pair().operation("db", "elm", "start", 0, &ended(70)).operation("db", "oak", "probe", 7, &ended(299));
    let lines = [
        "Mar 02 12:00:00 oak pengine[9]: notice: Calculated transition 1, saving inputs in /var/pe-input-0",
        "Mar 02 12:04:50 oak pacemakerd[7]: notice: Starting Pacemaker 1.1.19",
        "Mar 02 12:04:52 oak crmd[8]: notice: Node oak state is now member",
    ];
    let chronicle = story(&archive(&[input(0, 0, &calm), input(5, 400, &back), log("oak", &lines)]));
    assert_eq!(
        texts(&chronicle),
        ["oak drops out of the cluster", "db moves from oak to elm", "oak joins the cluster"]
    );
    assert_eq!(chronicle.downtimes[0].basis, Basis::Inferred);
}

#[test]
fn a_node_that_is_lost_after_a_recovery_is_another_incident() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let failed = calm.clone().operation("db", "oak", "monitor", 7, &ended(100));
    let lost = failed.clone().operation("db", "oak", "start", 0, &ended(102)).lost("oak");
    let chronicle = story(&archive(&[input(0, 0, &calm), input(1, 100, &failed), input(2, 400, &lost)]));
    let roots: Vec<&str> = chronicle.incidents.iter().map(|it| it.happenings[0].text.as_str()).collect();
    assert_eq!(roots, ["db fails on oak (monitor: not running)", "oak is lost"]);
}

#[test]
fn what_an_input_without_a_time_shows_is_marked_as_estimated() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let chronicle = story(&archive(&[undated(0, &calm), undated(1, &calm.clone().lost("oak"))]));
    let loss = happenings(&chronicle).find(|it| it.kind == HappeningKind::NodeLost).unwrap();
    assert_eq!(loss.basis, Basis::Inferred);
}

#[test]
fn the_archives_sbd_settings_count() {
    let calm = TestCib::new(&["oak", "elm", "ash"])
        .option("stonith-enabled", "true")
        .option("stonith-watchdog-timeout", "10s")
        .primitives(&["db"])
        .operation("db", "oak", "start", 0, &ended(-900));
    let states = [input(0, 0, &calm), input(1, 100, &calm.clone().lost("oak"))];
    let sbd = ("elm/sbd".to_owned(), b"SBD_WATCHDOG_DEV=/dev/watchdog\nSBD_WATCHDOG_TIMEOUT=5\n".to_vec());
    let is_fenced = |files: &[_]| texts(&story(&archive(files))).contains(&"by the last plan, oak is to be fenced");
    assert_eq!([is_fenced(&states), is_fenced(&[&states[..], &[sbd]].concat())], [false, true]);
}

#[test]
fn heartbeats_log_is_read_whatever_ends_its_lines() {
    let lines = [
        "crmd[7]: 2013/06/12_12:10:00 notice: crmd_ha_status_callback: Status update: Node oak now has status [dead]",
        "stonith-ng[5]: 2013/06/12_12:10:23 notice: remote_op_done: Operation poweroff of oak by elm for elm[1d]: OK",
    ];
    for end in ["\n", "\r\n", "\r"] {
        let chronicle = story(&archive(&[("elm/ha-log.txt".to_owned(), lines.join(end).into_bytes())]));
        assert_eq!(texts(&chronicle), ["oak drops out of the cluster", "oak is fenced"]);
        let fencing = happenings(&chronicle).last().unwrap();
        assert_eq!((fencing.time.local.as_str(), fencing.citations[0].line), ("2013-06-12 12:10:23", Some(2)));
    }
}

#[test]
fn a_log_alone_claims_no_year_and_no_zone() {
    let chronicle =
        story(&archive(&[log("elm", &["Mar 02 12:04:52 elm crmd[8]: notice: Node oak state is now lost"])]));
    assert!(chronicle.gaps.iter().any(|gap| gap.text.contains("no year")), "{chronicle:?}");
    assert!(!chronicle.sources.contains("UTC"), "{chronicle:?}");
}

#[test]
fn an_old_cibs_operations_tell_the_zone() {
    let (_, cib) = undated(0, &pair().operation("db", "oak", "start", 0, &ended(100)));
    let line = "Mar 02 14:01:40 oak crmd: [9]: info: process_lrm_event: LRM operation db_start_0 (call=1, rc=0) ok";
    let archive = archive_modified(Some(NOW + 900), &[("oak/cib.xml".to_owned(), cib), log("oak", &[line])]);
    assert_eq!(archive.zone().as_deref(), Some("+02:00"));
}

#[test]
fn an_input_that_was_copied_with_the_live_cib_does_not_last_until_that_day() {
    let calm = pair().operation("db", "oak", "start", 0, &ended(-900));
    let stuck = undated(0, &calm.operation("db", "oak", "stop", 1, &ended(100)));
    let files = [("oak/cib.xml".to_owned(), stuck.1.clone()), stuck];
    let chronicle = story(&archive_modified(Some(NOW + 3000 * 86_400), &files));
    assert_eq!(chronicle.to.unix - NOW, 100, "{chronicle:?}");
    assert_eq!(chronicle.downtimes[0].text, "db is down as the record ends");
}
