//! One series from the inputs of all nodes.

use super::*;

/// The files' names, in the archive's order, for inputs given as node, number, seconds and version.
fn merged(inputs: &[(&str, u32, i64, (u32, u32))]) -> Vec<String> {
    let member = |&(node, number, seconds, version): &(&str, u32, i64, (u32, u32))| {
        member(&format!("r/{node}/pengine/pe-input-{number}.bz2"), input(node, seconds, version))
    };
    short_names(&archive(&inputs.iter().map(member).collect::<Vec<_>>()))
}

fn short_names(archive: &Archive) -> Vec<String> {
    archive.states().map(|path| path[2..].replace("/pengine/pe-input-", " ").replace(".bz2", "")).collect()
}

#[test]
fn numbers_that_wrap_and_differ_by_node_play_no_part() {
    let inputs =
        [("alder", 0, 10, (5, 9)), ("alder", 1, 90, (7, 0)), ("alder", 3999, 10, (5, 3)), ("birch", 12, 50, (6, 1))];
    assert_eq!(merged(&inputs), ["alder 3999", "alder 0", "birch 12", "alder 1"]);
}

#[test]
fn a_new_dc_whose_clock_is_behind_still_follows_the_old() {
    let inputs =
        [("alder", 1, 0, (5, 1)), ("alder", 2, 60, (5, 8)), ("birch", 1, 30, (5, 20)), ("birch", 2, 70, (5, 25))];
    assert_eq!(merged(&inputs), ["alder 1", "alder 2", "birch 1", "birch 2"]);
}

#[test]
fn a_restart_of_the_cluster_and_a_split_go_by_the_clock() {
    let restart = [("alder", 1, 0, (5, 90)), ("birch", 1, 30, (5, 99)), ("alder", 2, 60, (5, 2))];
    assert_eq!(merged(&restart), ["alder 1", "birch 1", "alder 2"]);
    let split = archive(&[
        member("r/alder/pengine/pe-input-1.bz2", input("alder", 0, (5, 1))),
        member("r/alder/pengine/pe-input-2.bz2", input_of(&cluster().lost("birch"), "alder", 60, (5, 8))),
        member("r/birch/pengine/pe-input-1.bz2", input_of(&cluster().lost("alder"), "birch", 30, (5, 20))),
    ]);
    assert_eq!(short_names(&split), ["alder 1", "birch 1", "alder 2"]);
}

#[test]
fn an_input_that_was_collected_twice_counts_once() {
    let paths = ["s/var/lib/pacemaker/pengine/pe-input-4.bz2", "s/crm_report/alder/pengine/pe-input-4.bz2"];
    assert_eq!(states(&archive(&paths.map(|path| member(path, input("alder", 0, (1, 0)))))), [paths[1]]);
}

#[test]
fn inputs_without_a_date_whose_files_were_copied_go_by_their_epochs() {
    let undated = |number: u32, epoch| member(&format!("r/pe-input-{number}"), live_of(&cluster(), (epoch, 0)));
    assert_eq!(states(&archive(&[undated(0, 9), undated(10, 8)])), ["r/pe-input-10", "r/pe-input-0"]);
}

#[test]
fn inputs_whose_times_are_lost_get_those_of_the_lines_that_announce_them() {
    let running = cluster().running("web", "alder");
    let undated =
        |number: u32| member(&format!("r/alder/pengine/pe-input-{number}.bz2"), live_of(&running, (number, 0)));
    let line = |clock: &str, number: u32| {
        format!(
            "Mar  2 {clock} alder pengine[9]:   notice: process_pe_message: Calculated Transition {number}: /var/lib/pacemaker/pengine/pe-input-{number}.bz2\n"
        )
    };
    let log = member("r/alder/ha-log.txt", line("12:59:01", 1) + &line("13:07:20", 2));
    let archive = archive(&[undated(1), undated(2), undated(3), log]);
    let time = |name| archive.snapshot(Some(name), &Options::default()).unwrap().unix_time.unwrap() - NOW;
    assert_eq!(["pe-input-1", "pe-input-2", "pe-input-3"].map(time), [-59, 440, 440]);
    assert!(
        latest(&archive).findings[0].message.contains("13:07:20 +01:00 or later"),
        "{:?}",
        latest(&archive).findings
    );
}

#[test]
fn a_report_that_was_copied_a_year_later_does_not_last_until_then() {
    let live = live_of(&cluster().running("web", "alder"), (5, 3));
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    for (path, content) in [member("r/pe-input-1.bz2", input("alder", -100, (5, 1))), member("r/cib.xml", live)] {
        reader.add_member(&path, Some(NOW + 365 * 86_400), Cursor::new(content)).unwrap();
    }
    let snapshot = latest(&reader.finish().unwrap());
    assert_eq!((snapshot.member.as_str(), snapshot.unix_time), ("r/cib.xml", Some(NOW - 60)));
}

#[test]
fn cibs_without_a_date_that_are_named_one_by_one_keep_their_order() {
    let given = [("new.xml", 9), ("old.xml", 2), ("cib.xml", 9)];
    let archive = read_all(&given.map(|(name, epoch)| member(name, live_of(&cluster(), (epoch, 0))))).unwrap();
    assert_eq!(states(&archive), given.map(|(name, _)| name));
}

#[test]
fn the_live_cib_of_a_node_that_was_away_or_alone_does_not_close_the_series() {
    let last = member("r/alder/pengine/pe-input-1.bz2", input("alder", 0, (5, 1)));
    let away = member("r/birch/cib.xml", live_of(&cluster(), (4, 70)));
    let alone = member("r/birch/cib.xml", live_of(&cluster().without_quorum(), (5, 70)));
    let sound = member("r/alder/cib.xml", live_of(&cluster(), (5, 3)));
    assert_eq!(short_names(&archive(&[last.clone(), away])), ["alder 1"]);
    assert_eq!(short_names(&archive(&[last, alone, sound])), ["alder 1", "alder/cib.xml"]);
}

#[test]
fn another_cluster_is_never_mixed_in() {
    let other = TestCib::new(&["oak", "yew"]);
    let ours = member("r/alder/cib.xml", live_of(&cluster(), (5, 3)));
    let former = member("r/birch/pengine/pe-input-1.bz2", input_of(&other, "oak", -9000, (80, 0)));
    let archive = archive(&[ours.clone(), former]);
    assert_eq!(states(&archive), ["r/alder/cib.xml"]);
    assert!(warnings(&archive)[0].starts_with("r/birch/pengine is of a cluster with other nodes"));
    let refusal = read(tar(&[ours, member("s/oak/cib.xml", live_of(&other, (9, 0)))])).unwrap_err();
    assert_eq!(refusal.findings[0].code, "two-clusters");
}
