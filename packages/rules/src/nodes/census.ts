import type { FieldRules } from "../fields.ts";
import type { Traits } from "../traits.ts";
import { type Spelling, spell } from "./names.ts";

/** In a table, a node's id is its name. */
export interface NodeRef {
  id: string;
  name: string;
}

/** A live edge, as far as it tells of its nodes. */
export interface Link {
  id: string;
  source: NodeRef;
  target: NodeRef;
  relation: string;
  fact: string;
  traits: Traits;
}

/** A node that may merge: it has a name, and all its edges have one owner. */
export interface Node extends NodeRef {
  edges: number;
  /** Equal for nodes of one owner. */
  owner: number;
  spelling: Spelling;
  /** Null for a hub, whose neighbours have little in common. */
  neighbours: Counted[] | null;
}

type Counted = Omit<Node, "spelling"> & Partial<Node>;

/** Lets the caller's timers run, in work that takes seconds. */
export type Pause = () => Promise<unknown>;

export const NODES_BETWEEN_PAUSES = 5000;
const MOST_NEIGHBOURS = 24;
const SEVERAL_OWNERS = -1;

/** The nodes of a project, from one pass over its edges in any order. */
export class Census {
  edges = 0;
  private readonly counted = new Map<string, Counted>();
  private readonly owners = new Map<string, number>();
  private latest?: { traits: Traits; owner: number };

  constructor(private readonly fields: FieldRules) {}

  get size(): number {
    return this.counted.size;
  }

  add({ source, target, traits }: Link): void {
    this.edges++;
    const owner = this.ownerOf(traits);
    const from = this.count(source, owner);
    if (source.id === target.id) return;
    const to = this.count(target, owner);
    meet(from, to);
    meet(to, from);
  }

  /** Those with the most edges come first. */
  async mergeable(pause?: Pause): Promise<Node[]> {
    const nodes: Node[] = [];
    for (const node of this.counted.values()) {
      node.spelling = node.owner === SEVERAL_OWNERS ? undefined : spell(node.name);
      if (node.spelling && nodes.push(node as Node) % NODES_BETWEEN_PAUSES === 0) await pause?.();
    }
    return nodes.sort(byEdges);
  }

  /** How many nodes have edges of several owners. */
  get shared(): number {
    return [...this.counted.values()].filter(({ owner }) => owner === SEVERAL_OWNERS).length;
  }

  /** Any node with a live edge, and whether it has one owner. */
  find(id: string): (NodeRef & { edges: number; owner: number | null }) | undefined {
    const node = this.counted.get(id);
    return node && { id, name: node.name, edges: node.edges, owner: node.owner === SEVERAL_OWNERS ? null : node.owner };
  }

  private count({ id, name }: NodeRef, owner: number): Counted {
    const node = this.counted.get(id) ?? { id, name, edges: 0, owner, spelling: undefined, neighbours: [] };
    if (node.edges++ === 0) this.counted.set(id, node);
    if (node.owner !== owner) node.owner = SEVERAL_OWNERS;
    return node;
  }

  private ownerOf(traits: Traits): number {
    if (this.latest?.traits !== traits) {
      const key = this.fields.ownerOf(traits);
      this.latest = { traits, owner: this.owners.get(key) ?? this.owners.size };
      this.owners.set(key, this.latest.owner);
    }
    return this.latest.owner;
  }
}

function meet(node: Counted, other: Counted): void {
  if (!node.neighbours || node.neighbours.includes(other)) return;
  if (node.neighbours.push(other) > MOST_NEIGHBOURS) node.neighbours = null;
}

export const byEdges = (a: Node, b: Node): number => b.edges - a.edges || (a.id < b.id ? -1 : 1);
