import { createHash } from "node:crypto";
import { GRAPH_FINGERPRINT } from "@compactor/ledger";
import type { Driver } from "./drivers/driver.ts";
import type { GraphAddress } from "./url.ts";

const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 22);

/** The three words that `isSameTable` compares: the graph's name, its server's id, and its server's address. */
export async function readFingerprint(driver: Driver, { product, origin, path }: GraphAddress): Promise<string> {
  const graph = GRAPH_FINGERPRINT + digest(`${product} ${path ?? (product === "Neo4j" ? "neo4j" : "")}`);
  const server = await driver.serverId();
  return server === undefined ? graph : `${graph} ${digest(server)} ${digest(new URL(origin).host)}`;
}
