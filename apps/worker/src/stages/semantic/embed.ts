import { type Embedder, TEXTS_PER_REQUEST } from "@compactor/judge";
import { cacheEmbeddings, type Run } from "@compactor/ledger";
import type { Ports } from "../ports.ts";

/** The name under which a model's vectors are cached. It holds the project's, so that no project sees another's. */
export const cachedModelOf = ({ project }: Run, { model }: Embedder): string => JSON.stringify([project, model]);

/** Caches a vector for each fact that has none, as each reply arrives. */
export async function embedMissing(
  { store, ledger, signal, report }: Ports<"store" | "ledger" | "signal" | "report">,
  run: Run,
  embedder: Embedder,
): Promise<void> {
  const model = cachedModelOf(run, embedder);
  const texts = await store.readTextsToEmbed(model);
  for (let done = 0; done < texts.length; done += TEXTS_PER_REQUEST) {
    report({ done, total: texts.length, phase: "embed" });
    const batch = texts.slice(done, done + TEXTS_PER_REQUEST);
    const vectors = await embedder.embed(batch, signal);
    const rows = batch.flatMap((text, place) => (vectors[place] ? [{ text, vector: vectors[place] }] : []));
    await ledger.write((tx) => cacheEmbeddings(tx, run.number, model, rows));
  }
}
