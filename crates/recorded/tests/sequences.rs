//! Holds whynode's reading of commands to the configurations that the real pcs and crmsh made of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use recorded::Result;
use recorded::sequences::{START, Sequence, Tool};
use whynode_engine::Session;
use whynode_engine::report::{Change, File, Options};

#[test]
fn commands_mean_what_the_tools_made_of_them() -> Result {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("sequences");
    let (mut tallies, mut failures) = (BTreeMap::<String, [usize; 2]>::new(), Vec::new());
    for entry in fs::read_dir(env::var_os("WHYNODE_SEQUENCES").map_or(own, PathBuf::from))? {
        for sequence in Sequence::all_in(&fs::read_to_string(entry?.path())?)? {
            let [agreed, all] = tallies.entry(sequence.name.rsplit_once(' ').unwrap_or_default().0.into()).or_default();
            *all += 1;
            match compare(&sequence) {
                Ok(()) => *agreed += 1,
                Err(fault) => failures.push(format!("{sequence}{fault}\n")),
            }
        }
    }
    for (name, [agreed, all]) in &tallies {
        println!("{name}: {agreed} of {all} sequences agree");
    }
    assert!(failures.is_empty() && !tallies.is_empty(), "(- the tool, + whynode)\n{}", failures.join("\n"));
    Ok(())
}

fn compare(sequence: &Sequence) -> Result {
    let [program, version] = [0, 1].map(|position| sequence.name.split(' ').nth(position).unwrap_or_default());
    let tool = Tool::named(program)?;
    // whynode tells the generation of crmsh by the release of Pacemaker.
    let release = if tool == Tool::Crmsh && version >= "4.5" { "2.1.7" } else { "2.1.5" };
    let options = Options { release: Some(release.parse()?), ..Options::default() };
    let script: String = sequence.commands.iter().map(|command| format!("{}\n", command.line)).collect();
    let ours = Session::open([File::new("script", format!("{}{script}", tool.preamble()))], &options)?;
    let opening = START.split("<configuration>").next().unwrap_or_default();
    let theirs = Session::open([File::new("cib", format!("{opening}{}</cib>", sequence.configuration))], &options)?;
    if ours.doubt().is_some() && sequence.commands.iter().all(|command| !command.is_refused) {
        return Err("the tool took every command, and whynode is in doubt".into());
    }
    let (ours, theirs) = (answers(ours)?, answers(theirs)?);
    let only = |sign: &str, lines: &[String], others: &[String]| -> String {
        lines.iter().filter(|line| !others.contains(line)).take(6).map(|line| format!("{sign} {line}\n")).collect()
    };
    if ours == theirs { Ok(()) } else { Err((only("-", &theirs, &ours) + &only("+", &ours, &theirs)).into()) }
}

/// The scores and the plan of a cluster that starts, and then of one that has settled and loses a node.
fn answers(mut session: Session) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for (stage, changes) in [vec![], vec![Change::Then, Change::Standby { node: "n1".into() }]].iter().enumerate() {
        session.what_if(changes)?;
        lines.extend(session.scores()?.lines().map(|line| format!("{stage}: {line}")));
        let actions = session.plan()?.actions.into_iter();
        lines.extend(actions.map(|it| format!("{stage}: {} {} {} {}", it.verb.label(), it.name, it.nodes, it.blocked)));
    }
    lines.sort();
    Ok(lines)
}
