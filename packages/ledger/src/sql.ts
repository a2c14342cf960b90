// For stores, which write statements of their own on the ledger's tables. No app imports this.
export { lastSeq } from "./changes/pair.ts";
export * from "./connection.ts";
export * from "./embeddings.ts";
export * from "./errors.ts";
export * from "./fingerprint.ts";
export * from "./index.ts";
export * from "./read/json.ts";
export * from "./read/slices.ts";
export * from "./read/words.ts";
export * from "./schema.ts";
export { withSavepoint } from "./transaction.ts";
export * from "./values.ts";
