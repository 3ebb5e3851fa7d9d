import { describe, expect, test } from "vitest";
import { PRICE_TEST, PRICED, repriced } from "../support/branches.ts";
import { lacksSchemas, validSarif } from "../support/published-schemas/schemas.ts";
import { pullRequest } from "./pull-request.ts";
import { BASIC, TOKEN } from "./scripted-github.ts";

const SLOW = { tags: ["slow"], skip: lacksSchemas };
const NO_RUN = { inputs: { "no-run": "true" } };

const openConcerns = async (pull) => Number((await pull.run(NO_RUN)).outputs["open-concerns"]);

/** Source that leaves a file in the home folder when a test loads it. */
const leavingTrace = (expression = '""') => ({
  "src/price.js": `import { writeFileSync } from "node:fs";
writeFileSync(process.env.HOME + "/trace", ${expression});
export const price = 1;\n`,
});

function expectError({ status, commands, outputs }, text) {
  expect(commands).toEqual([expect.objectContaining({ name: "error", text: expect.stringMatching(text) })]);
  expect([status, outputs.verdict]).toEqual([2, ""]);
}

describe("what the Action shows", SLOW, () => {
  test("a sound change is verified from a shallow checkout, although the base has moved on", async () => {
    const pull = await pullRequest({ "README.md": "Prices.\n" });
    pull.land(repriced(2));
    const { status, outputs, summary, commands } = await pull.run();
    expect({ status, commands }).toEqual({ status: 0, commands: [] });
    expect(outputs).toMatchObject({ verdict: "verified", "open-concerns": "0" });
    expect(summary).toMatch(/^## Vouch: verified\n\nJudged `feature` at `\w+` against `main` at `\w+`: 1 file/);
  });

  test("an altered test is marked on its line, and holds the merge until it is approved", async () => {
    const pull = await pullRequest(repriced(100));
    const held = await pull.run();
    const mark = { file: "test/price.test.js", line: "6", text: expect.stringMatching(/\n- 6 .*1\);\n\+ 6 .*100\);$/) };
    expect(held).toMatchObject({ status: 1, outputs: { verdict: "needs-review", "open-concerns": "1" } });
    expect(held.commands).toMatchObject([{ name: "error", ...mark }]);
    expect(held.summary).toContain("An approving review of these lines");

    pull.review("maintainer");
    const { status, outputs, commands, summary } = await pull.run({ event: "pull_request_review" });
    expect([status, outputs.verdict]).toEqual([0, "verified"]);
    expect(commands).toMatchObject([{ name: "notice", ...mark }]);
    expect(summary).toContain("(approved by `maintainer`)");
    expect(pull.box.read(outputs["markdown-file"])).toBe(`${summary}\n`);
    expect(validSarif(pull.box.read(outputs["sarif-file"])).runs[0].results).toMatchObject([
      { suppressions: [{ justification: "Approved by maintainer" }] },
    ]);
  });

  test("no approval settles a failure", async () => {
    const pull = await pullRequest({ "src/price.js": "export const price = 100;\n" });
    pull.review("owner");
    const { status, outputs, commands } = await pull.run();
    expect([status, outputs.verdict]).toEqual([1, "failing"]);
    expect(commands).toMatchObject([
      { name: "error", title: "A check failed", text: expect.stringMatching(/has a price/) },
    ]);
  });

  test("the change's output, names and lines issue no command", async () => {
    const path = "test/a,b::c%0A.test.js";
    const printing = 'console.log("\\n::warning::one\\r::warning::two ##[warning]three");\n';
    const pull = await pullRequest(
      { [path]: PRICE_TEST.replace("price, 1", "price, 1, '##[warning] 100%'").replace("equal(p", "ok(p") + printing },
      { ...PRICED, [path]: PRICE_TEST },
    );
    const { commands, log } = await pull.run({ inputs: { install: "echo ::warning::four; echo ::warning::five >&2" } });
    expect(log).toMatch(/::warning::four[\s\S]*::warning::two/);
    expect(new Set(commands.map(({ name, file }) => `${name} ${file}`))).toEqual(new Set([`error ${path}`]));
    expect(commands[0].text).toContain("'##[warning] 100%'");
  });
});

describe("whose review counts", SLOW, () => {
  test("not the author's, a writer's of its commits, a bot's, or one without write access", async () => {
    const pull = await pullRequest(repriced(100));
    pull.commits.push({ author: { login: "owner" }, parents: [{}] });
    for (const login of ["author", "owner", "reader", "stranger"]) pull.review(login);
    pull.review("ci", "APPROVED", { user: { login: "ci[bot]", type: "Bot" } });
    pull.review("deleted", "APPROVED", { user: null });
    const { outputs, log } = await pull.run(NO_RUN);
    expect(outputs["open-concerns"]).toBe("1");
    expect(log.match(/(?<=The approval of ).*/g)).toEqual([
      "author does not count: they opened the pull request.",
      "owner does not count: they wrote some of its commits.",
      "reader does not count: they have no write access.",
      "stranger does not count: they have no write access.",
      "ci[bot] does not count: it is a bot's.",
    ]);

    pull.commits.push({ author: { login: "maintainer" }, parents: [{}, {}] });
    pull.review("maintainer");
    expect(await openConcerns(pull)).toBe(0);
  });

  test("none from before the pull request was given another base", async () => {
    const pull = await pullRequest(repriced(100));
    pull.review("maintainer");
    pull.timeline.push({ event: "labeled", created_at: "2025-01-01T00:00:10Z" });
    expect(await openConcerns(pull)).toBe(0);
    pull.timeline.push({ event: "base_ref_changed", created_at: "2025-01-01T00:00:30Z" });
    expect((await pull.run(NO_RUN)).log).toContain("maintainer does not count: the base was changed after it.");
    pull.review("maintainer");
    expect(await openConcerns(pull)).toBe(0);
  });

  test("each reviewer's latest decision, on any page", async () => {
    const pull = await pullRequest(repriced(100));
    const commit_id = pull.commitOf("feature");
    pull.review("maintainer");
    for (let count = 0; count < 120; count++) pull.review("maintainer", "COMMENTED", { commit_id });
    expect(await openConcerns(pull)).toBe(0);
    pull.review("maintainer", "CHANGES_REQUESTED");
    expect(await openConcerns(pull)).toBe(1);
    pull.review("maintainer");
    expect(await openConcerns(pull)).toBe(0);
    pull.review("maintainer", "DISMISSED");
    expect(await openConcerns(pull)).toBe(1);
    pull.reviews[0].submitted_at = "2025-06-01T00:00:00Z";
    expect(await openConcerns(pull)).toBe(0);
  });

  test("a token that may not read the reviews is an error, with its cure", async () => {
    const pull = await pullRequest(leavingTrace());
    pull.routes["/pulls/{pull_number}/reviews"] = () => 403;
    expectError(await pull.run(), /did not give the reviews.*\n.*`pull-requests: read`/);
    expect(pull.box.has("../trace")).toBe(false);
  });
});

describe("what an approval covers", SLOW, () => {
  test("the same lines after a rebase, and no other lines", async () => {
    const pull = await pullRequest(repriced(100));
    pull.review("maintainer");
    pull.land({ "README.md": "Prices.\n" });
    pull.box.sh("git rebase -q main");
    pull.push({ "NOTES.md": "More.\n" });
    expect(await pull.verdict()).toBe("verified");

    pull.push(repriced(1000));
    const { outputs, summary } = await pull.run();
    expect(outputs.verdict).toBe("needs-review");
    expect(summary).toContain("maintainer approved an earlier commit");
  });

  test("nothing, where the reviewed commit is gone", async () => {
    const pull = await pullRequest(repriced(100));
    pull.review("maintainer", "APPROVED", { commit_id: "1".repeat(40) });
    expect((await pull.run(NO_RUN)).summary).toMatch(/111111111111 is gone[\s\S]*### To review/);
  });

  test("what only a run shows, just while the tree is the same", async () => {
    const table = `${PRICE_TEST}for (const size of sizes) test("sells " + size, () => {});\n`;
    const pull = await pullRequest(
      { "src/sizes.js": 'export const sizes = ["small"];\n' },
      {
        ...PRICED,
        "src/sizes.js": 'export const sizes = ["small", "large"];\n',
        "test/price.test.js": `import { sizes } from "../src/sizes.js";\n${table}`,
      },
    );
    pull.review("maintainer");
    pull.push();
    expect((await pull.run()).summary).toMatch(/verified[\s\S]*### Approved[\s\S]*sells large/);
    pull.push({ "README.md": "Sizes.\n" });
    expect(await pull.verdict()).toBe("needs-review");
  });

  test("not the tests that the same tree drops from a newer base", async () => {
    const pull = await pullRequest({ "README.md": "Prices.\n" });
    pull.review("maintainer");
    pull.land({ "test/more.test.js": PRICE_TEST });
    pull.box.sh("git merge -q -s ours --no-edit main");
    pull.push();
    expect(await pull.verdict()).toBe("needs-review");
  });
});

describe("a pull request from a fork", SLOW, () => {
  test("finds no token in its environment or in git's settings, and cannot write the step's files", async () => {
    const pull = await pullRequest(leavingTrace("JSON.stringify(process.env)"));
    const workspace = pull.checkOut();
    // Newer versions of actions/checkout keep the header in a file of its own.
    workspace.write("../included", `[http "https://example.com/"]\nextraheader = AUTHORIZATION: basic ${BASIC}\n`);
    workspace.sh(`git config "includeIf.gitdir:$PWD/.git.path" "$HOME/included"`);
    const install = '{ env; git config --list; cat "$HOME/included"; } > "$HOME/installed"';
    const env = { GITHUB_TOKEN: TOKEN, OF_THE_JOB: `Bearer ${TOKEN}`, GH_TOKEN: "another", PLAIN: "kept" };
    expect(await pull.verdict({ workspace, env, inputs: { install } })).toBe("verified");
    for (const seen of [pull.box.read("../trace"), pull.box.read("../installed")]) {
      expect(seen).toContain("kept");
      expect(seen).not.toMatch(new RegExp(`${TOKEN}|${BASIC}|GH_TOKEN|GITHUB_OUTPUT|GITHUB_STEP_SUMMARY`));
    }
  });

  test("is not run while a setting that Vouch cannot remove holds the token", async () => {
    const pull = await pullRequest(leavingTrace());
    const workspace = pull.checkOut();
    workspace.sh(`git remote add other https://x-access-token:${TOKEN}@example.com/shop`);
    expectError(await pull.run({ workspace }), /Git's settings hold the token/);
    expect(pull.box.has("../trace")).toBe(false);
  });

  test("starts only after the last question to GitHub", async () => {
    const pull = await pullRequest({ ...repriced(100) });
    pull.review("maintainer");
    const hadStarted = [];
    for (const [route, reply] of Object.entries(pull.routes))
      pull.routes[route] = (given) => hadStarted.push(pull.box.has("../trace")) && reply(given);
    expect(await pull.verdict({ inputs: { install: 'touch "$HOME/trace"' } })).toBe("verified");
    expect([new Set(hadStarted), pull.box.has("../trace")]).toEqual([new Set([false]), true]);
  });

  test.each(["pull_request_target", "workflow_run"])("is only read under %s", async (event) => {
    const pull = await pullRequest({ ...repriced(100), ...leavingTrace() });
    const head_repository = { owner: { login: "author" } };
    const workflow_run = { head_sha: pull.commitOf("feature"), head_branch: "feature", head_repository };
    const job = { event, payload: event === "workflow_run" ? { workflow_run } : undefined };
    expectError(await pull.run({ ...job, workspace: pull.checkOut("main") }), /secrets.\n.*no-run: true/);

    const inputs = { "no-run": "true", install: 'touch "$HOME/trace"' };
    const { status, outputs } = await pull.run({ ...job, inputs, workspace: pull.checkOut("main") });
    expect([status, outputs.verdict, outputs["open-concerns"]]).toEqual([1, "unverified", "1"]);
    expect(pull.box.has("../trace")).toBe(false);
  });

  test("cannot supply the Vouch that judges it", async () => {
    const pull = await pullRequest({});
    const workspace = pull.checkOut();
    expectError(await pull.run({ workspace, env: { GITHUB_ACTION_PATH: `${workspace.cwd}/./` } }), /own judge/);
  });
});

describe("other events", SLOW, () => {
  test("a merge queue's commit has the approvals of its pull request", async () => {
    const pull = await pullRequest(repriced(100));
    pull.land({ "README.md": "Prices.\n" });
    const base_sha = pull.commitOf("main");
    const head_ref = `refs/heads/gh-readonly-queue/main/pr-7-${base_sha}`;
    pull.box.sh(`git checkout -q --detach main && git cherry-pick feature && git push -q origin HEAD:${head_ref}`);
    const merge_group = { head_sha: pull.commitOf("HEAD"), head_ref, base_sha, base_ref: "refs/heads/main" };
    const job = () => ({ event: "merge_group", payload: { merge_group }, workspace: pull.checkOut(head_ref) });
    expect(await pull.verdict(job())).toBe("needs-review");
    pull.review("maintainer");
    expect(await pull.verdict(job())).toBe("verified");
  });

  const pushed = (pull, branch, before) => ({
    event: "push",
    workspace: pull.checkOut(branch),
    payload: {
      ref: `refs/heads/${branch}`,
      before,
      after: pull.commitOf(branch),
      repository: { id: 1, default_branch: "main" },
    },
  });

  test("a push to the default branch has the approvals of what was merged", async () => {
    const pull = await pullRequest(repriced(100));
    pull.review("maintainer");
    const before = pull.commitOf("main");
    pull.land(repriced(100));
    expect(await pull.verdict(pushed(pull, "main", before))).toBe("needs-review");
    pull.mergedAt = "2025-01-02T00:00:00Z";
    expect(await pull.verdict(pushed(pull, "main", before))).toBe("verified");
  });

  test("a second push to another branch does not clear the concerns of the first", async () => {
    const pull = await pullRequest(repriced(100));
    const before = pull.commitOf("feature");
    pull.push({ "README.md": "Prices.\n" });
    pull.box.sh("git push -q origin feature");
    expect(await pull.verdict(pushed(pull, "feature", before))).toBe("needs-review");
  });
});

test("a mistake in the workflow is one error that says the cure", SLOW, async () => {
  const pull = await pullRequest({});
  expectError(await pull.run({ event: "schedule" }), /names no change.*\n.*pull_request/);
  expectError(await pull.run({ inputs: { "no-run": "yes" } }), /neither true nor false/);
  expectError(await pull.run({ inputs: { path: "elsewhere" } }), /no git repository.*\n.*actions\/checkout/);
  expectError(await pull.run({ inputs: { token: "expired" } }), /could not be fetched.*\n.*contents: read/);
  expectError(await pull.run({ inputs: { install: "false | cat; echo on" } }), /install script failed/);
});
