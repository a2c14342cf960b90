import type { EdgeSummary } from "@compactor/client";
import { createContext, type JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { linkTo } from "../routes.ts";
import { day } from "../ui/format.ts";
import { endWordOf, isSet } from "./dates.ts";
import { compareWords } from "./word-diff.ts";

/** Within it, an edge's id leads to that edge and its history. */
export const ProjectOfEdges = createContext<string | undefined>(undefined);

export interface EdgeSideProps {
  label: string;
  fate: "dropped" | "ended" | "kept" | "open";
  id: string;
  /** Null once the undo window has closed. */
  edge: EdgeSummary | null;
  /** What differs from this one is marked. */
  other?: EdgeSummary | null;
  /** Why `edge` is null, if for another reason. */
  whyGone?: string;
}

export function EdgeLink({ id }: { id: string }): JSX.Element {
  const project = useContext(ProjectOfEdges);
  return <code title={id}>{project === undefined ? id : <a href={linkTo.edge(project, id)}>{id}</a>}</code>;
}

/** One half of a pair. */
export function EdgeSide({ label, fate, id, edge, other, whyGone }: EdgeSideProps): JSX.Element {
  return (
    <div class={`side ${fate}`}>
      <p class="side-label">
        <strong>{label}</strong> <EdgeLink id={id} />
      </p>
      {edge ? (
        <Statement edge={edge} other={other ?? edge} />
      ) : (
        <p class="muted">{whyGone ?? "Its text is no longer kept: the undo window has closed."}</p>
      )}
    </div>
  );
}

function Statement({ edge, other }: { edge: EdgeSummary; other: EdgeSummary }): JSX.Element {
  const marked = (field: "fact" | "source" | "relation" | "target"): JSX.Element => (
    <Marked text={edge[field]} other={other[field]} />
  );
  const dated = (words: string, time: string | null): JSX.Element | null =>
    !isSet(time) ? null : (
      <span>
        {words}{" "}
        <time dateTime={time} title={time}>
          {day(time)}
        </time>
      </span>
    );
  return (
    <>
      {edge.fact && (
        <p class="fact" dir="auto">
          {marked("fact")}
        </p>
      )}
      {(edge.source || edge.relation || edge.target) && (
        <p class={edge.fact ? "triple" : "fact"}>
          {marked("source")} {edge.relation && <>→ {marked("relation")} </>}
          {edge.target && <>→ {marked("target")}</>}
        </p>
      )}
      <p class="dates">
        {dated("recorded", edge.created_at)}
        {dated("true from", edge.t_valid)}
        {dated(endWordOf(edge.t_invalid), edge.t_invalid)}
      </p>
    </>
  );
}

function Marked({ text, other }: { text: string; other: string }): JSX.Element {
  const spans = useMemo(() => compareWords(text, other), [text, other]);
  return <bdi>{spans.map((span, place) => (span.differs ? <mark key={place}>{span.text}</mark> : span.text))}</bdi>;
}
