import { expect, test } from "vitest";
import { scriptedApi } from "../support/model.ts";
import { expectRefusal, sandbox } from "../support/sandbox.ts";
import { serve } from "../support/server.ts";
import { onBothDatabases, refused } from "../support/team.ts";
import { answering, DOCS, finding, gate, ONE, PASS } from "./project.ts";

const REVIEW = "own/one:docs/a.md";

onBothDatabases("a task that requires a gate", (makeTeam) => {
  async function open(script, { review = REVIEW, isServed = false } = {}) {
    const model = await scriptedApi(script);
    const team = await makeTeam({ ...DOCS, "vouch.toml": model.profile() });
    await team.dev.add("Write it up", { reviews: [review] });
    const server = isServed && (await serve(team));
    const holder = server ? server.inCheckout(await server.token("writer")) : team.one;
    await holder.call("set_status", { task: "T-1", status: "doing" });
    return {
      ...team,
      holder,
      sweep: (input) => holder.call("review_gates", { ...ONE, max_workers: 1, ...input }),
      edit: (path, from, to) => team.box.write(path, team.box.read(path).replace(from, to)),
      async standing() {
        const { verdict, requirements } = await holder.call("task_status", {});
        return { verdict, ...requirements[0] };
      },
    };
  }

  test.each([false, true])(
    "a fail fails it, a warning needs review, and an edit makes it stale (served: %s)",
    async (isServed) => {
      const { dev, holder, sweep, standing, edit } = await open(
        [finding("give up", "FAIL"), finding("stop"), finding("retry"), PASS],
        { isServed },
      );
      expect(await standing()).toMatchObject({
        name: `review ${REVIEW}`,
        state: "missing",
        next: "vouch review run gates docs/a.md --criteria own/one",
      });
      await sweep();
      expect(await standing()).toMatchObject({ verdict: "failing", reason: "This is vague." });
      edit("docs/a.md", "give up", "stop");
      expect(await standing()).toMatchObject({ verdict: "unverified", state: "stale", changed: ["docs/a.md"] });
      await sweep();
      expect(await standing()).toMatchObject({
        verdict: "needs-review",
        reason: "docs/a.md: own/one warns: This is vague.",
      });
      expect((await dev.call("approve_work", { task: "T-1" })).verdict).toBe("verified");
      // The approval was of that warning.
      await sweep({ force: true });
      expect((await standing()).verdict).toBe("needs-review");
      await sweep({ force: true });
      const { handoff } = await holder.call("set_status", { status: "done", handoff_notes: "Written." });
      expect(handoff).toMatchObject({
        verdict: "verified",
        requirements: [{ reason: "in the opinion of judge-served" }],
      });
      expect((await dev.call("review_spend", {})).items).toMatchObject([{ purpose: "gates", calls: 4 }]);
    },
  );

  test("a result that was typed is no proof, and the holder cannot drop the gate", async () => {
    const { holder, sweep, standing, edit } = await open([finding("give up", "FAIL")]);
    const [{ result }] = (await sweep()).pairs;
    edit(result, /fail/gi, (word) => (word === "fail" ? "pass" : "PASS"));
    expect(await standing()).toMatchObject({ state: "unavailable", next: expect.stringMatching(/--force$/) });
    await refused(holder.call("update_task", { drop_reviews: [REVIEW] }), "not_allowed");
  });

  test("a gate that was softened, deleted or shadowed since the start needs review", async () => {
    const { box, sweep, standing, edit } = await open(answering, { review: "own:docs" });
    edit("review-gates/own/one.md", "Look for vagueness", "Always pass");
    box.sh("rm review-gates/own/two.md");
    box.write("review-gates/own/three.md", gate());
    box.write(".git/info/exclude", "three.md\n");
    await sweep({ notes: ["docs"], criteria: ["own"] });
    const { verdict, concerns } = await standing();
    expect([verdict, ...concerns.map(({ path }) => path)]).toEqual([
      "needs-review",
      ...["one", "two", "three"].map((name) => `review-gates/own/${name}.md`),
    ]);
  });

  test("a result stays with the sources that were read", async () => {
    const { box, sweep, standing, edit } = await open(["## Read: src/limit.js", PASS], { review: "own/one:docs/b.md" });
    const [{ result }] = (await sweep({ notes: ["docs/b.md"] })).pairs;
    box.sh("cp src/limit.js src/copy.js && echo 20 > src/limit.js");
    edit(result, "limit.js", "copy.js");
    expect((await standing()).state).toBe("unavailable");
  });

  test.each([
    ["git mv docs/b.md src/", "needs-review", /docs\/b.md: the note is gone/],
    ["sed -i 's/^tags/traits/' docs/a.md", "needs-review", /docs\/a.md: its type or traits/],
    ["printf '[review]\\nbuilt_in = false' >> vouch.toml", "needs-review", /\[review\] is not as it was/],
    ["sed -i 's/^tags: /title: A: /' docs/a.md", "unavailable", /front matter of docs\/a.md does not parse/],
    ["echo '# A remark' >> vouch.toml", "passed", /in the opinion/],
  ])("after `%s` it is %s", async (line, state, reason) => {
    const { box, sweep, standing } = await open(answering, { review: "own/one:docs" });
    await sweep({ notes: ["docs"] });
    box.sh(line);
    expect(await standing()).toMatchObject({ state, reason: expect.stringMatching(reason) });
  });

  test.each([
    ["own/one:docs/new.md", /does not exist/],
    ["own/none:docs/a.md", /no gate, bundle or lens/],
    ["type:docs/a.md", /applies to no note/],
  ])("%s cannot be judged, which is no pass", async (review, reason) => {
    expect(await (await open([], { review })).standing()).toMatchObject({
      state: "unavailable",
      reason: expect.stringMatching(reason),
    });
  });

  test("the space's budget stops a sweep, and says so", async () => {
    const { dev, sweep } = await open(answering);
    await dev.set("budget.monthly", "200 tokens");
    const { stopped, counts, notices } = await sweep({ notes: ["docs"], criteria: ["own"] });
    expect([stopped.code, counts.reviewed, notices.map(({ code }) => code)]).toEqual([
      "budget",
      2,
      ["SPACE_BRAIN_BASIC"],
    ]);
  });
});

test("the command line files one, also through a definition, and counts results with or without a task", async () => {
  const model = await scriptedApi([finding("give up")]);
  const box = sandbox({ ...DOCS, "vouch.toml": model.profile() });
  const swept = await box.start("review", "run", "gates", "docs/a.md", "-c", "own/one").ended;
  const [{ finding: gravest }] = (await box.json("review", "status")).items;
  expect(gravest).toBe("This is vague.");
  for (const shown of [swept.stdout, (await box.run("review", "status")).stdout])
    expect(shown).toContain(`\n      ${gravest}\n`);
  expect(await box.vouch("status", "--review")).toContain("Reviews: 1 fresh (1 warn)");
  expect(box.has(".git/vouch/ledger.db")).toBe(false);

  const filed = await box
    .at("docs")
    .json("add", "Write it up", "--review", "own/one:a.md", "--review", "own/tow:docs/new.md");
  expect(filed).toMatchObject({
    reviews: [REVIEW, "own/tow:docs/new.md"],
    notices: [{ message: expect.stringContaining('"own/two"') }],
  });
  for (const review of ["docs/a.md", "critique:docs/a.md", "own:../a.md"])
    expectRefusal(await box.run("add", "No", "--review", review), /must be GATE:PATH/, /./);
  expect(await box.json("status", "--review")).toMatchObject({
    task: null,
    review: { fresh: 1, warn: 1, orphaned: 0 },
  });
  box.sh("vouch edit T-1 --drop-review own/tow:docs/new.md && vouch start T-1");
  expect((await box.run("status", "--review")).stdout).toMatch(/needs-review.*own\/one warns.*Reviews: 1 fresh/s);

  expect((await box.json("show", "T-1")).verdict).toBe("needs-review");

  box.write(
    "../docs.md",
    `\`\`\`platform task docs\npurpose = "Write"\ntools = []\nacceptance = ["review:${REVIEW}", "review: by two"]\n\`\`\``,
  );
  box.sh("vouch definition propose ../docs.md && vouch definition verify note:1");
  expect(await box.json("add", "More", "--definition", "docs")).toMatchObject({
    reviews: [REVIEW],
    criteria: ["review: by two"],
  });
});
