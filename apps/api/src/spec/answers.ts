import Type, { type TSchema } from "typebox";
import { CSV, NDJSON } from "../http/lists.ts";

export type Headers = Record<string, { type: string; description: string }>;

interface Answer<Schema> {
  description: string;
  headers?: Headers;
  content: { "application/json": { schema: Schema } };
}

/** A JSON response, for `schema.response`. */
export function answer<Schema extends TSchema>(description: string, schema: Schema, headers?: Headers): Answer<Schema> {
  return { description, headers, content: { "application/json": { schema } } };
}

/** The response of `sendPageOrExport`. */
export function pageOrExport(page: TSchema): object {
  const text = { schema: Type.String() };
  return {
    description: "A page; or, by `Accept`, the whole list as a stream.",
    content: { "application/json": { schema: page }, [NDJSON]: text, [CSV]: text },
  };
}
