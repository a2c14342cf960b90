export { type LocalPostgres, type PostgresOptions, startPostgres } from "./postgres.ts";
export { type LocalTemporal, startTemporal, type TemporalOptions } from "./temporal.ts";
