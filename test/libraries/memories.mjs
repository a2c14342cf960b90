// Uses mem0 or LangGraph's store as an agent in JavaScript would. It takes the same calls as memories.py.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [name, url, home] = process.argv.slice(2);
const requireInstalled = createRequire(`${home}/node/`);
const { MODEL_URL } = process.env;
const DIMENSIONS = 384;
const EVERYTHING = 10_000;

function openMem0() {
  const { Memory } = requireInstalled("mem0ai/oss");
  const hosted = { provider: "openai", config: { apiKey: "unused", baseURL: MODEL_URL } };
  const config = { connectionString: url, embeddingModelDims: DIMENSIONS, dimension: DIMENSIONS };
  const memory = new Memory({
    vectorStore: { provider: "pgvector", config },
    llm: hosted,
    embedder: hosted,
    disableHistory: true,
  });
  const byId = ({ results }) => Object.fromEntries(results.map((item) => [item.id, item.memory]));
  const all = (user_id) => ({ filters: { user_id }, topK: EVERYTHING });
  return {
    async add(userId, text, { metadata, expiration_date } = {}) {
      const { results } = await memory.add(text, { userId, metadata, expirationDate: expiration_date, infer: false });
      // mem0 does this itself only for what its language model has extracted.
      await memory._linkEntitiesForMemory(results[0].id, text, { user_id: userId });
      return results[0].id;
    },
    /** False if the memory has gone. mem0 throws only if it had gone before the call. */
    async update(_, id, text) {
      try {
        await memory.update(id, text);
      } catch (error) {
        if (!/not found/.test(error.message)) throw error;
      }
      return (await memory.get(id)) !== null;
    },
    list: async (user) => byId(await memory.getAll(all(user))),
    search: async (user, query) => byId(await memory.search(query, all(user))),
    erase: (userId) => memory.deleteAll({ userId }),
  };
}

async function embed(input) {
  const response = await fetch(`${MODEL_URL}/embeddings`, { method: "POST", body: JSON.stringify({ input }) });
  return (await response.json()).data.map(({ embedding }) => embedding);
}

async function openLangGraph() {
  const { PostgresStore } = requireInstalled("@langchain/langgraph-checkpoint-postgres/store");
  const store = PostgresStore.fromConnString(url, { index: { dims: DIMENSIONS, embed, fields: ["content"] } });
  await store.setup();
  const leasing = PostgresStore.fromConnString(url, { ttl: { defaultTtl: 60, refreshOnRead: true } });
  async function search(user, query) {
    const found = await store.search(["memories", user], { query, limit: EVERYTHING });
    return Object.fromEntries(found.map(({ key, value }) => [key, value.content]));
  }
  async function put(into, user, key, content) {
    await into.put(["memories", user], key, { content });
    return key;
  }
  return {
    add: (user, text) => put(store, user, randomUUID(), text),
    update: async (user, key, text) => Boolean(await put(store, user, key, text)),
    list: (user) => search(user),
    search,
    lease: (user, text) => put(leasing, user, randomUUID().replaceAll("-", ""), text),
    renew: async (user, key) => Boolean(await leasing.get(["memories", user], key)),
  };
}

// Standard output is for the answers.
console.log = console.error;
console.debug = console.error;
const library = await { mem0: openMem0, langgraph: openLangGraph }[name]();
for await (const line of createInterface(process.stdin)) {
  const [method, ...values] = JSON.parse(line);
  process.stdout.write(`${JSON.stringify((await library[method](...values)) ?? null)}\n`);
}
