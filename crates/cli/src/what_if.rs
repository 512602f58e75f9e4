//! The what-if flags. Their order on the command line matters, which clap's derive would lose.

use std::str::FromStr;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use whynode_engine::report::{Change, Operation, TicketAction, UpdateOrder};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct WhatIfs {
    /// The clock that the cluster starts from.
    pub time: Option<String>,
    pub changes: Vec<Change>,
}

type Parsed<T = Change> = Result<T, String>;

struct Flag {
    short: Option<char>,
    long: &'static str,
    alias: Option<&'static str>,
    value: &'static str,
    help: &'static str,
    parse: fn(String) -> Parsed,
}

const fn flag(long: &'static str, value: &'static str, help: &'static str, parse: fn(String) -> Parsed) -> Flag {
    Flag { short: None, long, alias: None, value, help, parse }
}

impl Flag {
    const fn short(self, short: char) -> Flag {
        Flag { short: Some(short), ..self }
    }

    const fn or(self, alias: &'static str) -> Flag {
        Flag { alias: Some(alias), ..self }
    }

    fn arg(&self) -> Arg {
        let parse = self.parse;
        let arg = Arg::new(self.long).short(self.short).long(self.long).visible_aliases(self.alias).help(self.help);
        arg.value_name(self.value).action(ArgAction::Append).value_parser(move |text: &str| parse(text.to_owned()))
    }
}

/// crm_simulate's flags, in the order in which they apply wherever they stand.
#[rustfmt::skip]
const EVENTS: &[Flag] = &[
    flag("set-datetime", "TIME", "Set the clock [default: the CIB's execution-date, else now]",
        |time| Ok(Change::Time { time })).short('t').or("time"),
    flag("watchdog", "BOOL", "Whether the cluster has a watchdog",
        |text| Ok(Change::Watchdog { present: boolean(&text)? })).short('w'),
    flag("node-up", "NODE", "Bring a node online, adding it if need be",
        |node| Ok(Change::NodeUp { node })).short('u'),
    flag("node-down", "NODE", "Take a node offline, and erase its history",
        |node| Ok(Change::NodeDown { node })).short('d'),
    flag("node-fail", "NODE", "Lose a node without warning (Swarm too)",
        |node| Ok(Change::NodeFail { node })).short('f'),
    // After the nodes' events, so that it overrules the count of votes.
    flag("quorum", "BOOL", "Whether the cluster has quorum",
        |text| Ok(Change::Quorum { present: boolean(&text)? })).short('q'),
    flag("ticket-grant", "TICKET", "Grant a ticket",
        |ticket| Ok(Change::Ticket { ticket, action: TicketAction::Grant })).short('g'),
    flag("ticket-revoke", "TICKET", "Revoke a ticket",
        |ticket| Ok(Change::Ticket { ticket, action: TicketAction::Revoke })).short('r'),
    flag("ticket-standby", "TICKET", "Put a ticket in standby",
        |ticket| Ok(Change::Ticket { ticket, action: TicketAction::Standby })).short('b'),
    flag("ticket-activate", "TICKET", "Activate a ticket",
        |ticket| Ok(Change::Ticket { ticket, action: TicketAction::Activate })).short('e'),
    flag("op-inject", "OPSPEC", "Record an operation's result, as RESOURCE_TASK_MILLISECONDS@NODE=RC",
        |spec| Ok(Change::Inject { spec })).short('i'),
];

#[rustfmt::skip]
const FOR_BOTH: &[Flag] = &[
    flag("standby", "NODE", "A node is put in standby, or drained", |node| Ok(Change::Standby { node })).or("drain"),
    flag("online", "NODE", "A node is back, and takes work", |node| Ok(Change::Online { node })),
    flag("attribute", "NODE:NAME[=VALUE]", "A node attribute or label is set, or with no value removed",
        |text| setting(&text).map(|(node, name, value)| Change::Attribute { node, name, value })).or("label"),
    flag("without", "CONSTRAINT[@SERVICE]", "A constraint is switched off: by its id, or in Swarm by its text",
        |text| Ok(split(&text, '@')).map(|(constraint, service)| Change::Disable { constraint, service })),
    flag("fail", "RESOURCE[@NODE]", "A running resource fails; in Swarm, any one task of a service",
        |text| failure(&text, Operation::Monitor)),
    flag("outcome", "NUMBER", "Let the cluster settle, and where chance decides, take this outcome",
        |text| Ok(Change::Outcome { number: text.parse().map_err(|_| "write a whole number, from 1")? })),
];

#[rustfmt::skip]
const FOR_PACEMAKER: &[Flag] = &[
    flag("shutdown", "NODE", "A node shuts down in good order", |node| Ok(Change::Shutdown { node })),
    flag("crash", "NODE", "As -f, but it costs quorum even with --as-simulator",
        |node| Ok(Change::Crash { node })),
    flag("split", "NODE[,NODE...]", "These nodes are cut off from the rest, and both sides live on",
        |text| Ok(Change::Split { nodes: text.split(',').map(|node| node.trim().to_owned()).collect() })),
    flag("side", "NODE", "After a split, answer for this node's side alone", |node| Ok(Change::Side { node })),
    flag("fail-device", "DEVICE", "A fence device fails whenever it is used",
        |device| Ok(Change::DeviceFail { device })),
    flag("fail-start", "RESOURCE[@NODE]", "A resource fails to start", |text| failure(&text, Operation::Start)),
    flag("fail-stop", "RESOURCE[@NODE]", "It fails to stop", |text| failure(&text, Operation::Stop)),
    flag("cleanup", "RESOURCE[@NODE]", "Its failures are forgotten",
        |text| Ok(split(&text, '@')).map(|(resource, node)| Change::Cleanup { resource, node })),
    flag("stop", "RESOURCE", "It is told to stop", |resource| Ok(Change::Stop { resource })),
    flag("start", "RESOURCE", "It is told to start", |resource| Ok(Change::Start { resource })),
    flag("move", "RESOURCE@NODE", "It is moved to a node",
        |text| pair(&text, '@').map(|(resource, node)| Change::Move { resource, node })),
    flag("ban", "RESOURCE@NODE", "It is banned from a node",
        |text| pair(&text, '@').map(|(resource, node)| Change::Ban { resource, node })),
    flag("meta", "RESOURCE:NAME[=VALUE]", "A meta-attribute is set, or with no value removed",
        |text| setting(&text).map(|(resource, name, value)| Change::Meta { resource, name, value })),
    flag("score", "CONSTRAINT=SCORE", "A constraint gets another score",
        |text| pair(&text, '=').map(|(constraint, score)| Change::Rescore { constraint, score })),
    flag("property", "NAME[=VALUE]", "A cluster option is set, or with no value removed",
        |text| Ok(split(&text, '=')).map(|(name, value)| Change::Property { name, value })),
];

#[rustfmt::skip]
const FOR_SWARM: &[Flag] = &[
    flag("add-node", "NODE[=LIKE]", "A node joins, as a copy of another if one is named",
        |text| Ok(split(&text, '=')).map(|(node, like)| Change::AddNode { node, like })),
    flag("scale", "SERVICE=REPLICAS", "A service is scaled",
        |text| numbered(&text).map(|(service, replicas)| Change::Scale { service, replicas })),
    flag("add-constraint", "SERVICE:EXPR", "A service gets one more constraint",
        |text| pair(&text, ':').map(|(service, constraint)| Change::Constrain { service, constraint })),
    flag("max-per-node", "SERVICE=TASKS", "A service runs at most so many tasks on a node; 0 is no limit",
        |text| numbered(&text).map(|(service, tasks)| Change::MaxPerNode { service, tasks })),
    flag("promote-node", "NODE", "A worker becomes a manager", |node| Ok(Change::Promote { node })),
    flag("plugin", "NODE:DRIVER", "A node gets a volume or log plugin",
        |text| pair(&text, ':').map(|(node, driver)| Change::InstallDriver { node, driver })),
    flag("reserve-cpu", "SERVICE=CPUS", "A service reserves so many CPUs",
        |text| pair(&text, '=').map(|(service, cpus)| Change::ReserveCpu { service, cpus })),
    flag("reserve-memory", "SERVICE=SIZE", "A service reserves so much memory",
        |text| pair(&text, '=').map(|(service, memory)| Change::ReserveMemory { service, memory })),
    flag("update-order", "SERVICE=ORDER", "A service updates stop-first or start-first", |text| ordered(&text)),
    flag("force-update", "SERVICE", "Every task of a service is replaced",
        |service| Ok(Change::ForceUpdate { service })),
];

pub(crate) const BOTH_HEADING: &str = "What if (these add up, in order)";
pub(crate) const PACEMAKER_HEADING: &str = "What if, in Pacemaker";
pub(crate) const SWARM_HEADING: &str = "What if, in Swarm";
pub(crate) const EVENTS_HEADING: &str = "Events, as in crm_simulate";

const CHANGES: [(&str, &[Flag]); 3] =
    [(BOTH_HEADING, FOR_BOTH), (PACEMAKER_HEADING, FOR_PACEMAKER), (SWARM_HEADING, FOR_SWARM)];

/// The flags that take no value, with their heading and their help.
const STEPS: [(&str, &str, &str, Change); 2] = [
    ("heal", PACEMAKER_HEADING, "The network is whole again", Change::Heal),
    ("then", BOTH_HEADING, "Let the cluster settle, and apply what follows to the result", Change::Then),
];

fn boolean(text: &str) -> Parsed<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "y" | "on" => Ok(true),
        "0" | "false" | "no" | "n" | "off" => Ok(false),
        _ => Err("write true or false".to_owned()),
    }
}

fn split(text: &str, separator: char) -> (String, Option<String>) {
    match text.split_once(separator) {
        Some((first, second)) => (first.to_owned(), Some(second.to_owned())),
        None => (text.to_owned(), None),
    }
}

fn pair(text: &str, separator: char) -> Parsed<(String, String)> {
    match split(text, separator) {
        (first, Some(second)) if !first.is_empty() && !second.is_empty() => Ok((first, second)),
        _ => Err(format!("it needs two parts, with `{separator}` between them")),
    }
}

fn setting(text: &str) -> Parsed<(String, String, Option<String>)> {
    let (owner, assignment) = pair(text, ':')?;
    let (name, value) = split(&assignment, '=');
    Ok((owner, name, value))
}

#[expect(clippy::unnecessary_wraps, reason = "every flag's parser has this type")]
fn failure(text: &str, operation: Operation) -> Parsed {
    let (resource, node) = split(text, '@');
    Ok(Change::ResourceFail { resource, node, operation })
}

fn ordered(text: &str) -> Parsed {
    let (service, order) = pair(text, '=')?;
    Ok(Change::UpdateOrder { service, order: UpdateOrder::parse(&order).ok_or("write stop-first or start-first")? })
}

fn numbered<N: FromStr>(text: &str) -> Parsed<(String, N)> {
    let (name, number) = pair(text, '=')?;
    Ok((name, number.parse().map_err(|_| "a whole number must follow the `=`")?))
}

impl Args for WhatIfs {
    fn augment_args(command: Command) -> Command {
        let steps = STEPS.map(|(long, heading, help, change)| {
            let arg = Arg::new(long).long(long).help_heading(heading).help(help).action(ArgAction::Append).num_args(0);
            arg.default_missing_value(long).value_parser(move |_: &str| Parsed::Ok(change.clone()))
        });
        let under = |(heading, flags): (&'static str, &'static [Flag])| {
            flags.iter().map(move |flag| flag.arg().help_heading(heading))
        };
        command.args(CHANGES.into_iter().flat_map(under)).args(steps).args(under((EVENTS_HEADING, EVENTS)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        WhatIfs::augment_args(command)
    }
}

fn settles(change: &Change) -> bool {
    matches!(change, Change::Then | Change::Outcome { .. })
}

/// One use of a flag.
struct FlagUse {
    position: usize,
    /// Its turn among crm_simulate's events, if it is one.
    turn: Option<usize>,
    change: Change,
}

impl FromArgMatches for WhatIfs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<WhatIfs, clap::Error> {
        let events = EVENTS.iter().enumerate().map(|(turn, flag)| (flag.long, Some(turn)));
        let changes = CHANGES.into_iter().flat_map(|(_, flags)| flags);
        let others = changes.map(|flag| flag.long).chain(STEPS.map(|(long, ..)| long)).map(|id| (id, None));
        let mut uses = Vec::new();
        for (id, turn) in events.chain(others) {
            let changes = matches.get_many::<Change>(id).into_iter().flatten().cloned();
            let positions = matches.indices_of(id).into_iter().flatten();
            uses.extend(positions.zip(changes).map(|(position, change)| FlagUse { position, turn, change }));
        }
        uses.sort_by_key(|used| used.position);
        for run in uses.chunk_by_mut(|a, b| a.turn.is_some() && b.turn.is_some()) {
            run.sort_by_key(|used| used.turn);
        }

        let mut what_ifs = WhatIfs::default();
        for used in uses {
            match used.change {
                Change::Time { time } if !what_ifs.changes.iter().any(settles) => what_ifs.time = Some(time),
                change => what_ifs.changes.push(change),
            }
        }
        Ok(what_ifs)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = WhatIfs::from_arg_matches(matches)?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<WhatIfs, clap::Error> {
        let command = WhatIfs::augment_args(Command::new("test").no_binary_name(true));
        WhatIfs::from_arg_matches(&command.try_get_matches_from(line.split(' '))?)
    }

    fn words(line: &str) -> Vec<String> {
        parse(line).unwrap().changes.iter().map(Change::to_string).collect()
    }

    #[test]
    fn changes_keep_their_order_across_flags() {
        let then = Change::Then.to_string();
        assert_eq!(
            words("-f a --then --online a --then --ban web@a"),
            ["a fails", &then, "a is back", &then, "web is banned from a"]
        );
        let url = Change::Attribute { node: "a".into(), name: "url".into(), value: Some("x:y=z".into()) };
        assert_eq!(parse("--label a:url=x:y=z").unwrap().changes, [url]);
    }

    #[test]
    fn events_that_stand_together_take_the_simulators_order_with_quorum_after_the_nodes() {
        assert_eq!(words("-q 0 -d a -u a"), ["a is up", "a is down", "quorum is lost"]);
    }

    #[test]
    fn a_time_is_the_starting_clock_until_the_cluster_has_settled() {
        let what_ifs = parse("-t 2030-01-01 --then -t 2031-01-01").unwrap();
        assert_eq!(what_ifs.time.as_deref(), Some("2030-01-01"));
        assert_eq!(what_ifs.changes, [Change::Then, Change::Time { time: "2031-01-01".into() }]);
    }

    #[test]
    fn promotion_names_what_is_promoted() {
        assert_eq!(parse("--promote-node a").unwrap().changes, [Change::Promote { node: "a".into() }]);
        assert!(parse("--promote a").is_err());
    }

    /// Each what-if by a real shell and back, with values that need quotes or look like flags.
    #[cfg(unix)]
    #[test]
    fn the_flags_that_are_printed_for_a_what_if_make_it_again() {
        let command = || WhatIfs::augment_args(Command::new("test").no_binary_name(true));
        let values = [
            "a", "-a b'$c", "1", "a=1", "a=stop-first", "a@b", "a,b", "a:b", "a:b= c==\"d:e", "a:b=",
            "2030-01-01 10:00",
        ];
        let mut changes: Vec<Change> = STEPS.map(|(.., change)| change).into();
        for flag in [EVENTS, FOR_BOTH, FOR_PACEMAKER, FOR_SWARM].into_iter().flatten() {
            let before = changes.len();
            changes.extend(values.iter().filter_map(|&value| (flag.parse)(value.to_owned()).ok()));
            assert!(changes.len() > before, "no value suits --{}", flag.long);
        }
        let changes: Vec<Change> = changes.into_iter().flat_map(|change| [Change::Then, change]).collect();
        let script = format!("printf '%s\\n' {}", whynode_engine::report::flags(&changes));
        let words = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
        let matches = command().try_get_matches_from(String::from_utf8(words).unwrap().lines()).unwrap();
        assert_eq!(WhatIfs::from_arg_matches(&matches).unwrap().changes, changes);
    }

    #[test]
    fn malformed_values_are_refused() {
        for line in ["--move web", "--move web@", "--scale web=many", "--attribute site=east", "-q perhaps"] {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}
