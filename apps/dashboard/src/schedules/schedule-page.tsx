import type { Schedule } from "@compactor/client";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { fieldFaultOf, problemOf } from "../api/errors.ts";
import { api, useMayWrite, useSession } from "../api/session.ts";
import { useError } from "../api/use-action.ts";
import { useLoad } from "../api/use-load.ts";
import { binder } from "../options/binding.tsx";
import { asksClaude, draftOf, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { TotalLimitFields, totalLimitsOf, typedLimitsOf } from "../options/total-limits.tsx";
import { useProjectNames } from "../projects/names.ts";
import { go, linkTo } from "../routes.ts";
import { CheckField, ChoiceField, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { listOf, namesIn } from "../ui/name-list.ts";
import { NameListField } from "../ui/name-list-field.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { LastFiring } from "./last-firing.tsx";
import { saverOf } from "./save.ts";
import { type FilledSchedule, SaveDialog } from "./save-dialog.tsx";
import { EmptyProjects, NextFirings } from "./schedule-health.tsx";
import { cronHint } from "./wording.ts";

const blank: FilledSchedule = {
  cron: "30 3 * * *",
  time_zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  projects: [],
  input: {},
  merge_nodes: false,
  skip_unchanged: true,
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
  const [edition, setEdition] = useState(0);
  const load = useLoad(async () => (name ? api().schedule(name) : null), [edition], { isOnce: true });
  const lead = load.data && (
    <>
      Next: <NextFirings schedule={load.data} most={3} /> <EmptyProjects names={load.data.empty_projects} />{" "}
      <LastFiring schedule={load.data} />
    </>
  );
  return (
    <Page
      title={name ?? "New schedule"}
      trail={[{ label: "Schedules", href: linkTo.schedules() }]}
      lead={lead}
      isNarrow
    >
      <Loaded load={load} what="the schedule">
        {(stored) => <ScheduleForm key={stored?.revision} stored={stored} onReload={() => setEdition(edition + 1)} />}
      </Loaded>
    </Page>
  );
}

function ScheduleForm({ stored, onReload }: { stored: Schedule | null; onReload(): void }): JSX.Element {
  const given = stored ?? blank;
  const [name, setName] = useState(stored?.name ?? "");
  const [cron, setCron] = useState(given.cron);
  const [zone, setZone] = useState(given.time_zone);
  const [isForAll, setForAll] = useState(given.projects === "all");
  const [list, setList] = useState(listOf(given.projects === "all" ? [] : given.projects));
  const [draft, setDraft] = useState(draftOf(given.input, given.merge_nodes));
  const bind = binder(draft, setDraft);
  const [limits, setLimits] = useState(typedLimitsOf(given));
  const [skips, setSkips] = useState(given.skip_unchanged === true);
  const [isAsking, setAsking] = useState(false);
  const [refusal, setRefusal] = useError();
  const store = useMemo(() => saverOf(stored), []);
  const known = useProjectNames();
  const mayWrite = useMayWrite();
  const isKeyForAll = useSession().caller?.projects === null;

  const schedule: FilledSchedule = {
    cron: cron.trim(),
    time_zone: zone.trim(),
    projects: isForAll ? "all" : namesIn(list, known),
    input: optionsOf(draft),
    merge_nodes: draft.mergesNodes,
    skip_unchanged: skips,
    ...totalLimitsOf(asksClaude(draft) ? limits : typedLimitsOf(given)),
  };

  /** What can only be put right in the form is shown there, once the dialog has closed. */
  async function save(): Promise<void> {
    try {
      await store(name.trim(), schedule);
      go(linkTo.schedules());
    } catch (error) {
      if (!fieldFaultOf(error) && problemOf(error)?.code !== "schedule_changed") throw error;
      setRefusal(error as Error);
    }
  }
  function ask(): void {
    setRefusal(undefined);
    setAsking(true);
  }

  const actions = mayWrite && (
    <>
      {problemOf(refusal)?.code === "schedule_changed" && (
        <button type="button" onClick={onReload}>
          Load it again
        </button>
      )}
      <a class="button" href={linkTo.schedules()}>
        Cancel
      </a>
      <button type="submit" class="primary">
        Save…
      </button>
    </>
  );

  return (
    <>
      <Form class="card" error={isAsking ? undefined : refusal} actions={actions} onSubmit={ask}>
        <fieldset class="stack" disabled={!mayWrite}>
          {!stored && (
            <TextField
              label="Name"
              name="name"
              pattern="\s*[A-Za-z0-9][A-Za-z0-9_.\-]{0,99}\s*"
              title="Use up to 100 letters, digits, _, . and -, starting with a letter or digit."
              placeholder="nightly"
              required
              value={name}
              onValue={setName}
            />
          )}
          <div class="field-grid">
            <TextField label="When (cron)" name="cron" hint={cronHint(cron)} required value={cron} onValue={setCron} />
            <TextField
              label="Time zone"
              name="time_zone"
              suggestions={Intl.supportedValuesOf("timeZone")}
              required
              value={zone}
              onValue={setZone}
            />
          </div>
          {(isKeyForAll || isForAll) && (
            <ChoiceField label="Where" options={REACHES} value={isForAll} onValue={setForAll} />
          )}
          {!isForAll && (
            <NameListField
              label="Project"
              name="projects"
              required
              suggestions={known}
              value={list}
              onValue={setList}
            />
          )}
          <ChoiceField label="What to do" options={MODES} {...bind("dry_run")} />
          <CheckField
            label="Pass over unchanged projects"
            hint="Those in which a run could find nothing new."
            value={skips}
            onValue={setSkips}
          />
          <OptionFields draft={draft} offersNodes onChange={setDraft}>
            <TotalLimitFields value={limits} onValue={setLimits} />
          </OptionFields>
        </fieldset>
      </Form>
      {isAsking && <SaveDialog name={name.trim()} schedule={schedule} onSave={save} onClose={() => setAsking(false)} />}
    </>
  );
}
