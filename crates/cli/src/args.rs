//! The commands and their flags. The doc comments are the help, the man page and the completions.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use whynode_engine::report::{FencingRule, Format, QuorumRule, Release, TableKind};

use crate::pipeline::PipelineArgs;
use crate::test::TestArgs;
use crate::what_if::WhatIfs;

const CLOSING_HELP: &str = "\
To get the input, run it on a node with -L, or give a report archive, or:
  Pacemaker   cibadmin -Q > cib.xml
  Swarm       docker node inspect $(docker node ls -q) > nodes.json   (and your stack file)

Exit status: 0 answered; 1 something was found, as the command's help says; 2 refused.";

/// See where Pacemaker and Docker Swarm place things, and why.
///
/// With no command, prints the table of resources or services by nodes. Files are recognised by their content, and
/// with none it reads what is piped in. Nothing leaves this machine, and no cluster is changed.
#[derive(Parser)]
#[command(name = "whynode", version, after_help = CLOSING_HELP)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub table: TableArgs,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Show where everything runs (the default)
    Table(TableArgs),
    /// Say why a resource or service is where it is, or why a node is fenced, offline or empty
    #[command(override_usage = "whynode explain [OPTIONS] <FILE>... <NAME>")]
    Explain(ExplainArgs),
    /// List the problems in a configuration
    Check(CheckArgs),
    /// Test what must always hold, and find the shortest sequence of events that breaks it
    Test(TestArgs),
    /// Show what the failure of each node would take down
    Survive(SurviveArgs),
    /// Find the smallest changes that put a resource or service on a node, and test each
    #[command(override_usage = "whynode fix [OPTIONS] <FILE>... <NAME> [--node <NODE>]")]
    Fix(FixArgs),
    /// Print the what-ifs as commands for the real cluster, or as an edited file
    Takeaway(TakeawayArgs),
    /// Pacemaker: list the actions that the cluster will take
    Plan(InputArgs),
    /// Pacemaker: print the score lines of `crm_simulate -sSQ`
    Scores(InputArgs),
    /// Pacemaker: list the coming moments at which time alone changes a placement
    Timeline(InputArgs),
    /// Pacemaker: list the colocations and orderings, or those around one resource
    Graph(GraphArgs),
    /// Pacemaker: show what changed from each CIB to the next, and what that moved
    Diff(DiffArgs),
    /// Pacemaker: tell what happened, from a report archive or a series of scheduler inputs
    History(HistoryArgs),
    /// Pacemaker: compare our scores and plan with a cluster's own `crm_simulate -s` output
    Verify(InputArgs),
    /// Pacemaker: show what another release would refuse, drop, move or restart
    Upgrade(UpgradeArgs),
    /// Swarm: place the services on the nodes, as a dry run
    Place(PlaceArgs),
    /// Swarm: show a rolling update step by step, and what stalls it
    Rollout(RolloutArgs),
    /// Print a file or an archive without its secrets
    Redact(RedactArgs),
    /// Open the playground in a browser, or write it as one HTML file
    Page(PageArgs),
    /// Print a shell's completion script
    Completions {
        /// bash, zsh, fish, elvish or powershell
        #[arg(hide_possible_values = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man {
        /// Print one of the manual's references instead
        #[arg(long, hide = true)]
        markdown: Option<Reference>,
    },
    /// Print the licences of whynode and of all that it bundles
    #[command(alias = "licenses")]
    Licences,
    /// Print the help of a command, or with `what-ifs` explain each what-if
    Help {
        #[arg(value_name = "COMMAND")]
        topic: Option<String>,
    },
}

// What every command that reads a cluster takes. A doc comment would replace the help of those commands.
#[derive(Args)]
pub(crate) struct InputArgs {
    /// A CIB in any form and corosync.conf, a report archive or its folder, or Swarm nodes, services and tasks; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read this node's cluster, with cibadmin or docker
    #[arg(short = 'L', long)]
    pub live: bool,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,

    /// Ask of an archive's state at this local time, or of the one named, such as pe-input-12 [default: the latest]
    #[arg(long, value_name = "TIME", help_heading = "Pacemaker")]
    pub at: Option<String>,
    /// Answer as this release, such as 2.1.5 [default: the cluster's own, else 3.0]
    #[arg(long, value_name = "RELEASE", help_heading = "Pacemaker")]
    pub pacemaker: Option<Release>,
    /// The cluster's time zone [default: the archive's or this node's, else UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true, help_heading = "Pacemaker")]
    pub time_zone: Option<String>,
    /// Answer as crm_simulate would, where the cluster would act otherwise [env: WHYNODE_AS_SIMULATOR=1]
    #[arg(long, help_heading = "Pacemaker")]
    pub as_simulator: bool,
    /// Count quorum so, whatever the files say; two-node and device are for Pacemaker
    #[arg(long, value_name = "RULE", default_value = "auto")]
    pub assume_quorum: QuorumArg,
    /// Whether the fencing that is configured works [default: works]
    #[arg(long, value_name = "RULE", help_heading = "Pacemaker")]
    pub assume_fencing: Option<FencingArg>,

    /// One more constraint for every service; with none in the files, it makes one of one replica
    #[arg(long, value_name = "EXPR", help_heading = "Swarm")]
    pub constraint: Vec<String>,
    /// The stack's name, or one of several stacks with its file; variables come from the environment
    #[arg(long, value_name = "NAME[=FILE]", help_heading = "Swarm")]
    pub stack: Vec<StackArg>,
    /// Place this service alone, beside what runs already
    #[arg(long, value_name = "SERVICE", help_heading = "Swarm")]
    pub only: Option<String>,
    /// Give one possible outcome, without working out what else chance could give
    #[arg(long, help_heading = "Swarm")]
    pub no_ranges: bool,

    #[command(flatten)]
    pub what_ifs: WhatIfs,
}

#[derive(Args)]
pub(crate) struct TableArgs {
    /// Open every fold, and show every guest node
    #[arg(short, long)]
    pub all: bool,
    /// Only the rows that do not simply stay as they are
    #[arg(short, long)]
    pub problems: bool,
    /// Only the rows whose name holds this
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
    /// Print a report to hand on; CSV holds the table alone
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    pub export: Option<FormatArg>,
    /// Swarm: another table
    #[arg(long, value_name = "TABLE", default_value = "placement", hide_default_value = true)]
    pub show: TableArg,
    /// Swarm: the service whose filters or spread to show [default: the first that has any]
    #[arg(long, value_name = "NAME")]
    pub service: Option<String>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct PlaceArgs {
    /// Another table; `whynode table --show` gives it as JSON too
    #[arg(long, value_name = "TABLE", conflicts_with = "json")]
    pub show: Option<TableArg>,
    /// The service whose filters or spread to show [default: the first that has any]
    #[arg(long, value_name = "NAME", requires = "show", conflicts_with = "json")]
    pub service: Option<String>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct ExplainArgs {
    /// Why it is, or is not, on this node
    #[arg(short, long)]
    pub node: Option<String>,
    /// Unfold the detail; with --node, also list each step of the score
    #[arg(short, long)]
    pub all: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct SurviveArgs {
    /// Also fail each pair of nodes
    #[arg(long)]
    pub pairs: bool,
    /// Fail together the nodes that share a value of this attribute or label
    #[arg(long, value_name = "ATTRIBUTE")]
    pub by: Option<String>,
    /// Pacemaker: also cut off each node, pair or site, while both sides live on
    #[arg(long)]
    pub splits: bool,
    /// Give the reason for every move and restart, and not for losses alone
    #[arg(short, long)]
    pub all: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct FixArgs {
    /// The node that it should run on. Without it, Swarm's fixes end a stall or make all tasks run
    #[arg(short, long)]
    pub node: Option<String>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct RolloutArgs {
    /// The service [default: the first whose update stalls, else the first that is updated]
    #[arg(long)]
    pub service: Option<String>,
    /// Show every step, and unfold the detail
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct TakeawayArgs {
    /// Print the edited file instead of the commands
    #[arg(long, conflicts_with = "json")]
    pub edited: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct GraphArgs {
    /// Only what is connected to this resource
    #[arg(long, value_name = "NAME")]
    pub resource: Option<String>,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct DiffArgs {
    /// Only the transitions in which this resource moved
    #[arg(long, value_name = "NAME")]
    pub resource: Option<String>,
    /// List every difference, however many
    #[arg(short, long)]
    pub all: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct UpgradeArgs {
    /// The release to go to, such as 3.0 or 2.1.9
    #[arg(long, value_name = "RELEASE")]
    pub to: Release,
    /// List every effect, however many
    #[arg(short, long)]
    pub all: bool,
    #[command(flatten)]
    pub input: InputArgs,
}

#[derive(Args)]
pub(crate) struct RedactArgs {
    /// Files given together get the same new names; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read this node's cluster, with cibadmin or docker
    #[arg(short = 'L', long)]
    pub live: bool,
    /// Also rename hosts and addresses; the old names go to standard error
    #[arg(long)]
    pub rename: bool,
    /// Keep the values of this parameter, attribute, label or variable; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub keep: Vec<String>,
    /// Write the files into this folder, under their own names; for an archive, this may be a .tar.gz file
    #[arg(short, long, value_name = "FOLDER", conflicts_with = "json")]
    pub output: Option<PathBuf>,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(crate) struct PageArgs {
    /// Write the page here, and open nothing; `-` is standard output
    #[arg(value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Reference {
    Commands,
    Findings,
}

/// Declares the values of a flag that stands for one of the engine's enums.
macro_rules! choices {
    ($flag:ident for $engine:ident { $($(#[$note:meta])* $variant:ident),* $(,)? }) => {
        #[derive(Clone, Copy, ValueEnum)]
        pub enum $flag { $($(#[$note])* $variant),* }

        impl From<$flag> for $engine {
            fn from(flag: $flag) -> $engine {
                match flag { $($flag::$variant => $engine::$variant),* }
            }
        }
    };
}

choices!(TableArg for TableKind { Placement, Filters, Reservations, Spread });
choices!(FormatArg for Format { Csv, Markdown, Json, Html });
choices!(QuorumArg for QuorumRule { Auto, Majority, TwoNode, Device, Always });
choices!(FencingArg for FencingRule { Works, Fails });

#[derive(Args)]
pub(crate) struct HistoryArgs {
    /// A report archive or its folder, a pengine folder, or scheduler inputs and logs; `-` is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read this node's own inputs and logs
    #[arg(short = 'L', long)]
    pub live: bool,
    /// Leave out the incidents that end before this local time, such as 09:30 or '2025-03-01 09:30'
    #[arg(long, value_name = "TIME")]
    pub from: Option<String>,
    /// Leave out those that begin after this one
    #[arg(long, value_name = "TIME")]
    pub to: Option<String>,
    /// Only what happened to this resource's service, with what led to it
    #[arg(long, value_name = "NAME")]
    pub resource: Option<String>,
    /// Only the incidents in which this node has a part
    #[arg(short, long)]
    pub node: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
    /// Print a document for a post-mortem; CSV holds the timeline alone
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    pub export: Option<FormatArg>,
    /// Find causes as this release would, such as 2.1.5 [default: the cluster's own]
    #[arg(long, value_name = "RELEASE")]
    pub pacemaker: Option<Release>,
    /// The cluster's time zone [default: inferred from the archive, else UTC]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    pub time_zone: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct StackArg {
    pub name: String,
    pub file: Option<PathBuf>,
}

impl std::str::FromStr for StackArg {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<StackArg, &'static str> {
        match text.split_once('=') {
            Some(("", _) | (_, "")) => Err("write the stack's name and its file, as in shop=shop.yml"),
            Some((name, file)) => Ok(StackArg { name: name.to_owned(), file: Some(file.into()) }),
            None => Ok(StackArg { name: text.to_owned(), file: None }),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn no_two_flags_clash() {
        super::Cli::command().debug_assert();
    }
}
