import { spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "@compactor/runtime";
import { onTestFinished } from "vitest";
import { postgresBinDir, temporalExecutable } from "./stack.ts";

export interface CommandOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  stdin?: string | Uint8Array;
}

/** The built command as a process. Of this machine's environment it gets only what finds the servers' programs. */
export function startCommand(args: string[], { env, cwd, stdin }: CommandOptions = {}) {
  const { PATH, HOME } = process.env;
  const programs = { COMPACTOR_POSTGRES_BIN: postgresBinDir(), COMPACTOR_TEMPORAL_BIN: temporalExecutable() };
  const child = spawn(process.execPath, [packageFile("dist", "compactor.js"), ...args], {
    cwd,
    env: { PATH, HOME, ...programs, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(stdin);
  let hasEnded = false;
  const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on("close", (code) => {
      hasEnded = true;
      resolve({ code, ...output });
    }),
  );

  return {
    ended,
    /** Resolves to the match, once either stream has one. */
    async printed(pattern: RegExp) {
      const match = () => pattern.exec(output.stdout + output.stderr);
      while (!match() && !hasEnded) await sleep(50);
      return match() ?? Promise.reject(new Error(`It ended without printing ${pattern}:\n${output.stderr}`));
    },
    signal(name: NodeJS.Signals) {
      child.kill(name);
      return ended;
    },
  };
}

export const runCommand = (args: string[], options?: CommandOptions) => startCommand(args, options).ended;

/** A folder that goes when the test ends. */
export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "compactor-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export const ndjson = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
