import { useLayoutEffect, useState } from "preact/hooks";

/** Filters, the tab and the page of a list. They live in the address, so that links and the back button keep them. */
export type Query = Record<string, string | undefined>;

export interface Route {
  path: string[];
  query: Query;
}

function hashOf({ path, query }: Route): string {
  const search = new URLSearchParams(Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]));
  return `#/${path.map(encodeURIComponent).join("/")}${search.size > 0 ? `?${search}` : ""}`;
}

function parseHash(hash: string): Route {
  const [path = "", search] = hash.replace(/^#\/?/, "").split(/\?(.*)/);
  return {
    path: path.split("/").filter(Boolean).map(decodeIfEncoded),
    query: Object.fromEntries(new URLSearchParams(search)),
  };
}

/** An address that a person typed may hold a bare `%`. */
function decodeIfEncoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

const link = (path: string[], query: Query = {}): string => hashOf({ path, query });

export const linkTo = {
  projects: (): string => link([]),
  project: (name: string): string => link(["projects", name]),
  edges: (project: string, q?: string): string => link(["projects", project, "edges"], { q }),
  edge: (project: string, id: string, query?: Query): string => link(["projects", project, "edges", id], query),
  history: (project: string, q?: string): string => link(["projects", project, "history"], { q }),
  review: (project: string): string => link(["projects", project, "review"]),
  decisions: (project: string): string => link(["projects", project, "decisions"]),
  run: (id: string, query?: Query): string => link(["runs", id], query),
  sweeps: (): string => link(["sweeps"]),
  sweep: (id: string, query?: Query): string => link(["sweeps", id], query),
  import: (project?: string): string => link(["import"], { project }),
  schedules: (): string => link(["schedules"]),
  schedule: (name: string): string => link(["schedules", name]),
  newSchedule: (): string => link(["new-schedule"]),
  /** The present view, with a part of its query changed. */
  here(changes: Query): string {
    const { path, query } = parseHash(location.hash);
    return link(path, { ...query, ...changes });
  },
};

export function go(href: string): void {
  location.hash = href;
}

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return parseHash(hash);
}
