import type { JSX } from "preact";
import { TextField, type TextFieldProps } from "./fields.tsx";
import { listOf, type NameList, namesIn } from "./name-list.ts";

interface NameListFieldProps extends Pick<TextFieldProps, "label" | "hint" | "name" | "required" | "suggestions"> {
  value: NameList;
  onValue(list: NameList): void;
}

/** Names are added one by one, as no separator is safe: a name may hold any character. */
export function NameListField({ value, onValue, required, ...field }: NameListFieldProps): JSX.Element {
  const remove = (name: string): void => onValue({ ...value, added: value.added.filter((other) => other !== name) });
  const isNeeded = required && value.added.length === 0;
  return (
    <div>
      <div class="with-button">
        <TextField
          {...field}
          required={isNeeded}
          pattern={isNeeded ? ".*\\S.*" : ".*"}
          title={isNeeded ? "This must be filled in." : undefined}
          value={value.typed}
          onValue={(typed) => onValue({ ...value, typed })}
        />
        <button
          type="button"
          aria-label={`Add another to ${field.label}`}
          onClick={() => onValue(listOf(namesIn(value, field.suggestions)))}
        >
          Add another
        </button>
      </div>
      {value.added.length > 0 && (
        <ul class="chips">
          {value.added.map((name) => (
            <li key={name}>
              <bdi>{name}</bdi>
              <button type="button" aria-label={`Remove ${name}`} onClick={() => remove(name)}>
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
