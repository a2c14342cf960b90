import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import { type RetryPolicy, Transient, withDeadline, withRetries } from "../outbound/retry.ts";
import { checkedKey, checkedUrl } from "../outbound/settings.ts";
import { diagnose, outage } from "./errors.ts";
import { INSTRUCTIONS, REPLY_SCHEMA } from "./prompt.ts";
import { type Question, userMessage } from "./question.ts";
import { readReply, unanswered, type Verification } from "./reply.ts";

export interface VerifierSettings {
  apiKey: string;
  baseUrl?: string;
  model: string;
  /** For one attempt, the reply's body included. */
  timeoutMs?: number;
  retry?: Partial<RetryPolicy>;
}

export interface VerifyHooks {
  signal?: AbortSignal;
  /** Awaited before every attempt, retries included. False ends the call with `budget_spent`. */
  mayRequest?: () => Promise<boolean>;
}

export interface Verifier {
  /** Asks one request of `packRequests`. Throws `Failure` if Claude cannot be used at all. */
  verify(questions: Question[], hooks?: VerifyHooks): Promise<Verification>;
}

const DEFAULT_BASE_URL = "https://api.anthropic.com";
const DEFAULT_TIMEOUT_MS = 180_000;
// Thinking counts toward this too.
const MAX_TOKENS = 16_000;

/** Every option that the SDK would otherwise take from the environment is given. */
class IsolatedClient extends Anthropic {
  constructor(apiKey: string, baseURL: string) {
    super({ apiKey, baseURL, authToken: null, webhookKey: null, logLevel: "off", openTelemetry: false, maxRetries: 0 });
    // No option turns off ANTHROPIC_CUSTOM_HEADERS, which could even replace the key.
    (Reflect.get(this, "_options") as ClientOptions).defaultHeaders = undefined;
  }
}

/** Throws `Failure` if the key or the address cannot be one. */
export function createVerifier(settings: VerifierSettings): Verifier {
  const { model, timeoutMs = DEFAULT_TIMEOUT_MS, retry } = settings;
  const client = new IsolatedClient(
    checkedKey(settings.apiKey, "ANTHROPIC_API_KEY", "claude_misconfigured"),
    checkedUrl(settings.baseUrl || DEFAULT_BASE_URL, "ANTHROPIC_BASE_URL", "claude_misconfigured").href,
  );

  async function ask(questions: Question[], signal: AbortSignal): Promise<Verification> {
    let message: Anthropic.Message;
    try {
      message = await client.messages.create(requestFor(model, questions), { signal });
    } catch (error) {
      const fault = diagnose(error, model);
      if (fault instanceof Error) throw fault;
      return unanswered(questions.length, fault);
    }
    if (!Array.isArray(message?.content)) throw new Transient("answered with something other than a message");
    return readReply(message, questions.length);
  }

  return {
    async verify(questions, { signal, mayRequest } = {}): Promise<Verification> {
      if (questions.length === 0) return { answers: [], input_tokens: 0, output_tokens: 0 };
      return withRetries({ policy: retry, signal, giveUp: outage }, async () => {
        if (mayRequest && !(await mayRequest())) return unanswered(questions.length, "budget_spent");
        return withDeadline(timeoutMs, signal, (deadline) => ask(questions, deadline));
      });
    },
  };
}

function requestFor(model: string, questions: Question[]): Anthropic.MessageCreateParamsNonStreaming {
  return {
    model,
    max_tokens: MAX_TOKENS,
    // The instructions are about half of a full request. A model that caches only longer prefixes ignores the mark.
    system: [{ type: "text", text: INSTRUCTIONS, cache_control: { type: "ephemeral" } }],
    messages: [{ role: "user", content: userMessage(questions) }],
    output_config: { format: { type: "json_schema", schema: REPLY_SCHEMA } },
  };
}
