import { expect, test } from "vitest";
import { define, definitionText } from "../support/definitions.ts";
import { button, eventually, gone, inChromium, openBoard, openTab, sees, settle } from "./browser.ts";

async function signIn(server, token, options) {
  const page = await openTab(server.url, options);
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
  await page.getByRole("heading", { name: "Needs you" }).waitFor();
  return page;
}

inChromium("talk", () => {
  test("a composer says who reads, offers names to the keyboard, and warns of one that reaches nobody", async () => {
    const { dev, agent, page } = await openBoard();
    await agent("send_message", { body: "@dev which provider?" });
    await dev("create_token", { name: "bob", person: true });
    await settle(button(page.region("Mentions"), "Reply"));
    await sees(page.dialog, "In main, read by bob, builder");
    const reply = page.getByLabel("Write a reply");
    await reply.pressSequentially("Ask @b");
    await page.getByRole("option", { name: "bob", selected: true }).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.keyboard.type("or @");
    await page.keyboard.press("Escape");
    await gone(page.getByRole("listbox"));
    await page.keyboard.type("bbo");
    await sees(page.dialog, "@bbo reaches nobody. Did you mean @bob?");
    expect(await reply.inputValue()).toBe("Ask @builder or @bbo");
  });

  test("a poll's question offers names, and stays one line", async () => {
    const { dev, page } = await openBoard();
    await dev("create_token", { name: "bob", person: true });
    await page.visit("/talk");
    await button(page, "New poll").click();
    await page.getByLabel("Options").fill("Monday\nFriday");
    await page.getByLabel("Question").fill("Which\nday, @b");
    await page.getByRole("option", { name: "bob" }).waitFor();
    for (const key of ["Enter", "?", "Enter"]) await page.keyboard.press(key);
    await gone(page.dialog);
    expect(await dev("read", { id: "msg:1" })).toMatchObject({ body: "Which day, @bob ?", mentions: ["bob"] });
  });

  test("a name is picked by touch, a reply in the thread ends its mention, and a reader dismisses theirs", async () => {
    const { dev, agent, server } = await openBoard();
    const tokenOf = async (name, role) => (await dev("create_token", { name, role, person: true })).token;
    const [ann, auditor] = [await tokenOf("ann", "member"), await tokenOf("auditor", "read-only")];
    await agent("add_task_note", { body: "We ship on Fridays.", kind: "decision" });
    await agent("add_task_note", { body: "Is that **@Ann**'s wish?", note_id: "note:1" });
    const phone = await signIn(server, ann, { viewport: { width: 320, height: 640 }, hasTouch: true });
    await sees(phone.region("Mentions"), "builder asks you");
    await phone.visit("/notes/1");
    await phone.getByLabel("Write a reply").pressSequentially("Yes, @au");
    await phone.getByRole("option", { name: "auditor" }).tap();
    await phone.keyboard.type("knows.");
    await button(phone, "Reply").tap();
    await sees(phone.getByRole("listitem"), "Yes, @auditor knows.");
    await phone.visit("/");
    await sees(phone, "Nothing needs you");

    const reader = await signIn(server, auditor);
    await settle(button(reader.region("Mentions"), "Dismiss"));
    await sees(reader, "Nothing needs you");
  });

  test("the answer to a block stands in its row, and reaches the agent after Unblock", async () => {
    const { agent, page } = await openBoard();
    await agent("create_task", { title: "Take payments" });
    await agent("set_status", { task: "T-1", status: "doing" });
    await agent("set_status", { status: "blocked", reason: "Which account?" });
    const blocked = page.region("Blocked tasks");
    await settle(button(blocked, "Answer"));
    await page.getByLabel("Write a note to its holder").fill("The staging one.");
    await page.keyboard.press("Control+Enter");
    await sees(blocked, "The staging one.");
    await settle(button(blocked, "Unblock"));
    await page.getByLabel("Reason").fill("Answered.");
    await button(page.dialog, "Unblock").click();
    await gone(blocked);
    expect(JSON.stringify((await agent("catch_up", {})).items)).toContain("The staging one.");
  });

  test("a reply lifts its thread, and a long message opens in place", async () => {
    const { agent, page } = await openBoard();
    await agent("send_message", { body: `${"Long. ".repeat(300)}The end.` });
    await agent("send_message", { body: "Short." });
    await agent("send_message", { body: "So it is.", reply_to: "msg:1" });
    await page.visit("/talk");
    const first = page.locator(".post").first();
    await button(first, "Show all").click();
    await sees(first, "The end.");
    await button(first, "Show less").click();
    await gone(page.getByText("The end."));
  });
});

inChromium("settling what the board shows", () => {
  async function decide(page, verb, label, text) {
    await settle(button(page.getByRole("main"), verb));
    await page.dialog.getByLabel(label).fill(text);
    await button(page.dialog, verb).click();
  }

  test("a note shows what rests on it, and is disputed, retired, brought back and replaced", async () => {
    const { dev, agent, page } = await openBoard();
    await agent("add_task_note", { body: "At most ten percent.", kind: "constraint" });
    await dev("create_task", { title: "Roll it out", description: "Stay within note:1." });
    await page.visit("/notes/1");
    await sees(page.region("What rests on it"), "Roll it out");
    await decide(page, "Dispute", "What is wrong with it", "The load test says five.");
    await sees(page, "Disputed by dev");
    await settle(button(page, "It still holds"));
    await gone(page.getByText("Disputed by dev"));
    await decide(page, "Retire", "Why it no longer applies", "It is rolled out.");
    await settle(button(page, "Bring back"));
    await settle(button(page, "Pin"));
    await button(page, "Unpin").waitFor();

    await button(page, "Replace").click();
    await page.getByLabel("What holds now").fill("At most five percent.");
    await agent("revise_note", { id: "note:1", body: "At most seven percent." });
    await sees(page.getByRole("article"), "seven");
    await button(page.dialog, "Replace").click();
    await sees(page.dialog, "Someone has changed it since it was shown.");
    await page.keyboard.press("Escape");
    await button(page, "Replace").click();
    await button(page.dialog, "Replace").click();
    await page.waitForURL("**/notes/2");
    expect(await dev("read", { id: "note:2" })).toMatchObject({ body: "At most five percent.", replaces: "note:1" });
    await sees(page.region("What rests on it"), "Roll it out");
  });

  test("a dispute, a definition out of force, an assignment and a moved source are settled on the first page", async () => {
    const { dev, agent, page } = await openBoard();
    const row = (text) => page.locator(".need", { hasText: text });
    await dev("add_task_note", { body: "At most ten percent.", kind: "constraint" });
    await agent("create_task", { title: "Roll it out", description: "Within note:1.", assignee: "dev" });
    await agent("dispute_source", { id: "note:1", reason: "It is five." });
    await define({ call: dev }, { acceptance: ["tests"] });
    await dev("create_task", { title: "Upgrade zod", definition: "upgrade" });
    const successor = await define({ call: dev }, { acceptance: ["tests"], purpose: "Upgrade with care" });

    await settle(button(row("Roll it out"), "Accept"));
    await gone(button(row("Roll it out"), "Accept"));
    await settle(button(row("has left force"), "Choose a definition"));
    await button(page.dialog, "Use upgrade").click();
    await gone(row("has left force"));
    expect(await dev("read", { id: "T-2" })).toMatchObject({ definition: `upgrade@${successor}` });
    await row("rests on note:1").getByRole("link", { name: "Open T-1" }).waitFor();
    await settle(button(row("Your note is disputed"), "Replace"));
    await page.getByLabel("What holds now").fill("At most five percent.");
    await button(page.dialog, "Replace").click();
    await sees(page, "Nothing needs you");
  });

  test("a definition, a proposed vote and a chronicle entry are settled on their own pages", async () => {
    const { dev, agent, page } = await openBoard();
    await agent("propose_definition", { body: definitionText() });
    await agent("poll", { action: "create", question: "When?", options: ["Monday", "Friday"] });
    await agent("poll", { action: "vote", id: "msg:1", option: "Friday" });
    await agent("add_chronicle_entry", { body: "It went out to all." });
    await page.visit("/notes/1");
    await settle(button(page, "Verify"));
    await eventually(() => dev("list_definitions", {})).toMatchObject({ items: [{ state: "in-force" }] });
    await page.visit("/talk");
    await settle(button(page, "Confirm"));
    await page.getByRole("button", { name: /Friday/, pressed: true }).waitFor();
    await page.visit("/chronicle/1");
    await decide(page, "Correct", "What holds now", "It went out to some.");
    await page.waitForURL("**/chronicle/2");
  });

  test("a value that is proposed for a task's work is declined", async () => {
    const { dev, agent, page } = await openBoard();
    await dev("create_task", { title: "Roll it out" });
    await dev("work_patch", { task: "T-1", revision: 0, values: { traffic: 5 } });
    await agent("work_propose", { task: "T-1", revision: 1, values: { traffic: 10 } });
    await page.visit("/tasks/T-1");
    await decide(page, "Decline", "Why you decline it", "Too much.");
    await gone(button(page.getByRole("main"), "Accept"));
    expect((await dev("work_show", { task: "T-1" })).revision).toBe(3);
  });
});
