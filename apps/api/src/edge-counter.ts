import { COUNTED_IN_LISTS, type EdgeCounts } from "@compactor/contract";
import pLimit from "p-limit";
import { defaultPolicy } from "./default-policy.ts";
import type { Services } from "./services.ts";
import { SharedCalls } from "./shared-calls.ts";

const PROJECTS_PER_STATEMENT = 20;
const FULL_COUNTS_AT_ONCE = 2;
const KNOWN_LARGE_MS = 60_000;

/** Counts projects' edges so that a large project slows nobody who has not asked for it. */
export class EdgeCounter {
  private readonly knownLarge = new Set<string>();
  private readonly fullCounts = new SharedCalls<EdgeCounts>(0);
  private readonly inTurn = pLimit(FULL_COUNTS_AT_ONCE);

  constructor(private readonly services: Services) {}

  /** Leaves out the projects that are large, or were within the last minute. */
  async countSmall(projects: string[]): Promise<Map<string, EdgeCounts>> {
    const store = await this.services.store();
    const { staleBefore } = defaultPolicy();
    const open = projects.filter((project) => !this.knownLarge.has(project));
    const counted = new Map<string, EdgeCounts>();
    for (let start = 0; start < open.length; start += PROJECTS_PER_STATEMENT) {
      const some = open.slice(start, start + PROJECTS_PER_STATEMENT);
      const found = await store.countEdgesIfFew(some, staleBefore, COUNTED_IN_LISTS);
      for (const [place, project] of some.entries()) {
        const counts = found[place];
        if (counts) counted.set(project, counts);
        else this.noteLarge(project);
      }
    }
    return counted;
  }

  /** Counting a large project takes long, so it has a connection of its own, and only a few counts run at once. */
  async countInFull(project: string): Promise<EdgeCounts> {
    const store = await this.services.store();
    const count = (): Promise<EdgeCounts> => store.countEdges(project, defaultPolicy().staleBefore);
    return this.fullCounts.get(project, () => this.inTurn(count));
  }

  private noteLarge(project: string): void {
    this.knownLarge.add(project);
    setTimeout(() => this.knownLarge.delete(project), KNOWN_LARGE_MS).unref();
  }
}
