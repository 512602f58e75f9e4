//! Containers, the tools' layouts, and members that are damaged or lead elsewhere.

use report::Release;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use whynode_engine::{Progress, Session};

use super::*;

const SERIES: [&str; 3] =
    ["r/alder/pengine/pe-input-1.bz2", "r/alder/pengine/pe-warn-0.bz2", "r/alder/pengine/pe-error-0.bz2"];

fn report() -> Vec<Member> {
    SERIES.iter().zip(0..).map(|(path, at)| member(path, input("alder", i64::from(at) * 60, (1, at)))).collect()
}

fn zstd(content: &[u8]) -> Vec<u8> {
    compress_to_vec(content, CompressionLevel::Fastest)
}

#[test]
fn every_container_and_codec_gives_the_same_series_from_a_file_or_a_pipe() {
    let plain = tar(&report());
    let (head, tail) = plain.split_at(700);
    let joined = [[gzip(head), gzip(tail)], [bzip2(head), bzip2(tail)], [zstd(head), zstd(tail)]].map(|it| it.concat());
    let single = [gzip(&plain), bzip2(&plain), zstd(&plain), gzip(bzip2(&plain)), zip(&report()), plain.clone()];
    for bytes in single.into_iter().chain(joined) {
        assert!(Archive::opens(&bytes));
        let mut progress = |_| ();
        let mut reader = ArchiveReader::new(0, &mut progress);
        reader.add_stream("", None, bytes.as_slice()).unwrap();
        for archive in [reader.finish().unwrap(), read(bytes).unwrap()] {
            assert_eq!((states(&archive), warnings(&archive)), (SERIES.to_vec(), vec![]));
        }
    }
    assert!(!Archive::opens(&input("alder", 0, (1, 0))));
}

#[test]
fn xz_is_read_across_its_streams_and_within_other_archives() {
    let xz = include_bytes!("two-streams.tar.xz").to_vec();
    assert_eq!(states(&read(xz.clone()).unwrap()), ["sos/cib.xml"]);
    let nested = zip(&[member("case/all.tgz", gzip(tar(&[member("sos.tar.xz", xz)])))]);
    assert_eq!(states(&read(nested).unwrap()), ["case/all.tgz/sos.tar.xz/sos/cib.xml"]);
}

#[test]
fn progress_runs_to_the_size_of_the_file() {
    let (bytes, mut last) = (tar(&report()), None);
    let total = bytes.len() as u64;
    let mut progress = |progress| last = Some(progress);
    ArchiveReader::new(total, &mut progress).add("r.tar", None, Cursor::new(bytes)).unwrap();
    assert_eq!(last, Some(Progress::Reading { done: total, total }));
}

#[test]
fn each_tool_has_its_place_for_the_live_cib_the_release_and_the_zone() {
    let (live, stored) = (live_of(&cluster(), (4, 2)), "<cib epoch=\"4\"><configuration/><status/></cib>");
    let section = |heading: &str, body: &str| format!("#==[ Command ]=====#\n# {heading}\n{body}\n\n");
    let ha_txt = [
        section(
            "/bin/rpm -qa | grep -E 'corosync|pacemaker'",
            "pacemaker-2.1.2+20211124.ada5c3b36-150400.4.14.9.x86_64",
        ),
        section("/usr/sbin/cibadmin -Q", &live),
        section("/var/lib/pacemaker/cib/cib.xml", stored),
    ];
    let sos = "sosreport-alder-2026-03-02-x";
    let layouts = [
        vec![
            member("r/alder/cib.xml.live", &*live),
            member("r/alder/cib.xml", stored),
            member("r/alder/sysinfo.txt", "Platform: Linux\n\nPacemaker 2.1.2\n"),
            member("r/etc/timezone", "Asia/Tokyo\n"),
        ],
        vec![
            member(&format!("{sos}/sos_commands/pacemaker/crm_report/alder/cib.xml.live"), &*live),
            member(&format!("{sos}/var/lib/pacemaker/cib/cib.xml"), stored),
            member(
                &format!("{sos}/installed-rpms"),
                "pacemaker-cli-9.9-1\npacemaker-2.1.2-4.el8.x86_64   Mon Mar  2\n",
            ),
            member(&format!("{sos}/etc/sysconfig/clock"), "ZONE=\"Asia/Tokyo\"\n"),
        ],
        vec![
            member("scc_alder_260302_1210/ha.txt", ha_txt.concat()),
            member("scc_alder_260302_1210/ntp.txt", "      Time zone: Asia/Tokyo (JST, +0900)\n"),
        ],
    ];
    for members in layouts {
        let snapshot = latest(&archive(&members));
        assert_eq!((&snapshot.member, snapshot.files[0].text.trim()), (&members[0].0, live.trim()));
        assert_eq!((snapshot.release, snapshot.time_zone.as_deref()), (Some(Release::V2_1_2), Some("Asia/Tokyo")));
    }
}

#[test]
fn a_report_with_no_cib_answers_from_its_listing() {
    let listing = "node 1: alder\nnode 2: birch\nprimitive web Dummy\nlocation home web 100: birch\nproperty stonith-enabled=false\n";
    let snapshot = latest(&archive(&[member("s/sos_commands/pacemaker/crm_configure_show", listing)]));
    let plan = Session::of_snapshot(&snapshot, &Options::default()).unwrap().plan().unwrap();
    assert_eq!(plan.actions[0].nodes, "birch");
}

#[test]
fn a_cib_under_another_name_counts_only_where_there_is_no_other() {
    let loose =
        [member("a/after.xml", live_of(&cluster(), (3, 0))), member("a/before.xml", live_of(&cluster(), (2, 0)))];
    assert_eq!(states(&archive(&loose)), ["a/before.xml", "a/after.xml"]);
    assert_eq!(states(&archive(&[&loose[..], &report()].concat())), SERIES);
    let refusal = read(tar(&[member("a/domain.xml", "<domain/>")])).unwrap_err();
    assert_eq!(refusal.findings[0].code, "no-configuration");
}

#[test]
fn a_bad_member_costs_only_itself_and_is_named() {
    let sound = input("alder", 120, (1, 2));
    let mut flipped = sound.clone();
    flipped[60] ^= 0xff;
    let plain = input_of(&cluster(), "alder", 120, (1, 2));
    let malformed = bzip2(plain.replace("</nodes>", "</edges>"));
    let (cut, cut_plain) = (sound[..sound.len() / 2].to_vec(), plain.as_bytes()[..600].to_vec());
    for content in [cut, cut_plain, flipped, malformed, bzip2("no CIB"), Vec::new()] {
        let mut members = report();
        members[2].1 = content;
        members.rotate_right(1);
        let snapshot = latest(&archive(&members));
        assert_eq!(snapshot.member, SERIES[1]);
        let named: Vec<_> = snapshot.findings.iter().filter(|it| it.code == "unreadable-member").collect();
        assert!(matches!(named[..], [only] if only.message.starts_with(SERIES[2])), "{named:?}");
    }
}

#[test]
fn an_archive_that_is_cut_anywhere_gives_what_came_before_and_says_so() {
    let plain = tar(&report());
    for whole in [gzip(&plain), zip(&report()), plain[..plain.len() - 1000].to_vec()] {
        let mut most = 0;
        for end in (600..whole.len()).step_by(97) {
            let Ok(archive) = read(whole[..end].to_vec()) else { continue };
            let found = states(&archive);
            assert!(SERIES.starts_with(&found) && found.len() >= most, "{end}: {found:?}");
            assert!(found.is_empty() || warnings(&archive).concat().contains("is cut short"), "{end}");
            most = found.len();
        }
        assert!(most >= 2);
    }
}

#[test]
fn damage_anywhere_never_gives_a_state_that_was_not_there() {
    let plain = tar(&report());
    let xz = include_bytes!("two-streams.tar.xz").to_vec();
    let mut random = fastrand::Rng::with_seed(15);
    for whole in [gzip(&plain), bzip2(&plain), zstd(&plain), zip(&report()), xz, plain.clone()] {
        let times = |archive: &Archive| -> Vec<Option<i64>> {
            let snapshot = |state| archive.snapshot(Some(state), &Options::default()).ok();
            archive.states().filter_map(snapshot).map(|snapshot| snapshot.unix_time).collect()
        };
        let sound = times(&read(whole.clone()).unwrap());
        for _ in 0..60 {
            let mut damaged = whole.clone();
            damaged[random.usize(..whole.len())] ^= 1 << random.u8(..8);
            let Ok(archive) = read(damaged) else { continue };
            assert!(times(&archive).iter().all(|time| sound.contains(time)));
        }
    }
}

#[test]
fn a_path_is_only_a_name_and_no_link_is_followed() {
    let outside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/pacemaker/leftover-ban.xml");
    assert!(std::path::Path::new(outside).exists());
    let mut tar = tar::Builder::new(Vec::new());
    for (kind, path) in [(tar::EntryType::Symlink, "r/cib.xml"), (tar::EntryType::Link, "r/cib.xml.live")] {
        let mut link = header("", 0);
        link.set_entry_type(kind);
        tar.append_link(&mut link, path, outside).unwrap();
    }
    let paths = ["../../pe-input-1.bz2", "/var/lib/pacemaker/pengine/pe-input-2.bz2"];
    for (path, updates) in paths.iter().zip(0..) {
        let content = input("alder", 0, (1, updates));
        tar.append(&header(path, content.len() as u64), content.as_slice()).unwrap();
    }
    let archive = read(tar.into_inner().unwrap()).unwrap();
    assert_eq!(states(&archive), paths);
    let members = archive.redact(&Default::default(), &mut |_| ()).unwrap().members;
    assert_eq!(members, ["report/pengine/pe-input-1.bz2", "report/pengine/pe-input-2.bz2"]);
}
