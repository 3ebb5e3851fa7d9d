import { expect, test } from "vitest";
import { PRICE_TEST, PRICED, repriced } from "../../support/branches.ts";
import { clashing, LINES, landingIn, SHOP, shopToLand } from "../../support/landing.ts";
import { expectRefusal, sandbox } from "../../support/sandbox.ts";
import { serve } from "../../support/server.ts";
import { onBothDatabases } from "../../support/team.ts";

const edited = (line, text) => ({ "src/lines": LINES.replace(`line ${line}\n`, `${text}\n`) });

test("sound tasks land in one run, each with its trailer, and the clean checkout follows", async () => {
  const { box, finish, land, tip } = await shopToLand();
  await finish({ "src/a": "a\n" });
  await finish(edited(2, "two"));
  await finish(edited(18, "eighteen"), { commits: false });
  await finish({ "src/unproved": "u\n" }, { runs: false });
  const before = tip();

  expect(await land("--dry-run")).toMatchObject({ landed: ["T-1", "T-2", "T-3"], commit: null, runs: 1, status: 0 });
  expect([tip(), (await box.json("show", "T-1")).landings]).toEqual([before, []]);
  const landed = await land();
  expect(landed).toMatchObject({ landed: ["T-1", "T-2", "T-3"], refused: [], commit: tip(), runs: 0, status: 0 });
  expect(landed.notices).toContainEqual({ code: "NOT_VERIFIED", message: "Not taken, since not verified: T-4." });
  expect(box.sh("git status --porcelain")).toBe("");
  expect(box.read("src/lines")).toMatch(/two\n.*eighteen\n/s);
  expect(box.sh("git log --first-parent -3 --format='%(trailers:key=Vouch-Task,valueonly,separator=)'")).toBe(
    "T-3\nT-2\nT-1\n",
  );
  expect(box.sh("git log -1 --format=%B")).toContain(
    `Vouch-Check: tests: 1 passed (sh run.sh)\nVouch-Tree: ${tip("main^{tree}")}`,
  );
  expect(await box.vouch("show", "T-2")).toContain(`on main (${tip("main^").slice(0, 7)})`);
  expect(await box.vouch("land")).toMatch(/^There is nothing to land on main/);
});

test("a clash goes back to its holder, what depends on it waits, and the rest lands", async () => {
  const { box, finish, land, files } = await shopToLand();
  const [first, second] = clashing("refund");
  await finish(first);
  await finish({ "src/a": "a\n" });
  const holder = await finish(second);
  await finish({ "src/b": "b\n" }, { from: "t-3", add: ["--after", "T-3"] });
  await finish({ "src/c": "c\n" });

  expect((await box.run("land", "--dry-run")).stdout).toContain(
    'T-3 would be refused: it passes alone, and fails "refund" together with T-1.',
  );
  expect((await box.json("show", "T-3")).status).toBe("done");
  expect(await land()).toMatchObject({
    landed: ["T-1", "T-2", "T-5"],
    refused: [
      {
        task: "T-3",
        with: ["T-1"],
        holder: "agent-3",
        lines: expect.arrayContaining(["not ok 1 - refund"]),
        reason: 'fails "refund" together with T-1',
      },
    ],
    waiting: [{ task: "T-4", on: ["T-3"] }],
    runs: 0,
    status: 1,
  });
  expect(files()).toEqual(["checks/sound", "src/a", "src/c", "src/lines", "src/refund"]);
  expect(await holder.vouch("catch-up")).toContain('T-3 could not land on main: it fails "refund" together with T-1');
  const back = await box.json("show", "T-3");
  expect(back).toMatchObject({ status: "todo", assignee: "agent-3", landing_refusal: { with: ["T-1"] } });
  expect((await box.json("show", back.landing_refusal.run)).log).toContain("not ok 1 - refund");
  expect(await land()).toMatchObject({ landed: [], waiting: [{ task: "T-4", on: ["T-3"] }], runs: 0 });

  expect(await holder.vouch("start", "T-3")).toMatch(/On main it .* together with T-/);
  holder.sh("git merge -q --no-edit main && echo true > checks/refund && git commit -qam mend");
  await holder.vouch("run");
  expect(await holder.json("done", "-m", "Mended")).toMatchObject({ verdict: "verified", landing_refusal: null });
  expect(await land()).toMatchObject({ landed: ["T-3", "T-4"], status: 0 });
});

test("a conflict goes back with its lines, and names the task that it is with, landed or not", async () => {
  const { box, finish, land } = await shopToLand();
  await finish(edited(15, "elsewhere"));
  await finish(edited(3, "ours"));
  await finish(edited(3, "theirs"));
  await finish(edited(3, "late"), { commits: false });
  const { landed, refused, runs } = await land("T-1", "T-2", "T-3");
  expect([landed, runs]).toEqual([["T-1", "T-2"], 1]);
  expect(refused).toMatchObject([{ task: "T-3", kind: "conflict", with: ["T-2"] }]);
  expect(refused[0].lines).toEqual(["src/lines:3", "<<<<<<< main", "ours", "=======", "theirs", ">>>>>>> T-3"]);
  expect(await box.vouch("show", "T-3")).toMatch(/Sent back\n.*conflicts in src\/lines with T-2.*\n.*src\/lines:3/);
  expect((await land()).refused).toMatchObject([{ task: "T-4", with: ["T-2"] }]);
});

test("a conflict with a task that is refused costs nothing", async () => {
  const { box, finish, land, commit } = await shopToLand();
  const [onMain, fails] = clashing("tax");
  await finish({ ...fails, ...edited(3, "bad") });
  await finish(edited(3, "good"));
  box.write("src/tax", onMain["src/tax"]);
  commit(box);
  expect(await land()).toMatchObject({ landed: ["T-2"], refused: [{ task: "T-1", kind: "failure", with: [] }] });
});

test("a clash with what has landed before names that task", async () => {
  const { finish, land } = await shopToLand();
  const [first, second] = clashing("tax");
  for (const files of [{ "src/a": "a\n" }, first, { "src/b": "b\n" }, second]) await finish(files);
  await land("T-1", "T-2", "T-3");
  expect((await land()).refused).toMatchObject([{ task: "T-4", with: ["T-2"] }]);
});

test("a failure that takes three names both others", { tags: "slow" }, async () => {
  const { finish, land } = await shopToLand({ "checks/few": "! test -e src/a -a -e src/c -a -e src/d\n" });
  for (const name of "abcd") await finish({ [`src/${name}`]: "x\n" });
  expect(await land()).toMatchObject({
    landed: ["T-1", "T-2", "T-3"],
    refused: [{ task: "T-4", with: ["T-1", "T-3"] }],
  });
});

test("a test that fails and then passes on the same content is flaky, and blames nobody", {
  tags: "slow",
}, async () => {
  const { box, finish, land } = await shopToLand({ "checks/moody": '! rm "$HOME/sulks" 2>/dev/null\n' });
  await finish({ "src/a": "a\n" });
  await finish({ "src/b": "b\n" });
  box.write("../sulks", "");
  expect(await land()).toMatchObject({ landed: ["T-1", "T-2"], flaky: ["moody"], refused: [], runs: 2, status: 0 });
});

test("a branch that is red by itself blames nobody, and its fix lands with the rest", { tags: "slow" }, async () => {
  const { box, finish, land, commit, tip } = await shopToLand();
  await finish({ "src/a": "a\n" });
  await finish({ "src/b": "b\n" });
  box.write("src/rot", "bug\n");
  commit(box);
  const before = tip();
  expect(await land()).toMatchObject({ landed: [], refused: [], broken: { reason: 'fails "sound"' }, status: 1 });
  expect([tip(), (await box.json("show", "T-1")).status]).toEqual([before, "done"]);
  await finish({ "src/rot": null });
  expect(await land()).toMatchObject({ landed: ["T-1", "T-2", "T-3"], broken: null, runs: 1 });
});

test("the fix lands even beside a task that breaks the same test", { tags: "slow" }, async () => {
  const { box, finish, land, commit } = await shopToLand({
    "checks/sound": "! grep -rq bug src && ! test -e src/a -a -e src/new\n",
  });
  await finish({ "src/a": "a\n" });
  box.sh("echo bug > src/rot && echo > src/new");
  commit(box);
  await finish({ "src/rot": null });
  expect(await land()).toMatchObject({ landed: ["T-2"], refused: [{ task: "T-1" }] });
});

test("an outage blames nobody, although the branch has passed before, and is not remembered", {
  tags: "slow",
}, async () => {
  const { box, finish, land } = await shopToLand({ "checks/server": 'test ! -e "$HOME/down"\n' });
  await finish({ "src/a": "a\n" });
  await land();
  for (const name of "bcd") await finish({ [`src/${name}`]: "x\n" });
  box.write("../down", "");
  expect(await land()).toMatchObject({ landed: [], refused: [], broken: { reason: 'fails "server"' } });
  box.sh("rm ../down");
  expect(await land()).toMatchObject({ landed: ["T-2", "T-3", "T-4"], refused: [] });
});

test("named work that is not verified is refused, unless a person waives that", async () => {
  const { box, finish, land, commit, files } = await shopToLand();
  const holder = await finish({ "src/a": "a\n" }, { runs: false });
  await finish({ "src/b": "bug\n" });
  expectRefusal(await box.run("land", "T-1"), /T-1 is unverified, so it cannot land/, /--waive/);
  expectRefusal(await holder.run("land", "T-1", "--waive", "Trust me"), /person/);
  expectRefusal(await box.run("land", "--waive", "All"), /work that you name/);
  expectRefusal(await box.run("land", "t-2", "--onto", "mian"), /no branch "mian"/, /main/);
  expect(await land("T-1", "T-2", "--waive", "Urgent")).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2" }] });
  expect(box.sh("git log -1 --format=%B")).toContain("Vouch-Verdict: unverified\nVouch-Waived: Urgent (dev)");

  for (const [name, text] of [
    ["sound", "fine"],
    ["broken", "bug"],
  ]) {
    const place = box.worktree(name);
    place.write(`src/${name}`, `${text}\n`);
    commit(place);
  }
  expectRefusal(await box.run("land", "sound", "broken"), /broken is failing/);
  expect(await land("sound")).toMatchObject({ landed: ["sound"], runs: 0 });
  expect([files(), box.sh("git log -1 --format=%B")]).toEqual([
    expect.arrayContaining(["src/sound"]),
    expect.stringContaining("Vouch-Branch: sound"),
  ]);
});

test("rejected work does not land on the back of a task or a branch that has its commits", async () => {
  const { box, finish, land, commit } = await shopToLand();
  await finish({ "src/a": "a\n" });
  const holder = await finish({ "src/b": "b\n" }, { from: "t-1" });
  holder.sh("git checkout -qb further && echo c > src/c");
  commit(holder);
  await box.vouch("reject", "T-1", "--reason", "Wrong");
  expect(await land()).toMatchObject({ landed: [], waiting: [{ task: "T-2", on: ["T-1"] }] });
  expect((await land("further")).waiting).toContainEqual(expect.objectContaining({ task: "further" }));
});

test("a task that is rejected while the checks run does not land", { tags: "slow" }, async () => {
  const hook =
    'if rm "$HOME/meddle" 2>/dev/null; then cd "$HOME/shop" && vouch reject T-2 --reason Late >/dev/null; fi\n';
  const { box, finish, land } = await shopToLand({ "checks/meddle": hook });
  await finish({ "src/a": "a\n" });
  await finish({ "src/b": "b\n" });
  box.write("../meddle", "");
  expect((await land()).landed).toEqual(["T-1"]);
});

test("the guard judges the merged result, and what was approved stays approved", async () => {
  const box = sandbox({
    ...PRICED,
    "vouch.toml": '[checks.tests]\nrun = "node --test"\n',
    "src/mode.js": "export const quick = false;\n",
  });
  await box.vouch("init");
  const { finish } = landingIn(box);
  await finish(repriced(2));
  await box.vouch("approve", "T-1");
  await finish({ "src/mode.js": "export const quick = true;\n" });
  const slow = `import test from "node:test";\nimport { quick } from "../src/mode.js";\nif (!quick) test("is thorough", () => {});\n`;
  await finish({ "test/slow.test.js": slow });
  const { landed, refused } = await box.json("land");
  expect(landed).toEqual(["T-1", "T-2"]);
  expect(refused).toMatchObject([
    { task: "T-3", kind: "concern", with: ["T-2"], reason: expect.stringContaining("is thorough") },
  ]);
  expect(box.read("test/price.test.js")).not.toBe(PRICE_TEST);
  expect(box.sh("git log -1 --format=%B main^")).toMatch(/Vouch-Approved: test\/price.test.js.*\(dev\)/);
});

test("a package that landed earlier is installed for the next landing", { tags: "slow" }, async () => {
  const box = sandbox({ ...PRICED, ".gitignore": "node_modules\n" });
  box.sh("mkdir -p node_modules/other ../rate");
  box.write("../rate/package.json", '{ "name": "rate", "version": "1.0.0" }');
  box.write("../rate/index.js", "exports.rate = 20;\n");
  await box.vouch("init");
  const { finish } = landingIn(box);
  await finish({ "src/a.js": "// a\n" });
  const place = box.worktree("rated");
  place.sh("npm pack --silent ../rate && npm install --silent --no-audit ./rate-1.0.0.tgz");
  await finish(
    { "test/rate.test.js": 'import "rate";\nimport test from "node:test";\ntest("has a rate", () => {});\n' },
    { place },
  );
  expect((await box.json("land", "T-2")).landed).toEqual(["T-2"]);
  expect(await box.json("land")).toMatchObject({ landed: ["T-1"], broken: null });
});

onBothDatabases("through a server", (makeTeam) => {
  test("a landing is recorded, and a clash is sent back", async () => {
    const team = await makeTeam(SHOP);
    const server = await serve(team);
    const token = await server.token("dev", { person: true });
    const { box, finish, land } = landingIn(team.box.with({ VOUCH_URL: server.url, VOUCH_TOKEN: token }));
    for (const files of clashing("tax")) await finish(files, { as: null });
    expect(await land()).toMatchObject({ landed: ["T-1"], refused: [{ task: "T-2", with: ["T-1"] }] });
    expect(await box.json("show", "T-1")).toMatchObject({ landings: [{ branch: "main" }] });
    expect(await box.json("show", "T-2")).toMatchObject({ status: "todo", landing_refusal: { with: ["T-1"] } });
  });
});

test("a pass is reused although its worktree is gone", async () => {
  const { box, finish, land } = await shopToLand();
  await finish({ "src/a": "a\n" });
  box.sh("git worktree remove ../t-1");
  expect(await land()).toMatchObject({ landed: ["T-1"], runs: 0 });
});
