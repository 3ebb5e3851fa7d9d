import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";
import { button, eventually, gone, inChromium, openBoard, sees } from "./browser.ts";

const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

const STEPS = 10;

/** Playwright only taps, so a finger's way is sent through Chromium's own protocol. */
async function swipe(page, [x, y], [dx, dy]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const scroll = await page.evaluateHandle(() => ({
    ended: new Promise((resolve) => addEventListener("scrollend", () => resolve(), { capture: true, once: true })),
  }));
  await touch("touchStart", { x, y });
  for (let step = 1; step <= STEPS; step++)
    await touch("touchMove", { x: x + (dx * step) / STEPS, y: y + (dy * step) / STEPS });
  await touch("touchEnd");
  await scroll.evaluate(({ ended }) => ended);
}

inChromium("the board by touch", () => {
  test("a card is moved by taps, columns scroll both ways, and a long dialog can be sent", async () => {
    const { dev, page } = await openBoard(PROJECT, PHONE);
    for (let number = 1; number <= 12; number++) await dev("create_task", { title: `Case ${number}` });
    await page.getByRole("link", { name: "Board", exact: true }).tap();
    await sees(page.region("To do"), "Case 12");
    const move = button(page, "Move T-1");
    const { width, height } = await move.boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(32);
    expect(await move.evaluate((element) => getComputedStyle(element).opacity)).toBe("1");
    await move.tap();
    await button(page.dialog, "Doing Start").tap();
    await sees(page.region("Doing"), "Case 1");
    await gone(page.dialog);

    await button(page, "New task").tap();
    await page.getByLabel("Title").tap();
    await page.keyboard.insertText("Filed by thumb");
    await swipe(page, [20, 500], [0, -300]);
    await eventually(() => page.dialog.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
    await button(page, "File the task").tap();
    await sees(page.region("To do"), "Filed by thumb");

    await page.visit("/board");
    await sees(page.region("To do"), "Case 2");
    await swipe(page, [150, 560], [0, -200]);
    const column = page.locator('[data-scrolls="todo"]');
    await eventually(() => column.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(100);
    await swipe(page, [300, 450], [-220, 0]);
    await eventually(async () => (await page.region("To do").boundingBox()).x).toBeLessThan(-200);
    expect(new URL(page.url()).pathname).toBe("/board");
  });
});
