import type { JSX } from "preact";
import { SelectField } from "../ui/fields.tsx";

/** For a field, the column that a person chose, or `UNMAPPED`. */
export type Mapping = Record<string, string>;

/** No column is to be read as the field. No column has this name, as names are trimmed. */
export const UNMAPPED = " ";

/** A file's columns, and for each field those that the service read as it. */
export interface Columns {
  names: string[];
  read: Record<string, string[]>;
}

const MAIN = { fact: "Fact", source: "Source", relation: "Relation", target: "Target" };
const FURTHER = {
  id: "Id",
  group: "Group",
  t_valid: "True from",
  t_invalid: "True until",
  created_at: "Recorded",
  embedding: "Vector",
  provenance: "Provenance",
  attributes: "Attributes",
  deleted_at: "Deleted",
  merged_into: "Merged into",
};

export const optionOf = (mapping: Mapping): string | undefined =>
  Object.entries(mapping)
    .flatMap(([field, column]) => (column ? [`${field}=${column.trim()}`] : []))
    .join(",") || undefined;

const NO_COLUMN: [string, string] = [UNMAPPED, "No column"];

interface ColumnMapProps {
  columns: Columns;
  mapping: Mapping;
  onChange(mapping: Mapping): void;
}

export function ColumnMap({ columns: { names, read }, mapping, onChange }: ColumnMapProps): JSX.Element {
  const isRead = Object.keys(read).length > 0;
  function unchosen(field: string): string {
    if (mapping[field] || !isRead) return "Tell from the file";
    return read[field] ? `${read[field].join(" or ")} (found)` : "None";
  }
  const fields = (labels: Record<string, string>): JSX.Element => (
    <div class="field-grid columns-map">
      {Object.entries(labels).map(([field, label]) => (
        <SelectField
          key={field}
          label={`${label} column`}
          options={[
            ["", unchosen(field)],
            // Offered also where the file was refused, since a wrong guess may be why.
            ...(read[field] || mapping[field] || !isRead ? [NO_COLUMN] : []),
            ...names.map((name): [string, string] => [name, name]),
          ]}
          value={mapping[field] ?? ""}
          onValue={(column) => onChange({ ...mapping, [field]: column })}
        />
      ))}
    </div>
  );
  return (
    <section class="card stack">
      <h2>Columns</h2>
      {fields(MAIN)}
      <details>
        <summary>Ids, groups, times and more</summary>
        {fields(FURTHER)}
      </details>
    </section>
  );
}
