import { expect, test } from "vitest";
import { define } from "../../support/definitions.ts";
import { onBothDatabases, refused } from "../../support/team.ts";

const states = ({ requirements }) => Object.fromEntries(requirements.map(({ name, state }) => [name, state]));

onBothDatabases("what a definition requires", (makeTeam) => {
  async function holding(terms) {
    const team = await makeTeam();
    await define(team.dev, terms);
    await team.dev.set("grants.tools.agent-1", "*");
    await team.dev.add("Upgrade it", { definition: "upgrade" });
    await team.one.start("T-1");
    return team;
  }

  test("any change outside its scope fails, however it was made", async () => {
    const { one, box } = await holding({ scope: ["src", "!src/secret.js"], acceptance: [] });
    box.write("src/new.js", "");
    expect((await one.status()).verdict).toBe("verified");
    const changes = ["touch README", "touch src/secret.js", "rm check.sh", "chmod +x check.sh", "mv check.sh src/"];
    for (const change of changes) {
      box.sh(change);
      expect((await one.status()).requirements, change).toMatchObject([
        { name: "scope", state: "failed", changed: { length: 1 } },
      ]);
      box.sh("git checkout -q . && git clean -qf");
    }
    box.sh("touch README && git add -A && git commit -qm hide");
    expect((await one.done("T-1")).handoff.verdict).toBe("failing");
  });

  test("what another task was handed off with is not held against its scope, but adding to that is", async () => {
    const { one, two, dev, box } = await holding({ scope: ["src"], acceptance: [] });
    box.write("own.txt", "");
    await dev.add("Elsewhere");
    await two.start("T-2");
    box.write("README", "Theirs\n");
    await two.done("T-2");
    const outside = async () => (await one.status()).requirements[0].changed;
    expect(await outside()).toEqual(["own.txt"]);
    box.write("README", "Theirs, and mine\n");
    expect(await outside()).toEqual(["README", "own.txt"]);
  });

  test("each output must exist at the handoff", async () => {
    const { one, box } = await holding({ outputs: ["tmp/report.txt", "docs/*.md"] });
    await one.run();
    expect(await one.status()).toMatchObject({
      verdict: "unverified",
      missing_checks: ["output tmp/report.txt", "output docs/*.md"],
    });
    box.write("tmp/report.txt", "");
    box.write("docs/a.md", "");
    await one.run();
    expect((await one.status()).verdict).toBe("verified");
    box.sh("rm tmp/report.txt");
    expect(states((await one.done("T-1")).handoff)).toEqual({
      build: "passed",
      "output tmp/report.txt": "missing",
      "output docs/*.md": "passed",
    });
  });

  test("`autonomous` finishes with any verdict, unless the ledger's gate is stricter", async () => {
    const { dev, one } = await holding({});
    await dev.set("gates.require_proof", "true");
    await refused(one.done("T-1"), "proof_required");
    await dev.set("gates.require_proof", "false");
    expect(await one.done("T-1")).toMatchObject({ status: "done", verdict: "unverified" });
  });

  test("`checked` needs a verified verdict", async () => {
    const { dev, one } = await holding({ autonomy: "checked", acceptance: ["build", "It reads well"] });
    expect((await refused(one.done("T-1"), "proof_required")).message).toMatch(/its definition requires proof/);
    await one.run();
    expect((await one.done("T-1")).status).toBe("review");
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({ status: "done", verdict: "verified" });
  });

  test("`supervised` waits for a person, even when it is verified and an agent may approve", async () => {
    const { dev, one, two } = await holding({ autonomy: "supervised" });
    await dev.set("grants.approve", "agent-2");
    await dev.add("Next", { after: ["T-1"] });
    await one.run();
    expect(await one.done("T-1")).toMatchObject({ status: "review", verdict: "verified", now_ready: [] });
    await refused(two.call("approve_work", { task: "T-1" }), "not_allowed");
    expect(await dev.waiting()).toEqual(["REVIEW T-1"]);
    expect(await dev.call("approve_work", { task: "T-1" })).toMatchObject({ status: "done", now_ready: ["T-2"] });
  });
});
