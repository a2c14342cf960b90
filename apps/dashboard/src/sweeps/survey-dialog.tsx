import type { Sweep } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api, useMayWrite, useSession } from "../api/session.ts";
import { limitTypedBefore, PriceNotice, rememberLimit } from "../options/after-estimate.tsx";
import { asksClaude, draftOf, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { TotalLimitFields, totalLimitsOf, typedLimitsOf } from "../options/total-limits.tsx";
import { go, linkTo } from "../routes.ts";
import { projectsInWords } from "../schedules/wording.ts";
import { type ButtonProps, Dialog, DialogButton } from "../ui/dialog.tsx";

interface SurveyProps {
  /** An earlier sweep, whose projects and options the form starts from. */
  like?: Sweep;
  /** Whether to go on from that sweep's estimate to asking Claude. */
  spends?: boolean;
}

export function SurveyButton({ like, spends, ...button }: SurveyProps & ButtonProps): JSX.Element | null {
  if (!useMayWrite()) return null;
  return (
    <DialogButton {...button}>
      <SurveyDialog like={like} spends={spends} />
    </DialogButton>
  );
}

function SurveyDialog({ like, spends }: SurveyProps): JSX.Element {
  const own = useSession().caller?.projects;
  const projects = like?.projects ?? own ?? "all";
  const afterEstimate = like &&
    spends && { max_llm_calls: limitTypedBefore(like.id), max_cost_usd: like.input.max_cost_usd || undefined };
  const [draft, setDraft] = useState(
    draftOf({ ...like?.input, ...afterEstimate, dry_run: true }, like?.merge_nodes || like?.kind === "nodes"),
  );
  const [limits, setLimits] = useState(
    typedLimitsOf({
      max_total_llm_calls: like?.max_total_llm_calls || undefined,
      max_total_cost_usd: like?.max_total_cost_usd || undefined,
    }),
  );

  async function start(): Promise<void> {
    const nodes = like?.kind === "nodes" ? { nodes_only: draft.mergesNodes } : { merge_nodes: draft.mergesNodes };
    const totals = asksClaude(draft) && totalLimitsOf(limits);
    const { id } = await api().startSweep({ projects, input: optionsOf(draft), ...nodes, ...totals });
    rememberLimit(id, draft);
    go(linkTo.sweep(id));
  }

  return (
    <Dialog title="Start a survey" confirm="Start" onConfirm={start}>
      <p class="muted">
        A dry run in <bdi>{projectsInWords(projects)}</bdi>. It changes no edge. You read the totals and the plans, and
        choose what to apply.
      </p>
      <PriceNotice estimated={like} draft={draft} totals={totalLimitsOf(limits)} />
      <OptionFields draft={draft} offersNodes onChange={setDraft}>
        <TotalLimitFields value={limits} onValue={setLimits} />
      </OptionFields>
    </Dialog>
  );
}
