import { cacheEmbeddings, readTextsToEmbed } from "@compactor/database";
import type { Attempt } from "../activities/attempt.ts";
import { type Embedder, TEXTS_PER_REQUEST } from "../embeddings/client.ts";

/** Stands in for the length of cached vectors when none is made in this run. It only sizes the blocks of a scan. */
const USUAL_DIMENSIONS = 1536;

/** Caches a vector for each fact that has none, as each reply arrives. Returns how long the vectors are. */
export async function embedMissing(attempt: Attempt, embedder: Embedder): Promise<number> {
  const texts = await attempt.readLong((tx) => readTextsToEmbed(tx, attempt.scope, embedder.model));
  let dimensions = USUAL_DIMENSIONS;
  for (let done = 0; done < texts.length; done += TEXTS_PER_REQUEST) {
    attempt.report({ done, total: texts.length });
    const batch = texts.slice(done, done + TEXTS_PER_REQUEST);
    const vectors = await embedder.embed(batch, attempt.signal);
    const rows = batch.flatMap((text, place) => (vectors[place] ? [{ text, vector: vectors[place] }] : []));
    await attempt.write((tx) => cacheEmbeddings(tx, embedder.model, rows));
    dimensions = rows[0]?.vector.length ?? dimensions;
  }
  return dimensions;
}
