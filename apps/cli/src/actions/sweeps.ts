import type { CompactorClient, Sweep } from "@compactor/client";
import { parseSweepInput, type SweepInput, sweepOptions } from "@compactor/contract";
import { type Flags, type OutputFlags, optionsFrom } from "../commands/flags.ts";
import { EXIT } from "../exit.ts";
import { compactionOptionsFrom } from "../remote/compaction-input.ts";
import { followOrCancel } from "../remote/follow-or-cancel.ts";
import { followSweep, showSweep, wentWell } from "../remote/show-sweep.ts";

/** The options that were given for the sweep itself, as opposed to each of its runs. */
export const sweepOptionsFrom = (flags: Flags): Flags => optionsFrom(flags, Object.keys(sweepOptions));

/** Checked by the API's own parser, before anything is started. */
export function sweepOfAllProjects(flags: Flags): SweepInput {
  return parseSweepInput({ ...sweepOptionsFrom(flags), projects: "all", input: compactionOptionsFrom(flags) });
}

/** Starts a sweep, follows it and shows it. Ctrl-C cancels it, but only once its id is known. */
export async function carryOutSweep(
  client: CompactorClient,
  flags: OutputFlags & { wait: boolean },
  interrupted: AbortSignal,
  start: () => Promise<Sweep>,
): Promise<void> {
  interrupted.throwIfAborted();
  const started = await start();
  if (!flags.wait) return showSweep(client, started, flags);
  const sweep = await followOrCancel("sweep", started, interrupted, {
    follow: (sweep, signal) => followSweep(client, sweep, signal),
    cancel: (id) => client.cancelSweep(id),
  });
  if (!wentWell(sweep)) process.exitCode = interrupted.reason?.exitCode ?? EXIT.failed;
  await showSweep(client, sweep, flags);
}
