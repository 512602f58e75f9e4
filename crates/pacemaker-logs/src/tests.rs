//! Each message as some release words it, and what is kept of it.

use crate::{Entry, Log, Stamp};

/// What is understood, having checked that it reads back as itself.
fn understood(line: &str) -> Option<String> {
    let entry = Entry::read(1, line)?;
    assert_eq!(Entry::read(1, &entry.to_string()).as_ref(), Some(&entry), "{line}");
    Some(entry.to_string())
}

fn assert_messages(daemon: &str, cases: &[(&str, &[&str])]) {
    for (kept, messages) in cases {
        for message in *messages {
            let found = understood(&format!("Mar 01 09:30:00 oak {daemon}[7]:  notice: {message}"));
            let found = found.as_deref().and_then(|line| line.split_once(": ")).map_or("", |(_, message)| message);
            assert_eq!(found, *kept, "{message}");
        }
    }
}

#[test]
fn every_format_of_a_line_is_read() {
    for (head, stamp) in [
        ("Mar 01 09:30:00.120 oak pacemaker-controld  [30] (quorum_notification_cb) \twarning:", "Mar 01 09:30:00.120"),
        ("Mar 01 09:30:00 [2201] oak       crmd:  warning: pcmk_quorum_notification:\t", "Mar 01 09:30:00"),
        ("Mar 01 09:30:00 [2201] oak       crmd: (corosync.c:272   ) warning: a_function:\t", "Mar 01 09:30:00"),
        ("Mar  1 09:30:00 oak crmd: [2201]: WARN: a_function:", "Mar 01 09:30:00"),
        ("<28>Mar  1 09:30:00 oak daemon.warn crmd[2201]:  warning:", "Mar 01 09:30:00"),
        ("2025-03-01T09:30:00.120456+05:30 oak pacemaker-controld[30]: warning:", "2025-03-01T09:30:00.120+05:30"),
        ("2025-03-01T09:30:00-0500 oak pacemaker-controld[30]: warning:", "2025-03-01T09:30:00-05:00"),
        ("Sat 2025-03-01 09:30:00 CET oak pacemaker-controld[30]: warning:", "2025-03-01T09:30:00"),
        ("<28>1 2025-03-01T09:30:00Z oak pacemaker-controld 30 - -  warning:", "2025-03-01T09:30:00+00:00"),
    ] {
        let found = understood(&format!("{head} Quorum lost | membership=9 members=1\r"));
        assert_eq!(found, Some(format!("{stamp} oak pacemaker-controld: Quorum lost")), "{head}");
    }
    for (head, host) in [
        ("[11] oak corosync notice  [TOTEM ]", "oak "),
        ("[11] oak corosyncnotice  [TOTEM ]", "oak "),
        ("oak corosync[11]:   [TOTEM ]", "oak "),
        ("corosync [TOTEM ]", ""),
        ("notice  [TOTEM ]", ""),
    ] {
        let found = understood(&format!("Mar 01 09:30:00 {head} A processor failed, forming new configuration."));
        assert_eq!(found, Some(format!("Mar 01 09:30:00 {host}corosync: A processor failed")), "{head}");
    }
}

#[test]
fn other_programs_cannot_speak_for_the_daemons() {
    assert_eq!(understood("Mar 01 09:30:00 oak bob: crmd[1]: notice: Quorum lost"), None);
    assert_eq!(understood("Mar 01 09:30:00 oak attrd[1]: notice: Node elm state is now lost"), None);
}

#[test]
fn the_scheduler_names_its_input() {
    let wordings = [
        "Transition 12: WARNINGs found during PE processing. PEngine Input stored in: /var/lib/pengine/pe-warn-3.bz2",
        "Calculated Transition 12: /var/lib/pacemaker/pengine/pe-warn-3.bz2",
        "Calculated transition 12 (with warnings), saving inputs in /var/lib/pacemaker/pengine/pe-warn-3.bz2",
    ];
    assert_messages("pengine", &[("Calculated transition 12, saving inputs in pe-warn-3.bz2", &wordings)]);
}

#[test]
#[rustfmt::skip]
fn operations_are_read_in_each_wording() {
    assert_messages("crmd", &[
        ("Result of start operation for my_db on elm: ok", &[
            "Operation my_db_start_0: ok (node=elm, call=9, rc=0, cib-update=3, confirmed=true)",
            "Action my_db:1_start_0 (14) confirmed on elm (rc=0)",
            "Result of start operation for my_db on elm: 0 (ok)",
            "Result of start operation for my_db on elm: OK",
            "Transition 4 action 14 (my_db_start_0 on elm) confirmed: ok | rc=0 call-id=25",
        ]),
        ("Result of monitor operation for db on elm: not running", &[
            "Action 20 (db_monitor_3000) on elm failed (target: 0 vs. rc: 7): Error",
            "Transition 1 action 20 (db_monitor_3000 on elm): expected 'ok' but got 'not running'",
            "Result of monitor operation for db on elm: Not running (secret hunter2)",
        ]),
        ("Result of migrate_to operation for vm: timed out", &["LRM operation vm_migrate_to_0 (8) Timed Out (timeout=9ms)"]),
        ("Result of stop operation for db on elm: timed out", &["Result of stop operation for db on elm: Timed Out after 8s (Why)"]),
        ("Result of monitor operation for db on elm: failed in promoted role", &["Result of monitor operation for db on elm: master (failed)"]),
        ("", &[
            "Result of probe operation for db on elm: not running",
            "Operation db_monitor_0: not running (node=elm, call=9, rc=7)",
            "Result of monitor operation for db on elm: Cancelled",
            "Result of monitor operation for db on elm: 8 (master)",
            "Result of notify operation for db on elm: ok",
        ]),
    ]);
    assert_messages("lrmd", &[("fs_start_0:stderr [ ocf-exit-reason:couldn't mount ... ]", &[
        "fs_start_0:4711:stderr [ ocf-exit-reason:Couldn't mount //bob:pw@nas ]",
        "fs_start_0[4711] error output [ ocf-exit-reason:Couldn't mount /dev/sdb ]",
        r"fs_start_0@elm output [ ocf-exit-reason:Couldn't mount /dev/sdb\nmore\n ]",
    ])]);
}

#[test]
#[rustfmt::skip]
fn membership_is_read_in_each_wording() {
    assert_messages("crmd", &[
        ("Node elm state is now lost", &[
            "crm_update_peer_state: pcmk_quorum_notification: Node elm[2] - state is now lost (was member)",
            "ais_status_callback: status: elm is now lost (was member)",
            "Node elm state is now lost | nodeid=2 previous=member",
        ]),
        ("Quorum acquired", &["Membership 44: quorum acquired (3)", "Quorum acquired"]),
        ("", &["Membership 44: quorum retained (3)", "Node (null)[2] - state is now member (was (null))"]),
    ]);
    assert_messages("corosync", &[
        ("A new membership was formed. Members joined: 1 3 left: 2", &["A new membership (192.0.2.1:8) was formed. Members joined: 1 3 left: 2"]),
        ("A processor failed: token timed out (3650ms)", &["A processor failed, forming new configuration: token timed out (3650ms), waiting 4380ms for consensus."]),
        ("link: host: 2 link: 0 is down", &["link: host: 2 link: 0 is down"]),
        ("Corosync main process was not scheduled for 5120 ms", &[
            "Corosync main process was not scheduled for 5120.2500 ms (threshold is 800.0000 ms).",
            "Corosync main process was not scheduled (@1740821400000) for 5120.2500 ms (threshold is 800.0000 ms).",
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn fencing_is_read_in_each_wording() {
    let done = "Operation 'reboot' targeting elm by ash for pacemaker-controld: OK";
    assert_messages("crmd", &[
        (done, &[
            "Peer elm was terminated (reboot) by ash for oak: OK (ref=1f) by client crmd.30",
            "Peer elm was terminated (reboot) by ash on behalf of pacemaker-controld.30@oak: OK | event=1f",
        ]),
        ("Operation 'off' targeting elm by <no-one> for stonith_admin: No such device", &[
            "Peer elm was not terminated (off) by <anyone> on behalf of stonith_admin.77: No such device",
            "Peer elm was not terminated (off) by the cluster on behalf of stonith_admin.77@oak: error (No fence device)",
        ]),
        ("Too many failures to fence elm, giving up", &["Too many failures (10) to fence elm, giving up", "Too many failures to fence elm (11), giving up"]),
    ]);
    assert_messages("stonith-ng", &[
        (done, &[
            "Operation reboot of elm by ash for crmd.30@oak.1f2e3d4c: OK",
            "Operation 'reboot' targeting elm on ash for crmd.30@oak.1f2e3d4c: OK",
            "Operation 'reboot' targeting elm by ash for pacemaker-controld.30@oak: OK (complete) | id=1f",
        ]),
        ("Client stonith-api wants to fence (reboot) elm", &[
            "Client stonith-api.90.ab12 wants to fence (reboot) 'elm' with device '(any)'",
            "Client dlm_stonith.90 wants to fence (reboot) elm using any device",
        ]),
        ("Operation 'fence' targeting elm using ipmi returned 0", &[
            "Operation 'reboot' [81] (call 2 from crmd.30) for host 'elm' with device 'ipmi' returned: 0 (OK)",
            "Operation 'off' [81] (call 2 from pacemaker-controld.30) targeting elm using ipmi returned 0 (OK)",
        ]),
        ("Operation 'fence' targeting elm using ipmi returned 1", &[
            "Operation 'reboot' [81] (call 2 from crmd.30) for host 'elm' with device 'ipmi' returned: -62 (Timer expired)",
            "Operation 'reboot' [81] targeting elm using ipmi could not be executed: Timed Out (login bob failed)",
        ]),
        ("Delaying action targeting elm for 15s", &[
            "Delaying 'reboot' action targeting elm on ipmi for 15000ms (timeout=60s)",
            "Delaying 'reboot' action targeting elm using ipmi for 15s | timeout=60s",
        ]),
        ("Received manual confirmation that elm has been fenced", &[
            "Received manual confirmation that elm is fenced",
            "Operation 'off' targeting elm by a human for stonith_admin.77@oak: OK (complete)",
        ]),
        ("", &["Operation 'on' targeting elm by elm for pacemaker-controld.30@oak: OK"]),
    ]);
}

#[test]
fn a_stamp_without_a_year_takes_the_last_that_fits() {
    const NEW_YEAR_2025: i64 = 1_735_689_600_000;
    let wall = |text: &str| Stamp::read(text).unwrap().0.wall_ms(NEW_YEAR_2025 + 5000).unwrap() - NEW_YEAR_2025;
    assert_eq!([wall("Jan  1 00:00:02"), wall("Dec 31 23:59:59.5")], [2000, -500]);
    assert_eq!(wall("Feb 29 00:00:00"), -307 * 86_400_000);
    assert_eq!(wall("Wed Jan  1 00:01:00 2025"), 60_000);
}

#[test]
fn a_rewritten_log_has_other_names_and_nothing_else() {
    let mut log = Log::default();
    log.read(1, "Mar 01 09:30:00 oak cib[3]: info: ++ <nvpair name=\"passwd\" value=\"hunter2\"/>");
    log.read(2, "Mar 01 09:30:01 oak crmd[7]: notice: Result of start operation for db on elm: error (hunter2)");
    let rewritten = log.rewritten(&|name| name.to_uppercase());
    assert_eq!(rewritten, "2:Mar 01 09:30:01 OAK pacemaker-controld: Result of start operation for DB on ELM: error\n");

    let mut again = Log::default();
    again.read(1, &log.rewritten(&str::to_owned));
    assert_eq!(again, log);
}

#[test]
fn every_beginning_of_a_line_is_safe_to_read() {
    let line =
        "<1>2025-03-01T09:30:00.1+01:00 [1] é oak crmd[7]: (é) notice: Peer é was terminated (off) by é for é: é";
    for (end, _) in line.char_indices() {
        assert_eq!(understood(&line[..end]), None);
    }
}
