import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export interface TcpProxy {
  port: number;
  /** The target as it was given, a URL or `host:port`, with the proxy's port in place of its own. */
  address: string;
  /** Stays connected but passes nothing on, not even a close. With "existing", new connections work. */
  silence(which?: "existing" | "all"): void;
  /** Resets every connection, and each new one as it arrives. The port stays bound, so nothing else can take it. */
  refuse(): void;
  /** New connections work again. Silenced ones stay silent, as they do after a failover. */
  recover(): void;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

/** Stands in front of a test's own server on loopback, given as a URL or as `host:port`. */
export async function startProxy(target: string): Promise<TcpProxy> {
  const { hostname, port: targetPort } = new URL(target.includes("://") ? target : `tcp://${target}`);
  if (![LOOPBACK, "localhost"].includes(hostname) || !targetPort) {
    throw new Error("The proxy's target must be a port on loopback.");
  }
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();
  let mode: "open" | "silent" | "refusing" = "open";

  const track = (socket: Socket): Socket => {
    sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  };
  const forward = (from: Socket, to: Socket): void => {
    from.pipe(to);
    from.on("error", () => silenced.has(from) || to.destroy());
  };
  const mute = (socket: Socket): void => {
    silenced.add(socket);
    socket.unpipe().resume();
  };

  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    track(client);
    if (mode === "refusing") return void client.resetAndDestroy();
    if (mode === "silent") return mute(client);
    const upstream = track(connect({ host: LOOPBACK, port: Number(targetPort), allowHalfOpen: true, noDelay: true }));
    forward(client, upstream);
    forward(upstream, client);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  const { port } = server.address() as AddressInfo;

  const refuse = (): void => {
    mode = "refusing";
    for (const socket of sockets) socket.destroy();
  };
  return {
    port,
    address: target.replace(`${hostname}:${targetPort}`, `${LOOPBACK}:${port}`),
    silence(which = "all") {
      mode = which === "all" ? "silent" : "open";
      for (const socket of sockets) mute(socket);
    },
    refuse,
    recover() {
      mode = "open";
    },
    async close() {
      refuse();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
