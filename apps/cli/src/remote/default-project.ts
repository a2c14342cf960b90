import { ApiError, type CompactorClient } from "@compactor/client";
import { Failure } from "@compactor/runtime/failure";
import type { Context } from "../context.ts";
import { tell } from "../terminal/text.ts";
import { connect, type RemoteFlags } from "./connect.ts";

const DEFAULT = "default";
const NAMES_SHOWN = 5;

/**
 * A command without `--project` works on the project `default`. Where there are others, the user may have meant one of
 * those, so it says which it took; or, if there is no `default`, refuses rather than report that it found nothing.
 */
export async function confirmDefaultProject(flags: RemoteFlags, context: Context): Promise<void> {
  const client = connect(flags, context, context.interrupted);
  const { items, next_cursor } = await client.projects({ limit: NAMES_SHOWN }).page();
  const names = items.map(({ project }) => project);
  if (names.length === 1 && names[0] === DEFAULT) return;
  if (names.length === 0 || names.includes(DEFAULT) || (await hasEdges(client))) {
    return tell(`No --project was given, so this is the project "${DEFAULT}".`);
  }
  const choices = names.map((name) => JSON.stringify(name)).join(", ");
  const more = next_cursor === null ? "" : ", or another that `compactor status` lists";
  throw new Failure("invalid_project", `There is no project "${DEFAULT}". Name one with --project: ${choices}${more}.`);
}

async function hasEdges(client: CompactorClient): Promise<boolean> {
  try {
    return (await client.edges(DEFAULT, { include_deleted: true, limit: 1 }).page()).items.length > 0;
  } catch (error) {
    if (error instanceof ApiError && error.status === 403) return false;
    throw error;
  }
}
