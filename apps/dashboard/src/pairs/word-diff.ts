import { diffArrays } from "diff";

export interface Span {
  text: string;
  differs: boolean;
}

/** Past this many differing words the search would stall the page, and marks would tell nothing. */
const MOST_EDITS = 400;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Spaces are left out, as matching them would break up the marks. The segmenter is quadratic, so it gets pieces. */
function wordsOf(text: string): { segment: string; index: number }[] {
  return [...text.matchAll(/\S{1,500}/gu)].flatMap((piece) =>
    [...segmenter.segment(piece[0])].map(({ segment, index }) => ({ segment, index: piece.index + index })),
  );
}

/** Cuts `text` into spans, of which those that `other` lacks differ. Joined, they are `text` exactly. */
export function compareWords(text: string, other: string): Span[] {
  if (text === other) return [{ text, differs: false }];
  // Both sides of a pair must see the same alignment.
  const isFirst = text < other;
  const own = wordsOf(text);
  const others = wordsOf(other);
  const parts = diffArrays(isFirst ? own : others, isFirst ? others : own, {
    comparator: (a, b) => a.segment === b.segment,
    maxEditLength: MOST_EDITS,
  });
  if (!parts) return [{ text, differs: true }];

  const spans: Span[] = [];
  let position = 0;
  for (const { value } of parts.filter(({ added, removed }) => (isFirst ? removed : added))) {
    const first = value[0];
    const last = value.at(-1);
    if (!first || !last) continue;
    spans.push({ text: text.slice(position, first.index), differs: false });
    position = last.index + last.segment.length;
    spans.push({ text: text.slice(first.index, position), differs: true });
  }
  return [...spans, { text: text.slice(position), differs: false }].filter((span) => span.text !== "");
}
