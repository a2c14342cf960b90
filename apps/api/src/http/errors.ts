import type { Socket } from "node:net";
import type { Logger } from "@compactor/runtime";
import type { FastifyReply, FastifyRequest } from "fastify";
import { notFound, problemOf, Refusal } from "./problems.ts";

export const PROBLEM_JSON = "application/problem+json";

/** The one way by which an error becomes a response. */
export function errorHandler(logger: Logger): (error: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  return (error, request, reply) => {
    const problem = problemOf(error);
    // The detail of a 4xx may quote the caller's file, so it stays out of the log.
    if (problem.status >= 500) {
      const entry = { method: request.method, route: request.routeOptions.url, code: problem.code };
      if (problem.status === 503) logger.warn(entry, problem.detail);
      else logger.error({ ...entry, error }, "A request failed");
    }
    if (problem.status === 503) reply.header("retry-after", "1");
    if (problem.status === 401) reply.header("www-authenticate", "Bearer");
    reply.code(problem.status).type(PROBLEM_JSON).send(JSON.stringify(problem));
  };
}

export function refuseUnknownRoute({ method, url, server }: FastifyRequest, reply: FastifyReply): never {
  const methods = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;
  const fitting = methods.filter((other) => server.findRoute({ method: other, url }));
  // As in OpenAPI, a fixed path comes before a template that also fits.
  const fixed = fitting.filter((other) => Object.keys(server.findRoute({ method: other, url }).params).length === 0);
  const allowed = (fixed.length > 0 ? fixed : fitting).join(", ");
  if (!allowed) throw notFound("such route; /docs lists them");
  reply.header("allow", allowed);
  throw new Refusal("method_not_allowed", `This route takes ${allowed}, not ${method}.`);
}

/** Answers bytes that Node cannot read as an HTTP request. */
export function refuseUnreadable(error: NodeJS.ErrnoException, socket: Socket): void {
  const refusal = new Refusal("malformed_request", `The request cannot be read as HTTP (${error.code}).`);
  const body = JSON.stringify(problemOf(refusal));
  const headers = `Content-Type: ${PROBLEM_JSON}\r\nContent-Length: ${body.length}\r\nConnection: close`;
  if (socket.writable) socket.write(`HTTP/1.1 400 Bad Request\r\n${headers}\r\n\r\n${body}`);
  socket.destroy();
}
