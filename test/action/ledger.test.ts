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
    expect(held.summary).toContain("settles the concerns too");
    expect(pull.box.read(`${pull.box.home}/seen`)).not.toContain(inputs["ledger-token"]);
    const first = await witnessOf();
    expect(first).toMatchObject({ by: "ci", passed: true, is_exact: true, url: expect.stringMatching(/runs\/12$/) });

    const waiting = pull.run({ inputs: { ...inputs, "wait-for-approval": "2m" } });
    await expect.poll(async () => (await witnessOf()).at, { timeout: 90_000 }).not.toBe(first.at);
    await server.overHttp(await server.token("dev", { person: true })).call("approve_work", { task: "T-1" });
    const settled = await waiting;
    expect(settled).toMatchObject({ status: 0, outputs: { verdict: "verified", "open-concerns": "0" } });
    expect(settled.summary).toContain("(approved by `dev`)");

    // The approval is of those lines.
    pull.push(repriced(200));
    expect(await pull.verdict({ inputs })).toBe("needs-review");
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
