const FIRST = 125;
const QUICK_MS = 120;
const SLOW_MS = 300;
const BATCHES_PER_PROBE = 8;

/**
 * Sizes batches so that each holds its rows for a fraction of a second. Some costs fall on every batch, such as round
 * trips, or rewriting a survivor with many sources, and smaller batches would only repeat them. So now and then a batch
 * of one change measures that overhead, and only the time beyond it counts.
 */
export class BatchSize {
  private size: number;
  private overheadMs = 0;
  private batches = 0;

  constructor(private readonly most: number) {
    this.size = Math.min(FIRST, most);
  }

  get next(): number {
    return this.isProbing ? 1 : this.size;
  }

  took(ms: number): void {
    if (this.isProbing) this.overheadMs = ms;
    else this.resize(ms);
    this.batches++;
  }

  private get isProbing(): boolean {
    return (this.batches + 1) % BATCHES_PER_PROBE === 0;
  }

  private resize(ms: number): void {
    // The batch that measured the overhead may have met a stall, so no overhead can exceed a whole batch's time.
    this.overheadMs = Math.min(this.overheadMs, ms);
    const rowsMs = ms - this.overheadMs;
    if (rowsMs < QUICK_MS) this.size = Math.min(2 * this.size, this.most);
    else if (rowsMs > SLOW_MS) this.size = Math.ceil(this.size / 2);
  }
}
