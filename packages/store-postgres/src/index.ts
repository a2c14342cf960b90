export { examineDatabase } from "./doctor/examine.ts";
export * from "./doctor/suggest.ts";
export { postgresStore } from "./store.ts";
export { builtInTable, type TableDescription } from "./table/description.ts";
export { openEdgeTable } from "./table/edge-table.ts";
export { type GivenTable, parseTableDescription } from "./table/parse.ts";
