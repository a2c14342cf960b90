import { expect, test } from "vitest";
import { cronHint, cronInWords } from "../src/schedules/wording.ts";

test.each([
  ["30 3 * * *", "At 03:30, every day"],
  ["*/15 * * * *", "Every 15 minutes"],
  ["0 4 * * MON-FRI", "Monday through Friday"],
  ["@weekly", "Sunday"],
])("%s is put in words", (cron, words) => {
  expect(cronInWords(cron)).toContain(words);
});

test.each([
  "*/45 * * * *",
  "0 */7 * * *",
  "0 0 */2 * *",
  "0 0 * * */2",
  "5/15 * * * *",
  "0 0 1 * 1",
  "0 0 L * *",
  "0 30 3 * * *",
  "0 0 0 1 * 1 2030",
  "CRON_TZ=Asia/Tokyo 0 3 * * *",
  "0 0 0 * *",
  "0 0 * MON *",
  "0 1-2-3 * * *",
  "@reboot",
  "@every 6h",
])("%s is not, as Temporal runs it otherwise than it reads, or not at all", (cron) => {
  expect(cronInWords(cron)).toBeUndefined();
});

test.each(["0 22-2 * * *", "0 9 * * SAT-SUN", "0 9 1 NOV-FEB *", "0,50-10 * * * *"])("%s runs backwards", (cron) => {
  expect(cronInWords(cron)).toBeUndefined();
  expect(cronHint(cron)).toContain("cannot run backwards");
});
