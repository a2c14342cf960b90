import { type HttpReply, type Received, serve } from "./http-stand-in.ts";

/** Undefined rejects the whole request, as a service does for one text that is too long. */
export type Embed = (text: string, model: string) => number[] | undefined;

const error = (status: number, message: string): HttpReply => ({ status, body: { error: { message } } });

/** Speaks OpenAI's `/v1/embeddings` on loopback; `url` is the whole endpoint. Needs a key only if given one. */
export async function startEmbeddingsStandIn(options: { embed: Embed; apiKey?: string }) {
  const script: HttpReply[] = [];

  function answer({ method, path, headers, body }: Received): HttpReply {
    if (method !== "POST" || path !== "/v1/embeddings") return error(404, "No such route.");
    if (options.apiKey && headers.authorization !== `Bearer ${options.apiKey}`) return error(401, "Wrong key.");
    const { model, input, ...others } = body ?? {};
    const isList = Array.isArray(input) && input.length > 0 && input.length <= 100;
    if (!model || !isList || input.includes("") || Object.keys(others).length > 0) return error(400, "Bad shape.");
    const data = input.map((text, index) => ({ object: "embedding", index, embedding: standIn.embed(text, model) }));
    if (data.some(({ embedding }) => !embedding)) return error(400, "An input exceeds the context length.");
    // Reversed, so that a client which ignores `index` is caught.
    return { body: { object: "list", model, data: data.reverse() } };
  }

  const server = await serve((request) => {
    standIn.requests.push(request);
    return script.shift() ?? answer(request);
  });

  const standIn = {
    url: `${server.url}/v1/embeddings`,
    close: server.close,
    embed: options.embed,
    requests: [] as Received[],
    textsAsked: (): string[] => standIn.requests.flatMap(({ body }) => body?.input ?? []),
    /** Scripts the replies to the coming requests, one each. */
    next(...replies: HttpReply[]) {
      script.push(...replies);
    },
  };
  return standIn;
}
