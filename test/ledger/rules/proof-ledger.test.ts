import { expect, test } from "vitest";
import { onBareLedgers } from "../../support/bare-ledger.ts";
import { define } from "../../support/definitions.ts";
import { DECLARED, doubted, FAILED, looking, measuredCheck, PLACE, resultOf } from "../../support/evidence.ts";
import { codesOf, refused } from "../../support/team.ts";
import { workOf } from "../../support/work.ts";

const BUILD = { checks: ["build"] };
const EDITED = looking({ inputs: { source: "s2" } });
const statesOf = ({ requirements }) => requirements.map(({ name, state }) => `${name}: ${state}`);
const nextOf = ({ requirements }) => requirements.map(({ next }) => next);

onBareLedgers("proof", (makeTeam) => {
  test("a task is judged by the checkout, else by the holder's report, and once handed off by the handoff", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Fix it", BUILD);
    expect(await dev.status("T-1")).toMatchObject({
      verdict: "unverified",
      judged: { from: "ledger", place: null },
      not_covered: [],
      work: null,
    });
    await one.start("T-1");
    await one.run("T-1");
    const seen = (verdict, from, not_covered) => ({ verdict, judged: { from, place: PLACE }, not_covered });
    expect(await one.status("T-1", looking())).toMatchObject(seen("verified", "checkout", ["the environment"]));
    expect(await dev.status("T-1")).toMatchObject(seen("verified", "report", []));
    expect(await dev.status("T-1", EDITED)).toMatchObject(seen("unverified", "checkout", ["the environment"]));
    const committed = looking({ inputs: { head: "h2" } });
    expect((await one.status("T-1", committed)).verdict).toBe("verified");
    await dev.set("proof.binding", "strict");
    expect((await one.status("T-1", committed)).verdict).toBe("unverified");
    await one.done("T-1");
    expect(await dev.status("T-1", EDITED)).toMatchObject({
      verdict: "verified",
      judged: { from: "handoff" },
      not_covered: ["the environment"],
      requirements: [{ next: null }],
    });
  });

  test("each check goes by its own runs, and names the one command that clears it", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Fix it", { checks: ["build", "application"], regression: true });
    expect(nextOf(await one.status("T-1"))).toEqual(Array(3).fill("vouch start T-1"));
    await one.start("T-1");
    expect(nextOf(await one.status("T-1"))).toEqual([
      "vouch run build",
      "vouch run application -- COMMAND",
      "vouch run --against-start",
    ]);
    await one.run("T-1");
    await dev.add("Another", BUILD);
    await one.start("T-2");
    const checks = [{ name: "application", problem: "It is broken.", fix: "Mend it." }, measuredCheck()];
    expect((await one.status("T-1", looking({}, { checks }))).requirements).toMatchObject([
      { state: "passed" },
      { state: "unavailable" },
      { state: "missing", next: "vouch run --against-start --task T-1" },
    ]);
    const watch = { ...PLACE, paths: ["opt/app"], expected: "absent", targets: [] };
    await one.call("watch_paths", { task: "T-1", check: "application" }, watch);
    expect(nextOf(await one.status("T-1", looking()))[1]).toBe("vouch verify application --task T-1 --absent opt/app");
  });

  test("a check that rests on paths and on a run needs both", async () => {
    const { one } = await makeTeam();
    const declared = [{ name: "helpers", declaration: DECLARED }];
    const asked = { operation: "uninstall", checks: ["application", "helpers", "smoke"] };
    const { contract } = await one.call("set_contract", asked, { ...PLACE, folder: "/shop", declared });
    const task = contract.id;
    const look = async (state) => {
      const checks = [measuredCheck({ name: "application", declaration: null })];
      const { requirements } = await one.status(task, looking({}, { checks, paths: [{ path: "opt/app", state }] }));
      return Object.fromEntries(requirements.map(({ name, ...rest }) => [name, rest]));
    };
    expect(await look("present")).toMatchObject({
      application: { state: "missing", next: "vouch verify application --absent PATH" },
      helpers: { next: "vouch run helpers" },
      smoke: { next: "vouch run smoke -- COMMAND" },
    });
    await one.run(task, FAILED, "application");
    expect((await look("absent")).application.next).toBe("vouch run application -- COMMAND");
    const watch = (check) =>
      one.call("watch_paths", { task, check }, { ...PLACE, paths: ["opt/app"], expected: "absent", targets: [] });
    await watch("application");
    expect(await look("absent")).toMatchObject({ application: { state: "failed" }, smoke: { state: "missing" } });
    await one.run(task, {}, "application");
    await watch("smoke");
    expect(await look("absent")).toMatchObject({ application: { state: "passed" }, smoke: { state: "passed" } });
    expect(await look("present")).toMatchObject({ application: { state: "failed" }, smoke: { state: "failed" } });
  });

  test("a task's work counts only with the check `work`, and is never taken from a report", async () => {
    const { dev, one } = await makeTeam();
    await dev.add("Counts", { checks: ["build", "work"], reviews: ["spec:docs"] });
    await dev.add("Does not count");
    await one.start("T-1");
    await dev.edit("T-2", { drop_checks: ["build"] });
    await one.start("T-2", []);
    const unshown = ["build: missing", "work: missing", "review spec:docs: unavailable"];
    expect(statesOf(await one.status("T-1", looking()))).toEqual(unshown);
    await dev.note("The limit is 10", { kind: "fact" });
    for (const task of ["T-1", "T-2"]) {
      await workOf(one, task).patch({ limit: 20 });
      await workOf(one, task).cite("limit", "note:1", "The limit is 10");
      await workOf(one, task).expect("limit", "lte", 10, "c2");
    }
    const reported = await dev.status("T-1");
    expect([reported.judged.from, statesOf(reported)]).toEqual(["report", unshown.with(1, "work: failed")]);
    const beside = { requirements: [], work: expect.anything(), verdict: "unverified" };
    expect(await one.status("T-2", looking())).toMatchObject(beside);
  });

  test("after a handoff a declared check can be rechecked, and any other needs the task reopened", async () => {
    const { dev, one } = await makeTeam();
    const declared = ["build", "pack"].map((name) => ({ name, declaration: DECLARED }));
    await dev.add("Fix it", { checks: ["build", "pack", "smoke"], criteria: ["It reads well"] });
    await one.start("T-1", declared);
    await one.done("T-1");
    const others = ["vouch recheck T-1", 'vouch reject T-1 --reason "…"', "vouch approve T-1"];
    expect(nextOf(await dev.status("T-1"))).toEqual(["vouch recheck T-1", ...others]);
    const recheck = async (check, clean) => {
      const reruns = [{ check, run: "run:1", command: "make", declaration: DECLARED, result: resultOf(FAILED) }];
      await dev.call("record_recheck", {}, { clean, findings: [{ task: "T-1", handoff: 1, absent: null, reruns }] });
      return dev.status("T-1");
    };
    expect(statesOf(await recheck("pack", false)).slice(0, 2)).toEqual(["build: missing", "pack: failed"]);
    expect(nextOf(await recheck("build", true))).toEqual(["vouch recheck T-1 --clean", ...others]);
  });

  test("an approval holds for what was put up, until a rejection", async () => {
    const { dev, one, person } = await makeTeam();
    await dev.add("Fix it", { ...BUILD, criteria: ["It reads well"] });
    await dev.add("Another", { checks: [], criteria: ["It reads well"] });
    await one.start("T-1");
    await one.run("T-1", doubted("a was altered"));
    expect((await one.status("T-1", looking())).requirements[1]).toMatchObject({
      name: "criterion 1",
      state: "needs-review",
      changed: [],
      notices: [],
    });
    await dev.approve("T-1", {}, looking());
    expect((await dev.status("T-2")).verdict).toBe("needs-review");
    await one.run("T-1", doubted("a was altered", "b was altered"));
    expect((await one.status("T-1", looking())).requirements).toMatchObject([
      { state: "needs-review", reason: "b was altered", concerns: [{ approved_by: "dev" }, { approved_by: null }] },
      { state: "passed", reason: "It reads well (approved by dev)", next: null },
    ]);
    await one.run("T-1", doubted("a was altered", "c was altered", "b was altered"));
    await one.done("T-1");
    expect((await person("ann").approve("T-1")).verdict).toBe("verified");
    await dev.reject("T-1");
    await one.start("T-1");
    await one.run("T-1", FAILED);
    expect(statesOf(await one.status("T-1", looking()))).toEqual(["build: failed", "criterion 1: needs-review"]);
    await one.done("T-1");
    await dev.approve("T-1");
    expect(statesOf(await dev.status("T-1"))).toEqual(["build: failed", "criterion 1: passed"]);
    expect((await dev.show("T-1")).handoff.review).toMatchObject({ decision: "approved", by: "dev" });
    await dev.reject("T-1");
    expect(statesOf(await dev.status("T-1")).at(-1)).toBe("criterion 1: needs-review");
  });

  test("the review key changes with what waits and with each handoff, and with nothing else", async () => {
    const { dev, one, pass } = await makeTeam();
    await dev.add("Fix it", { ...BUILD, criteria: ["It reads well"] });
    await one.start("T-1");
    const keyAfter = async (...concerns) => {
      pass(1);
      await one.run("T-1", doubted(...concerns));
      return (await one.status("T-1", looking())).review_key;
    };
    const read = await keyAfter("a", "b");
    expect(read).toMatch(/^[0-9a-f]{12}$/);
    expect(await keyAfter("b", "a")).toBe(read);
    await dev.edit("T-1", { checks: ["smoke"] });
    expect(await keyAfter("a", "b")).toBe(read);
    await dev.edit("T-1", { drop_checks: ["smoke"] });
    const newer = await keyAfter("a", "c");
    await refused(dev.approve("T-1", { if_key: read }, looking()), "conflict");
    await dev.approve("T-1", { if_key: newer }, looking());
    await dev.edit("T-1", { criteria: ["It is short"] });
    expect(await keyAfter("a", "c")).toBe(await keyAfter());

    const keyOfHandoff = async () => {
      await one.done("T-1");
      const { review_key } = await dev.status("T-1");
      await dev.reject("T-1");
      await one.start("T-1");
      pass(1);
      return review_key;
    };
    await keyOfHandoff();
    expect(await keyOfHandoff()).not.toBe(await keyOfHandoff());
  });

  test("a person's approval of what they held or ticked off is labelled as their own work", async () => {
    const { dev, person, agent } = await makeTeam();
    for (const title of ["Ticked off", "Held", "A namesake's"])
      await dev.add(title, { checks: [], criteria: ["It reads well"] });
    const ann = person("ann");
    const approvedBy = async (task) => {
      await ann.approve(task);
      return (await dev.status(task)).requirements[0].concerns[0].approved_by;
    };
    await ann.done("T-1");
    await ann.start("T-2");
    await agent("ann").start("T-3");
    expect([await approvedBy("T-1"), await approvedBy("T-2"), await approvedBy("T-3")]).toEqual([
      "ann, own work",
      "ann, own work",
      "ann",
    ]);
  });

  test("an agent approves only by grant, and neither what it has held nor what is supervised", async () => {
    const { dev, one, two, agent } = await makeTeam();
    await dev.set("grants.approve", "agent-1,agent-2,partner");
    await define(dev, { autonomy: "supervised", tools: [] });
    await dev.add("Plain", { checks: [], criteria: ["It reads well"] });
    await one.start("T-1");
    await one.edit("T-1", { co_claimants: ["partner"] });
    await one.done("T-1");
    await refused(one.approve("T-1"), "not_allowed");
    await refused(agent("partner").approve("T-1"), "not_allowed");
    await refused(agent("stranger").approve("T-1"), "not_allowed");
    expect((await two.approve("T-1")).verdict).toBe("verified");

    await dev.add("Supervised", { definition: "upgrade" });
    await one.start("T-2");
    expect(await one.done("T-2")).toMatchObject({ status: "review", verdict: "unverified", now_ready: [] });
    await refused(two.approve("T-2"), "not_allowed");
    expect((await dev.approve("T-2")).status).toBe("done");
  });

  test("a requirement is dropped by a person, or by a creator that never held the task and has no definition", async () => {
    const { dev, one, two } = await makeTeam();
    await define(dev, { tools: [] });
    const criteria = ["a", "b", "c"];
    await one.add("Plain", { criteria });
    await one.add("Defined", { criteria, definition: "upgrade" });
    const drop = (who, task, text) => who.edit(task, { drop_criteria: [text] });
    await refused(drop(two, "T-1", "a"), "not_allowed");
    await refused(drop(one, "T-2", "a"), "not_allowed");
    expect((await drop(one, "T-1", "a")).criteria).toEqual(["b", "c"]);
    await one.start("T-1");
    await refused(drop(one, "T-1", "b"), "not_allowed");
    expect((await drop(dev, "T-1", "b")).criteria).toEqual(["c"]);
  });

  test("a person finishes a free task that waits for nothing, and another's only by waiving proof", async () => {
    const { dev, one, two } = await makeTeam();
    await dev.add("First");
    await dev.add("Second", { after: ["T-1"] });
    await dev.add("Third", { after: ["T-1"] });
    await refused(one.done("T-1"), "not_holder");
    await refused(dev.done("T-2"), "dependency_unfinished");
    await two.move("T-2", "doing", "It cannot wait");
    await refused(dev.done("T-2"), "held_by_another");
    expect((await dev.done("T-2", { waive: "It is urgent" })).status).toBe("done");
    expect(await dev.done("T-1")).toMatchObject({ status: "done", now_ready: ["T-3"] });
  });

  test("finishing names the subtasks that are still open", async () => {
    const { dev } = await makeTeam();
    await dev.add("Whole");
    await dev.add("Done part", { parent: "T-1" });
    await dev.add("Open part", { parent: "T-1" });
    expect(codesOf(await dev.done("T-2"))).not.toContain("OPEN_SUBTASKS");
    expect((await dev.done("T-1")).notices).toContainEqual({
      code: "OPEN_SUBTASKS",
      message: "Subtasks still open: T-3.",
    });
  });

  test.each([
    ["the ledger's gate", (dev) => dev.set("gates.require_proof", "true"), {}],
    ["a `checked` definition", (dev) => define(dev, { autonomy: "checked", tools: [] }), { definition: "upgrade" }],
  ])("under %s, a task is done only once it is verified or waived", async (_, requireProof, terms) => {
    const { dev, one } = await makeTeam();
    await requireProof(dev);
    for (const title of ["Plain", "Doubted", "Waived"]) await dev.add(title, { ...BUILD, ...terms });
    await one.start("T-1");
    await refused(one.done("T-1"), "proof_required");
    await one.run("T-1", FAILED);
    await refused(one.done("T-1"), "proof_required");
    await one.run("T-1");
    expect(await one.done("T-1")).toMatchObject({ status: "done", verdict: "verified" });
    await one.start("T-2");
    await one.run("T-2", doubted("a was altered"));
    expect(await one.done("T-2")).toMatchObject({ status: "review", verdict: "needs-review" });
    expect(await dev.approve("T-2")).toMatchObject({ status: "done", verdict: "verified" });
    expect(await dev.done("T-3", { waive: "No time" })).toMatchObject({ status: "done", verdict: "unverified" });
    const { items } = await dev.call("list_events", { after: 0 });
    expect(items.filter(({ type }) => type === "finished")).toMatchObject([{ task: "T-2" }]);
  });

  test("a task in triage says why, and the owner is asked to admit it", async () => {
    const { dev, one } = await makeTeam();
    const note = await define(dev, { tools: [] });
    const why = async (task) => (await dev.show(task)).not_admitted_because;
    await one.add("Free");
    await one.add("Kept back", { triage: true, definition: "upgrade" });
    await dev.set("gates.require_definition", "true");
    await one.add("Undefined");
    expect([await why("T-1"), await why("T-2"), await why("T-3")]).toEqual([
      null,
      "it waits to be admitted",
      "it names no definition, and this ledger requires one",
    ]);
    expect(await dev.waiting()).toEqual(expect.arrayContaining(["TRIAGE T-2", "TRIAGE T-3"]));
    await dev.call("retire_source", { id: note, reason: "Outdated" });
    expect(await why("T-2")).toMatch(/is not in force/);
  });
});
