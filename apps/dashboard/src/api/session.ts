import { CompactorClient } from "@compactor/client";
import { useLayoutEffect, useState } from "preact/hooks";

const KEY_ITEM = "compactor.key";

export interface Session {
  key: string | undefined;
  /** The API has answered 401 to this key, or to the lack of one. */
  isRefused: boolean;
}

let session: Session = { key: sessionStorage.getItem(KEY_ITEM) ?? undefined, isRefused: false };
const listeners = new Set<(session: Session) => void>();

function publish(next: Session): void {
  session = next;
  for (const listener of listeners) listener(next);
}

/** The client, with the key that this tab holds. */
export function api(): CompactorClient {
  const { key } = session;
  return new CompactorClient({
    // Relative to the page, so that both can sit under a proxy's prefix.
    url: new URL(".", location.href).href,
    apiKey: key,
    async fetch(request): Promise<Response> {
      const response = await fetch(request);
      if (response.status === 401 && key === session.key) publish({ key, isRefused: true });
      return response;
    },
  });
}

export function setKey(key: string): void {
  sessionStorage.setItem(KEY_ITEM, key);
  publish({ key, isRefused: false });
}

export function forgetKey(): void {
  sessionStorage.clear();
  publish({ key: undefined, isRefused: true });
}

export function useSession(): Session {
  const [seen, setSeen] = useState(session);
  useLayoutEffect(() => {
    listeners.add(setSeen);
    return () => void listeners.delete(setSeen);
  }, []);
  return seen;
}
