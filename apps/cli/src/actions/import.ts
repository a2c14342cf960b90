import { type IncomingEdge, requireReachableName } from "@compactor/contract";
import type { FileFlags } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { describeReading, readOptionsOf, type Split, splitByGroup } from "../files/groups.ts";
import { openInput, withReadProgress } from "../files/input.ts";
import { withScratch } from "../files/scratch.ts";
import { connect, type RemoteFlags } from "../remote/connect.ts";
import { type Imported, importGroup } from "../remote/import-group.ts";
import { describeWarnings } from "../terminal/summary.ts";
import { count, number, print, printJson, shorten, tell } from "../terminal/text.ts";

type ImportFlags = RemoteFlags & FileFlags & { project?: string; dryRun?: boolean; json?: boolean };

const EDGES_SHOWN = 3;

/** Of the file as a whole, and of each project. */
interface Outcome extends Omit<Split, "groups"> {
  projects: (Imported & { project: string })[];
}

/** The API reads the file itself. */
async function importInto(project: string, path: string, flags: ImportFlags, context: Context): Promise<Outcome> {
  requireReachableName(project);
  const client = connect(flags, context, context.interrupted);
  const query = {
    ...readOptionsOf(flags),
    group: flags.group,
    on_error: flags.onError,
    on_repeated_id: flags.onRepeatedId,
    dry_run: flags.dryRun,
  };
  const input = await openInput(path, context.interrupted);
  const { inserted, updated, unchanged, first_edges, ...reading } = await withReadProgress(input, (bytes) =>
    client.importEdges(project, bytes, query),
  );
  return { projects: [{ project, inserted, updated, unchanged, warnings: [], first_edges }], ...reading };
}

function importEachGroup(path: string, flags: ImportFlags, context: Context): Promise<Outcome> {
  const client = connect(flags, context);
  const options = { signal: context.interrupted, dry_run: flags.dryRun, on_repeated_id: flags.onRepeatedId };
  return withScratch(async ({ files }) => {
    const input = await openInput(path, context.interrupted);
    const { groups, ...reading } = await withReadProgress(input, (bytes) => splitByGroup(bytes, flags, files));
    const projects: Outcome["projects"] = [];
    try {
      for (const group of groups) {
        projects.push({ project: group.project, ...(await importGroup(client, group, reading.warnings, options)) });
      }
    } catch (error) {
      const done = flags.dryRun ? [] : projects.flatMap(describe);
      if (done.length > 0) tell("These projects were imported before the error:", ...done);
      throw error;
    }
    return { projects, ...reading };
  });
}

function describeEdge({ source, relation = "", target, fact = "" }: IncomingEdge): string {
  const link = relation || target ? ` -[${shorten(relation, 40)}]-> ${shorten(target, 40)}` : "";
  return `  ${[shorten(source, 40) + link, shorten(fact, 100)].filter(Boolean).join(": ")}`;
}

function describe({ project, inserted, updated, unchanged, ...more }: Outcome["projects"][number]): string[] {
  const counts = `${count(inserted, "edge")} new, ${number(updated)} updated, ${number(unchanged)} unchanged`;
  const edges = more.first_edges?.slice(0, EDGES_SHOWN).map(describeEdge) ?? [];
  return [`Project ${JSON.stringify(project)}: ${counts}.`, ...edges, ...describeWarnings(more.warnings)];
}

export async function importFile(path: string, flags: ImportFlags, context: Context): Promise<void> {
  const outcome = await (flags.project === undefined
    ? importEachGroup(path, flags, context)
    : importInto(flags.project, path, flags, context));
  if (flags.json) return printJson(outcome);
  for (const project of outcome.projects) print(...describe(project));
  print(...describeReading(outcome), ...(flags.dryRun ? ["This was a dry run: nothing was stored."] : []));
}
