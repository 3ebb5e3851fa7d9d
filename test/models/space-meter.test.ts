import { expect, onTestFinished, test } from "vitest";
import { openWorkspaces } from "../../src/app/workspaces.ts";
import { spaceMeter } from "../../src/checkout/judging/space-meter.ts";
import { NO_USAGE } from "../../src/core/model-call/spend.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const PLAIN = { name: "plain", api: "openai", model: "judge" };
const PRICED = { ...PLAIN, name: "priced", price: { input: 1, output: 1 } };

const ESTIMATE = { model: null, input_tokens: 50, output_tokens: 10, cost_usd: 0.05 };

const answer = (usage) => ({
  outcome: "answered",
  text: "",
  usage: { model: "judge-1", input_tokens: 80, output_tokens: 20, cost_usd: null, ...usage },
});

async function meterOn({ box, clock }, space) {
  const workspaces = openWorkspaces({ cwd: box.cwd, env: box.env, clock });
  onTestFinished(workspaces.close);
  const meter = spaceMeter(await workspaces.enter({}), "gates", space);
  /** Admits a call without waiting for others, and leaves it under way. */
  const begin = async (profile) => {
    const admission = await meter.admit({ ...profile, timeout_ms: 1 }, ESTIMATE);
    onTestFinished(admission.release);
    return admission.call;
  };
  const call = async (profile, attempt = answer()) => meter.record(profile, attempt, await begin(profile));
  return { begin, call, record: meter.record };
}

onBothDatabases("a space's budget", (makeTeam) => {
  test("stops calls once it is used up, for that space and that month", async () => {
    const team = await makeTeam();
    const { dev, one, pass } = team;
    await dev.call("create_space", { space: "billing" });
    const [main, billing] = [await meterOn(team, "main"), await meterOn(team)];
    await refused(one.set("budget.monthly", "1"), "not_allowed");
    await refused(dev.set("budget.monthly", "plenty"), "invalid_input");
    await refused(dev.set("budget.monthly.biling", "1"), "not_found");
    await dev.set("budget.monthly", "1");

    for (let calls = 0; calls < 10; calls++) await main.call(PRICED, answer({ cost_usd: 0.1 }));
    await main.record(PRICED, { outcome: "failed", text: "", usage: NO_USAGE });
    expect((await refused(main.begin(PRICED), "over_budget")).message).toContain("$1.00 for models, until 2026-02-01");
    await billing.begin(PRICED);
    expect(await one.call("review_spend", { space: "main" })).toMatchObject({
      month: "2026-01",
      share: 1,
      spend: { calls: 11, input_tokens: 800, output_tokens: 200, cost_usd: 1, unpriced: 0 },
      items: [
        { purpose: "gates", profile: "priced", model: null, calls: 1, unanswered: 1 },
        { model: "judge-1", calls: 10, unanswered: 0 },
      ],
    });

    await dev.set("budget.monthly.main", "2k");
    await main.call(PLAIN);
    await dev.set("budget.monthly.main", "default");
    pass(31 * 24 * 60 - 1);
    await refused(main.begin(PRICED), "over_budget");
    pass(1);
    await main.begin(PRICED);
  });

  test("lets calls run side by side only while it covers them all, and counts those that were cut off", async () => {
    const team = await makeTeam();
    await team.dev.call("init", {});
    await team.dev.set("budget.monthly", "1");
    const meter = await meterOn(team);
    const waits = async () =>
      expect((await refused(meter.begin(PRICED), "over_budget")).message).toContain("under way");
    const spent = async () => (await team.dev.call("review_spend", {})).spend.cost_usd;

    const first = await meter.begin(PRICED);
    await waits();
    await meter.record(PRICED, answer({ cost_usd: 0.25 }), first);
    const [second] = [await meter.begin(PRICED), await meter.begin(PRICED), await meter.begin(PRICED)];
    await waits();
    await meter.record(PRICED, { outcome: "timeout", text: "", usage: NO_USAGE }, second);
    expect(await spent()).toBe(0.5);
    // The callers of the other two fall silent, as killed ones do.
    team.pass(1);
    expect(await spent()).toBe(1);
    expect((await refused(meter.begin(PRICED), "over_budget")).message).toContain("used up");
  });

  test("admits no call that it could not count", async () => {
    const team = await makeTeam();
    await team.dev.call("init", {});
    const meter = await meterOn(team);
    await meter.call(PLAIN);
    await team.dev.set("budget.monthly", "5");
    expect((await refused(meter.begin(PLAIN), "over_budget")).message).toContain("would be unknown");
    await meter.call({ name: "claude", harness: "claude" });

    await meter.record(PRICED, answer(NO_USAGE));
    expect((await refused(meter.begin(PRICED), "over_budget")).message).toContain("does not report");
  });

  test("is kept on a server, where a read-only token cannot spend it", async () => {
    const team = await makeTeam();
    const server = await serve(team);
    const through = async (token) =>
      meterOn({ ...team, box: team.box.with({ VOUCH_URL: server.url, VOUCH_TOKEN: token }) });
    const member = await through(await server.token("bot"));
    await member.call(PLAIN);
    expect((await team.dev.call("review_spend", {})).spend).toMatchObject({ calls: 1, unpriced: 1 });
    await refused((await through(await server.token("guest", { role: "read-only" }))).begin(PLAIN), "not_allowed");
  });
});
