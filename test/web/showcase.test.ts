import axe from "axe-core";
import { expect, test } from "vitest";
import { TASK_STATUSES } from "../../src/core/task/task.ts";
import { CLI, sandbox } from "../support/sandbox.ts";
import { whenServing } from "../support/server.ts";
import { button, eventually, inChromium, openTab, sees } from "./browser.ts";

/** Each page of the demo, with what shows that all of it is there. */
const PAGES = {
  "/": ".need",
  "/board?columns=all": ".card",
  "/graph": ".node",
  "/talk": ".choice",
  "/notes": ".post",
  "/search": ".rows",
  "/search?q=discount": ".hit",
  "/tasks/T-3": ".relatives",
  "/tasks/T-5": ".proof pre",
  "/tasks/T-8": ".revisions .hunk",
  "/tasks/T-99": ".empty",
  "/notes/3": ".hunk",
  "/messages/1": ".post",
  "/assets/1": "article",
  "/runs/1": "pre",
  "/reports/1": ".facts",
  "/sessions/1": ".facts",
};

/** What axe finds in light and in dark, and whether the page overflows a phone. */
async function faultsOf(page) {
  await page.evaluate(axe.source);
  const faults = [];
  for (const [colorScheme, width] of [
    ["dark", 320],
    ["light", 1440],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ["violations"] }));
    faults.push(...violations.map(({ id, nodes }) => `${colorScheme}: ${id} at ${nodes.map(({ target }) => target)}`));
    const spills = await page.evaluate(() =>
      [...document.querySelectorAll("html, header, main, dialog")].some((box) => box.scrollWidth > box.clientWidth),
    );
    if (spills) faults.push(`wider than ${width}`);
  }
  return faults;
}

const distinct = (values) => [...new Set(values)].sort();

/** Axe is slow where the machine is busy, and there are many pages. */
const timeout = 400_000;

inChromium("vouch demo --serve", () => {
  test("it shows every state, on pages that are accessible in light and dark", { timeout }, async () => {
    const { sign_in } = await whenServing(
      sandbox().spawn([process.execPath, CLI, "demo", "--serve", "--json", "--port", "0"], timeout),
    );
    const page = await openTab(sign_in);
    await eventually(() => page.locator(".needs-list h2").allTextContents()).toEqual([
      "Handoffs to review",
      "Blocked tasks",
      "Mentions",
      "Definitions to verify",
      "Proposals to confirm",
      "Tasks to admit",
    ]);
    const tasks = await page.evaluate(async () => {
      const call = async (name, input) =>
        (await fetch(`/api/v1/operations/${name}`, { method: "POST", body: JSON.stringify(input) })).json();
      return Promise.all((await call("list_tasks", { all: true })).items.map(({ id }) => call("read", { id })));
    });
    expect(distinct(tasks.map(({ status }) => status))).toEqual(distinct(TASK_STATUSES));
    expect(distinct(tasks.map(({ verdict }) => verdict))).toEqual([
      "failing",
      "needs-review",
      "unverified",
      "verified",
    ]);
    expect(distinct(tasks.flatMap(({ requirements }) => requirements.map(({ state }) => state)))).toEqual([
      "failed",
      "missing",
      "needs-review",
      "passed",
      "stale",
      "unavailable",
    ]);

    for (const [path, last] of Object.entries(PAGES)) {
      await page.visit(path);
      await page.locator(last).first().waitFor();
      expect.soft(await faultsOf(page), path).toEqual([]);
    }

    await page.visit("/tasks/T-8");
    const values = page.region("Values and their sources").getByRole("listitem");
    await sees(values.filter({ hasText: "traffic_percent 10" }), "At most 10 percent of customers");
    await sees(values.filter({ hasText: "discount_percent 15" }), "no longer holds the quotation");
    await eventually(() => page.region("Revisions").locator("mark").allTextContents()).toEqual(["25", "10"]);

    for (const [opener, last] of [
      [button(page, "Edit"), "textarea"],
      [button(page, "Move"), ".menu"],
      [button(page, "Done Hand off"), ".problem"],
    ]) {
      await opener.click();
      await page.dialog.locator(last).first().waitFor();
      expect.soft(await faultsOf(page), last).toEqual([]);
      if (last !== ".menu") await page.keyboard.press("Escape");
    }

    await button(page, "Settings of you").click();
    expect.soft(await faultsOf(page), "settings").toEqual([]);
    await button(page, "dark").click();
    await button(page, "Sign out").click();
    await page.getByLabel("Token").waitFor();
    await page.reload();
    await page.getByLabel("Token").waitFor();
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
    expect.soft(await faultsOf(page), "signed out").toEqual([]);
  });
});
