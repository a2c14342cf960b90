import { InvalidInput, type Notice } from "@compactor/contract";
import { DatabaseError } from "@compactor/ledger";
import { Failure, Transient } from "@compactor/runtime";

export interface Fault extends Notice {
  /** Only an outage is worth another attempt. Anything else would fail again, and is better reported at once. */
  isOutage: boolean;
}

/** The code and message under which a run reports an error. */
export function faultOf(error: unknown): Fault {
  const outage = (code: string, message: string): Fault => ({ code, message, isOutage: true });
  const lasting = (code: string, message: string): Fault => ({ code, message, isOutage: false });
  if (error instanceof DatabaseError) {
    return error.isUnavailable
      ? outage("database_unavailable", error.message)
      : lasting("database_error", `${error.message}. Run \`compactor doctor\`.`);
  }
  if (error instanceof Transient) return outage("unavailable", `The service ${error.message}.`);
  if (error instanceof InvalidInput) return lasting("invalid_input", error.message);
  if (!(error instanceof Failure)) return lasting("internal_error", String(error));
  return (error.code === "temporal_unavailable" ? outage : lasting)(error.code, error.message);
}
