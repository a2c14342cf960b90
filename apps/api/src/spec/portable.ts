import { storable } from "@compactor/contract";

interface Schema {
  type?: unknown;
  properties?: Record<string, Schema>;
  required?: string[];
  maximum?: number;
  [keyword: string]: unknown;
}

/** Says outright what JSON Schema takes for granted, since client generators assume otherwise. */
export function portable(schema: Schema): Schema {
  if (hasType(schema, "object")) return portableObject(schema);
  // Without a format, generators give a number 32 bits.
  if (hasType(schema, "number")) return { format: "double", ...schema };
  if (hasType(schema, "integer") && !schema.enum && (schema.maximum ?? Number.POSITIVE_INFINITY) >= 2 ** 31) {
    return { format: "int64", ...schema };
  }
  // Go and Rust cannot name half a surrogate pair, and their strings cannot hold one.
  return schema.pattern === storable ? { ...schema, pattern: "^[^\\x00]*$" } : schema;
}

const hasType = ({ type }: Schema, name: string): boolean => [type].flat().includes(name);

function portableObject(schema: Schema): Schema {
  const { properties, required = [], additionalProperties = {} } = schema;
  // Unless an object says that it is open, openapi-generator's clients refuse an answer that has gained a field.
  const isOpen = JSON.stringify(additionalProperties) === "{}";
  // Without x-omitempty, oapi-codegen sends null for a field that was left out, and null is not the default.
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [
    name,
    hasType(field, "null") && !required.includes(name) ? { ...field, "x-omitempty": true } : field,
  ]);
  return {
    ...schema,
    ...(properties && { properties: Object.fromEntries(fields) }),
    ...(isOpen && { additionalProperties: true }),
  };
}
