import type { JSX } from "preact";
import type { Draft, Options } from "./draft.ts";

export interface DraftProps {
  draft: Draft;
  onChange(draft: Draft): void;
}

type Bind<Values> = <Name extends keyof Values>(
  name: Name,
) => { name: Name; value: Values[Name]; onValue(value: Values[Name]): void };

/** Gives the properties that tie a control to one of a form's values. */
export function binder<Values>(values: Values, onChange: (values: Values) => void): Bind<Values> {
  return (name) => ({ name, value: values[name], onValue: (value) => onChange({ ...values, [name]: value }) });
}

/** A hint ends with the option's name in the API, since the service's messages use those names. */
export const hint = (name: keyof Options, text: string): JSX.Element => (
  <>
    {text} <code>{name}</code>
  </>
);
