import { expect, test } from "vitest";
import { button, eventually, gone, inChromium, openBoard, openTab, sees } from "./browser.ts";

inChromium("working on the board", () => {
  test("it follows the command line's writes, and keeps what is being typed", async () => {
    const { box, page } = await openBoard();
    await page.visit("/board");
    await sees(page, "No tasks yet");
    await box.vouch("add", "Fix the discount");
    await sees(page.region("To do"), "Fix the discount");
    await box.vouch("start", "T-1", "--as", "builder");
    await box.vouch("run", "--as", "builder");
    await sees(page.region("Doing"), "builder");
    await sees(page.region("Doing"), /^Verified$/);

    await page.getByRole("link", { name: "Fix the discount" }).click();
    const note = page.getByLabel("Write a note on this task");
    await note.fill("Does it cover refunds?");
    box.write("src/price.js", "export const price = 2;\n");
    await box.run("status", "--as", "builder");
    await sees(page.region("Proof"), "src/price.js changed since the run");
    expect(await note.inputValue()).toBe("Does it cover refunds?");
    await page.reload();
    expect(await note.inputValue()).toBe("Does it cover refunds?");
  });

  test("tasks are filed, moved, edited and found by keyboard", async () => {
    const { dev, page } = await openBoard();
    await dev("create_task", { title: "Print receipts", priority: 4 });
    await page.keyboard.type("gb");
    await sees(page.region("To do"), "Print receipts");
    await page.keyboard.press("c");
    await page.getByLabel("Title").fill("Accept coupons");
    await page.getByLabel("Labels").fill("checkout, urgent");
    await page.keyboard.press("Enter");
    await sees(page.region("To do"), "Accept coupons");
    await gone(page.dialog);

    await page.keyboard.type("jm");
    await button(page.dialog, "Doing Start").and(page.locator(":focus")).waitFor();
    await page.keyboard.press("Enter");
    await sees(page.region("Doing").locator(":focus"), "Accept coupons");
    await page.keyboard.press("Enter");
    await button(page, "Edit").waitFor();
    await page.keyboard.press("e");
    await page.getByLabel("Labels").fill("checkout, spring");
    await dev("update_task", { task: "T-2", title: "Accept coupon codes" });
    await button(page.dialog, "Save").click();
    await gone(page.dialog);
    expect(await dev("read", { id: "T-2" })).toMatchObject({
      title: "Accept coupon codes",
      labels: ["checkout", "spring"],
      holder: "dev",
    });

    await page.keyboard.press("/");
    await page.getByRole("searchbox").fill("receipts");
    await sees(page, "1 hit");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Print receipts" }).waitFor();
  });

  test("filters are in the address, and long columns come in pages", async () => {
    const { dev, page } = await openBoard();
    for (let number = 1; number <= 35; number++)
      await dev("create_task", { title: `Case ${number}`, labels: number % 10 === 0 ? ["round"] : [] });
    await page.visit("/board");
    const titles = () => page.region("To do").getByRole("link").allTextContents();
    await eventually(titles).toHaveLength(30);
    await button(page, "Show more (5)").click();
    await eventually(titles).toHaveLength(35);
    await page.getByLabel("Label").selectOption("round");
    await page.getByLabel("Filter tasks").fill("cas 3");
    await eventually(titles).toEqual(["Case 30"]);
    expect(new URL(page.url()).search).toBe("?label=round&q=cas+3");
    await page.reload();
    await eventually(titles).toEqual(["Case 30"]);
  });

  test("an outage is said, loses no draft, and ends by itself", async () => {
    const { dev, server, page } = await openBoard();
    await page.visit("/talk");
    await sees(page, "No messages yet");
    await page.context().setOffline(true);
    await sees(page, "this may be out of date");
    const message = page.getByLabel("Write a message");
    await message.fill("Is anyone there?");
    await button(page, "Send").click();
    await sees(page.getByRole("main"), "The server cannot be reached.");
    await dev("send_message", { body: "Written meanwhile." });

    await page.context().setOffline(false);
    await sees(page, "Written meanwhile.");
    await gone(page.getByText("this may be out of date"));
    expect(await message.inputValue()).toBe("Is anyone there?");

    server.child.kill();
    await sees(page, "this may be out of date");
    await sees(page, "Written meanwhile.");
  });

  test("a write whose reply was lost happens once when it is sent again", async () => {
    const { dev, page } = await openBoard();
    await page.visit("/talk");
    await page.route("**/send_message", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    const message = page.getByLabel("Write a message");
    await message.fill("Only once.");
    await button(page, "Send").click();
    await sees(page.getByRole("alert"), "this may not have been saved");
    expect(await dev("search", { q: "kind:message" })).toMatchObject({ total: 1 });
    await button(page, "Send").click();
    await eventually(() => message.inputValue()).toBe("");
    expect(await dev("search", { q: "kind:message" })).toMatchObject({ total: 1 });
  });

  test("a link signs in once, a read-only token gets no controls, and revoking it signs out", async () => {
    const { dev, agent, server, page: owner } = await openBoard();
    expect(owner.url()).toBe(`${server.url}/`);
    await agent("create_task", { title: "Fix the discount", checks: [], criteria: ["It is right"] });
    await agent("set_status", { task: "T-1", status: "doing" });
    await agent("set_status", { status: "done", handoff_notes: "Fixed." });
    const { id, token } = await dev("create_token", { name: "auditor", person: true, role: "read-only" });

    const page = await openTab(server.sign_in);
    await page.getByRole("alert").waitFor();
    await page.getByLabel("Token").fill(token);
    await button(page, "Sign in").click();
    await sees(page, "Read-only");
    for (const [path, text] of [
      ["/board", "Fix the discount"],
      ["/talk", "No messages yet"],
      ["/tasks/T-1", "It is right"],
    ]) {
      await page.visit(path);
      await sees(page, text);
      expect(await page.locator("main").locator("button:not(.unfold), textarea, [draggable=true]").count()).toBe(0);
    }
    await dev("revoke_token", { id });
    await page.getByLabel("Token").waitFor();
    expect(await page.getByText("Fix the discount").count()).toBe(0);

    await button(owner, "Settings of dev").click();
    await button(owner, "Sign out").click();
    await owner.getByLabel("Token").waitFor();
    await owner.reload();
    await owner.getByLabel("Token").waitFor();
  });

  test("spaces appear only once there are several", async () => {
    const { dev, page } = await openBoard();
    await dev("create_task", { title: "In the first" });
    await page.visit("/board");
    await sees(page, "In the first");
    expect(await page.getByLabel("Space").count()).toBe(0);
    await dev("create_space", { space: "billing" });
    await dev("create_task", { title: "Send reminders", space: "billing" });
    await page.getByLabel("Space").selectOption("billing");
    await sees(page, "Send reminders");
    await page.getByLabel("Space").selectOption("main");
    await sees(page, "In the first");
    expect(await page.getByText("Send reminders").count()).toBe(0);
  });
});
