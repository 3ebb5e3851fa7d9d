import { expect, test } from "vitest";
import { button, eventually, gone, inChromium, openBoard, sees, settle } from "./browser.ts";

const testOf = (expected) => `import assert from "node:assert/strict";
import test from "node:test";
import { price } from "../src/price.js";

test("has a price", () => assert.equal(price, ${expected}));
`;

const SHOP = {
  "package.json": '{ "type": "module" }\n',
  "vouch.toml": '[checks.tests]\nrun = "node --test"\nkind = "tests"\n',
  "src/price.js": "export const price = 1;\n",
  "test/price.test.js": testOf(1),
};

const DEFINITION = '```platform task chore\npurpose = "Keep house"\ntools = []\nacceptance = ["build"]\n```';

inChromium("reviewing on the board", () => {
  test("a reviewer sees the altered test, rejects the handoff, and approves the next", async () => {
    const { box, dev, agent, page } = await openBoard(SHOP);
    await sees(page, "Nothing needs you");
    await dev("set_config", { key: "gates.require_proof", value: "true" });
    await dev("create_task", { title: "Raise the price" });
    async function handOff(price) {
      await agent("set_status", { task: "T-1", status: "doing" });
      box.write("src/price.js", `export const price = ${price};\n`);
      box.write("test/price.test.js", testOf(price));
      await agent("run_checks", {});
      await agent("set_status", { status: "done", handoff_notes: `It costs ${price}.` });
    }

    await handOff(20);
    const reviews = page.region("Handoffs to review");
    await sees(reviews, "It costs 20.");
    await eventually(() => reviews.locator("del mark, ins mark").allTextContents()).toEqual(["1", "20"]);
    await settle(button(reviews, "Reject"));
    await page.getByLabel("What is wrong with it").fill("Too dear.");
    await button(page.dialog, "Reject").click();
    await sees(page, "Nothing needs you");
    expect(await dev("read", { id: "T-1" })).toMatchObject({
      status: "todo",
      handoff: { review: { decision: "rejected", by: "dev", message: "Too dear." } },
    });

    await handOff(2);
    await reviews.getByRole("link", { name: "Raise the price" }).click();
    const proof = page.region("Proof");
    await sees(proof, "Judged at its handoff");
    await proof.getByText("Log of").click();
    await sees(proof.locator("pre"), /[#ℹ] pass \d/);
    await button(page.region("Decision"), "Approve").click();
    await sees(page.dialog, /^Verified$/);
    expect((await dev("read", { id: "T-1" })).status).toBe("review");
    await button(page.dialog, "Approve").click();
    await sees(page, "1 handoff is sound");
    await page.goBack();
    await proof.getByRole("heading", { name: "Verified", exact: true }).waitFor();
    await sees(proof, "Approved by dev");
    expect(await dev("read", { id: "T-1" })).toMatchObject({ status: "done", verdict: "verified" });
  });

  test("what is altered while the dialog is open is not approved with the rest, and a file's quotation is shown", async () => {
    const { box, dev, agent, page } = await openBoard({ ...SHOP, "spec.md": "Twenty at most.\n" });
    await dev("create_task", { title: "Raise the price" });
    await agent("set_status", { task: "T-1", status: "doing" });
    await agent("work_patch", { revision: 0, values: { price: 20 } });
    await agent("work_cite", {
      revision: 1,
      citation: { field: "price", ref: "file:spec.md", quote: "Twenty at most." },
    });
    async function raise(price) {
      box.write("src/price.js", `export const price = ${price};\n`);
      box.write("test/price.test.js", testOf(price));
      await agent("run_checks", {});
    }
    await raise(20);
    await page.visit("/tasks/T-1");
    await sees(page.locator(".quotation"), "Twenty at most.");
    await button(page.region("Decision"), "Approve").click();
    await sees(page.dialog, "It will be");
    const { review_key } = await dev("task_status", { task: "T-1" });
    await raise(2000);
    await sees(page.dialog, "has changed since you looked");
    expect(await button(page.dialog, "Approve").isDisabled()).toBe(true);
    await expect(dev("approve_work", { task: "T-1", if_key: review_key })).rejects.toMatchObject({ code: "conflict" });
    const if_key = (await dev("task_status", { task: "T-1" })).review_key;
    expect((await dev("approve_work", { task: "T-1", if_key })).verdict).toBe("verified");
  });

  test("a drag to done says beforehand what will come of it, and meets the gate", async () => {
    const { dev, page } = await openBoard();
    await dev("create_task", { title: "Fix the discount" });
    await dev("set_status", { task: "T-1", status: "doing" });
    await dev("run_checks", {});
    await page.visit("/board");
    const card = page.region("Doing").getByRole("listitem");
    await sees(card, /^Verified$/);
    await card.dragTo(page.region("Done"));
    await sees(page.dialog, "no checkout is at hand");
    await sees(page.dialog, "Unverified");
    await page.getByLabel("What was done").fill("Fixed.");

    await dev("set_config", { key: "gates.require_proof", value: "true" });
    await sees(page.dialog, "this ledger requires proof");
    expect(await button(page.dialog, "Hand off").isDisabled()).toBe(true);
    expect(await dev("read", { id: "T-1" })).toMatchObject({ status: "doing", handoff: null });

    await page.getByLabel("Waive the proof").check();
    await page.getByLabel("Why it needs none").fill("Seen in staging.");
    await button(page.dialog, "Hand off").click();
    await sees(page.region("Done"), "Fix the discount");
    expect(await dev("read", { id: "T-1" })).toMatchObject({
      status: "done",
      verdict: "unverified",
      handoff: { what: "Fixed.", waiver: { by: "dev", reason: "Seen in staging." } },
    });
  });

  test("all else that needs a person is settled where it is shown", async () => {
    const { dev, agent, page } = await openBoard();
    await agent("create_task", { title: "Take payments" });
    await agent("set_status", { task: "T-1", status: "doing" });
    await agent("set_status", { status: "blocked", reason: "It needs an account." });
    await agent("create_task", { title: "An idea", triage: true });
    await agent("send_message", { body: "@dev which provider?" });
    await agent("poll", { action: "create", question: "Which day?", options: ["Monday", "Friday"] });
    await agent("poll", { action: "vote", id: "msg:2", option: "Friday" });
    await agent("propose_definition", { body: DEFINITION });

    await settle(button(page.region("Mentions"), "Reply"));
    await page.getByLabel("Write a reply").fill("The cheap one.");
    await page.keyboard.press("Control+Enter");
    await gone(page.region("Mentions"));
    for (const [sort, verb] of [
      ["Definitions to verify", "Verify"],
      ["Proposals to confirm", "Confirm"],
      ["Tasks to admit", "Admit"],
    ]) {
      await settle(button(page.region(sort), verb));
      await gone(page.region(sort));
    }
    await settle(button(page.region("Blocked tasks"), "Unblock"));
    await page.getByLabel("Reason").fill("The account is open.");
    await button(page.dialog, "Unblock").click();
    await sees(page, "Nothing needs you");

    expect((await dev("read", { id: "msg:1" })).thread.at(-1)).toMatchObject({ by: "dev", body: "The cheap one." });
    expect((await dev("list_definitions", {})).items).toMatchObject([{ name: "chore", state: "in-force" }]);
    expect((await dev("list_tasks", {})).items).toMatchObject([{ status: "todo" }, { status: "todo" }]);
    const votes = async () => (await dev("read", { id: "msg:2" })).card.options.map(({ people }) => people);
    expect(await votes()).toEqual([[], ["dev"]]);
    await page.visit("/talk");
    await page.getByRole("button", { name: "Monday" }).click();
    await eventually(votes).toEqual([["dev"], []]);
  });
});
