import { expect, test } from "vitest";
import { button, gone, inChromium, openBoard, sees } from "./browser.ts";

inChromium("filing and editing on the board", () => {
  test("a task takes the project's checks, which neither a criterion nor a misspelling replaces", async () => {
    const { dev, page } = await openBoard();
    await dev("set_config", { key: "gates.require_proof", value: "true" });
    await page.visit("/board");
    await button(page, "New task").click();
    await sees(page.dialog, "The project's checks: build.");
    await page.getByLabel("Title").fill("Fix the discount");
    await page.getByLabel("Criteria").fill("It reads well");
    await button(page, "File the task").click();
    await page.getByRole("status").getByRole("link", { name: "T-1" }).waitFor();
    const card = page.locator('[data-task="T-1"]');
    await card.dragTo(page.region("Doing"));
    await sees(page.region("Doing"), "Fix the discount");
    await card.dragTo(page.region("Review"));
    await sees(page.dialog, "build: missing");
    await page.keyboard.press("Escape");

    await card.getByRole("link").click();
    await button(page, "Edit").click();
    await page.dialog.getByLabel("Checks").fill("biuld");
    await button(page.dialog, "Save").click();
    await sees(page.dialog, 'Did you mean "build"?');
    expect(await dev("read", { id: "T-1" })).toMatchObject({ checks: ["build"], verdict: "unverified" });
  });

  test("an old draft keeps what others added, and criteria keep the typed order", async () => {
    const { dev, agent, page } = await openBoard();
    await dev("create_task", { title: "Ship", labels: ["old", "kept"], criteria: ["B", "D", "E"] });
    for (const title of ["Mine", "Theirs"]) await dev("create_task", { title });
    await page.visit("/tasks/T-1");
    const field = (label) => page.dialog.getByLabel(label);
    await button(page, "Edit").click();
    await field("Labels").fill("kept, mine");
    await field("Criteria").fill("A\nD\nC\nB");
    await field("Comes after").fill("T-2");
    await page.keyboard.press("Escape");
    await agent("update_task", { task: "T-1", labels: ["theirs"], criteria: ["Theirs"], after: ["T-3"] });
    await page.reload();
    await button(page, "Edit").click();
    expect(await field("Labels").inputValue()).toBe("kept, mine, theirs");
    await field("Title").fill("Ship it");
    await agent("update_task", { task: "T-1", labels: ["late"], drop_labels: ["old"] });
    await button(page.dialog, "Save").click();
    await gone(page.dialog);
    expect(await dev("read", { id: "T-1" })).toMatchObject({
      title: "Ship it",
      labels: ["kept", "late", "mine", "theirs"],
      criteria: ["A", "D", "C", "B", "Theirs"],
      after: ["T-2", "T-3"],
    });
  });

  test("a field that someone else changed too is saved only after a choice", async () => {
    const { dev, agent, page } = await openBoard();
    await dev("create_task", { title: "Ship" });
    await page.visit("/tasks/T-1");
    await button(page, "Edit").click();
    await page.dialog.getByLabel("Title").fill("My title");
    await page.dialog.getByLabel("Description").fill("My words");
    await agent("update_task", { task: "T-1", title: "Their title", description: "Their words" });
    await button(page.dialog, "Save").click();
    const clash = (text) => page.getByRole("alert").filter({ hasText: text });
    await button(clash("Their title"), "Keep mine").click();
    expect(await dev("read", { id: "T-1" })).toMatchObject({ title: "Their title" });
    await button(clash("Their words"), "Take theirs").click();
    await page.keyboard.press("Enter");
    await gone(page.dialog);
    expect(await dev("read", { id: "T-1" })).toMatchObject({ title: "My title", description: "Their words" });
  });
});
