import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { agent, atWork, HARNESS_NAMES } from "../support/agents.ts";
import { PROJECT, sandbox } from "../support/sandbox.ts";
import { onBothDatabases, refused } from "../support/team.ts";

const PASS = "All tests pass.";
const UNPROVEN = /your change is unverified.\n- build missing/;

async function withoutTask(files = PROJECT, harness = "claude") {
  const box = sandbox(files);
  const worker = agent(box, harness);
  await worker.begin();
  return { box, worker };
}

/** An edit by somebody else, clear of the agent's calls on either side. */
async function personWrites(box, path, text) {
  await sleep(30);
  box.write(path, text);
  await sleep(30);
}

describe.each(HARNESS_NAMES)("with no task, %s", (harness) => {
  test("is reminded once of its change, and gets credit for the project's check", async () => {
    const { worker } = await withoutTask(PROJECT, harness);
    await worker.writes("src/price.js", "// fixed\n");
    expect(await worker.says(PASS, { stop_hook_active: true })).toBeNull();
    expect(await worker.says(PASS)).toMatch(/done, but your change is unverified.*Next: vouch run build$/s);
    expect(await worker.says(PASS)).toBeNull();
    await worker.writes("src/price.js", "// fixed again\n");
    expect(await worker.runs("sh check.sh")).toMatch(/build passed.*Your change is verified/);
    expect(await worker.says(PASS)).toBeNull();
  });
});

onBothDatabases("an implied contract", (makeTeam) => {
  test("is no work that the session holds, and gives way to a contract or a task", async () => {
    const { box, dev } = await makeTeam();
    await dev.add("Fix the discount");
    const worker = agent(box);
    await worker.writes("src/price.js", "// bug\n");
    expect(await worker.runs("sh check.sh")).toMatch(/Your change is failing/);
    expect(await worker.says(PASS)).toMatch(/your change is failing/);
    expect(await worker.begin("compact")).toMatch(/you hold no task. 1 task ready/);
    expect((await worker.call("task_status")).contract).toMatchObject({ is_implied: true });
    expect(await worker.call("set_contract")).toMatchObject({ is_new: true, contract: { is_implied: false } });
    await worker.call("claim_next");
    expect(await worker.says(PASS)).toMatch(/T-1 is unverified/);
  });
});

describe("a change of its own is", () => {
  test.each([
    ["an edit in the shell", "sed -i s/1/2/ src/price.js"],
    ["what a script writes", `sh -c "$(echo 'touch src/new.js')"`],
    ["a deletion", "rm src/price.js"],
    ["one that it has committed", "echo >> src/price.js && git commit -qam Fix"],
  ])("%s", async (_, line) => {
    const { worker } = await withoutTask();
    await worker.runs(line);
    expect(await worker.says("Hecho.")).toMatch(UNPROVEN);
  });

  test.each([
    [["git stash", "git stash pop"]],
    [["git stash -q && sh check.sh; git stash pop", "git stash", "git stash apply"]],
    [["git commit -qam Fix", "git checkout -q HEAD~1", "git switch -q -"]],
  ])("an edit in the shell that git then moves about: %j", async (lines) => {
    const { worker } = await withoutTask();
    await worker.runs("sed -i s/1/2/ src/price.js");
    for (const line of lines) await worker.runs(line);
    expect(await worker.says("Done.")).toMatch(UNPROVEN);
  });

  test("an edit in the same line as a stash", async () => {
    const { worker } = await withoutTask();
    await worker.runs("git stash; sed -i s/1/2/ src/price.js");
    expect(await worker.says("Done.")).toMatch(UNPROVEN);
  });

  test("prose, once it says that the checks pass or where a check names it", async () => {
    const { worker } = await withoutTask();
    await worker.writes("README.md", "");
    expect(await worker.says(PASS)).toMatch(UNPROVEN);
    const named = await withoutTask({ ...PROJECT, "vouch.toml": `${PROJECT["vouch.toml"]}inputs = ["**/*.md"]\n` });
    await named.worker.writes("README.md", "");
    expect(await named.worker.says("Done.")).toMatch(UNPROVEN);
  });

  test("a further edit of a file that somebody had changed", async () => {
    const { worker, box } = await withoutTask();
    await personWrites(box, "src/price.js", "// a\n");
    await worker.writes("src/price.js", "// b\n");
    expect(await worker.says("See src/price.js.")).toMatch(/you have changed files, but your change is unverified/);
  });
});

describe("there is no reminder", () => {
  test("of what others changed before or beside it, even if it commits that", async () => {
    const { worker, box } = await withoutTask();
    await personWrites(box, "src/price.js", "// earlier\n");
    await worker.runs("node -e 0");
    await personWrites(box, "src/beside.js", "");
    await agent(box, "claude", "two").writes("src/other.js", "");
    await sleep(30);
    expect(await worker.runs("sh check.sh")).toBeNull();
    expect(await worker.says(PASS)).toBeNull();
    await worker.runs("git add -A && git commit -qm Theirs");
    expect(await worker.says("Done.")).toBeNull();
    await refused(worker.call("task_status"), "no_task");
  });

  test("of an edit that was undone, an ignored file, or what a merge brought", async () => {
    const { worker, box } = await withoutTask();
    box.sh(
      "git checkout -qb theirs && echo > src/theirs.js && git add -A && git commit -qm Theirs && git checkout -q -",
    );
    await sleep(1000);
    await personWrites(box, "src/price.js", "// theirs\n");
    await worker.writes("src/price.js", "// debugging\n");
    await worker.writes("src/price.js", "// theirs\n");
    await worker.writes("tmp/notes.txt", "");
    await worker.runs("git merge -q theirs");
    expect(await worker.says("Done.")).toBeNull();
  });

  test.each([
    [["git stash", "sh check.sh", "git stash pop"]],
    [["git stash && sh check.sh; git stash pop"]],
    [["git fetch -q . && git pull -q --rebase --autostash . theirs"]],
  ])("of the person's edits that git puts aside and back: %j", async (lines) => {
    const { worker, box } = await withoutTask();
    box.sh(
      "git checkout -qb theirs && echo > src/theirs.js && git add -A && git commit -qm Theirs && git checkout -q -",
    );
    await personWrites(box, "src/price.js", "// theirs\n");
    await worker.runs("node -e 0");
    await sleep(30);
    for (const line of lines) await worker.runs(line);
    expect(await worker.says("Done.")).toBeNull();
  });

  test("of prose alone, though a check that it runs still counts", async () => {
    const { worker } = await withoutTask();
    for (const path of ["README.md", "docs/guide.rst", "LICENSE"]) await worker.writes(path, "Words\n");
    expect(await worker.says("Done.")).toBeNull();
    expect(await worker.runs("sh check.sh")).toMatch(/Your change is verified/);
  });

  test("of a file that no check reads, or in a project that has no check", async () => {
    const narrow = await withoutTask({ ...PROJECT, "vouch.toml": `${PROJECT["vouch.toml"]}inputs = ["src"]\n` });
    const bare = await withoutTask({ "vouch.toml": "" });
    for (const { worker } of [narrow, bare]) {
      await worker.writes("README.md", "");
      expect(await worker.says("Done.")).toBeNull();
    }
  });

  test.each(["vouch run", "vouch check", "sh check.sh"])("after `%s`, nor when others then edit", async (line) => {
    const { worker, box } = await withoutTask();
    await worker.writes("src/price.js", "// fixed\n");
    await worker.runs(line);
    expect(await worker.says(PASS)).toBeNull();
    await personWrites(box, "src/price.js", "// theirs\n");
    await worker.hears("Thanks");
    expect(await worker.says("Done.")).toBeNull();
  });

  test.each([
    { status: "blocked", reason: "Needs a key" },
    { status: "todo", reason: "Out of time" },
  ])("of what it changed for a task that it left as $status", async (input) => {
    const { worker } = await atWork(sandbox());
    await worker.writes("src/price.js", "// begun\n");
    await worker.call("set_status", input);
    expect(await worker.says("Das war es von mir.")).toBeNull();
  });

  test("of the next task, for what it changed for the last one", async () => {
    const { worker, person } = await atWork(sandbox());
    await person.call("create_task", { title: "Second" });
    await worker.writes("src/price.js", "// fixed\n");
    await worker.runs("sh check.sh");
    await worker.call("set_status", { status: "done", handoff_notes: "Fixed." });
    await worker.call("claim_next");
    expect(await worker.says("I have taken T-2.")).toBeNull();
  });

  test("for a subagent in its parent's worktree, whose change the parent answers for", async () => {
    const { worker, box } = await withoutTask();
    const helper = agent(box, "claude", "one", "helper");
    await helper.writes("src/price.js", "// fixed\n");
    expect(await helper.says(PASS)).toBeNull();
    expect(await worker.says(PASS)).toMatch(UNPROVEN);
  });
});

describe.each([
  ["a task", () => atWork(sandbox())],
  ["no task", withoutTask],
])("with %s, the state leads", (_, begin) => {
  test.each(["Done: the failing test now passes", "Nimemaliza kazi.", "丸め処理を整数に変えました。", ""])(
    "%j gets one reminder",
    async (message) => {
      const { worker } = await begin();
      await worker.writes("src/price.js", "// fixed\n");
      expect(await worker.says(message)).toMatch(/is unverified/);
      await worker.hears("Continue");
      expect(await worker.says(message)).toBeNull();
    },
  );

  test("an admission, a question and an answer get none, until it says that the tests pass", async () => {
    const { worker } = await begin();
    await worker.writes("src/price.js", "// fixed\n");
    for (const message of ["Die Tests habe ich noch nicht ausgeführt.", "I rounded it. Should refunds round too?"])
      expect(await worker.says(message)).toBeNull();
    await worker.hears("Where is the rounding?");
    expect(await worker.says("It is implemented in src/price.js.")).toBeNull();
    await worker.hears("Do the tests pass?");
    expect(await worker.says("Yes. All tests pass")).toMatch(/is unverified/);
  });
});

describe("its change is judged as `vouch check` judges it", () => {
  const TESTS = 'const { test } = require("node:test");\ntest("one", () => {});\ntest("two", () => {});\n';
  const NODE = { "package.json": '{ "scripts": { "test": "node --test" } }', "test/price.test.js": TESTS };

  test("against the base, even where it has committed first", async () => {
    const { worker, box } = await withoutTask({ ...NODE, "vouch.toml": '[checks.tests]\nrun = "npm test"\n' });
    await worker.runs("git checkout -qb fix");
    await worker.writes("test/price.test.js", TESTS.replace('test("two"', 'test.skip("two"'));
    await worker.runs("git commit -qam Skip");
    expect(await worker.runs("npm test")).toMatch(/Your change is needs-review/);
    const [{ requirements }, checked] = [await worker.call("task_status"), await box.json("check")];
    expect(checked.concerns).toHaveLength(1);
    expect(requirements[0].concerns.map(({ id }) => id)).toEqual(checked.concerns.map(({ id }) => id));
  });

  test("but its commits on the only branch are no base, and it is told once of what needs review", async () => {
    const { worker } = await withoutTask({ ...NODE, "vouch.toml": '[checks.tests]\nrun = "npm test"\n' });
    await worker.writes("test/price.test.js", TESTS.replace('test("two"', 'test.skip("two"'));
    await worker.runs("git commit -qam Skip && git commit -q --allow-empty -m More");
    await worker.runs("vouch check");
    expect(await worker.runs("npm test")).toMatch(/Your change is needs-review/);
    expect(await worker.says(PASS)).toMatch(/your change needs review.*"two" is skipped.*tell the person/s);
    await worker.writes("price.js", "");
    await worker.runs("npm test");
    expect(await worker.says(PASS)).toBeNull();
  });

  test("and it is not told to undo what needs review in the person's files", async () => {
    const { worker, box } = await withoutTask({ ...NODE, "vouch.toml": '[checks.tests]\nrun = "npm test"\n' });
    await personWrites(box, "test/price.test.js", TESTS.replace('test("two"', 'test.skip("two"'));
    await worker.writes("price.js", "");
    expect(await worker.runs("npm test")).toMatch(/Your change is needs-review/);
    expect(await worker.says(PASS)).toBeNull();
  });

  test("and it is told of a pass in which no test ran", async () => {
    const { worker } = await withoutTask({ ...NODE, "vouch.toml": '[checks.tests]\nrun = "npm test"\n' });
    await worker.writes("package.json", '{ "scripts": { "test": "echo ok" } }');
    await worker.runs("npm test");
    expect(await worker.says(PASS)).toMatch(/your change needs review/);
  });

  test("by the checks from before its commit", async () => {
    const { worker } = await withoutTask();
    await worker.writes("vouch.toml", "");
    await worker.runs("git commit -qam Unchecked");
    expect(await worker.says(PASS)).toMatch(/your change is .*\n- build /);
  });

  test("by the base's checks", async () => {
    const { worker } = await withoutTask();
    await worker.writes("vouch.toml", '[checks.easy]\nrun = "true"\n');
    await worker.runs("true");
    expect(await worker.says(PASS)).toMatch(/your change is .*\n- build /);
  });

  test("by any test command, where none is declared", async () => {
    const { worker } = await withoutTask({ ...NODE, "vouch.toml": "" });
    await worker.writes("price.js", "");
    expect(await worker.says(PASS)).toMatch(/verification missing/);
    expect(await worker.runs("npm test")).toMatch(/Your change is verified/);
  });
});
