//! Long guides, in which most of the text is about other things, and some of it is abridged.

use report::{File, Options};
use whynode_engine::Session;

const OPENING: &str = "# A pair of web servers\n\n```\npcs cluster setup orchard ash fir\n\
    pcs property set stonith-enabled=false\npcs resource create web lsb:web\n```\n\nThe next step is this one.\n\n";
const ENDING: &str = "\nThen we choose a node.\n\n```\npcs constraint location web prefers fir=7\n```\n";

fn open(text: &str) -> Session {
    Session::open([File::new("guide", text)], &Options { now: Some(0), ..Options::default() }).unwrap()
}

fn guide(block: &str) -> String {
    format!("{OPENING}```\n{block}\n```\n{ENDING}")
}

/// The lines at which the warnings with this code begin.
fn warned<'a>(text: &'a str, code: &str) -> Vec<&'a str> {
    let notices = open(text).notices().unwrap().into_iter().filter(|finding| finding.code == code);
    notices.map(|finding| text.lines().nth(finding.place.unwrap().line - 1).unwrap()).collect()
}

#[test]
fn the_files_and_output_of_other_programs_raise_no_doubt() {
    let expected = open(&guide("")).scores().unwrap();
    for block in [
        "node.startup = automatic\nnode.session.auth.authmethod = CHAP",
        "services:\n  proxy:\n    image: nginx",
        "NAME    READY   NODE\nproxy   1/1     ash",
        "wal_level=replica\nhot_standby = on\nmax_wal_senders=5",
        "./configure \\\n  --prefix=/opt/web \\\n  --with-ssl",
        "location /status {\n  stub_status on;\n}",
        "user haproxy\ngroup haproxy",
        "{\n  \"retries\": 3,",
        "$ grep '<primitive id=\"web\"' /tmp/cib.xml",
        "crm(live)ra# classes",
        "yum install -y pcs pacemaker fence-agents-all",
        "pcs cluster start --all\ncorosync-cfgtool -s\nfence_xvm -o list\nping -c 3 fir\npcs cluster enable --all",
        "defaults {\n  find_multipaths yes\n}\nblacklist {\n}",
        "pcs resource disable <resource>",
        "pcs node standby\npcs node unstandby",
        "| crm node standby NODE | Empty a node |",
        "pcs cluster stop fir\npcs cluster start fir",
    ] {
        let session = open(&guide(block));
        assert_eq!((session.scores().unwrap(), session.doubt()), (expected.clone(), None), "{block}");
    }
}

#[test]
fn a_part_that_is_not_whole_is_passed_over_in_doubt() {
    let expected = open(&guide("")).scores().unwrap();
    for block in [
        "$ sed -i 's|<resources/>|<resources>\\\n  <primitive id=\"db\" class=\"lsb\" type=\"db\"/>\\\n</resources>|' cib.xml",
        "<primitive id=\"db\" class=\"lsb\" type=\"db\">\n  <operations>\n  ...",
        "</constraints>",
        "<nvpair id=\"a\" name=\"resource-stickiness\" value=\"5\"/>",
        "<cib><configuration><nodes/><resources>...</resources></configuration></cib>",
        "pcs resource meta web priority=0 \\",
    ] {
        let text = guide(block);
        assert_eq!(open(&text).scores().unwrap(), expected, "{block}");
        assert_eq!(warned(&text, "unread-part"), [block.lines().next().unwrap()], "{block}");
        assert!(open(&text).doubt().is_some(), "{block}");
    }
}

#[test]
fn a_line_that_could_bear_is_named_after_any_amount_of_prose() {
    for line in ["colocaton c inf: web db", "resource-stickiness=100"] {
        let text = format!("{OPENING}{}{line}\n{ENDING}", "This is one more sentence.\n".repeat(200));
        assert_eq!(warned(&text, "unread-line"), [line]);
    }
}

#[test]
fn prose_among_statements_is_prose_in_any_script() {
    let [first, second] = ["primitive web lsb:web", "location l web 7: fir"];
    for prose in ["----\n\nNow it gets a home.\n\n----", "\n然后设置位置\n"] {
        let session = open(&format!("{first}\n{prose}\n{second}\n"));
        assert_eq!(session.doubt(), None, "{prose}");
        assert_eq!(session.scores().unwrap(), open(&format!("{first}\n{second}\n")).scores().unwrap());
    }
}

#[test]
fn a_later_version_of_a_resource_replaces_the_earlier() {
    let [first, later] = ["primitive web lsb:web", "primitive web lsb:web meta target-role=Stopped"];
    let session = open(&format!("```\n{first}\n```\nTo keep it down:\n```\n{later}\n```\n"));
    assert!(session.explain("web", None).unwrap().headline.contains("target-role"));
}

#[test]
fn a_status_of_other_nodes_is_set_aside() {
    let text = guide("Online: [ oak yew ]\n\nFull list of resources:\n\n web\t(lsb:web):\tStarted oak");
    assert_eq!(open(&text).scores().unwrap(), open(&guide("")).scores().unwrap());
    assert_eq!(warned(&text, "status-mismatch"), ["Online: [ oak yew ]"]);
}

#[test]
fn a_node_that_is_taken_down_is_in_doubt_until_a_status_shows_it() {
    for command in ["pcs cluster stop fir", "pcs stonith fence fir", "crm cluster stop", "pcs node standby"] {
        assert_eq!(warned(&guide(command), "node-taken-down"), [command]);
        let shown = guide(&format!("$ {command}\n$ pcs status\nOnline: [ ash ]\nOFFLINE: [ fir ]"));
        assert_eq!(warned(&shown, "node-taken-down"), [""; 0]);
        assert!(open(&shown).explain("web", None).unwrap().headline.contains("on ash"));
    }
}

#[test]
fn a_status_from_before_the_first_election_is_overtaken_by_later_commands() {
    let text = guide("Stack: unknown\nCurrent DC: NONE\n\nNode ash: UNCLEAN (offline)\nNode fir: UNCLEAN (offline)");
    assert!(open(&text).explain("web", None).unwrap().headline.starts_with("web starts on fir"));
}

#[test]
fn an_agent_that_pcs_has_wrapped_is_joined_again() {
    let whole = "Resources:\n  Resource: vg (class=ocf provider=heartbeat type=LVM-activate)\n    Meta Attributes: m\n      priority=1\n";
    for wrapped in [whole.replace("LVM-", "LVM-\n      "), whole.replace(" type", "\n      type")] {
        assert_eq!(
            (crate::text_forms::whole(&wrapped), open(&wrapped).doubt()),
            (crate::text_forms::whole(whole), None)
        );
    }
}

#[test]
fn of_several_playbooks_the_last_with_resources_is_read() {
    let play = |id: &str| {
        format!(
            "```yaml\n- hosts: ash fir\n  vars:\n    ha_cluster_resource_primitives: [{{id: {id}, agent: 'lsb:a'}}]\n```\n"
        )
    };
    let others = "Check it so:\n```yaml\n- hosts: all\n  tasks: []\n```\nOr so:\n```yaml\nretries: 3\n```\n";
    let one = format!("{}{others}", play("web"));
    assert_eq!((open(&one).inventory().unwrap().resources, open(&one).doubt()), (vec!["web".to_owned()], None));
    let two = format!("{one}{}", play("db"));
    assert_eq!(open(&two).inventory().unwrap().resources, ["db"]);
    assert_eq!(warned(&two, "unread-part"), ["- hosts: ash fir"]);
}
