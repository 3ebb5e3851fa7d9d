// Playwright needs a Firefox of its own making, so Puppeteer drives the ordinary one, through WebDriver BiDi.

import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { serveFrom } from "../support/server.ts";
import { eventually, installed, PATIENCE } from "./browser.ts";

const executablePath = installed("firefox-esr", "firefox");

/** Firefox resolves no name, and starts none of the services that would ask for one. */
const NO_OWN_TRAFFIC = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
};

async function openFirefox(box) {
  const options = { executablePath, env: box.env, extraPrefsFirefox: NO_OWN_TRAFFIC, timeout: PATIENCE };
  const browser = await puppeteer.launch({ browser: "firefox", ...options });
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.setViewport({ width: 1440, height: 900 });
  return page;
}

test("in Firefox a task is filed, moved, followed live, edited and drawn", {
  tags: "slow",
  skip: !executablePath,
}, async () => {
  const box = sandbox();
  await box.vouch("add", "Print receipts");
  const [server, page] = await Promise.all([serveFrom(box), openFirefox(box)]);
  const { keyboard } = page;
  const shows = (selector) => page.waitForSelector(selector);
  const sees = (selector, text) =>
    eventually(() => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent).join())).toContain(text);
  const dialogCloses = () => page.waitForSelector("dialog", { hidden: true });

  await page.goto(server.sign_in);
  await shows(".connection.live");
  await keyboard.type("gb");
  await sees('[aria-label="To do"]', "Print receipts");
  await keyboard.press("c");
  await shows("dialog input:focus");
  await keyboard.type("Accept coupons");
  await page.type('dialog [placeholder="T-1, T-2"]', "T-1");
  await keyboard.press("Enter");
  await sees('[aria-label="To do"]', "Waits on T-1");
  await dialogCloses();

  await keyboard.type("jm");
  await sees("dialog :focus", "Start");
  await keyboard.press("Enter");
  await sees('[aria-label="Doing"]', "Print receipts");
  box.write("src/price.js", "export const price = 2;\n");
  await box.vouch("run");
  await box.vouch("done", "-m", "Receipts are printed");
  await page.locator('[aria-label="Done"] .card-title').click();
  await sees("main", "Receipts are printed");

  await keyboard.press("e");
  await page.locator('dialog [placeholder="pricing, api"]').fill("paper");
  await keyboard.press("Escape");
  await dialogCloses();
  await page.reload();
  await page.locator('[data-key="e"]').click();
  await page.locator('dialog [type="submit"]').click();
  await sees('[aria-label="Details"]', "paper");

  await page.setViewport({ width: 320, height: 640 });
  for (const [path, selector] of [
    ["/tasks/T-1", ".relatives"],
    ["/board", ".card"],
    ["/graph", ".node"],
  ]) {
    await page.goto(server.url + path);
    await shows(selector);
    const spills = (boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth);
    expect(await page.$$eval("html, header, main", spills), path).toBe(false);
  }
});
