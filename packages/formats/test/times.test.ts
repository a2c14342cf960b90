import { expect, test } from "vitest";
import { ndjson, read, refusal } from "./reading.ts";

const ending = (...times) => ndjson(...times.map((t_invalid) => ({ source: "a", target: "b", t_invalid })));
const ends = async (text, options) => (await read(text, options)).rows.map((row) => row.problem ?? row.edge.t_invalid);

test.each([
  ["2025-03-04T09:30:00.123456789Z", "2025-03-04T09:30:00.123456Z"],
  ["2025-03-04T09:30:00.500+00:00", "2025-03-04T09:30:00.5Z"],
  ["2025-03-04 09:30:00", "2025-03-04T09:30:00Z"],
  ["2025-03-04 01:00:00+05:30", "2025-03-03T19:30:00Z"],
  ["2025-03-04 09:30:00-08", "2025-03-04T17:30:00Z"],
  ["2025-03-04T09:30+01:00[Europe/Berlin]", "2025-03-04T08:30:00Z"],
  ["0001-01-01T00:00:00", "0001-01-01T00:00:00Z"],
  ["0099-12-31", "0099-12-31T00:00:00Z"],
  ["1969-12-31 23:59:59.25", "1969-12-31T23:59:59.25Z"],
  ["2024-02-29T00:00:00Z", "2024-02-29T00:00:00Z"],
  ["2025/3/4", "2025-03-04T00:00:00Z"],
  ["31.12.2025 23:59", "2025-12-31T23:59:00Z"],
  ["12/31/2025 12:05 AM", "2025-12-31T00:05:00Z"],
  ["March 4th, 2025 at 1:00 pm", "2025-03-04T13:00:00Z"],
  ["04-MAR-2025", "2025-03-04T00:00:00Z"],
  ["Tue, 04 Mar 2025 09:30:00 GMT", "2025-03-04T09:30:00Z"],
  ["Tue Mar  4 09:30:00 UTC 2025", "2025-03-04T09:30:00Z"],
  ["20301231", "2030-12-31T00:00:00Z"],
  [20301231, "2030-12-31T00:00:00Z"],
  ["20301231T235900Z", "2030-12-31T23:59:00Z"],
  [1700000000, "2023-11-14T22:13:20Z"],
  [1700000000123, "2023-11-14T22:13:20.123Z"],
  ["1700000000123456", "2023-11-14T22:13:20.123456Z"],
  [0, "1970-01-01T00:00:00Z"],
])("reads %j as %s", async (written, instant) => {
  expect(await ends(ending(written))).toEqual([instant]);
});

test.each([
  ...["soon", "N/A", "2025-02-29T00:00:00Z", "2025-04-31", "2025-03-04T25:00:00Z", "0000-01-01T00:00:00Z"],
  ...["2025-03-04 09:30 CST", "2025-03", "2030", 2030, 45000, 20301331, 203012312359, -5, "03/04/25", true, {}],
])("refuses %j rather than guess", async (written) => {
  expect(await ends(ending(written))).toEqual([expect.stringMatching(/^t_invalid .* cannot be read as a time/)]);
});

test("takes a small number for an epoch only when told its unit", async () => {
  expect(await ends(ending(-1.5), { epoch_unit: "s" })).toEqual(["1969-12-31T23:59:58.5Z"]);
});

test("refuses 03/04/2025 when nothing settles the order, naming the option", async () => {
  const reading = read(ending("04/04/2025", "03/04/2025"));
  await expect(reading).rejects.toMatchObject(refusal("ambiguous_date", 2));
  await expect(reading).rejects.toThrow("date_order");
});

test("takes the order from the option, or from a date far down the file", async () => {
  expect(await ends(ending("03/04/2025"), { date_order: "dmy" })).toEqual(["2025-04-03T00:00:00Z"]);
  const times = await ends(ending(...Array(5000).fill("03/04/2025"), "03/14/2025"));
  expect(times).toEqual([...Array(5000).fill("2025-03-04T00:00:00Z"), "2025-03-14T00:00:00Z"]);
});

test("refuses a file that writes dates both ways", async () => {
  await expect(read(ending("13/04/2025", "04/13/2025"))).rejects.toMatchObject(refusal("ambiguous_date", 2));
});
