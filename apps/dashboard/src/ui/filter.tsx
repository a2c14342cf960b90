import type { JSX } from "preact";
import { go, linkTo, type Query } from "../routes.ts";
import { SelectField } from "./fields.tsx";

type Labels<Value extends string> = Record<Value, string>;

/** The value in the address, unless it is none of the choices. */
export function chosen<Value extends string>(labels: Labels<Value>, value: string | undefined): Value | undefined {
  return value !== undefined && Object.hasOwn(labels, value) ? (value as Value) : undefined;
}

interface FilterProps {
  label: string;
  /** Its name in the address. */
  name: string;
  labels: Labels<string>;
  /** What holds while the address names none of them. */
  unset?: string;
  query: Query;
}

export function Filter({ label, name, labels, unset = "All", query }: FilterProps): JSX.Element {
  return (
    <SelectField
      label={label}
      value={chosen(labels, query[name]) ?? ""}
      options={[["", unset], ...Object.entries(labels)]}
      onValue={(value) => go(linkTo.here({ [name]: value, after: undefined }))}
    />
  );
}
