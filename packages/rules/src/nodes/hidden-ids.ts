// In a table a node's id is its name. A forgotten project keeps no names, so its decisions then hold hashes of the ids.
import { createHash } from "node:crypto";

const HIDDEN = /^forgotten:[\w-]{22}$/;
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** A uuid holds no word, and stays as it is. */
export function hideId(id: string): string {
  if (HIDDEN.test(id) || UUID.test(id)) return id;
  return `forgotten:${createHash("sha256").update(id).digest("base64url").slice(0, 22)}`;
}

/** Translates between the ids of nodes and the hashes that some decisions hold in their place. */
export class HiddenIds {
  /** For each hash, the id, once `storedAs` has met it. */
  private readonly ids: Map<string, string | undefined>;

  constructor(stored: string[]) {
    this.ids = new Map(stored.filter((id) => HIDDEN.test(id)).map((hash) => [hash, undefined]));
  }

  storedAs(id: string): string {
    const hash = this.ids.size === 0 ? id : hideId(id);
    if (hash === id || !this.ids.has(hash)) return id;
    this.ids.set(hash, id);
    return hash;
  }

  idOf(stored: string): string {
    return this.ids.get(stored) ?? stored;
  }
}
