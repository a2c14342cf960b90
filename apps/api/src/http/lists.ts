import { Readable } from "node:stream";
import { InvalidInput, type Page } from "@compactor/contract";
import { DatabaseError, type Paging, type Slice } from "@compactor/ledger";
import type { FastifyReply, FastifyRequest } from "fastify";
import Negotiator from "negotiator";
import Type from "typebox";

const DEFAULT_LIMIT = 100;
const EXPORTED_AT_ONCE = 500;

export const NDJSON = "application/x-ndjson";
export const CSV = "text/csv";

export const paging = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000, description: `Default: ${DEFAULT_LIMIT}.` })),
  cursor: Type.Optional(Type.String({ description: "The `next_cursor` of the page before." })),
};

type ListRequest = Pick<FastifyRequest, "headers" | "method" | "routeOptions"> & {
  query: { limit?: number; cursor?: string };
};
type Read<Item> = (paging: Paging) => Promise<Slice<Item>>;
type Writer<Item> = (batches: AsyncIterable<Item[]>) => AsyncIterable<string>;

/** A cursor names its list, so that one from another list is refused rather than misread. */
export async function pageOf<Item>(request: ListRequest, read: Read<Item>): Promise<Page<Item>> {
  const { limit = DEFAULT_LIMIT, cursor } = request.query;
  const list = `${request.routeOptions.schema?.operationId}:`;
  const cursorAt = (position: string): string => Buffer.from(list + position).toString("base64url");
  const badCursor = (): Error => new InvalidInput("cursor", "is not a next_cursor of this list");

  const after = cursor && Buffer.from(cursor, "base64url").toString().slice(list.length);
  if (after !== undefined && cursorAt(after) !== cursor) throw badCursor();
  const { items, next } = await read({ after, limit }).catch((error: unknown) => {
    throw cursor && error instanceof DatabaseError && error.code.startsWith("22") ? badCursor() : error;
  });
  return { items, next_cursor: next === null ? null : cursorAt(next) };
}

/** Only a first page that has a sequel pays for `count`. Its cursors carry the total on to the later pages. */
async function pageWithTotal<Item>(
  request: ListRequest,
  read: Read<Item>,
  count: () => Promise<number>,
): Promise<Page<Item> & { total: number }> {
  let total = 0;
  const page = await pageOf(request, async ({ after, limit }) => {
    const [, counted, position = after] = /^(\d{1,10})\/(.*)$/.exec(after ?? "") ?? [];
    const { items, next } = await read({ after: position, limit });
    const isWhole = after === undefined && next === null;
    total = isWhole ? items.length : counted === undefined ? await count() : Number(counted);
    return { items, next: next && `${total}/${next}` };
  });
  return { ...page, total };
}

/** The format in which `Accept` asks for the whole list; undefined if it asks for a page. */
export function exportTypeOf(request: Pick<ListRequest, "headers">): typeof NDJSON | typeof CSV | undefined {
  const type = new Negotiator(request).mediaType(["application/json", NDJSON, CSV]);
  return type === NDJSON || type === CSV ? type : undefined;
}

/** An export has no place for a warning but a header, which can hold only ASCII. */
export function warnInHeader(reply: FastifyReply, message: string): void {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  reply.header("compactor-warning", message.replace(/[^ -~]/g, escaped));
}

/** Sends a page as JSON, or the whole list in the format that `Accept` asks for. */
export async function sendPageOrExport<Item>(
  request: ListRequest,
  reply: FastifyReply,
  read: Read<Item>,
  writers: Record<typeof NDJSON | typeof CSV, Writer<Item>>,
  count?: () => Promise<number>,
): Promise<void> {
  reply.header("vary", [reply.getHeader("vary") ?? [], "Accept"].flat().join(", "));
  const type = exportTypeOf(request);
  if (!type) {
    return reply.send(await (count ? pageWithTotal(request, read, count) : pageOf(request, read)));
  }

  const pagedBy = Object.keys(paging).find((name) => name in request.query);
  if (pagedBy) throw new InvalidInput(pagedBy, `does not go with Accept: ${type}, which sends the whole list`);
  // The first batch is read before the headers are sent, so that its failure can still set the status.
  const first = await read({ limit: EXPORTED_AT_ONCE });
  const text = request.method === "HEAD" ? [] : writers[type](batchesFrom(first, read));
  return reply.type(`${type}; charset=utf-8`).send(Readable.from(text, { objectMode: false }));
}

/** Each batch has a short transaction of its own, so a slow reader holds neither a connection nor a lock. */
async function* batchesFrom<Item>(first: Slice<Item>, read: Read<Item>): AsyncGenerator<Item[]> {
  yield first.items;
  for (let slice = first; slice.next !== null; ) {
    slice = await read({ after: slice.next, limit: EXPORTED_AT_ONCE });
    yield slice.items;
  }
}
