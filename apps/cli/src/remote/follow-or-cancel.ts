import { tell } from "../terminal/text.ts";

/** Waits for a run or a sweep. The first Ctrl-C cancels it, and then waits for it to end. */
export function followOrCancel<Work extends { id: string }>(
  kind: "run" | "sweep",
  started: Work,
  interrupted: AbortSignal,
  calls: { follow(work: Work, signal?: AbortSignal): Promise<Work>; cancel(id: string): Promise<Work> },
): Promise<Work> {
  return calls
    .follow(started, interrupted)
    .catch(async (error) => {
      if (!interrupted.aborted) throw error;
      tell(`Cancelling ${kind} ${started.id}. Press Ctrl-C again to leave without waiting for it.`);
      return calls.follow(await calls.cancel(started.id));
    })
    .catch((error) => {
      tell(`Lost sight of the ${kind}, which may still be under way. Look with: compactor status ${started.id}`);
      throw error;
    });
}
