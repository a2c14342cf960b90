import {
  type CompactionInput,
  compactionOptions,
  parseCompactionInput,
  parseSweepInput,
  type SweepInput,
  sweepOptions,
} from "@compactor/contract";
import { type Flags, NONE, optionsFrom } from "../commands/flags.ts";

/** Only those that were given. */
export function compactionOptionsFrom(flags: Flags): Flags {
  const given = Object.entries(optionsFrom(flags, Object.keys(compactionOptions)));
  const options = Object.fromEntries(given.map(([name, value]) => [name, value === NONE ? null : value]));
  for (const name of ["match_also", "ignore_fields"]) {
    if (Array.isArray(options[name]) && options[name].includes("all")) options[name] = "all";
  }
  return options;
}

/** What to send, checked by the API's own parser. The API fills in the defaults, as some depend on its store. */
export function compactionInput(project: string, flags: Flags): CompactionInput {
  const input = { project, ...compactionOptionsFrom(flags) };
  parseCompactionInput(input);
  return input;
}

/** The options that were given for the sweep itself, as opposed to each of its runs. */
export const sweepOptionsFrom = (flags: Flags): Flags => optionsFrom(flags, Object.keys(sweepOptions));

/** Checked by the API's own parser, before anything is started. */
export function sweepOfAllProjects(flags: Flags): SweepInput {
  return parseSweepInput({ ...sweepOptionsFrom(flags), projects: "all", input: compactionOptionsFrom(flags) });
}
