// The colour and the sign of each of the engine's judgements. No colour carries a meaning alone.

import type { Fate, Outcome, Ruling, Severity, Verdict } from "whynode-report";

export type Tone = "good" | "change" | "warn" | "bad" | "plain";

export const OUTCOMES: Record<Outcome, [Tone, string]> = {
  stays: ["plain", ""],
  starts: ["good", "▶"],
  moves: ["change", "➜"],
  restarts: ["warn", "↻"],
  promoted: ["change", "▲"],
  demoted: ["warn", "▼"],
  stops: ["bad", "■"],
  stopped: ["bad", "■"],
  disabled: ["plain", "□"],
  unmanaged: ["warn", "◇"],
  blocked: ["bad", "⊘"],
  degraded: ["warn", "◐"],
  "leaves-data": ["bad", "⇥"],
  "runs-twice": ["bad", "⧉"],
  refused: ["bad", "✕"],
  unknown: ["warn", "?"],
};

export const SEVERITIES: Record<Severity, Tone> = { error: "bad", warning: "warn", notice: "plain" };

export interface Look {
  tone: Tone;
  sign: string;
  label: string;
}

export const VERDICTS: Record<Verdict, Look> = {
  blank: { tone: "plain", sign: "", label: "" },
  chosen: { tone: "good", sign: "●", label: "chosen" },
  promoted: { tone: "good", sign: "★", label: "promoted" },
  eligible: { tone: "plain", sign: "", label: "eligible" },
  outscored: { tone: "plain", sign: "", label: "outscored" },
  "lost-tie": { tone: "plain", sign: "", label: "lost a tie" },
  banned: { tone: "bad", sign: "✕", label: "banned" },
  unavailable: { tone: "plain", sign: "", label: "unavailable" },
  "no-capacity": { tone: "warn", sign: "◼", label: "no capacity" },
  blocked: { tone: "bad", sign: "⊘", label: "blocked" },
  unknown: { tone: "warn", sign: "?", label: "unknown" },
};

/** Worst first. */
export const FATES: Record<Fate, [Tone, string]> = {
  "runs-twice": ["bad", "⧉"],
  lost: ["bad", "✕"],
  "leaves-data": ["bad", "⇥"],
  unknown: ["warn", "?"],
  degraded: ["warn", "◐"],
  restarts: ["warn", "↻"],
  moves: ["change", "➜"],
  stays: ["plain", ""],
};

export const RULINGS: Record<Ruling | "refused", [Tone, string]> = {
  holds: ["good", "✓"],
  undecided: ["warn", "?"],
  broken: ["bad", "✕"],
  refused: ["bad", "!"],
};
