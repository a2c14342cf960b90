/** A file's content. A `Blob`, a stream or an iterable is sent without being held in memory. */
export type Upload = string | Uint8Array | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** Fetch would report an error of the source as one of the network, so `onError` hears of it first. */
export function toBody(upload: Upload, onError: (error: unknown) => void): Exclude<Upload, AsyncIterable<string>> {
  if (typeof upload === "string" || !(Symbol.asyncIterator in upload)) return upload;
  const chunks = (upload as AsyncIterable<Uint8Array | string>)[Symbol.asyncIterator]();
  const encoder = new TextEncoder();
  return new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      try {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(typeof value === "string" ? encoder.encode(value) : value);
      } catch (error) {
        onError(error);
        throw error;
      }
    },
    async cancel(): Promise<void> {
      await chunks.return?.();
    },
  });
}
