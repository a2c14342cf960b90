import type { Change, Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { EdgeLink, EdgeSide } from "../pairs/edge-side.tsx";
import { NodeSide } from "../pairs/node-side.tsx";
import { FLAGS, STAGES, similarityOf, whySkipped } from "../pairs/wording.ts";
import { DEEDS, type Deed, deedOf, fateOfSubject, roleOfSurvivor, sequelOf, whyErased } from "./change-wording.ts";
import { RunLink } from "./run-link.tsx";
import type { Ticks } from "./use-ticks.ts";

interface ChangeCardProps {
  change: Change;
  /** Of the run that the change belongs to. */
  kind: Run["kind"];
  /** Given while it can be ticked and unticked. */
  ticks?: Ticks;
  action?: ComponentChildren;
}

export function ChangeCard({ change, kind, ticks, action }: ChangeCardProps): JSX.Element {
  const { stage, edge_id, node, similarity, flags } = change;
  const name = node?.name ?? edge_id;
  const deed = deedOf(change, kind, ticks ? ticks.isTicked(change) : !change.excluded);
  const [label, tone] = DEEDS[deed];
  const sequel = sequelOf(change, deed);
  const heading = <h3>{stage === "purge" && node !== undefined ? "Empty node" : STAGES[stage]}</h3>;
  const Sides = node === undefined ? Edges : Nodes;
  return (
    <article class="pair" aria-label={`Change of ${name}`}>
      <header>
        {ticks ? (
          <label class="check">
            <input
              type="checkbox"
              aria-label={`${STAGES[stage]}: ${stage === "end" ? "end" : "drop"} ${name}`}
              checked={deed !== "unticked"}
              onChange={() => ticks.toggle(change)}
            />
            {heading}
          </label>
        ) : (
          heading
        )}
        {stage === "semantic" && similarity !== null && <span class="muted">{similarityOf(similarity)}</span>}
        {flags.map((flag) => (
          <span key={flag} class="flag">
            {FLAGS[flag]}
          </span>
        ))}
        <span class={`badge ${tone}`}>{label}</span>
        {sequel && <span class="muted">{sequel}</span>}
        {action}
      </header>
      <Sides change={change} deed={deed} kind={kind} />
      <Differences change={change} />
      <Reason change={change} deed={deed} />
    </article>
  );
}

interface SidesProps {
  change: Change;
  deed: Deed;
  kind: Run["kind"];
}

const isMade = (deed: Deed): boolean => deed === "planned" || deed === "applied";

/** In a chain, the other side shows the text that really survives. */
function Edges({ change, deed, kind }: SidesProps): JSX.Element {
  const { stage, edge_id, edge, survivor_id, last_survivor_id, last_survivor = null } = change;
  const isChained = isMade(deed) && last_survivor_id !== undefined;
  const survivor = isChained ? last_survivor : change.survivor;
  return (
    <>
      <div class="sides">
        <EdgeSide
          label={fateOfSubject(change, deed, kind)}
          fate={!isMade(deed) ? "open" : stage === "end" ? "ended" : "dropped"}
          id={edge_id}
          edge={edge}
          other={survivor}
        />
        {survivor_id === null ? (
          <p class="side muted">{whyErased(change)}</p>
        ) : (
          <EdgeSide
            label={roleOfSurvivor(change, deed)}
            fate={isMade(deed) ? "kept" : "open"}
            id={isChained ? last_survivor_id : survivor_id}
            edge={survivor}
            other={edge}
          />
        )}
      </div>
      {isChained && survivor_id !== null && (
        <footer>
          By way of <EdgeLink id={survivor_id} />, which merges too in the same run.
        </footer>
      )}
    </>
  );
}

function Nodes({ change, deed, kind }: SidesProps): JSX.Element {
  const { edge_id, node, survivor_id, surviving_node } = change;
  const made = isMade(deed);
  return (
    <div class="sides">
      <NodeSide label={fateOfSubject(change, deed, kind)} fate={made ? "dropped" : "open"} id={edge_id} node={node} />
      <NodeSide
        label={roleOfSurvivor(change, deed)}
        fate={made ? "kept" : "open"}
        id={survivor_id}
        node={surviving_node}
      />
    </div>
  );
}

function Differences({ change: { differences } }: { change: Change }): JSX.Element | null {
  if (differences.length === 0) return null;
  const side = (which: "edge" | "survivor"): JSX.Element => (
    <dl class={`side ${which === "edge" ? "dropped" : "kept"}`}>
      {differences.map((difference) => (
        <div key={difference.name}>
          <dt dir="auto">{difference.name}</dt>
          <dd>{difference[which] === undefined ? "not set" : <mark dir="auto">{difference[which]}</mark>}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <section class="sides differences" aria-label="Fields that differ">
      {side("edge")}
      {side("survivor")}
    </section>
  );
}

function Reason({ change, deed }: Omit<SidesProps, "kind">): JSX.Element | null {
  const { stage, state, reason, decided_by, blocked_by } = change;
  if (state === "skipped" || reason === "partly_restored") {
    return deed === "unticked" ? null : (
      <footer>
        {whySkipped(change)}{" "}
        {blocked_by && (
          <>
            First undo the <RunLink id={blocked_by} />.
          </>
        )}
      </footer>
    );
  }
  if (decided_by === "rule") return null;
  if (decided_by === "person") {
    return <footer>A person decided so.{stage === "end" && " The fact stays stored, with its end date."}</footer>;
  }
  if (reason === null) return <footer>Confirmed by Claude, whose reason is not stored.</footer>;
  return (
    <footer>
      <strong>Claude:</strong> <bdi>{reason}</bdi>
    </footer>
  );
}
