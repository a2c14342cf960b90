import type { Page as PageOf, Review } from "@compactor/client";
import type { JSX } from "preact";
import { api, useMayWrite } from "../api/session.ts";
import { useLoad } from "../api/use-load.ts";
import { KeptPairCard } from "../pairs/kept-pair-card.tsx";
import { ProjectFrame } from "../projects/project-frame.tsx";
import { linkTo } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";
import { count, number } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { CHOICES, type Choice, choicesFor, whyBarred } from "./choices.ts";
import { KeyButton } from "./key-button.tsx";
import { loadPairs, type Queue, useQueue } from "./use-queue.ts";

export function ReviewPage({ project }: { project: string }): JSX.Element {
  // The queue holds on to its pairs, so it starts anew if the project is deleted, be it in another tab.
  const deletions = useLoad(() => api().runs({ project, kind: "forget", limit: 1 }).page(), []);
  return (
    <ProjectFrame project={project} part="Review queue">
      <p class="muted">
        Pairs that the runs left to a person. A decision changes no edge now; it holds from the next run on.
      </p>
      <Loaded load={deletions} what="pairs">
        {({ items: [last] }) => <Pairs key={last?.id} project={project} />}
      </Loaded>
    </ProjectFrame>
  );
}

function Pairs({ project }: { project: string }): JSX.Element {
  // A queue that moved by itself would put another pair under the reader's finger.
  const load = useLoad(() => loadPairs(project), [], { isOnce: ({ items }) => items.length > 0 });
  return (
    <Loaded load={load} what="pairs">
      {(first) =>
        first.items.length > 0 ? (
          <Reviewing project={project} first={first} />
        ) : (
          <Empty title="Nothing to review">
            Pairs wait here when they contradict each other, when Claude is unsure, when merging would shorten a fact,
            or when a name fits more than one thing.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Reviewing({ project, first }: { project: string; first: PageOf<Review> }): JSX.Element {
  const queue = useQueue(project, first);
  const { pairs, hasMore, place, decided, doubt } = queue;
  const pair = pairs[place];
  const before = decided.get(place - 1);
  return (
    <>
      <div class="actions">
        <p role="status">
          <strong>{pair ? `Pair ${number(place + 1)} of ${number(pairs.length)}${hasMore ? "+" : ""}` : "End"}</strong>
        </p>
        <KeyButton shortcut="ArrowLeft" disabled={place === 0} onPress={() => queue.move(-1)}>
          Back
        </KeyButton>
        <KeyButton shortcut="ArrowRight" disabled={!pair} onPress={() => queue.move(1)}>
          {decided.has(place) ? "Next" : "Skip"}
        </KeyButton>
      </div>
      {pair ? <Deciding pair={pair} queue={queue} /> : <End project={project} queue={queue} />}
      <ErrorNotice error={queue.error} />
      {before && <p class="muted">For the pair before, you chose “{CHOICES[before].label}”. Go back to change that.</p>}
      {doubt && (
        <Dialog
          title={`${CHOICES[doubt.choice].label}?`}
          confirm="Decide so"
          isDestructive
          onConfirm={() => queue.decide(doubt.choice)}
          onClose={queue.dropDoubt}
        >
          {doubt.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
        </Dialog>
      )}
    </>
  );
}

function Deciding({ pair, queue }: { pair: Review; queue: Queue }): JSX.Element {
  return (
    <>
      <section class="reviewed" aria-live="polite">
        <h2 class="unseen">The pair</h2>
        <KeptPairCard pair={pair} />
      </section>
      {useMayWrite() && (
        <div class="verdicts" aria-busy={!queue.isReady}>
          {choicesFor(pair).map((choice) => (
            <Verdict key={choice} pair={pair} choice={choice} queue={queue} />
          ))}
        </div>
      )}
    </>
  );
}

function Verdict({ pair, choice, queue }: { pair: Review; choice: Choice; queue: Queue }): JSX.Element {
  const { shortcut, label, effect, verdict } = CHOICES[choice];
  const run =
    verdict === "same" ? "merge of nodes" : verdict === "duplicate" && pair.stage !== "exact" ? "tier 2 run" : "run";
  const isLasting = verdict === "distinct" || verdict === "different";
  const barred = whyBarred(pair, choice);
  return (
    <KeyButton
      shortcut={shortcut}
      disabled={barred !== undefined}
      isChosen={queue.decided.get(queue.place) === choice}
      onPress={() => queue.choose(choice)}
    >
      <span>
        {label} <small>{barred ?? `${effect}${isLasting ? "" : `, in the next ${run}`}.`}</small>
      </span>
    </KeyButton>
  );
}

function End({ project, queue: { pairs, decided } }: { project: string; queue: Queue }): JSX.Element {
  const skipped = pairs.length - decided.size;
  const back = (
    <a class="button primary" href={linkTo.project(project)}>
      Back to the project
    </a>
  );
  return (
    <Empty title="That was the last pair" action={back}>
      You decided {count(decided.size, "pair")}.{skipped > 0 && ` ${count(skipped, "is", "are")} still in the queue.`}
    </Empty>
  );
}
