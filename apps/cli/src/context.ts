import type { Variables } from "@compactor/runtime";

/** What every command is given, besides its arguments. */
export interface Context {
  env: Variables;
  /** Aborts, with an `Interrupted`, at the first Ctrl-C or SIGTERM. */
  interrupted: AbortSignal;
}
