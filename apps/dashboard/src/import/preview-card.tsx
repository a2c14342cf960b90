import type { ImportResult } from "@compactor/client";
import type { JSX } from "preact";
import { useAction } from "../api/use-action.ts";
import { endWordOf, isSet } from "../pairs/dates.ts";
import { SelectField } from "../ui/fields.tsx";
import { count, day, number } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { EveryGroup } from "./every-group.tsx";
import { type Outcome, Warnings } from "./outcomes.tsx";
import { edgesIn, hasUngrouped, type Preview, upload } from "./upload.ts";
import { inPageWords } from "./wording.ts";

const FORMAT_NAMES: Record<string, string> = { parquet: "Parquet", graphml: "GraphML", markdown: "Markdown" };

interface PreviewCardProps {
  preview: Preview;
  /** Another preview is on its way. */
  isLoading: boolean;
  onGroup(group: string): void;
  onImported(outcomes: Outcome[]): void;
}

export function PreviewCard({ preview, isLoading, onGroup, onImported }: PreviewCardProps): JSX.Element {
  const { project, result, badLines, groups, options, mixesGroups } = preview;
  const { isBusy, error, perform } = useAction();
  const store = async (): Promise<void> => onImported([{ project, result: await upload(project, preview) }]);
  const choices = groups.map((name): [string, string] => [name, name]);

  return (
    <section class="card stack" aria-label="Preview" aria-busy={isLoading}>
      <h2>Preview, read as {FORMAT_NAMES[result.format] ?? result.format.toUpperCase()}</h2>
      {groups.length > 0 && (
        <SelectField
          label="Group"
          hint={`The file holds ${count(groups.length, "group")}, which must not mix. Import one, or each into a project of its own.`}
          options={hasUngrouped(preview) ? [...choices, ["", "(rows that name no group)"]] : choices}
          value={options.group ?? ""}
          onValue={onGroup}
        />
      )}
      <FirstEdges result={result} />
      {badLines.length > 0 && <BadLines lines={badLines} all={result.skipped} />}
      <Warnings result={result} except={["rows_skipped", "ungrouped_rows"]} />
      <p role="status">
        <bdi class="name">{project}</bdi> would gain {count(result.inserted, "edge")}
        {result.unchanged > 0 && `; ${count(result.unchanged, "is", "are")} there already`}.
      </p>
      {result.updated > 0 && (
        <Notice tone="warning">
          It would also overwrite {count(result.updated, "stored edge")} of the same id. An import cannot be undone.
        </Notice>
      )}
      {mixesGroups && (
        <Notice tone="warning">
          <bdi class="name">{project}</bdi> has edges already. Unless they are of the group{" "}
          <bdi class="name">{result.group}</bdi> too, two groups would mix, and a run could merge one's facts into the
          other's. To keep them apart, name another project.
        </Notice>
      )}
      <ErrorNotice error={error} />
      <div class="actions">
        {isBusy && <p class="muted">Importing. Keep this page open.</p>}
        {groups.length > 0 && <EveryGroup preview={preview} disabled={isLoading || isBusy} onImported={onImported} />}
        <button
          type="button"
          class={result.updated > 0 || mixesGroups ? "destructive" : "primary"}
          disabled={isLoading || edgesIn(result) === 0}
          aria-busy={isBusy}
          onClick={() => perform(store)}
        >
          {groups.length > 0
            ? "Import this group"
            : `Import ${count(edgesIn(result), result.skipped ? "good row" : "edge")}`}
        </button>
      </div>
    </section>
  );
}

function FirstEdges({ result: { first_edges = [], other_columns } }: { result: ImportResult }): JSX.Element {
  return (
    <>
      <ol class="first-edges" aria-label="The first edges">
        {first_edges.map(({ source, relation, target, fact, t_valid, t_invalid, deleted_at }, place) => (
          <li key={place}>
            {fact && (
              <p class="fact" dir="auto">
                {fact}
              </p>
            )}
            {(source || relation || target) && (
              <p class={fact ? "triple" : "fact"}>
                <bdi>{source}</bdi>
                {[relation, target].filter(Boolean).map((name, step) => (
                  <span key={step}>
                    {" → "}
                    <bdi>{name}</bdi>
                  </span>
                ))}
              </p>
            )}
            <p class="dates">
              {isSet(t_valid) && <span>true from {day(t_valid)}</span>}
              {isSet(t_invalid) && <span>{`${endWordOf(t_invalid)} ${day(t_invalid)}`}</span>}
              {deleted_at && <span class="caution">stored as deleted</span>}
            </p>
          </li>
        ))}
      </ol>
      {other_columns.length > 0 && (
        <small>
          Kept as attributes: <bdi>{other_columns.join(", ")}</bdi>
        </small>
      )}
    </>
  );
}

function BadLines({ lines, all }: { lines: Preview["badLines"]; all: number }): JSX.Element {
  return (
    <>
      <Notice tone="danger">
        {count(all, "row")} cannot be read, and would be left out. To keep all, mend the file and choose it again.
      </Notice>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul class="bad-lines" tabIndex={0} aria-label="Bad rows">
        {lines.map(({ line, problem }, place) => (
          <li key={place}>
            <strong>Line {number(line)}</strong> <span>{inPageWords(problem)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
