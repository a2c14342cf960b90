import type { Schedule } from "@compactor/client";
import { InvalidInput, parseCompactionInput, ScheduleInput } from "@compactor/contract";
import { type Flags, type OutputFlags, optionsFrom } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { compactionOptionsFrom } from "../remote/compaction-input.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { carryOut, SWEEP } from "../remote/operations.ts";
import { minute, print, printJson, shorten, table } from "../terminal/text.ts";

type ScheduleFlags = RemoteFlags &
  OutputFlags & { project?: string[]; allProjects?: boolean; replace?: boolean; wait: boolean };

const ACTIONS = ["fire", "pause", "resume", "delete"] as const;

const projectsOf = ({ projects }: Schedule): string =>
  projects === "all" ? "all" : projects.map((name) => JSON.stringify(name)).join(", ");

function nextOf({ paused, next_fire_times: [next] }: Schedule): string {
  return paused ? "paused" : next ? minute(next) : "never: no date matches";
}

function describe(schedule: Schedule): string[] {
  const { name, cron, time_zone, input, last_fired_at, last_sweep_id, running, empty_projects = [] } = schedule;
  const usual: Flags = parseCompactionInput({ project: name });
  const own = Object.keys(ScheduleInput.properties).filter((key) => !/^(cron|time_zone|projects|input)$/.test(key));
  const options = [
    ...Object.entries(input).filter(([key, value]) => value !== usual[key]),
    ...Object.entries(schedule).filter(([key]) => own.includes(key)),
  ].flatMap(([key, value]) =>
    [value].flat().map((one) => `--${key.replaceAll("_", "-")}${one === true ? "" : ` ${one ?? "none"}`}`),
  );
  return [
    ...table([
      ["Schedule", name],
      ["When", `${cron} (${time_zone})`],
      ["Projects", projectsOf(schedule)],
      ["Options", options.join(" ")],
      ["Next (UTC)", nextOf(schedule)],
      ["Last (UTC)", last_fired_at ? minute(last_fired_at) + (running ? ", under way" : "") : "never"],
      ...(last_sweep_id ? [["Last sweep", last_sweep_id]] : []),
    ]),
    ...empty_projects.map((project) => `warning: project ${JSON.stringify(project)} has no edges.`),
  ];
}

function list(schedules: Schedule[]): string[] {
  if (schedules.length === 0) return ["There are no schedules. `compactor schedule --help` shows how to make one."];
  const rows = schedules.map((one) => [one.name, one.cron, one.time_zone, nextOf(one), shorten(projectsOf(one), 60)]);
  return table([["SCHEDULE", "CRON", "TIME ZONE", "NEXT (UTC)", "PROJECTS"], ...rows]);
}

/** Undefined if no flag defines anything. */
function definitionFrom(flags: ScheduleFlags, action?: string): ScheduleInput | undefined {
  const own = optionsFrom(flags, Object.keys(ScheduleInput.properties));
  const input = compactionOptionsFrom(flags);
  const projects = flags.allProjects ? "all" : flags.project;
  if (Object.keys({ ...own, ...input }).length === 0 && !projects && !flags.replace) return undefined;
  if (action) throw new InvalidInput(`--${action}`, "takes only a name");
  if (own.cron === undefined) throw new InvalidInput("--cron", "is needed: a schedule is always stored whole");
  if (!projects) throw new InvalidInput("--project", "or --all-projects is needed");
  return { ...own, projects, input } as ScheduleInput;
}

export async function schedule(name: string | undefined, flags: ScheduleFlags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const [action, other] = ACTIONS.filter((one) => flags[one]);
  if (other) throw new InvalidInput(`--${action}`, `does not go with --${other}`);
  const definition = definitionFrom(flags, action);
  if (name === undefined) {
    if (definition || action) throw new InvalidInput("The schedule's name", "is missing");
    const schedules = await client.schedules().all();
    return flags.json ? printJson({ schedules }) : print(...list(schedules));
  }
  if (action === "fire") {
    const patient = connect(flags, context);
    return carryOut(SWEEP, patient, flags, context.interrupted, () => patient.fireSchedule(name));
  }
  if (action === "pause") await client.pauseSchedule(name);
  if (action === "resume") await client.resumeSchedule(name);
  if (action === "delete") {
    await client.deleteSchedule(name);
    return flags.json ? printJson({ deleted: name }) : print(`Deleted the schedule ${name}. Its runs stay.`);
  }
  const adviseReplace = (error: { code?: string }): never => {
    throw error.code === "name_taken" ? new InvalidInput(`The schedule ${name}`, "exists. Add --replace") : error;
  };
  const stored = definition
    ? await client.putSchedule(name, definition, { replaces: flags.replace ? undefined : null }).catch(adviseReplace)
    : await client.schedule(name);
  return flags.json ? printJson(stored) : print(...describe(stored));
}
