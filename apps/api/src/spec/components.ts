import { examples } from "./examples.ts";

/** Makes each schema that has a title a named component, and leaves a reference in its place. */
export function nameComponents<Paths>(paths: Paths): { paths: Paths; schemas: Record<string, object> } {
  const schemas = new Map<string, object>();
  const visit = (node: unknown): unknown => {
    if (Array.isArray(node)) return node.map(visit);
    if (typeof node !== "object" || node === null) return node;
    const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, visit(value)]));
    const { title } = copy;
    if (typeof title !== "string") return copy;
    schemas.set(title, examples[title] ? { ...copy, examples: [examples[title]] } : copy);
    return { $ref: `#/components/schemas/${title}` };
  };
  const named = visit(paths) as Paths;
  return { paths: named, schemas: Object.fromEntries([...schemas].sort(([a], [b]) => (a < b ? -1 : 1))) };
}
