// For each edge, the older facts that it may have replaced. No threshold would find them: a fact and its replacement are
// often no more alike than any two facts of one person.
import type { Run } from "@compactor/ledger";
import { indexBy } from "@compactor/rules";
import { findNearest, SPELLING_DIMENSIONS, unitCopyOf } from "@compactor/similarity";
import type { EdgeVector } from "@compactor/store";
import type { Ports } from "../ports.ts";
import { cachedModelOf, embedMissing } from "../semantic/embed.ts";
import { isBySpelling } from "../semantic/scan.ts";
import { spelledEdges } from "../semantic/spelling.ts";
import { type Copy, countBefore, type Subject, type Wording } from "./wordings.ts";

export type SearchPorts = Ports<"store" | "ledger" | "judge" | "limits" | "signal" | "report">;

export interface Candidates {
  /** By edge: the wordings that it may have replaced. */
  older: Map<Copy, Wording[]>;
  /** The edges that had no usable vector, and so have only the candidates of a like relation. */
  withoutVector: Set<Copy>;
}

const MOST_SIMILAR = 5;
const LATEST_OF_A_LABEL = 5;
/** What a row costs at least, in bytes, however short its vector. */
const LEAST_BYTES_PER_ROW = 512;

interface Row {
  subject: Subject;
  wording: Wording;
  vector: Float32Array;
  /** Only rows of one pool may be compared: they have one subject, and vectors of one origin and length. */
  pool: string;
}

type StreamOf = (ids: string[], onVector: (edge: EdgeVector) => void) => Promise<void>;

interface Similar {
  wording: Wording;
  similarity: number;
}

/** Finds the candidates of the `wanted` edges. */
export async function findCandidates(
  ports: SearchPorts,
  run: Run,
  subjects: Subject[],
  wanted: Set<Copy>,
): Promise<Candidates> {
  const searched = subjects.filter(({ copies }) => copies.some((copy) => wanted.has(copy)));
  const similar = searched.length > 0 ? await findSimilar(ports, run, searched, wanted) : new Map<Copy, Similar[]>();
  const candidates: Candidates = { older: new Map(), withoutVector: new Set() };
  for (const { copies } of searched) {
    const latestByLabel = new Map<string, Wording[]>();
    for (const copy of copies) {
      const { wording } = copy;
      const others = (latestByLabel.get(wording.label) ?? []).filter((other) => other !== wording);
      const latest = others.slice(0, LATEST_OF_A_LABEL);
      if (wording.label !== "") latestByLabel.set(wording.label, [wording, ...latest]);
      if (!wanted.has(copy)) continue;
      const nearest = similar.get(copy)?.map(({ wording }) => wording);
      if (!nearest) candidates.withoutVector.add(copy);
      candidates.older.set(copy, [...new Set([...(nearest ?? []), ...latest])]);
    }
  }
  return candidates;
}

/** Holds two blocks of vectors at a time. An edge without a usable vector has no entry in the result. */
async function findSimilar(
  ports: SearchPorts,
  run: Run,
  subjects: Subject[],
  wanted: Set<Copy>,
): Promise<Map<Copy, Similar[]>> {
  const { store, judge, limits, report } = ports;
  if (judge.embedder) await embedMissing(ports, run, judge.embedder);
  const source = { sameNodes: false, model: judge.embedder && cachedModelOf(run, judge.embedder) };
  const dimensions = await store.sampleDimensions(source.model);
  const bySpelling = isBySpelling(source, dimensions);
  const streamOf: StreamOf = (ids, onVector) => {
    const share = { blocks: 1, left: 0, right: 0, readers: 1, reader: 0, ids };
    if (!bySpelling) return store.streamVectors(source, share, onVector);
    return spelledEdges(ports).streamVectors(source, share, (edge) => onVector({ ...edge, group: "spelled" }));
  };
  const bytesPerRow = Math.max(4 * (bySpelling ? SPELLING_DIMENSIONS : dimensions), LEAST_BYTES_PER_ROW);
  const rowsPerBlock = Math.ceil(limits.blockBytes / 2 / bytesPerRow);
  const all = subjects.flatMap((subject) => [...subject.wordings.values()].map((wording) => ({ subject, wording })));
  const blocks = Array.from({ length: Math.ceil(all.length / rowsPerBlock) }, (_, block) =>
    all.slice(block * rowsPerBlock, (block + 1) * rowsPerBlock),
  );

  const similar = new Map<Copy, Similar[]>();
  for (const [done, block] of blocks.entries()) {
    report({ done, total: blocks.length, phase: "scan" });
    const lastAsking = new Map<Subject, number>();
    for (const { subject, wording } of block) {
      const last = wording.copies.findLast((copy) => wanted.has(copy));
      if (last) lastAsking.set(subject, Math.max(lastAsking.get(subject) ?? 0, last.place));
    }
    if (lastAsking.size === 0) continue;
    const asking = await readRows(streamOf, block);
    for (const other of blocks) {
      const older = other.filter(({ subject, wording }) => firstPlaceOf(wording) < (lastAsking.get(subject) ?? 0));
      const rows = other === block ? asking : await readRows(streamOf, older);
      if (rows.size > 0) await compare(ports, asking, rows, wanted, similar);
    }
  }
  return similar;
}

const firstPlaceOf = ({ copies }: Wording): number => (copies[0] as Copy).place;

/** The rows by pool, each in the order given. A wording takes the vector of any of its copies. */
async function readRows(streamOf: StreamOf, entries: Pick<Row, "subject" | "wording">[]): Promise<Map<string, Row[]>> {
  const wordingOf = new Map(entries.flatMap(({ wording }) => wording.copies.map(({ id }) => [id, wording])));
  const found = new Map<Wording, { vector: Float32Array; group: string }>();
  if (entries.length === 0) return new Map();
  await streamOf([...wordingOf.keys()], ({ id, vector, group }) => {
    const wording = wordingOf.get(id);
    if (!wording || !vector || found.has(wording)) return;
    const unit = unitCopyOf(vector);
    if (unit) found.set(wording, { vector: unit, group });
  });
  const rows = entries.flatMap(({ subject, wording }): Row[] => {
    const { vector, group } = found.get(wording) ?? {};
    return vector ? [{ subject, wording, vector, pool: `${subject.key} ${group}` }] : [];
  });
  return indexBy(rows, ({ pool }) => [pool]);
}

/** Adds to `similar` what the wanted copies of the `asking` rows find among `pools`. */
async function compare(
  { signal }: SearchPorts,
  asking: Map<string, Row[]>,
  pools: Map<string, Row[]>,
  wanted: Set<Copy>,
  similar: Map<Copy, Similar[]>,
): Promise<void> {
  for (const [pool, askingRows] of asking) {
    const rows = pools.get(pool) ?? [];
    const queries = askingRows.flatMap(({ wording, vector }) =>
      wording.copies
        .filter((copy) => wanted.has(copy))
        .map((copy) => ({ copy, vector, among: countBefore(rows, (row) => firstPlaceOf(row.wording), copy.place) })),
    );
    // One more, as a later copy finds its own wording too.
    const count = MOST_SIMILAR + 1;
    const nearest = await findNearest({ rows: rows.map(({ vector }) => vector), queries, count, signal });
    queries.forEach(({ copy }, query) => {
      const found = (nearest[query] ?? []).map(({ row, similarity }) => ({
        wording: (rows[row] as Row).wording,
        similarity,
      }));
      const known = [...(similar.get(copy) ?? []), ...found.filter(({ wording }) => wording !== copy.wording)];
      similar.set(copy, known.sort((a, b) => b.similarity - a.similarity).slice(0, MOST_SIMILAR));
    });
  }
}
