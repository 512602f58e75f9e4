//! No wrapping changes a result.

use fastrand::Rng;

use super::*;

/// What happens to a text on its way, from the terminal outwards. Any of them may be left out.
const WRAPPINGS: [fn(&str) -> String; 8] = [
    |text| {
        format!(
            "Last login: Tue Mar 11 09:14:02 2025 from 10.20.30.9\n[root@quince ~]# cat it\n{text}\n[root@quince ~]# "
        )
    },
    |text| format!("admin@quince:~$ sudo cat it\n{text}\nadmin@quince:~$ exit\nlogout\n"),
    |text| prefixed(text, "    "),
    |text| format!("It's in the <cib> below:\n\n```text\n{text}\n```\nAny idea? Thanks,\nPat <pat@example.org>\n"),
    |text| {
        format!(
            "Subject: [Users] why?\n\nnode 2 went down, and the\norder of starts is odd:\n\n{text}\n\nThanks!\n-- \n  Pat\nphone: 555\n"
        )
    },
    |text| format!("On Tuesday, Pat <pat@example.org> wrote:\n{}\nHave you tried it again?\n", prefixed(text, "> ")),
    |text| text.replace("  ", "\u{a0} ").replace(" =", "\u{a0}="),
    |text| text.replace('\n', "\r\n"),
];

const ENCODINGS: [fn(&str) -> Vec<u8>; 7] = [
    |text| text.into(),
    |text| format!("\u{feff}{text}").into(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    |text| text.lines().map(|line| format!("\x1b]0;title\x07\x1b[32m{line}\x1b(B\x1b[m\n")).collect::<String>().into(),
    |text| gzip(text.as_bytes()),
    |text| bzip2(text.as_bytes()),
];

#[test]
fn no_wrapping_or_encoding_changes_a_form() {
    let mut dice = Rng::with_seed(7);
    for (form, other) in forms() {
        let clean = meaning(&[form.as_bytes(), other.as_bytes()]);
        let check = |bytes: Vec<u8>, shown: &str| assert_eq!(meaning(&[&bytes, other.as_bytes()]), clean, "{shown}");
        for wrap in &WRAPPINGS {
            check(wrap(form).into(), &wrap(form));
        }
        for encode in &ENCODINGS {
            check(encode(form), form);
        }
        check(
            form.lines().zip(1..).map(|(line, number)| format!("{number:6}\t{line}\n")).collect::<String>().into(),
            form,
        );
        check(prefixed(form, ">> ").into(), form);
        for _ in 0..12 {
            let chosen = WRAPPINGS.iter().filter(|_| dice.usize(..2) == 0);
            let text = chosen.fold(form.to_owned(), |text, wrap| wrap(&text));
            check(ENCODINGS[dice.usize(..6)](&text), &text);
        }
    }
}

#[test]
fn xml_and_json_may_be_on_one_line_with_their_prompt() {
    for (form, other) in [(CIB, ""), (NODES, STACK)] {
        let line = format!("[root@quince ~]# show it {} [root@quince ~]#", form.replace('\n', " "));
        assert_eq!(meaning(&[line.as_bytes(), other.as_bytes()]), meaning(&[form.as_bytes(), other.as_bytes()]));
    }
}

#[test]
fn statements_and_rows_may_be_on_one_line() {
    let without_backslashes = |meaning: Vec<String>| meaning.join("\n").replace("\\ ", "");
    for form in [CRMSH, PCS_COMMANDS, SERVICE_CREATE, CONSTRAINTS, NODE_LS] {
        let line = form.replace('\n', " ");
        assert_eq!(without_backslashes(meaning(&[line.as_bytes()])), without_backslashes(meaning(&[form.as_bytes()])));
        if let Ok(Input::Swarm(sources, _)) = read(&[line.as_bytes()]) {
            assert_eq!(
                sources[0].text.trim().lines().count(),
                form.lines().filter(|line| !line.ends_with('\\')).count()
            );
        }
    }
    assert_eq!(refusal(&STACK.replace('\n', " ")).0, "layout-lost");
}

#[test]
fn a_pretty_node_gets_its_lines_back() {
    let lines = |text: &str| {
        let Ok(Input::Swarm(sources, _)) = load(&[text]) else { panic!("{text}") };
        sources[0].text.lines().map(|line| line.split_whitespace().collect()).collect::<Vec<String>>()
    };
    let manager = NODE_PRETTY.replace("Platform:", "Manager Status:\n Raft Status:\t\tReachable\nPlatform:");
    let nodes = format!("{NODE_PRETTY}Engine Labels:\n - disk=fast ssd\n{manager}");
    for text in &flattened(&nodes) {
        assert_eq!(lines(text), lines(&nodes));
    }
}

#[test]
fn a_whole_session_may_be_on_one_line() {
    let session = |outputs: &[(&str, &str)]| {
        let parts = outputs.iter().map(|(command, output)| format!("[root@quince ~]# {command} {output} "));
        parts.collect::<String>().replace('\n', " ") + "[root@quince ~]#"
    };
    let (crmsh, status) = (("crm configure show", CRMSH), ("crm_mon -1 -Arf", STATUS));
    let nodes = [("docker node inspect --pretty quince", NODE_PRETTY), ("cat constraints", CONSTRAINTS)];
    let constraints = &PCS_CONFIG[PCS_CONFIG.find("Location").unwrap()..PCS_CONFIG.find("Cluster Prop").unwrap()];
    for outputs in [
        &[crmsh, status][..],
        &[("pcs constraint", constraints)],
        &[("pcs config", PCS_CONFIG)],
        &nodes,
        &[("docker node ls", NODE_LS)],
    ] {
        let files: Vec<&[u8]> = outputs.iter().map(|(_, output)| output.as_bytes()).collect();
        assert_eq!(meaning(&[session(outputs).as_bytes()]), meaning(&files), "{}", session(outputs));
    }
}

#[test]
fn lines_that_mail_has_wrapped_are_joined_and_that_is_said() {
    let crmsh =
        format!("{CRMSH}order promote-the-database-and-only-then-open-the-shop inf: db-clone:promote shop:start\n");
    let failure = "'Not running' (No process of the web server was found) at";
    let status = STATUS.replace("'Not running' at", failure) + "\nDaemon Status:\n";
    for (form, other) in [(&*crmsh, ""), (PCS_COMMANDS, ""), (&status, configuration())] {
        for width in [68, 70, 72] {
            let text = wrapped(form, width);
            assert_eq!(
                meaning(&[text.as_bytes(), other.as_bytes()]),
                meaning(&[form.as_bytes(), other.as_bytes()]),
                "{text}"
            );
            let Ok(Input::Pacemaker(input)) = super::read(&[text.as_bytes(), other.as_bytes()]) else { panic!() };
            let codes: Vec<&str> = input.cibs[0].diagnostics.iter().map(|finding| finding.code).collect();
            assert!(codes.contains(&"wrapped-line") && !codes.contains(&"unread-line"), "{text}");
        }
    }
}

#[test]
fn another_command_after_a_long_one_is_not_joined_to_it() {
    let group = "pcs resource group add the-group-with-a-long-name address web and-more\n";
    let script = format!("{group}sleep 5\n{group}");
    assert_eq!(meaning(&[script.as_bytes()]), meaning(&[group.repeat(2).as_bytes()]));
}

#[test]
fn sentences_beside_statements_share_one_notice() {
    let text = format!("Hi all,\n\n{CRMSH}\nRegards,\nKim\n");
    let Ok(Input::Pacemaker(input)) = load(&[&text]) else { panic!() };
    let unread = input.cibs[0].diagnostics.iter().filter(|finding| finding.code.starts_with("unread"));
    let last = text.lines().count();
    assert_eq!(
        unread.map(|finding| finding.message.as_str()).collect::<Vec<&str>>(),
        [format!("this line is taken for prose and not read, and so are lines {} and {last}", last - 1)]
    );
}

#[test]
fn no_line_in_or_beside_statements_is_skipped_in_silence() {
    for odd in ["frobnicate the web", "size==big", "name: web"] {
        for text in [
            format!("{odd}\n{CRMSH}"),
            CRMSH.replace("group shop", &format!("{odd}\ngroup shop")),
            format!("{CRMSH}{odd}\n"),
        ] {
            let Ok(Input::Pacemaker(input)) = load(&[&text]) else { panic!("{text}") };
            let unread = input.cibs[0].diagnostics.iter().filter(|warning| warning.code == "unread-line");
            assert_eq!(unread.map(|warning| &text[warning.span.bytes()]).collect::<Vec<&str>>(), [odd], "{text}");
            assert_eq!(meaning(&[text.as_bytes()]), meaning(&[CRMSH.as_bytes()]));
        }
    }
}

#[test]
fn an_empty_file_beside_others_is_refused() {
    let refusal = load(&[NODES, "\n"]).unwrap_err();
    assert_eq!((refusal.code, refusal.span.file), ("empty-input", FileId(1)));
}

#[test]
fn commands_may_follow_a_prompt() {
    let clean = meaning(&[SERVICE_CREATE.as_bytes()]);
    for prompt in ["$ ", "# ", "[root@quince ~]# ", "quince:~ # "] {
        let typed = SERVICE_CREATE.replace("docker", &format!("{prompt}docker")).replace("\n  ", "\n>   ");
        assert_eq!(meaning(&[typed.as_bytes()]), clean, "{typed}");
    }
}

#[test]
fn one_paste_may_hold_several_forms() {
    for (first, second) in [(NODES, STACK), (NODE_LS, STACK), (STACK, NODE_PRETTY), (STATUS, configuration())] {
        for between in ["", "\n# cat second\n", "\nAnd this is the other:\n\n", "$ cat second\n"] {
            let paste = format!("{first}{between}{second}");
            assert_eq!(meaning(&[paste.as_bytes()]), meaning(&[first.as_bytes(), second.as_bytes()]), "{paste}");
        }
    }
}

#[test]
fn spans_point_into_the_text_as_given() {
    let text = format!("🦀 see:\n{}", prefixed(CIB, "> "));
    let Ok(Input::Pacemaker(input)) = load(&[&text]) else { panic!() };
    let node = input.cibs[0].root.descendants().find(|element| element.name == "node").unwrap();
    assert_eq!(&text[node.span.bytes()], r#"<node id="1" uname="quince"/>"#);

    let text = format!("🦀 see:\n{}", prefixed(STACK, "> "));
    let Ok(Input::Swarm(sources, _)) = load(&[&text]) else { panic!() };
    assert_eq!(sources[0].text.find("\nservices:").map(|at| at + 1), text.find("services:"));
}

#[test]
fn a_no_break_space_in_a_value_of_a_clean_file_stays() {
    let cib = CIB.replace("Café front", "Café\u{a0}front");
    assert_eq!(decode(cib.as_bytes(), FileId(0)).unwrap(), cib);
}

#[test]
fn content_is_recognised_even_half_typed() {
    use report::Content::*;
    let texts = [
        CIB,
        &CIB[..500],
        CRMSH,
        PCS_CONFIG,
        STATUS,
        SCORES,
        NODES,
        &NODES[..500],
        NODE_LS,
        STACK,
        CONSTRAINTS,
        "Hello",
    ];
    let (pacemaker, swarm) = (
        [Configuration, Configuration, Configuration, Configuration, Status, Scores],
        [Nodes, Nodes, Nodes, Services, Services, Unknown],
    );
    assert_eq!(whynode_engine::recognise("<cib><bundle id='b'><docker image='i'"), Configuration);
    assert_eq!(
        texts.map(|text| whynode_engine::recognise(&prefixed(text, "> "))).as_slice(),
        [pacemaker, swarm].concat()
    );
}

#[test]
fn node_attributes_may_be_those_of_pcs() {
    let text = format!("{PCS_CONFIG}Node Attributes:\n quince: site=east\n");
    assert!(meaning(&[text.as_bytes()])[0].contains("name=site value=east"));
}
