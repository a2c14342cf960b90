import type { Schedule, ScheduleInput } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { DEFAULTS, draftOf, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { linkTo } from "../routes.ts";
import { ChoiceField, Form, TextField } from "../ui/fields.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { namesIn, ProjectListField } from "./project-list-field.tsx";
import { SaveDialog } from "./save-dialog.tsx";
import { cronInWords } from "./wording.ts";

type Definition = Pick<Schedule, "name" | "cron" | "time_zone" | "projects" | "input" | "max_total_llm_calls">;

const blank: Definition = {
  name: "",
  cron: "30 3 * * *",
  time_zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  projects: [],
  input: DEFAULTS,
  max_total_llm_calls: 10_000,
};

const REACHES = [
  { value: false, label: "Some projects", hint: "Those that you name." },
  { value: true, label: "All projects", hint: "Every one that has edges when it fires." },
];

const MODES = [
  { value: true, label: "Only plan", hint: "Dry runs, for you to read and apply." },
  { value: false, label: "Change edges", hint: "Without asking. Each run can be undone." },
];

/** Without a name, for a new schedule. */
export function SchedulePage({ name }: { name?: string }): JSX.Element {
  const load = useLoad<Definition>(async () => (name ? api().schedule(name) : blank), []);
  return (
    <Page title={name ?? "New schedule"} trail={[{ label: "Schedules", href: linkTo.schedules() }]} isNarrow>
      <Loaded load={load} what="the schedule">
        {(stored) => <ScheduleForm stored={stored} isNew={!name} />}
      </Loaded>
    </Page>
  );
}

function ScheduleForm({ stored, isNew }: { stored: Definition; isNew: boolean }): JSX.Element {
  const [name, setName] = useState(stored.name);
  const [cron, setCron] = useState(stored.cron);
  const [zone, setZone] = useState(stored.time_zone);
  const [isForAll, setForAll] = useState(stored.projects === "all");
  const [list, setList] = useState({ added: stored.projects === "all" ? [] : stored.projects, typed: "" });
  const [draft, setDraft] = useState(draftOf(stored.input));
  const [budget, setBudget] = useState(String(stored.max_total_llm_calls));
  const [isAsking, setAsking] = useState(false);

  const schedule: Required<ScheduleInput> = {
    cron,
    time_zone: zone,
    projects: isForAll ? "all" : namesIn(list),
    input: optionsOf(draft),
    max_total_llm_calls: Number(budget),
  };

  return (
    <>
      <Form class="card" onSubmit={() => setAsking(true)}>
        {isNew && (
          <TextField
            label="Name"
            pattern="[A-Za-z0-9][A-Za-z0-9_.\-]{0,99}"
            title="Up to 100 letters, digits, _, . and -, starting with a letter or digit."
            placeholder="nightly"
            required
            value={name}
            onValue={setName}
          />
        )}
        <div class="field-grid">
          <TextField
            label="When (cron)"
            hint={cronInWords(cron) ?? "Five fields, as in 30 3 * * *; or @every 6h."}
            required
            value={cron}
            onValue={setCron}
          />
          <TextField
            label="Time zone"
            suggestions={Intl.supportedValuesOf("timeZone")}
            required
            value={zone}
            onValue={setZone}
          />
        </div>
        <ChoiceField label="Where" options={REACHES} value={isForAll} onValue={setForAll} />
        {!isForAll && <ProjectListField list={list} onChange={setList} />}
        <ChoiceField
          label="What to do"
          options={MODES}
          value={draft.dry_run}
          onValue={(dry_run) => setDraft({ ...draft, dry_run })}
        />
        <OptionFields draft={draft} onChange={setDraft} />
        {draft.tier === 2 && (
          <TextField
            label="Most requests to Claude in one firing"
            hint="Shared by all of its projects."
            type="number"
            min={0}
            required
            value={budget}
            onValue={setBudget}
          />
        )}
        <div class="actions">
          <a class="button" href={linkTo.schedules()}>
            Cancel
          </a>
          <button type="submit" class="primary">
            Save…
          </button>
        </div>
      </Form>
      {isAsking && <SaveDialog name={name} schedule={schedule} isNew={isNew} onClose={() => setAsking(false)} />}
    </>
  );
}
