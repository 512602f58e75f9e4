// Generated from the engine's types by `UPDATE=1 cargo test -p whynode-wasm --test declarations`.

/**
 * A line of Pacemaker's Transition Summary.
 */
export type Action = { verb: Verb,
/**
 * The resource, or the node to fence or shut down.
 */
name: string,
/**
 * What crm_simulate puts in brackets: `alder -> birch`, `Promoted alder`, or for fencing `reboot`.
 */
nodes: string,
/**
 * The node that the resource is on.
 */
from: string | null,
/**
 * The node that it will be on.
 */
to: string | null, reason: string | null, blocked: boolean,
/**
 * Pacemaker lists it as if it would happen, but it waits for something that never does.
 */
stalls: boolean,
/**
 * A running service is interrupted.
 */
interrupts: boolean,
/**
 * Actions of one wave can happen together, after those of the waves before. From 0.
 */
wave: number,
/**
 * If it takes a service down: how many others must go down before, one after another.
 */
stop_wave: number | null,
/**
 * After a split, whose action it is, such as `birch and cedar, with quorum`. Each side has its own waves.
 */
side: string | null, place: Place | null, };

/**
 * A line of the Transition Summary that only one side has.
 */
export type ActionMismatch = {
/**
 * Such as `Move db ( alder -> birch )`.
 */
action: string,
/**
 * We plan it and the cluster does not, rather than the other way round.
 */
is_ours: boolean, place: Place | null, };

/**
 * What one failure does.
 */
export type Aftermath = { scenario: Scenario,
/**
 * What it does to the cluster as a whole, such as `quorum is lost`.
 */
note: string | null,
/**
 * The services that do not simply stay. Where chance decides, each has the worst of its possible fates.
 */
impacts: Array<Impact>,
/**
 * Where chance decides, each possible outcome in words.
 */
outcomes: Array<string>,
/**
 * The what-ifs that show this failure, when they are added to those in effect.
 */
replay: Array<Change>,
/**
 * The services whose fate is the worst of several that chance can give. The replay may show a milder one.
 */
by_chance: Array<string>, };

/**
 * A small archive that tells the same story, without the private values.
 */
export type ArchiveRedaction = {
/**
 * The paths in it.
 */
members: Array<string>,
/**
 * What was done. It holds no files.
 */
account: Redaction, };

export type Arrival = { content: Content,
/**
 * It adds to a text of the same content, as one constraint does to a CIB.
 */
supplement: boolean,
/**
 * Why it should not be taken. Its place is in this text alone.
 */
refusal: Finding | null, };

/**
 * Something that the input does not say and the answer depends on.
 */
export type Assumption = {
/**
 * The setting that changes it.
 */
topic: Topic, text: string, };

/**
 * How something is known.
 */
export type Basis = "recorded" | "inferred";

/**
 * A row of the manual's table of differences between releases.
 */
export type BehaviourChange = { name: string,
/**
 * What differs, and since which release.
 */
text: string, };

export type Casualty = { node: string,
/**
 * What follows its name, such as `is fenced by birch and cedar`.
 */
text: string, };

export type Cell = { verdict: Verdict,
/**
 * What to show: a score, a count of tasks, a node's value, or a word such as `standby`.
 */
text: string,
/**
 * The score that decided, where INFINITY is 1,000,000.
 */
score: number | null,
/**
 * The fewest and most tasks that random tie-breaks can give, where those differ.
 */
range: [number, number] | null,
/**
 * It runs here now.
 */
current: boolean,
/**
 * One line more, such as what was asked and what the node has.
 */
note: string | null,
/**
 * The text without the what-ifs, where it or the verdict differs.
 */
before: string | null,
/**
 * The cluster's own figure, where its scores were given and differ from ours.
 */
reported: string | null, };

/**
 * One change to a cluster. Shared links hold these, so a spelling once published stays readable.
 */
export type Change = { "kind": "standby", node: string, } | { "kind": "online", node: string, } | { "kind": "node-fail", node: string, } | { "kind": "attribute", node: string, name: string, value: string | null, } | { "kind": "disable", constraint: string, service: string | null, } | { "kind": "then" } | { "kind": "shutdown", node: string, } | { "kind": "crash", node: string, } | { "kind": "split", nodes: Array<string>, } | { "kind": "heal" } | { "kind": "outcome", number: number, } | { "kind": "side", node: string, } | { "kind": "device-fail", device: string, } | { "kind": "node-up", node: string, } | { "kind": "node-down", node: string, } | { "kind": "inject", spec: string, } | { "kind": "quorum", present: boolean, } | { "kind": "watchdog", present: boolean, } | { "kind": "ticket", ticket: string, action: TicketAction, } | { "kind": "resource-fail", resource: string, node: string | null, operation: Operation, } | { "kind": "cleanup", resource: string, node: string | null, } | { "kind": "stop", resource: string, } | { "kind": "start", resource: string, } | { "kind": "move", resource: string, node: string, } | { "kind": "ban", resource: string, node: string, } | { "kind": "rescore", constraint: string, score: string, } | { "kind": "meta", resource: string, name: string, value: string | null, } | { "kind": "property", name: string, value: string | null, } | { "kind": "time", time: string, } | { "kind": "add-node", node: string, like: string | null, } | { "kind": "scale", service: string, replicas: number, } | { "kind": "constrain", service: string, constraint: string, } | { "kind": "max-per-node", service: string, tasks: number, } | { "kind": "reserve-cpu", service: string, cpus: string, } | { "kind": "reserve-memory", service: string, memory: string, } | { "kind": "update-order", service: string, order: UpdateOrder, } | { "kind": "force-update", service: string, } | { "kind": "promote", node: string, } | { "kind": "install-driver", node: string, driver: string, };

export type Chronicle = {
/**
 * The answer, in a sentence or two.
 */
headline: string, from: LocalTime, to: LocalTime,
/**
 * What was read, and how the time zone is known.
 */
sources: string,
/**
 * As the option `time_zone` takes it.
 */
time_zone: string, incidents: Array<Incident>,
/**
 * Of the services that were ever down, the longest first.
 */
downtimes: Array<Downtime>, gaps: Array<RecordGap>,
/**
 * What still stands in the latest state, whatever span was asked for.
 */
left_behind: Array<Remnant>,
/**
 * The nodes, then the services.
 */
lanes: Array<Lane>,
/**
 * The states in the span, in order. Any question can be put to each.
 */
states: Array<RecordedState>, };

/**
 * Which part of a chronicle to tell.
 */
export type ChronicleQuery = {
/**
 * A local time. An incident that reaches into the span is told whole.
 */
from?: string, to?: string,
/**
 * Only what happened to this resource, with what led to it.
 */
resource?: string,
/**
 * Only the incidents in which this node has a part.
 */
node?: string, };

/**
 * Where the archive shows something.
 */
export type Citation = {
/**
 * The path in the archive.
 */
member: string,
/**
 * Its name; if that is not enough, with one of its folders, or with more of the path.
 */
label: string,
/**
 * From 1, after unpacking.
 */
line: number | null,
/**
 * What was understood of a log's line. The line itself may hold a secret, and is never kept.
 */
understood: string | null, };

export type Column = {
/**
 * Unique in its table.
 */
name: string, kind: ColumnKind,
/**
 * The node that a guest node runs on.
 */
host: string | null,
/**
 * Why the node can run nothing, such as `standby`.
 */
unavailable: string | null, place: Place | null, };

export type ColumnKind = "node" | "remote" | "guest" | "figure";

/**
 * The commands that make some changes, in one tool's words.
 */
export type Commands = {
/**
 * `pcs`, `crm` or `docker`.
 */
tool: string,
/**
 * Quoted for a POSIX shell. In a takeaway, each caution stands above them as a comment.
 */
lines: Array<string>,
/**
 * `STACK` stands in them for the name of a stack, which was not given.
 */
lacks_stack: boolean, };

/**
 * A word that an editor can offer.
 */
export type Completion = { label: string,
/**
 * What it is, such as `node` or `resource`.
 */
kind: string, };

/**
 * One thing that the other release treats otherwise.
 */
export type Concern = { kind: ConcernKind, text: string, place: Place | null,
/**
 * Several if they only have the effects together.
 */
behaviours: Array<BehaviourChange>, effects: Array<UpgradeEffect>, rewrite: Rewrite | null,
/**
 * What to do about it, which was not tested.
 */
advice: string | null, };

export type ConcernKind = "refused" | "dropped" | "read-otherwise" | "scheduled-otherwise" | "note";

/**
 * What the failures of a sweep come to.
 */
export type Conclusion = {
/**
 * One sentence.
 */
headline: string, prospect: Prospect, };

/**
 * What a file holds.
 */
export type Content = "configuration" | "status" | "scores" | "environment" | "nodes" | "services" | "tasks" | "volumes" | "changes" | "variables" | "requirements" | "unknown";

/**
 * The winner of a placement beside a loser.
 */
export type Contest = { winner: string, loser: string, terms: Array<ContestTerm>,
/**
 * Such as `alder wins by 50`.
 */
margin: string, };

export type ContestTerm = { text: string, winner: string, loser: string, place: Place | null, };

export type Counterexample = {
/**
 * Such as `If alder crashes and then birch shuts down, web does not run.`
 */
headline: string,
/**
 * Each in words. There are none if it is broken from the start.
 */
events: Array<string>,
/**
 * Such as `web does not run`.
 */
violation: string,
/**
 * Set if the same events can also end otherwise.
 */
is_by_chance: boolean,
/**
 * What `explain` says after the events.
 */
cause: Explanation,
/**
 * The what-ifs that replay it, beginning with those that were in effect.
 */
changes: Array<Change>,
/**
 * The same as flags of any command, quoted for a POSIX shell.
 */
flags: string,
/**
 * The same events break it on other nodes too. Each entry names those, in the order of the events.
 */
alike: Array<string>, };

export type Detail = "full" | "bare";

export type Difference = { kind: DifferenceKind, text: string,
/**
 * In the later file; for something removed, in the earlier.
 */
place: Place | null, };

export type DifferenceKind = "configuration" | "state" | "time";

/**
 * A text with a file name.
 */
export type Document = { name: string, text: string, };

/**
 * Something that could bear on placement is unread or missing. Warnings say what and where.
 */
export type Doubt = {
/**
 * How many parts of the input are not read.
 */
unread: number,
/**
 * Status output shows that the cluster has more configuration than the input.
 */
lacks_configuration: boolean,
/**
 * The sentence with which every headline ends.
 */
text: string, };

export type Downtime = { service: string,
/**
 * Of all its outages that were not asked for, within the span.
 */
seconds: number,
/**
 * A clause, such as `db was down for 12 seconds`.
 */
text: string, basis: Basis, outages: Array<ServiceOutage>, };

export type DryRun = {
/**
 * The name that the stack file's services are placed under, whether given or guessed.
 */
stack: string | null, services: Array<ServiceRun>,
/**
 * What reading the input had to say, limits of the model included.
 */
findings: Array<Finding>, };

export type Edge = { kind: EdgeKind,
/**
 * The resource that follows, avoids or waits.
 */
from: string,
/**
 * The resource that is followed, avoided or waited for.
 */
to: string,
/**
 * The id of the constraint or group.
 */
id: string,
/**
 * Such as `INFINITY` or `promote, then start`.
 */
label: string, mandatory: boolean, place: Place | null, };

export type EdgeKind = "with" | "apart" | "after" | "group";

/**
 * In the order in which they are tried and told.
 */
export type EventKind = "crash" | "split" | "standby" | "shutdown" | "return" | "fail" | "fail-start" | "fail-stop" | "site" | "fence-device";

/**
 * A fact, with the facts that it follows from.
 */
export type Evidence = { text: string, place: Place | null,
/**
 * The resource or service that this is about, if it can be asked about in turn.
 */
subject: string | null,
/**
 * The node that this is about.
 */
node: string | null,
/**
 * The what-if that takes this cause away.
 */
undo: Change | null,
/**
 * Shown always.
 */
because: Array<Evidence>,
/**
 * Shown on request.
 */
detail: Array<Evidence>, };

export type Explanation = {
/**
 * The answer, in one plain sentence.
 */
headline: string, evidence: Array<Evidence>, contest: Contest | null, };

export type Fate = "stays" | "moves" | "restarts" | "degraded" | "leaves-data" | "lost" | "runs-twice" | "unknown";

/**
 * Something that the input has, without which a question would have no answer worth showing.
 */
export type Feature = "deadlines" | "relations" | "own-scores" | "reservations" | "spread" | "updates";

export type FencingRule = "works" | "fails";

/**
 * A test that a node must pass. Swarm applies them in this order, and blames a node on the first that it fails.
 */
export type Filter = "ready" | "resources" | "plugin" | "constraint" | "platform" | "host_port" | "max_replicas" | "cluster_volume";

/**
 * Something to say about the input.
 */
export type Finding = { severity: Severity,
/**
 * Stable, and listed in the manual.
 */
code: string, message: string, remedy: string | null, place: Place | null, };

/**
 * Changes that were tried, and do put a resource or service on the wanted node.
 */
export type Fix = {
/**
 * The changes, in words.
 */
text: string, changes: Array<Change>,
/**
 * Harm that they may do beyond placement, which no trial can show.
 */
cautions: Array<string>,
/**
 * What else they would do.
 */
effects: Array<Highlight>, commands: Array<Commands>,
/**
 * What to know before running the commands.
 */
notes: Array<string>, };

export type Fixes = {
/**
 * One sentence: how many were found, or why none was.
 */
headline: string,
/**
 * Those without cautions first, and then the smallest.
 */
fixes: Array<Fix>, };

export type Fold = "leaf" | "open" | "folded";

export type Format = "csv" | "markdown" | "json" | "html";

/**
 * The colocations and orderings around one resource.
 */
export type Graph = { vertices: Array<Vertex>, edges: Array<Edge>,
/**
 * How many more resources are connected than are shown.
 */
omitted: number, };

export type GroupRun = {
/**
 * Its nodes' value of each label so far, which is empty where they lack it.
 */
values: Array<string>, tasks: number, range: [number, number], };

export type Happening = { time: LocalTime, kind: HappeningKind, basis: Basis,
/**
 * A clause, such as `web moves from alder to birch`.
 */
text: string,
/**
 * What follows "because". It comes from the engine, and so is always inferred.
 */
cause: string | null,
/**
 * The scheduler input that calls for it.
 */
decided_by: Citation | null,
/**
 * The resources that it is about, and the services that hold them.
 */
resources: Array<string>, nodes: Array<string>, remarks: Array<Remark>, citations: Array<Citation>,
/**
 * The member of the archive whose scores and plan decided it, or else the first that shows it.
 */
state: string | null, };

export type HappeningKind = "beginning" | "failure" | "cleanup" | "command" | "circumstance" | "node-lost" | "node-left" | "node-joined" | "split" | "quorum" | "new-dc" | "fencing" | "fencing-failed" | "start" | "stop" | "move" | "restart" | "promotion" | "demotion" | "undone";

export type Highlight = {
/**
 * The resource or service.
 */
name: string, outcome: Outcome,
/**
 * What follows the name, such as `moves from alder to birch`.
 */
text: string, };

/**
 * What changed from each CIB to the next.
 */
export type History = { transitions: Array<Transition>, };

export type Impact = {
/**
 * One of the sweep's services.
 */
name: string, fate: Fate,
/**
 * Where it goes, or why it is lost.
 */
reason: string, };

/**
 * A root, and all that followed from it or came while the cluster was still busy with it.
 */
export type Incident = { from: LocalTime, to: LocalTime,
/**
 * One sentence: the root and the gravest of what followed.
 */
title: string, happenings: Array<Happening>,
/**
 * The outages that began in it.
 */
outages: Array<ServiceOutage>, };

/**
 * The names in a cluster, for menus and completion.
 */
export type Inventory = {
/**
 * Pacemaker: the releases that whynode knows, oldest first.
 */
releases: Array<Release>,
/**
 * Pacemaker: the one that the input names, whichever the answers follow.
 */
own_release: Release | null, nodes: Array<InventoryNode>,
/**
 * Resources or services, as configured.
 */
resources: Array<string>,
/**
 * The ids of constraints.
 */
constraints: Array<string>, tickets: Array<string>,
/**
 * Those of the resources that fence.
 */
fence_devices: Array<string>,
/**
 * The names of node attributes; in Swarm, of labels as a constraint writes them.
 */
attributes: Array<string>,
/**
 * Those of the attributes that can stand for a site or a rack, so that a sweep can fail its nodes together.
 */
groupings: Array<string>,
/**
 * Swarm: the services that have a number of replicas.
 */
scalable: Array<string>,
/**
 * The variables that a stack file uses, or that the files for Ansible's role do not set.
 */
variables: Array<string>, features: Array<Feature>, };

export type InventoryNode = { name: string,
/**
 * Such as `online`, `standby` or `drain`.
 */
state: string, };

/**
 * What came of one requirement.
 */
export type Judgement = {
/**
 * The requirement, in its plain spelling.
 */
text: string,
/**
 * Where it stands, if in a file.
 */
place: Place | null,
/**
 * Its position in the options' requirements, if it came from there.
 */
position: number | null, ruling: Ruling,
/**
 * Why it is undecided, or what a broken one still rests on. Whole sentences.
 */
doubts: Array<string>,
/**
 * The shortest, so all have the same number of events. An undecided requirement can have some too.
 */
counterexamples: Array<Counterexample>,
/**
 * How many more of that length were found, and are not listed.
 */
omitted: number,
/**
 * With these changes made first, the same search finds that it holds, and that those which held still do.
 */
fix: Fix | null, };

/**
 * One node or service along the time axis.
 */
export type Lane = { name: string, is_node: boolean,
/**
 * In order, each beginning where the last ends. One that is shorter than a second has no length.
 */
stretches: Array<LaneStretch>, };

export type LaneCondition = "up" | "resting" | "off" | "down" | "fenced";

export type LaneStretch = { from: LocalTime, to: LocalTime, condition: LaneCondition,
/**
 * Such as `on alder`, `promoted on birch` or `fenced`.
 */
text: string, };

export type LocalTime = {
/**
 * Seconds since 1970.
 */
unix: number,
/**
 * On the cluster's clocks, as `2025-03-01 09:30:00`.
 */
local: string, };

/**
 * What was understood of one line of a log.
 */
export type LogEntry = { time: LocalTime, citation: Citation, };

export type Mismatch = { name: string, node: string,
/**
 * It is about promotion scores.
 */
promotion: boolean,
/**
 * The distinct values that we compute.
 */
ours: Array<string>,
/**
 * The distinct values that the cluster printed.
 */
theirs: Array<string>, place: Place | null, };

export type Moment = {
/**
 * In a form that the time option reads.
 */
time: string,
/**
 * The same, in seconds since 1970.
 */
unix_time: number,
/**
 * The rule that turns, or the failure that expires.
 */
cause: string, place: Place | null, effects: Array<Highlight>,
/**
 * The what-ifs that show these effects, when they are added to those in effect.
 */
replay: Array<Change>, };

export type NodeRun = {
/**
 * Its hostname, or its ID if that is empty or repeated.
 */
name: string,
/**
 * Every filter that it fails, just before this service is placed.
 */
fails: Array<Filter>,
/**
 * The filters that the input holds too little to judge.
 */
unknown: Array<Filter>,
/**
 * In one possible outcome, the same on every run.
 */
tasks: number,
/**
 * The fewest and most that Swarm's random tie-breaks can give.
 */
range: [number, number],
/**
 * In the global modes, why this node's task waits.
 */
message: string | null, };

/**
 * The tasks of one service that run on one node.
 */
export type NodeTasks = { old: number, new: number, };

/**
 * A what-if that makes sense for some node or resource.
 */
export type Offer = { label: string, changes: Array<Change>, };

/**
 * What a resource fails to do.
 */
export type Operation = "monitor" | "start" | "stop";

/**
 * How to read the files.
 */
export type Options = {
/**
 * The present, in seconds since 1970, for the engine has no clock.
 */
now?: number,
/**
 * Pacemaker: the release whose reading applies. By default it follows the CIB's `dc-version`.
 */
release?: Release,
/**
 * Pacemaker: the clock, in any form that Pacemaker reads. By default the CIB's `execution-date`, else `now`.
 */
time?: string,
/**
 * Pacemaker: the cluster's time zone. By default UTC.
 */
time_zone?: string,
/**
 * Pacemaker: the file to look at; if it holds no CIB, the last that does. Several CIBs are refused without this.
 */
focus?: number,
/**
 * Pacemaker: answer as crm_simulate would, where the cluster would act otherwise. Scores and their verification
 * always do.
 */
as_simulator: boolean,
/**
 * How quorum is counted, whatever the files say of Corosync. For Swarm, only `always` makes a difference.
 */
quorum: QuorumRule,
/**
 * Pacemaker: whether the fencing that is configured works.
 */
fencing: FencingRule,
/**
 * Swarm: the name of the stack whose files `stacks` does not name.
 */
stack?: string,
/**
 * Swarm: the stacks that some files belong to. Files of one stack are laid over one another.
 */
stacks: Array<StackFile>,
/**
 * Swarm: place this service alone, beside what runs already.
 */
only?: string,
/**
 * Swarm: further constraints. With no service in the files, they make one of one replica.
 */
constraints: Array<string>,
/**
 * Swarm: give one possible outcome, and save the time of working out what else chance could give.
 */
no_ranges: boolean,
/**
 * Pacemaker: two files are two versions to compare, even if one is a script or a part of a configuration.
 */
compare: boolean,
/**
 * The values of a stack file's variables, or of those that the files for Ansible's role do not set.
 */
variables: { [key in string]: string }, };

/**
 * What becomes of a resource or service.
 */
export type Outcome = "stays" | "starts" | "moves" | "restarts" | "promoted" | "demoted" | "stops" | "stopped" | "disabled" | "unmanaged" | "blocked" | "degraded" | "leaves-data" | "runs-twice" | "refused" | "unknown";

/**
 * A stretch of one input file.
 */
export type Place = {
/**
 * The file's position among those given, from 0.
 */
file: number,
/**
 * From 1.
 */
line: number,
/**
 * In characters, from 1.
 */
column: number,
/**
 * The start, in UTF-16 units of the decoded text.
 */
from: number,
/**
 * The end, in UTF-16 units of the decoded text.
 */
to: number, };

export type Plan = {
/**
 * Such as `Nothing to do.` or `3 actions: 1 interrupting a service, 1 blocked.`
 */
headline: string,
/**
 * In an order in which they can finish, so a group that moves is in the order of its starts.
 */
actions: Array<Action>,
/**
 * Such as `web goes down first, then ip.` It is there if services go down one after another.
 */
stop_order: string | null,
/**
 * Where a live cluster may act otherwise.
 */
findings: Array<Finding>, };

/**
 * What the checks found, under a headline that counts it.
 */
export type Problems = {
/**
 * Such as `1 error, 2 warnings.`
 */
headline: string, findings: Array<Finding>, };

export type Prospect = "nothing-runs" | "no-loss" | "doubt" | "loss" | "runs-twice";

export type PublishedPort = { published: number, protocol: string, mode: string, };

/**
 * When the survivors keep quorum. For Pacemaker this is configured outside the CIB.
 */
export type QuorumRule = "auto" | "majority" | "two-node" | "device" | "always";

/**
 * How a service's ranges were found.
 */
export type RangeBasis = "exact" | "sampled" | "bounded" | "skipped";

export type Reception = {
/**
 * One for each new text.
 */
arrivals: Array<Arrival>,
/**
 * The new texts are about another cluster, so nothing that went with the old one holds: no text, no setting and
 * no what-if.
 */
other_cluster: boolean,
/**
 * The positions of the held texts of which the new ones are newer versions.
 */
superseded: Array<number>,
/**
 * What `.env` lines among the new texts give to the variables that are in use.
 */
variables: { [key in string]: string }, };

/**
 * Something that the archive lacks.
 */
export type RecordGap = { text: string,
/**
 * Absent if it is not about a span of time.
 */
span: [LocalTime, LocalTime] | null, };

export type RecordedState = { time: LocalTime, member: string, };

export type RedactOptions = {
/**
 * Also rename hosts and addresses.
 */
rename: boolean,
/**
 * The names whose values stay as they are, as [`Values::name`] spells them.
 */
keep: Array<string>, setup: Setup, };

/**
 * The input without its private values. Its files and its setup together give the same answers as before.
 */
export type Redaction = {
/**
 * One for each file given.
 */
files: Array<Document>,
/**
 * Without the variables that the files no longer use.
 */
setup: Setup,
/**
 * What was replaced, by kind and then by name.
 */
removed: Array<Values>,
/**
 * The settings whose values stay, likewise. Ids, names, agents, scores and times stay too, and are not listed.
 */
kept: Array<Values>,
/**
 * Each old name with its new one. It is for the user alone.
 */
renamed: Array<[string, string]>,
/**
 * What could not be kept the same, in whole sentences.
 */
caveats: Array<string>, };

/**
 * Why an input or a question got no answer.
 */
export type Refusal = {
/**
 * At least one is an error.
 */
findings: Array<Finding>,
/**
 * The variables of a stack file that was refused, perhaps for want of their values.
 */
variables: Array<string>, };

/**
 * A Pacemaker release such as `2.1.5`, or a series such as `2.1`, which stands for its newest release.
 */
export type Release = string;

/**
 * A sentence that adds to a happening.
 */
export type Remark = { text: string, basis: Basis, citation: Citation | null, };

/**
 * Something that outlasts the incidents, such as a ban or a fail count.
 */
export type Remnant = { text: string, remedy: string | null, resources: Array<string>, nodes: Array<string>, citation: Citation, };

/**
 * An edit to make before the upgrade. With the other rewrites, it was tested to keep today's placement.
 */
export type Rewrite = { text: string,
/**
 * For the tools of today's release. Empty if the edit is one to make by hand.
 */
commands: Array<Commands>, };

/**
 * One service's update, in the outcome that the tables show.
 */
export type Rollout = {
/**
 * Every service that is updated, those that stall first.
 */
services: Array<string>,
/**
 * The one that the rest is about. Without one, there is only a headline.
 */
service: string | null,
/**
 * Whether it completes, how many old tasks still serve, and the fewest that run at any moment.
 */
headline: string, update: UpdateRun | null,
/**
 * The nodes that have one of its tasks at some step, in the order of the input.
 */
nodes: Array<string>,
/**
 * From just before the update to the end.
 */
steps: Array<RolloutStep>,
/**
 * How many steps of a long update are left out, just before the last.
 */
omitted: number,
/**
 * Why the last step is one of kind `stall`.
 */
stall: Stall | null, };

/**
 * What happens next, and the service's tasks afterwards.
 */
export type RolloutStep = { kind: RolloutStepKind,
/**
 * One sentence, such as `web.2 stops on alder.`
 */
text: string,
/**
 * Old and new together.
 */
running: number, pending: number,
/**
 * One for each of the rollout's nodes.
 */
nodes: Array<NodeTasks>, };

export type RolloutStepKind = "before" | "stop" | "start" | "wait" | "stall" | "done";

export type Row = {
/**
 * Unique in its table, and the same after an edit or a what-if.
 */
key: string, name: string,
/**
 * The resource or service to ask about, for an explanation of this row.
 */
subject: string | null, kind: RowKind,
/**
 * 0 at the top of the tree.
 */
depth: number, fold: Fold, outcome: Outcome,
/**
 * The outcome in a few words, such as `alder → birch` or `3 of 4 running`.
 */
status: string,
/**
 * The status without the what-ifs, where it differs.
 */
before: string | null,
/**
 * Why this row may be wrong.
 */
doubt: string | null, place: Place | null,
/**
 * One for each column.
 */
cells: Array<Cell>, };

export type RowKind = "primitive" | "group" | "clone" | "instance" | "bundle" | "replica" | "promotion" | "service" | "filter" | "constraint" | "reservation" | "spread-group";

/**
 * From best to worst.
 */
export type Ruling = "holds" | "undecided" | "broken";

/**
 * A primitive, with all its instances on one side.
 */
export type Running = { name: string, nodes: Array<string>,
/**
 * Those of `nodes` on which it is promoted.
 */
promoted: Array<string>, };

export type Scenario = {
/**
 * Such as `alder`, `alder + birch` or `site=east`.
 */
name: string,
/**
 * The nodes that fail, or are cut off.
 */
nodes: Array<string>, kind: ScenarioKind, };

export type ScenarioKind = "crash" | "split";

export type Scheduler = "pacemaker" | "swarm";

/**
 * A time in which a member of a service ran nowhere, or in which nothing was promoted.
 */
export type ServiceOutage = { service: string, from: LocalTime,
/**
 * Absent if it lasts to the end of the record.
 */
to: LocalTime | null, seconds: number,
/**
 * The service was disabled.
 */
is_asked_for: boolean,
/**
 * Inferred if either end is an estimate.
 */
basis: Basis,
/**
 * A clause, such as `db for 12 seconds`.
 */
text: string, };

export type ServiceRun = { name: string,
/**
 * `replicated`, `global`, `replicated-job` or `global-job`.
 */
mode: string,
/**
 * The manager's own words, if it refuses to create the service, which then has no `nodes`, or to update it.
 */
error: string | null, settings: Settings, running: number, pending: number,
/**
 * The fewest and most tasks that can be running.
 */
running_range: [number, number], pending_range: [number, number],
/**
 * Its latest rolling update, if one began.
 */
update: UpdateRun | null, ranges: RangeBasis,
/**
 * The ERROR column of `docker service ps --no-trunc`.
 */
message: string | null,
/**
 * Every node, in the order of the input.
 */
nodes: Array<NodeRun>,
/**
 * Each group before those within it.
 */
spread_groups: Array<GroupRun>, };

/**
 * What was set, of all that bears on placement.
 */
export type Settings = { replicas?: number, max_concurrent?: number, total_completions?: number, constraints?: Array<string>, spread?: Array<string>, max_replicas_per_node?: number, reserve_nano_cpus?: number, reserve_memory_bytes?: number, reserve_generic?: { [key in string]: number },
/**
 * In order of published port.
 */
ports?: Array<PublishedPort>, volume_drivers?: Array<string>, log_driver?: string, };

/**
 * What was given beside the files, and can hold a private value or name a host. The fields are those of `Options`.
 */
export type Setup = { variables: { [key in string]: string }, stack: string | null, stacks: Array<StackFile>, only: string | null, constraints: Array<string>,
/**
 * The what-ifs.
 */
changes: Array<Change>,
/**
 * Those of `TestOptions`, line for line. A comment, or a line that is no requirement, comes back empty.
 */
requirements: Array<string>,
/**
 * The attribute or label of `TestOptions` that tells a node's site.
 */
by: string | null, };

export type Severity = "error" | "warning" | "notice";

/**
 * A resource that the later CIB places otherwise.
 */
export type Shift = { name: string, outcome: Outcome,
/**
 * What follows the name, such as `moves from alder to birch`.
 */
text: string,
/**
 * The positions of the differences that caused it.
 */
causes: Array<number>, };

/**
 * Nodes that reach each other, and schedule for themselves. The what-if `side` puts every question to one.
 */
export type Side = {
/**
 * Those that are up.
 */
nodes: Array<string>, has_quorum: boolean,
/**
 * What it does, such as `alder is fenced. 2 resources move.`
 */
headline: string, highlights: Array<Highlight>,
/**
 * What runs on its nodes before it does that.
 */
running: Array<Running>, };

/**
 * The cluster at one moment of an archive, as plain files.
 */
export type Snapshot = {
/**
 * The CIB, and then what goes with it, such as corosync.conf.
 */
files: Array<Document>,
/**
 * The CIB's path in the archive.
 */
member: string,
/**
 * When it was recorded, in seconds since 1970. It stands for `Options::now`.
 */
unix_time: number | null,
/**
 * The time that was asked for, if any. It is for `Options::time`, unless the user names another.
 */
time: string | null,
/**
 * For `Options::time_zone` likewise.
 */
time_zone: string | null,
/**
 * For `Options::release` likewise. It is absent if the CIB names its own.
 */
release: Release | null,
/**
 * Which state this is, and which members could not be read.
 */
findings: Array<Finding>, };

export type Split = {
/**
 * Each living side as it stands, with its own plan. Empty if chance has already made that uncertain.
 */
sides: Array<Side>,
/**
 * How it ends. There are several if chance decides; the what-if `outcome` takes one by its number, from 1.
 */
outcomes: Array<SplitOutcome>, };

/**
 * One way in which a split ends, once every side has settled.
 */
export type SplitOutcome = {
/**
 * Such as `alder is fenced, and birch lives on.`
 */
headline: string,
/**
 * Those that live.
 */
sides: Array<Side>,
/**
 * The nodes that were fenced or reset themselves, and are still down.
 */
casualties: Array<Casualty>,
/**
 * The resources that are active, or promoted, on several sides.
 */
runs_twice: Array<string>, };

/**
 * A file, and the stack that it is deployed as.
 */
export type StackFile = { name: string,
/**
 * The file's position among those given, from 0.
 */
file: number, };

export type Stall = {
/**
 * What is in the way, in one sentence.
 */
cause: string,
/**
 * The same, node by node and with its lines.
 */
evidence: Array<Evidence>, };

export type Step = { kind: StepKind, text: string,
/**
 * What an `add` step adds.
 */
amount: number | null,
/**
 * The score after this step. Swarm has none.
 */
total: number | null, place: Place | null,
/**
 * Another resource, whose score or placement this step brings in.
 */
subject: string | null,
/**
 * The what-if that takes this step away.
 */
undo: Change | null, };

export type StepKind = "add" | "set" | "stage" | "pass" | "fail" | "unknown";

/**
 * How one cell came to be.
 */
export type Steps = {
/**
 * Such as `ip-web on cedar`.
 */
title: string, steps: Array<Step>, };

/**
 * What is stopped, what moves, and what the answer rests on.
 */
export type Summary = { scheduler: Scheduler,
/**
 * Such as `Pacemaker 3.0: 3 nodes, 12 resources`.
 */
title: string,
/**
 * One sentence, such as `2 resources are stopped and 1 moves.`
 */
headline: string,
/**
 * Set if something that could bear on placement is unread or missing. The headline then says so.
 */
doubt: Doubt | null,
/**
 * What does not simply stay where it is, worst first.
 */
highlights: Array<Highlight>, assumptions: Array<Assumption>,
/**
 * What reading the input had to say, limits of the model included. The checks of the configuration come apart.
 */
findings: Array<Finding>,
/**
 * Each what-if in effect, in words and in order.
 */
changes: Array<string>,
/**
 * Harm that the what-ifs may do beyond placement, were they made on the cluster.
 */
cautions: Array<string>,
/**
 * Pacemaker: the sides and the outcomes, if a what-if has split the network.
 */
split: Split | null, };

/**
 * The failures to try. Each is computed apart, so that a caller can show progress, stop, or use threads.
 */
export type Sweep = { assumptions: Array<Assumption>,
/**
 * The resources or services that run before any failure.
 */
services: Array<string>,
/**
 * Those that should run, and do not even before a failure.
 */
stopped: Array<string>, scenarios: Array<Scenario>, };

/**
 * Which failures to try, and what to assume of them.
 */
export type SweepOptions = {
/**
 * Also fail each pair of nodes.
 */
pairs: boolean,
/**
 * Fail together the nodes that share a value of this attribute or label, instead of each alone.
 */
by?: string,
/**
 * Pacemaker: also split the network.
 */
splits: boolean,
/**
 * Unless it is the default, this and `fencing` overrule the session's own.
 */
quorum: QuorumRule, fencing: FencingRule, };

export type Table = { kind: TableKind, title: string,
/**
 * The heading over the rows' names.
 */
corner: string, columns: Array<Column>,
/**
 * The rows asked for, each before those below it in the tree.
 */
rows: Array<Row>,
/**
 * The position of the first of `rows` among `total`.
 */
offset: number,
/**
 * How many rows the search, the filter and the folds leave.
 */
total: number,
/**
 * How many columns were left out for saying nothing.
 */
hidden_columns: number, notes: Array<string>, };

export type TableKind = "placement" | "filters" | "reservations" | "spread";

/**
 * Which table, and which part of it.
 */
export type TableQuery = { kind: TableKind,
/**
 * The service of a table that is about one. By default the first.
 */
service?: string,
/**
 * Only rows whose name holds this, in any case, with those above and below them in the tree.
 */
search: string,
/**
 * Only rows that do not simply stay as they are, with those above them in the tree.
 */
problems_only: boolean,
/**
 * Start from a tree with nothing folded.
 */
unfold: boolean,
/**
 * The keys of rows to fold if they would be open, and to open if they would be folded.
 */
toggled: Array<string>,
/**
 * Keep the columns that say nothing about the rows shown.
 */
all_columns: boolean,
/**
 * The first row wanted.
 */
offset: number,
/**
 * The most rows wanted. By default all.
 */
limit?: number,
/**
 * In place of a window, only the row with this key, name or subject; or the nearest above it that shows.
 */
find?: string,
/**
 * How much each cell says.
 */
detail: Detail, };

/**
 * The what-ifs in effect, in forms that can be applied to the real cluster.
 */
export type Takeaway = { commands: Array<Commands>,
/**
 * The input files that the changes alter.
 */
files: Array<Document>,
/**
 * What the commands or the files cannot express.
 */
notes: Array<string>,
/**
 * Those of the notes that are about the files alone.
 */
file_notes: Array<string>,
/**
 * Harm that the changes may do beyond placement.
 */
cautions: Array<string>, };

/**
 * The part of the placement table that a place in the input is about.
 */
export type Target = {
/**
 * A row's key.
 */
row: string | null,
/**
 * A column's name.
 */
column: string | null, };

/**
 * What was tried.
 */
export type TestCoverage = {
/**
 * All of this, in sentences.
 */
text: string,
/**
 * As asked for.
 */
depth: number,
/**
 * Every sequence of at most this many events is covered.
 */
completed_depth: number,
/**
 * Those of the kinds asked for that this scheduler has.
 */
events: Array<EventKind>,
/**
 * How many times an event was played, and the cluster settled.
 */
steps: number,
/**
 * How many more were shown to have no bearing on the requirements, without being played.
 */
spared: number,
/**
 * How many different states the steps led to, with the start.
 */
states: number, };

/**
 * What to require, and which events to try.
 */
export type TestOptions = {
/**
 * One line each, beside those in the files. Blank lines and comments are skipped. With none at all, what runs now
 * must keep running, and nothing may run twice.
 */
requirements: Array<string>,
/**
 * The most events in one sequence. By default 1.
 */
depth?: number,
/**
 * By default all kinds but `site` and `fence-device`.
 */
events: Array<EventKind>,
/**
 * Nodes that share a value of this attribute or label are a site. Setting it adds the loss of a site to the events.
 */
by?: string, };

/**
 * How far a search has come with the sequences of one length.
 */
export type TestProgress = { depth: number,
/**
 * From 0 to 100.
 */
percent: number,
/**
 * Of all lengths so far.
 */
steps: number, };

export type TestReport = {
/**
 * Such as `1 of 3 requirements is broken.`
 */
headline: string,
/**
 * The worst among the requirements.
 */
ruling: Ruling,
/**
 * Set if none were given, so that the built-in ones apply.
 */
is_built_in: boolean,
/**
 * Those in the files first, and then those of the options.
 */
requirements: Array<Judgement>, coverage: TestCoverage, assumptions: Array<Assumption>, };

export type TicketAction = "grant" | "revoke" | "standby" | "activate";

/**
 * The coming moments at which the passing of time alone changes a placement.
 */
export type Timeline = {
/**
 * One sentence: from when and how far we looked, and what we found.
 */
headline: string, moments: Array<Moment>, };

export type Topic = "release" | "time" | "time-zone" | "state" | "quorum" | "fencing" | "stack" | "variables" | "other";

export type Transition = {
/**
 * The name of the earlier file.
 */
from: string,
/**
 * The name of the later file.
 */
to: string,
/**
 * The later file's clock, if it records one.
 */
time: string | null,
/**
 * The same, in seconds since 1970.
 */
unix_time: number | null,
/**
 * One sentence in place of the shifts, if there are none.
 */
headline: string | null, differences: Array<Difference>, shifts: Array<Shift>, };

export type Treatment = "removed" | "stand-in" | "read" | "requested";

/**
 * Which comes first in each slot: the end of the old task, or the start of the new.
 */
export type UpdateOrder = "stop-first" | "start-first";

/**
 * How a service's latest update ends, over all outcomes.
 */
export type UpdateRun = {
/**
 * `stalled` if it stalls in any outcome.
 */
state: UpdateState,
/**
 * Whether it ends so in every outcome, and whatever the facts are that the input lacks.
 */
certain: boolean,
/**
 * The fewest and most tasks of an earlier version that run in the end.
 */
old_range: [number, number],
/**
 * The fewest tasks that run at any moment of it, in the worst outcome.
 */
fewest_running: number, };

export type UpdateState = "completed" | "stalled";

export type Upgrade = { from: Release, to: Release,
/**
 * What changes, counted.
 */
headline: string,
/**
 * Whether there is anything but notes without effects.
 */
changes_anything: boolean,
/**
 * The gravest first.
 */
concerns: Array<Concern>,
/**
 * What was tried, and what was not.
 */
scope: Array<string>, };

/**
 * A resource that ends up otherwise than under today's release, or a node that only one of the two fences.
 */
export type UpgradeEffect = {
/**
 * The node after whose loss it happens. With none, it happens at once.
 */
without: string | null, name: string, outcome: Outcome,
/**
 * What follows the name.
 */
text: string, place: Place | null, };

export type ValueKind = "parameter" | "meta-attribute" | "cluster-option" | "node-attribute" | "label" | "variable" | "field" | "text";

/**
 * The values of one name that were treated alike.
 */
export type Values = {
/**
 * What `keep` takes. Text that has no name is `comments` or `unread-lines`.
 */
name: string, kind: ValueKind, treatment: Treatment, count: number, };

/**
 * The first word of a line of the plan.
 */
export type Verb = "start" | "stop" | "move" | "migrate" | "restart" | "recover" | "reload" | "promote" | "demote" | "re-promote" | "fence" | "shutdown";

/**
 * What a cell means. A score alone would mislead: a node in standby scores 0 and can run nothing.
 */
export type Verdict = "blank" | "chosen" | "promoted" | "eligible" | "outscored" | "lost-tie" | "banned" | "unavailable" | "no-capacity" | "blocked" | "unknown";

/**
 * Our scores and our plan against those that a cluster's own `crm_simulate` printed.
 */
export type Verification = {
/**
 * One sentence.
 */
headline: string,
/**
 * How many pairs of a resource and a node agree.
 */
agreed: number,
/**
 * How many could not be compared, having been cut off.
 */
unknown: number, mismatches: Array<Mismatch>,
/**
 * How many lines of the Transition Summary agree, if the output has one.
 */
agreed_actions: number | null, action_mismatches: Array<ActionMismatch>,
/**
 * If anything differs: whether another release explains it.
 */
explanation: string | null,
/**
 * The nearest release under which nothing differs.
 */
fitting_release: Release | null, };

export type Vertex = { name: string, outcome: Outcome, status: string, place: Place | null, };
