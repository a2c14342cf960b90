import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import { type ClaudeSettings, Transient, withDeadline } from "@compactor/runtime";
import { fetch, getGlobalDispatcher, Headers, type RequestInit, type Response } from "undici";
import { diagnose } from "./errors.ts";
import type { Prompt, Sides } from "./prompt.ts";
import { MAX_TOKENS, questionsOf } from "./question.ts";
import { readReply, unanswered, type Verification } from "./reply.ts";

export interface ClientSettings extends ClaudeSettings {
  apiKey: string;
  /** For one attempt, the reply's body included. */
  timeoutMs?: number;
}

/** One attempt at one request. Throws `Transient` if another might succeed, and `Failure` if none would. */
type Send = <Side, V extends string>(
  prompt: Prompt<Side, V>,
  questions: Sides<Side>[],
  signal: AbortSignal,
) => Promise<Verification<V>>;

const DEFAULT_BASE_URL = "https://api.anthropic.com";
// What the SDK reckons for `MAX_TOKENS`: an hour for 128,000.
const DEFAULT_TIMEOUT_MS = 450_000;

/** The SDK adds whatever ANTHROPIC_CUSTOM_HEADERS names, which may be another service's secret. Only these are sent. */
const SENT_HEADERS = /^(accept|authorization|content-type|user-agent|anthropic-(version|workspace-id))$/;

/** Waits for a reply until the request is aborted. Node's own `fetch` would give up after 300 s. */
function patientFetch(url: string, init: RequestInit): Promise<Response> {
  const headers = [...new Headers(init.headers)].filter(([name]) => SENT_HEADERS.test(name));
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0 }, handler),
  );
  return fetch(url, { ...init, headers, dispatcher });
}

export function createClient(settings: ClientSettings): Send {
  const { apiKey, workspaceId, baseUrl = DEFAULT_BASE_URL, model, timeoutMs = DEFAULT_TIMEOUT_MS } = settings;
  // Every option that the SDK would otherwise take from the environment is given.
  const client = new Anthropic({
    apiKey,
    baseURL: baseUrl,
    fetch: patientFetch as unknown as ClientOptions["fetch"],
    defaultHeaders: { authorization: `Bearer ${apiKey}`, "anthropic-workspace-id": workspaceId ?? null },
    authToken: null,
    webhookKey: null,
    logLevel: "off",
    openTelemetry: false,
    maxRetries: 0,
  });

  return (prompt, questions, cancellation) =>
    withDeadline(timeoutMs, cancellation, async (signal) => {
      const { text, labels } = questionsOf(prompt).userMessage(questions);
      const request: Anthropic.MessageCreateParamsNonStreaming = {
        model,
        max_tokens: MAX_TOKENS,
        // The instructions are about half of a full request. A model that caches only longer prefixes ignores the mark.
        system: [{ type: "text", text: prompt.instructions, cache_control: { type: "ephemeral" } }],
        messages: [{ role: "user", content: text }],
        output_config: { format: { type: "json_schema", schema: prompt.schema } },
      };
      let message: Anthropic.Message;
      try {
        message = await client.messages.create(request, { signal });
      } catch (error) {
        const fault = diagnose(error, model);
        if (fault instanceof Error) throw fault;
        return unanswered(questions.length, fault);
      }
      if (!Array.isArray(message?.content)) throw new Transient("answered with something other than a message");
      return readReply(message, labels, prompt.verdicts);
    });
}
