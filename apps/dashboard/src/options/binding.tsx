import type { JSX } from "preact";
import type { Draft, Options } from "./draft.ts";

export interface DraftProps {
  draft: Draft;
  onChange(draft: Draft): void;
}

interface Binding<Name extends keyof Draft> {
  name: Name;
  value: Draft[Name];
  onValue(value: Draft[Name]): void;
}

/** Gives the properties that tie a control to one part of the draft. */
export function binder({ draft, onChange }: DraftProps): <Name extends keyof Draft>(name: Name) => Binding<Name> {
  return (name) => ({ name, value: draft[name], onValue: (value) => onChange({ ...draft, [name]: value }) });
}

/** A hint ends with the option's name in the API, since the service's messages use those names. */
export const hint = (name: keyof Options, text: string): JSX.Element => (
  <>
    {text} <code>{name}</code>
  </>
);
