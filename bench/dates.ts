import { buildRelease, lastRelease, today } from "../test/upgrade/release.ts";
import { type EdgeRecipe, loadEdges } from "./edges.ts";
import { amount, type Figure, inTurns, timesAsLong } from "./figures.ts";
import type { Bench } from "./stack.ts";

async function secondsOfTier1(bench: Bench, recipe: EdgeRecipe, installation = today): Promise<number> {
  const service = await bench.startService({}, undefined, installation);
  await loadEdges(service.sql, "large", recipe);
  await service.compact({ project: "warm-up" });
  const [seconds, { result }] = await service.compact({ project: "large" });
  const expected = recipe.dated === "events" ? 0 : recipe.count - recipe.facts;
  if (result?.exact_deduped !== expected) throw new Error(`${result?.exact_deduped} copies went, not ${expected}.`);
  await service.stop();
  return seconds;
}

/** What the rules of fields, events and dates cost in tier 1, beside the last release, which has none of them. */
export async function* dates(bench: Bench): AsyncGenerator<Figure> {
  await buildRelease(lastRelease);
  const count = bench.scaled(1_000_000);
  const copies = Math.floor(count / 5);
  const plain = { count, facts: count - copies, owned: true };
  const [released, now] = await inTurns([
    () => secondsOfTier1(bench, plain, lastRelease),
    () => secondsOfTier1(bench, plain),
  ]);
  const baseline: [string, number] = ["the last release, undated", released];
  yield timesAsLong(`Tier 1 on ${amount(count)} edges with an owner each, 20% copies`, now, baseline, 1.1);
  yield timesAsLong(
    "The same, each with a start",
    await secondsOfTier1(bench, { ...plain, dated: "states" }),
    baseline,
    2,
  );
  const events = await secondsOfTier1(bench, { count: copies, facts: 1, dated: "events" });
  yield timesAsLong(`Tier 1 on ${amount(copies)} events of one sentence`, events, baseline, 2);
}
