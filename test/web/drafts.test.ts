import { expect, test } from "vitest";
import { button, eventually, gone, inChromium, openBoard, openTab, sees } from "./browser.ts";

/** Lets the next call of an operation reach the ledger, and drops its reply. */
const loseReply = (page, name) =>
  page.route(`**/${name}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });

inChromium("drafts and lost replies", () => {
  test("a note keeps its kind past a reload, and is written once though its reply was lost", async () => {
    const { dev, page } = await openBoard();
    await page.visit("/notes");
    const note = page.getByLabel("Write down what others should know");
    await page.getByLabel("Kind").selectOption("constraint");
    await note.fill("At most ten.");
    await loseReply(page, "add_task_note");
    await button(page, "Add note").click();
    await page.getByRole("alert").waitFor();
    await page.reload();
    await button(page, "Add note").click();
    await eventually(() => note.inputValue()).toBe("");
    expect((await dev("search", { q: "ten" })).items).toMatchObject([{ kind: "constraint" }]);

    await note.fill("At most ten.");
    await button(page, "Add note").click();
    await eventually(async () => (await dev("search", { q: "ten" })).total).toBe(2);
  });

  test("a note whose reply was lost is written once after a new sign-in, and a reason offers names", async () => {
    const { dev, agent, page } = await openBoard();
    await page.visit("/notes");
    const note = page.getByLabel("Write down what others should know");
    await note.fill("At most ten.");
    await loseReply(page, "add_task_note");
    await button(page, "Add note").click();
    await page.getByRole("alert").waitFor();
    await page.context().clearCookies();
    await page.reload();
    await page.getByLabel("Token").fill((await dev("create_token", { name: "dev", person: true })).token);
    await button(page, "Sign in").click();
    await button(page, "Add note").click();
    await eventually(() => note.inputValue()).toBe("");
    expect((await dev("search", { q: "ten" })).total).toBe(1);

    await agent("create_task", { title: "Round prices" });
    await page.visit("/board");
    await page.locator(".card").hover();
    await button(page, "Move T-1").click();
    await page.dialog.getByRole("button", { name: /Block/ }).click();
    await page.getByLabel("Reason").pressSequentially("Ask @bu");
    await page.getByRole("option", { name: "builder" }).click();
    expect(await page.getByLabel("Reason").inputValue()).toBe("Ask @builder ");
  });

  test("a task is filed once though the page was reloaded while it was on its way", async () => {
    const { dev, page } = await openBoard();
    await page.route("**/create_task", (route) => route.fetch(), { times: 1 });
    await button(page, "New task").click();
    await page.getByLabel("Title").fill("Only one");
    await button(page, "File the task").click();
    await eventually(() => dev("list_tasks", {})).toMatchObject({ total: 1 });
    await page.reload();
    await button(page, "New task").click();
    await button(page, "File the task").click();
    await gone(page.dialog);
    expect(await dev("list_tasks", {})).toMatchObject({ total: 1 });
  });

  test("a vote whose reply was lost can be cast again after another", async () => {
    const { dev, page } = await openBoard();
    await dev("poll", { action: "create", question: "When?", options: ["Monday", "Friday"] });
    await page.visit("/talk");
    await loseReply(page, "poll");
    for (const name of [/Monday/, /Friday/, /Monday/]) {
      await page.getByRole("button", { name }).click();
      await page.getByRole("button", { name, pressed: true }).waitFor();
    }
  });

  test("a poll's draft stays in its space, and a sign-out ends the drafts of every tab", async () => {
    const { dev, server, page } = await openBoard();
    await dev("create_space", { space: "billing" });
    await page.visit("/talk?space=billing");
    await button(page, "New poll").click();
    await page.getByLabel("Question").fill("Who is let go?");
    await page.visit("/talk?space=main");
    await button(page, "New poll").click();
    expect(await page.getByLabel("Question").inputValue()).toBe("");

    const [open, away] = [await page.context().newPage(), await page.context().newPage()];
    for (const tab of [open, away]) {
      await tab.goto(`${server.url}/talk`);
      await tab.getByLabel("Write a message").fill("Who is let go?");
    }
    await away.goto(`${server.url}/healthz`);
    await page.keyboard.press("Escape");
    await button(page, "Settings of dev").click();
    await button(page, "Sign out").click();
    await page.getByLabel("Token").waitFor();
    await away.goto(`${server.url}/talk`);
    for (const tab of [page, open, away]) {
      await tab.getByLabel("Token").waitFor();
      expect(await tab.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("let go");
    }
  });
});

inChromium("where one is, and what went wrong", () => {
  test("the switcher names the space of the task, note, message or run that is open", async () => {
    const { dev, page } = await openBoard();
    await dev("create_space", { space: "billing" });
    await dev("create_task", { title: "Send reminders", space: "billing" });
    await dev("set_status", { task: "T-1", status: "doing" });
    await dev("run_checks", { task: "T-1" });
    await dev("add_task_note", { body: "Net thirty.", kind: "fact", space: "billing" });
    await dev("send_message", { body: "Paid?", space: "billing" });
    for (const path of ["/tasks/T-1", "/notes/1", "/messages/1", "/runs/1"]) {
      await page.visit("/board?space=main");
      await page.visit(path);
      await page.locator("main .panel").first().waitFor();
      await eventually(() => page.getByLabel("Space", { exact: true }).inputValue()).toBe("billing");
    }
    await page.getByLabel("Space", { exact: true }).selectOption("main");
    await sees(page, "No tasks yet");
    expect(await page.getByLabel("Space", { exact: true }).inputValue()).toBe("main");
  });

  test("a refusal speaks of the form's fields, and names no command or header", async () => {
    const { dev, server, page } = await openBoard();
    await dev("create_task", { title: "First" });
    const alert = page.getByRole("alert");
    await button(page, "New task").click();
    await page.getByLabel("Title").fill("Second");
    await page.getByLabel("Labels").fill(`fine, ${"x".repeat(300)}`);
    await button(page, "File the task").click();
    expect(await alert.innerText()).toMatch(/^In Labels, “x+…” is over its limit.*Shorten it/s);
    await page.getByLabel("Labels").fill("");
    await page.getByLabel("Comes after").fill("T-9");
    await button(page, "File the task").click();
    await sees(alert, "There is no task T-9.");
    expect(await alert.innerText()).not.toContain("vouch");

    await page.context().clearCookies();
    // Any call finds it out, and the page makes one for each event.
    await dev("create_task", { title: "News" });
    await page.getByLabel("Token").waitFor();
    expect(await alert.innerText()).toMatch(/^You are no longer signed in/);
    const late = await openTab(server.sign_in);
    expect(await late.getByRole("alert").innerText()).toMatch(/has been used\.\s+Ask the ledger's owner/);
  });

  test("a slow answer from before an outage does not say that the server is back", async () => {
    const { dev, page } = await openBoard();
    await page.visit("/talk");
    await page.getByLabel("Write a message").fill("Anyone?");
    await sees(page, "No messages yet");
    await dev("send_message", { body: "Before." });
    await sees(page, "Before.");
    const held = [];
    await page.route("**/operations/*", (route) => held.push(route));
    await page.route("**/send_message", (route) => route.abort());
    await page.route("**/whoami", () => {});
    await dev("send_message", { body: "Slow." });
    await eventually(() => held.some((route) => route.request().url().endsWith("/list_threads"))).toBe(true);
    const earlier = [...held];
    await button(page, "Send").click();
    await sees(page.getByRole("alert"), "The server cannot be reached.");
    for (const route of earlier) await route.continue();
    await sees(page, "Slow.");
    expect(await page.getByText("The server is back.").count()).toBe(0);
  });

  test("that the server cannot be reached is no longer said once it can", async () => {
    const { page } = await openBoard();
    await page.visit("/talk");
    await page.getByLabel("Write a message").fill("Anyone?");
    await page.route("**/operations/*", (route) => route.abort());
    await button(page, "Send").click();
    await sees(page, "The server cannot be reached.");
    await page.unroute("**/operations/*");
    await sees(page, "The server is back.");
    expect(await page.getByText("cannot be reached").count()).toBe(0);

    await page.route("**/operations/*", (route) => route.abort());
    await page.reload();
    await sees(page, "The board cannot open");
    await page.unroute("**/operations/*");
    await sees(page, "No messages yet");
  });
});
