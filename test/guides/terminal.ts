import { chmod, cp } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "@compactor/runtime";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { TETHER } from "../../packages/local-stack/src/child.ts";
import { scratchFolder } from "../support/command.ts";
import { createNamespace, postgresBinDir, temporalExecutable } from "../support/stack.ts";

/** A shell in a folder that has the samples. To save time, its `compactor dev` uses the tests' PostgreSQL and Temporal. */
export async function openTerminal(store: Record<string, string | undefined>) {
  const cwd = await scratchFolder();
  // For root, the PostgreSQL of `compactor run` belongs to another user, who must reach its data.
  await chmod(cwd, 0o711);
  await cp(packageFile("sample"), join(cwd, "sample"), { recursive: true });
  const { address, namespace } = await createNamespace();
  const env: Record<string, string | undefined> = {
    ...store,
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    TMPDIR: cwd,
    PORT: "0",
    LOG_LEVEL: "silent",
    TEMPORAL_ADDRESS: address,
    TEMPORAL_NAMESPACE: namespace,
    COMPACTOR_POSTGRES_BIN: postgresBinDir(),
    COMPACTOR_TEMPORAL_BIN: temporalExecutable(),
    // Until the service has started, a command must not find another on the default port.
    COMPACTOR_URL: "no service was started",
  };
  const options = { cwd, env, extendEnv: false, all: true, reject: false } as const;
  const compactor = `"${process.execPath}" "${packageFile("dist", "compactor.js")}"`;

  return {
    async run(code: string) {
      const script = `exec 2>&1; compactor() { ${compactor} "$@"; }\n${code}`;
      const { stdout, failed } = await execa("bash", ["-ec", script], { ...options, stdin: "ignore" });
      return { printed: stdout, hasFailed: failed };
    },

    /** Leaves the block's `compactor dev` running until the test ends, or this process does. */
    async startService(code: string) {
      const script = `compactor() { exec ${compactor} "$@"; }\n${code}`;
      const service = execa("/bin/sh", ["-c", TETHER, "guide", "bash", "-ec", script], { ...options, detached: true });
      onTestFinished(async () => {
        service.kill("SIGKILL");
        await service;
      });
      env.COMPACTOR_URL = await new Promise((resolve, reject) => {
        let printed = "";
        service.all.on("data", (text) => {
          printed += text;
          const url = /The API is at (\S+)\n/.exec(printed)?.[1];
          if (url) resolve(url);
        });
        void service.then(() => reject(new Error(`The service ended before it was ready: ${printed}`)));
      });
    },
  };
}
