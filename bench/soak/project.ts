import assert from "node:assert/strict";
import { countsFor, type Job, NO_CHANGES } from "./jobs.ts";
import { CONTESTED, countRemoved, isOf, isWriters, memoryOf, mustStay } from "./memory.ts";
import type { Report } from "./operations.ts";
import { persistently } from "./patience.ts";
import type { Store } from "./stores.ts";
import { Writer } from "./writer.ts";

/** A memory as it is seeded, and as each job leaves it when nothing disturbs it. */
export interface Reference {
  people: number;
  before: string[];
  after: Map<Job, string[]>;
}

let seeded = 0;

/** Returns the name of a new project. Each try takes another: one that seemed to fail may have committed. */
export function seed(store: Store, people: number): Promise<string> {
  return persistently(async () => {
    const project = `fa${String(seeded++).padStart(6, "0")}`;
    await store.insert(project, memoryOf(project, people));
    return project;
  });
}

/** Less what must differ between two projects: the name, and the live writer's edges. */
export async function dump(store: Store, project: string): Promise<string[]> {
  const rows = await persistently(() => store.dump(project));
  return rows.flatMap((row) => (isWriters(row) ? [] : row.replaceAll(project, ""))).sort();
}

/** A seeded project and its live writer. Each check holds what the service reports against the store itself. */
export class Project {
  readonly writer: Writer;

  constructor(
    private readonly store: Store,
    readonly name: string,
    private readonly reference: Reference,
    random: () => number,
  ) {
    this.writer = new Writer(store, name, random);
  }

  /** A dry run has planned the whole job, and changed nothing. */
  async checkPlanned(job: Job, report: Report): Promise<void> {
    const { people, before } = this.reference;
    const { label, contested, rows } = await this.observe(report);
    const planned = report.counts.exact_deduped - countsFor(job, people, 0).exact_deduped;
    assert.ok(planned >= 0 && planned <= CONTESTED, label);
    assert.deepEqual([report.counts, contested, rows], [countsFor(job, people, planned), 0, before], label);
  }

  /** The counts are what has changed. Unless the job was cancelled, the store is as an undisturbed one leaves it. */
  async checkDone(job: Job, report: Report): Promise<void> {
    const { people, after } = this.reference;
    const { label, contested, rows, changed } = await this.observe(report);
    assert.deepEqual(report.counts, { ...changed, nodes_merged: report.counts.nodes_merged }, label);
    if (!report.isWhole) return;
    assert.deepEqual([report.counts, rows], [countsFor(job, people, contested), after.get(job)], label);
  }

  /** An undo has taken back all that was done, and the store is as it was seeded. */
  async checkUndone(done: Report, report: Report): Promise<void> {
    const { label, contested, rows } = await this.observe(report);
    assert.deepEqual([report.counts, contested, rows], [done.counts, 0, this.reference.before], label);
  }

  /** Reads the store, and checks what must hold whatever has run. */
  private async observe(report: Report) {
    const { people, before } = this.reference;
    const label = `In ${this.name}, ${report.label}`;
    const live = await persistently(() => this.store.liveFacts(this.name));
    const rows = await dump(this.store, this.name);
    this.writer.check(live, label);
    assert.deepEqual(rows.filter(mustStay), before.filter(mustStay), label);

    const ids = Object.keys(live);
    assert.equal(ids.filter(isOf("replaced")).length, people, `${label} removed a fact that may only end`);
    const ended = rows.filter((row) => isOf("replaced")(row) && !before.includes(row)).length;
    const changed = { ...NO_CHANGES, ...countRemoved(ids, people), ended };
    return { label, rows, changed, contested: CONTESTED - ids.filter(isOf("contested")).length };
  }
}
