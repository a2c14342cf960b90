import { Client, Connection, isGrpcServiceError, type TLSConfig } from "@temporalio/client";
import { credentialsIn, type Environment, invalidSetting } from "./environment.ts";

export interface TemporalSettings {
  address: string;
  namespace: string;
  apiKey?: string;
  tls: TLSConfig | false;
}

/**
 * Reads the variables that Temporal's own tools use. `@temporalio/envconfig` would need all the same checks around it: it
 * turns TLS off for `TEMPORAL_TLS=TRUE`, and passes over a certificate that lacks its key.
 */
export function readTemporalSettings(env: Environment): TemporalSettings {
  const address = env.text("TEMPORAL_ADDRESS") ?? "localhost:7233";
  if (address.includes("/")) throw invalidSetting("TEMPORAL_ADDRESS", "must be host:port, without a scheme");
  if (address.includes("@")) throw credentialsIn("TEMPORAL_ADDRESS");
  const apiKey = env.token("TEMPORAL_API_KEY");
  return { address, namespace: env.text("TEMPORAL_NAMESPACE") ?? "default", apiKey, tls: readTls(env, !!apiKey) };
}

function readTls(env: Environment, hasApiKey: boolean): TLSConfig | false {
  const pem = (name: string): Buffer | undefined => {
    const data = env.text(`TEMPORAL_TLS_${name}_DATA`);
    return data ? Buffer.from(data) : env.file(`TEMPORAL_TLS_${name}_PATH`);
  };
  const crt = pem("CLIENT_CERT");
  const key = pem("CLIENT_KEY");
  const serverRootCACertificate = pem("SERVER_CA_CERT");
  if (!crt !== !key) throw invalidSetting("TEMPORAL_TLS_CLIENT_CERT_PATH", "and its key must be set together");
  const serverNameOverride = env.text("TEMPORAL_TLS_SERVER_NAME");
  const choice = env.oneOf("TEMPORAL_TLS", ["true", "false", "1", "0"]);
  const implied = hasApiKey || crt || serverRootCACertificate || serverNameOverride;
  if (choice ? choice === "false" || choice === "0" : !implied) return false;
  return { serverNameOverride, serverRootCACertificate, clientCertPair: crt && key ? { crt, key } : undefined };
}

/** Connects on first use, so that a process can start, and say so, while Temporal is down. */
export function createTemporalClient({ namespace, ...server }: TemporalSettings): Client {
  const connection = Connection.lazy({
    ...server,
    metadata: server.apiKey ? { "temporal-namespace": namespace } : undefined,
    connectTimeout: "2s",
    channelArgs: { "grpc.max_reconnect_backoff_ms": 1000 },
  });
  return new Client({ connection, namespace });
}

/** gRPC's status codes. */
export const GRPC = {
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  NOT_FOUND: 5,
  PERMISSION_DENIED: 7,
  UNAUTHENTICATED: 16,
};

const reasons: Record<number, string> = {
  [GRPC.DEADLINE_EXCEEDED]: "it does not answer",
  [GRPC.PERMISSION_DENIED]: "it denies access; check TEMPORAL_API_KEY or the certificate, and TEMPORAL_NAMESPACE",
  [GRPC.UNAUTHENTICATED]: "it refuses the credentials; check TEMPORAL_API_KEY or the certificate",
};

/** The status code of a failed call, however the SDK wraps it. */
export function grpcCodeOf(error: unknown): number | undefined {
  if (isGrpcServiceError(error)) return error.code;
  return error instanceof Error ? grpcCodeOf(error.cause) : undefined;
}

/** Why a call to Temporal failed, in plain words. The SDK wraps some errors in one that says only which call it was. */
export function whyTemporalFailed(error: unknown): string {
  if (isGrpcServiceError(error)) return reasons[error.code] ?? error.details;
  const { message, cause } = error as Error;
  return cause instanceof Error ? whyTemporalFailed(cause) : message;
}
