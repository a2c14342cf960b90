import { pipeline } from "node:stream/promises";
import { type CompactorClient, ConnectionError, type ExportFormat } from "@compactor/client";
import { Failure } from "@compactor/runtime/failure";
import type { Context } from "../context.ts";
import { checkOutput, writeWhole } from "../files/output.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { printable, tell } from "../terminal/text.ts";

interface ExportFlags extends RemoteFlags {
  project: string;
  includeDeleted?: boolean;
  changes?: string;
  format?: ExportFormat;
  out?: string;
}

async function* download(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* stream;
  } catch (error) {
    throw error instanceof TypeError ? new ConnectionError(error) : error;
  }
}

/** A file gets every byte, but a terminal would obey the control characters in a fact. */
async function* forTerminal(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of bytes) {
    yield decoder.decode(chunk, { stream: true }).replaceAll("\r", "").split("\n").map(printable).join("\n");
  }
}

/** Or a mistyped name would replace last night's export with an empty file, and call it a success. */
async function requireEdges(client: CompactorClient, project: string): Promise<void> {
  const { items } = await client.edges(project, { include_deleted: true, limit: 1 }).page();
  if (items.length > 0) return;
  const problem = `Project ${JSON.stringify(project)} has no edges.`;
  throw new Failure("invalid_project", `${problem} Name another with --project; \`compactor status\` lists them.`);
}

export async function exportData(flags: ExportFlags, context: Context): Promise<void> {
  const { project, changes, out, format = /\.csv$/i.test(out ?? "") ? "csv" : "ndjson" } = flags;
  const client = connect(flags, context, context.interrupted);
  if (out !== undefined) await checkOutput(out);
  if (changes === undefined) await requireEdges(client, project);
  const bytes = download(
    changes === undefined
      ? await client.exportEdges(project, format, { include_deleted: flags.includeDeleted })
      : await client.exportChanges(changes, format),
  );
  if (out !== undefined) {
    await writeWhole(out, bytes, context.interrupted);
    return tell(`Wrote ${out}.`);
  }
  await pipeline(process.stdout.isTTY ? forTerminal(bytes) : bytes, process.stdout, { end: false }).catch((error) => {
    if (error.code !== "EPIPE") throw error;
  });
}
