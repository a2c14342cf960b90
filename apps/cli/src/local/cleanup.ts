export type Defer = (stop: () => Promise<void>) => void;

/** Stops what the work has started, last first, however it ends. Node 20 has no `AsyncDisposableStack`. */
export async function withCleanup<Result>(work: (defer: Defer) => Promise<Result>): Promise<Result> {
  const stops: (() => Promise<void>)[] = [];
  const unwind = async (): Promise<void> => {
    await stops.pop()?.().finally(unwind);
  };
  try {
    return await work((stop) => stops.push(stop));
  } finally {
    await unwind();
  }
}
