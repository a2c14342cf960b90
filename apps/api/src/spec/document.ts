import { readFileSync } from "node:fs";
import { Problem } from "@compactor/contract";
import { packageFile } from "@compactor/runtime";
import swagger from "@fastify/swagger";
import type { FastifyInstance, FastifySchema, RouteOptions } from "fastify";
import { PROBLEM_JSON } from "../http/errors.ts";
import { type ProblemCode, statusOf } from "../http/problems.ts";
import { nameComponents } from "./components.ts";

declare module "fastify" {
  interface FastifySchema {
    /** The errors of this route, beyond those that any route can give. */
    problems?: ProblemCode[];
    /** Describes a body that the handler reads for itself, by media type. */
    upload?: Record<string, { schema: object }>;
  }
}

/** A route has the last tag that fits its path. */
const tags = [
  { name: "Runs", paths: /^\/(compactions|audits)/, description: "Start, follow, apply and undo compactions." },
  { name: "Projects", paths: /^\/projects/, description: "Edges in and out, and their counts." },
  { name: "Reviews", paths: /\/(reviews|decisions)/, description: "Pairs that only a person can settle." },
  { name: "Sweeps", paths: /^\/sweeps/, description: "Survey, compact and undo many projects at once." },
  { name: "Schedules", paths: /^\/schedules/, description: "Compact projects at set times." },
  { name: "Service", paths: /^\/(healthz|readyz|metrics|caller)/, description: "Health and metrics." },
];

const whenGuarded: ProblemCode[] = [
  "invalid_input",
  "malformed_request",
  "unauthorized",
  "forbidden",
  "internal_error",
  "database_unavailable",
  "not_migrated",
  "invalid_setting",
];

/** Builds the OpenAPI document from the schemas of the routes that are added after this. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: { title: "compactor", version, description },
      servers: [{ url: "/" }],
      tags: tags.map(({ name, description }) => ({ name, description })),
      components: {
        securitySchemes: {
          apiKey: { type: "http", scheme: "bearer", description: "Needed when the API runs with `API_KEYS_FILE`." },
        },
      },
    },
    transform: ({ url, schema, route }) => ({ url, schema: complete(schema, route) }),
    transformObject: (document) => {
      if (!("openapiObject" in document)) return document.swaggerObject;
      const { components, paths: inline, ...rest } = document.openapiObject;
      for (const path of Object.values(inline ?? {})) markIfOptional(path?.post?.requestBody);
      const { paths, schemas } = nameComponents(inline);
      return { ...rest, paths, components: { ...components, schemas } } as typeof document.openapiObject;
    },
  });
}

/** Adds what follows from a route's path, access and list of problems. */
function complete(schema: FastifySchema, { url, method, config }: RouteOptions): FastifySchema {
  if (!schema?.operationId) return { hide: true };
  const guarded = config?.access !== undefined && config.access !== "public";
  const codes: ProblemCode[] = [...(guarded ? whenGuarded : []), "foreign_origin", ...(schema.problems ?? [])];
  if (schema.upload) codes.push("unsupported_media_type");
  else if (method !== "GET") codes.push("body_too_large", "unsupported_media_type");
  const errors = codes.map((code) => {
    const alike = codes.filter((other) => statusOf[other] === statusOf[code]);
    const description = alike.map((other) => `\`${other}\``).join(", ");
    return [statusOf[code], { description, content: { [PROBLEM_JSON]: { schema: Problem } } }];
  });
  return {
    ...schema,
    tags: [String(tags.findLast(({ paths }) => paths.test(url))?.name)],
    ...(schema.upload && { body: { content: schema.upload } }),
    security: guarded ? [{ apiKey: [] }] : [],
    response: { ...(schema.response as object), ...Object.fromEntries(errors) },
  };
}

/** An object with no required field may be left out. */
function markIfOptional(requestBody: object | undefined): void {
  const { content } = (requestBody ?? {}) as { content?: Record<string, { schema: Record<string, unknown> }> };
  const schema = content?.["application/json"]?.schema;
  if (requestBody && schema?.type === "object" && !schema.required) Object.assign(requestBody, { required: false });
}
