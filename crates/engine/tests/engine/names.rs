//! Names that could do harm: those that begin with a dash, and huge ones.

use base::limits;
use report::{Change, File, Options, TicketAction};
use whynode_engine::Session;

use crate::pastes::{CIB, CRMSH, NODE_LS, NODE_PRETTY, NODES, PCS_COMMANDS, PCS_CONFIG, SCORES, STACK, STATUS};
use crate::testing::{TestCib, clone};

fn dashed_cluster() -> Session {
    let cib = TestCib::new(&["-a", "b"]).primitives(&["-r"]).resource(clone("-c", "clone-max=1"));
    cib.constraint(r#"<rsc_location id="-l" rsc="-r" node="b" score="5"/>"#).session()
}

#[test]
fn a_dashed_name_reaches_pacemakers_tools_joined_to_its_option() {
    let (node, resource) = (|| "-a".to_owned(), || "-r".to_owned());
    let ticket = |action| Change::Ticket { ticket: "-t".into(), action };
    let set = |value: &str| Change::Attribute { node: "b".into(), name: "site".into(), value: Some(value.into()) };
    let cases = [
        (Change::Standby { node: node() }, "crm_attribute --node=-a --name standby --update=on"),
        (set("-x"), "crm_attribute --node b --name site --update=-x"),
        (Change::Shutdown { node: node() }, "ssh -- -a systemctl stop pacemaker corosync"),
        (
            Change::Stop { resource: resource() },
            "crm_resource --meta --resource=-r --set-parameter target-role --parameter-value=Stopped",
        ),
        (Change::Move { resource: resource(), node: "b".into() }, "crm_resource --move --resource=-r --node b"),
        (Change::Ban { resource: resource(), node: node() }, "crm_resource --ban --resource=-r --node=-a"),
        (
            Change::Disable { constraint: "-l".into(), service: None },
            r#"cibadmin --delete --xpath '//constraints/*[@id="-l"]'"#,
        ),
        (ticket(TicketAction::Grant), "booth grant -- -t"),
        (ticket(TicketAction::Standby), "crm_ticket --standby --ticket=-t"),
    ];
    let mut session = dashed_cluster();
    for (change, command) in cases {
        session.what_if(&[change]).unwrap();
        let tools = session.takeaway().unwrap().commands;
        assert_eq!(tools.len(), 2);
        for tool in tools {
            assert_eq!(tool.lines.last().unwrap(), command);
        }
    }
    session.what_if(&[set("-5")]).unwrap();
    assert_eq!(session.takeaway().unwrap().commands[0].lines, ["pcs node attribute b site=-5"]);
}

#[test]
fn a_dashed_name_stays_a_name_in_remedies() {
    let cib = TestCib::new(&["a"]).primitives(&["-r"]);
    let cib = cib.constraint(r#"<rsc_location id="cli-ban--r-on-a" rsc="-r" node="a" score="-INFINITY"/>"#);
    let remedies: String = cib.session().check().unwrap().into_iter().filter_map(|finding| finding.remedy).collect();
    assert!(remedies.contains("`crm_resource --clear --resource=-r`"), "{remedies}");
    assert!(remedies.contains("`whynode explain FILE -- -r`"), "{remedies}");
}

#[test]
fn a_huge_name_is_refused_in_every_form() {
    let configuration = crate::pastes::configuration();
    let cases = [
        (CIB, "quince", None),
        (CRMSH, "quince", None),
        (PCS_CONFIG, "quince", None),
        (PCS_COMMANDS, "quince", None),
        (STATUS, "quince", Some(configuration)),
        (SCORES, "quince", Some(CIB)),
        (NODES, "quince", Some(STACK)),
        (NODE_LS, "quince", Some(STACK)),
        (NODE_PRETTY, "quince", Some(STACK)),
        ("primitive r Dummy meta remote-node=guest\n", "guest", None),
        ("primitive r Dummy params state=1\n", "state", None),
        ("<primitive id='r' class='ocf' provider='x' type='Dummy'/>", "Dummy", None),
        ("services:\n  shop:\n    image: x\n", "shop", Some(NODES)),
        ("docker service create --name shop x\n", "shop", Some(NODES)),
        ("docker service create --mount type=cluster,dst=/a,src=shop x\n", "shop", Some(NODES)),
    ];
    for (text, name, beside) in cases {
        assert!(text.contains(name), "{name} in {text}");
        // YAML itself bounds a plain key, at the same length.
        let length = if text.starts_with("services") { limits::SWARM_NAME.most } else { limits::NAME.most } + 1;
        let text = text.replace(name, &"n".repeat(length));
        let files: Vec<File> = [&*text].into_iter().chain(beside).map(|text| File::new("", text)).collect();
        let refusal = Session::open(files, &Options::default()).unwrap_err();
        assert_eq!(refusal.findings[0].code, limits::CODE, "{name} in {}", &text[..40]);
    }
}

#[test]
fn a_huge_default_is_not_copied_to_every_resource() {
    let ids: Vec<String> = (0..300).map(|number| format!("r{number}")).collect();
    let cib = TestCib::new(&["a"]).primitives(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    let file = File::new("", cib.defaults(&format!("note={}", "v".repeat(1 << 20))).xml());
    let refusal = Session::open([file], &Options::default()).and_then(|session| session.summary()).unwrap_err();
    assert!(refusal.findings[0].message.ends_with(limits::SETTINGS.what));
}

#[test]
fn a_value_may_be_longer_than_a_name() {
    let long = "v".repeat(limits::NAME.most * 4);
    let xml = format!(
        "<primitive id='r' class='ocf' provider='x' type='y' description='{long}'>\
         <instance_attributes id='s'><nvpair id='p' name='key' value='{long}'/></instance_attributes></primitive>"
    );
    for text in [xml, format!("primitive r Dummy params key=\"ssh-rsa {long}\"\n")] {
        assert!(Session::open([File::new("", text)], &Options::default()).unwrap().summary().is_ok());
    }
}
