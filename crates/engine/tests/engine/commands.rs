//! Scripts as guides write them. What each command does is held against the real tools in `crates/recorded`.

use base::limits;
use report::{Change, File, Options};
use whynode_engine::Session;

use crate::text_forms::{found, read, section, try_read, whole};

const START: &str = "pcs cluster setup orchard n1 n2 n3\npcs property set stonith-enabled=false\n\
    pcs resource create a Dummy\npcs resource create b Dummy\n";
const AVOIDS: &str = "pcs constraint location a avoids n1\npcs constraint location a avoids n2\n";
const CRM: &str =
    "crm configure primitive a Dummy\ncrm configure clone c a\ncrm resource stop c\ncrm node standby n1\n";

fn doubts(text: &str) -> Vec<&str> {
    read(text).diagnostics.iter().filter(|it| it.gap.is_some()).map(|it| &text[it.span.bytes()]).collect()
}

fn open(texts: &[&str], release: &str) -> Session {
    let options = Options { release: Some(release.parse().unwrap()), ..Options::default() };
    Session::open(texts.iter().map(|text| File::new("input", *text)).collect::<Vec<File>>(), &options).unwrap()
}

#[test]
fn a_script_means_its_commands_however_it_is_written() {
    let expected = whole(&format!("{START}{AVOIDS}"));
    for script in [
        "A=n1\nexport b='n2'\npcs constraint location a avoids $A \"${b}\"",
        "NODES=\"n1 n2\"\nfor n in $NODES; do\n  pcs constraint location a avoids $n\n  sleep 1\ndone",
        "for i in {1..2}\ndo\n\tsudo -u root pcs constraint location a avoids n$i\ndone",
        "for i in $(seq 0 1); do pcs constraint location a avoids n$((i + 1)); done",
        "NODES=(n1 \"n2\")\nfor n in \"${NODES[@]}\"; do pcs constraint location a avoids \"$n\"; done",
        "PCS=\"sudo pcs\"\n$PCS constraint location a avoids ${FIRST:-n1} n2",
        "avoid() {\n  echo \"Banning $2\"\n  pcs constraint location $1 avoids $2\n}\navoid a n1\navoid a n2",
        "ssh -p 22 root@n1 pcs constraint location a avoids n1\nssh n1 'sudo pcs constraint location a avoids n2'",
        "N=n2\nssh n1 bash -s <<EOF\nM=n1\npcs constraint location a avoids \\$M $N\nEOF",
        "systemctl enable pcsd && pcs constraint location a avoids n{1,2} > /dev/null 2>&1 || exit 1",
        "1. Keep it off one node: `pcs constraint location a avoids n1`\n2. pcs constraint location a avoids n2",
        "Then we keep it away.\n\n```bash\n$ sudo pcs constraint location a avoids n1 n2\n```\n",
        "pcs cluster cib new.xml\npcs -f new.xml constraint location a avoids n1 n2\npcs cluster cib-push new.xml --config",
        "pcs cluster cib > f\ncp f g\npcs -f f constraint location a avoids n2\npcs constraint location a avoids n1\n\
         pcs cluster cib-push f diff-against=g",
        "resource r0 {\n  net {\n    protocol C;\n  }\n}\n$ firewall-cmd --reload\nsuccess\n$ pcs constraint location a avoids n1 n2",
        "cat > /etc/motd <<EOF\nOur cluster's first node\nEOF\npcs constraint location a avoids n1 n2",
        "N=n1\ncrm configure <<EOF\nlocation k a -inf: $N\nlocation l a -inf: n2\ncommit\nEOF",
        "cat <<'EOF' > more.crm\nlocation k a -inf: n1\nlocation l a -inf: n2\nEOF\ncrm configure load update more.crm",
        "cibadmin -C -o constraints -X '<rsc_location id=\"k\" rsc=\"a\" node=\"n1\" score=\"-INFINITY\"/>'\n\
         echo 'location l a -inf: n2' | crm configure",
    ] {
        let text = format!("{START}{script}\n");
        assert_eq!((whole(&text), doubts(&text)), (expected.clone(), vec![]), "{script}");
        assert_eq!(whole(&text.replace('\n', "\r\n")), expected, "{script}");
    }
}

#[test]
fn a_session_of_crmsh_means_its_commands() {
    for session in [
        "crm(live)# configure\ncrm(live)configure# primitive a Dummy\ncrm(live)configure# clone c \\\n   > a\n\
         crm(live)configure# commit\ncrm(live)configure# up\ncrm(live/n1)resource# stop c\ncrm(live)# node standby n1\n",
        "crm <<EOF\nconfigure\nprimitive a Dummy\nclone c a\ncommit\nup\nresource stop c\nnode\nstandby n1\nEOF\n",
        "crm configure\nprimitive a Dummy\nclone c a\ncommit\nquit\ncrm res stop c\nssh n1 crm node standby\n",
        "crm <<EOF\ncib new next\nconfigure primitive a Dummy\nconfigure clone c a\ncib commit next\nEOF\n\
         crm_resource -r a --meta -p target-role -v Stopped\ncrm_attribute -N n1 --name=standby -v on\n",
    ] {
        assert_eq!((whole(session), doubts(session)), (whole(CRM), vec![]), "{session}");
    }
}

#[test]
fn what_cannot_be_told_puts_the_answer_in_doubt() {
    for (script, place) in [
        ("pcs constraint location a avoids $NODE", "$NODE"),
        ("for n in $(cat nodes); do pcs node standby $n; done", "pcs node standby $n"),
        ("if [ -f x ]; then\n  pcs resource disable a\nfi", "pcs resource disable a"),
        ("pcs resource disable c", "pcs resource disable c"),
        ("pcs resource create a Delay", "pcs resource create a Delay"),
        ("pcs resource disable a --mildly", "pcs resource disable a --mildly"),
        ("pcs resource create c IPaddr2\nip=192.0.2.1", "ip=192.0.2.1"),
        ("pcs resource disable a\nError: unable to get cib", "Error: unable to get cib"),
        ("pcs cluster cib f\npcs -f f resource disable a", "pcs -f f resource disable a"),
        ("To undo that, run `pcs resource delete a`.", "pcs resource delete a"),
        ("crm configure load update absent.crm", "crm configure load update absent.crm"),
        ("crm confgure delete a", "crm confgure delete a"),
        ("systemctl stop pacemaker", "systemctl stop pacemaker"),
        ("crm resource move a", "crm resource move a"),
    ] {
        assert_eq!(doubts(&format!("{START}{script}\n")), [place], "{script}");
    }
    assert_eq!(doubts(&format!("{START}pcs resource create c IPaddr2 ip=$VIP\n")), [""; 0]);
}

#[test]
fn a_listing_between_commands_is_changed_by_the_later_ones() {
    let listing = "$ pcs constraint\nLocation Constraints:\n  Resource: a\n    Disabled on: n1 (score:-INFINITY)\n";
    let commands = format!("{START}pcs constraint location a avoids n1\n{listing}$ pcs resource delete a\n");
    assert_eq!(section(&commands, "constraints"), [""; 0]);
    let shown = "$ crm resource stop a\n$ crm configure show\nnode 1: n1\nprimitive a Dummy meta target-role=Stopped\n";
    assert_eq!(doubts(shown), [""; 0]);
    assert!(section(&format!("{shown}$ crm resource start a\n"), "resources")[0].contains("value=Started"));
}

#[test]
fn crmsh_completes_a_clone_only_when_it_is_new_enough_and_the_clone_is_typed() {
    let statements = ["node 1: n1", "primitive db ocf:pacemaker:Stateful", "clone c db"];
    let promotes = |prefix: &str, release: &str| {
        let script = statements.map(|statement| format!("{prefix}{statement}\n")).concat();
        open(&[&script], release).scores().unwrap().contains("promotion score")
    };
    assert_eq!(
        [("crm configure ", "2.1.6"), ("crm configure ", "2.1.5"), ("", "3.0")].map(|(a, b)| promotes(a, b)),
        [true, false, false]
    );
}

#[test]
fn a_move_lasts_by_its_constraint_or_else_by_stickiness() {
    let plan = |defaults: &str, release: &str| -> Vec<String> {
        let script = format!("{START}{defaults}\npcs constraint location a prefers n1=5\npcs resource move a n3\n");
        let actions = open(&[&script], release).plan().unwrap().actions.into_iter().filter(|it| it.name == "a");
        actions.map(|it| format!("{} {}", it.verb.label(), it.nodes)).collect()
    };
    assert_eq!(plan("", "2.0.5"), ["Start n3"]);
    assert_eq!(plan("", "3.0"), ["Move n3 -> n1"]);
    assert_eq!(plan("pcs resource defaults update resource-stickiness=9", "3.0"), [""; 0]);
}

#[test]
fn the_commands_of_a_takeaway_have_its_effect_on_the_cib() {
    let text = String::from;
    for change in [
        Change::Standby { node: text("quince") },
        Change::Stop { resource: text("shop") },
        Change::Move { resource: text("shop"), node: text("damson") },
        Change::Ban { resource: text("shop"), node: text("quince") },
        Change::Meta { resource: text("shop"), name: text("resource-stickiness"), value: Some(text("77")) },
        Change::Property { name: text("symmetric-cluster"), value: Some(text("false")) },
    ] {
        let mut session = open(&[crate::pastes::CIB], "3.0");
        let before = session.scores().unwrap();
        session.what_if(std::slice::from_ref(&change)).unwrap();
        assert_ne!(session.scores().unwrap(), before, "{change}");
        for commands in session.takeaway().unwrap().commands {
            let applied = open(&[crate::pastes::CIB, &commands.lines.join("\n")], "3.0");
            assert_eq!(applied.scores().unwrap(), session.scores().unwrap(), "{:?}", commands.lines);
        }
    }
}

#[test]
fn what_a_script_stands_for_is_limited() {
    let doubling = format!("A=x\n{}", "A=$A$A\n".repeat(40));
    let moves = "pcs resource move a n2\n".repeat(limits::PASSING_MOVES.most + 1);
    let large = format!("A=00000000\n{}", "A=$A$A\n".repeat(16));
    let command = "pcs resource disable a";
    let copies = format!("{large}copy() {{\n  for i in {{1..200}}; do tee x; done\n}}\ncopy <<E\n$A\nE\n{command}");
    let (long_host, long_file) = (format!("{large}ssh $A {command}"), format!("{large}{command} > $A"));
    for (script, limit) in [
        (doubling.as_str(), limits::SCRIPT_BYTES),
        (copies.as_str(), limits::SCRIPT_BYTES),
        (long_host.as_str(), limits::NAME),
        (long_file.as_str(), limits::NAME),
        ("for i in {1..30000}; do pcs resource disable a; done", limits::COMMAND_WORDS),
        ("again() {\n  pcs resource disable a\n  again\n}\nagain", limits::NESTING),
        (moves.as_str(), limits::PASSING_MOVES),
    ] {
        assert!(try_read(&format!("{START}{script}\n")).unwrap_err().message.ends_with(limit.what), "{script}");
    }
    assert_eq!(try_read(&format!("{START}crm configure <<EOF\nprimitive c Dummy\n")).unwrap_err().code, "cut-short");
}

#[test]
fn meta_after_the_word_for_a_clone_is_named() {
    let create = "pcs resource create db Stateful promotable meta clone-max=2";
    assert_eq!(found(create, "meta-misses-clone"), ["clone-max=2"]);
    assert_eq!(whole(&format!("{create} --future")), whole(&create.replace(" meta", "")));
}

/// Each was tried with pcs 0.11.5.
#[test]
fn what_pcs_finds_wrong_with_an_item_puts_the_answer_in_doubt() {
    for command in [
        "pcs constraint order a then b kind=Strict",
        "pcs constraint order a then b symmetrical=maybe",
        "pcs constraint order set a b setoptions score=5",
        "pcs constraint location add 1st a n1 10",
        "pcs constraint location add l a n1 10 resource-discovery=sometimes",
        "pcs constraint ticket add t a loss-policy=panic",
        "pcs resource create c/d ocf:pacemaker:Dummy",
        "pcs resource create c ocf::pacemaker:Dummy",
        "pcs resource create c Stateful op monitor interval=10s role=Promoted op monitor interval=10 role=Unpromoted",
        "pcs resource create c Dummy op monitor interval=10s on-fail=panic",
    ] {
        let text = format!("{START}{command}\n");
        assert_eq!((doubts(&text), whole(&text)), (vec![command], whole(START)));
    }
    for command in ["pcs resource create c Dummy op monitor depth=0", "pcs resource create c Dummy meta remote-node=r"]
    {
        let [plain, forced] = ["", " --force"].map(|flag| format!("{START}{command}{flag}\n"));
        assert_eq!((doubts(&plain), doubts(&forced)), (vec![command], vec![]));
        assert_eq!(whole(&plain), whole(&forced));
    }
}

#[test]
fn a_score_that_goes_round_a_loop_is_traced_to_its_location() {
    let script = "primitive a Dummy\nprimitive b Dummy\nprimitive c Dummy\ngroup g a b c\n\
        colocation together inf: a b c\nlocation home g 60: ash\n";
    let explanation = open(&[script], "3.0").explain("c", None).unwrap();
    assert!(explanation.headline.contains("home"), "{explanation:?}");
}

#[test]
fn what_crm_is_fed_is_read_or_in_doubt() {
    let built =
        format!("{START}echo \"location k a -inf: n1\" > f\necho 'location l a -inf: n2' >> f\ncrm configure < f\n");
    assert_eq!((whole(&built), doubts(&built)), (whole(&format!("{START}{AVOIDS}")), vec![]));
    for script in [
        "crm configure < absent.crm",
        "cat absent.crm | crm configure",
        "printf 'primitive c lsb:c\\n' > f",
        "echo commit > f\nfor n in $(cat names); do\n  echo \"primitive $n lsb:c\" >> f\ndone\ncrm configure < f",
    ] {
        assert_eq!(doubts(&format!("{START}{script}\n")).len(), 1, "{script}");
    }
}
