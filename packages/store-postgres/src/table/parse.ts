import { InvalidInput, parseStrictly } from "@compactor/contract";
import type { Tx } from "@compactor/ledger/sql";
import { isObject } from "@compactor/rules";
import { invalidSetting } from "@compactor/runtime";
import { findRelation } from "./catalog.ts";
import { builtInTable, TableDescription } from "./description.ts";
import { layoutsOf, type PresetLayout } from "./presets.ts";

/** A description, or a preset's layouts, among which only the database can choose. */
export type GivenTable = TableDescription | PresetLayout[];

/** From the content of `EDGE_TABLE`; without one, the built-in table. */
export function parseTableDescription(json: unknown): GivenTable {
  if (json === undefined) return builtInTable;
  try {
    if (!isObject(json) || !("preset" in json)) return parseOne(json);
    return layoutsOf(json).map((layout) => ({ ...layout, description: parseOne(layout.description) }));
  } catch (error) {
    throw error instanceof InvalidInput ? invalidSetting("EDGE_TABLE", `is wrong: ${error.message}`) : error;
  }
}

function parseOne(json: unknown): TableDescription {
  const description = parseStrictly(TableDescription, json);
  const { source, target, relation, fact } = description.columns;
  if (!source !== !target) throw new InvalidInput("columns", "must map both source and target, or neither");
  if (!source && !fact) throw new InvalidInput("columns", "must map fact, or else source and target");
  if (!relation && !fact) throw new InvalidInput("columns", "must map relation or fact");
  return description;
}

/** If no layout of a preset fits, the first is chosen, and opening it says what the table lacks. */
export async function chooseLayout(
  tx: Tx,
  given: GivenTable,
): Promise<Pick<PresetLayout, "description"> & Partial<PresetLayout>> {
  if (!Array.isArray(given)) return { description: given };
  for (const layout of given) {
    const relation = await findRelation(tx, layout.description.table);
    if (relation?.columns.some(({ name }) => name === layout.knownBy)) return layout;
  }
  return given[0] as PresetLayout;
}
