import type { Static, TSchema } from "typebox";
import type { TLocalizedValidationError } from "typebox/error";
import Value from "typebox/value";

export class InvalidInput extends Error {
  constructor(
    /** The dotted path of the field at fault; empty for the input as a whole. */
    readonly field: string,
    readonly problem: string,
  ) {
    super(`${field || "the input"} ${problem}`);
    this.name = "InvalidInput";
  }
}

/** Returns the value as it is, or throws `InvalidInput`. Nothing is dropped, defaulted or coerced. */
export function parseStrictly<Schema extends TSchema>(schema: Schema, value: unknown): Static<Schema> {
  if (Value.Check(schema, value)) return value;
  throw explainInvalid([...Value.Errors(schema, value)]);
}

/** Turns a validator's errors into one sentence about one field. */
export function explainInvalid(errors: TLocalizedValidationError[]): InvalidInput {
  const error = errors.find(({ keyword }) => keyword === "additionalProperties") ?? errors[0];
  if (!error) return new InvalidInput("", "is not valid");
  const path = error.instancePath.split("/").slice(1);
  const field = (child?: string): string => (child === undefined ? path : [...path, child]).join(".");
  switch (error.keyword) {
    case "additionalProperties":
      return new InvalidInput(field(error.params.additionalProperties[0]), "is not a known field");
    case "required":
      return new InvalidInput(field(error.params.requiredProperties[0]), "is required");
    case "enum":
      return new InvalidInput(field(), `must be one of ${error.params.allowedValues.join(", ")}`);
    case "pattern":
      return String(error.params.pattern).includes("\\u0000")
        ? new InvalidInput(field(), "must not hold a NUL character or half a surrogate pair")
        : new InvalidInput(field(), error.message);
    default:
      return new InvalidInput(field(), error.message);
  }
}
