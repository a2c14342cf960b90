import { createInterface } from "node:readline/promises";
import { InvalidInput } from "@compactor/contract";
import type { Context } from "../context.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { count, print, printJson, tell } from "../terminal/text.ts";

type ForgetFlags = RemoteFlags & { confirm?: string; json?: boolean };

async function askForName(project: string, signal: AbortSignal): Promise<string> {
  if (!process.stdin.isTTY)
    throw new InvalidInput("--confirm", "must repeat the project's name, as nothing undoes this");
  tell(`This erases the edges and the history of project ${JSON.stringify(project)} from the service, for good.`);
  // Not as a terminal, so that Ctrl-C stays a signal.
  const lines = createInterface({ input: process.stdin, signal, terminal: false });
  process.stderr.write("Type its name to go on: ");
  for await (const line of lines) return line;
  signal.throwIfAborted();
  return "";
}

export async function forget(project: string, flags: ForgetFlags, context: Context): Promise<void> {
  const confirm = flags.confirm ?? (await askForName(project, context.interrupted));
  if (confirm !== project) throw new InvalidInput("The name", "is not the project's. Nothing was forgotten");
  context.interrupted.addEventListener("abort", () =>
    tell("The service goes on forgetting. Ctrl-C again stops waiting."),
  );
  const forgotten = await connect(flags, context).forgetProject(project, { confirm });
  if (flags.json) return printJson(forgotten);
  const { edges, runs, decisions, edges_stay, audit_id } = forgotten;
  print(
    `Forgot project ${JSON.stringify(project)}: ${count(edges, "edge")}, ${count(decisions, "decision")} and the changes of ${count(runs, "run")}.`,
    ...(edges_stay
      ? ["Its edges in your own store stay, and so do decisions that keep them or their nodes apart."]
      : []),
    `Its audits stay, and audit ${audit_id} records this.`,
  );
}
