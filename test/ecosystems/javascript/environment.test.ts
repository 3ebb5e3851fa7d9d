import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { javascript } from "../../../src/ecosystems/javascript/index.ts";
import { variables } from "../../../src/ecosystems/javascript/variables.ts";
import { needing, runTests } from "../whole-task.ts";
import { FOUR_TESTS, NODE_TEST, project, RIGHT, WRONG } from "./projects.ts";
import { PACKAGES } from "./toolchain.ts";

describe.each([
  ["turbo", "turbo run test", { "turbo.json": '{"tasks":{"test":{}}}' }],
  ["nx", "nx run-many -t test", { "nx.json": '{"targetDefaults":{"test":{"cache":true}},"analytics":false}' }],
])("%s", (tool, script, settings) => {
  test("runs the tests again when a file that its cache does not know has changed", needing(tool), async () => {
    const files = {
      ...settings,
      "package-lock.json": '{"lockfileVersion":3,"packages":{}}',
      "packages/app/package.json": '{"name":"app","scripts":{"test":"node --test"}}',
      "packages/app/price.test.js": NODE_TEST + FOUR_TESTS.replace("../", "../../"),
    };
    const box = await project(script, files, {
      manifest: { packageManager: "npm@10.8.2", workspaces: ["packages/*"] },
      env: { TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1", NX_NO_CLOUD: "true" },
      prepare: (box) => symlinkSync(PACKAGES, box.path("node_modules")),
    });
    const first = await runTests(box);
    expect(first, first.log).toMatchObject({ verdict: "verified", tests: { passed: 3 } });
    box.write("price.js", WRONG);
    expect(await runTests(box)).toMatchObject({ verdict: "failing", tests: { failed: 1 } });
  });
});

test.each([
  ["app:test: cache hit, replaying logs 51e6d43f0b884d3e", true],
  ["cache hit, replaying logs 51e6d43f0b884d3e", true],
  ["> nx run app:test  [local cache]", true],
  ["> nx run app:test  [existing outputs match the cache, left as is]", true],
  ["✅ Ran 0 scripts and skipped 1 in 0s.", true],
  ["lib:build: cache hit, replaying logs 51e6d43f0b884d3e", false],
  ["app:test: cache bypass, force executing 51e6d43f0b884d3e", false],
  ["✔ logs a cache hit, replaying logs", false],
])("whether `%s` is a replay: %s", (line, isReplay) => {
  expect(javascript.output.replay.some((pattern) => pattern.test(line))).toBe(isReplay);
});

test.each([
  ["NODE_OPTIONS", "--max-old-space-size=4096 --enable-source-maps --experimental-vm-modules", true],
  ["NODE_OPTIONS", "--require /shop/.pnp.cjs --unhandled-rejections=strict", true],
  ["NODE_OPTIONS", "--no-warnings -r ./patch.js", false],
  ["NODE_OPTIONS", '"--import=data:text/javascript,"', false],
  ["NODE_OPTIONS", "--test_only", false],
  ["npm_config_node_options", "--require=./patch.js", false],
  ["npm_config_script_shell", "/bin/bash", true],
  ["npm_config_script_shell", "/bin/true", false],
  ["NODE_PATH", "/usr/lib/node_modules:src", true],
  ["NODE_PATH", "/elsewhere", false],
  ["MOCHA_OPTIONS", "--timeout 5000 --color", true],
  ["MOCHA_OPTIONS", "--grep easy", false],
])("whether %s=%s is harmless: %s", (name, value, isHarmless) => {
  const rule = variables.find((one) => one.name.test(name));
  expect(rule.isHarmless(value, { root: "/shop" })).toBe(isHarmless);
});

test("a preload of the user's needs review", async () => {
  const box = await project("node --test", { "patch.js": "" }, { env: { NODE_OPTIONS: "-r ./patch.js" } });
  expect((await runTests(box)).messages).toEqual([expect.stringContaining("NODE_OPTIONS=-r ./patch.js,")]);
});

test("installed packages are an input, and one that was edited needs review", needing(), async () => {
  const install = "npm install --offline --no-audit --no-fund --no-save";
  const box = await project(
    "node --test",
    { "price.js": 'module.exports = require("sums");' },
    {
      manifest: { dependencies: { sums: "file:../sums-1.0.0.tgz", unused: "file:../unused-1.0.0.tgz" } },
      prepare(box) {
        for (const [name, version] of [
          ["sums", "1.0.0"],
          ["sums", "2.0.0"],
          ["unused", "1.0.0"],
        ]) {
          box.write("../package/package.json", JSON.stringify({ name, version }));
          box.write("../package/index.js", RIGHT);
          box.sh(`cd .. && tar czf ${name}-${version}.tgz package`);
        }
        box.sh(install);
      },
    },
  );
  const verdict = async () => (await box.run("status", "T-1")).stdout;
  box.sh("touch node_modules/sums/index.js && echo >> node_modules/unused/index.js");
  expect(await runTests(box)).toMatchObject({ verdict: "verified" });
  box.sh(`rm -r node_modules && ${install}`);
  expect(await verdict()).toMatch(/ verified/);

  box.sh(`${install} ../sums-2.0.0.tgz`);
  expect(await verdict()).toMatch(/stale: the installed/);
  box.sh("echo >> node_modules/sums/index.js");
  expect((await runTests(box)).messages).toEqual([expect.stringMatching(/edited .*: node_modules\/sums\/index.js\./)]);
});
