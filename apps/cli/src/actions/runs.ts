import type { CompactorClient, Run } from "@compactor/client";
import { InvalidInput, nodeRunInputOf } from "@compactor/contract";
import type { OutputFlags } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { compactionInput } from "../remote/compaction-input.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { follow } from "../remote/follow.ts";
import { showRun } from "../remote/show-run.ts";
import { tell } from "../terminal/text.ts";

type RunFlags = RemoteFlags & OutputFlags & { wait: boolean };

/** Whoever presses Ctrl-C on a run that is removing edges wants it to stop, not to go on unseen. */
function followOrCancel(client: CompactorClient, run: Run, interrupted: AbortSignal): Promise<Run> {
  return follow(client, run, interrupted)
    .catch(async (error) => {
      if (!interrupted.aborted) throw error;
      tell(`Cancelling run ${run.id}. Press Ctrl-C again to leave without waiting for it.`);
      return follow(client, await client.cancel(run.id));
    })
    .catch((error) => {
      tell(`Lost sight of the run, which may still be under way. Look with: compactor status ${run.id}`);
      throw error;
    });
}

/** Starting is never interrupted: a run whose id we did not learn could not be cancelled. */
async function carryOut(
  flags: RunFlags,
  context: Context,
  start: (client: CompactorClient) => Promise<Run>,
): Promise<void> {
  const { interrupted } = context;
  const client = connect(flags, context);
  interrupted.throwIfAborted();
  const started = await start(client);
  const run = flags.wait ? await followOrCancel(client, started, interrupted) : started;
  if (flags.wait && run.status !== "succeeded") process.exitCode = interrupted.reason?.exitCode ?? EXIT.failed;
  await showRun(client, run, flags);
}

export function compact(flags: RunFlags & { project: string }, context: Context): Promise<void> {
  const input = compactionInput(flags.project, flags);
  return carryOut(flags, context, (client) => client.start(input));
}

export function mergeNodes(flags: RunFlags & { project: string }, context: Context): Promise<void> {
  const input = nodeRunInputOf(compactionInput(flags.project, flags));
  return carryOut(flags, context, (client) => client.startNodes(input));
}

export function apply(id: string, flags: RunFlags & { exclude?: string[] }, context: Context): Promise<void> {
  return carryOut(flags, context, (client) => client.startApply(id, { exclude_edge_ids: flags.exclude }));
}

export function undo(
  id: string,
  flags: RunFlags & { edge?: string[]; keepApart?: boolean; force?: boolean },
  context: Context,
): Promise<void> {
  if (flags.force && !flags.edge) throw new InvalidInput("--force", "needs --edge, which names the edge to bring back");
  const input = { edge_ids: flags.edge, keep_apart: flags.keepApart, force: flags.force };
  return carryOut(flags, context, (client) => client.startUndo(id, input));
}

export async function cancel(id: string, flags: RemoteFlags & OutputFlags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const run = await follow(client, await client.cancel(id), context.interrupted);
  if (run.status !== "canceled") tell("The run ended before it could be cancelled.");
  await showRun(client, run, flags);
}
