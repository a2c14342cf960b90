// Edges end and merge, so an edge's five nearest change from night to night. To keep it from being asked about for ever,
// the ledger notes each edge whose pairs have all been answered.
import { hash } from "node:crypto";
import { PROMPT_HASHES } from "@compactor/judge";
import { forgetExamined, type Run, readExamined, recordExamined } from "@compactor/ledger";
import type { Ports } from "../ports.ts";
import type { Copy, Subject, Wording } from "./wordings.ts";

export class Examined {
  /** The edges whose candidates must be searched for. */
  readonly unexamined = new Set<Copy>();
  /**
   * For the others: the wordings that Claude did not clear. Each run takes those up again, from the cache, since an earlier
   * one may have been a dry run, and a date may since have come.
   */
  readonly leads = new Map<Copy, Wording[]>();
  private readonly keys = new Map<Copy, string>();

  private constructor(
    private readonly ports: Ports<"ledger" | "judge">,
    private readonly run: Run,
  ) {}

  static async read(ports: Ports<"ledger" | "judge">, run: Run, subjects: Subject[]): Promise<Examined> {
    const { ledger, judge } = ports;
    const examined = new Examined(ports, run);
    const stored = await ledger.readLong((tx) => readExamined(tx, run.project));
    const settings = hash("sha1", JSON.stringify([PROMPT_HASHES, judge.model, run.edge_table]));
    for (const subject of subjects) {
      for (const copy of subject.copies) {
        const identity = JSON.stringify([settings, subject.key, copy.wording.hash, copy.id, copy.created_at]);
        const key = hash("sha1", identity, "base64");
        const leads = run.input.rescan ? undefined : stored.get(key);
        stored.delete(key);
        const wordings = leads?.flatMap((lead) => subject.wordings.get(lead) ?? []);
        if (wordings) examined.leads.set(copy, wordings);
        else {
          examined.unexamined.add(copy);
          examined.keys.set(copy, key);
        }
      }
    }
    // The notes that are left are of edges that have ended, changed or gone.
    if (stored.size > 0) await ledger.writeLong((tx) => forgetExamined(tx, run.project, [...stored.keys()]));
    return examined;
  }

  async record(answered: [Copy, leads: Wording[]][]): Promise<void> {
    const notes = answered.flatMap(([copy, leads]) => {
      const key = this.keys.get(copy);
      return key ? { key, leads: leads.map(({ hash }) => hash) } : [];
    });
    if (notes.length > 0) await this.ports.ledger.writeLong((tx) => recordExamined(tx, this.run.project, notes));
  }
}
