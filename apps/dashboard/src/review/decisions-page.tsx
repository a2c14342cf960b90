import type { ListedDecision } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { EdgeSide } from "../pairs/edge-side.tsx";
import { NodeSide } from "../pairs/node-side.tsx";
import { ProjectFrame } from "../projects/project-frame.tsx";
import type { Query } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";
import { moment } from "../ui/format.ts";
import { PAGE_SIZE, Paged } from "../ui/pager.tsx";
import { Empty } from "../ui/states.tsx";

const GONE = "It has been erased or reworded since.";
const NO_EDGES = "No live edge has this node now.";

const VERDICTS: Record<ListedDecision["verdict"], { title: string; drop: string; keep: string }> = {
  distinct: { title: "Keep both", drop: "Stays apart", keep: "Stays apart" },
  duplicate: { title: "Same fact", drop: "Merges", keep: "Takes it in" },
  same: { title: "One thing", drop: "Merges", keep: "Takes its edges" },
  different: { title: "Two things", drop: "Stays apart", keep: "Stays apart" },
  supersedes: { title: "One replaces the other", drop: "Ends", keep: "Its successor" },
};

export function DecisionsPage({ project, query: { after } }: { project: string; query: Query }): JSX.Element {
  const load = useLoad(() => api().decisions(project, { limit: PAGE_SIZE }).page(after), [after]);
  const [withdrawing, setWithdrawing] = useState<ListedDecision>();
  const mayWrite = useMayWrite();
  const empty = (
    <Empty title="No decisions">They come from the review queue, and from undos that keep edges apart.</Empty>
  );
  return (
    <ProjectFrame project={project} part="Decisions">
      <p class="muted">
        What people have decided, newest first. Each holds until the words of one of its edges change.
      </p>
      <Paged load={load} what="decisions" after={after} whenEmpty={empty}>
        {({ items }) => (
          <>
            <h2 class="unseen">Decided pairs</h2>
            {items.map((decision) => (
              <DecisionCard key={decision.id} decision={decision}>
                {mayWrite && (
                  <button type="button" class="small" onClick={() => setWithdrawing(decision)}>
                    Withdraw…
                  </button>
                )}
              </DecisionCard>
            ))}
          </>
        )}
      </Paged>
      {withdrawing && (
        <Dialog
          title="Withdraw this decision?"
          confirm="Withdraw"
          isDestructive
          onConfirm={() => api().withdrawDecision(project, withdrawing.id)}
          onClose={() => setWithdrawing(undefined)}
        >
          <DecisionCard decision={withdrawing} />
          <p>
            {["distinct", "different"].includes(withdrawing.verdict)
              ? "A later run may then merge the two."
              : "No plan will carry it out any more. What a run has already done stays, until you undo that run."}
          </p>
        </Dialog>
      )}
    </ProjectFrame>
  );
}

function DecisionCard({ decision, children }: { decision: ListedDecision; children?: ComponentChildren }): JSX.Element {
  const { verdict, keep_id, keep, drop_id, drop, decided_at, decided_by } = decision;
  const words = VERDICTS[verdict];
  return (
    <article class="pair" aria-label={`Decision on ${drop_id} and ${keep_id}`}>
      <header>
        <h3>{words.title}</h3>
        <span class="muted grows">
          {moment(decided_at)}
          {decided_by !== null && (
            <>
              , by <bdi>{decided_by}</bdi>
            </>
          )}
        </span>
        {children}
      </header>
      {decision.subject === "nodes" ? (
        <div class="sides">
          <NodeSide label={words.drop} fate="open" id={drop_id} node={decision.node} whyGone={NO_EDGES} />
          <NodeSide label={words.keep} fate="open" id={keep_id} node={decision.surviving_node} whyGone={NO_EDGES} />
        </div>
      ) : (
        <div class="sides">
          <EdgeSide label={words.drop} fate="open" id={drop_id} edge={drop} other={keep} whyGone={GONE} />
          <EdgeSide label={words.keep} fate="open" id={keep_id} edge={keep} other={drop} whyGone={GONE} />
        </div>
      )}
    </article>
  );
}
