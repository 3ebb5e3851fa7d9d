import { describe, expect, test } from "vitest";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";
import { set, workOf } from "../support/work.ts";

// One suite, for every way in which a call can travel. MCP's callers are agents, so there the person uses HTTP.

async function served(team, person, agent) {
  const server = await serve(team);
  return {
    ...team,
    dev: await server[person](await server.token("dev", { person: true })),
    one: await server[agent](await server.token("agent-1")),
    two: await server[agent](await server.token("agent-2")),
  };
}

const TRANSPORTS = {
  "in-process": (team) => team,
  "through Vouch's client": (team) => served(team, "inCheckout", "inCheckout"),
  "over HTTP": (team) => served(team, "overHttp", "overHttp"),
  "over MCP": (team) => served(team, "overHttp", "overMcp"),
};

onBothDatabases("the same scenarios", (makeTeam) => {
  describe.each(Object.entries(TRANSPORTS))("%s", (_, connect) => {
    const open = async () => connect(await makeTeam());

    test("tasks are filed, claimed once, handed off, reviewed and reopened", async () => {
      const { dev, one, two } = await open();
      await dev.add("Write it", { checks: [], criteria: ["It reads well"] });
      await dev.add("Ship it", { checks: [], after: ["T-1"] });
      expect(await one.ready()).toEqual(["T-1"]);

      const race = await Promise.allSettled([one.start("T-1"), two.start("T-1")]);
      expect(race.map(({ value, reason }) => reason?.code ?? value.status).sort()).toEqual([
        "doing",
        "held_by_another",
      ]);
      const [holder, other] = race[0].value ? [one, two] : [two, one];
      await refused(other.start("T-2"), "dependency_unfinished");
      expect(await holder.done()).toMatchObject({ status: "done", verdict: "needs-review", now_ready: ["T-2"] });

      expect(await dev.waiting()).toEqual(["REVIEW T-1"]);
      await refused(holder.call("approve_work", { task: "T-1" }), "not_allowed");
      expect((await dev.call("approve_work", { task: "T-1" })).verdict).toBe("verified");
      await dev.call("reject_handoff", { task: "T-1", reason: "One more thing" });
      const { status, story } = await other.show("T-1");
      expect([status, ...story.map(({ type }) => type)]).toEqual(
        "todo created started handed_off approved rejected".split(" "),
      );
    });

    test("the gate holds, only a person waives it, and a silent holder's claim lapses", async () => {
      const { dev, one, two, pass } = await open();
      await refused(one.set("gates.require_proof", "false"), "not_allowed");
      await dev.set("gates.require_proof", "true");
      await dev.add("Fix it", { checks: ["build"] });
      await one.call("claim_next", {});
      await refused(one.done("T-1"), "proof_required");
      await refused(one.done("T-1", { waive: "Trust me" }), "not_allowed");
      pass(5 * 60);
      expect((await two.call("claim_next", {})).holder).toBe("agent-2");
      expect((await dev.done("T-1", { waive: "Seen it" })).handoff).toMatchObject({
        verdict: "unverified",
        waiver: { by: "dev", reason: "Seen it" },
      });
    });

    test("a mention wakes its reader, an agent's vote waits for its person, and what is restricted stays so", async () => {
      const { dev, one, two } = await open();
      await dev.set("groups.core", "dev,agent-1");
      await dev.note("The zebra plan", { kind: "decision", group: "core" });
      expect([await one.find("zebra"), await two.find("zebra")]).toEqual([["note:1"], []]);
      await refused(two.show("note:1"), "not_found");

      await dev.call("poll", { action: "create", question: "When?", options: ["Now", "Later"], mentions: ["agent-1"] });
      expect(await one.waiting()).toEqual(["MENTION msg:1"]);
      const proposed = await one.call("poll", { action: "vote", id: "msg:1", option: "Later" });
      expect(proposed.card.proposals).toEqual([{ person: "dev", option: "Later", by: "agent-1" }]);
      const { card } = await dev.call("confirm_proposal", { id: "msg:1" });
      expect(card.options[1]).toEqual({ option: "Later", people: ["dev"] });
    });

    test("task work cites a source, goes stale with it, and refuses an edit from an old revision", async () => {
      const { dev, one } = await open();
      await dev.add("Plan the rollout", { checks: [] });
      await dev.note("Traffic is at most 10 percent.", { kind: "constraint" });
      await one.start("T-1");
      const work = workOf(one);
      await work.patch({ traffic: 10 });
      await work.cite("traffic", "note:1", "at most 10 percent");
      await work.edit(set("", { text: "naïve \u2028 😀" }));
      await refused(work.patch({ traffic: 20 }, 0), "conflict");
      await dev.call("revise_note", { id: "note:1", body: "Traffic is at most 5 percent." });
      expect((await work.show()).citations.map(({ status }) => status)).toEqual(["changed"]);
      expect(await work.value()).toEqual({ text: "naïve \u2028 😀" });
      expect((await refused(one.add(""), "invalid_input")).message).toBe("title must not be empty.");
    });
  });
});
