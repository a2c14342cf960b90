import { destination, type Logger, pino, stdTimeFunctions } from "pino";
import type { LogLevel } from "./settings.ts";

export type { Logger };

/** JSON lines on standard error. Of an error it keeps only the fields that cannot carry a request or a row. */
export function createLogger(level: LogLevel): Logger {
  return pino(
    {
      level,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError, error: describeError },
    },
    destination({ dest: 2, sync: true }),
  );
}

function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  return { type: error.name, code: (error as { code?: unknown }).code, message: error.message, stack: error.stack };
}
