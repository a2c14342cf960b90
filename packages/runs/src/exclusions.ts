import { type Exclusions, type ExclusionsInput, InvalidInput } from "@compactor/contract";
import {
  countExclusions,
  excludeSeparated,
  findRun,
  holdIfUnused,
  readPairsToSeparate,
  recordDecisions,
  type StoredRun,
  storeExclusions,
  type Tx,
} from "@compactor/ledger";
import type { RunContext } from "./context.ts";
import { ProjectBusy, type Requester, requirePlan, requireUsable } from "./start.ts";

/** Every run reads all of its project's decisions. */
const MOST_DECISIONS_AT_ONCE = 10_000;

/** Refused while an apply is under way, as that has copied the plan already. */
export function changeExclusions(
  { database }: RunContext,
  plan: StoredRun,
  input: ExclusionsInput,
  requester: Requester,
): Promise<Exclusions> {
  const { add = [], remove = [] } = input;
  requirePlan(plan);
  const removed = new Set(remove);
  if (add.some((id) => removed.has(id))) throw new InvalidInput("remove", "must not name an edge that add names");
  if (input.keep_apart && !input.add && !input.add_matching) {
    throw new InvalidInput("keep_apart", "needs add or add_matching, which name the changes to decide");
  }
  return database.longTransaction(async (tx) => {
    if (!(await holdIfUnused(tx, plan.id)))
      throw new ProjectBusy((await findRun(tx, { unfinishedIn: plan.project }))?.id ?? plan.id);
    await requireUsable(tx, plan, [...add, ...remove], requester);
    // Deciding comes first, since the filter may ask for changes that are not excluded yet.
    const decided = input.keep_apart ? await keepApart(tx, plan, input, requester) : undefined;
    await storeExclusions(tx, plan.number, input);
    if (decided) await excludeSeparated(tx, plan.number, decided);
    return { ...(await countExclusions(tx, plan.number)), decided: decided?.length };
  });
}

async function keepApart(
  tx: Tx,
  plan: StoredRun,
  input: ExclusionsInput,
  { name }: Requester,
): ReturnType<typeof readPairsToSeparate> {
  const pairs = await readPairsToSeparate(tx, plan.number, input, MOST_DECISIONS_AT_ONCE + 1);
  if (pairs.length > MOST_DECISIONS_AT_ONCE) {
    throw new InvalidInput("keep_apart", "can store at most 10,000 decisions at once; narrow the filter");
  }
  await recordDecisions(tx, plan.project, pairs, name);
  return pairs;
}
