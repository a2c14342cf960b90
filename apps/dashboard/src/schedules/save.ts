import type { Schedule, ScheduleInput } from "@compactor/client";
import { isOutage, problemOf } from "../api/errors.ts";
import { api } from "../api/session.ts";

type Save = (name: string, schedule: ScheduleInput) => Promise<void>;

/** Whether the stored value has all that was sent. The service adds defaults, and leaves out a `false`. */
function holds(stored: unknown, sent: unknown): boolean {
  if (sent === undefined) return true;
  if (sent === null || typeof sent !== "object" || Array.isArray(sent)) {
    return JSON.stringify(stored ?? false) === JSON.stringify(sent ?? false);
  }
  return Object.entries(sent).every(([name, value]) => holds((stored as Record<string, unknown>)[name], value));
}

/** Saves only over `loaded`, or over an earlier save of its own whose reply was lost. */
export function saverOf(loaded: Schedule | null): Save {
  const unanswered: (ScheduleInput & { name: string })[] = [];

  async function revisionToReplace(name: string): Promise<string | null> {
    const expected = loaded?.revision ?? null;
    if (unanswered.length === 0) return expected;
    const stored = await api()
      .schedule(name)
      .catch((error) => (problemOf(error)?.code === "not_found" ? null : Promise.reject(error)));
    return stored && unanswered.some((sent) => holds(stored, sent)) ? stored.revision : expected;
  }

  return async (name, schedule) => {
    const replaces = await revisionToReplace(name);
    try {
      await api().putSchedule(name, schedule, { replaces });
    } catch (error) {
      if (isOutage(error)) unanswered.push({ ...schedule, name });
      throw error;
    }
  };
}
