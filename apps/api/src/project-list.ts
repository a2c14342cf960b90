// A project is listed while the store has its edges, or the ledger any of its words: whoever must erase a person's
// data has to be able to find it.
import { listProjectsWithWords, mapSlice, type Paging, type Search, type Slice, sliceOf } from "@compactor/ledger";
import type { Projects } from "./access/keys.ts";
import type { Services } from "./services.ts";

const SEARCHED_AT_ONCE = 10_000;
const LEDGER_NAMES_AT_ONCE = 200;
/** Parts the two halves of a position. No name can hold it. */
const SEPARATOR = "\0";

interface Listed {
  name: string;
  /** A store may sort names in its own way, so a position holds the last name read from the store, and from the ledger. */
  position: string;
}

export const holdsWords = (name: string, search?: Search): boolean =>
  search?.words.every((word) => name.toUpperCase().includes(word.toUpperCase())) ?? true;

/** With a search, only the projects whose name holds each of its words, in any case. */
export async function listProjects(
  services: Services,
  among: Projects,
  paging: Paging,
  search?: Search,
): Promise<Slice<string>> {
  const found: Listed[] = [];
  for await (const project of projectsFrom(services, among, paging, search !== undefined)) {
    search?.signal.throwIfAborted();
    if (holdsWords(project.name, search)) found.push(project);
    if (found.length > paging.limit) break;
  }
  const page = sliceOf(found, paging, ({ position }) => position);
  return mapSlice(page, ({ name }) => name);
}

/** Merges the store's projects with those that only the ledger knows. */
async function* projectsFrom(
  services: Services,
  among: Projects,
  { after = "", limit }: Paging,
  isSearch: boolean,
): AsyncGenerator<Listed> {
  const store = await services.store();
  let [lastStored = "", lastRemembered = lastStored] = after.split(SEPARATOR);
  const inStore = new Set<string>();
  const emptied = new Set<string>();

  const stored = namesAfter(lastStored, async (after) => {
    const page = await store.listProjects(among, { after, limit: isSearch ? SEARCHED_AT_ONCE : limit + 1 }, isSearch);
    for (const name of page.items) inStore.add(name);
    return page;
  });
  const remembered = namesAfter(lastRemembered, async (after) => {
    const paging = { after, limit: Math.min(limit + 1, LEDGER_NAMES_AT_ONCE) };
    const page = await services.transaction((tx) => listProjectsWithWords(tx, among, paging));
    const doubtful = page.items.filter((name) => !inStore.has(name));
    const countsIfEmpty = doubtful.length === 0 ? [] : await store.countEdgesIfFew(doubtful, null, 0);
    for (const [place, name] of doubtful.entries()) if (countsIfEmpty[place]) emptied.add(name);
    return page;
  });

  const listed = (name: string): Listed => ({ name, position: lastStored + SEPARATOR + lastRemembered });
  let nextStored = (await stored.next()).value;
  let nextRemembered = (await remembered.next()).value;
  for (;;) {
    if (nextRemembered !== undefined && (nextStored === undefined || nextRemembered <= nextStored)) {
      lastRemembered = nextRemembered;
      if (emptied.has(lastRemembered)) yield listed(lastRemembered);
      nextRemembered = (await remembered.next()).value;
    } else if (nextStored !== undefined) {
      lastStored = nextStored;
      yield listed(lastStored);
      nextStored = (await stored.next()).value;
    } else return;
  }
}

async function* namesAfter(
  start: string,
  readPage: (after?: string) => Promise<Slice<string>>,
): AsyncGenerator<string, undefined> {
  for (let after: string | null = start; after !== null; ) {
    const page: Slice<string> = await readPage(after || undefined);
    yield* page.items;
    after = page.next;
  }
}
