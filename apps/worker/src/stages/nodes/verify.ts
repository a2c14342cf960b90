import { type NodeQuestion, type NodeVerdict, nodeQuestionKey } from "@compactor/judge";
import type { Run } from "@compactor/ledger";
import {
  chooseNodeMerges,
  type KeptNodes,
  type NodeDecisions,
  type NodeFinding,
  type NodePair,
  type NodePlan,
} from "@compactor/rules";
import { type Account, type Inquiry, Verdicts, type VerifyPorts } from "../verdicts.ts";
import type { Survey } from "./survey.ts";

export interface VerifiedNodes extends NodePlan, Account {
  findings: NodeFinding[];
  /** The candidates that a person keeps apart. */
  setAside: KeptNodes[];
}

const onNodes: Inquiry<NodeQuestion, NodeVerdict> = {
  keyOf: nodeQuestionKey,
  ask: (verifier, ...request) => verifier.verifyNodes(...request),
};

const QUESTIONS_AT_ONCE = 2000;
/** Each round follows `same` one step further. What then still waits is for the next run. */
const MOST_ROUNDS = 6;

/** Asks about every candidate, and then about the pairs that the answers lead to. */
export async function verifyNodes(
  ports: VerifyPorts,
  run: Run,
  { candidates, decided, facts }: Survey,
  decisions: NodeDecisions,
): Promise<VerifiedNodes> {
  const verdicts = new Verdicts(ports, run, onNodes);
  const gone = new Set(decided.map(({ drop }) => drop.id));
  const open = candidates.filter(({ keep, drop }) => !gone.has(keep.id) && !gone.has(drop.id));
  const isApart = ({ keep, drop }: NodePair): boolean => decisions.keepApart(keep.id, drop.id);
  const setAside = open
    .filter(isApart)
    .map((pair): KeptNodes => ({ ...pair, outcome: "different", explanation: null, reason: "decided_distinct" }));

  const findings: NodeFinding[] = [];
  let questions = open.filter((pair) => !isApart(pair));
  for (let round = 1; ; round++) {
    const total = findings.length + questions.length;
    for (let start = 0; start < questions.length; start += QUESTIONS_AT_ONCE) {
      ports.signal.throwIfAborted();
      ports.report({ done: findings.length, total });
      const some = questions.slice(start, start + QUESTIONS_AT_ONCE);
      const answers = await verdicts.answerAll(some.map(facts.show));
      findings.push(...answers.map((answer, place) => ({ ...(some[place] as NodePair), ...answer })));
    }
    const plan = chooseNodeMerges(findings, decisions, decided);
    questions = plan.questions;
    if (questions.length > 0 && round < MOST_ROUNDS) continue;
    return { ...plan, findings, setAside, ...verdicts.account };
  }
}
