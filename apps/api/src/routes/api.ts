import type { IncomingMessage, Server, ServerResponse } from "node:http";
import { ProjectName, Text } from "@compactor/contract";
import type { TypeBoxTypeProvider } from "@fastify/type-provider-typebox";
import type { FastifyBaseLogger, FastifyInstance } from "fastify";
import Type from "typebox";

/** A Fastify instance whose handlers take their types from the route's schema. */
export type Api = FastifyInstance<Server, IncomingMessage, ServerResponse, FastifyBaseLogger, TypeBoxTypeProvider>;

export const RunPath = Type.Object({ id: Text({ description: "The run." }) });

export const ProjectPath = Type.Object({ project: ProjectName });
