import { EDGES } from "./edge-prompt.ts";
import { NODES } from "./node-prompt.ts";
import { questionsOf } from "./question.ts";
import { SECOND_OPINION } from "./second-opinion-prompt.ts";

export type { EdgeVerdict } from "./edge-prompt.ts";
export type { NamedNode, NodeQuestion, NodeVerdict } from "./node-prompt.ts";
export { PAIRS_PER_REQUEST } from "./question.ts";
export type { Answer, Problem, Verification } from "./reply.ts";
export type { SecondOpinion } from "./second-opinion-prompt.ts";
export type { Question, RecordedStatement, ShownEdge } from "./shown-edge.ts";
export { createVerifier, type Meter, type Verifier, type VerifyHooks } from "./verifier.ts";

export const { questionKey, packRequests, estimateUsage } = questionsOf(EDGES);
export const { questionKey: nodeQuestionKey, estimateUsage: estimateNodeUsage } = questionsOf(NODES);
export const { questionKey: secondOpinionKey, estimateUsage: estimateSecondOpinions } = questionsOf(SECOND_OPINION);
export const PROMPT_HASHES = [EDGES.hash, NODES.hash, SECOND_OPINION.hash];
