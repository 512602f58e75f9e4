//! A file of requirements among the inputs.

use std::ops::ControlFlow;

use report::{Content, File, Options, RedactOptions, Refusal, Ruling, Setup, TestOptions, TestReport};
use whynode_engine::{Session, receive, recognise, redact};

use crate::pastes::*;

const CLUSTER: &str = "node quince attributes site=east seal=kZq7xK9w\nnode damson attributes site=west seal=Other9Key\n\
    node medlar attributes site=east seal=kZq7xK9w\nprimitive fence stonith:fence_xvm params pcmk_host_list=\"quince damson medlar\"\n\
    primitive web Dummy\nprimitive node Dummy\nlocation l web -inf: damson\n";
const REQUIREMENTS: &str = "# The password is hunter2.\nweb runs\n\nweb on seal=kZq7xK9w  # hunter2\nweb on quince\nnode runs\nweb on site=east\nquorum\n";

fn files(texts: &[&str]) -> Vec<File> {
    texts.iter().map(|text| File::new("input", *text)).collect()
}

fn open(texts: &[&str]) -> Result<Session, Refusal> {
    Session::open(files(texts), &Options { now: Some(0), ..Options::default() })
}

fn tested(texts: &[&str]) -> Result<TestReport, Refusal> {
    open(texts)?.test(&TestOptions::default(), &mut |_| ControlFlow::Continue(()))
}

fn rulings(texts: &[&str]) -> Vec<(Ruling, usize)> {
    tested(texts).unwrap().requirements.iter().map(|it| (it.ruling, it.place.unwrap().line)).collect()
}

#[test]
fn it_gives_the_same_however_it_was_saved() {
    let told = |text: &str| -> Vec<(String, Ruling)> {
        tested(&[text, CLUSTER]).unwrap().requirements.into_iter().map(|it| (it.text, it.ruling)).collect()
    };
    let each_line = |lead: &str| REQUIREMENTS.lines().map(|line| format!("{lead}{line}\n")).collect::<String>();
    let expected = told(REQUIREMENTS);
    assert_eq!(expected.len(), 6);
    for text in [
        REQUIREMENTS.replace('\n', "\r\n"),
        REQUIREMENTS.replace('\n', "\r"),
        REQUIREMENTS.replace(' ', "\t"),
        REQUIREMENTS.replace(' ', "\u{a0}"),
        format!("\u{feff}{}", REQUIREMENTS.trim_end()),
        format!("[root@quince ~]# cat requirements.txt\n{REQUIREMENTS}[root@quince ~]#\n"),
        format!("```\n{REQUIREMENTS}```\n"),
        each_line("> "),
        each_line("  "),
        REQUIREMENTS.replace("\nweb", "\n- web"),
    ] {
        assert_eq!((told(&text), recognise(&text)), (expected.clone(), Content::Requirements), "{text:?}");
    }
}

#[test]
fn each_bad_line_is_refused_at_its_place_and_harms_no_other_question() {
    let table = |texts: &[&str]| open(texts).unwrap().summary().unwrap();
    for (text, lines) in [
        ("web rnus", &[1][..]),
        ("qourum\n", &[1]),
        ("web runs > 2\n", &[1]),
        ("web on site != east\n", &[1]),
        ("web runs\nhunter2\n", &[2]),
        ("wbe runs\nweb runs\nweb apart node\n", &[1, 3]),
        ("quorum\nnothing run twice\nweb with\n", &[2, 3]),
    ] {
        let refusal = tested(&[CLUSTER, text]).unwrap_err();
        assert_eq!(refusal.findings.iter().map(|it| it.place.unwrap().line).collect::<Vec<_>>(), lines, "{text}");
        assert!(!format!("{refusal:?}").contains("hunter2"));
        assert_eq!(table(&[CLUSTER, text]), table(&[CLUSTER]), "{text}");
        assert_eq!(open(&[CLUSTER, text]).unwrap().check().unwrap()[..lines.len()], refusal.findings);
    }
}

#[test]
fn lines_given_beside_the_files_may_be_wrapped_as_a_file_may() {
    let requirements = ["$ cat must.txt", "```", "- web runs", "> quorum", "```"].map(String::from).to_vec();
    let (session, options) = (open(&[CLUSTER]).unwrap(), TestOptions { requirements, ..TestOptions::default() });
    assert_eq!(session.vet(&options.requirements).unwrap(), [const { None }; 5]);
    let report = session.test(&options, &mut |_| ControlFlow::Continue(())).unwrap();
    let told: Vec<_> = report.requirements.iter().map(|it| (&*it.text, it.position)).collect();
    assert_eq!(told, [("web runs", Some(2)), ("quorum", Some(3))]);
}

#[test]
fn no_other_form_is_taken_for_one() {
    let others =
        [CIB, STATUS, SCORES, CRMSH, PCS_CONFIG, PCS_COMMANDS, NODES, NODE_LS, NODE_PRETTY, STACK, CONSTRAINTS];
    let short = ["node on1", "group run a b", "quorum {\n}", "primitive width Dummy", "# only a remark", "zone == on"];
    for text in others.into_iter().chain(short) {
        assert_ne!(recognise(text), Content::Requirements, "{text}");
    }
}

#[test]
fn a_statement_among_requirements_is_not_passed_over() {
    let session = open(&[CLUSTER, "web runs\nquorum\nlocation m web -inf: quince\n"]).unwrap();
    assert_eq!(session.doubt().unwrap().unread, 1);
}

#[test]
fn alone_it_asks_for_the_cluster_and_a_new_one_replaces_the_old() {
    assert_eq!(open(&[REQUIREMENTS]).unwrap_err().findings[0].code, "no-configuration");
    let reception = receive(files(&[NODES, REQUIREMENTS, STACK]), files(&["web rnus"]));
    assert_eq!((reception.superseded, reception.other_cluster), (vec![1], false));
    assert_eq!((reception.arrivals[0].content, &reception.arrivals[0].refusal), (Content::Requirements, &None));
}

#[test]
fn what_is_suggested_reads_back_and_holds() {
    for texts in [&[CLUSTER][..], &[NODES, STACK], &[CRMSH], &[STACK]] {
        let text = open(texts).unwrap().suggest(&TestOptions::default(), &mut |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(recognise(&text), Content::Requirements, "{text}");
        let stated = text.lines().filter(|it| !it.is_empty() && !it.starts_with('#')).count();
        let report = tested(&[texts, &[&text]].concat()).ok().map(|it| (it.ruling, it.requirements.len()));
        assert_eq!(report, (stated > 0).then_some((Ruling::Holds, stated)), "{text}");
    }
}

#[test]
fn redacted_requirements_give_the_same_rulings() {
    let nodes = NODES.replace("\"Labels\": {", "\"Labels\": {\"seal\": \"kZq7xK9w\",").replace(",}", "}");
    let swarm = "docker service create --name quince --constraint node.hostname==quince i\n";
    let of_swarm = "quince on quince\nquince runs # hunter2\nquince on seal=kZq7xK9w\nquince on node.hostname=quince\n";
    for texts in [&[CLUSTER, REQUIREMENTS][..], &[of_swarm, &nodes, swarm]] {
        for rename in [false, true] {
            let redaction = redact(files(texts), &RedactOptions { rename, ..RedactOptions::default() }).unwrap();
            let clean: Vec<&str> = redaction.files.iter().map(|file| file.text.as_str()).collect();
            assert!(!["hunter2", "kZq7"].iter().any(|secret| clean.concat().contains(secret)), "{clean:#?}");
            assert_eq!(clean.concat().contains("on quince"), !rename, "{clean:#?}");
            assert_eq!(rulings(&clean), rulings(texts), "{clean:#?}");
        }
    }
}

#[test]
fn a_bad_line_is_still_refused_once_it_is_redacted() {
    let redaction = redact(files(&["web rnus hunter2"]), &RedactOptions::default()).unwrap();
    let clean = &redaction.files[0].text;
    assert!(!clean.contains("hunter2"));
    assert_eq!(tested(&[CLUSTER, clean]).unwrap_err().findings[0].code, "bad-requirement");
}

#[test]
fn lines_given_beside_the_files_are_redacted_alike() {
    let setup = Setup { requirements: REQUIREMENTS.lines().map(String::from).collect(), ..Setup::default() };
    let options = RedactOptions { rename: true, setup, ..RedactOptions::default() };
    let redaction = redact(files(&[CLUSTER]), &options).unwrap();
    let lines = redaction.setup.requirements.join("\n");
    assert!(!["hunter2", "kZq7", "quince"].iter().any(|secret| lines.contains(secret)), "{lines}");
    assert_eq!(rulings(&[&redaction.files[0].text, &lines]), rulings(&[CLUSTER, REQUIREMENTS]));
}
