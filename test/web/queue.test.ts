import { expect, test } from "vitest";
import { button, eventually, gone, inChromium, openBoard, sees, settle } from "./browser.ts";

const definition = (name) =>
  `\`\`\`platform task ${name}\npurpose = "Keep house"\ntools = []\nacceptance = ["build"]\n\`\`\``;

/** A board with handoffs that each wait for a reviewer to accept a criterion. */
async function boardWithHandoffs(count) {
  const board = await openBoard();
  const { dev, agent } = board;
  async function handOff(task, handoff_notes) {
    await agent("set_status", { task, status: "doing" });
    await agent("set_status", { task, status: "done", handoff_notes });
  }
  for (let number = 1; number <= count; number++) {
    await dev("create_task", { title: `Page ${number}`, checks: [], criteria: [`Page ${number} reads well`] });
    await handOff(`T-${number}`, `Wrote page ${number}.`);
  }
  const verdicts = async () => (await dev("list_tasks", { all: true })).items.map(({ verdict }) => verdict);
  return { ...board, handOff, verdicts };
}

const steady = (page) => gone(page.locator("[data-decides][aria-disabled]").first());

inChromium("the review queue on the board", () => {
  test("a reviewer goes through it by keyboard alone", async () => {
    const { dev, page, verdicts } = await boardWithHandoffs(4);
    const isAt = (title) => page.getByRole("heading", { name: title, level: 1 }).waitFor();
    async function decide(key, words = "") {
      await page.locator(`.decision-bar [data-key="${key}"]`).waitFor();
      await steady(page);
      await page.keyboard.press(key);
      await page.dialog.locator('[type="submit"]:enabled').waitFor();
      await page.keyboard.type(words);
      await page.keyboard.press("Control+Enter");
    }
    await sees(page.region("Handoffs to review"), "Page 4");
    for (const key of ["j", "Enter"]) await page.keyboard.press(key);
    await sees(page.region("Decision"), "1 of 4");
    await page.keyboard.press("n");
    await sees(page.region("Decision"), "2 of 4");
    await page.keyboard.press("p");
    await sees(page.region("Decision"), "1 of 4");
    await decide("a");
    await isAt("Page 2");
    await decide("r", "Too long.");
    await isAt("Page 3");
    expect((await dev("read", { id: "T-2" })).handoff.review).toMatchObject({ message: "Too long." });

    for (const key of ["g", "i"]) await page.keyboard.press(key);
    await sees(page.region("Handoffs to review"), "Page 4");
    for (const key of ["j", "s", "j", "s"]) await page.keyboard.press(key);
    await button(page, "Approve 2").waitFor();
    await page.keyboard.press("A");
    await sees(page.dialog, "Page 4 reads well");
    await page.keyboard.press("Control+Enter");
    await sees(page, "3 handoffs are sound");
    expect((await verdicts()).filter((verdict) => verdict === "verified")).toHaveLength(3);
  });

  test("an open dialog decides on no newer handoff, and a changed row is no longer selected", async () => {
    const { dev, page, handOff } = await boardWithHandoffs(1);
    await page.getByLabel("Select T-1").check();
    await settle(button(page.region("Handoffs to review"), "Reject"));
    await sees(page.dialog, "Wrote page 1.");
    await page.getByLabel("What is wrong with it").fill("Too long.");
    await dev("reject_handoff", { task: "T-1", reason: "Too short." });
    await handOff("T-1", "Wrote more.");
    await sees(page.dialog, "has changed since you looked");
    expect(await button(page.dialog, "Reject").isDisabled()).toBe(true);
    await page.keyboard.press("Escape");
    await sees(page.region("Handoffs to review"), "Wrote more.");
    expect(await page.getByLabel("Select T-1").isChecked()).toBe(false);
  });

  test("a page says when its handoff has been replaced, and a held key settles one entry", async () => {
    const { dev, agent, page, handOff } = await boardWithHandoffs(1);
    await page.visit("/tasks/T-1");
    const bar = page.region("Decision");
    await button(bar, "Approve").waitFor();
    await dev("reject_handoff", { task: "T-1", reason: "Too short." });
    await sees(page, "Rejected by dev");
    await handOff("T-1", "Wrote page 1.");
    await sees(bar, "handed off again");
    expect(await button(bar, "Approve").count()).toBe(0);
    await settle(button(bar, "Read it again"));
    await button(bar, "Approve").waitFor();

    for (const id of ["T-2", "T-3"])
      await handOff((await agent("create_task", { title: id, checks: [] })).id, "Did it.");
    await page.visit("/");
    await sees(page.region("Handoffs to review"), "T-3");
    await page.keyboard.press("j");
    await steady(page);
    await page.keyboard.down("x");
    await gone(page.getByLabel("Select T-2"));
    await steady(page);
    await page.keyboard.down("x");
    await page.keyboard.up("x");
    await page.keyboard.press("s");
    await button(page, "Dismiss 1").waitFor();
    expect((await dev("catch_up", {})).items.map(({ id }) => id)).toEqual(["T-3", "T-1"]);
  });

  test("what an open page has only loaded does not count as seen by a decision in a terminal", async () => {
    const { dev, page, handOff } = await boardWithHandoffs(1);
    await page.visit("/tasks/T-1");
    await button(page.region("Decision"), "Approve").waitFor();
    await dev("reject_handoff", { task: "T-1", reason: "Too short." });
    await handOff("T-1", "Wrote more.");
    await sees(page.region("Decision"), "handed off again");
    const approve = () => dev("approve_work", { task: "T-1" }).catch(({ code }) => code);
    expect(await approve()).toBe("conflict");
    await settle(button(page, "Read it again"));
    await eventually(approve).toMatchObject({ verdict: "verified" });
  });

  test.for([
    ["Verify", "Definitions to verify", (name) => ["propose_definition", { body: definition(name) }]],
    ["Admit", "Tasks to admit", (title) => ["create_task", { title, triage: true }]],
  ])("a second click on %s does not settle the row that moves up", async ([verb, sort, callFor]) => {
    const { agent, page } = await openBoard();
    for (const name of ["first", "other"]) await agent(...callFor(name));
    const buttons = button(page.region(sort), verb);
    await eventually(() => buttons.count()).toBe(2);
    // The second click is made in the page, so that no delay of the machine's can come between the move and it.
    await page.evaluate((verb) => {
      const all = () => [...document.querySelectorAll(".need button")].filter((one) => one.textContent === verb);
      window.isClickedAgain = new Promise((resolve) =>
        new MutationObserver((_, observer) => {
          if (all().length !== 1) return;
          observer.disconnect();
          setTimeout(() => resolve(all()[0].click()));
        }).observe(document.body, { childList: true, subtree: true }),
      );
    }, verb);
    await settle(buttons.first());
    await page.evaluate(() => window.isClickedAgain);
    await steady(page);
    await sees(page.region(sort), "other");
    expect(await page.evaluate(() => document.activeElement.textContent)).toContain("other");
    await settle(buttons);
    await sees(page, "Nothing needs you");
  });
});
