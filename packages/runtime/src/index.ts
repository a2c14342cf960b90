export * from "./failure.ts";
export * from "./package-file.ts";
