import type { CompactorClient, ListedProject, Run, Sweep } from "@compactor/client";
import { InvalidInput } from "@compactor/contract";
import type { OutputFlags } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { type Kind, RUN, SWEEP } from "../remote/operations.ts";
import { findSweep } from "../remote/show-sweep.ts";
import { changesIn } from "../terminal/summary.ts";
import { describeOutcomes } from "../terminal/sweep-summary.ts";
import { minute, number, print, printJson, table } from "../terminal/text.ts";

type StatusFlags = RemoteFlags & OutputFlags & { project?: string; wait?: boolean };

const LATEST_RUNS = 10;
const LATEST_SWEEPS = 3;

const projectRow = ({ project, counts }: ListedProject): string[] => [
  project,
  ...(counts
    ? [counts.live, counts.soft_deleted, counts.stale, counts.without_embedding].map(number)
    : ["many; --project counts them"]),
];

const runRow = (run: Run): string[] => [
  run.id,
  minute(run.created_at),
  run.parent_id === null && run.input.dry_run ? `dry run${run.kind === "nodes" ? ", nodes" : ""}` : run.kind,
  run.status,
  run.result ? number(changesIn(run)) : "",
  run.input.project,
];

const sweepRow = (sweep: Sweep): string[] => [
  sweep.id,
  minute(sweep.created_at),
  sweep.input.dry_run ? `dry run${sweep.kind === "nodes" ? ", nodes" : ""}` : sweep.kind,
  sweep.status,
  number(changesIn(sweep)),
  describeOutcomes(sweep),
];

async function overview(client: CompactorClient, { project, json }: StatusFlags): Promise<void> {
  const projects = project === undefined ? await client.projects().all() : [await client.project(project)];
  const { items: runs } = await client.runs({ project, limit: LATEST_RUNS }).page();
  const sweeps = project === undefined ? (await client.sweeps({ limit: LATEST_SWEEPS }).page()).items : [];
  if (json) return printJson({ projects, sweeps, runs });
  if (projects.length === 0) print("There are no edges yet. Load some with: compactor import FILE");
  else print(...table([["PROJECT", "LIVE", "SOFT-DELETED", "STALE", "NO EMBEDDING"], ...projects.map(projectRow)]));
  const header = ["STARTED (UTC)", "KIND", "STATUS", "CHANGES"];
  if (sweeps.length > 0) print("", ...table([["SWEEP", ...header, "PROJECTS"], ...sweeps.map(sweepRow)]));
  if (runs.length > 0) print("", ...table([["RUN", ...header, "PROJECT"], ...runs.map(runRow)]));
}

export async function status(id: string | undefined, flags: StatusFlags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  if (id === undefined && flags.wait) throw new InvalidInput("--wait", "needs the id of a run or a sweep");
  if (id === undefined) return overview(client, flags);
  async function show<Work>(kind: Kind<Work>, found: Work): Promise<void> {
    const seen = flags.wait ? await kind.follow(client, found, context.interrupted) : found;
    if (flags.wait && !kind.wentWell(seen)) process.exitCode = EXIT.failed;
    await kind.show(client, seen, flags);
  }
  const sweep = await findSweep(client, id);
  return sweep ? show(SWEEP, sweep) : show(RUN, await client.run(id));
}
