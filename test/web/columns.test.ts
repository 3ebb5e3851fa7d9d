import { expect, test } from "vitest";
import { bead, edge, jsonLines } from "../support/import-samples.ts";
import { button, eventually, gone, inChromium, openBoard, sees } from "./browser.ts";

const many = (length, make) => Array.from({ length }, (_, index) => make(index));

async function boardWith(beads) {
  const board = await openBoard();
  board.box.write("../issues.jsonl", jsonLines(beads));
  await board.dev("import_tasks", { path: "../issues.jsonl" });
  return board;
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
  });

inChromium("the columns and the graph", () => {
  test("Back returns to the same card, and a label beyond the list can be found", async () => {
    const { page } = await boardWith(many(110, (n) => bead(`x-${n}`, { labels: [`area-${100 + n}`] })));
    await page.visit("/board");
    await button(page, "Show more (80)").click();
    const card = page.locator('[data-task="T-55"] a');
    // All in one frame, so that the page is left before any scroll event.
    await card.evaluate((link) => {
      link.scrollIntoView({ block: "center" });
      link.focus();
      link.click();
    });
    await button(page, "Edit").waitFor();
    await page.goBack();
    await card.and(page.locator(":focus")).waitFor();
    await eventually(() => isInView(card)).toBe(true);

    await page.getByLabel("Label").selectOption({ label: "Find among 10 more…" });
    await page.keyboard.type("209");
    await button(page.dialog, "area-209").waitFor();
    await page.keyboard.press("Enter");
    await eventually(() => page.locator(".card .tag").allTextContents()).toEqual(["area-209"]);
  });

  test("on a narrow phone the top bar fits, labels can be read, and a filter's hit is in view", async () => {
    const labels = ["accessibility", "payments", "needs-design"];
    const { dev, page } = await boardWith([bead("x-1", { labels, priority: 0 }), bead("x-2")]);
    await dev("create_space", { space: "a-space-with-a-long-name" });
    await dev("set_status", { task: "T-2", status: "done", handoff_notes: "Did it.", waive: "A demo" });
    await page.setViewportSize({ width: 320, height: 640 });
    await page.visit("/board?space=main");
    await sees(page.region("To do"), "needs-design");
    const clipped = (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className);
    expect(await page.locator("html, .top-bar, .tag").evaluateAll(clipped)).toEqual([]);
    await button(page, "Filters").click();
    await page.getByLabel("Handoff").selectOption("waived");
    await gone(page.locator('[data-task="T-1"]'));
    await eventually(() => isInView(page.locator(".card").getByText("Waived"))).toBe(true);
  });

  test("a release's graph shows what blocks it, and its finished tasks on request", async () => {
    const parts = many(30, (n) => bead(`x-${n}`, { status: "closed" }));
    const all = [...parts, bead("x-stuck", { status: "blocked" })];
    const { page } = await boardWith([...all, bead("x-release", { dependencies: all.map(({ id }) => edge(id)) })]);
    await page.visit("/graph");
    await sees(page, "Not drawn: 30 finished");
    await eventually(() => page.locator(".node a").allTextContents()).toEqual(["Bead x-stuck", "Bead x-release"]);
    await page.getByLabel("Finished tasks").check();
    await eventually(() => page.locator(".node").count()).toBe(32);
  });
});
