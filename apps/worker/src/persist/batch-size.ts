const FIRST = 125;
const [QUICK_MS, SLOW_MS] = [120, 300];

/** Sizes batches so that each holds its rows for a fraction of a second. */
export class BatchSize {
  next: number;
  private least = 1;
  /** The time of the last batch, if that made this one smaller. */
  private beforeHalving?: number;

  constructor(private readonly most: number) {
    this.next = Math.min(FIRST, most);
  }

  took(ms: number): void {
    // Some costs fall on every batch, such as rewriting a survivor with many sources. Smaller batches only repeat them.
    const halvedInVain = this.beforeHalving !== undefined && ms > 0.75 * this.beforeHalving;
    this.beforeHalving = undefined;
    if (halvedInVain || ms < QUICK_MS) this.next = Math.min(2 * this.next, this.most);
    if (halvedInVain) this.least = this.next;
    else if (ms > SLOW_MS && this.next > this.least) {
      this.next = Math.ceil(this.next / 2);
      this.beforeHalving = ms;
    }
  }
}
