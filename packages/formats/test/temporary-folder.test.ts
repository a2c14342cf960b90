import { closeSync, existsSync, openSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Spool } from "../src/spool.ts";
import { read } from "./reading.ts";

const refusal = (reason) => ({
  code: "temporary_folder_unusable",
  message: expect.stringMatching(`${reason}.*TMPDIR`),
});

test("a Parquet file is refused in plain words if the temporary folder is missing", async () => {
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(read("PAR1")).rejects.toMatchObject(refusal("no such file or directory"));
});

test.skipIf(!existsSync("/dev/full"))("a full disk is named as the cause", () => {
  const spool = new Spool();
  closeSync(spool.descriptor);
  spool.descriptor = openSync("/dev/full", "w");
  onTestFinished(() => spool.close());
  expect(() => spool.append(Buffer.from("PAR1"))).toThrow(expect.objectContaining(refusal("no space left on device")));
});
