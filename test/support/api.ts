import { readFileSync } from "node:fs";
import { startApi } from "@compactor/api";
import { CompactorClient } from "@compactor/client";
import { createLogger, type Logger, readSettings, type Variables } from "@compactor/runtime";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { parse } from "yaml";
import { storeFor } from "../../apps/cli/src/store.ts";
import { inProcessRunsOf } from "./in-process.ts";

export const spec = parse(readFileSync(new URL("../../openapi.yaml", import.meta.url), "utf8"));

/** Every operation of openapi.yaml, with its `method` and `path`. */
export const operations = Object.entries<object>(spec.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
);

/** Stricter than the spec, which leaves room for later fields: a response may hold none that it does not name. */
const closed = (schemas: object) =>
  JSON.parse(JSON.stringify(schemas), (_key, node) =>
    node?.properties && node.additionalProperties === true ? { ...node, additionalProperties: false } : node,
  );

const ajv = addFormats(new Ajv2020({ strict: false, inlineRefs: false }));
const components = closed(spec.components);
ajv.addSchema({ components }, "spec");

const unrouted = { content: { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } } };
const matches = (template: string, path: string) => new RegExp(`^${template.replace(/{\w+}/g, "[^/]*")}$`).test(path);

async function faultOf(request: Request, response: Response) {
  const { pathname } = new URL(request.url);
  const operation = operations.find(({ method, path }) => method === request.method && matches(path, pathname));
  if (request.method === "HEAD" || (!operation && response.status < 400)) return undefined;
  const described = operation ? operation.responses[response.status] : unrouted;
  if (!described) return "the status is not in the spec";
  if (!described.content) return undefined;
  const type = response.headers.get("content-type")?.split(";")[0] ?? "";
  const { schema } = described.content[type] ?? {};
  if (!schema) return `the type ${type} is not in the spec`;
  if (!/[/+]json$/.test(type)) return undefined;
  const validate = schema.$ref ? ajv.getSchema(`spec${schema.$ref}`) : ajv.compile({ ...schema, components });
  return validate?.(await response.clone().json()) ? undefined : ajv.errorsText(validate?.errors);
}

/** Like `fetch`, but throws if the response, be it an error, is not one that openapi.yaml describes. */
export async function checkedFetch(input: Request | string | URL, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init);
  const response = await fetch(request);
  const fault = await faultOf(request, response);
  if (!fault) return response;
  throw new Error(`${request.method} ${request.url} gave ${response.status}, but ${fault}: ${await response.text()}`);
}

/** Two ways to call an API, both checked against the spec. */
export function callerOf(url: string, apiKey?: string) {
  return {
    url,
    client: new CompactorClient({ url, apiKey, fetch: checkedFetch }),
    /** Takes `"POST /compactions"`. `json` is sent as the body; a JSON answer comes back parsed. */
    async call(line: string, { json, ...init }: RequestInit & { json?: unknown } = {}) {
      const [method, path] = line.split(/ (.*)/);
      const headers = {
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
        ...(json !== undefined && { "content-type": "application/json" }),
        ...init.headers,
      };
      const body = json === undefined ? init.body : JSON.stringify(json);
      const response = await checkedFetch(url + path, { ...init, method, headers, body });
      const text = await response.text();
      const isJson = text && /[/+]json\b/.test(response.headers.get("content-type") ?? "");
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },
  };
}

/** An API in this process, on a free port. `settings` stands in for files: `apiKeys` and `edgeTable`. */
export async function startTestApi(env: Variables, settings: object = {}, logger?: Logger) {
  const read = readSettings({ LOG_LEVEL: process.env.TEST_LOG_LEVEL ?? "silent", ...env, PORT: "0" });
  const all = { ...read, ...settings };
  const { url, stop } = await startApi(all, storeFor(all), logger ?? createLogger(read.logLevel), inProcessRunsOf(all));
  return { ...callerOf(url), stop };
}

export type TestApi = Awaited<ReturnType<typeof startTestApi>>;
