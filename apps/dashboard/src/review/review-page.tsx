import type { Page as PageOf, Review } from "@compactor/client";
import type { JSX } from "preact";
import { useLoad } from "../api/use-load.ts";
import { KeptPairCard } from "../pairs/kept-pair-card.tsx";
import { trailTo } from "../projects/trail.ts";
import { linkTo } from "../routes.ts";
import { count, number } from "../ui/format.ts";
import { ErrorNotice, Notice } from "../ui/notice.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { KeyButton } from "./key-button.tsx";
import { type Choice, loadPairs, type Queue, useQueue } from "./use-queue.ts";

const CHOICES: Record<Choice, { shortcut: string; label: string; effect: string }> = {
  older: { shortcut: "O", label: "Keep only the older", effect: "The newer merges into it" },
  both: { shortcut: "B", label: "Keep both", effect: "They stay apart until one of them changes" },
  newer: { shortcut: "N", label: "Keep only the newer", effect: "The older merges into it" },
};

const WOULD_SHORTEN =
  "No run will merge them this way: the edge that would go is true at a time when the other is not.";

export function ReviewPage({ project }: { project: string }): JSX.Element {
  const load = useLoad(() => loadPairs(project), []);
  const lead = "Pairs that the runs left to a person. A decision changes no edge now; it holds from the next run on.";
  return (
    <Page title="Review queue" trail={trailTo(project)} lead={lead}>
      <Loaded load={load} what="pairs">
        {(first) =>
          first.items.length > 0 ? (
            <Reviewing project={project} first={first} />
          ) : (
            <Empty title="Nothing to review">
              Pairs wait here when they contradict each other, when Claude is unsure, or when merging would shorten a
              fact.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Reviewing({ project, first }: { project: string; first: PageOf<Review> }): JSX.Element {
  const queue = useQueue(project, first);
  const { pairs, hasMore, place, decided } = queue;
  const [pair, before] = [pairs[place], decided.get(place - 1)];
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
      {before && (
        <p class="muted">For the pair before, you chose “{CHOICES[before.choice].label}”. Go back to change that.</p>
      )}
    </>
  );
}

function Deciding({ pair, queue }: { pair: Review; queue: Queue }): JSX.Element {
  const decision = queue.decided.get(queue.place);
  return (
    <>
      <section class="reviewed" aria-live="polite">
        <h2 class="unseen">The pair</h2>
        <KeptPairCard pair={pair} />
      </section>
      <div class="verdicts">
        {(Object.keys(CHOICES) as Choice[]).map((choice) => {
          const { shortcut, label, effect } = CHOICES[choice];
          const when = choice === "both" ? "" : ` in the next ${pair.stage === "exact" ? "" : "tier 2 "}run`;
          const isBarred = choice === "newer" && pair.reason === "would_shorten";
          return (
            <KeyButton
              key={choice}
              shortcut={shortcut}
              disabled={isBarred}
              isChosen={decision?.choice === choice}
              onPress={() => queue.decide(choice)}
            >
              <span>
                {label}{" "}
                <small>
                  {isBarred ? "Not possible: the older is true when the newer is not." : `${effect}${when}.`}
                </small>
              </span>
            </KeyButton>
          );
        })}
      </div>
      {decision?.warnings.map(({ code, message }) => (
        <Notice key={code} tone="warning">
          The decision is recorded. {code === "would_shorten" ? WOULD_SHORTEN : message}
        </Notice>
      ))}
    </>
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
