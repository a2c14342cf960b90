import { type Environment, invalidSetting } from "./environment.ts";
import { Failure } from "./failure.ts";

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

export interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

export interface PricedModel {
  model: string;
  /** Absent if it is not known. */
  price?: Price;
}

/** Anthropic's list prices of December 2026. */
const LIST_PRICES = new Map<string, Price>([
  ["claude-haiku-4-5", { input: 1, output: 5 }],
  ["claude-haiku-5-5", { input: 0.1, output: 0.5 }],
  ["claude-sonnet-5-5", { input: 2, output: 10 }],
  ["claude-sonnet-5-6", { input: 2, output: 10 }],
  ["claude-opus-5-5", { input: 4, output: 20 }],
  ["claude-opus-5-6", { input: 4, output: 20 }],
]);

export function readPrice(env: Environment, model: string): Price | undefined {
  const text = env.text("LLM_PRICE");
  if (text === undefined) return LIST_PRICES.get(model.replace(/-\d{8}$/, ""));
  const [, input, output] = /^(\d{1,6}(?:\.\d+)?) *\/ *(\d{1,6}(?:\.\d+)?)$/.exec(text) ?? [];
  if (input !== undefined) return { input: Number(input), output: Number(output) };
  throw invalidSetting("LLM_PRICE", `must be dollars for a million tokens in and out, as 0.10/0.50, not "${text}"`);
}

/** In dollars, to nine places. */
export function costOf({ input_tokens, output_tokens }: Tokens, price: Price | undefined): number | null {
  return price ? Math.round((input_tokens * price.input + output_tokens * price.output) * 1000) / 1e9 : null;
}

/** Throws if one of the limits is set, and cannot be kept for want of a price. */
export function requirePrice({ model, price }: PricedModel, limits: Record<string, number | null | undefined>): void {
  const limit = Object.keys(limits).find((name) => typeof limits[name] === "number");
  if (price || !limit) return;
  throw new Failure(
    "price_unknown",
    `The price of the model "${model}" is not known, so ${limit} cannot be kept. Set LLM_PRICE, as in 0.10/0.50, or leave the limit out.`,
  );
}

/** In cents, unless that would hide the amount. */
export function dollars(usd: number): string {
  const digits = usd > 0 && usd < 0.01 ? { maximumSignificantDigits: 2 } : {};
  return usd.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}
