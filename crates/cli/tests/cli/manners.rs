//! How the program treats bad calls, bad input, pipes and terminals.

use crate::{BAN, SWARM, command, piped, read, whynode};

#[test]
fn bad_input_is_refused_with_its_file_line_and_column() {
    let run = piped("-", "<cib>\n  <configuration>\n  </nodes>\n</cib>\n");
    assert_eq!((run.status, run.out.as_str()), (2, ""));
    assert!(run.err.starts_with("<stdin>:3:3: error: "), "{}", run.err);
}

#[test]
fn a_refusal_is_json_too_when_json_was_asked_for() {
    let run = piped("plan - --json", "<cib>\n  <configuration>\n");
    assert_eq!(run.status, 2);
    assert_eq!(run.json()["findings"][0]["code"], "cut-short");
}

#[test]
fn wrong_calls_are_refused_with_advice() {
    for (line, advice) in [
        ("missing.xml".to_owned(), "cannot read missing.xml"),
        ("docs".to_owned(), "holds no CIB"),
        ("plan".to_owned(), "there is no input"),
        (format!("plna {BAN}"), "no file or command named plna"),
        (format!("--json plan {BAN}"), "whynode plan FILE"),
        (format!("explain {BAN}"), "the name of a resource"),
        (format!("place {BAN}"), "this is Pacemaker input"),
        (format!("{BAN} --stack shop"), "--stack is for Swarm"),
        (format!("{BAN} {BAN}"), "whynode diff"),
        (format!("{BAN} --pacemaker=old"), "such as 2.1.5"),
        (format!("{BAN} -t soon"), "soon"),
        (format!("{BAN} -f web11"), "web1"),
        (format!("takeaway {BAN}"), "--standby"),
        (format!("{SWARM} --service web"), "--show filters"),
        (format!("survive {SWARM} --assume-fencing fails"), "--assume-fencing is for Pacemaker"),
        (format!("survive {SWARM} --assume-quorum device"), "--assume-quorum is for Pacemaker"),
        ("- -".to_owned(), "only once"),
    ] {
        let run = whynode(&line);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{line}");
        assert!(run.err.contains(advice), "{line}: {}", run.err);
    }
}

#[test]
fn no_command_passes_an_escape_code_on() {
    let cib = read(BAN).replace("spare", "spare&#x9b;2J&#x202e;");
    for line in ["-", "- --json", "- --export html", "scores -", "plan -", "explain - shop", "survive - --all"] {
        let run = piped(line, &cib);
        assert!(run.out.contains("2J"), "{line}: {run:?}");
        assert!(!(run.out + &run.err).contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line}");
    }
    assert!(whynode("\u{1b}[2J.xml").err.contains("\\u{1b}[2J.xml"));
}

#[test]
fn a_closed_pipe_is_no_error_and_keeps_the_status() {
    for (line, status) in [(BAN.to_owned(), 0), (format!("check {BAN}"), 1), ("man".to_owned(), 0), ("-".to_owned(), 2)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = command(&line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(run.code(), Some(status), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_refused() {
    let run = whynode("/dev/zero");
    assert_eq!(run.status, 2);
    assert!(run.err.contains("limit-exceeded"), "{}", run.err);
}
