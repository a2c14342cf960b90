import { error, type Finding, passed, warning } from "@compactor/store";
import { keysToOwnRows } from "../companions/own-rows.ts";
import { tablesNamedIn } from "../table/description.ts";
import type { EdgeTable } from "../table/edge-table.ts";
import { inheritedFields } from "../table/field-types.ts";
import { whyNotKept } from "../table/neighbours.ts";
import { quoted } from "./indexes.ts";
import { harmsTo, isKnownTrigger } from "./tools.ts";

/** What the catalog alone says of a description that fits. */
export function adviseOn(table: EdgeTable): Finding[] {
  const fits = table.isBuiltIn
    ? `EDGE_TABLE is not set, so the edges are in ${table.name}`
    : `the description fits ${table.name}`;
  return [
    passed("table", fits),
    ...[...harmsTo(table, table.mapped)].map((harm) => (table.preset ? error : warning)("tool", harm)),
    ...onMerges(table),
    ...onDeletes(table),
    ...onReferences(table),
    ...onTriggers(table),
  ];
}

function* onMerges({ mapped, isBuiltIn }: EdgeTable): Generator<Finding> {
  if (isBuiltIn) return;
  yield mapped.deleted_at
    ? warning("readers", {
        what: `a merged edge stays in the table, with "${mapped.deleted_at.name}" set`,
        fix: `make sure that no job of yours erases such rows, and that every reader filters on ${quoted(mapped.deleted_at.name)} IS NULL`,
      })
    : passed("readers", "a merged row leaves the table, so readers need no filter");
  if (!mapped.project) {
    yield warning("table", {
      what: 'no column is mapped to project, so all rows are one project, "default"',
      fix: "if the table holds several users' memories, map the column that tells them apart",
    });
  }
  for (const field of inheritedFields) {
    const column = mapped[field];
    if (!column || column.writable || column.lookup) continue;
    yield warning("table", {
      what: `"${column.name}" cannot be written, so a merge whose survivor should inherit ${field} is skipped`,
      fix: "map a plain column, if there is one",
    });
  }
}

function* onDeletes(table: EdgeTable): Generator<Finding> {
  const { deleteHazards, lossyCascades, mapped, allowsCascade, storage, neighbours } = table;
  const skipped = mapped.deleted_at ? "stale edges are not erased" : "nothing is merged or erased";
  for (const { what, fix } of deleteHazards) yield warning("deletes", { what: `${what}, so ${skipped}`, fix });
  for (const { what } of allowsCascade ? lossyCascades : []) {
    const fix = 'if those rows matter, remove "allow_cascade" from EDGE_TABLE';
    yield warning("deletes", { what: `${what}, and undo does not take that back`, fix });
  }
  for (const [, child] of keysToOwnRows(table)) {
    yield warning("deletes", {
      what: `a merge is skipped if the dropped edge has a row in ${child.name} that its survivor lacks`,
      fix: 'name that column in "references" to move such rows to the survivor, or the table in "expendable" to let them go',
    });
  }
  for (const key of [...storage.foreignKeys, ...table.impliedKeys]) {
    const which = `the foreign key ${key.name} of ${key.table}`;
    if (key.onDelete === null) yield passed("deletes", `a row that ${which} refers to is skipped, not deleted`);
    else if (!whyNotKept(key, storage, storage, neighbours)) {
      yield passed("deletes", `what ${which} takes along or clears is kept with the edge, and undo restores it`);
    }
  }
}

function* onReferences({ references, description, neighbours }: EdgeTable): Generator<Finding> {
  for (const { table, slot } of references) {
    yield table.flaw
      ? error("references", table.flaw)
      : passed("references", `"${slot.name}" of ${table.name} follows a merged edge to its survivor`);
  }
  for (const name of tablesNamedIn(description).filter((name) => !neighbours.named.has(name))) {
    yield passed("table", `there is no ${name} yet; runs take it up once it is there`);
  }
}

function* onTriggers({ storage: edges, neighbours, allowsCascade, preset }: EdgeTable): Generator<Finding> {
  const limit = allowsCascade ? "" : "; a row for which it deletes anything or changes another edge is skipped";
  const others = [...neighbours.byOid.values()].flatMap(({ storage }) => (storage.oid === edges.oid ? [] : storage));
  for (const storage of [edges, ...others]) {
    for (const { name, events } of storage.triggers) {
      if (isKnownTrigger(preset, name)) continue;
      const which = storage === edges ? name : `${name} of ${storage.name}`;
      yield warning("triggers", {
        what: `the trigger ${which} fires on ${events.join(", ")}, and undo does not take back what it does${limit}`,
        fix: "check that it suits merges, deletes and restores, and that the role may do all that it does",
      });
    }
  }
}
