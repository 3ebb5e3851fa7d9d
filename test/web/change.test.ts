import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { revealInvisible } from "../../src/web/ui/code-block.tsx";
import { PRICED, repriced } from "../support/branches.ts";
import { forgetDiffs } from "../support/kept-content.ts";
import { button, eventually, gone, inChromium, openBoard, openTab, sees, settle } from "./browser.ts";

const TAX = "export function tax(n) {\n  const a = n * 2;\n  const b = a + 1;\n  return b;\n}\n";
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** A board on T-1's page. `change` is made with a run, and `later` after that run. */
async function handedOff(change, { later = {}, runs = true, ...options } = {}) {
  const board = await openBoard(PRICED, options);
  const { box, dev, agent, page } = board;
  const write = (files) => Object.entries(files).map(([path, text]) => box.write(path, text));
  await dev("create_task", { title: "Raise the price" });
  await agent("set_status", { task: "T-1", status: "doing" });
  write(change);
  if (runs) await agent("run_checks", {});
  write(later);
  await agent("set_status", { status: "done", handoff_notes: "Raised." });
  await page.visit("/tasks/T-1");
  // Its controls come with a read of their own, and move the rest of the page.
  await page.region("Decision").waitFor();
  const file = (path) => page.locator(".file", { has: page.getByRole("heading", { name: path }) });
  return { ...board, file, change: page.region("Change") };
}

const lineAbove = (annotation) => annotation.evaluate((element) => element.previousElementSibling.textContent);

test("what could hide in code is spelled out, and what belongs to a word or an emoji is not", () => {
  expect(revealInvisible("a\u200db \u3164 \u{e0041}\u2028\u202e\x1b")).toBe(
    "a‹U+200D›b ‹U+3164› ‹U+E0041›‹U+2028›‹U+202E›‹U+001B›",
  );
  const meant = "👩\u200d💻 ❤\ufe0f 1\ufe0f\u20e3 می\u200cخواهم\t\n";
  expect(revealInvisible(meant)).toBe(meant);
});

inChromium("a handoff's change", () => {
  test("has its colours, changed words and findings on their lines, in both themes", async () => {
    const odd = { "a.html": "<p>&copy; <img src=x onerror=alert(1)>\u202e</p>\r\n\n" };
    const { page, file, change } = await handedOff({ ...repriced(20), "src/tax.js": TAX, ...odd });
    const price = file("src/price.js");
    await price.locator("ins .token-keyword").first().waitFor();
    await eventually(() => price.locator("mark").allTextContents()).toEqual(["1", "20"]);
    await file("a.html").locator(".token-name").first().waitFor();
    expect(await file("a.html").locator(".text").first().textContent()).toBe(
      "<p>&copy; <img src=x onerror=alert(1)>‹U+202E›</p>‹CR›",
    );
    expect(await lineAbove(file("test/price.test.js").locator(".annotation"))).toContain("price, 20");
    await sees(file("src/tax.js").locator(".annotation"), "run by no test");
    expect(await file("src/tax.js").locator(".line.untested .text").allTextContents()).toContain("  return b;");

    await page.evaluate(AXE);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => axe.run('[aria-label="Change"]'));
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
    }

    await button(change, "Fold all").click();
    await gone(change.locator(".line").first());
    await change.getByRole("button", { name: /^src\/tax.js:\d/ }).click();
    await eventually(() => page.locator(".annotation:focus").count()).toBe(1);
  });

  test("takes remarks by keyboard, keeps them past a reload, and sends them with a rejection", async () => {
    const { page, file, agent } = await handedOff(repriced(20));
    await file("src/price.js").getByRole("button", { expanded: true }).focus();
    await file("src/price.js").locator(".line").first().waitFor();
    for (const key of ["Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page.keyboard.type("Far too dear.");
    await page.keyboard.press("Control+Enter");
    await sees(page, "Your draft: Far too dear.");
    await page.visit("/tasks/T-1");
    await sees(page, "1 remark will go to builder");

    await button(page.region("Decision"), "Approve").click();
    await sees(page.dialog, "An approval does not send your 1 remark");
    await page.keyboard.press("Escape");
    await gone(page.dialog);
    await page.keyboard.press("r");
    await sees(page.dialog, "src/price.js:1 export const price = 20;");
    await sees(page.dialog, "It will be");
    await button(page.dialog, "Reject").click();
    await gone(page.dialog);
    const told = (await agent("catch_up", {})).items.map(({ message }) => message);
    expect(told).toContain("T-1, src/price.js:1 `export const price = 20;`: Far too dear.");

    await page.visit("/tasks/T-1");
    const sent = file("src/price.js").locator(".annotation");
    await sees(sent, "dev: Far too dear.");
    expect(await lineAbove(sent)).toContain("price = 20");
    await sees(file("test/price.test.js"), "Concern:");
    expect(await page.locator("button.numbers, .draft").count()).toBe(0);
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("Far too dear");
  });

  test("offers names in a remark, and whoever is named answers from the first page", async () => {
    const { page, file, dev, agent, server } = await handedOff(repriced(20), { runs: false });
    const { token } = await dev("create_token", { name: "bob", person: true });
    await button(file("src/price.js"), "Remark on line 1").click();
    await page.keyboard.type("@bbo or @bo");
    await page.getByRole("option", { name: "bob" }).waitFor();
    await page.keyboard.press("Enter");
    await sees(file("src/price.js"), "@bbo reaches nobody.");
    await page.keyboard.press("Escape");
    await sees(page, "Your draft: @bbo or @bob");
    await settle(button(page.region("Decision"), "Reject"));
    await button(page.dialog, "Reject").click();
    await gone(page.dialog);
    await agent("set_status", { task: "T-1", status: "doing" });

    const bob = await openTab(server.url);
    await bob.getByLabel("Token").fill(token);
    await button(bob, "Sign in").click();
    await sees(bob.region("Mentions"), "dev rejected T-1, at src/price.js:1: @bbo or @bob");
    await settle(button(bob.region("Mentions"), "Reply"));
    await bob.getByLabel("Write a reply").fill("Twenty is right.");
    await bob.keyboard.press("Control+Enter");
    await sees(bob, "Nothing needs you");
  });

  test("fits a phone, where a touch begins a remark", async () => {
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
    const { page, file } = await handedOff(
      { [`src/${"deep/".repeat(20)}a.js`]: `f("${"x".repeat(300)}");\n` },
      { runs: false, ...phone },
    );
    await file("a.js").scrollIntoViewIfNeeded();
    await button(file("a.js"), "Remark on line 1").tap();
    await page.getByRole("textbox", { name: /^Remark on/ }).fill("Shorter.");
    await button(page, "Keep").tap();
    await sees(page, "Your draft: Shorter.");
    expect(await page.locator("main").evaluate(({ scrollWidth }) => scrollWidth)).toBe(320);
  });

  test("says in full where a file has moved from, and that it is executable", async () => {
    const { page, box, agent, dev, file } = await handedOff(
      { "a-folder-with-a-long-name/and-a-script.sh": "true\n" },
      { runs: false },
    );
    await dev("create_task", { title: "Move it" });
    await agent("set_status", { task: "T-2", status: "doing" });
    box.sh("mv a-folder*/*.sh run.sh && chmod +x run.sh");
    await agent("set_status", { status: "done", handoff_notes: "Moved." });
    await page.setViewportSize({ width: 320, height: 640 });
    await page.visit("/tasks/T-2");
    const whole = (tags) => tags.filter((tag) => tag.scrollWidth <= tag.clientWidth).map((tag) => tag.textContent);
    await eventually(() => file("run.sh").locator(".tag").evaluateAll(whole)).toEqual([
      "Moved from a-folder-with-a-long-name/and-a-script.sh",
      "Executable",
    ]);
    expect(await page.locator("main").evaluate(({ scrollWidth }) => scrollWidth)).toBe(320);
  });

  test("draws only what is near the view, and the beginning of a minified line", async () => {
    const rows = Array.from({ length: 6000 }, (_, n) => `export const row${n} = ${n};\n`).join("");
    const { page, file } = await handedOff({ "a.min.js": "f(a);".repeat(200_000), "rows.js": rows }, { runs: false });
    await button(file("a.min.js"), "Show more (999,000 characters)").click();
    await button(file("a.min.js"), "Show more (979,000 characters)").waitFor();
    // Lines that are drawn meanwhile can push the end of the page out of view again.
    await eventually(async () => {
      await page.region("Story").scrollIntoViewIfNeeded();
      return file("rows.js").getByText("row5999").count();
    }).toBeGreaterThan(0);
    expect(await page.locator(".line").count()).toBeLessThan(500);
    await page.keyboard.press("Control+f");
    await eventually(() => page.locator(".line").count()).toBe(6001);
  });

  test("names a failing test with its output, also after a rejection", async () => {
    const { page, dev, change } = await handedOff({ "src/price.js": "export const price = 3;\n" });
    const failing = (within) => within.getByRole("list", { name: "Failing tests" }).locator("pre");
    await sees(failing(page.region("Proof")), "3 !== 1");
    await dev("reject_handoff", { task: "T-1", reason: "It fails." });
    await sees(change, "failed in its last run before this handoff");
    await sees(failing(change), "3 !== 1");
  });

  test("dates what a stale run found, and says how to see a diff that the ledger lacks", async () => {
    const { page, box, file, change } = await handedOff(
      { ...repriced(20), "src/tax.js": TAX },
      { later: { "src/tax.js": `\n${TAX}` } },
    );
    await sees(file("test/price.test.js").locator(".lines .annotation"), "As of run:1");
    await sees(file("src/tax.js").locator("> .annotation"), /Caution, line \d.*As of run:1/);
    await page.visit("/");
    await sees(page.region("Handoffs to review"), "As of run:1, test/price.test.js");
    await button(page.region("Handoffs to review"), "Reject").click();
    await sees(page.region("What you decide on"), "As of run:1, test/price.test.js");
    expect(await box.vouch("show", "T-1")).toContain("! as of run:1, test/price.test.js");
    forgetDiffs(box);
    await page.visit("/tasks/T-1");
    await sees(change, "This handoff brought no diff. See it with vouch diff T-1 --full");
    await sees(change, "run by no test");
  });

  test("says that its landing was refused, and a later task that it waits on a failure", async () => {
    const { page, box, dev } = await handedOff({ "notes.txt": "mine\n" });
    box.sh("echo theirs > notes.txt && git add -A && git commit -qm theirs");
    await dev("land", {});
    await sees(page, /Its landing was refused: on main it .*notes.txt/);
    await dev("create_task", { title: "Next", after: ["T-1"] });
    await dev("set_status", { task: "T-1", status: "cancelled", reason: "Dropped." });
    await page.visit("/tasks/T-2");
    await sees(page, "Waits on a failure. It comes after T-1, which was cancelled.");
  });

  test("shows a file's quotation as it was cited, with no doubt for lack of a checkout", async () => {
    const { page, box, dev } = await openBoard();
    box.write("report.md", "It holds **37** items.");
    await dev("create_task", { title: "Size it" });
    await dev("work_set", { task: "T-1", field: "size", value: 37, from: "file:report.md", quote: "holds 37 items" });
    await page.visit("/tasks/T-1");
    const values = page.region("Values and their sources");
    await sees(values, "holds 37 items");
    expect(await values.textContent()).not.toMatch(/unverified|unavailable/i);
  });

  test("stands under a warning once a source has been replaced, and a long value can be read whole", async () => {
    const { page, dev, agent } = await openBoard();
    await dev("create_task", { title: "Size it" });
    await dev("add_task_note", { body: "At most 37.", kind: "fact" });
    await agent("set_status", { task: "T-1", status: "doing" });
    await agent("work_patch", { revision: 0, values: { size: 37, why: `${"long ".repeat(100)}ending` } });
    await agent("work_cite", { revision: 1, citation: { field: "size", ref: "note:1", quote: "At most 37." } });
    await agent("run_checks", {});
    await agent("set_status", { status: "done", handoff_notes: "Sized." });
    await page.visit("/tasks/T-1");
    await page.getByRole("heading", { name: "Verified", exact: true }).waitFor();
    await dev("add_task_note", { body: "At most 20.", kind: "fact", replaces: "note:1" });
    await page.getByRole("heading", { name: "Verified, but a source has changed" }).waitFor();
    await sees(page.region("Proof"), "note:1 has been replaced since the handoff. Resting on it: size.");

    const values = page.region("Values and their sources");
    await button(values, "Show all").waitFor();
    expect(await values.textContent()).not.toContain("ending");
    await button(values, "Show all").click();
    await sees(values, "long ending");
  });
});
