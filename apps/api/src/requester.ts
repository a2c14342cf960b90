import type { Requester } from "@compactor/runs";
import type { FastifyRequest } from "fastify";
import type { Services } from "./services.ts";

/** Who asks for a run or a sweep, and on which store as it is now. */
export async function requesterOf(services: Services, { caller, headers }: FastifyRequest): Promise<Requester> {
  const { fingerprint } = await services.currentStore();
  const idempotencyKey = headers["idempotency-key"]?.toString();
  return { name: caller.name, keyHash: caller.keyHash, idempotencyKey, edgeTable: fingerprint };
}
