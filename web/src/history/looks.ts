// The colour and the sign of what happens in a story.

import type { HappeningKind, LaneCondition } from "whynode-report";
import type { Tone } from "../ui/looks";

export const HAPPENINGS: Record<HappeningKind, [Tone, string]> = {
  beginning: ["plain", "●"],
  failure: ["bad", "✕"],
  cleanup: ["plain", "↺"],
  command: ["change", "✎"],
  circumstance: ["plain", "◆"],
  "node-lost": ["bad", "✕"],
  "node-left": ["plain", "□"],
  "node-joined": ["good", "▶"],
  split: ["bad", "✂"],
  quorum: ["warn", "◐"],
  "new-dc": ["plain", "◆"],
  fencing: ["bad", "↯"],
  "fencing-failed": ["bad", "⊘"],
  start: ["good", "▶"],
  stop: ["warn", "■"],
  move: ["change", "➜"],
  restart: ["warn", "↻"],
  promotion: ["change", "▲"],
  demotion: ["warn", "▼"],
  undone: ["warn", "?"],
};

/** Worst last. */
export const CONDITIONS: Record<LaneCondition, Tone> = {
  up: "good",
  off: "plain",
  resting: "warn",
  down: "bad",
  fenced: "bad",
};
