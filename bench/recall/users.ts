import type { EdgeVerdict, ShownEdge } from "@compactor/judge";
import { seededRandom } from "../vectors.ts";
import { CHANGING, EVENTS, LASTING } from "./sentences.ts";

export interface Memory {
  text: string;
  created_at: string;
  /** Equal for the memories of one user that give the same answer, as "Lives in Turin" and "Moved to Turin" do. */
  fact: string;
  kind: "true" | "event" | "outdated";
}

export interface User {
  name: string;
  memories: Memory[];
  questions: string[];
}

/** What a sentence says, whoever said it. */
interface Meaning {
  topic: string;
  value?: string;
  kind: "changing" | "news" | "lasting" | "event";
}

const fill = (template: string, value: string): string => template.replace("$", value);

const meanings = new Map<string, Meaning>(
  EVENTS.map(({ question, says }) => [says, { topic: question, kind: "event" }]),
);
for (const [kind, topics] of [
  ["changing", CHANGING],
  ["lasting", LASTING],
] as const) {
  for (const { question: topic, values, says, ...more } of topics) {
    for (const value of values) {
      for (const template of says) meanings.set(fill(template, value), { topic, value, kind });
      if ("news" in more) meanings.set(fill(more.news, value), { topic, value, kind: "news" });
    }
  }
}

/** The verdict that the labels give. It says nothing of what Claude would answer. */
export function judgeByLabels(keep: ShownEdge, drop: ShownEdge): EdgeVerdict {
  const newer = meanings.get(keep.fact);
  const older = meanings.get(drop.fact);
  if (!newer || newer.topic !== older?.topic) return "distinct";
  if (newer.kind === "event") return keep.recorded_at === drop.recorded_at ? "duplicate" : "distinct";
  if (newer.value === older.value) return newer.kind === older.kind ? "duplicate" : "distinct";
  return older.kind === "changing" && drop.t_invalid === null ? "replaces" : "distinct";
}

const FIRST_DAY = Date.UTC(2024, 0, 1, 9);
const DAY_MS = 86_400_000;

/** Each user has things that change, some of them back; values that add up; and events. Most are said more than once. */
export function userOf(number: number): User {
  const random = seededRandom(number);
  const upTo = (most: number): number => 1 + Math.floor(random() * most);
  const some = <Item>(items: Item[], count: number): Item[] =>
    items
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, count)
      .map(({ item }) => item);
  const said = (says: string[], value: string, times: number): string[] =>
    Array.from({ length: times }, () => fill(says[upTo(says.length) - 1], value));

  const threads: { question: string; entries: Omit<Memory, "created_at">[] }[] = [];
  for (const { question, values, says, news } of some(CHANGING, 4)) {
    const [first, second, third] = some(values, 3);
    const history = some(
      [[first], [first, second], [first, second], [first, second, first], [first, second, third]],
      1,
    )[0];
    const now = history.at(-1);
    const entries = history.flatMap((value, period): Omit<Memory, "created_at">[] => {
      const fact = `${question} ${value}`;
      const kind = value === now ? "true" : "outdated";
      const isNews = period > 0 && period === history.length - 1 && random() < 0.5;
      if (isNews) return [{ text: fill(news, value), fact, kind }];
      return said(says, value, upTo(3)).map((text) => ({ text, fact, kind }));
    });
    threads.push({ question, entries });
  }
  for (const { question, values, says } of some(LASTING, 3)) {
    const entries = some(values, upTo(2)).flatMap((value) =>
      said(says, value, upTo(3)).map((text) => ({ text, fact: `${question} ${value}`, kind: "true" as const })),
    );
    threads.push({ question, entries });
  }
  for (const { question, says } of some(EVENTS, 1)) {
    const entries = Array.from({ length: 1 + upTo(2) }, (_, time) => ({
      text: says,
      fact: `${says} ${time}`,
      kind: "event" as const,
    }));
    threads.push({ question, entries });
  }

  // The threads interleave, and each keeps its order.
  const turns = threads.flatMap(({ entries }) => entries.map(() => entries));
  let day = 0;
  const memories = some(turns, turns.length).map((entries) => {
    day += upTo(14);
    return { ...entries.shift(), created_at: new Date(FIRST_DAY + day * DAY_MS).toISOString() } as Memory;
  });
  return { name: `user-${number}`, memories, questions: threads.map(({ question }) => question) };
}
