import { ApiError, type Problem } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { SelectField } from "../ui/fields.tsx";
import { count, number } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import type { ImportOptions } from "./reading-options.tsx";

/** The API lists no more. */
const MOST_BAD_LINES = 100;

interface Retrying {
  /** Imports again, with these options added. */
  onRetry(options: ImportOptions): void;
}

/** Why a file was not imported, with the ways on. */
export function Refusal({ error, onRetry }: Retrying & { error?: Error }): JSX.Element {
  const problem = error instanceof ApiError ? error.problem : undefined;
  if (problem?.code === "invalid_rows" && problem.lines) return <BadLines lines={problem.lines} onRetry={onRetry} />;
  if (problem?.projects?.length) return <GroupChoice groups={problem.projects} onRetry={onRetry} />;
  return <ErrorNotice error={error} />;
}

function BadLines({ lines, onRetry }: Retrying & { lines: NonNullable<Problem["lines"]> }): JSX.Element {
  const bad = lines.length < MOST_BAD_LINES ? count(lines.length, "row") : `${MOST_BAD_LINES} or more rows`;
  return (
    <section class="card stack">
      <Notice tone="danger">Nothing was imported: {bad} cannot be read.</Notice>
      <ul class="bad-lines">
        {lines.map(({ line, problem }, place) => (
          <li key={place}>
            <strong>Line {number(line)}</strong> <span>{problem}</span>
          </li>
        ))}
      </ul>
      <div class="actions">
        <p class="muted">Mend the file and choose it again, or:</p>
        <button type="button" onClick={() => onRetry({ on_error: "skip" })}>
          Import without the bad rows
        </button>
      </div>
    </section>
  );
}

function GroupChoice({ groups, onRetry }: Retrying & { groups: string[] }): JSX.Element {
  const [group, setGroup] = useState(groups[0] ?? "");
  const options = groups.map((name): [string, string] => [name, name]);
  return (
    <section class="card stack">
      <Notice tone="warning">
        Nothing was imported: the file holds {count(groups.length, "group")}, which must not mix. Import one at a time,
        each into a project of its own.
      </Notice>
      <SelectField
        label="Group"
        options={[...options, ["", "(rows that name no group)"]]}
        value={group}
        onValue={setGroup}
      />
      <div class="actions">
        <button type="button" class="primary" onClick={() => onRetry({ group })}>
          Import this group
        </button>
      </div>
    </section>
  );
}
