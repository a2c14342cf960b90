import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { DryRunButton } from "../projects/dry-run-dialog.tsx";
import { count } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { isDryRun } from "./outcome.ts";

const FIELDS_NAMED = 8;

/** The fields in which merged edges differ. The run's warnings name those that kept edges apart. */
export function FieldNotes({ run }: { run: Run }): JSX.Element | null {
  if (run.kind !== "compact") return null;
  const { project, ...options } = run.input;
  const differing = Object.entries(run.details.differing_fields).sort(([, a], [, b]) => b - a);
  const named = differing.slice(0, FIELDS_NAMED).map(([name]) => name);
  const stricter = {
    ...options,
    match_also: options.match_also === "all" ? options.match_also : [...(options.match_also ?? []), ...named],
    ignore_fields:
      options.ignore_fields === "all"
        ? options.ignore_fields
        : options.ignore_fields?.filter((name) => !named.includes(name)),
  };
  if (differing.length === 0) return null;
  return (
    <Notice tone="warning">
      <p>
        Some merges join edges that differ in a field: <Fields fields={differing} />. If that matters, the option{" "}
        <code>match_also</code> keeps them apart.
      </p>
      {isDryRun(run) && (
        <DryRunButton label="Plan with them apart…" class="small" project={project} options={stricter} />
      )}
    </Notice>
  );
}

function Fields({ fields }: { fields: [string, number][] }): JSX.Element {
  const rest = fields.length - FIELDS_NAMED;
  return (
    <>
      {fields.slice(0, FIELDS_NAMED).map(([name, times], place) => (
        <span key={name}>
          {place > 0 && ", "}
          <bdi class="name">{name}</bdi> ({count(times, "merge")})
        </span>
      ))}
      {rest > 0 && `, and ${count(rest, "other field")}`}
    </>
  );
}
