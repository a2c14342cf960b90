import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import { useFault } from "./form.tsx";

interface Labelled<Value> {
  label: string;
  hint?: ComponentChildren;
  value: Value;
  onValue(value: Value): void;
}

interface FieldProps extends Pick<Labelled<never>, "label" | "hint"> {
  children(control: { id: string; "aria-describedby"?: string; "aria-invalid"?: true }): ComponentChildren;
}

export function Field({ label, hint, children }: FieldProps): JSX.Element {
  const id = useId();
  const fault = useFault(id);
  const described = [fault && `${id}-fault`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": described || undefined, "aria-invalid": fault ? true : undefined })}
      {fault && (
        <small id={`${id}-fault`} class="fault" role="alert">
          {fault}
        </small>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export interface TextFieldProps extends Labelled<string> {
  /** Its name in the API, so that the form can show a refusal here. */
  name?: string;
  type?: "text" | "number" | "password" | "search";
  suggestions?: string[];
  required?: boolean;
  disabled?: boolean;
  autofocus?: boolean;
  placeholder?: string;
  pattern?: string;
  /** Shown when `pattern` does not match. */
  title?: string;
  maxLength?: number;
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

type SelectProps<Value> = Labelled<Value> & { options: [value: Value, label: string][]; disabled?: boolean };

export function SelectField<Value extends string>(props: SelectProps<Value>): JSX.Element {
  const { label, hint, value, onValue, options, disabled } = props;
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={disabled}
          onChange={({ currentTarget }) => onValue(currentTarget.value as Value)}
        >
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
