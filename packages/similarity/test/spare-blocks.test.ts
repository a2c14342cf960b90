import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { giveBack, takeBlock } from "../src/spare-blocks.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.runAllTimers().useRealTimers());

function spare(length) {
  const block = takeBlock(length);
  giveBack([block]);
  return block;
}

test("hands out a spare block once", () => {
  const block = spare(8);
  expect(takeBlock(8)).toBe(block);
  expect(takeBlock(8)).not.toBe(block);
});

test("lets the spares go when another length is wanted", () => {
  const block = spare(8);
  expect(takeBlock(16).length).toBe(16);
  expect(takeBlock(8)).not.toBe(block);
});

test("lets the spares go when none is wanted for a while", () => {
  const block = spare(8);
  vi.runAllTimers();
  expect(takeBlock(8)).not.toBe(block);
});
