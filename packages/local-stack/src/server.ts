import { once } from "node:events";
import { mkdir } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "@compactor/runtime";
import pRetry, { AbortError } from "p-retry";
import { type Command, spawnTethered } from "./child.ts";
import { type Claim, claimFolder, unwritable } from "./claim.ts";

export const LOOPBACK = "127.0.0.1";

export interface Server {
  port: number;
  pid: number | undefined;
  /** Resolves once the server has ended, and its port and folder can be used again. */
  stop(): Promise<void>;
}

interface ServerPlan {
  name: string;
  port: number | undefined;
  command(port: number): Command;
  ready: RegExp;
}

const START_TIMEOUT_MS = 120_000;
// Another program may take a free port between its being chosen and its being bound.
const RETRIES = { retries: 2, minTimeout: 0 };

export function startServer(plan: ServerPlan, claim?: Claim): Promise<Server> {
  return pRetry(async () => {
    const port = await checkPort(plan.name, plan.port ?? 0);
    const child = spawnTethered(plan.command(port), claim);
    const outcome = await Promise.race([
      child.printed(plan.ready).then(() => "ready"),
      child.ended.then(() => "ended"),
      sleep(START_TIMEOUT_MS, "late", { ref: false }),
    ]);
    if (outcome === "ready") return { port, pid: child.pid, stop: child.stop };
    await child.stop();
    const failure = new Failure("local_start_failed", `${plan.name} did not start: ${child.lastWords()}`);
    throw outcome === "late" ? new AbortError(failure) : failure;
  }, RETRIES);
}

/** Holds the claim on a server's folder for as long as the server runs. */
export async function inClaimedFolder<T extends Server>(
  folder: string,
  mode: number,
  start: (claim: Claim) => Promise<T>,
): Promise<T> {
  try {
    await mkdir(dirname(folder), { recursive: true });
    await mkdir(folder, { recursive: true, mode });
  } catch (error) {
    throw unwritable(folder, error);
  }
  const claim = await claimFolder(folder);
  try {
    const server = await start(claim);
    return { ...server, stop: () => server.stop().then(claim.release) };
  } catch (error) {
    claim.release();
    throw error;
  }
}

/** Returns the port if it is free, and for 0 any free one. */
export async function checkPort(name: string, wanted: number): Promise<number> {
  const probe = createServer((socket) => socket.destroy());
  try {
    await once(probe.listen(wanted, LOOPBACK), "listening");
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code;
    throw new Failure("port_unavailable", `${name} cannot listen on port ${wanted} (${reason}): choose another port.`);
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
