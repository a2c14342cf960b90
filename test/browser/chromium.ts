import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import type { Result } from "axe-core";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

const { CHROMIUM_PATH, PATH = "", REQUIRE_BROWSER } = process.env;
const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MISSING = "No Chromium was found. Put it on the PATH, or name it in CHROMIUM_PATH.";

const executablePath =
  CHROMIUM_PATH || NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

/** With REQUIRE_BROWSER=1 nothing is skipped, and `launchChromium` fails. */
export const skipsBrowser = !executablePath && REQUIRE_BROWSER !== "1";
if (skipsBrowser) process.stderr.write(`The browser tests are skipped. ${MISSING}\n`);

export function launchChromium() {
  if (!executablePath) throw new Error(MISSING);
  const quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--no-first-run", ...quiet] });
}

const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** The others give the same answer in any colours and at any width. */
const RULES_OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"];

/** Of the page as it stands: axe-core finds nothing serious in light or dark, and nothing overflows 320 px. */
async function expectAccessible(page: Page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe);
  // A part that is loading again is dimmed, which would fail the test of contrast.
  await expect.poll(() => page.locator(".stack[aria-busy=true], .loading").count()).toBe(0);
  const size = page.viewportSize();
  for (const [colorScheme, width, runOnly] of [
    ["dark", 320, RULES_OF_LOOKS],
    ["light", size.width, undefined],
  ] as const) {
    await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ ...size, width })]);
    const options = JSON.stringify({ runOnly, resultTypes: ["violations"] });
    const violations = await page.evaluate<Result[]>(`axe.run(${options}).then(({ violations }) => violations)`);
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`))).toEqual([]);
    const overflowing = `[...document.querySelectorAll("html, dialog, .action-bar")]
      .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className || part.tagName)`;
    expect(await page.evaluate(overflowing)).toEqual([]);
  }
}

/**
 * A fresh tab on `url`. The test fails on any script error, console error, breach of the content security policy or
 * request to another origin. Chromium logs every refused request as an error, so a test names those it `expects`.
 */
export async function openTab(
  browser: Browser,
  url: string,
  { expects = [] as (number | string)[], width = 1200, height = 900 } = {},
) {
  const context = await browser.newContext({ viewport: { width, height }, reducedMotion: "reduce" });
  const page = await context.newPage();
  const faults: string[] = [];
  const isExpected = (text: string) => expects.some((one) => new RegExp(`^Failed to load .*\\b${one}\\b`).test(text));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (line) => line.type() === "error" && !isExpected(line.text()) && faults.push(line.text()));
  page.on("request", (sent) => new URL(sent.url()).origin !== new URL(url).origin && faults.push(sent.url()));
  await page.addInitScript(`addEventListener("securitypolicyviolation", (e) => console.error(e.violatedDirective))`);
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);

  const dialog = page.getByRole("dialog");
  return {
    page,
    dialog,
    press: (name: string | RegExp) => page.getByRole("button", { name, exact: true }).click(),
    follow: (name: string | RegExp) => page.getByRole("link", { name, exact: true }).click(),
    confirm: (name: string) => dialog.getByRole("button", { name, exact: true }).click(),
    field: (label: string) => page.getByLabel(label, { exact: true }),
    expectAccessible: () => expectAccessible(page),
    /** As when a person comes back to the tab. */
    revisit: () => page.evaluate(`dispatchEvent(new Event("focus"))`),
    /** Waits until the text is there. */
    shows: (text: string | RegExp, within: Locator = page.locator("main")) =>
      expect.poll(() => within.innerText().then((all) => all.replace(/\s+/g, " ")), { interval: 20 }).toMatch(text),
  };
}
