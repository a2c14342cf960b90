/** A fault that retrying will not mend. Its message names the cause and the way out, and holds no key or fact. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
    this.name = "Failure";
  }
}
