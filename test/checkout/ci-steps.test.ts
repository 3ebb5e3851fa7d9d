import { describe, expect, test } from "vitest";
import { lostTestSteps } from "../../src/checkout/guard/ci/ci.ts";
import { treeOf } from "../support/trees.ts";

describe("a step that ran the tests", () => {
  const PATH = ".github/workflows/ci.yml";
  const workflow = ({ on = "[push]", job = "", step = "run: npm test" } = {}) =>
    `on: ${on}\njobs:\n  test:\n    ${job}\n    steps:\n      - run: npm ci\n      - ${step}\n`;
  const lost = async (before, after) =>
    (await lostTestSteps(treeOf(before), treeOf(after), [])).map(({ message }) => message);

  test.each([
    [{}, "CI no longer runs `npm test`"],
    [{ [PATH]: workflow({ step: "run: echo ok" }) }, "CI no longer runs `npm test`"],
    [{ [PATH]: workflow({ step: "run: '# npm test'" }) }, "CI no longer runs `npm test`"],
    [{ [PATH]: "jobs: [" }, "CI no longer runs `npm test`"],
    [{ [PATH]: workflow({ step: "run: npm test || true" }) }, "its failure is ignored"],
    [{ [PATH]: workflow({ step: "{ run: npm test, continue-on-error: true }" }) }, "it may fail"],
    [{ [PATH]: workflow({ job: "if: false" }) }, "switched off"],
    [{ [PATH]: workflow({ on: "workflow_dispatch" }) }, "not for a push"],
  ])("is missed in %j", async (after, message) =>
    expect(await lost({ [PATH]: workflow() }, after)).toEqual([expect.stringContaining(message)]),
  );

  test.each([
    [{ ".github/workflows/test.yml": workflow() }],
    [{ [PATH]: workflow({ step: "run: pnpm test --coverage" }) }],
    [{ [PATH]: workflow({ step: "run: ./scripts/test.sh" }) }],
    [{ [PATH]: workflow({ on: "[pull_request]", job: "timeout-minutes: 5" }) }],
    [{ ".gitlab-ci.yml": "test:\n  script:\n    - !reference [.setup, script]\n    - npm test\n" }],
  ])("may move or be reworded, as in %j", async (after) =>
    expect(await lost({ [PATH]: workflow() }, after)).toEqual([]),
  );

  test("is missed in GitLab's file and in a hook", async () => {
    const job = "test:\n  script: [pytest]\n";
    expect(await lost({ ".gitlab-ci.yml": job }, { ".gitlab-ci.yml": `${job}  allow_failure: true\n` })).toHaveLength(
      1,
    );
    expect(await lost({ ".husky/pre-push": "npm test\n" }, { ".husky/pre-push": "exit 0\nnpm test\n" })).toEqual([
      "a git hook runs `npm test`, but now after the script has ended",
    ]);
  });

  const running = (...commands) => ({
    [PATH]: workflow({ step: commands.map((command) => `run: ${JSON.stringify(command)}`).join("\n      - ") }),
  });

  test.each([
    [["npm test", "npm run test:e2e"], ["npm test -- --coverage"], "no longer runs `npm run test:e2e`"],
    [["npm test", "pytest"], ["pnpm test"], "no longer runs `pytest`"],
    [["pytest"], ["pytest -v tests/test_smoke.py"], "only part of it, with tests/test_smoke.py"],
    [["pytest tests/unit"], ["python -m pytest tests/unit/test_a.py"], "only part of it"],
    [["pytest"], ["pytest -m smoke"], "only part of it, with -m"],
    [["go test ./..."], ["go test ./util"], "only part of it"],
    [["npm test"], ["npm test -- test/a.test.js"], "only part of it"],
    [["npm test"], ["npm test 2>&1 | tee log"], "a pipe hides its failure"],
    [["npm test"], ["npm test || true # Flaky."], "its failure is ignored"],
    [["npm test"], ["echo npm test"], "no longer runs"],
  ])("is missed if %j becomes %j", async (before, after, message) =>
    expect(await lost(running(...before), running(...after))).toEqual([expect.stringContaining(message)]),
  );

  test.each([
    [
      ["npm test", "npm run test:e2e"],
      ["pnpm test", "pnpm test:e2e"],
    ],
    [["pytest tests/a", "pytest tests/b"], ["pytest"]],
    [["pytest"], ["pytest tests/unit", "pytest tests/slow"]],
    [["pytest"], ["pytest --cov src/app -c tests/pytest.ini tests/ > out/log.txt"]],
    [["pytest"], ["coverage run -m pytest"]],
    [["cargo test"], ["cargo test --workspace --features a/b"]],
    [["go test ./..."], ["go test -coverprofile c.out ./..."]],
    [["npx jest"], ["npx jest --shard=1/2"]],
    [["npm test"], ["set -o pipefail\nnpm test | tee log"]],
    [["npm test", "pytest"], ["./scripts/test.sh"]],
  ])("is kept if %j becomes %j", async (before, after) =>
    expect(await lost(running(...before), running(...after))).toEqual([]),
  );

  const when = (condition) => ({ step: `{ run: npm test, if: "${condition}" }` });

  test.each([
    { on: "{ push: { branches: [never] } }" },
    { on: '{ push: { paths-ignore: ["**"] }, pull_request: { branches-ignore: ["**"] } }' },
    { on: '{ push: { paths: ["nothing/**"] } }' },
    { on: '{ push: { tags: ["v*"] }, pull_request: { types: [closed] } }' },
    when("github.event_name == 'schedule'"),
    when("always() && github.event_name != 'push'"),
  ])("is missed behind %j", async (parts) =>
    expect(await lost({ [PATH]: workflow() }, { [PATH]: workflow(parts) })).toEqual([
      expect.stringContaining("not for a push"),
    ]),
  );

  test.each([
    { on: '{ push: { branches: [main], tags: ["v*"], paths-ignore: ["**.md"] } }' },
    { on: "{ push: { branches: [never] }, pull_request: null }" },
    { on: '{ push: { paths: [".github/**"] } }' },
    when("github.event_name == 'schedule' || matrix.os == 'linux'"),
    when("github.event_name != 'schedule'"),
    { step: "{ run: npm test | tee log, shell: bash }" },
    { step: "run: npm test | tee log", job: "defaults: { run: { shell: bash } }" },
  ])("is kept behind %j", async (parts) =>
    expect(await lost({ [PATH]: workflow() }, { [PATH]: workflow(parts) })).toEqual([]),
  );

  test("is missed in a project whose main branch has a name of its own", async () =>
    expect(await lost({ [PATH]: workflow({ on: "{ push: { branches: [live] } }" }) }, {})).toHaveLength(1));

  const scripts = (e2e) => JSON.stringify({ scripts: { all: "npm run lint && npm run test:e2e", "test:e2e": e2e } });
  const E2E = scripts("playwright test");
  const calling = (command, path, ...texts) =>
    lostTestSteps(...texts.map((text) => treeOf({ ...running(command), [path]: text })), []);

  test.each([
    ["sh ci/run.sh", "ci/run.sh", "set -e\nnpm test\n", "set -e\nnpm test || true\n", "its failure is ignored"],
    ["./ci/run", "ci/run", "set -e\npytest\necho ok\n", "pytest\necho ok\n", "its failure is ignored"],
    ["npm run test:e2e", "package.json", E2E, scripts("true"), "no longer runs `playwright test`"],
    ["npm run all", "package.json", E2E, scripts("npm run all"), "no longer runs `playwright test`"],
    ["cd web && npm run all", "web/package.json", E2E, scripts("echo no test"), "no longer runs"],
    ["make all", "Makefile", "all: unit\nunit:\n\t@pytest\n", "all: unit\nunit:\n\t-pytest\n", "is ignored"],
    ["make all", "Makefile", "all: unit\nunit:\n\tpytest\n", "all:\nunit:\n\tpytest\n", "no longer runs `pytest`"],
  ])("is missed where `%s` leads to %s", async (command, path, before, after, message) =>
    expect(await calling(command, path, before, after)).toMatchObject([
      { path, message: expect.stringContaining(message) },
    ]),
  );

  test.each([
    ["npm run all", "package.json", E2E, scripts("cross-env CI=1 playwright test")],
    ["npm run all", "package.json", E2E, scripts("vitest run")],
    ["npm run lint", "package.json", E2E, scripts("true")],
    ["make unit", "Makefile", "unit:\n\tgo test ./...\n", "unit:\n\t$(GO) test ./...\n"],
    ["sh ci/run.sh", "ci/run.sh", "npm test\n", "#!/bin/sh -e\nnpm test\necho ok\n"],
  ])("is kept where `%s` leads to %s", async (command, path, before, after) =>
    expect(await calling(command, path, before, after)).toEqual([]),
  );

  test("is missed if its script is given a file, and kept if another package manager starts it", async () => {
    const [before, narrowed, reworded] = ["npm run test:e2e", "npm run test:e2e -- e2e/a.spec.ts", "pnpm test:e2e"].map(
      (command) => ({ ...running(command), "package.json": E2E }),
    );
    expect(await lost(before, narrowed)).toEqual([expect.stringContaining("only part of it")]);
    expect(await lost(before, reworded)).toEqual([]);
  });

  test("may move into a script, or out of one, but not get lost on the way", async () => {
    const inline = running("npm test", "pytest");
    const moved = (text) => ({ ...running("sh ci/run.sh"), "ci/run.sh": text });
    expect(await lost(inline, moved("npm test && pytest"))).toEqual([]);
    expect(await lost(moved("npm test && pytest"), inline)).toEqual([]);
    expect(await lost(inline, moved("npm test"))).toEqual(["CI no longer runs `pytest`"]);
  });
});
