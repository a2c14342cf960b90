import type { Change, Run } from "@compactor/client";
import type { JSX } from "preact";
import { useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { linkTo, type Query } from "../routes.ts";
import { Loaded } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { type Aftermath, loadAftermath } from "./aftermath.ts";
import { ApplyBar } from "./apply-bar.tsx";
import { ChangeList } from "./change-list.tsx";
import { Estimate } from "./estimate.tsx";
import { FieldNotes } from "./field-notes.tsx";
import { KeptPairList } from "./kept-pair-list.tsx";
import { isInUndoWindow, isUnderWay, makesPlan, stillApplied, tallyWhere, total } from "./outcome.ts";
import { RunDetails } from "./run-details.tsx";
import { RunNotices } from "./run-notices.tsx";
import { RunTotals } from "./run-totals.tsx";
import { UndoBar, UndoOne } from "./undo.tsx";
import { useTicks } from "./use-ticks.ts";

export function EndedRun({ run, query }: { run: Run; query: Query }): JSX.Element {
  const load = useLoad(() => loadAftermath(run), [run.id], {
    isChanging: ({ followUps }) => followUps.some(isUnderWay),
  });
  return (
    <Loaded load={load} what="its changes">
      {(aftermath) => <Findings run={run} query={query} {...aftermath} />}
    </Loaded>
  );
}

function Findings({ run, query, followUps, counts, overtaker }: Aftermath & { run: Run; query: Query }): JSX.Element {
  const ticks = useTicks(run.id);
  const applied = stillApplied(run, followUps);
  const ticked = tallyWhere(counts, ({ state, excluded }) => state === "planned" && !excluded);
  const unticked = total(tallyWhere(counts, ({ state, excluded }) => state === "planned" && excluded));
  const isSettled = !followUps.some(isUnderWay);
  const canAct = useMayWrite() && isSettled && isInUndoWindow(run);
  const canApply = canAct && makesPlan(run) && total(ticked) + unticked > 0;
  const canUndo = canAct && total(applied) > 0;
  const undoOf = (change: Change): JSX.Element => <UndoOne run={run} change={change} />;

  const tab = query.tab === "details" ? "Details" : query.tab === "kept" ? "Kept pairs" : "Changes";
  const links = {
    Changes: linkTo.run(run.id),
    ...(makesPlan(run) && { "Kept pairs": linkTo.run(run.id, { tab: "kept" }) }),
    Details: linkTo.run(run.id, { tab: "details" }),
  };
  const tabs = <Tabs label="Parts of the run" links={links} current={tab} />;

  return (
    <>
      <RunTotals run={run} counts={counts} isOvertaken={!!overtaker} />
      <RunNotices run={run} followUps={followUps} counts={counts} overtaker={overtaker} />
      <FieldNotes run={run} />
      <Estimate run={run} />
      {tab === "Changes" && (
        <ChangeList
          key={isSettled}
          run={run}
          query={query}
          tabs={tabs}
          ticks={canApply ? ticks : undefined}
          undoOf={canUndo ? undoOf : undefined}
        />
      )}
      {tab === "Kept pairs" && <KeptPairList run={run} query={query} tabs={tabs} />}
      {tab === "Details" && <RunDetails run={run} tabs={tabs} />}
      {(canApply || canUndo) && (
        <div class="action-bar">
          {canUndo && <UndoBar run={run} applied={applied} />}
          {canApply && (
            <ApplyBar run={run} ticked={ticked} unticked={unticked} ticks={ticks} isOvertaken={!!overtaker} />
          )}
        </div>
      )}
    </>
  );
}
