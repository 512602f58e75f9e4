// The Graph tab: the colocations and orderings around the chosen resource.

import { useMemo } from "preact/hooks";
import type { Edge, EdgeKind, Graph } from "whynode-report";
import { useAnswer } from "../state/answer";
import { choose, selection, showSource } from "../state/view";
import { Answered } from "../ui/findings";
import { OUTCOMES } from "../ui/looks";
import { Empty, plural, Sign } from "../ui/text";
import { BOX_HEIGHT, layOut } from "./graphLayout";

const WORDS: Record<EdgeKind, string> = { with: "with", apart: "apart", after: "order", group: "group" };

/** What the resource at an arrow's head does. */
const VERBS: Record<EdgeKind, string> = { with: "follows", apart: "avoids", after: "waits", group: "follows" };

function labelOf({ kind, label }: Edge): string {
  return kind === "group" || !label ? WORDS[kind] : `${WORDS[kind]}: ${label}`;
}

export function GraphPanel() {
  const row = selection.value?.row;
  const found = useAnswer("table", row ? [{ find: row, unfold: true }] : null).value?.rows[0];
  const subject = found?.subject ?? null;
  const answer = useAnswer("graph", [subject]);
  return (
    <div class="table-panel">
      <div class="toolbar">
        <p>{subject ? `The colocations and orderings around ${subject}.` : "All colocations and orderings."}</p>
        {subject && (
          <button type="button" class="small" onClick={() => choose(null)}>
            Show all
          </button>
        )}
      </div>
      <Answered answer={answer}>
        {(graph) =>
          graph.edges.length > 0 ? (
            <Drawing graph={graph} subject={subject} />
          ) : (
            <Empty title={subject ? `Nothing ties ${subject} to another resource` : "No resource is tied to another"} />
          )
        }
      </Answered>
    </div>
  );
}

function Drawing({ graph, subject }: { graph: Graph; subject: string | null }) {
  const { boxes, links, width, height } = useMemo(() => layOut(graph, labelOf), [graph]);
  const px = (length: number) => `${length}px`;
  return (
    <>
      <div class="graph">
        <div style={{ width: px(width), height: px(height) }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="6"
              markerHeight="6"
              orient="auto-start-reverse"
            >
              <path d="M0,0L8,4L0,8z" />
            </marker>
            {links.map(({ edges, path, reversed }) => (
              <path
                key={path}
                d={path}
                class={edges.some((edge) => edge.mandatory) ? "edge" : "edge optional"}
                {...{ [reversed ? "marker-start" : "marker-end"]: "url(#arrow)" }}
              />
            ))}
          </svg>
          {boxes.map(({ vertex: { name, outcome, status }, x, y, width }) => (
            <button
              key={name}
              type="button"
              class={`vertex ${OUTCOMES[outcome][0]}`}
              style={{ left: px(x), top: px(y), width: px(width), height: px(BOX_HEIGHT) }}
              aria-pressed={name === subject}
              title={`${name}: ${status}`}
              onClick={() => choose(name)}
            >
              <strong>{name}</strong>
              <small>
                <Sign>{OUTCOMES[outcome][1]}</Sign>
                {status}
              </small>
            </button>
          ))}
          {links.map(({ edges, path, label }) => (
            <div key={path} class="edge-labels" style={{ left: px(label.x), top: px(label.y) }}>
              {edges.map((edge, index) => (
                <button
                  key={index}
                  type="button"
                  class={edge.kind}
                  title={edge.id}
                  onClick={() => edge.place && showSource(edge.place)}
                >
                  {labelOf(edge)}
                  <span class="unseen">
                    , from {edge.to} to {edge.from}, which {VERBS[edge.kind]}
                  </span>
                </button>
              ))}
            </div>
          ))}
        </div>
      </div>
      <div class="legend">
        <span>An arrow leads to the resource that follows, avoids or waits. Dashed: only a preference.</span>
        {graph.omitted > 0 && <span>{plural(graph.omitted, "more connected resource")} not shown.</span>}
      </div>
    </>
  );
}
