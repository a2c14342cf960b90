import { randomBytes } from "node:crypto";
import { Connection } from "@temporalio/client";
import { msToTs } from "@temporalio/common";
import postgres from "postgres";
import { inject, vi } from "vitest";

function server(name: "postgres" | "temporal", kind: string) {
  const found = inject(name);
  if (!found) throw new Error(`This test needs ${name}, so its file's name must end in .${kind}.test.ts.`);
  return found;
}

export const postgresBinDir = (): string => server("postgres", "db").binDir;
export const hasPgvector = (): boolean => server("postgres", "db").hasPgvector;
export const hasTemporal = (): boolean => inject("temporal") !== undefined;
export const temporalExecutable = (): string => server("temporal", "e2e").executable;

const freshName = (): string => `test_${randomBytes(8).toString("hex")}`;

/** The URL of a new database on the run's PostgreSQL. It goes when the run ends. */
export async function createEmptyDatabase(template = "template0"): Promise<string> {
  const { url } = server("postgres", "db");
  const name = freshName();
  const sql = postgres(url, { max: 1 });
  try {
    await sql`CREATE DATABASE ${sql(name)} TEMPLATE ${sql(template)}`;
  } finally {
    await sql.end();
  }
  return new URL(name, url).href;
}

export const createMigratedDatabase = (): Promise<string> => createEmptyDatabase("migrated");

/** A new namespace on the run's Temporal, so that test files do not take each other's tasks. */
export async function createNamespace(): Promise<{ address: string; namespace: string }> {
  const { address } = server("temporal", "e2e");
  const namespace = freshName();
  const connection = await Connection.connect({ address });
  try {
    const service = connection.workflowService;
    await service.registerNamespace({ namespace, workflowExecutionRetentionPeriod: msToTs("1 day") });
    await vi.waitFor(() => service.describeTaskQueue({ namespace, taskQueue: { name: "probe" } }), 30_000);
  } finally {
    await connection.close();
  }
  return { address, namespace };
}
