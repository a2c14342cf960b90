import { compactionOptions } from "@compactor/contract";
import { ReadOptions } from "@compactor/formats";
import { Command } from "commander";
import { expect, test } from "vitest";
import { addCompactionFlags, addFileFlags } from "../src/commands/flags.ts";
import { compactionInput } from "../src/remote/compaction-input.ts";
import { inFlagSpelling } from "../src/terminal/flag-spelling.ts";

function commandWithFlags() {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addCompactionFlags(command);
  addFileFlags(command);
  return command;
}

const inputOf = (line) => compactionInput("p", commandWithFlags().parse(line.split(" "), { from: "user" }).opts());

test("every option of a compaction and of a file has a flag, by which messages name it", () => {
  const flags = commandWithFlags().options.map(({ long }) => long);
  for (const name of [...Object.keys(compactionOptions), ...Object.keys(ReadOptions.properties)]) {
    const flag = `--${name.replaceAll("_", "-")}`;
    expect(flags).toContain(flag);
    expect(inFlagSpelling(`pass ${name}=x`)).toBe(`pass ${flag} x`);
  }
});

test("flags become the input, and `none` becomes null", () => {
  const line = "--dry-run --tier 2 --stale-after-days none --scope same_nodes --similarity-threshold none";
  expect(inputOf(`${line} --max-llm-calls 0 --max-changes 0 --purge-after-days 9 --keep-history`)).toEqual({
    project: "p",
    dry_run: true,
    tier: 2,
    stale_after_days: null,
    keep_history: true,
    similarity_threshold: null,
    scope: "same_nodes",
    max_llm_calls: 0,
    max_changes: 0,
    purge_after_days: 9,
  });
});

test("fields are named one to a flag, since a name may hold a comma", () => {
  expect(inputOf("--match-also a,b --match-also meta.c --ignore-fields user_id")).toMatchObject({
    match_also: ["a,b", "meta.c"],
    ignore_fields: ["user_id"],
  });
  expect(inputOf("--match-also all")).toMatchObject({ match_also: "all" });
});

test.each([
  "--dryrun",
  "--dry-run=false",
  "--tier 3",
  "--stale-after-days 0",
  "--stale-after-days=",
  "--stale-after-days 1e3",
  "--stale-after-days 3O",
  "--similarity-threshold 0,95",
  "--similarity-threshold none",
])("%s is refused rather than guessed at", (line) => {
  expect(() => inputOf(line)).toThrow();
});

test.each([
  ["pass date_order=dmy or date_order=mdy", "pass --date-order dmy or --date-order mdy"],
  ["pass columns=source=NAME,target=NAME", "pass --columns source=NAME,target=NAME"],
  ["if it is something else, pass encoding.", "if it is something else, pass --encoding."],
  ['columns: no edge has "date_order=x"', '--columns: no edge has "date_order=x"'],
  [
    'use scope "same_nodes" with similarity_threshold null.',
    "use --scope same_nodes with --similarity-threshold none.",
  ],
  ['Set fold_text, or set keep "fullest" to keep more', "Set --fold-text, or set --keep fullest to keep more"],
  ["or pass max_llm_calls: 0 for an estimate", "or pass --max-llm-calls 0 for an estimate"],
  ["tier must be one of 1, 2", "--tier must be one of 1, 2"],
  ["pick one with ?group=NAME", "pick one with --group NAME"],
  ["Edges left out of tier 2 in project 7", "Edges left out of tier 2 in project 7"],
  ["Cannot read old/dry_run.csv or max_changes.json", "Cannot read old/dry_run.csv or max_changes.json"],
])("the message %s is spelled for the command line", (message, spelled) => {
  expect(inFlagSpelling(message)).toBe(spelled);
});

test("--deep is tier 2 with the three deeper merges, and a flag beside it wins", () => {
  expect(inputOf("--deep")).toMatchObject({ tier: 2, fold_text: true, keep: "fullest", scope: "both" });
  expect(inputOf("--scope same_nodes --deep")).toMatchObject({ tier: 2, scope: "same_nodes" });
});
