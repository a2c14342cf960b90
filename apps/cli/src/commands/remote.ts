import { Argument, type Command, Option } from "commander";
import type { Context } from "../context.ts";
import {
  addCompactionFlags,
  addFileFlags,
  addLimitFlags,
  addOutputFlags,
  addSweepFlags,
  addTotalFlags,
  examples,
  JSON_FLAG,
  repeatable,
  wholeNumber,
} from "./flags.ts";
import { addReviewingCommands } from "./reviewing.ts";

const PROJECT = "-p, --project <name>";
const NO_WAIT = ["--no-wait", "print its id and leave it running"] as const;
const CTRL_C = "\nCtrl-C cancels it. What it has applied by then stays, and can be undone.";

/** Whether the command is about one project, and was given none. */
function fallsBackOnDefault(command: Command): boolean {
  const { changes, allProjects } = command.opts();
  return command.getOptionValueSource("project") === "default" && changes === undefined && !allProjects;
}
const ONLY_PROJECT = [PROJECT, "of a sweep, only this project; may be repeated", repeatable] as const;

const allProjects = (): Option =>
  new Option("--all-projects", "every project that has edges, in one sweep").conflicts("project");

export function addRemoteCommands(program: Command, context: Context): void {
  program.commandsGroup("Against a running API:");
  const command = (name: string, summary: string, description: string): Command =>
    program
      .command(name)
      .summary(summary)
      .description(description)
      .option("--url <url>", "the API (default: COMPACTOR_URL, or http://127.0.0.1:8080); its key is COMPACTOR_API_KEY")
      .hook("preAction", async (given) => {
        if (!fallsBackOnDefault(given)) return;
        await (await import("../remote/default-project.ts")).confirmDefaultProject(given.opts(), context);
      });

  const importing = command(
    "import",
    "load a file's edges",
    "Load a file's edges. Each of its groups goes to the project of that name, and edges without one to `default`.",
  )
    .argument("<file>", "NDJSON, JSON, CSV, Parquet, GraphML or Markdown, gzipped or not; - is standard input")
    .option(PROJECT, "load into this project; a file with several groups then needs --group")
    .option("--dry-run", "show how the file is read and what would change; store nothing")
    .option(...JSON_FLAG)
    .addHelpText("after", examples("compactor import graphiti.json", "compactor import edges.csv --project acme"))
    .action(async (file, flags) => (await import("../actions/import.ts")).importFile(file, flags, context));
  addFileFlags(importing);

  command("export", "write out edges, or a run's changes", "Write out a project's live edges, or a run's changes.")
    .option(PROJECT, "whose edges", "default")
    .option("--include-deleted", "also the soft-deleted edges")
    .addOption(new Option("--changes <run>", "this run's changes instead").conflicts(["project", "includeDeleted"]))
    .addOption(new Option("--format <format>", "default: csv for a .csv file, else ndjson").choices(["ndjson", "csv"]))
    .option("-o, --out <file>", "default: standard output")
    .addHelpText("after", examples("compactor export -p acme -o acme.csv", "compactor export --changes RUN"))
    .action(async (flags) => (await import("../actions/export.ts")).exportData(flags, context));

  const runs = (): Promise<typeof import("../actions/runs.ts")> => import("../actions/runs.ts");

  const compact = command(
    "compact",
    "compact a project, or all",
    "Compact a project, or all, and show what went and why.",
  )
    .option(PROJECT, "the project", "default")
    .addOption(allProjects())
    .option(...NO_WAIT)
    .addHelpText(
      "after",
      examples("compactor compact -p acme --tier 2 --dry-run", "compactor compact --all-projects --dry-run"),
    )
    .addHelpText("after", CTRL_C)
    .action(async (flags) => (await runs()).compact(flags, context));
  addCompactionFlags(compact);
  addSweepFlags(compact);

  const nodes = command(
    "merge-nodes",
    "merge the nodes that are one thing under several names",
    "Move the edges of one thing's several names to one of them. Claude, or a person, verifies each merge.",
  )
    .option(PROJECT, "the project", "default")
    .addOption(allProjects())
    .option("--dry-run", "plan only, and change nothing");
  addTotalFlags(addLimitFlags(nodes))
    .option("--match-also <field|all>", "a further field that names an owner; may be repeated", repeatable)
    .option("--ignore-fields <field>", "a field that names no owner, such as user_id; may be repeated", repeatable)
    .option(...NO_WAIT)
    .addHelpText("after", examples("compactor merge-nodes -p acme --dry-run"))
    .addHelpText("after", CTRL_C)
    .action(async (flags) => (await runs()).mergeNodes(flags, context));

  const apply = command(
    "apply",
    "carry out a dry run's plan",
    "Carry out a run's plan, or a sweep's, checking each change again.",
  )
    .argument("<run>", "the run or sweep that made the plan")
    .option(...ONLY_PROJECT)
    .option("--exclude <edge-id>", "of a run: leave this edge, or node, in place; may be repeated", repeatable)
    .option(
      "--expected-changes <n>",
      "of a run: refuse unless this many changes are planned and not left out",
      wholeNumber,
    )
    .option(...NO_WAIT)
    .addHelpText("after", CTRL_C)
    .action(async (id, flags) => (await runs()).apply(id, flags, context));

  const undo = command("undo", "take back a run or a sweep", "Bring back the edges that a run or a sweep dropped.")
    .argument("<run>", "the run or sweep that changed the edges")
    .option(...ONLY_PROJECT)
    .option("--edge <edge-id>", "of a run: bring back only this edge, or node; may be repeated", repeatable)
    .option("--keep-apart", "of a run: never merge these pairs again (default with --edge)")
    .option("--no-keep-apart", "let a later run merge them again")
    .option("--force", "with --edge: bring it back although its survivor, source or project has changed or gone")
    .option(...NO_WAIT)
    .addHelpText("after", "\nCtrl-C cancels the undo. What it has brought back by then stays.")
    .action(async (id, flags) => (await runs()).undo(id, flags, context));

  const cancel = command("cancel", "stop a run or a sweep", "Stop a run or a sweep. What it has applied can be undone.")
    .argument("<run>", "the run or sweep")
    .action(async (id, flags) => (await runs()).cancel(id, flags, context));

  const status = command(
    "status",
    "show a run or a sweep, or list the projects",
    "Show a run or a sweep. Without one, list the projects and the latest sweeps and runs.",
  )
    .argument("[run]")
    .option(PROJECT, "list only this project")
    .option("--wait", "wait for it to end, and exit with 1 unless it succeeded; Ctrl-C leaves it running")
    .action(async (id, flags) => (await import("../actions/status.ts")).status(id, flags, context));

  addReviewingCommands(command, context);

  const deciding = (): Promise<typeof import("../actions/decisions.ts")> => import("../actions/decisions.ts");

  const reviews = command("reviews", "list the pairs that await a person", "List them, each with the older edge first.")
    .option(PROJECT, "the project", "default")
    .action(async (flags) => (await deciding()).reviews(flags, context));

  const verdicts =
    "duplicate: KEEP says all that DROP says; supersedes: DROP was true until KEEP began; same, different: for nodes";
  const decide = command("decide", "decide a pair", "Decide a pair of edges or nodes, from the next run on.")
    .argument("<keep>", "the id of an edge, or of a node")
    .addArgument(
      new Argument("<verdict>", verdicts).choices(["duplicate", "distinct", "supersedes", "same", "different"]),
    )
    .argument("<drop>", "the other one's id")
    .option(PROJECT, "the project", "default")
    .option("--yes", "store the decision even if it comes with a warning")
    .addHelpText(
      "after",
      examples("compactor decide e14 supersedes e01 -p maya", "compactor decide 'Maya Okafor' same Maya -p maya"),
    )
    .action(async (keep, verdict, drop, flags) => (await deciding()).decide(keep, verdict, drop, flags, context));

  const decisions = command("decisions", "list or withdraw decisions", "List what people decided, newest first.")
    .option(PROJECT, "the project", "default")
    .option("--withdraw <id>", "withdraw this decision")
    .action(async (flags) => (await deciding()).decisions(flags, context));

  const find = command(
    "find",
    "search edges and their history",
    "Show the edges that hold every word, and what runs did to them.",
  )
    .argument("<word...>", "part of an id, node, relation or fact, in any case")
    .option(PROJECT, "the project", "default")
    .option("--limit <n>", "the most edges, and changes, to show", wholeNumber, 20)
    .addHelpText("after", examples("compactor find maya lisbon -p acme"))
    .action(async (words, flags) => (await import("../actions/find.ts")).find(words, flags, context));

  const forget = command(
    "forget",
    "erase a project, for good",
    "Erase a project's edges and history from the service. Nothing undoes it. Your own store is never touched.",
  )
    .argument("<project>")
    .option("--confirm <project>", "its name again; without it, you are asked")
    .action(async (project, flags) => (await import("../actions/forget.ts")).forget(project, flags, context));

  const schedule = command(
    "schedule",
    "list, show, make, fire, pause or delete schedules",
    "List the schedules, or show one. With --cron, make one whose runs have the given options.",
  )
    .argument("[name]")
    .option("--cron <when>", 'five fields, as in "30 3 * * *"; or @daily, "@every 6h"')
    .option("--time-zone <name>", "such as Europe/Paris (default: UTC)")
    .option(PROJECT, "compact this project; may be repeated", repeatable)
    .addOption(allProjects())
    .option("--replace", "replace the schedule of this name, whole")
    .option("--fire", "fire it now, and follow its sweep")
    .option(...NO_WAIT)
    .option("--pause", "keep it from firing")
    .option("--resume", "let it fire again")
    .option("--delete", "delete it, and cancel a firing that is under way")
    .addHelpText("after", examples('compactor schedule nightly --cron "30 3 * * *" --all-projects --tier 2'))
    .action(async (name, flags) => (await import("../actions/schedule.ts")).schedule(name, flags, context));

  for (const other of [reviews, decide, decisions, find, forget]) {
    other.option(...JSON_FLAG);
  }
  addCompactionFlags(schedule);
  addSweepFlags(schedule);
  for (const showsRun of [compact, nodes, apply, undo, cancel, status, schedule]) addOutputFlags(showsRun);
}
