import { createHash } from "node:crypto";
import { withDefaults } from "../../test/support/edges.ts";

/** Each kind of edge has a mark in its id. Those of the live writer end in `f`. */
const KINDS = {
  stale: "0001",
  first: "0002",
  second: "0003",
  reworded: "0004",
  fullest: "0005",
  alike: "0006",
  alias: "0007",
  event: "0008",
  payment: "0009",
  paymentCopy: "000a",
  replaced: "000b",
  replacement: "000c",
  contested: "000f",
  rival: "001f",
  added: "002f",
};
export type Kind = keyof typeof KINDS;

/** Copies that the live writer may reword while a run is about to merge them. */
export const CONTESTED = 3;

/** A UUID, which any store takes. A project's name is eight hex digits. */
export const idOf = (project: string, kind: Kind, number: number) =>
  `${project}-${KINDS[kind]}-4000-8000-${String(number).padStart(12, "0")}`;

export const isOf = (kind: Kind) => (id: string) => id.includes(`-${KINDS[kind]}-4000-`);

export const isWriters = (row: string) => row.includes("f-4000-");

const hashOf = (text: string) => [...createHash("sha512").update(text).digest()];

export const vectorOf = (name: string) => hashOf(name).map((byte) => byte - 128);

function nameOf(seed: string) {
  const letters = hashOf(seed).map((byte) => String.fromCharCode(97 + (byte % 26)));
  return `Q${letters.slice(0, 11).join("")}`;
}

/** The project's name in a fact keeps it from using the verdicts of another. */
function edgeOf(project: string, kind: Kind, number: number, source: string, words: string, more = {}) {
  const id = idOf(project, kind, number);
  const fact = `${source} ${words}, says ${project}.`;
  return { id, source, target: nameOf(source.toLowerCase()), fact, ...more };
}

/** Every stage has work, and survivors inherit a start, sources and a vector along a chain. */
function edgesAbout(project: string, person: number) {
  const name = nameOf(`person ${person}`);
  const edge = (kind: Kind, words: string, more = {}, source = name) =>
    edgeOf(project, kind, person, source, words, {
      provenance: [`${idOf(project, kind, person)}/episode`],
      embedding: vectorOf(source),
      ...more,
    });
  return [
    edge("stale", "was an intern", { t_invalid: "2020-01-01T00:00:00Z" }),
    edge("first", "works there", { t_valid: "2021-01-01T00:00:00Z" }),
    edge("second", "works there", { t_valid: "2022-01-01T00:00:00Z" }),
    edge("reworded", "works there", { t_valid: "2023-01-01T00:00:00Z", embedding: null }),
    edge("fullest", "works there as an employee", { t_valid: "2024-01-01T00:00:00Z" }),
    edge("alike", "owns it", { relation: "OWNS" }),
    edge("alias", "visits it", { relation: "VISITS" }, name.toUpperCase()),
  ];
}

/** Three visits and two payments that share their words, and must all stay. The older payment has a true copy. */
function lookalikesIn(project: string) {
  const visit = (day: number) => {
    const time = `2024-03-0${day}T12:00:00Z`;
    const more = { relation: "VISITED", t_valid: time, created_at: time };
    return edgeOf(project, "event", day, nameOf("patient"), "visited the clinic today", more);
  };
  const payment = (kind: Kind, amount: number) => {
    const more = { relation: "PAID", attributes: { amount }, embedding: vectorOf("tenant") };
    return edgeOf(project, kind, amount, nameOf("tenant"), "paid the rent", more);
  };
  return [...[1, 3, 5].map(visit), payment("paymentCopy", 40), payment("payment", 40), payment("payment", 75)];
}

/** A home, and the move that replaced it. */
function moveOf(project: string, person: number) {
  const name = nameOf(`mover ${person}`);
  const edge = (kind: Kind, words: string, relation: string, time: string) =>
    edgeOf(project, kind, person, name, words, {
      relation,
      target: nameOf(words),
      t_valid: time,
      created_at: time,
      embedding: vectorOf(name),
    });
  return [
    edge("replaced", "lives in Berlin", "LIVES_IN", "2020-01-01T00:00:00Z"),
    edge("replacement", "moved to Lisbon", "MOVED_TO", "2023-01-01T00:00:00Z"),
  ];
}

export function memoryOf(project: string, people: number) {
  const contested = Array.from({ length: CONTESTED }, (_, n) =>
    (["contested", "rival"] as const).map((kind) => edgeOf(project, kind, n, nameOf(`guest ${n}`), "likes tea")),
  );
  const personal = Array.from({ length: people }, (_, n) => [...edgesAbout(project, n), ...moveOf(project, n)]);
  return withDefaults([...personal.flat(), ...lookalikesIn(project), ...contested.flat()]);
}

export const newEdge = (project: string, number: number) =>
  withDefaults([edgeOf(project, "added", number, nameOf(`newcomer ${number}`), "is new")])[0];

/** It would merge the two payments, so only the rule on other fields keeps them. */
export function judge(keep, drop) {
  const bothSay = (words: string) => keep.fact.includes(words) && drop.fact.includes(words);
  if (bothSay("works there") || bothSay("paid the rent")) return "duplicate";
  const isMove =
    drop.fact.includes("lives in Berlin") && keep.fact === drop.fact.replace("lives in Berlin", "moved to Lisbon");
  return isMove ? "replaces" : "distinct";
}

export const judgeNodes = (keep, drop) => (keep.name.toLowerCase() === drop.name.toLowerCase() ? "same" : "different");

/** The rows of edges that no job may change in any way. A merged copy's row names its survivor, but is not one of them. */
export const mustStay = (row: string) =>
  !isOf("paymentCopy")(row) && (["event", "payment", "replacement"] as const).some((kind) => isOf(kind)(row));

/** What is gone from a memory, told from the ids of its live edges alone. */
export function countRemoved(live: string[], people: number) {
  const gone = (kind: Kind, of = people) => of - live.filter(isOf(kind)).length;
  return {
    exact_deduped: gone("first") + gone("second") + gone("paymentCopy", 1) + gone("contested", CONTESTED),
    stale_gc: gone("stale"),
    semantic_merged: gone("reworded"),
  };
}
