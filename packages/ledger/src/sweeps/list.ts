import type { Outcome } from "@compactor/contract";
import { and, asc, desc, eq, sql } from "drizzle-orm";
import type { Tx } from "../connection.ts";
import { type Paging, type Slice, sliceOf } from "../read/slices.ts";
import { reviews, sweepMembers } from "../schema.ts";
import type { Member } from "./members.ts";

export interface MemberFilter {
  outcome?: Outcome;
  /** Only projects with a pair that a run has queued for a person. It may have been decided since. */
  mayHaveReviews?: boolean;
}

const positionOfMember = ({ removed, project }: Member): string => `${removed} ${project}`;

/** Most removed first, then by name. */
export async function listMembers(
  tx: Tx,
  sweepId: string,
  { outcome, mayHaveReviews }: MemberFilter,
  paging: Paging,
): Promise<Slice<Member>> {
  const [removed, ...words] = paging.after?.split(" ") ?? [];
  const wanted = and(
    eq(sweepMembers.sweep_id, sweepId),
    outcome && eq(sweepMembers.outcome, outcome),
    mayHaveReviews ? sql`(select true from ${reviews} r where r.project = ${sweepMembers}.project limit 1)` : undefined,
    removed === undefined ? undefined : sql`(-removed, project) > (-${removed}::bigint, ${words.join(" ")})`,
  );
  const rows = await tx
    .select()
    .from(sweepMembers)
    .where(wanted)
    .orderBy(desc(sweepMembers.removed), asc(sweepMembers.project))
    .limit(paging.limit + 1);
  return sliceOf(rows, paging, positionOfMember);
}
