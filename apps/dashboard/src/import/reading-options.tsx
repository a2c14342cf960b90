import type { JSX } from "preact";
import { SelectField, TextField } from "../ui/fields.tsx";
import type { ImportOptions } from "./upload.ts";

export type Reading = Pick<ImportOptions, "encoding" | "date_order" | "epoch_unit" | "delimiter" | "on_repeated_id">;

const TOLD: [string, string] = ["", "Tell from the file"];

export function ReadingOptions(props: { reading: Reading; onChange(reading: Reading): void }): JSX.Element {
  const { reading, onChange } = props;
  const bind = (name: keyof Reading): { value: string; onValue(value: string): void } => ({
    value: reading[name] ?? "",
    onValue: (value) => onChange({ ...reading, [name]: value || undefined }),
  });
  return (
    <details>
      <summary>How to read the file</summary>
      <div class="field-grid">
        <TextField label="Encoding" name="encoding" placeholder="Tell from the file" {...bind("encoding")} />
        <SelectField
          label="03/04/2025 means"
          options={[TOLD, ["dmy", "3 April"], ["mdy", "March 4"]]}
          {...bind("date_order")}
        />
        <SelectField
          label="Numeric times are in"
          options={[TOLD, ["s", "Seconds"], ["ms", "Milliseconds"], ["us", "Microseconds"]]}
          {...bind("epoch_unit")}
        />
        <SelectField
          label="CSV cells are split at"
          options={[TOLD, ["comma", "Commas"], ["semicolon", "Semicolons"], ["tab", "Tabs"], ["pipe", "Pipes"]]}
          {...bind("delimiter")}
        />
        <SelectField
          label="One id on different facts"
          options={[
            ["", "Refuse the file"],
            ["last", "Keep only its last row"],
          ]}
          {...bind("on_repeated_id")}
        />
      </div>
    </details>
  );
}
