export * from "./client.ts";
export { ApiError, ConnectionError, unwrap } from "./errors.ts";
export type { Abortable, StartOptions, WaitOptions } from "./operations.ts";
export { type Listing, listing } from "./pages.ts";
export type * from "./types.ts";
export type { Upload } from "./upload.ts";
