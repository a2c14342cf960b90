/** The int16 value of 1. Squared distances between unit vectors then fit int32. */
export const UNIT = 2 ** 14;

/** See assembly/ for the arguments. */
interface KernelFunctions {
  dot(a: number, b: number, dimensions: number): number;
  quantize(row: number, dimensions: number, scale: number, out: number, width: number): void;
  pack(rows: number, count: number, width: number, head: number, panels: number): void;
  writeBiases(rows: number, count: number, width: number, head: number, biases: number): void;
  multiply(
    rows: number,
    count: number,
    width: number,
    panels: number,
    biases: number,
    columns: number,
    out: number,
  ): void;
  sift(
    rows: number,
    rowCount: number,
    columns: number,
    columnCount: number,
    width: number,
    head: number,
    panels: number,
    biases: number,
    squaredRadius: number,
    aboveDiagonal: number,
    hits: number,
    out: number,
  ): number;
}

export interface Kernel<Region extends string> extends KernelFunctions {
  /** The address of each region. */
  at: Record<Region, number>;
  buffer: ArrayBuffer;
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

/** An instance with a private memory, divided into regions of the given sizes in bytes. */
export function startKernel<Region extends string>(
  module: WebAssembly.Module,
  sizes: Record<Region, number>,
): Kernel<Region> {
  const at = { ...sizes };
  let end = 0;
  for (const region of Object.keys(sizes) as Region[]) {
    at[region] = end;
    end += roundUp(sizes[region], 64);
  }
  const memory = new WebAssembly.Memory({ initial: Math.ceil(end / 65_536) });
  const { exports } = new WebAssembly.Instance(module, { env: { memory } });
  return { ...(exports as unknown as KernelFunctions), at, buffer: memory.buffer };
}
