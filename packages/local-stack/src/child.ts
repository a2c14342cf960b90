import { Failure, type Variables } from "@compactor/runtime";
import { execa } from "execa";
import type { Claim } from "./claim.ts";

export interface Command {
  argv: string[];
  env: Variables;
  uid?: number;
  gid?: number;
}

export interface Child {
  pid: number | undefined;
  /** Resolves to whether the program ended well. */
  ended: Promise<boolean>;
  /** Resolves once new output makes the pattern match. */
  printed(pattern: RegExp): Promise<void>;
  lastWords(): string;
  stop(): Promise<void>;
}

const GRACE_SECONDS = 15;
const OUTPUT_KEPT = 8_000;

// Libraries end a child only if their own process gets to run, which after `kill -9` it does not. So the shell becomes
// the program, and leaves a watcher on a pipe from this process. However this process dies, the pipe closes, and the
// watcher signals its own process group.
export const TETHER = `
exec 3<&0 </dev/null
( (
  PATH=/usr/bin:/bin:$PATH
  read -r _ <&3
  kill -INT 0
  waited=0
  while kill -0 $$ && [ $waited -lt ${GRACE_SECONDS} ]; do sleep 1; waited=$((waited + 1)); done
  kill -KILL 0
) >/dev/null 2>&1 4<&- & )
exec "$@" 3<&-`;

/** Starts a program that dies with this process, in a session of its own, where a terminal's Ctrl-C cannot reach. */
export function spawnTethered({ argv, ...options }: Command, claim?: Claim): Child {
  const child = execa("/bin/sh", ["-c", TETHER, "compactor", ...argv], {
    ...options,
    extendEnv: false,
    cwd: "/",
    detached: true,
    // The claim's file becomes descriptor 4, as the tether takes 3. execa's types know no descriptor above 9.
    stdio: ["pipe", "pipe", "pipe", "ignore", (claim?.fd as 9 | undefined) ?? "ignore"],
    all: true,
    buffer: false,
    reject: false,
    killSignal: "SIGINT",
    forceKillAfterDelay: GRACE_SECONDS * 1000,
  });
  const ended = child.then(({ failed }) => !failed);
  let output = "";
  child.all.on("data", (text) => {
    output = (output + text).slice(-OUTPUT_KEPT);
  });

  return {
    pid: child.pid,
    ended,
    printed: (pattern) => new Promise((resolve) => child.all.on("data", () => pattern.test(output) && resolve())),
    lastWords: () =>
      output
        .trim()
        .split(/\s*\n\s*/)
        .slice(-5)
        .join(" ") || "it printed nothing",
    async stop(): Promise<void> {
      child.kill();
      await ended;
    },
  };
}

export async function runToEnd(task: string, command: Command, claim: Claim): Promise<void> {
  const child = spawnTethered(command, claim);
  if (!(await child.ended)) throw new Failure("local_setup_failed", `${task} failed: ${child.lastWords()}`);
}
