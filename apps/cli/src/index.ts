#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addLocalCommands } from "./commands/local.ts";
import { addRemoteCommands } from "./commands/remote.ts";
import { addServiceCommands } from "./commands/service.ts";
import type { Context } from "./context.ts";
import { EXIT, EXIT_CODES_HELP, reportError } from "./exit.ts";
import { watchInterrupts } from "./interrupt.ts";

const context: Context = { env: process.env, interrupted: watchInterrupts() };

const program = new Command("compactor")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("(--help lists what is possible)")
  .addHelpText("after", EXIT_CODES_HELP)
  .exitOverride();
addLocalCommands(program, context);
addRemoteCommands(program, context);
addServiceCommands(program, context);
program.commandsGroup("Help:").helpCommand(true);

// A reader such as `head` may leave early, and a closed terminal takes no output. The clean-up must still run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", ({ code }: NodeJS.ErrnoException) => {
    if (code !== "EPIPE") process.exitCode ||= EXIT.failed;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  else process.exitCode = reportError(context.interrupted.reason ?? error, process.argv.includes("--json"));
}

// A connection that some library left open must not keep a finished command alive.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
process.exit();
