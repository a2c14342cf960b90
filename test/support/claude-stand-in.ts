import { setTimeout as sleep } from "node:timers/promises";
import type { EdgeVerdict, NamedNode, NodeVerdict, SecondOpinion, ShownEdge } from "@compactor/judge";
import Type from "typebox";
import Value from "typebox/value";
import { type HttpReply, type Received, serve } from "./http-stand-in.ts";

export type Judge = (keep: ShownEdge, drop: ShownEdge) => EdgeVerdict;
export type SecondJudge = (keep: ShownEdge, drop: ShownEdge) => SecondOpinion;
export type NodeJudge = (keep: NamedNode, drop: NamedNode) => NodeVerdict;
export type AskedPair = { pair: string } & (
  | { keep: ShownEdge; drop: ShownEdge }
  | { keep: NamedNode; drop: NamedNode }
);
export type ClaudeRequest = Received & { pairs: AskedPair[]; isSecondOpinion: boolean };
type Entry = { pair: string; verdict: string; reason: string };
/** Gets the verdicts that the judge would give. */
export type Handler = (verdicts: Entry[], request: ClaudeRequest) => HttpReply | Promise<HttpReply>;

export const CLAUDE_KEY = "stand-in-key";

const closed = { additionalProperties: false };
const time = Type.Union([Type.String(), Type.Null()]);
const words = Type.String();
const statement = Type.Object(
  { source: words, relation: words, target: words, fact: words, t_valid: time, t_invalid: time, recorded_at: time },
  closed,
);
const node = Type.Object({ name: words, facts: Type.Array(words) }, closed);
const pairs = (side: Type.TSchema) =>
  Type.Array(Type.Object({ pair: words, keep: side, drop: side }, closed), { minItems: 1, maxItems: 20 });
const UserMessage = Type.Object({ pairs: Type.Union([pairs(statement), pairs(node)]) }, closed);
const Body = Type.Object(
  {
    model: Type.String({ minLength: 1 }),
    max_tokens: Type.Integer({ minimum: 1 }),
    system: Type.Array(Type.Object({ type: Type.Literal("text"), text: words }), { minItems: 1 }),
    messages: Type.Tuple([Type.Object({ role: Type.Literal("user"), content: words }, closed)]),
    output_config: Type.Object({ format: Type.Object({ type: Type.Literal("json_schema"), schema: Type.Object({}) }) }),
  },
  closed,
);

function pairsOf(body: unknown): AskedPair[] {
  try {
    const question = Value.Check(Body, body) && JSON.parse(body.messages[0].content);
    return Value.Check(UserMessage, question) ? question.pairs : [];
  } catch {
    return [];
  }
}

/** The second opinion has the shape of a request on edges, but offers no `duplicate`. */
function asksSecondOpinion(body: unknown): boolean {
  const schema = Value.Check(Body, body) ? JSON.stringify(body.output_config) : "";
  return schema.includes('"replaces"') && !schema.includes('"duplicate"');
}

/** A 200 whose text is `reply`, as JSON unless it is a string. It reports 100 tokens in and 10 out. */
export function message(reply: unknown, fields: object = {}, firstBlocks: object[] = []): HttpReply {
  const text = typeof reply === "string" ? reply : JSON.stringify(reply);
  return {
    body: {
      id: "msg_stand_in",
      type: "message",
      role: "assistant",
      model: "stand-in",
      content: [...firstBlocks, { type: "text", text }],
      stop_reason: "end_turn",
      stop_sequence: null,
      usage: { input_tokens: 100, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 10 },
      ...fields,
    },
  };
}

export function apiError(
  status: number,
  type: string,
  text: string,
  { code, headers }: { code?: string; headers?: Record<string, string> } = {},
): HttpReply {
  const error = { type, message: text, details: code ? { error_code: code } : null };
  return { status, headers: { "request-id": "req_stand_in", ...headers }, body: { type: "error", error } };
}

const misbehaviours = {
  normal: (verdicts) => message({ verdicts }),
  prose: () => message("These all look like duplicates to me."),
  cut_off: (verdicts) => message(JSON.stringify({ verdicts }).slice(0, -10), { stop_reason: "max_tokens" }),
  refusal: (verdicts) => message({ verdicts }, { stop_reason: "refusal" }),
  unasked_pair: (verdicts) => message({ verdicts: verdicts.map((entry) => ({ ...entry, pair: `${entry.pair}1` })) }),
  /** Skips the first pair, and gives each later verdict the label of the pair before it. */
  shifted: (verdicts) =>
    message({ verdicts: verdicts.slice(1).map((entry, place) => ({ ...entry, pair: verdicts[place].pair })) }),
  /** Skips the first pair, numbers the rest from 1, and repeats the last to make up the count. */
  renumbered: (verdicts) =>
    message({
      verdicts: [...verdicts.slice(1), verdicts.at(-1)].map((entry, place) => ({ ...entry, pair: `${place + 1}` })),
    }),
  contradicts_first: (verdicts) => {
    const verdict = verdicts[0].verdict === "duplicate" ? "distinct" : "duplicate";
    return message({ verdicts: [...verdicts, { ...verdicts[0], verdict }] });
  },
  omits_first: (verdicts) => message({ verdicts: verdicts.slice(1) }),
  thinking: (verdicts) => message({ verdicts }, {}, [{ type: "thinking", thinking: "Comparing.", signature: "c2ln" }]),
  capitalised: (verdicts) =>
    message({
      verdicts: verdicts.map((entry) => ({ ...entry, verdict: entry.verdict.replace(/./, (c) => c.toUpperCase()) })),
    }),
  rate_limited: () => apiError(429, "rate_limit_error", "Slow down.", { headers: { "retry-after": "1" } }),
  overloaded: () => apiError(529, "overloaded_error", "Overloaded"),
  unauthorized: () => apiError(401, "authentication_error", "The key is not valid."),
  unknown_model: () => apiError(404, "not_found_error", "model: not found"),
  spend_limit: () => apiError(429, "rate_limit_error", "Stopped.", { code: "enforced_spend_limit_reached" }),
  too_large: () => apiError(413, "request_too_large", "The request is over the limit."),
  silence: () => "silence",
  stalled_body: () => "stalled_body",
  hang_up: () => "hang_up",
} satisfies Record<string, Handler>;

export type Behaviour = keyof typeof misbehaviours | Handler;

/** Speaks the Messages API on loopback. It tests the plumbing, and says nothing of Claude's accuracy. */
export async function startClaudeStandIn(
  options: { judge?: Judge; judgeAgain?: SecondJudge; judgeNodes?: NodeJudge; apiKey?: string; delayMs?: number } = {},
) {
  const script: Behaviour[] = [];
  let gate: Promise<void> | undefined;
  let inFlight = 0;

  async function answer(request: ClaudeRequest): Promise<HttpReply> {
    const { method, path, headers, pairs } = request;
    if (method !== "POST" || path !== "/v1/messages") return apiError(404, "not_found_error", "No such route.");
    if (headers.authorization !== `Bearer ${standIn.apiKey}`) return misbehaviours.unauthorized();
    if (!headers["anthropic-version"] || pairs.length === 0)
      return apiError(400, "invalid_request_error", "Bad shape.");
    const behaviour = script.shift() ?? standIn.otherwise;
    await gate;
    if (standIn.delayMs > 0) await sleep(standIn.delayMs);
    const verdicts = pairs.map(({ pair, keep, drop }) => {
      const judgeEdges = request.isSecondOpinion ? standIn.judgeAgain : standIn.judge;
      const verdict = "facts" in keep ? standIn.judgeNodes(keep, drop) : judgeEdges(keep, drop);
      return { pair, verdict, reason: `The stand-in ${request.isSecondOpinion ? "then " : ""}says ${verdict}.` };
    });
    const handler: Handler = typeof behaviour === "string" ? misbehaviours[behaviour] : behaviour;
    return handler(verdicts, request);
  }

  const server = await serve((received) => {
    const request = { ...received, pairs: pairsOf(received.body), isSecondOpinion: asksSecondOpinion(received.body) };
    standIn.requests.push(request);
    standIn.mostInFlight = Math.max(standIn.mostInFlight, ++inFlight);
    return answer(request).finally(() => inFlight--);
  });

  const standIn = {
    ...server,
    apiKey: options.apiKey ?? CLAUDE_KEY,
    judge: options.judge ?? ((() => "distinct") as Judge),
    /** Gives the second opinion. By default it agrees with `judge` on what was replaced. */
    judgeAgain:
      options.judgeAgain ??
      (((...pair) => (standIn.judge(...pair) === "replaces" ? "replaces" : "distinct")) as SecondJudge),
    judgeNodes: options.judgeNodes ?? ((() => "different") as NodeJudge),
    delayMs: options.delayMs ?? 0,
    /** What it does once the script of `next` has run out. */
    otherwise: "normal" as Behaviour,
    /** Recorded on arrival, whether or not they are answered. */
    requests: [] as ClaudeRequest[],
    mostInFlight: 0,
    pairsAsked: (): AskedPair[] => standIn.requests.flatMap(({ pairs }) => pairs),
    /** Scripts the coming requests, one each. */
    next(...behaviours: Behaviour[]) {
      script.push(...behaviours);
    },
    /** Holds the replies to coming requests until the function that it returns is called. */
    hold() {
      let release = () => {};
      gate = new Promise((resolve) => {
        release = resolve;
      });
      return release;
    },
  };
  return standIn;
}

/** Refuses each request that holds such a pair, and answers the others. */
export const refusing =
  (isRefused: (pair: AskedPair) => boolean, category: string | null = "cyber"): Handler =>
  (verdicts, { pairs }) =>
    pairs.some(isRefused)
      ? message("", { content: [], stop_reason: "refusal", stop_details: { type: "refusal", category } })
      : message({ verdicts });
