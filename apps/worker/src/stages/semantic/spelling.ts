// A project with no vectors, and no service to make some, is compared by the spelling of its facts.
import type { Notice } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import type { Edge } from "@compactor/rules";
import { spellingOf } from "@compactor/similarity";
import type { EdgeVector, RunEdges } from "@compactor/store";
import type { Ports } from "../ports.ts";
import type { Findings } from "./findings.ts";

/** Facts may be 64 KiB each. */
const EDGES_AT_ONCE = 500;

/** The run as a comparison of spellings reads it. Their cosines are lower than a model's, so it has its own threshold. */
export function forSpellings(run: Run): Run {
  const { similarity_threshold: forVectors, spelling_threshold = forVectors === 0.9 ? 0.6 : forVectors } = run.input;
  return { ...run, input: { ...run.input, similarity_threshold: spelling_threshold } };
}

const textOf = ({ source, relation, target, fact }: Edge): string => fact.trim() || `${source} ${relation} ${target}`;

/** "Lives in Leeds", observed of two entities, is spelled alike and is two facts. */
const subjectOf = ({ source, target }: Edge): string => (target === "" ? source : "");

/** The store's edges, each with the spelling of its fact as its vector. */
export function spelledEdges({ store, ledger }: Ports<"store" | "ledger">): Pick<RunEdges, "streamVectors"> {
  return {
    async streamVectors(source, share, onVector) {
      const listed = new Map<string, Pick<EdgeVector, "block" | "group">>();
      await store.streamVectors(source, share, ({ id, block, group }) => listed.set(id, { block, group }));
      const ids = [...listed.keys()];
      for (let done = 0; done < ids.length; done += EDGES_AT_ONCE) {
        for (const edge of await ledger.readLong((tx) => store.readEdges(tx, ids.slice(done, done + EDGES_AT_ONCE)))) {
          const { block, group } = listed.get(edge.id) as EdgeVector;
          onVector({ id: edge.id, block, group: `${group} ${subjectOf(edge)}`, vector: spellingOf(textOf(edge)) });
        }
      }
    },
  };
}

export function noticeOfSpellings({ input }: Run, { bySpelling, vectorsCompared }: Findings): Notice[] {
  if (!bySpelling || vectorsCompared === 0) return [];
  const message =
    `No edge has a vector, so tier 2 compared spellings, above a cosine of ${input.similarity_threshold}. ` +
    "That misses rewordings that share few words; to find those too, set EMBEDDINGS_URL.";
  return [{ code: "compared_spellings", message }];
}
