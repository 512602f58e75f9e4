// Between the node form's fields and what `docker node inspect` prints.

/** The part of a node that the form shows. Whatever else a node holds is kept. */
interface Inspected {
  ID?: string;
  Spec?: { Role?: string; Availability?: string; Labels?: Record<string, string> };
  Description?: {
    Hostname?: string;
    Platform?: { OS?: string; Architecture?: string };
    Resources?: { NanoCPUs?: number; MemoryBytes?: number };
  };
  Status?: { State?: string };
  ManagerStatus?: object;
}

const GIB = 2 ** 30;

export type Field = "hostname" | "role" | "availability" | "labels" | "os" | "architecture" | "cpus" | "memory";
export type Entry = Record<Field, string> & { original: Inspected };

function inUnits(amount: number | undefined, unit: number): string {
  return amount === undefined ? "" : String(Number((amount / unit).toFixed(2)));
}

/** An amount that was only rounded for showing stays as it was. */
function fromUnits(text: string, unit: number, before: number | undefined): number | undefined {
  if (text === inUnits(before, unit)) return before;
  return text === "" ? undefined : Math.round(Number(text) * unit);
}

function toEntry(original: Inspected): Entry {
  const { Spec, Description } = original;
  return {
    original,
    hostname: Description?.Hostname ?? "",
    role: Spec?.Role ?? "worker",
    availability: Spec?.Availability ?? "active",
    labels: showLabels(Spec?.Labels ?? {}),
    os: Description?.Platform?.OS ?? "",
    architecture: Description?.Platform?.Architecture ?? "",
    cpus: inUnits(Description?.Resources?.NanoCPUs, 1e9),
    memory: inUnits(Description?.Resources?.MemoryBytes, GIB),
  };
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

function toInspected({ original, ...entry }: Entry): Inspected {
  const { Spec, Description } = original;
  // A label may hold what a field cannot, such as a line break.
  const Labels = entry.labels === toEntry(original).labels ? (Spec?.Labels ?? {}) : parseLabels(entry.labels);
  return {
    ...original,
    Spec: { ...Spec, Role: entry.role, Availability: entry.availability, Labels },
    Description: {
      ...Description,
      Hostname: entry.hostname,
      Platform: { OS: entry.os || undefined, Architecture: entry.architecture || undefined },
      Resources: {
        ...Description?.Resources,
        NanoCPUs: fromUnits(entry.cpus, 1e9, Description?.Resources?.NanoCPUs),
        MemoryBytes: fromUnits(entry.memory, GIB, Description?.Resources?.MemoryBytes),
      },
    },
    Status: original.Status ?? { State: "ready" },
    ManagerStatus: entry.role === "manager" ? (original.ManagerStatus ?? { Reachability: "reachable" }) : undefined,
  };
}

/** The entries and one more, whose name no other has. */
export function withNewEntry(entries: Entry[]): Entry[] {
  let number = entries.length + 1;
  while (entries.some(({ hostname }) => hostname === `node${number}`)) number++;
  const machine = { os: "linux", architecture: "x86_64", cpus: "4", memory: "8" };
  const role = entries.some((entry) => entry.role === "manager") ? "worker" : "manager";
  return [...entries, { ...toEntry({}), ...machine, hostname: `node${number}`, role }];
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
  return JSON.stringify(entries.map(toInspected), null, 2);
}
