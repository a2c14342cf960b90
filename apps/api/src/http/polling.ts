import { createHash } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import Type, { type TSchema } from "typebox";
import { answer } from "../spec/answers.ts";
import { Strict } from "./validation.ts";

/** The part of a route's schema that starts a run or a sweep. */
export function starting<Schema extends TSchema>(noun: string, answered: string, schema: Schema) {
  const key = Type.String({
    minLength: 1,
    maxLength: 512,
    description: `A repeat of the request gets the same ${noun}.`,
  });
  return {
    headers: Type.Object({ "idempotency-key": Type.Optional(key) }),
    response: { 202: answer(answered, schema, { Location: { type: "string", description: "Where to poll it." } }) },
  };
}

/** The part of a route's schema that polls a run or a sweep. */
export function polling<Schema extends TSchema>(noun: string, schema: Schema) {
  const headers = {
    ETag: { type: "string", description: "Send it as `If-None-Match` to get a 304 while nothing has changed." },
    "Retry-After": { type: "integer", description: `Seconds until the next poll, while the ${noun} is unfinished.` },
  };
  const description = `Answer when the ${noun} ends, or after so many seconds.`;
  return {
    querystring: Strict({ wait: Type.Optional(Type.Number({ minimum: 0, maximum: 60, description })) }),
    headers: Type.Object({ "if-none-match": Type.Optional(Type.String({ description: "An earlier `ETag`." })) }),
    response: {
      200: answer(`The ${noun}, whatever its status.`, schema, headers),
      304: Type.Null({ description: `The ${noun} is as it was.`, headers }),
    },
  };
}

/** Returns what to send: null, with a 304, if the caller has it already. */
export function polled<Seen extends { finished_at: string | null }>(
  request: FastifyRequest,
  reply: FastifyReply,
  seen: Seen,
): Seen | null {
  const etag = `"${createHash("sha1").update(JSON.stringify(seen)).digest("base64url")}"`;
  reply.header("etag", etag).header("cache-control", "private, no-cache");
  if (seen.finished_at === null) reply.header("retry-after", "1");
  if (!request.headers["if-none-match"]?.includes(etag)) return seen;
  reply.code(304);
  return null;
}
