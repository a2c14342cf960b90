import { type HttpReply, type Received, serve } from "./http-stand-in.ts";

/** Receives audits on loopback. Needs a token only if given one. */
export async function startMemoryServiceStandIn(options: { token?: string } = {}) {
  const script: HttpReply[] = [];
  let isDown = false;

  function answer(request: Received): HttpReply {
    if (isDown) return { status: 503 };
    if (options.token && request.headers.authorization !== `Bearer ${options.token}`) return { status: 401 };
    if (request.method !== "POST" || request.body === undefined) return { status: 400 };
    standIn.audits.push(request);
    return { status: 201 };
  }

  const server = await serve((request) => {
    standIn.requests.push(request);
    return script.shift() ?? answer(request);
  });

  const standIn = {
    url: `${server.url}/audits`,
    close: server.close,
    /** Every attempt, refused ones too. */
    requests: [] as Received[],
    /** The accepted ones, repeats too: the audit is `body`, beside its `headers`. */
    audits: [] as Received[],
    /** Answers 503 until `up`. */
    down() {
      isDown = true;
    },
    up() {
      isDown = false;
    },
    /** Scripts the replies to the coming requests, one each. */
    next(...replies: HttpReply[]) {
      script.push(...replies);
    },
  };
  return standIn;
}
