/** Gives everyone who asks for a key the outcome of one call: while it is under way, and for `keepMs` after. */
export class SharedCalls<Result> {
  private readonly calls = new Map<string, Promise<Result>>();

  constructor(private readonly keepMs: number) {}

  get(key: string, call: () => Promise<Result>): Promise<Result> {
    const known = this.calls.get(key);
    if (known) return known;
    const outcome = call();
    const expire = (): void => {
      setTimeout(() => this.calls.get(key) === outcome && this.forget(key), this.keepMs).unref();
    };
    this.calls.set(key, outcome);
    outcome.then(expire, expire);
    return outcome;
  }

  forget(key: string): void {
    this.calls.delete(key);
  }
}
