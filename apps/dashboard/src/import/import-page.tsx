import type { JSX, TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import { problemOf } from "../api/errors.ts";
import { projectMeantBy, useProjectNames } from "../projects/names.ts";
import { Field, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Page } from "../ui/page.tsx";
import { Loading } from "../ui/states.tsx";
import { ColumnMap, type Columns, type Mapping, optionOf, UNMAPPED } from "./column-map.tsx";
import { FileFault } from "./file-fault.tsx";
import { type Outcome, Outcomes } from "./outcomes.tsx";
import { PreviewCard } from "./preview-card.tsx";
import { type Reading, ReadingOptions } from "./reading-options.tsx";
import { type Preview, previewOf } from "./upload.ts";

const FORMATS =
  "JSON, NDJSON, CSV, Markdown, Parquet or GraphML, gzipped or not: sentences, notes, edges, or an export of mem0, " +
  "the MCP memory server, Qdrant, Chroma, LanceDB, Graphiti, Zep, LightRAG, GraphRAG or Neo4j.";

/** All that was chosen for one file, and what has been learned of its columns. */
interface Choice {
  file?: File;
  reading: Reading;
  mapping: Mapping;
  columns?: Columns;
}

/** What the form has led to. Any change to the form ends it, so that only what was previewed is imported. */
interface Sight {
  isLoading?: boolean;
  preview?: Preview;
  error?: Error;
}

export function ImportPage({ initialProject = "" }: { initialProject?: string }): JSX.Element {
  const [project, setProject] = useState(initialProject);
  const [choice, setChoice] = useState<Choice>({ reading: {}, mapping: {} });
  const [sight, setSight] = useState<Sight>({});
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const known = useProjectNames();
  const turn = useRef(0);

  function show(next: Sight): number {
    setSight(next);
    return ++turn.current;
  }
  function learn(names: string[], read: Columns["read"]): void {
    setChoice((now) => ({ ...now, columns: { names: [...new Set(names)].filter(Boolean).sort(), read } }));
  }

  async function look(load: () => Promise<Preview>): Promise<void> {
    const own = show({ preview: sight.preview, isLoading: true });
    try {
      const preview = await load();
      if (own !== turn.current) return;
      const { columns, other_columns } = preview.result;
      learn([...Object.values(columns).flat(), ...other_columns], columns);
      show({ preview });
    } catch (error) {
      if (own !== turn.current) return;
      const { columns } = problemOf(error) ?? {};
      if (columns?.length) learn(columns, {});
      show({ error: error as Error });
    }
  }

  function begin({ file, reading, mapping }: Choice): void {
    if (!file || !project.trim()) return;
    const options = { ...reading, encoding: reading.encoding?.trim() || undefined, columns: optionOf(mapping) };
    setOutcomes([]);
    void look(async () =>
      previewOf({ project: await projectMeantBy(project), file, options, badLines: [], groups: [] }),
    );
  }

  /** Choosing the same file again, once it is mended, counts as a `cancel`, and keeps the choices made for it. */
  function takeFile({ currentTarget }: TargetedEvent<HTMLInputElement>): void {
    const file = currentTarget.files?.[0];
    if (file === choice.file) return;
    setChoice(file?.name === choice.file?.name ? { ...choice, file } : { file, reading: {}, mapping: {} });
    show({});
  }

  const { preview, error, isLoading = false } = sight;
  const problem = problemOf(error);
  // The page answers a fault of the file itself, below the form. Any other is the form's.
  const fileFault = problem?.status === 422 || problem?.field === "columns" ? problem : undefined;
  function choose(next: Choice): void {
    setChoice(next);
    begin(next);
  }
  const submit = (
    <button type="submit" class={preview ? undefined : "primary"} aria-busy={isLoading}>
      Preview
    </button>
  );
  return (
    <Page title="Import a file" lead="You see how the file is read before anything is stored." isNarrow>
      <Form class="card" error={fileFault ? undefined : error} actions={submit} onSubmit={() => begin(choice)}>
        <Field label="File" hint={FORMATS}>
          {(control) => <input {...control} type="file" required onChange={takeFile} onCancel={takeFile} />}
        </Field>
        <TextField
          label="Project"
          name="project"
          hint="A new name, or one that exists."
          suggestions={known}
          required
          pattern="(?!\s*\.{0,2}\s*$).*"
          title="A name needs more than spaces, or one or two dots."
          value={project}
          onValue={(typed) => {
            setProject(typed);
            show({});
          }}
        />
        <ReadingOptions
          reading={choice.reading}
          onChange={(reading) => {
            setChoice({ ...choice, reading });
            show({});
          }}
        />
      </Form>
      {fileFault && (
        <FileFault
          problem={fileFault}
          onNoId={() => choose({ ...choice, mapping: { ...choice.mapping, id: UNMAPPED } })}
          onLastRow={() => choose({ ...choice, reading: { ...choice.reading, on_repeated_id: "last" } })}
        />
      )}
      {choice.columns && outcomes.length === 0 && (
        <ColumnMap
          columns={choice.columns}
          mapping={choice.mapping}
          onChange={(mapping) => choose({ ...choice, mapping })}
        />
      )}
      {isLoading && !preview && <Loading what="the preview" />}
      {preview && (
        <PreviewCard
          preview={preview}
          isLoading={isLoading}
          onGroup={(group) => look(() => previewOf({ ...preview, options: { ...preview.options, group } }))}
          onImported={(done) => {
            setOutcomes(done);
            show({});
          }}
        />
      )}
      {outcomes.length > 0 && <Outcomes outcomes={outcomes} />}
    </Page>
  );
}
