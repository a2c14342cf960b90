import { expect, onTestFinished, vi } from "vitest";
import type { Owner } from "./owner.ts";

type Around = (commit: () => Promise<unknown>) => Promise<unknown>;

/** Lets a test act just before or after the next batch that this process commits in the graph. */
export function aroundNextCommit(owner: Owner, around: Around) {
  const graphs = Object.getPrototypeOf(owner.graphOf(""));
  const { write } = graphs;
  let isPending = true;
  const spy = vi.spyOn(graphs, "write").mockImplementation(function (statement: string, parameters) {
    const send = () => write.call(this, statement, parameters);
    if (!isPending || !statement.includes("SET c.committed")) return send();
    isPending = false;
    return around(send);
  });
  onTestFinished(() => {
    spy.mockRestore();
    expect(isPending).toBe(false);
  });
}

export const beforeNextCommit = (owner: Owner, act: () => Promise<unknown>) =>
  aroundNextCommit(owner, (commit) => act().then(commit));
