import { pack, unpack } from "../values.ts";
import type { InheritedByEntity } from "./inheritance.ts";
import type { Pointer, WholePointer } from "./pointers.ts";

/** What a merge of two entities changed beside edges. It is a stored format, as is the `WholeEntity` of a purge. */
export interface MergeImage {
  /** The pointers that moved to the survivor. */
  pointers: Pointer[];
  /** The pointers that were removed, because their holder pointed at the survivor already. */
  duplicates: WholePointer[];
  inherited: InheritedByEntity;
}

/** The ledger has `inherited` under the key `gift`, and 0.1.0 stored no `duplicates`. */
type Stored = Pick<MergeImage, "pointers"> & { duplicates?: WholePointer[]; gift: InheritedByEntity };

export function packMergeImage({ pointers, duplicates, inherited }: MergeImage): string {
  const brief = pointers.map(({ type, uuid, entity }) => ({ type, uuid, entity }));
  return pack({ pointers: brief, duplicates, gift: inherited } satisfies Stored);
}

export function unpackMergeImage(text: string): MergeImage {
  const { pointers, duplicates = [], gift } = unpack<Stored>(text);
  return { pointers, duplicates, inherited: gift };
}
