import type { ImportResult } from "@compactor/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../api/errors.ts";
import { linkTo } from "../routes.ts";
import { count, number } from "../ui/format.ts";
import { Notice } from "../ui/notice.tsx";
import { edgesIn } from "./upload.ts";
import { inPageWords } from "./wording.ts";

/** With neither a result nor an error, it was not tried. */
export interface Outcome {
  project: string;
  result?: ImportResult;
  error?: Error;
}

export function Outcomes({ outcomes }: { outcomes: Outcome[] }): JSX.Element {
  const place = useRef<HTMLElement>(null);
  useLayoutEffect(() => void place.current?.scrollIntoView({ block: "nearest" }), [outcomes]);
  const results = outcomes.flatMap(({ result }) => result ?? []);
  const edges = results.reduce((sum, one) => sum + edgesIn(one), 0);
  const left = outcomes.length - results.length;
  return (
    <section class="stack" ref={place}>
      <Notice tone={left > 0 ? "warning" : "good"}>
        Imported {count(edges, "edge")} into {count(results.length, "project")}.
        {left > 0 && ` ${count(left, "group was", "groups were")} not imported.`}
      </Notice>
      {outcomes.map(({ project, result, error }) => (
        <article key={project} class="card stack" aria-label={project}>
          {result ? (
            <>
              <p>
                <a class="name" href={linkTo.project(project)} dir="auto">
                  {project}
                </a>{" "}
                <small>
                  {number(result.inserted)} new, {number(result.updated)} updated, {number(result.unchanged)} unchanged
                </small>
              </p>
              <Warnings result={result} except={outcomes.length > 1 ? ["ungrouped_rows"] : []} />
            </>
          ) : (
            <p>
              <bdi class="name">{project}</bdi>{" "}
              <small class="caution">{error ? inPageWords(messageOf(error)) : "Not tried."}</small>
            </p>
          )}
        </article>
      ))}
    </section>
  );
}

export function Warnings({ result, except }: { result: ImportResult; except: string[] }): JSX.Element {
  return (
    <>
      {result.warnings
        .filter(({ code }) => !except.includes(code))
        .map(({ code, message }) => (
          <Notice key={code} tone="warning">
            {inPageWords(message)}
          </Notice>
        ))}
    </>
  );
}
