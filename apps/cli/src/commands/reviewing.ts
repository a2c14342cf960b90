import { type Command, Option } from "commander";
import type { Context } from "../context.ts";
import { decimal, examples, JSON_FLAG, wholeNumber } from "./flags.ts";

type AddCommand = (name: string, summary: string, description: string) => Command;

function addFilterFlags(command: Command): void {
  const flags = ["loses_words", "nodes_differ", "fields_differ", "chain"];
  const stages = ["exact", "stale", "semantic", "purge", "end", "node"];
  command
    .option(...JSON_FLAG)
    .optionsGroup("Only the changes that match all of:")
    .addOption(new Option("--flag <flag>", "a sign that a merge may be wrong").choices(flags))
    .addOption(new Option("--stage <stage>", "the kind of change").choices(stages))
    .option("--search <words>", "words, or phrases in quotes, in the edge or in its survivor")
    .option("--max-similarity <cosine>", "at most this similar", decimal);
}

export function addReviewingCommands(command: AddCommand, context: Context): void {
  const actions = (): Promise<typeof import("../actions/reviewing.ts")> => import("../actions/reviewing.ts");

  const changes = command("changes", "read a plan, riskiest first", "Show a run's changes, the likeliest wrong first.")
    .argument("<run>")
    .addOption(new Option("--order <order>", "by risk, or as planned").choices(["risk", "plan"]).default("risk"))
    .option("--limit <n>", "the most changes to show", wholeNumber, 50)
    .addHelpText("after", examples("compactor changes RUN --flag loses_words"))
    .action(async (id, flags) => (await actions()).changes(id, flags, context));
  addFilterFlags(changes);

  const exclude = command("exclude", "leave changes out of a plan", "Leave changes out of every apply of a plan.")
    .argument("<run>", "the run that made the plan")
    .argument("[edge-id...]", "the edges, or nodes, to leave as they are; or give a filter")
    .option("--remove", "put these changes back in the plan")
    .addOption(new Option("--keep-apart", "also decide that no later run merges these pairs").conflicts("remove"))
    .addHelpText(
      "after",
      examples("compactor exclude RUN e01", "compactor exclude RUN --flag nodes_differ --keep-apart"),
    )
    .action(async (id, edgeIds, flags) => (await actions()).exclude(id, edgeIds, flags, context));
  addFilterFlags(exclude);

  command("history", "tell what happened to an edge", "Show what each run did to an edge, and where its fact is now.")
    .argument("<edge-id>")
    .option("-p, --project <name>", "the project", "default")
    .option(...JSON_FLAG)
    .action(async (id, flags) => (await actions()).history(id, flags, context));
}
