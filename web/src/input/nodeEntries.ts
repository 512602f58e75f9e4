// Between the node form's fields and what `docker node inspect` prints.

/** The part of a node that the form shows. Whatever else a node holds is kept. */
interface Inspected {
  ID?: string;
  Spec?: { Role?: string; Availability?: string; Labels?: Record<string, string> };
  Description?: {
    Hostname?: string;
    Platform?: { OS?: string; Architecture?: string };
    Resources?: { NanoCPUs?: number; MemoryBytes?: number };
    Engine?: { Labels?: Record<string, string>; Plugins?: Plugin[] };
  };
  Status?: { State?: string; Addr?: string };
  ManagerStatus?: object;
}

interface Plugin {
  Type: string;
  Name: string;
}

const GIB = 2 ** 30;

/** A machine with Docker Engine as it is installed, and its built-in drivers. */
const NEW_NODE: Inspected = {
  Spec: { Labels: {} },
  Description: {
    Platform: { OS: "linux", Architecture: "x86_64" },
    Resources: { NanoCPUs: 4e9, MemoryBytes: 8 * GIB },
    Engine: {
      Labels: {},
      Plugins: [
        ...parsePlugins("Log", "awslogs, fluentd, gcplogs, gelf, journald, json-file, local, splunk, syslog"),
        ...parsePlugins("Volume", "local"),
      ],
    },
  },
};

export type Field =
  | "hostname"
  | "role"
  | "availability"
  | "labels"
  | "os"
  | "architecture"
  | "cpus"
  | "memory"
  | "address"
  | "engineLabels"
  | "logDrivers"
  | "volumeDrivers";
export type Entry = Record<Field, string> & { original: Inspected };

function inUnits(amount: number | undefined, unit: number): string {
  return amount === undefined ? "" : String(Number((amount / unit).toFixed(2)));
}

function fromUnits(text: string, unit: number): number | undefined {
  return text === "" ? undefined : Math.round(Number(text) * unit);
}

function showPlugins(type: string, plugins: Plugin[] = []): string {
  return plugins.flatMap(({ Type, Name }) => (Type === type ? Name : [])).join(", ");
}

function parsePlugins(Type: string, text: string): Plugin[] {
  return (text.match(/[^\s,]+/g) ?? []).map((Name) => ({ Type, Name }));
}

function toEntry(original: Inspected): Entry {
  const { Spec, Description } = original;
  return {
    original,
    hostname: Description?.Hostname ?? "",
    role: original.ManagerStatus ? "manager" : (Spec?.Role ?? "worker"),
    availability: Spec?.Availability ?? "active",
    labels: showLabels(Spec?.Labels ?? {}),
    os: Description?.Platform?.OS ?? "",
    architecture: Description?.Platform?.Architecture ?? "",
    cpus: inUnits(Description?.Resources?.NanoCPUs, 1e9),
    memory: inUnits(Description?.Resources?.MemoryBytes, GIB),
    address: original.Status?.Addr ?? "",
    engineLabels: showLabels(Description?.Engine?.Labels ?? {}),
    logDrivers: showPlugins("Log", Description?.Engine?.Plugins),
    volumeDrivers: showPlugins("Volume", Description?.Engine?.Plugins),
  };
}

/** Whether the field, while it is empty, means "unknown" rather than "none". */
export function isUnknown(field: Field, { original: { Spec, Description } }: Entry): boolean {
  const plugins = Description?.Engine?.Plugins;
  const lists = {
    labels: Spec?.Labels,
    engineLabels: Description?.Engine,
    logDrivers: plugins,
    volumeDrivers: plugins,
  };
  return field !== "hostname" && !(lists as Partial<Record<Field, object>>)[field];
}

/** A comma ends a value only before a space or another `name=`. A value that holds such a comma is in quotes. */
const LABEL = /([^=,]+)(?:=\s*(?:"((?:""|[^"])*)"(?=\s*(?:,|$))|(.*?)(?=,\s|,$|,[^=,]+=|$)))?/g;

export function parseLabels(text: string): Record<string, string> {
  const pairs = [...text.matchAll(LABEL)].map(([, name = "", quoted, plain = ""]) => [
    name.trim(),
    quoted?.replaceAll('""', '"') ?? plain.trim(),
  ]);
  return Object.fromEntries(pairs.filter(([name]) => name));
}

export function showLabels(labels: Record<string, string>): string {
  const quoted = (value: string) => (/[,"]|^\s|\s$/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return Object.entries(labels)
    .map(([name, value]) => `${name}=${quoted(String(value))}`)
    .join(", ");
}

/** What was not edited stays as it was: unknown, unrounded, or with what a field cannot hold, such as a line break. */
function toInspected({ original, ...entry }: Entry): Inspected {
  const { Spec, Description, Status } = original;
  const shown = toEntry(original);
  const ifEdited = <Part>(fields: Field[], part: Part) =>
    fields.some((field) => entry[field] !== shown[field]) ? part : undefined;
  const otherPlugins = Description?.Engine?.Plugins?.filter(({ Type }) => Type !== "Log" && Type !== "Volume") ?? [];
  const plugins = [...parsePlugins("Log", entry.logDrivers), ...parsePlugins("Volume", entry.volumeDrivers)];
  const platform = { OS: entry.os || undefined, Architecture: entry.architecture || undefined };
  return {
    ...original,
    Spec: {
      ...Spec,
      Availability: entry.availability,
      ...ifEdited(["labels"], { Labels: parseLabels(entry.labels) }),
    },
    Description: {
      ...Description,
      Hostname: entry.hostname,
      ...ifEdited(["os", "architecture"], { Platform: entry.os || entry.architecture ? platform : undefined }),
      Resources: {
        ...Description?.Resources,
        ...ifEdited(["cpus"], { NanoCPUs: fromUnits(entry.cpus, 1e9) }),
        ...ifEdited(["memory"], { MemoryBytes: fromUnits(entry.memory, GIB) }),
      },
      ...ifEdited(["engineLabels", "logDrivers", "volumeDrivers"], {
        Engine: {
          ...Description?.Engine,
          ...ifEdited(["engineLabels"], { Labels: parseLabels(entry.engineLabels) }),
          ...ifEdited(["logDrivers", "volumeDrivers"], { Plugins: [...plugins, ...otherPlugins] }),
        },
      }),
    },
    Status: { State: "ready", ...Status, ...ifEdited(["address"], { Addr: entry.address || undefined }) },
  };
}

function withRole(node: Inspected, Role: string): Inspected {
  const ManagerStatus = Role === "manager" ? (node.ManagerStatus ?? { Reachability: "reachable" }) : undefined;
  return { ...node, Spec: { ...node.Spec, Role }, ManagerStatus };
}

/** The entries and one more, whose name no other has. */
export function withNewEntry(entries: Entry[]): Entry[] {
  let number = entries.length + 1;
  while (entries.some(({ hostname }) => hostname === `node${number}`)) number++;
  const role = entries.some((entry) => entry.role === "manager") ? "worker" : "manager";
  return [...entries, { ...toEntry(withRole(NEW_NODE, role)), hostname: `node${number}` }];
}

/** A node with no ID goes by its hostname, so a second of that name would be taken for the first. */
export function isRepeated(entry: Entry, entries: Entry[]): boolean {
  const identity = ({ original, hostname }: Entry) => original.ID || hostname;
  return entries.find((other) => identity(other) === identity(entry)) !== entry;
}

/** `null` if the text is another form of nodes, or none. */
export function readEntries(text: string): Entry[] | null {
  try {
    const nodes: Inspected[] = JSON.parse(text);
    return nodes.length > 0 && nodes.every((node) => node.Spec) ? nodes.map(toEntry) : null;
  } catch {
    return null;
  }
}

export function writeEntries(entries: Entry[]): string {
  const written = (entry: Entry) =>
    entry.role === toEntry(entry.original).role ? toInspected(entry) : withRole(toInspected(entry), entry.role);
  return JSON.stringify(entries.map(written), null, 2);
}
