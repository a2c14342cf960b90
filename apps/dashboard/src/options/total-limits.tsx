import type { ScheduleInput } from "@compactor/client";
import type { JSX } from "preact";
import { TextField } from "../ui/fields.tsx";
import { number } from "../ui/format.ts";
import { binder } from "./binding.tsx";
import { numberIn } from "./draft.ts";

/** The service's default for `max_total_llm_calls`. */
export const USUAL_TOTAL_REQUESTS = 10_000;

export type TotalLimits = Pick<ScheduleInput, "max_total_llm_calls" | "max_total_cost_usd">;
type TypedLimits = Record<keyof TotalLimits, string>;

export const typedLimitsOf = (given: TotalLimits): TypedLimits => ({
  max_total_llm_calls: String(given.max_total_llm_calls ?? ""),
  max_total_cost_usd: String(given.max_total_cost_usd ?? ""),
});

export const totalLimitsOf = (typed: TypedLimits): TotalLimits => ({
  max_total_llm_calls: numberIn(typed.max_total_llm_calls),
  max_total_cost_usd: numberIn(typed.max_total_cost_usd),
});

interface TotalLimitFieldsProps {
  value: TypedLimits;
  onValue(value: TypedLimits): void;
}

/** The limits that all projects of one sweep share. */
export function TotalLimitFields({ value, onValue }: TotalLimitFieldsProps): JSX.Element {
  const bind = binder(value, onValue);
  return (
    <div class="field-grid">
      <TextField
        label="Most requests for all projects"
        hint={`In one sweep. Empty: ${number(USUAL_TOTAL_REQUESTS)}.`}
        type="number"
        min={0}
        {...bind("max_total_llm_calls")}
      />
      <TextField
        label="Most dollars for all projects"
        hint="In one sweep. Empty: no limit."
        type="number"
        min={0}
        step="any"
        {...bind("max_total_cost_usd")}
      />
    </div>
  );
}
