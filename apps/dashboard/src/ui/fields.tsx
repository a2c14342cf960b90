import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useId } from "preact/hooks";

interface FormProps {
  class?: string;
  onSubmit(): unknown;
  children: ComponentChildren;
}

export function Form({ class: look = "", onSubmit, children }: FormProps): JSX.Element {
  function submit(event: TargetedEvent): void {
    event.preventDefault();
    onSubmit();
  }
  // The browser cannot point at a wrong field inside a closed disclosure.
  const reveal = ({ target }: Event): void => (target as Element).closest("details")?.setAttribute("open", "");
  return (
    <form class={`stack ${look}`} onSubmit={submit} onInvalidCapture={reveal}>
      {children}
    </form>
  );
}

interface Labelled<Value> {
  label: string;
  hint?: ComponentChildren;
  value: Value;
  onValue(value: Value): void;
}

interface FieldProps extends Pick<Labelled<never>, "label" | "hint"> {
  children(control: { id: string; "aria-describedby": string | undefined }): ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export interface TextFieldProps extends Labelled<string> {
  type?: "text" | "number" | "password";
  suggestions?: string[];
  required?: boolean;
  autofocus?: boolean;
  placeholder?: string;
  pattern?: string;
  /** Shown when `pattern` does not match. */
  title?: string;
  min?: number;
  max?: number;
  step?: "any";
}

export function TextField({ label, hint, onValue, suggestions, ...attributes }: TextFieldProps): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <>
          <input
            {...control}
            {...(attributes as object)}
            list={suggestions && `${control.id}-list`}
            autocomplete="off"
            spellcheck={false}
            onInput={({ currentTarget }) => onValue(currentTarget.value)}
          />
          {suggestions && (
            <datalist id={`${control.id}-list`}>
              {suggestions.map((suggestion) => (
                <option key={suggestion} value={suggestion} />
              ))}
            </datalist>
          )}
        </>
      )}
    </Field>
  );
}

type SelectProps = Labelled<string> & { options: [value: string, label: string][] };

export function SelectField({ label, hint, value, onValue, options }: SelectProps): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} value={value} onChange={({ currentTarget }) => onValue(currentTarget.value)}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function CheckField({ label, hint, value, onValue }: Labelled<boolean>): JSX.Element {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onValue(currentTarget.checked)} />
      <span>
        {label} {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

type ChoiceProps<Value> = Labelled<Value> & { options: { value: Value; label: string; hint: string }[] };

export function ChoiceField<Value>({ label, value, onValue, options }: ChoiceProps<Value>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choices">
      <legend>{label}</legend>
      {options.map((option) => (
        <label key={option.label} class="check">
          <input type="radio" name={name} checked={option.value === value} onChange={() => onValue(option.value)} />
          <span>
            {option.label} <small>{option.hint}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
