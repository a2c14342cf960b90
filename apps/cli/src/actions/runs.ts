import type { CompactorClient, Run, Sweep } from "@compactor/client";
import { InvalidInput, nodeRunInputOf } from "@compactor/contract";
import { type Flags, type OutputFlags, optionsFrom } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { compactionInput, sweepOfAllProjects, sweepOptionsFrom } from "../remote/compaction-input.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { carryOut, type Kind, RUN, SWEEP } from "../remote/operations.ts";
import { findSweep } from "../remote/show-sweep.ts";
import { tell } from "../terminal/text.ts";

type RunFlags = RemoteFlags & OutputFlags & { wait: boolean };

function carryOutRun(
  flags: RunFlags,
  context: Context,
  start: (client: CompactorClient) => Promise<Run>,
): Promise<void> {
  const client = connect(flags, context);
  return carryOut(RUN, client, flags, context.interrupted, () => start(client));
}

type StartFlags = RunFlags & { project: string; allProjects?: boolean };

function refuseFlags(flags: Flags, problem: string): void {
  const [name] = Object.keys(flags);
  if (name !== undefined) throw new InvalidInput(`--${name.replaceAll("_", "-")}`, problem);
}

function sweepAll(flags: StartFlags, context: Context, nodes_only?: true): Promise<void> {
  const sweep = { ...sweepOfAllProjects(flags), nodes_only };
  const client = connect(flags, context);
  return carryOut(SWEEP, client, flags, context.interrupted, () => client.startSweep(sweep));
}

/** Applies or undoes a sweep. False if the id is no sweep's. */
async function followUpSweep(
  kind: "apply" | "undo",
  id: string,
  flags: RunFlags & { project?: string[] },
  context: Context,
): Promise<boolean> {
  const client = connect(flags, context);
  if (!(await findSweep(connect(flags, context, context.interrupted), id))) {
    refuseFlags(optionsFrom(flags, ["project"]), "needs the id of a sweep");
    return false;
  }
  const ofOneRun = optionsFrom(flags, ["exclude", "expected_changes", "edge", "keep_apart", "force"]);
  refuseFlags(ofOneRun, "needs the id of a run, and this is a sweep's");
  const start = kind === "apply" ? client.startSweepApply : client.startSweepUndo;
  await carryOut(SWEEP, client, flags, context.interrupted, () => start.call(client, id, { projects: flags.project }));
  return true;
}

export function compact(flags: StartFlags, context: Context): Promise<void> {
  if (flags.allProjects) return sweepAll(flags, context);
  refuseFlags(sweepOptionsFrom(flags), "needs --all-projects");
  const input = compactionInput(flags.project, flags);
  return carryOutRun(flags, context, (client) => client.start(input));
}

export function mergeNodes(flags: StartFlags, context: Context): Promise<void> {
  if (flags.allProjects) return sweepAll(flags, context, true);
  refuseFlags(sweepOptionsFrom(flags), "needs --all-projects");
  const input = nodeRunInputOf(compactionInput(flags.project, flags));
  return carryOutRun(flags, context, (client) => client.startNodes(input));
}

export async function apply(
  id: string,
  flags: RunFlags & { exclude?: string[]; expectedChanges?: number },
  context: Context,
): Promise<void> {
  if (await followUpSweep("apply", id, flags, context)) return;
  const input = { exclude_edge_ids: flags.exclude, expected_changes: flags.expectedChanges };
  return carryOutRun(flags, context, (client) => client.startApply(id, input));
}

export async function undo(
  id: string,
  flags: RunFlags & { edge?: string[]; keepApart?: boolean; force?: boolean },
  context: Context,
): Promise<void> {
  if (await followUpSweep("undo", id, flags, context)) return;
  if (flags.force && !flags.edge) throw new InvalidInput("--force", "needs --edge, which names the edge to bring back");
  const input = { edge_ids: flags.edge, keep_apart: flags.keepApart, force: flags.force };
  return carryOutRun(flags, context, (client) => client.startUndo(id, input));
}

export async function cancel(id: string, flags: RemoteFlags & OutputFlags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  async function stop<Work extends Run | Sweep>(kind: Kind<Work>): Promise<void> {
    const ended = await kind.follow(client, await kind.cancel(client, id), context.interrupted);
    if (ended.status !== "canceled") tell(`The ${kind.noun} ended before it could be cancelled.`);
    await kind.show(client, ended, flags);
  }
  return (await findSweep(client, id)) ? stop(SWEEP) : stop(RUN);
}
