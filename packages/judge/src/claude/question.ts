import type { Estimate } from "@compactor/contract";
import type { Tokens } from "@compactor/runtime";
import { inBatches } from "../batches.ts";
import { type Prompt, type Sides, sha256 } from "./prompt.ts";

export const PAIRS_PER_REQUEST = 20;
const BYTES_PER_REQUEST = 48_000;
/** The longest reply. Thinking counts toward this too. */
export const MAX_TOKENS = 16_000;
/** Room for what Claude puts around a prompt. */
const FRAMING_TOKENS = 1000;

// Rules of thumb: JSON and names take more tokens than prose, and an answer is one short sentence in JSON.
const BYTES_PER_TOKEN = 3;
const TOKENS_PER_ANSWER = 45;
// Models think unasked, and that is billed as output. How much is their choice, so this is an allowance.
const THINKING_TOKENS_PER_ANSWER = 100;

const LABEL_LENGTH = 4;
const LABELS = 36 ** LABEL_LENGTH;
/** Shares no factor with `LABELS`, so no label comes twice in a request. */
const LABEL_STEP = 1_038_049;

/**
 * Labels that follow no visible order and differ from one request to the next. A reply that skips a pair and counts on
 * from there cannot hit them, as it would hit 1, 2, 3.
 */
function labelsFor(pairs: object[]): string[] {
  const first = Number.parseInt(sha256(JSON.stringify(pairs)).slice(0, 8), 16);
  return pairs.map((_, place) => ((first + place * LABEL_STEP) % LABELS).toString(36).padStart(LABEL_LENGTH, "0"));
}

export interface Questions<Side> {
  /** The text of one request, and the label of each pair in it. */
  userMessage(questions: Sides<Side>[]): { text: string; labels: string[] };
  /** The cache key of a verdict, in hex. It changes with anything that Claude is shown, and with the model. */
  questionKey(model: string, question: Sides<Side>): string;
  /** Splits questions, in order, into requests. A pair over the size limit goes alone. */
  packRequests<Q extends Sides<Side>>(questions: Q[]): Q[][];
  /** The most tokens that one request can use, as no token is shorter than a byte. */
  mostTokens(request: Sides<Side>[]): Tokens;
  /** Approximate. Asks nothing. */
  estimateUsage(questions: Sides<Side>[]): Pick<Estimate, "requests" | "input_tokens" | "output_tokens">;
}

export function questionsOf<Side>({ instructions, schema, hash, show }: Prompt<Side, string>): Questions<Side> {
  const shown = ({ keep, drop }: Sides<Side>): Sides<object> => ({ keep: show(keep), drop: show(drop) });
  const bytesOf = (question: Sides<Side>): number => Buffer.byteLength(JSON.stringify(shown(question)));
  const promptBytes = Buffer.byteLength(JSON.stringify([instructions, schema]));
  const messageBytes = (request: Sides<Side>[]): number => Buffer.byteLength(questions.userMessage(request).text);
  const questions: Questions<Side> = {
    userMessage(asked) {
      const pairs = asked.map(shown);
      const labels = labelsFor(pairs);
      return {
        text: JSON.stringify({ pairs: pairs.map((pair, place) => ({ pair: labels[place], ...pair })) }),
        labels,
      };
    },
    questionKey: (model, question) => sha256(JSON.stringify([hash, model, shown(question)])),
    packRequests: (asked) => inBatches(asked, { items: PAIRS_PER_REQUEST, bytes: BYTES_PER_REQUEST }, bytesOf),
    mostTokens: (request) => ({
      input_tokens: FRAMING_TOKENS + promptBytes + messageBytes(request),
      output_tokens: MAX_TOKENS,
    }),
    estimateUsage(asked) {
      const sizes = questions.packRequests(asked).map(messageBytes);
      return {
        requests: sizes.length,
        input_tokens: Math.ceil(sizes.reduce((sum, size) => sum + promptBytes + size, 0) / BYTES_PER_TOKEN),
        output_tokens: asked.length * (TOKENS_PER_ANSWER + THINKING_TOKENS_PER_ANSWER),
      };
    },
  };
  return questions;
}
