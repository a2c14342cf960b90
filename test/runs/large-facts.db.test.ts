import { expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";

const { service, client, call, given } = await serveProjects({ limits: { batchBytes: 200_000 } });
service.claude.judge = (keep) => (keep.fact.startsWith("rival") ? "conflict" : "duplicate");

const MB = 2 ** 20;
const filler = "and so on ".repeat(6000);
const name = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

/** Pairs of rewordings of 60 kB each. Each pair has a direction of its own. */
const pairsOf = (count, first) =>
  Array.from({ length: 2 * count }, (_, place) => ({
    id: `e${String(place).padStart(4, "0")}`,
    fact: `${first} ${name(place)} ${filler}`,
    embedding: Array.from({ length: count }, (_, axis) => Number(axis === place >> 1)),
  }));

async function expectPagedBySize(listing, total) {
  const { items, next_cursor } = await listing.page();
  expect(next_cursor).not.toBeNull();
  expect(JSON.stringify(items).length).toBeLessThan(8.5 * MB);
  const all = await listing.all();
  expect(new Set(all.map((item) => item.id ?? item.edge_id ?? item.drop_id)).size).toBe(total);
  expect(all).toHaveLength(total);
}

test("every list of large facts is paged by size, and holds each item once", async () => {
  const all = { limit: 1000 };
  const merging = await given(pairsOf(75, "same"));
  const plan = await merging.plan({ tier: 2 });
  await expectPagedBySize(client.edges(merging.project, all), 150);
  await expectPagedBySize(client.edges(merging.project, { ...all, q: "same" }), 150);
  await expectPagedBySize(client.changes(plan.id, all), 75);
  await expectPagedBySize(client.changes(plan.id, { ...all, order: "risk" }), 75);
  await expectPagedBySize(client.projectChanges(merging.project, all), 75);
  const exported = await call(`GET /projects/${merging.project}/edges`, {
    headers: { accept: "application/x-ndjson" },
  });
  expect(exported.body.trimEnd().split("\n")).toHaveLength(150);

  const rivals = await given(pairsOf(75, "rival"));
  const kept = await rivals.plan({ tier: 2 });
  await expectPagedBySize(client.keptPairs(kept.id, all), 75);
});
