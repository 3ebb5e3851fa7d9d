import { delimiter } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished } from "vitest";
import which from "which";
import { openVouch } from "../../src/index.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";

/** The path of the first of these programs that is installed. Under CI there must be one. */
export function installed(...names) {
  const path = [process.env.PATH, "/usr/sbin"].join(delimiter);
  const found = names.map((name) => which.sync(name, { nothrow: true, path })).find(Boolean);
  if (!found && process.env.CI) throw new Error(`${names[0]} is not installed, and under CI not to be skipped.`);
  if (!found) console.warn(`\nSKIPPED: the board's tests that need ${names[0]}, because it was not found.\n`);
  return found;
}

/** Only bounds a test that is failing anyway. */
export const PATIENCE = 45_000;

let browser = null;

/** Declares tests that share one Chromium. */
export function inChromium(title, body) {
  const executablePath = installed("chromium", "chromium-browser", "google-chrome");
  describe(title, { tags: "slow", skip: !executablePath }, () => {
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    });
    afterAll(() => browser?.close());
    body();
  });
}

/** A tab of its own. A script error, a breach of the page's policy or a request to elsewhere fails the test. */
export async function openTab(address, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const { origin } = new URL(address);
  const faults = [];
  page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(`${origin}/`) || faults.push(`request: ${request.url()}`));
  await page.exposeFunction("reportBreach", (directive) => faults.push(`breach: ${directive}`));
  await page.addInitScript(() =>
    addEventListener("securitypolicyviolation", (event) => reportBreach(event.violatedDirective)),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address);
  return Object.assign(page, {
    /** Loads a page, and waits until it follows the ledger's events. */
    async visit(path) {
      await page.goto(origin + path);
      await page.locator(".connection.live").waitFor();
    },
    region: (name) => page.getByRole("region", { name, exact: true }),
    dialog: page.getByRole("dialog"),
  });
}

/** A project with a server, its owner, an agent, and a tab in which the owner has signed in. */
export async function openBoard(files = PROJECT, options = {}) {
  const box = sandbox(files);
  const [dev, agent] = [undefined, "builder"].map((as) => {
    const vouch = openVouch({ cwd: box.cwd, env: box.env, as });
    onTestFinished(vouch.close);
    return vouch.call;
  });
  await dev("init", {});
  const server = await serveFrom(box);
  const page = await openTab(server.sign_in, options);
  await page.locator(".connection.live").waitFor();
  return { box, dev, agent, server, page };
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** Clicks a button that a live update may move. The page ignores a click that comes as it moves, so that one is made again. */
export async function settle(control) {
  const clicks = await control.page().evaluateHandle(() => {
    const events = [];
    addEventListener("click", (event) => events.push(event), true);
    return events;
  });
  const isTaken = (events) =>
    events.some(({ target, defaultPrevented }) => !defaultPrevented && target.closest("button"));
  do await control.click();
  while (!(await clicks.evaluate(isTaken)));
}

/** Waits until the text is shown within. */
export const sees = (within, text) => within.getByText(text).first().waitFor();

export const gone = (locator) => locator.waitFor({ state: "detached" });

/** Waits until what `read` gives meets the assertion that follows. */
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE });
