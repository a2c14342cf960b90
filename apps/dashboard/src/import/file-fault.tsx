import type { Problem } from "@compactor/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Notice } from "../ui/notice.tsx";
import { inPageWords } from "./wording.ts";

const NOTHING_FOUND =
  "No memories were found in this file. Choose the columns that hold each row's fact, or its source and target.";

interface FileFaultProps {
  problem: Problem;
  /** The two ways past an id that stands on different facts. */
  onNoId(): void;
  onLastRow(): void;
}

/** Why the service refuses the file, and what to do about it on this page. */
export function FileFault({ problem, onNoId, onLastRow }: FileFaultProps): JSX.Element {
  const { code, detail, columns = [] } = problem;
  const place = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void place.current?.scrollIntoView({ block: "nearest" }), [detail]);
  return (
    <div ref={place} class="stack">
      <Notice tone={columns.length > 0 ? "warning" : "danger"}>
        {code === "unknown_format" && columns.length > 0 ? NOTHING_FOUND : inPageWords(detail)}
      </Notice>
      {code === "repeated_id" && (
        <div class="actions">
          <button type="button" onClick={onLastRow}>
            Keep only the last row of each id
          </button>
          <button type="button" class="primary" onClick={onNoId}>
            Keep every row, and read no column as the id
          </button>
        </div>
      )}
    </div>
  );
}
