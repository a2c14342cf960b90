import type { Schedule } from "@compactor/client";
import cronstrue from "cronstrue";
import { count } from "../ui/format.ts";

/** Undefined for what only Temporal reads, such as `@every 6h`, and for nonsense. */
export function cronInWords(cron: string): string | undefined {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, verbose: true });
  } catch {
    return undefined;
  }
}

export function projectsInWords(projects: Schedule["projects"]): string {
  if (projects === "all") return "all projects";
  return projects.length > 3 ? count(projects.length, "project") : projects.join(", ");
}
