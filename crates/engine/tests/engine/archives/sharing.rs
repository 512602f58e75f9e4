//! A redacted archive tells the same story, and holds no marker.

use std::io::Read;

use report::{ArchiveRedaction, ChronicleQuery, RedactOptions};
use whynode_engine::decode;

use super::*;
use crate::testing::{block, primitive};

const LOG: &str = "Mar 02 13:00:01 alder sudo[7]: root : COMMAND=/bin/login MARKER
Mar 02 13:01:00 alder pacemaker-execd[8]: notice: web_monitor_10000[9] error output [ ocf-exit-reason:Couldn't open MARKER ]
Mar 02 13:01:00 alder pacemaker-schedulerd[9]: notice: Calculated transition 4, saving inputs in /MARKER/pe-input-2.bz2
Mar 02 13:01:30 alder.grove.org pacemaker-controld[10]: notice: Node cedar state is now lost MARKER
";

fn original() -> Archive {
    let cluster =
        TestCib::new(&["alder", "birch"]).resource(primitive("web", &block("instance_attributes", "url=MARKER")));
    let calm = cluster.running("web", "alder");
    let failed = calm.clone().operation("web", "alder", "monitor", 1, r#"exit-reason="Couldn't open MARKER""#);
    let sos = "sosreport-alder-MARKER";
    archive(&[
        member(&format!("{sos}/pengine/pe-input-1.bz2"), bzip2(input_of(&calm, "alder", 0, (1, 0)))),
        member(&format!("{sos}/pengine/MARKER-pe-input-2.bz2"), bzip2(input_of(&failed, "alder", 60, (1, 3)))),
        member(&format!("{sos}/pengine/pe-input-3.bz2"), "MARKER"),
        member(&format!("{sos}/cib.xml.live"), live_of(&failed, (1, 5))),
        member(&format!("{sos}/etc/corosync.conf"), format!("# MARKER\n{}", corosync_conf("grove"))),
        member(&format!("{sos}/etc/sysconfig/sbd"), "SBD_DEVICE=/dev/MARKER\nSBD_WATCHDOG_TIMEOUT=5\n"),
        member(&format!("{sos}/etc/shadow"), "MARKER"),
        member(&format!("{sos}/etc/timezone"), "Europe/Berlin MARKER\n"),
        member(&format!("{sos}/installed-rpms"), "pacemaker-2.1.5-MARKER\n"),
        member(&format!("{sos}/var/log/messages-MARKER.gz"), gzip(LOG)),
    ])
}

/// Every path and every text in it.
fn contents(redaction: &ArchiveRedaction) -> String {
    let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(redaction.bytes.as_slice()));
    let content = |mut entry: tar::Entry<_>| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        format!("{}\n{}", entry.path().unwrap().display(), decode(bytes).unwrap())
    };
    tar.entries().unwrap().map(Result::unwrap).map(content).collect()
}

/// Without the names of files.
fn story(archive: &Archive) -> String {
    let chronicle = archive.chronicle(&ChronicleQuery::default(), &Options::default(), &mut |_| ()).unwrap();
    let happenings = chronicle.incidents.iter().flat_map(|incident| &incident.happenings);
    let told = |it: &report::Happening| {
        let remarks: Vec<&String> = it.remarks.iter().map(|remark| &remark.text).collect();
        let lines: Vec<Option<usize>> = it.citations.iter().map(|citation| citation.line).collect();
        format!("{} {} {:?} {remarks:?} {lines:?}\n", it.time.local, it.text, it.cause)
    };
    happenings.map(told).collect()
}

#[test]
fn it_tells_the_same_story_without_a_private_value() {
    let original = original();
    let redaction = original.redact(&RedactOptions::default(), &mut |_| ()).unwrap();
    assert!(!contents(&redaction).contains("MARKER"), "{}", contents(&redaction));
    assert!(
        matches!(&redaction.account.caveats[..], [only] if only.contains("pe-input-3.bz2")),
        "{:?}",
        redaction.account
    );

    let copy = read(redaction.bytes).unwrap();
    assert!(story(&original).contains("couldn't open"), "{}", story(&original));
    assert_eq!(story(&copy), story(&original));
    let setting = |it: Snapshot| (it.files.len(), it.unix_time, it.time_zone, it.release);
    assert_eq!(setting(latest(&copy)), setting(latest(&original)));
}

#[test]
fn new_names_reach_the_paths_and_the_logs() {
    let options = RedactOptions { rename: true, ..RedactOptions::default() };
    let redaction = original().redact(&options, &mut |_| ()).unwrap();
    for name in ["alder", "birch", "cedar", "grove.org"] {
        assert!(!contents(&redaction).contains(name), "{name}: {}", contents(&redaction));
    }
    let renamed =
        redaction.account.renamed.iter().fold(story(&original()), |story, [old, new]| story.replace(old, new));
    assert_eq!(story(&read(redaction.bytes).unwrap()), renamed);
}
