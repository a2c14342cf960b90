import { setImmediate } from "node:timers/promises";

const BETWEEN_PAUSES_MS = 200;

/** Lets a long loop give the heartbeat its turn. It goes by time, as one step costs more the longer its facts are. */
export class Pace {
  private resumed = performance.now();

  get needsPause(): boolean {
    return performance.now() - this.resumed > BETWEEN_PAUSES_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.resumed = performance.now();
  }
}
