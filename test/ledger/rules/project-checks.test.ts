import { expect, test } from "vitest";
import { onBareLedgers } from "../../support/bare-ledger.ts";
import { DECLARED } from "../../support/evidence.ts";
import { codesOf, refused } from "../../support/team.ts";

const declaring = (...names) => ({ declared: names.map((name) => ({ name, declaration: DECLARED })) });

const CRITERION = { criteria: ["It reads well"] };

onBareLedgers("the project's checks, for a caller without a checkout", (newTeam) => {
  async function gated(project) {
    const team = await newTeam();
    await team.dev.call("establish_ledger", {}, project);
    await team.dev.set("gates.require_proof", "true");
    const finish = (task) => team.dev.call("set_status", { task, status: "done", handoff_notes: "Did it." });
    return { ...team, finish };
  }

  test.each([
    [declaring("tests"), "tests: missing"],
    [undefined, "the project's checks: missing"],
  ])("a criterion alone does not finish a task that takes them: %#", async (project, unmet) => {
    const { dev, finish } = await gated(project);
    await dev.call("create_space", { space: "other" });
    for (const space of ["main", "other"]) {
      const { id, verdict } = await dev.add("Fix it", { ...CRITERION, space });
      expect(verdict).toBe("unverified");
      await dev.edit(id, { criteria: ["It is short"] });
      await dev.move(id, "doing");
      await refused(dev.approve(id), "wrong_status");
      expect((await refused(finish(id), "proof_required")).message).toContain(unmet);
    }
    await dev.set("gates.require_proof", "false");
    await finish("T-1");
    expect(await dev.approve("T-1")).toMatchObject({ status: "done", verdict: "unverified" });
  });

  test("criteria suffice where the project has no checks, or the task is given none", async () => {
    for (const [project, filed, edited] of [
      [declaring(), {}],
      [undefined, { checks: [] }],
      [undefined, {}, { checks: [] }],
    ]) {
      const { dev, finish } = await gated(project);
      await dev.add("Write it", { ...CRITERION, ...filed });
      if (edited) await dev.edit("T-1", edited);
      await finish("T-1");
      expect(await dev.approve("T-1")).toMatchObject({ status: "done", verdict: "verified" });
    }
  });

  test("they are learnt from any checkout, and the first start in one settles them", async () => {
    const { dev, one } = await gated(declaring());
    const checksOf = async (task) => (await dev.show(task)).checks;
    await dev.add("Early");
    await one.call("create_task", { title: "From a checkout" }, declaring("tests"));
    expect(await checksOf("T-1")).toEqual(["tests"]);
    await one.call("create_task", { title: "From a checkout without vouch.toml" }, declaring());
    await one.call("establish_ledger", {}, declaring());
    expect(await checksOf("T-1")).toEqual(["tests"]);
    await one.start("T-1", declaring("tests", "lint").declared);
    await dev.call("establish_ledger", {}, declaring());
    expect([await checksOf("T-1"), await checksOf("T-3")]).toEqual([["tests", "lint"], []]);
  });

  test("a misspelt name is refused, and another is added beside them with a notice", async () => {
    const { dev } = await gated(declaring("tests"));
    await dev.add("Fix it");
    for (const attempt of [() => dev.add("More", { checks: ["tets"] }), () => dev.edit("T-1", { checks: ["tets"] })])
      expect((await refused(attempt(), "invalid_input")).hint).toContain('Did you mean "tests"?');
    await refused(dev.edit("T-1", { checks: ["tset"], drop_checks: ["tests"] }), "invalid_input");
    const edited = await dev.edit("T-1", { checks: ["smoke"] });
    expect([edited.checks, codesOf(edited)]).toEqual([["tests", "smoke"], ["UNDECLARED_CHECK"]]);
    expect((await dev.add("Instead", { checks: ["smoke"] })).notices.at(-1).message).toContain("and not tests");
  });

  test("while they are unknown no name replaces them, and a holder cannot do without them", async () => {
    const { dev, one } = await gated(undefined);
    await dev.add("Fix it");
    await refused(dev.edit("T-1", { checks: ["tets"] }), "invalid_input");
    await one.move("T-1", "doing");
    await refused(one.edit("T-1", { checks: [] }), "not_allowed");
  });
});
