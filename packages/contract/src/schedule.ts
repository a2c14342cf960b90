import Type, { type Static } from "typebox";
import { InvalidInput, parseStrictly } from "./parse.ts";
import { Count, Dollars, OrNull, ProjectName, Text, Time, Uuid } from "./primitives.ts";
import { parseSweepInput, type SweepDefinition, shownSweepOptions, sweepOptions } from "./sweep.ts";

export const ScheduleName = Type.String({
  pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$",
  description: "Up to 100 letters, digits, `_`, `.` and `-`.",
});

const cron = Text({
  minLength: 1,
  maxLength: 200,
  description: "Five fields, as in `30 3 * * *`; or `@daily`, `@every 6h`.",
});
const time_zone = Text({ minLength: 1, maxLength: 100, description: "An IANA name. Default: `UTC`." });

/** A schedule as it is stored, and as its workflow receives it. */
export type ScheduleDefinition = Omit<SweepDefinition, "nodes_only"> & {
  name: string;
  cron: string;
  time_zone: string;
};

/** The sweep that each firing starts. */
export const sweepOf = ({ name, cron, time_zone, ...sweep }: ScheduleDefinition): SweepDefinition => sweep;

export const ScheduleInput = Type.Object(
  { cron, time_zone: Type.Optional(time_zone), ...sweepOptions },
  {
    title: "ScheduleInput",
    additionalProperties: false,
    examples: [{ cron: "30 3 * * *", time_zone: "Europe/Paris", projects: ["acme"], input: { tier: 2 } }],
  },
);
export type ScheduleInput = Static<typeof ScheduleInput>;

export const Firing = Type.Object(
  {
    succeeded: Count("Projects whose runs succeeded."),
    unchanged: Type.Optional(Count("Projects passed over by `skip_unchanged`.")),
    busy: Count("Projects passed over, as another run was under way."),
    failed: Count("Projects with a run that failed."),
    llm_calls: Count("Requests to Claude."),
    cost_usd: Type.Optional(OrNull(Dollars("What those cost. Null if the model's price is not known."))),
    reserved_usd: Type.Optional(Dollars("The most that the requests without a reply may cost.")),
  },
  {
    title: "Firing",
    description: "What a schedule's last firing that has ended did. Its sweep says more.",
  },
);
export type Firing = Static<typeof Firing>;

export const Schedule = Type.Object(
  {
    name: ScheduleName,
    cron,
    time_zone,
    ...shownSweepOptions,
    next_fire_times: Type.Array(Time(), { description: "The next few; none if it is paused, or no date matches." }),
    paused: Type.Boolean({ description: "A paused schedule fires only when it is told to." }),
    revision: Type.String({ description: "Changes with the definition. Send it as `If-Match`." }),
    empty_projects: Type.Optional(
      Type.Array(ProjectName, {
        description: "Those that it names which have no edges. Absent while that is unknown.",
      }),
    ),
    last_fired_at: OrNull(Time()),
    last_firing: Type.Optional(Firing),
    last_sweep_id: Type.Optional(Uuid("Its newest firing, which may be under way.")),
    running: Type.Boolean({ description: "Whether a firing is under way. One that falls due meanwhile is left out." }),
  },
  { title: "Schedule" },
);
export type Schedule = Static<typeof Schedule>;

/** Throws `InvalidInput`. Whether `cron` can be read is for Temporal to say. */
export function parseScheduleInput(name: string, value: unknown): ScheduleDefinition {
  const { cron, time_zone = "UTC", ...sweep } = parseStrictly(ScheduleInput, value);
  requireUnambiguous(cron);
  return { name, cron, time_zone, ...parseSweepInput(sweep) };
}

/** Refuses what Temporal would read otherwise than many other crons do. */
function requireUnambiguous(cron: string): void {
  const fields = cron.trim().split(/\s+/);
  if (fields.length === 6) {
    throw new InvalidInput("cron", "has six fields, of which some read the first as seconds; write five");
  }
  if (fields.length === 5 && [fields[2], fields[4]].every((days) => !/^[*?]/.test(String(days)))) {
    throw new InvalidInput("cron", "names days of both the month and the week; make one schedule for each");
  }
}
