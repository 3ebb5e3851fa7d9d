import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { openVouch } from "../../src/index.ts";
import { repriced } from "../support/branches.ts";
import { lacksSchemas } from "../support/published-schemas/schemas.ts";
import { serve } from "../support/server.ts";
import { pullRequest } from "./pull-request.ts";

/** A pull request whose change is that of a task on a team's server. */
async function pullRequestOfTask(change) {
  const pull = await pullRequest({});
  const { box } = pull;
  const [dev, agent] = [undefined, "builder"].map((as) => openVouch({ cwd: box.cwd, env: box.env, as }));
  for (const vouch of [dev, agent]) onTestFinished(vouch.close);
  const server = await serve({ box, clock: Date.now, dev });
  await dev.call("create_task", { title: "Reprice" });
  await agent.call("set_status", { task: "T-1", status: "doing" });
  pull.push(change);
  await agent.call("run_checks", {});
  await agent.call("set_status", { status: "done", handoff_notes: "Repriced." });
  const inputs = { "ledger-url": server.url, "ledger-token": await server.token("ci", { role: "runner" }) };
  return { pull, dev, server, inputs };
}

describe("the Action with a team's ledger", { tags: ["slow"], skip: lacksSchemas }, () => {
  test("it is the task's witness, and an approval on the board settles its check", async () => {
    const { pull, dev, server, inputs } = await pullRequestOfTask(repriced(100));
    const witnessOf = async () => (await dev.call("read", { id: "T-1" })).handoff.witness;
    const install = 'env > "$HOME/seen"';
    const held = await pull.run({ inputs: { ...inputs, install }, env: { GITHUB_RUN_ID: "12" } });
    expect(held).toMatchObject({ status: 1, outputs: { verdict: "needs-review" } });
    expect(held.log).toContain(`An approval at ${server.url}/tasks/T-1 settles`);
    expect(pull.box.read(`${pull.box.home}/seen`)).not.toContain(inputs["ledger-token"]);
    const first = await witnessOf();
    expect(first).toMatchObject({ by: "ci", passed: true, is_exact: true, url: expect.stringMatching(/runs\/12$/) });

    const waiting = pull.run({ inputs: { ...inputs, "wait-for-approval": "2m" } });
    await expect.poll(async () => (await witnessOf()).at, { timeout: 90_000 }).not.toBe(first.at);
    await server.overHttp(await server.token("dev", { person: true })).call("approve_work", { task: "T-1" });
    const settled = await waiting;
    expect(settled).toMatchObject({ status: 0, outputs: { verdict: "verified", "open-concerns": "0" } });
    expect(settled.summary).toContain("(approved by `dev`)");
    expect(settled.log).toMatch(/Waiting for an approval.*T-1 became verified/s);

    // The approval is of those lines.
    pull.push(repriced(200));
    const later = await pull.run({ inputs });
    expect([later.outputs.verdict, later.log]).toEqual(["needs-review", expect.stringContaining("No handoff at")]);
  });

  test("a wait outlasts a restart of the server, and ends at a rejection", async () => {
    const { pull, dev, server, inputs } = await pullRequestOfTask(repriced(100));
    const waiting = pull.run({ inputs: { ...inputs, "wait-for-approval": "30m" } });
    const polls = () => server.log.filter(({ operation }) => operation === "approvals_of_change").length;
    await expect.poll(polls, { timeout: 90_000 }).toBeGreaterThan(0);
    await server.close();
    await sleep(6000);
    await serve({ box: pull.box, clock: Date.now, dev }, { port: Number(new URL(server.url).port) });
    await dev.call("reject_handoff", { task: "T-1", reason: "Keep the test." });
    const { status, log } = await waiting;
    expect([status, log]).toEqual([1, expect.stringContaining("the handoff of T-1 was rejected")]);
  });

  test("it says why a later commit is no witness of a task that has one", async () => {
    const { pull, inputs } = await pullRequestOfTask({ "README.md": "Prices.\n", "NOTES.md": "Cents.\n" });
    await pull.run({ inputs });
    pull.push({ "NOTES.md": "Euros.\n" });
    expect((await pull.run({ inputs })).log).toContain("does not count for T-1: the commit does not have NOTES.md");
  });

  test("a token without a server's address is refused", async () => {
    const pull = await pullRequest({ "README.md": "Prices.\n" });
    const { status, log } = await pull.run({ inputs: { "ledger-token": "vouch_token" } });
    expect([status, log]).toEqual([2, expect.stringContaining("ledger-url is empty")]);
  });

  test("a fork's job, which has no token, is judged without the ledger, and a member's token is refused", async () => {
    const { pull, dev, server, inputs } = await pullRequestOfTask({ "README.md": "Prices.\n" });
    const fork = await pull.run({ inputs: { ...inputs, "ledger-token": "" } });
    expect([fork.status, fork.summary]).toEqual([0, expect.stringContaining("no token for the ledger")]);
    const member = await pull.run({ inputs: { ...inputs, "ledger-token": await server.token("helper") } });
    expect(member).toMatchObject({ status: 2, commands: [{ text: expect.stringContaining("not a runner's") }] });
    expect((await dev.call("read", { id: "T-1" })).handoff.witness).toBeNull();
  });
});
