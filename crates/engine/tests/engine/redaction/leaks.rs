//! A unique marker goes into every value position of each form. No way out may show one that the policy does not name.

use std::ops::ControlFlow;

use base::words::prefix;
use report::{
    Change, File, Format, Options, RedactOptions, Refusal, Scheduler, Setup, SweepOptions, TableQuery, TestOptions,
};
use serde::Serialize;
use whynode_engine::Session;

use super::samples::{CIB, CRMSH, INPUTS, PCS_CONFIG};
use crate::pastes::wrapped;

/// Every private marker has this in it, in some case.
const PRIVATE: &str = "zq";

struct Markers {
    random: fastrand::Rng,
    count: usize,
    compared: String,
    public: Vec<String>,
}

impl Markers {
    fn new(seed: u64) -> Markers {
        Markers {
            random: fastrand::Rng::with_seed(seed),
            count: 0,
            compared: format!("kZq{seed}xK9w"),
            public: Vec::new(),
        }
    }

    /// It looks like a key, or like any word.
    fn private(&mut self) -> String {
        self.count += 1;
        let (start, end) = self.random.choice([("aZq", "xK9w"), ("zq", ""), ("Zq", "-a.b"), ("7zq", "_x")]).unwrap();
        format!("{start}{}{end}", self.count)
    }

    fn fill(&mut self, sample: &str) -> String {
        let mut text = String::new();
        for c in sample.replace("@@", "µ").chars() {
            text += &match c {
                '§' => self.private(),
                '¶' => (0..self.random.usize(1..4)).map(|_| self.private()).collect::<Vec<String>>().join(" "),
                '£' => format!("k9X{}", self.private()),
                '¤' => self.compared.clone(),
                '©' => {
                    self.public.push(format!("open{}", self.public.len()));
                    self.public[self.public.len() - 1].clone()
                }
                'µ' => {
                    self.count += 1;
                    format!("{}{}", self.random.choice(["opt", "x_", "passwd", "note-"]).unwrap(), self.count)
                }
                _ => c.to_string(),
            };
        }
        text
    }

    /// As it arrives in a mail or from a terminal.
    fn wrap(&mut self, text: String) -> String {
        match self.random.usize(..6) {
            0 => {
                self.fill("Hello, the password is ¶.\n\n")
                    + &text.lines().map(|line| format!("> {line}\n")).collect::<String>()
            }
            1 => {
                self.fill("[root@a §]# mysql -p§\n[root@a ~]# cat § # ¶\n")
                    + &text
                    + &self.fill("[root@a ~]# login §\n")
            }
            2 => text.replace('\n', "\r\n"),
            3 => text.replace('=', "\u{1b}(B\u{1b}[m=\u{1b}[31m"),
            4 if !text.contains("PRIVATE=") => {
                let prefix = self.fill("[10:00:01] §: ");
                text.lines().fold(String::new(), |all, line| all + &prefix + line + "\n")
            }
            _ => text,
        }
    }

    fn setup(&mut self, scheduler: Scheduler) -> Setup {
        let (name, value) = (self.fill("@@"), Some(self.fill("¶")));
        let mut changes = vec![
            Change::Attribute { node: "a".into(), name: name.clone(), value: value.clone() },
            Change::Attribute { node: "a".into(), name: "seal".into(), value: Some(self.compared.clone()) },
        ];
        if scheduler == Scheduler::Pacemaker {
            changes.push(Change::Meta { resource: "r".into(), name: name.clone(), value: value.clone() });
            changes.push(Change::Property { name, value });
        }
        let variables = [("TAG", "stable".to_owned()), ("PRIVATE", self.private()), ("UNUSED", self.private())];
        Setup { variables: variables.map(|(name, value)| (name.to_owned(), value)).into(), changes, ..Setup::default() }
    }
}

fn json<T: Serialize>(answer: Result<T, Refusal>) -> String {
    answer.map_or_else(|refusal| json(Ok(refusal)), |answer| serde_json::to_string(&answer).unwrap())
}

fn files(texts: &[String]) -> Vec<File> {
    texts.iter().map(|text| File::new("input", text.as_str())).collect()
}

fn open(texts: &[String], setup: &Setup) -> Result<Session, Refusal> {
    let options = Options { now: Some(0), variables: setup.variables.clone(), ..Options::default() };
    Session::open(files(texts), &options)
}

/// Every answer but the takeaway, which is the user's own text.
fn answers(session: &Session) -> Vec<(&'static str, String)> {
    let whole = TableQuery::whole();
    let mut answers = vec![
        ("summary", json(session.summary())),
        ("table", json(session.table(&whole))),
        ("check", json(session.check())),
        ("plan", json(session.plan())),
        ("scores", json(session.scores())),
        ("graph", json(session.graph(None))),
        ("timeline", json(session.timeline())),
        ("placement", json(session.placement())),
        ("sweep", json(session.sweep(&SweepOptions::default()))),
    ];
    let mut test =
        session.test(&TestOptions { depth: Some(0), ..TestOptions::default() }, &mut |_| ControlFlow::Continue(()));
    if let Ok(report) = &mut test {
        session.conceal(report);
    }
    answers.push(("test", json(test)));
    // The what-ifs behind the page's buttons hold real values, which the program conceals before it prints them.
    for node in [None, Some("a"), Some("b")] {
        let mut explanation = session.explain("r", node);
        explanation.iter_mut().flat_map(|it| &mut it.evidence).for_each(report::Evidence::conceal);
        let mut fixes = session.fixes("r", node.unwrap_or_default());
        fixes.iter_mut().flat_map(|it| &mut it.fixes).for_each(report::Fix::conceal);
        let steps = session.steps("r", node.unwrap_or_default());
        let steps = steps.map(|it| it.steps.into_iter().map(|step| step.text).collect::<Vec<String>>());
        answers.extend([("explain", json(explanation)), ("fix", json(fixes)), ("steps", json(steps))]);
    }
    let formats = [Format::Csv, Format::Markdown, Format::Json, Format::Html];
    answers.extend(formats.map(|format| ("export", json(session.export(format, &whole)))));
    answers
}

/// The leaks are gathered, so that one run shows them all.
#[derive(Default)]
struct Leaks(Vec<String>);

impl Leaks {
    fn search(&mut self, what: &str, output: &str) {
        for (at, _) in output.to_ascii_lowercase().match_indices(PRIVATE).take(3) {
            let (before, after) = (prefix(output, at.saturating_sub(70)), prefix(output, at + 30));
            self.0.push(format!("{what}: {:?}", &after[before.len()..]));
        }
    }

    fn search_answers(&mut self, session: &Session) {
        for (what, answer) in answers(session) {
            self.search(what, &answer);
        }
    }

    fn deny(&mut self, is_wrong: bool, fault: &str, texts: &[String]) {
        if is_wrong {
            self.0.push(format!("{fault} in:\n{}", texts.concat()));
        }
    }

    fn assert_none(self) {
        assert!(self.0.is_empty(), "{} leaks:\n{}", self.0.len(), self.0[..self.0.len().min(40)].join("\n"));
    }
}

fn generated(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (Vec<String>, Setup, Markers)> {
    seeds.flat_map(|seed| {
        (0..).zip(INPUTS).map(move |(number, samples)| {
            let mut markers = Markers::new(seed * 100 + number);
            let texts: Vec<String> = samples.iter().map(|sample| markers.fill(sample)).collect();
            let texts: Vec<String> =
                texts.into_iter().map(|text| if seed == 0 { text } else { markers.wrap(text) }).collect();
            let setup = markers.setup(if samples.len() == 1 || samples[0] == CRMSH {
                Scheduler::Pacemaker
            } else {
                Scheduler::Swarm
            });
            (texts, setup, markers)
        })
    })
}

#[test]
fn redaction_leaves_only_what_the_policy_names_and_keeps_the_answer() {
    let mut leaks = Leaks::default();
    for (texts, setup, mut markers) in generated(0..8) {
        let options = RedactOptions { rename: markers.random.bool(), setup, ..RedactOptions::default() };
        let redaction =
            whynode_engine::redact(files(&texts), &options).unwrap_or_else(|it| panic!("{it} in {texts:#?}"));
        let output = json(Ok(&redaction));
        leaks.search("redact", &output);
        let clean: Vec<String> = redaction.files.iter().map(|file| file.text.clone()).collect();
        leaks.deny(output.contains("not scheduled exactly"), "another answer", &clean);
        // A .env file is redacted, but not read.
        let count = texts.iter().take_while(|text| !text.contains("PRIVATE") || text.contains("services:")).count();
        for (texts, setup) in [(&texts, &options.setup), (&clean, &redaction.setup)] {
            let refusal = open(&texts[..count], setup).err();
            leaks.deny(refusal.is_some(), &format!("{refusal:?}"), texts);
        }
        let lost = markers.public.iter().find(|marker| !options.rename && !output.contains(*marker));
        leaks.deny(lost.is_some(), &format!("{lost:?} is lost"), &clean);
    }
    leaks.assert_none();
}

#[test]
fn no_answer_shows_a_private_value() {
    let mut leaks = Leaks::default();
    for (texts, setup, _) in generated(0..2) {
        match open(&texts, &setup) {
            Err(refusal) => leaks.search("refusal", &json(Ok(refusal))),
            Ok(mut session) => {
                leaks.search_answers(&session);
                leaks.search("what-if", &json(session.what_if(&setup.changes)));
                leaks.search_answers(&session);
            }
        }
    }
    leaks.assert_none();
}

#[test]
fn a_comparison_shows_no_private_value() {
    let mut leaks = Leaks::default();
    for (seed, sample) in (0..).zip([CIB, CRMSH, PCS_CONFIG]) {
        let before = Markers::new(seed).fill(sample);
        // The same names with other values, and other names.
        for after in [before.replace("zq", "zq0").replace("Zq", "Zq0"), Markers::new(seed + 50).fill(sample)] {
            let options = Options { now: Some(0), focus: Some(1), ..Options::default() };
            let history = Session::open(files(&[before.clone(), after]), &options).unwrap().history(None).unwrap();
            let output = json(Ok(history));
            assert!(output.contains("parameter"), "{output}");
            leaks.search("diff", &output);
        }
    }
    leaks.assert_none();
}

#[test]
fn damaged_input_shows_no_private_value() {
    let (mut leaks, mut refusals) = (Leaks::default(), 0);
    for (mut texts, setup, mut markers) in generated(0..8) {
        let text = markers.random.choice(&mut texts).unwrap();
        *text = match markers.random.usize(..2) {
            0 => prefix(text, markers.random.usize(..text.len())).to_owned(),
            _ => wrapped(text, markers.random.usize(66..80)),
        };
        let options = RedactOptions { setup, ..RedactOptions::default() };
        leaks.search("redact", &json(whynode_engine::redact(files(&texts), &options)));
        let session = open(&texts, &options.setup);
        refusals += usize::from(session.is_err());
        leaks.search("check", &json(session.and_then(|session| session.check())));
    }
    assert!(refusals > 20, "{refusals}");
    leaks.assert_none();
}
