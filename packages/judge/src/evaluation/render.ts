import { dollars } from "@compactor/runtime";
import type { NamedNode, RecordedStatement } from "../claude/index.ts";
import type { Evaluation, Score } from "./evaluate.ts";
import { isNode } from "./pairs.ts";
import type { Proportion } from "./proportion.ts";

const number = (value: number): string => value.toLocaleString("en-US");
const percent = (value: number): string => `${(value * 100).toFixed(1)}%`;

function share(part: Proportion | null, what: string, whyNone: string): string {
  if (!part) return `not measured: ${whyNone}`;
  const interval = `95% interval ${percent(part.low)} to ${percent(part.high)}`;
  return `${percent(part.value)} (${interval}): ${number(part.count)} of ${number(part.of)} ${what}`;
}

function describe(side: RecordedStatement | NamedNode): string {
  if (isNode(side)) return `${side.name} ${JSON.stringify(side.facts)}`;
  const { source, relation, target, fact, t_valid, t_invalid, created_at } = side;
  const nodes = source || relation || target ? `[${source} | ${relation} | ${target}]` : "";
  const dates = [
    t_valid && `from ${t_valid}`,
    t_invalid && `until ${t_invalid}`,
    created_at && `recorded ${created_at}`,
  ];
  return [fact, nodes, ...dates].filter(Boolean).join(" ");
}

function rates(title: string, score: Score | null, change: string): string[] {
  if (!score) return [];
  return [
    "",
    title,
    `Precision   ${share(score.precision, `${change}s were right`, `no pair would ${change}`)}`,
    `Recall      ${share(score.recall, `labelled ${change}s were found`, `no pair is labelled to ${change}`)}`,
  ];
}

function section(title: string, score: Score | null, roles = ["a, kept", "b, dropped"], change = "merge"): string[] {
  if (!score) return [];
  const [a, b] = roles.map((role) => role.padEnd(10));
  return [
    ...rates(title, score, change),
    `Wrong ${change}s: ${number(score.wrong_merges.length)}`,
    ...score.wrong_merges.flatMap(({ where, category, keep, drop, reason }) => [
      "",
      category ? `${where} (${category})` : where,
      `  ${a}  ${describe(keep)}`,
      `  ${b}  ${describe(drop)}`,
      `  reason      ${reason}`,
    ]),
  ];
}

export function renderEvaluation(result: Evaluation): string {
  const lines = [
    `Pairs       ${number(result.pairs)}`,
    `Unanswered  ${number(result.unanswered)}, counted as not merged`,
    `Requests    ${number(result.requests)}`,
    `Tokens      ${number(result.input_tokens)} in, ${number(result.output_tokens)} out`,
    `Cost        ${result.cost_usd === null ? "unknown: set LLM_PRICE" : dollars(result.cost_usd)}`,
    ...section("Duplicates: if a is kept, can b be dropped?", result),
    ...section("Reverse: does b say all that a says, and more?", result.reverse, ["a, dropped", "b, kept"]),
    ...section("Nodes: are a and b one thing?", result.nodes),
    ...section("Ends: do both opinions say that a replaced b?", result.ends, ["a, kept", "b, ended"], "end"),
    ...rates("The first opinion alone", result.first_opinion, "end"),
    ...rates("The second opinion alone", result.second_opinion, "end"),
  ];
  // A fact must not be able to move the cursor or forge a line of the report.
  return lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n");
}
