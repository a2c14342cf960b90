import type { components, operations } from "./openapi.generated.ts";

export type { components, operations, paths } from "./openapi.generated.ts";

type Schemas = components["schemas"];

export type ApplyInput = Schemas["ApplyInput"];
export type Audit = Schemas["Audit"];
export type Blocker = Schemas["Blocker"];
export type Caller = Schemas["Caller"];
export type Change = Schemas["Change"];
export type ChangeCount = Schemas["ChangeCount"];
export type ChangeFilter = Schemas["ChangeFilter"];
export type ChangeFlag = Schemas["ChangeFlag"];
export type ChangePage = Schemas["ChangePage"];
export type CompactionInput = Schemas["CompactionInput"];
export type CompactionResult = Schemas["CompactionResult"];
export type Decision = Schemas["Decision"];
export type DecisionInput = Schemas["DecisionInput"];
export type Edge = Schemas["Edge"];
export type EdgeHistory = Schemas["EdgeHistory"];
export type EdgeSummary = Schemas["EdgeSummary"];
export type Exclusions = Schemas["Exclusions"];
export type ExclusionsInput = Schemas["ExclusionsInput"];
export type ForgottenProject = Schemas["ForgottenProject"];
export type ImportResult = Schemas["ImportResult"];
export type KeptPair = Schemas["KeptPair"];
export type ListedDecision = Schemas["ListedDecision"];
export type ListedProject = Schemas["ListedProject"];
export type NodeRunInput = Schemas["NodeRunInput"];
export type NodeSummary = Schemas["NodeSummary"];
export type Notice = Schemas["Notice"];
export type Problem = Schemas["Problem"];
export type Project = Schemas["Project"];
export type ProjectChange = Schemas["ProjectChange"];
export type ResolvedEdge = Schemas["ResolvedEdge"];
export type Review = Schemas["Review"];
export type Run = Schemas["Run"];
export type Schedule = Schemas["Schedule"];
export type ScheduleInput = Schemas["ScheduleInput"];
export type Sweep = Schemas["Sweep"];
export type SweepFollowUpInput = Schemas["SweepFollowUpInput"];
export type SweepInput = Schemas["SweepInput"];
export type SweptProject = Schemas["SweptProject"];
export type UndoInput = Schemas["UndoInput"];

/** The query parameters of an operation. */
export type Query<Operation extends keyof operations> = NonNullable<operations[Operation]["parameters"]["query"]>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}
