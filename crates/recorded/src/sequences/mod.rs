//! Random sequences of commands, with the configuration that the real pcs or crmsh made of each.

mod generate;
mod patterns;

use std::fmt;

pub use self::generate::commands;
use crate::Result;

const HEADING: &str = "== ";
const REFUSED: &str = "  # refused";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pcs,
    Crmsh,
}

impl Tool {
    pub fn named(program: &str) -> Result<Tool> {
        match program {
            "pcs" => Ok(Tool::Pcs),
            "crm" => Ok(Tool::Crmsh),
            _ => Err(format!("`{program}` is neither pcs nor crm").into()),
        }
    }

    /// The commands that make [`START`]. A file has no Corosync to set up, so the real tools begin from the XML.
    pub fn preamble(self) -> &'static str {
        match self {
            Tool::Pcs => {
                "pcs cluster setup orchard n1 n2 n3\npcs property set stonith-enabled=false\n\
                 pcs node attribute n1 master-s=5 master-t=20\npcs node attribute n2 master-s=10 master-t=5\n"
            }
            Tool::Crmsh => {
                "crm configure node 1: n1 attributes master-s=5 master-t=20\n\
                 crm configure node 2: n2 attributes master-s=10 master-t=5\ncrm configure node 3: n3\n\
                 crm configure property stonith-enabled=false\n"
            }
        }
    }
}

/// Three nodes without fencing, two of which have promotion scores.
pub const START: &str = concat!(
    r#"<cib crm_feature_set="3.10.0" validate-with="pacemaker-3.8" admin_epoch="0" epoch="1" num_updates="0">"#,
    r#"<configuration><crm_config><cluster_property_set id="cib-bootstrap-options">"#,
    r#"<nvpair id="fencing" name="stonith-enabled" value="false"/></cluster_property_set></crm_config><nodes>"#,
    r#"<node id="1" uname="n1"><instance_attributes id="nodes-1"><nvpair id="s1" name="master-s" value="5"/>"#,
    r#"<nvpair id="t1" name="master-t" value="20"/></instance_attributes></node>"#,
    r#"<node id="2" uname="n2"><instance_attributes id="nodes-2"><nvpair id="s2" name="master-s" value="10"/>"#,
    r#"<nvpair id="t2" name="master-t" value="5"/></instance_attributes></node><node id="3" uname="n3"/>"#,
    "</nodes><resources/><constraints/></configuration><status/></cib>",
);

pub struct Sequence {
    /// The program, its version, the seed and the sequence's number, as in `pcs 0.11.5 7 12`.
    pub name: String,
    pub commands: Vec<RecordedCommand>,
    /// The `<configuration>` afterwards, on one line.
    pub configuration: String,
}

pub struct RecordedCommand {
    pub line: String,
    /// The tool ended with a status other than 0.
    pub is_refused: bool,
}

impl Sequence {
    pub fn all_in(text: &str) -> Result<Vec<Sequence>> {
        text.split(HEADING).skip(1).map(Sequence::read).collect()
    }

    fn read(text: &str) -> Result<Sequence> {
        let lines: Vec<&str> = text.lines().collect();
        let [name, commands @ .., configuration] = &lines[..] else { return Err("a sequence is cut short".into()) };
        let command = |line: &&str| RecordedCommand {
            line: line.trim_end_matches(REFUSED).to_owned(),
            is_refused: line.ends_with(REFUSED),
        };
        let commands = commands.iter().map(command).collect();
        Ok(Sequence { name: (*name).to_owned(), commands, configuration: (*configuration).to_owned() })
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}{}", self.name)?;
        for RecordedCommand { line, is_refused } in &self.commands {
            writeln!(f, "{line}{}", if *is_refused { REFUSED } else { "" })?;
        }
        writeln!(f, "{}", self.configuration)
    }
}
