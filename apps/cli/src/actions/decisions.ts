import type { Decision, ListedDecision } from "@compactor/client";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { describe, describeKeptPair } from "../terminal/examples.ts";
import { describeWarnings } from "../terminal/summary.ts";
import { count, minute, print, printJson } from "../terminal/text.ts";

type Flags = RemoteFlags & { project: string; json?: boolean };

const SIGNS: Record<Decision["verdict"], [drop: string, keep: string]> = {
  duplicate: ["-", "+"],
  distinct: ["=", "="],
  same: ["-", "+"],
  different: ["=", "="],
  supersedes: ["~", "+"],
};

export async function reviews(flags: Flags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const pairs = await client.reviews(flags.project, { limit: 1000 }).all();
  if (flags.json) return printJson({ reviews: pairs });
  for (const pair of pairs) print(...describeKeptPair(pair), "");
  print(`${count(pairs.length, "pair")} to review.`);
}

/** A decision that comes with a warning is stored only once someone has had the chance to read that. */
export async function decide(
  keep_id: string,
  verdict: Decision["verdict"],
  drop_id: string,
  flags: Flags & { yes?: boolean },
  context: Context,
): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const isOnNodes = verdict === "same" || verdict === "different";
  const input = { keep_id, drop_id, verdict, ...(isOnNodes && { subject: "nodes" as const }) };
  const preview = await client.decide(flags.project, input, { dry_run: true });
  const isHeld = preview.warnings.length > 0 && !flags.yes;
  const decision = isHeld ? preview : await client.decide(flags.project, input);
  if (isHeld) process.exitCode = EXIT.failed;
  if (flags.json) return printJson(decision);
  const end = decision.ends_at ? ` It ends [${drop_id}] at ${minute(decision.ends_at)} UTC.` : "";
  print(
    ...describeWarnings(decision.warnings),
    isHeld
      ? "Nothing was stored. To decide so anyway, add --yes."
      : `Decision ${decision.id} holds from the next run on.${end}`,
  );
}

function describeDecision(decision: ListedDecision): string[] {
  const { id, verdict, decided_at, decided_by, drop_id, drop, keep_id, keep } = decision;
  const [dropSign, keepSign] = SIGNS[verdict] ?? SIGNS.distinct;
  return [
    `${id}  ${verdict}, ${minute(decided_at)} UTC${decided_by === null ? "" : `, by ${decided_by}`}`,
    `  ${dropSign} ${describe(drop_id, decision.node ?? drop)}`,
    `  ${keepSign} ${describe(keep_id, decision.surviving_node ?? keep)}`,
  ];
}

export async function decisions(flags: Flags & { withdraw?: string }, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  if (flags.withdraw !== undefined) {
    await client.withdrawDecision(flags.project, flags.withdraw);
    if (flags.json) return printJson({ withdrawn: flags.withdraw });
    return print("The decision is withdrawn. What a run has made of it stays, until that is undone.");
  }
  const made = await client.decisions(flags.project, { limit: 1000 }).all();
  if (flags.json) return printJson({ decisions: made });
  for (const decision of made) print(...describeDecision(decision));
  if (made.length === 0) print("There are no decisions in this project.");
}
