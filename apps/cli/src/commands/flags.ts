import { type Command, InvalidArgumentError, Option } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function decimal(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("It must be a number such as 0.92.");
  return Number(text);
}

/** Commander turns a parser's null into "", so the word travels instead. */
export const NONE = "none";
const orNone =
  (parse: (text: string) => number) =>
  (text: string): number | typeof NONE =>
    text === NONE || text === "null" ? NONE : parse(text);

/** For a flag that is given once for each value: ids may hold any separator. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export type Flags = Record<string, unknown>;

/** The flags that were given for these options of the API: `dry_run` is `--dry-run`. */
export function optionsFrom(flags: Flags, names: string[]): Record<string, unknown> {
  const flagFor = (name: string): unknown => flags[name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())];
  return Object.fromEntries(names.map((name) => [name, flagFor(name)]).filter(([, value]) => value !== undefined));
}

export const JSON_FLAG = ["--json", "print JSON, and nothing else, on standard output"] as const;

export const addLimitFlags = (command: Command): Command =>
  command
    .option("--max-llm-calls <n>", "the most requests to Claude (default: 1000); 0 gives an estimate", wholeNumber)
    .option("--max-cost-usd <dollars>", "the most that those requests may cost", decimal)
    .option("--max-changes <n>", "fail, changing nothing, if more are planned", wholeNumber);

export const addTotalFlags = (command: Command): Command =>
  command
    .option(
      "--max-total-llm-calls <n>",
      "the most requests to Claude in all projects together (default: 10000)",
      wholeNumber,
    )
    .option("--max-total-cost-usd <dollars>", "the most that those requests may cost", decimal);

/** The options of a sweep, beyond those of each of its runs. */
export const addSweepFlags = (command: Command): Command =>
  addTotalFlags(command.optionsGroup("Many projects:"))
    .option("--merge-nodes", "merge each project's nodes first")
    .option("--skip-unchanged", "pass over a project in which a run could find nothing new");

export function addCompactionFlags(command: Command): void {
  const scope = new Option(
    "--scope <scope>",
    "same_nodes compares only edges between the same two nodes; both adds all such pairs to the similar ones",
  );
  const keep = new Option("--keep <which>", "fullest also merges a newer edge into an older one that says more");
  const endReplaced = new Option(
    "--end-replaced",
    "also end facts that newer ones replaced, through Claude; implies --tier 2",
  );
  const deep = new Option("--deep", "short for --tier 2 --fold-text --keep fullest --scope both");
  command
    .optionsGroup("Compaction:")
    .option("--dry-run", "plan only, and change nothing")
    .option(
      "--tier <1|2>",
      "1: exact copies and ended facts (default); 2: also rewordings, through Claude",
      wholeNumber,
    )
    .option(
      "--stale-after-days <days|none>",
      "erase edges that ended longer ago (default: 30, or none where history is kept)",
      orNone(wholeNumber),
    )
    .option("--keep-history", "erase nothing, and merge only edges that end at the same time (default on Graphiti)")
    .option("--no-keep-history", "on Graphiti too, erase and merge facts that have ended")
    .option("--keep-events", "keep copies whose dates show that they may be two events (default)")
    .option("--no-keep-events", "merge such copies too")
    .option(
      "--similarity-threshold <cosine|none>",
      "ask about pairs above it (default: 0.9); none, with --scope same_nodes, needs no embeddings",
      orNone(decimal),
    )
    .option(
      "--spelling-threshold <cosine>",
      "the same where no edge has a vector, so that spellings are compared (default: 0.6)",
      decimal,
    )
    .addOption(scope.choices(["project", "same_nodes", "both"]))
    .option("--fold-text", "exact copies may differ in case, spacing and a final full stop")
    .addOption(keep.choices(["newest", "fullest"]))
    .addOption(deep.implies({ tier: 2, foldText: true, keep: "fullest", scope: "both" }))
    .addOption(endReplaced.implies({ tier: 2 }))
    .option("--rescan", "compare all vectors, not only new and changed ones");
  addLimitFlags(command)
    .option("--purge-after-days <days>", "also erase edges that compactor soft-deleted longer ago", wholeNumber)
    .option(
      "--match-also <field|all>",
      "a bookkeeping field that must agree for a merge too; may be repeated",
      repeatable,
    )
    .option(
      "--ignore-fields <field|all>",
      "a field that need not agree, such as session_id; may be repeated",
      repeatable,
    );
}

export interface FileFlags extends Flags {
  group?: string;
  onError?: "fail" | "skip";
  onRepeatedId?: "fail" | "last";
}

export function addFileFlags(command: Command): void {
  const choice = (flags: string, help: string, ...choices: string[]): Option =>
    new Option(flags, help).choices(choices);
  command
    .optionsGroup("Reading the file:")
    .option("--group <name>", "take only this project or group of the file")
    .addOption(choice("--on-error <action>", "what a bad row does (default: fail)", "fail", "skip"))
    .addOption(
      choice(
        "--on-repeated-id <action>",
        "last takes only the last row of an id that is on different facts",
        "fail",
        "last",
      ),
    )
    .option(
      "--columns <pairs>",
      "your names for the fields, as in fact=Sentence,source=From; id= reads no column as the id",
    )
    .addOption(choice("--date-order <order>", "how to read 03/04/2025", "dmy", "mdy"))
    .addOption(choice("--epoch-unit <unit>", "the unit of times given as a number", "s", "ms", "us"))
    .addOption(choice("--delimiter <name>", "for CSV", "comma", "semicolon", "tab", "pipe"))
    .option("--encoding <name>", "such as windows-1251 or shift_jis");
}

export interface OutputFlags extends Flags {
  json?: boolean;
  examples: number;
}

export function addOutputFlags(command: Command): void {
  command
    .optionsGroup("Output:")
    .option("--examples <n>", "how many changes of each kind to show", wholeNumber, 3)
    .option(...JSON_FLAG);
}

export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
