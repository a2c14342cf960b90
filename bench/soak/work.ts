import assert from "node:assert/strict";
import { countsFor, jobsOn } from "./jobs.ts";
import { CONTESTED } from "./memory.ts";
import { type Ended, perform, performOnSchedule, runsOf, type Service, sweepsOf } from "./operations.ts";
import { dump, Project, type Reference, seed } from "./project.ts";
import type { Store } from "./stores.ts";

export type Random = () => number;

export interface Work extends Service {
  store: Store;
  /** How many writes of the live writers were checked. */
  writes: number;
}

export const pick = <Item>(random: Random, items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;

/** Each job gets a project of its own, as undoing an end leaves a decision behind. */
export async function runUndisturbed(work: Work, people: number): Promise<Reference> {
  const { store } = work;
  const runs = runsOf(work);
  const reference: Reference = { people, before: await dump(store, await seed(store, people)), after: new Map() };
  const jobs = jobsOn(store).map(async (job) => {
    const project = await seed(store, people);
    const run = await perform(runs, runs.start(job, [project], false));
    const { counts, label } = run.reportOn(project);
    assert.deepEqual(counts, countsFor(job, people, CONTESTED), label);
    reference.after.set(job, await dump(store, project));
    const undo = await perform(runs, runs.undo(run.id));
    assert.deepEqual(await dump(store, project), reference.before, undo.reportOn(project).label);
  });
  await Promise.all(jobs);
  return reference;
}

function chooseExercise(store: Store, random: Random) {
  const job = pick(random, jobsOn(store));
  const way = pick(random, ["at once", "at once", "planned", "planned", job === "nodes" ? "at once" : "scheduled"]);
  const isSweep = way === "scheduled" || random() < 0.4;
  return {
    job,
    way,
    isSweep,
    projectCount: isSweep ? pick(random, [2, 3, 4]) : 1,
    // Most cancels come early, as work that no kill holds up is soon over.
    cancelAfterMs: random() < 0.2 ? random() ** 2 * 5000 : undefined,
    undoes: way !== "scheduled" && random() < 0.7,
  };
}

/**
 * Does a job on new projects, in a run or a sweep: at once, by a dry run and its apply, or on a schedule. It may
 * cancel, and undo.
 */
export async function exercise(work: Work, references: Reference[], random: Random): Promise<void> {
  const { store } = work;
  const { job, way, isSweep, projectCount, cancelAfterMs, undoes } = chooseExercise(store, random);
  const operations = isSweep ? sweepsOf(work) : runsOf(work);
  const projects: Project[] = [];
  while (projects.length < projectCount) {
    const reference = pick(random, references);
    projects.push(new Project(store, await seed(store, reference.people), reference, random));
  }
  const names = projects.map(({ name }) => name);

  async function whileWriting(performing: Promise<Ended>, mayReword: boolean): Promise<Ended> {
    await Promise.all(projects.map(({ writer }) => writer.during(performing, mayReword)));
    return performing;
  }

  let start = operations.start(job, names, false);
  if (way === "planned") {
    const plan = await whileWriting(perform(operations, operations.start(job, names, true)), true);
    for (const project of projects) await project.checkPlanned(job, plan.reportOn(project.name));
    start = operations.apply(plan.id);
  }
  const doing = way === "scheduled" ? performOnSchedule(work, job, names) : perform(operations, start, cancelAfterMs);
  const done = await whileWriting(doing, true);
  for (const project of projects) await project.checkDone(job, done.reportOn(project.name));
  if (undoes) {
    const undo = await whileWriting(perform(operations, operations.undo(done.id)), false);
    for (const project of projects) await project.checkUndone(done.reportOn(project.name), undo.reportOn(project.name));
  }
  for (const { writer } of projects) work.writes += writer.written.size;
}
