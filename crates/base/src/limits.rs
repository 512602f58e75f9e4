//! Every bound on the input and on the work that it can ask for. docs/limits.md lists them.

use crate::diagnostic::Diagnostic;
use crate::span::Span;

/// The most that whynode accepts of something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: usize,
    /// What is counted, in the plural.
    pub what: &'static str,
}

/// The code of every refusal for a limit.
pub const CODE: &str = "limit-exceeded";

pub const INPUT_BYTES: Limit = Limit { most: 64 << 20, what: "bytes in a file after unpacking" };
pub const BZIP2_BYTES: Limit = Limit { most: 8 << 20, what: "bytes of bzip2 data" };
pub const STREAMS: Limit = Limit { most: 500, what: "streams in a packed file" };
pub const ARCHIVE_MEMBERS: Limit = Limit { most: 1_000_000, what: "members of an archive" };
pub const ARCHIVE_NESTING: Limit = Limit { most: 5, what: "archives within one another" };
pub const ARCHIVE_MEGABYTES: Limit = Limit { most: 20_000, what: "megabytes in an archive after unpacking" };
pub const ARCHIVE_RATIO: Limit =
    Limit { most: 200, what: "bytes after unpacking for each byte of an archive, beyond a gigabyte and the CIBs" };
pub const ARCHIVE_STATES: Limit = Limit { most: 100_000, what: "CIBs and scheduler inputs in an archive" };
pub const HELD_MEGABYTES: Limit =
    Limit { most: 1000, what: "megabytes of packed CIBs in an archive, or of a zip file that is nested or piped" };
pub const WINDOW_BYTES: Limit = Limit { most: 128 << 20, what: "bytes in the window of xz or zstd data" };
pub const PARTS: Limit = Limit { most: 2000, what: "separate commands and outputs in a file" };
pub const TEXT_LINES: Limit = Limit { most: 500_000, what: "lines outside XML and JSON" };
pub const TEXT_BYTES: Limit =
    Limit { most: 8 << 20, what: "bytes of crmsh, pcs or status text, or in one line outside XML and JSON" };
pub const LOG_EVENTS: Limit = Limit { most: 1_000_000, what: "log lines that tell of the cluster" };
pub const NESTING: Limit = Limit { most: 100, what: "levels of nesting" };
pub const XML_ELEMENTS: Limit = Limit { most: 1_500_000, what: "XML elements in a file" };
pub const XML_ATTRIBUTES: Limit = Limit { most: 5_000_000, what: "XML attributes in a file" };
pub const ELEMENT_ATTRIBUTES: Limit = Limit { most: 256, what: "attributes on one XML element" };
pub const NAME: Limit = Limit { most: 1024, what: "bytes in a name or id" };
pub const STATUS_RECORDS: Limit = Limit { most: 100_000, what: "active resources and failures in status output" };
pub const YAML_VALUES: Limit = Limit { most: 1_000_000, what: "YAML values after expanding aliases" };
/// A quoted rule counts as one of the words of its command, so it needs a bound of its own.
pub const RULE_WORDS: Limit = Limit { most: 200, what: "words in a quoted rule" };
pub const JINJA_WORK: Limit = Limit { most: 1_000_000, what: "values that Jinja references stand for" };
pub const PATTERN_BYTES: Limit = Limit { most: 4096, what: "bytes in a pattern, with counted repeats written out" };
pub const ALL_PATTERN_BYTES: Limit =
    Limit { most: 200_000, what: "bytes in all patterns, with counted repeats written out" };
pub const TEXT_WORDS: Limit = Limit { most: 500_000, what: "words of crmsh text, a pcs listing or status output" };
pub const COMMAND_WORDS: Limit = Limit { most: 50_000, what: "words of Pacemaker commands" };
pub const COMMAND_WORK: Limit = Limit { most: 500_000_000, what: "steps in applying commands to a configuration" };
pub const PASSING_MOVES: Limit = Limit { most: 20, what: "moves that leave no constraint, in a script" };
pub const SCRIPT_BYTES: Limit =
    Limit { most: 64 << 20, what: "bytes that a script's variables, loops and functions stand for" };
pub const REFERENCED_ELEMENTS: Limit = Limit { most: 1_000_000, what: "elements that id-refs and templates stand for" };
pub const NODES: Limit = Limit { most: 2_000, what: "Pacemaker nodes" };
pub const RESOURCES: Limit = Limit { most: 50_000, what: "resources, counting every instance" };
pub const SCORE_CELLS: Limit = Limit { most: 1_000_000, what: "Pacemaker scores (resources times nodes)" };
pub const SETTINGS: Limit = Limit { most: 2_000_000, what: "meta-attributes and defaults of all resources" };
pub const MATCHING_WORK: Limit = Limit { most: 200_000_000, what: "steps in matching patterns and judging rules" };
pub const HOST_ENTRIES: Limit = Limit { most: 2_000_000, what: "host entries in the containers of bundles" };
pub const CONSTRAINT_PAIRS: Limit = Limit { most: 2_000_000, what: "pairs that constraints expand to" };
pub const COLOCATION_DEPTH: Limit = Limit { most: 400, what: "resources in one chain of colocations" };
pub const SCORE_WORK: Limit = Limit { most: 100_000_000, what: "score calculations" };
pub const SCORE_STEPS: Limit = Limit { most: 8_000_000, what: "recorded changes of a score" };
pub const ORDERED_PAIRS: Limit = Limit { most: 500_000, what: "pairs that orderings expand to" };
pub const PLAN_LINKS: Limit = Limit { most: 4_000_000, what: "links between the actions of a plan" };
pub const PLAN_WORK: Limit = Limit { most: 100_000_000, what: "steps in working out a plan" };
pub const INSTANCES: Limit = Limit { most: 1_000, what: "instances of one clone or bundle" };
pub const REPLICAS: Limit = Limit { most: 100_000, what: "replicas of one service" };
pub const JSON_VALUES: Limit = Limit { most: 4_000_000, what: "values in one output of docker" };
pub const STACK_FILES: Limit = Limit { most: 100, what: "stack files" };
pub const DOCKER_WORDS: Limit = Limit { most: 1_000_000, what: "words of docker commands" };
pub const NODE_UPDATE_WORDS: Limit = Limit { most: 10_000, what: "words of `docker node` commands" };
pub const DOCKER_COMMANDS: Limit = Limit { most: 10_000, what: "docker commands that change a swarm" };
pub const SERVICE_SETTINGS: Limit = Limit { most: 2_000_000, what: "settings in all versions of all services" };
pub const CLUSTER_VOLUMES: Limit = Limit { most: 10_000, what: "cluster volumes" };
pub const DOLLAR_SIGNS: Limit = Limit { most: 100_000, what: "dollar signs in stack files and docker commands" };
pub const SWARM_NODES: Limit = Limit { most: 10_000, what: "Swarm nodes" };
pub const SWARM_SERVICES: Limit = Limit { most: 5000, what: "Swarm services" };
pub const SWARM_TASKS: Limit = Limit { most: 1_000_000, what: "replicas of all services" };
pub const SWARM_PORTS: Limit = Limit { most: 500_000, what: "ports of all services" };
pub const SWARM_CELLS: Limit = Limit { most: 1_000_000, what: "cells in a Swarm table (rows times nodes)" };
pub const SWARM_CHECKS: Limit = Limit { most: 4_000_000, what: "placement settings of all services times nodes" };
pub const SWARM_VOLUMES: Limit = Limit { most: 1_000_000, what: "cluster volumes times nodes, or times mounts" };
pub const SWARM_WORK: Limit = Limit { most: 300_000_000, what: "steps in playing the changes to a swarm" };
pub const SWARM_NAME: Limit = Limit { most: 256, what: "bytes in the name of a node or service" };
pub const SWARM_SETTING: Limit =
    Limit { most: 256, what: "bytes in a placement setting, or in a label that is spread by" };
pub const SWARM_LABELS: Limit = Limit { most: 500_000, what: "labels of all Swarm nodes" };
pub const SPREAD_LEVELS: Limit = Limit { most: 10, what: "spread preferences of one service" };
pub const SPREAD_GROUPS: Limit = Limit { most: 250_000, what: "spread groups of all services" };
pub const OUTCOMES: Limit = Limit { most: 100, what: "outcomes that chance can give" };
pub const SIDES: Limit = Limit { most: 32, what: "sides of a split network" };
pub const RACE_ROUNDS: Limit = Limit { most: 2_000, what: "rounds of fencing between the sides of a split" };
pub const SCENARIOS: Limit = Limit { most: 20_100, what: "failures in one sweep" };
pub const REQUIREMENTS: Limit = Limit { most: 10_000, what: "requirements" };
pub const REQUIREMENT_BYTES: Limit = Limit { most: 4096, what: "bytes in a requirement" };
pub const TEST_DEPTH: Limit = Limit { most: 10, what: "events in one sequence" };
pub const TEST_STEPS: Limit = Limit { most: 5_000_000, what: "steps in one search, after which it is undecided" };
pub const TABLE_CELLS: Limit = Limit { most: 4_000_000, what: "table cells (rows times nodes)" };

/// How many times a value counts towards a limit on copies of it: once, and once more for every 128 bytes.
pub fn weight(value: &str) -> usize {
    1 + value.len() / 128
}

impl Limit {
    /// Refuses a `count` past the limit, pointing at `span`.
    pub fn check(self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count > self.most { Err(self.refusal(span)) } else { Ok(()) }
    }

    #[cold]
    pub fn refusal(self, span: Span) -> Diagnostic {
        Diagnostic::error(CODE, span, format!("this passes whynode's limit of {} {}", self.most, self.what))
    }
}
