import { expect, test } from "vitest";
import { isStated } from "../../../src/core/work/stated-value.ts";
import { onBareLedgers } from "../../support/bare-ledger.ts";
import { refused } from "../../support/team.ts";
import { workOf } from "../../support/work.ts";

test.each([
  [4200, "4,200 orders", true],
  [4200.5, "4.200,5 Stück", true],
  [1200000, "1 200 000 or 12,00,000", true],
  [2.5, "2,5 %", true],
  [0.5, "p = .5.", true],
  [-3, "it fell to −3", true],
  [20, "pages 10-20", true],
  ["Acme Ltd", "by ACME\nltd.", true],
  [450, "In 2023 450 orders, and in Q3 450", true],
  [4200, "4&nbsp;200", true],
  [4200, "4\u2009200", true],
  [1.5, "1\\.5 units", true],
  [31.5, "売上は３１．５％", true],
  [31, "٣١٪", true],
  ["東京", "本社は東京です", true],
  ["R&D", "**R&amp;D** grew", true],
  [3, "it fell to –3", false],
  ["safe", "it is unsafe", false],
  ["31", "131 pounds", false],
  [3, "it fell to -3", false],
  [25, "2.5 percent", false],
  [25, "2,5 percent", false],
  [31, "31.5 percent", false],
  [33, "a third", false],
  ["Beta", "Alpha won", false],
])("%j in %j is stated: %j", (value, text, expected) => {
  expect(isStated(value, text, { start: 0, length: text.length })).toBe(expected);
});

onBareLedgers("setting a value", (newTeam) => {
  async function started() {
    const team = await newTeam();
    await team.dev.call("add_task_note", {
      body: "Costs rose 131 pounds. Sales grew 31 percent, or 13 percent net: a third.",
    });
    await team.dev.add("Write the brief", { checks: ["work"] });
    await team.one.start("T-1");
    const setting = (member) => (value, quote, more) =>
      workOf(member).call("work_set", { field: "growth", value, quote, from: "note:1", ...more });
    return { ...team, setting, set: setting(team.one), work: workOf(team.one) };
  }

  test("is one revision, a repeat is none, and a correction takes the place of the first", async () => {
    const { set, work } = await started();
    expect(await set(31, "31 percent")).toMatchObject({ revision: 1, feedback: { outcome: "consistent" } });
    expect(await set(31, "31 percent")).toMatchObject({ revision: 1, changed: false });
    await refused(set(13, "13 percent", { revision: 0 }), "conflict");
    expect(await set(13, "13 percent", { from: undefined })).toMatchObject({ feedback: { outcome: "consistent" } });
    expect((await work.show()).cited).toMatchObject([
      { value: 13, rules: ["equals 13"], sources: [{ ref: "note:1", quote: "13 percent" }] },
    ]);
    expect((await work.patch({ growth: 83 })).feedback.outcome).toBe("discrepancies");
  });

  test("refuses a value that the quotation does not state, unless it says why", async () => {
    const { set, work, setting, two } = await started();
    for (const [value, quote] of [
      [83, "31 percent"],
      [31, "31 pounds"],
      [33, "a third"],
    ])
      await refused(set(value, quote), "invalid_input");
    expect((await refused(set(31, "31", { from: "https://example.com/q3.html" }), "invalid_input")).hint).toContain(
      "vouch asset put",
    );
    await refused(set(31, "31 percent", { from: undefined }), "invalid_input");
    await refused(setting(two)(31, "31 percent"), "not_allowed");
    await set(33, "a third", { because: "a third is 33 percent" });
    expect((await work.show()).cited[0].rules).toEqual(["equals 33, because a third is 33 percent"]);
  });

  test("takes the quotation where it is no part of a longer number", async () => {
    const { set } = await started();
    expect((await set(31, "31")).feedback.outcome).toBe("consistent");
  });

  test("shows a quotation from the rendered page without its markup, and any other as it is", async () => {
    const { dev, set, work } = await started();
    await dev.call("add_task_note", { body: "| [Q1](q1.md) | 1 | **200** |\n\nUp by [31 percent](a.md), `2*`." });
    for (const [value, quote, shown] of [
      [200, "Q1\t1\t200", "Q1 | 1 | 200"],
      [31, "by 31 percent", "by 31 percent"],
      [2, "`2*`", "`2*`"],
    ]) {
      await set(value, quote, { from: "note:2" });
      expect((await work.show()).cited[0].sources[0].quote).toBe(shown);
      expect((await work.call("work_handoff", {})).markdown).not.toContain(".md");
    }
  });

  test("keeps another's rule, and tells the reviewer when it replaces another's value", async () => {
    const { dev, set, setting } = await started();
    await setting(dev)(31, "31 percent");
    await workOf(dev).expect("growth", "gte", 20, "c1");
    expect((await set(13, "13 percent")).feedback.findings).toMatchObject([{ id: "k2", status: "discrepancy" }]);
    await set(131, "131 pounds");
    expect((await dev.show("T-1")).requirements).toMatchObject([
      { state: "needs-review", reason: expect.stringContaining("changed or removed k1 of dev") },
    ]);
  });
});
