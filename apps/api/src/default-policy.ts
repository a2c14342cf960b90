import { parseCompactionInput } from "@compactor/contract";
import { type Policy, policyOf } from "@compactor/rules";
import type { EdgeStore } from "@compactor/store";

/** The rules as a run with no options would apply them now. */
export const defaultPolicy = (store: Pick<EdgeStore, "fieldChoice" | "keepsHistory"> = {}): Policy =>
  policyOf(parseCompactionInput({ project: "any" }, store), new Date().toISOString(), store.fieldChoice);
