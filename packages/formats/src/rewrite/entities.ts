import type { Entity, Span } from "../entries.ts";
import { addToList, editObject, removeFromList, setKey } from "./json-text.ts";
import type { Splice } from "./splices.ts";

interface EntityEdit {
  entity: Entity;
  span: Span;
  /** The places of the observations that leave it. */
  removed: Set<number>;
  added: unknown[];
  newName?: string;
}

/** The changes to the entities of an MCP memory file. */
export class EntityEdits {
  readonly #edits = new Map<Entity, EntityEdit>();

  /** `newNames` has the surviving name for each node that merged into another. */
  constructor(private readonly newNames: ReadonlyMap<string, string>) {}

  note(entity: Entity, span: Span, dropped?: number): void {
    if (dropped === undefined && this.newNames.size === 0) return;
    const edit = this.#edits.get(entity) ?? { entity, span, removed: new Set(), added: [] };
    this.#edits.set(entity, edit);
    if (dropped !== undefined) edit.removed.add(dropped);
  }

  /** The spans of the entities that go, and the splices of those that change. */
  finish(): { gone: Span[]; splices: Splice[] } {
    const edits = [...this.#edits.values()];
    const gone = this.#mergeEntities(edits);
    const changed = edits.filter(
      (edit) => !gone.has(edit) && (edit.removed.size + edit.added.length > 0 || edit.newName),
    );
    return { gone: [...gone].map(({ span }) => span), splices: changed.map(spliceOf) };
  }

  /** Moves observations to the entity of the surviving name. Returns the entities that then say nothing of their own. */
  #mergeEntities(edits: EntityEdit[]): Set<EntityEdit> {
    const byName = new Map(edits.toReversed().map((edit) => [String(edit.entity.name), edit]));
    const gone = new Set<EntityEdit>();
    for (const edit of edits) {
      const { name, observations, kind } = edit.entity;
      const newName = this.newNames.get(String(name));
      if (newName === undefined) continue;
      const survivor = byName.get(newName);
      if (!survivor) {
        edit.newName = newName;
        byName.set(newName, edit);
        continue;
      }
      for (const [place, observation] of observations.entries()) {
        if (!edit.removed.has(place)) survivor.added.push(observation);
        edit.removed.add(place);
      }
      // An entity of another type stays, empty, since its type is a fact too.
      if (kind === survivor.entity.kind) gone.add(edit);
    }
    return gone;
  }
}

function spliceOf({ span, removed, added, newName }: EntityEdit): Splice {
  const edit = (json: string): string => {
    const named = newName === undefined ? json : setKey(json, ["name"], newName);
    return addToList(removeFromList(named, "observations", removed), "observations", added);
  };
  return { start: span.valueStart ?? span.start, end: span.end, edit: (text) => editObject(text, edit) };
}
