// Tasks are done side by side in worktrees, which have no dependencies of their own and may lie inside the checkout.

import { expect, test } from "vitest";
import { atWork } from "../support/agents.ts";
import { PRICE_TEST, PRICED } from "../support/branches.ts";
import { shopToLand } from "../support/landing.ts";
import { sandbox } from "../support/sandbox.ts";

const WORKSPACE = {
  ...PRICED,
  ".gitignore": "node_modules/\n",
  "test/price.test.js": PRICE_TEST.replace("../src/price.js", "@shop/price/price.js"),
};

async function startedIn(box, path) {
  await box.vouch("add", "Raise the price");
  box.sh(`git worktree add -q -b raise ${path}`);
  await box.at(path).vouch("start", "T-1");
  return box.at(path);
}

const install = (place) =>
  place.sh(
    "mkdir -p node_modules/@shop && ln -s ../../src node_modules/@shop/price && echo 1 > node_modules/.package-lock.json",
  );

test("a run that fails for lack of dependencies says so, and the pass after installing them is not called flaky", async () => {
  const box = sandbox(WORKSPACE);
  install(box);
  const worktree = await startedIn(box, "../beside");
  expect((await worktree.run("run")).stdout).toContain("This worktree has no node_modules. Install");
  install(worktree);
  expect(await worktree.json("run")).toMatchObject({ verdict: "verified", notices: [] });
});

test("a program that only the main checkout has installed is refused with that reason", async () => {
  const box = sandbox({ ".gitignore": ".venv/\n", "vouch.toml": '[checks.tests]\nrun = ".venv/bin/pytest"\n' });
  box.write(".venv/bin/pytest", "");
  const worktree = await startedIn(box, "../beside");
  expect((await worktree.run("run")).stderr).toContain("hint: This worktree has no .venv. Install");
  expect((await box.run("run")).stderr).toContain("hint: Check the path");
});

test.each([
  ["through a link", "../beside", (box) => `ln -s ${box.path("node_modules")} node_modules`],
  ["from the checkout around it", ".claude/worktrees/inside", () => "true"],
])("a pass on another worktree's source, %s, verifies nothing", async (_, path, borrow) => {
  const box = sandbox(WORKSPACE);
  install(box);
  const worktree = await startedIn(box, path);
  worktree.sh(borrow(box));
  worktree.write("src/price.js", "export const price = 2;\n");
  const { verdict, requirements } = await worktree.json("run");
  expect([verdict, requirements[0].concerns[0].message]).toEqual([
    "needs-review",
    expect.stringMatching(/another worktree's source.*node_modules\/@shop\/price/),
  ]);
  worktree.sh("rm -f node_modules");
  install(worktree);
  expect((await worktree.json("run")).verdict).toBe("failing");
});

test("an agent's own run is no proof where an editable install leads to another worktree", async () => {
  const box = sandbox({ ...PRICED, ".gitignore": ".venv/\n", "src/shop.py": "" });
  box.sh("git worktree add -q ../beside");
  const { worker } = await atWork(box);
  const record = ".venv/lib/python3.12/site-packages/shop.pth";
  box.write(record, `${box.at("../beside").path("src")}\n`);
  expect(await worker.runs("node --test")).toMatch(/another worktree's source.*Next: vouch run/s);
  box.write(record, `${box.path("src")}\n`);
  expect(await worker.runs("node --test")).toContain("T-1 is verified");
});

test("a link to another checkout's dependencies does not land, and a committed one stops no landing", async () => {
  const { box, finish, land, commit } = await shopToLand({ ".gitignore": "node_modules/\nvenv/\n" });
  for (const path of ["node_modules/a/index.js", "venv/bin/python"]) box.write(path, "");
  box.sh(`git worktree add -q -b one ../one && ln -s ${box.path("node_modules")} ${box.path("venv")} ../one`);
  await finish({ "src/a": "a\n", "bin/vendor": "a script\n" }, { place: box.at("../one"), commits: false });
  expect(await land()).toMatchObject({ landed: ["T-1"] });
  expect(box.sh("git diff --name-only main^ main")).toBe("bin/vendor\nsrc/a\n");

  box.at("../one").sh("git checkout -qf -B two main && ln -sfn ../nowhere venv && rm node_modules");
  commit(box.at("../one"));
  expect((await box.json("check", "two")).verdict).toBe("verified");
});

test("the checkout's runners and linters do not find the files of a worktree inside it", async () => {
  const lint = `node -e 'process.exit(fs.readdirSync(".", { recursive: true }).some((path) => /unfinished/.test(path)) ? 1 : 0)'`;
  const box = sandbox({
    ...PRICED,
    ".gitignore": "worktrees/\n",
    "vouch.toml": `${PRICED["vouch.toml"]}[checks.lint]\nrun = ${JSON.stringify(lint)}\n`,
  });
  for (const path of [".vouch/worktrees/T-1", "worktrees/other"]) {
    box.sh(`git worktree add -q --detach ${path}`);
    box.write(`${path}/test/unfinished.test.js`, "throw new Error();\n");
  }
  expect((await box.json("run")).runs).toMatchObject([
    { outcome: "passed", tests: { passed: 2 } },
    { outcome: "passed" },
  ]);
  expect((await box.at("worktrees/other").json("run")).runs).toMatchObject([
    { outcome: "failed" },
    { outcome: "failed" },
  ]);
});

test("whoever takes a task over keeps its pass, wherever the content is the same", async () => {
  const box = sandbox(PRICED);
  const first = await startedIn(box, "../first");
  first.sh("echo '// Halfway.' >> src/price.js && git commit -qam Halfway");
  await first.vouch("run");
  box.sh("git worktree add -q --detach ../second raise");
  const [second, third] = [box.at("../second").with({ VOUCH_ACTOR: "second" }), box.with({ VOUCH_ACTOR: "third" })];
  await second.vouch("start", "T-1", "--reason", "Stuck");
  expect((await second.json("status")).verdict).toBe("verified");
  await third.vouch("start", "T-1", "--reason", "Stuck");
  expect((await third.json("status")).requirements[0]).toMatchObject({ state: "stale", changed: ["src/price.js"] });
});
