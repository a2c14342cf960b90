import type { TestProject } from "vitest/node";
import { openOwner } from "./owner.ts";
import { PRODUCTS, type Product, startGraphServer } from "./servers.ts";

declare module "vitest" {
  interface ProvidedContext {
    graphUrls: Record<Product, string>;
  }
}

/** One server of each kind serves every test that does not kill it. */
export default async function setup(project: TestProject) {
  const servers = await Promise.all(PRODUCTS.map((product) => startGraphServer(product)));
  const urls = Object.fromEntries(PRODUCTS.map((product, place) => [product, servers[place].url]));
  if (urls.Neo4j) {
    // Several tests that made the indexes at once would collide.
    const owner = await openOwner("Neo4j", urls.Neo4j);
    await owner.write("", "RETURN 1").finally(owner.stop);
  }
  project.provide("graphUrls", urls);
  return () => Promise.all(servers.map((server) => server.stop()));
}
