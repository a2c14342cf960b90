import { explainInvalid, InvalidInput } from "@compactor/contract";
import type { FastifyInstance, FastifyRequest } from "fastify";
import Type, { type TObject, type TProperties } from "typebox";
import { Compile } from "typebox/compile";
import { Refusal } from "./problems.ts";

/** Room for the 100,000 ids of an apply or undo. */
export const BODY_BYTES = 16 * 1024 * 1024;

export const Strict = <Properties extends TProperties>(properties: Properties): TObject<Properties> =>
  Type.Object(properties, { additionalProperties: false });

export const isUuid = (text: string): boolean => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);

/** Nothing is dropped, defaulted or guessed: `?dry_run=true` on a route that lacks it must not start a real run. */
export function validateStrictly(app: FastifyInstance): void {
  app.setValidatorCompiler<TObject>(({ schema, httpPart }) => {
    const validator = Compile(schema);
    return (input: Record<string, unknown>) => {
      const value = httpPart === "querystring" ? readQuery(schema, input) : input;
      return validator.Check(value) ? { value } : { error: explainInvalid([...validator.Errors(value)]) };
    };
  });
  app.addHook("onRoute", ({ schema, config }) => {
    if (schema && config?.access && config.access !== "public") schema.querystring ??= Strict({});
  });
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer" }, readJson);
  app.addHook("preValidation", (request, _reply, done) => {
    // A request without a body counts as `{}`, but a body of `null` is refused.
    if (request.body === undefined) request.body = {};
    done();
  });
}

function readQuery({ properties }: TObject, query: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(query).map(([name, text]) => {
    const type = (properties[name] as { type?: string } | undefined)?.type;
    if (type === "boolean" && (text === "true" || text === "false")) return [name, text === "true"];
    const isNumber = (type === "integer" || type === "number") && typeof text === "string";
    return [name, isNumber && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text];
  });
  return Object.fromEntries(entries);
}

async function readJson(request: FastifyRequest, body: Buffer): Promise<unknown> {
  if (body.length === 0) return undefined;
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal("unsupported_media_type", "Send the body as JSON, with Content-Type: application/json.");
  }
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch (error) {
    throw new InvalidInput("", `is not JSON in UTF-8: ${(error as Error).message}`);
  }
}
