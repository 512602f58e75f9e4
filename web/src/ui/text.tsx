// Small pieces of text and layout, which know nothing of the cluster.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function Sign({ children }: { children: string }) {
  return children ? (
    <span class="sign" aria-hidden="true">
      {children}
    </span>
  ) : null;
}

/** A longer word may not fit on a line of a phone. */
const LONGEST_WHOLE_WORD = 36;

/** A browser would break a line after the hyphen in a name or a score. */
export function Words({ text }: { text: string }) {
  const parts: ComponentChildren[] = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(/\S+/g)) {
    if (!/[-–/]./.test(word)) continue;
    parts.push(
      text.slice(end, index),
      <span class={word.length > LONGEST_WHOLE_WORD ? "long-word" : "word"}>{word}</span>,
    );
    end = index + word.length;
  }
  return (
    <>
      {parts}
      {text.slice(end)}
    </>
  );
}

/** The engine puts commands and names in backticks. */
export function Prose({ text }: { text: string }) {
  return (
    <>
      {text.split(/`([^`]+)`/).map((part, index) => {
        const words = <Words key={index} text={part} />;
        return index % 2 ? <code key={index}>{words}</code> : words;
      })}
    </>
  );
}

/** The first items of a list that can be very long, and a button for more. */
export function useFirst<Item>(items: Item[], first: number): [Item[], ComponentChildren] {
  const [count, setCount] = useState(first);
  const left = items.length - count;
  const more = left > 0 && (
    <button type="button" class="link more" onClick={() => setCount(count + 200)}>
      {left} more
    </button>
  );
  return [items.slice(0, count), more];
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
