// Why something is where it is: one sentence, the evidence, and the contest between two nodes.

import type { Contest, Evidence, Explanation } from "whynode-report";
import { NameLink, SourceLink, TryWithout } from "../ui/links";
import { Prose, Words } from "../ui/text";

export function ExplanationView({ explanation, about }: { explanation: Explanation; about: string }) {
  const { headline, evidence, contest } = explanation;
  return (
    <>
      <p class="answer">
        <Prose text={headline} />
      </p>
      <Facts facts={evidence} about={about} />
      {contest && <ContestTable {...contest} />}
    </>
  );
}

export function Facts({ facts, about }: { facts: Evidence[]; about: string }) {
  if (facts.length === 0) return null;
  return (
    <ul class="facts">
      {facts.map(({ text, place, subject, node, undo, because, detail }, index) => (
        <li key={index}>
          <Prose text={text} /> <SourceLink place={place} />{" "}
          {subject && subject !== about && <NameLink name={subject} node={node} label={`see ${subject}`} />}{" "}
          <TryWithout undo={undo} />
          <Facts facts={because} about={subject ?? about} />
          {detail.length > 0 && (
            <details>
              <summary>Detail</summary>
              <Facts facts={detail} about={subject ?? about} />
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}

function ContestTable({ winner, loser, terms, margin }: Contest) {
  return (
    <table class="list contest">
      <thead>
        <tr>
          <th>
            <Words text={margin} />
          </th>
          <th>{winner}</th>
          <th>{loser}</th>
        </tr>
      </thead>
      <tbody>
        {terms.map((term, index) => (
          <tr key={index}>
            <td>
              <Prose text={term.text} /> <SourceLink place={term.place} />
            </td>
            <td>{term.winner}</td>
            <td>{term.loser}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
