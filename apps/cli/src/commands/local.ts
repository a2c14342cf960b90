import type { Command } from "commander";
import type { Context } from "../context.ts";
import { addCompactionFlags, addFileFlags, addOutputFlags, addSweepFlags, examples, wholeNumber } from "./flags.ts";

const DATA_DIR = ["--data-dir <folder>", "where the local servers keep their data", ".compactor"] as const;

/** Each action is loaded when it runs, so that `--help` needs none of the service. */
export function addLocalCommands(program: Command, context: Context): void {
  program.commandsGroup("On this machine, with nothing set up:");

  program
    .command("demo")
    .summary("compact a sample memory, and show what went and why")
    .description("Compact a sample memory on throwaway servers. With ANTHROPIC_API_KEY, Claude judges its rewordings.")
    .action(async () => (await import("../actions/demo.ts")).demo(context));

  const run = program
    .command("run")
    .summary("compact a file")
    .description(
      "Compact a file on a throwaway PostgreSQL and Temporal, each of its groups apart. " +
        "The file is never changed, and no database of yours is touched.",
    )
    .argument("<file>", "NDJSON, JSON, CSV, Markdown, Parquet or GraphML, gzipped or not; - is standard input")
    .addOption(
      program
        .createOption("-o, --out <file>", "write the compacted file here (not for Parquet or GraphML)")
        .conflicts("dryRun"),
    )
    .option("--merge-nodes", "first merge the nodes that are one thing under several names, through Claude")
    .addHelpText(
      "after",
      examples(
        "compactor run MEMORY.md --fold-text --out MEMORY.new.md",
        "compactor run memory.jsonl --tier 2 --merge-nodes --out compacted.jsonl",
        "compactor run edges.csv --tier 2 --max-llm-calls 0     # what would tier 2 cost?",
      ),
    )
    .action(async (file, flags) => (await import("../actions/run.ts")).run(file, flags, context));
  addCompactionFlags(run);
  addFileFlags(run);
  addOutputFlags(run);

  const survey = program
    .command("survey")
    .summary("say how much of a store is redundant, and change nothing")
    .description(
      "Start the service as dev does, make a dry run in every project, print the totals, and stop. " +
        "DATABASE_URL with EDGE_TABLE, or GRAPH_URL, names the store. Where the service is running already, " +
        "use compact --all-projects --dry-run instead.",
    )
    .option(...DATA_DIR)
    .addHelpText(
      "after",
      examples(
        "DATABASE_URL=postgres://… EDGE_TABLE=preset.json compactor survey",
        "compactor survey --tier 2 --max-llm-calls 0     # what would tier 2 cost?",
      ),
    )
    .action(async (flags) => (await import("../actions/survey.ts")).survey(flags, context));
  addCompactionFlags(survey);
  addSweepFlags(survey);
  addOutputFlags(survey);

  program
    .command("dev")
    .summary("start the whole service, and keep its data")
    .description(
      "Start the API and a worker in one process, and migrate. They use a local PostgreSQL and Temporal, " +
        "or those that DATABASE_URL and TEMPORAL_ADDRESS name. GRAPH_URL names a Graphiti graph to compact.",
    )
    .option("--port <n>", "the API's port; 0 takes any free one (default: PORT, or 8080)", wholeNumber)
    .option(...DATA_DIR)
    .action(async (flags) => (await import("../actions/dev.ts")).dev(flags, context));
}
