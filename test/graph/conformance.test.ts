import { inject } from "vitest";
import { describeStore } from "../../packages/store/test/conformance.ts";
import { withDefaults } from "../support/edges.ts";
import { startService } from "../support/service.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

function cannotExpress({ edges, expect = {} }) {
  const ends = Object.fromEntries(withDefaults(edges).map((e) => [e.id, [e.source, e.target].sort().join()]));
  const isAcrossNames = ([drop, keep]) => ends[drop] !== ends[keep];
  if (Object.entries(expect.merged ?? {}).some(isAcrossNames)) return "edges merge only between the same entities";
  const further = edges.flatMap(({ attributes = {} }) => Object.entries(attributes));
  if (edges.some((edge) => edge.deleted_at)) return "a graph has no soft delete";
  if (further.some(([, value]) => value?.constructor === Object)) return "a property cannot hold an object";
  const hasBookkeeping = further.some(([name]) => /^(chunk|updated_at|updatedAt)$/.test(name));
  if (hasBookkeeping && expect.exact_deduped > 0) return "in a graph no property is bookkeeping";
}

for (const product of PRODUCTS) {
  describeStore({
    name: product,
    idOf: (project, id) => `${project}/${id}`,
    keepsNodes: true,
    cannotExpress,
    async open({ limits }) {
      const owner = await openOwner(product, inject("graphUrls")[product]);
      // A full scan of over 24 edges goes in pieces.
      const options = {
        limits: { ...limits, inlineScanBytes: 50_000, blockBytes: 40_000 },
        env: { GRAPH_URL: owner.url },
      };
      return { ...owner, service: await startService(options) };
    },
  });
}
