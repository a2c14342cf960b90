// Runs and sweeps are started, followed, cancelled and shown alike.
import type { CompactorClient, Run, Sweep } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import { EXIT } from "../exit.ts";
import { tell } from "../terminal/text.ts";
import { follow } from "./follow.ts";
import { showRun } from "./show-run.ts";
import { followSweep, showSweep } from "./show-sweep.ts";

export interface Kind<Work> {
  noun: string;
  follow(client: CompactorClient, work: Work, signal?: AbortSignal): Promise<Work>;
  cancel(client: CompactorClient, id: string): Promise<Work>;
  show(client: CompactorClient, work: Work, flags: OutputFlags): Promise<void>;
  wentWell(work: Work): boolean;
}

export const RUN: Kind<Run> = {
  noun: "run",
  follow,
  cancel: (client, id) => client.cancel(id),
  show: showRun,
  wentWell: ({ status }) => status === "succeeded",
};

export const SWEEP: Kind<Sweep> = {
  noun: "sweep",
  follow: followSweep,
  cancel: (client, id) => client.cancelSweep(id),
  show: showSweep,
  wentWell: ({ status, outcomes }) => status === "succeeded" && outcomes.failed === 0,
};

/** Starts it, follows it and shows it. Starting is never interrupted: without its id, it could not be cancelled. */
export async function carryOut<Work extends Run | Sweep>(
  kind: Kind<Work>,
  client: CompactorClient,
  flags: OutputFlags & { wait: boolean },
  interrupted: AbortSignal,
  start: () => Promise<Work>,
): Promise<void> {
  interrupted.throwIfAborted();
  const started = await start();
  if (!flags.wait) return kind.show(client, started, flags);
  const ended = await kind
    .follow(client, started, interrupted)
    // Whoever presses Ctrl-C while edges are being removed wants that to stop, not to go on unseen.
    .catch(async (error) => {
      if (!interrupted.aborted) throw error;
      tell(`Cancelling ${kind.noun} ${started.id}. Press Ctrl-C again to leave without waiting for it.`);
      return kind.follow(client, await kind.cancel(client, started.id));
    })
    .catch((error) => {
      tell(`Lost sight of the ${kind.noun}, which may still be under way. Look with: compactor status ${started.id}`);
      throw error;
    });
  if (!kind.wentWell(ended)) process.exitCode = interrupted.reason?.exitCode ?? EXIT.failed;
  await kind.show(client, ended, flags);
}
