import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { PROJECT_ROOT, sandbox } from "../support/sandbox.ts";

/** Lays out the packed package as npm would, with only the dependencies that it declares and no network. */
function installed() {
  const box = sandbox();
  const modules = join(box.home, "node_modules");
  const source = join(box.home, "source");
  const manifest = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  // Packed from a copy without scripts, since a build now would pull dist/ from under the other tests.
  for (const path of globSync(manifest.files, { cwd: PROJECT_ROOT }))
    cpSync(join(PROJECT_ROOT, path), join(source, path), { recursive: true });
  box.write(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  box
    .at(source)
    .sh(
      `mkdir -p ../node_modules/vouch-ledger && tar -xzf "$(npm pack --silent)" -C ../node_modules/vouch-ledger --strip-components=1`,
    );
  for (const name of [...Object.keys(manifest.dependencies), "@types/node"]) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(join(PROJECT_ROOT, "node_modules", name), join(modules, name));
  }
  return { box, bin: join(modules, "vouch-ledger", manifest.bin.vouch) };
}

test("the packed package has a working command and a typed library", { tags: "slow" }, () => {
  const { box, bin } = installed();
  box.sh(`${bin} add Packed && ${bin} next && ${bin} run`);
  const reporters = (cwd) => globSync("src/ecosystems/*/reporters", { cwd }).sort();
  expect(reporters(join(bin, "../.."))).toEqual(reporters(PROJECT_ROOT));
  expect(globSync("src/harnesses/*/plugin/*", { cwd: join(bin, "../..") })).toEqual([
    "src/harnesses/opencode/plugin/vouch.js",
  ]);
  expect(reporters(PROJECT_ROOT)).toContain("src/ecosystems/javascript/reporters/preload.cjs");
  box.write(
    "../use.mts",
    `import { openVouch, type Verdict } from "vouch-ledger";
    const vouch = openVouch();
    const verdict: Verdict = (await vouch.call("task_status", {})).verdict;
    console.log(verdict);
    await vouch.close();
    export function misuse() {
      // @ts-expect-error a task needs a title
      vouch.call("create_task", {});
      // @ts-expect-error results cannot be reported
      vouch.call("finish_run", { run: "run:1" });
      // @ts-expect-error a task has no such field
      vouch.call("claim_next", {}).then((task) => task.colour);
    }`,
  );
  box
    .at("..")
    .sh(
      `${join(PROJECT_ROOT, "node_modules/.bin/tsc")} --strict --module nodenext --target es2023 --types node use.mts`,
    );
  expect(box.sh("node ../use.mjs")).toBe("verified\n");
});

test("the packed package passes the smoke test, also where the temporary folder is behind a link as on macOS", {
  tags: "slow",
  timeout: 300_000,
}, () => {
  const { box, bin } = installed();
  box.sh("mkdir ../real && ln -s real ../tmp");
  const { status, stdout } = box.exec([
    "env",
    `TMPDIR=${box.path("../tmp")}`,
    "node",
    join(PROJECT_ROOT, "test/release/smoke.mjs"),
    bin,
  ]);
  expect(status, stdout).toBe(0);
});

test("the packed package serves MCP", { tags: "slow" }, () => {
  const { box, bin } = installed();
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  box.write("../hello.json", `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`);
  expect(JSON.parse(box.sh(`${bin} mcp < ../hello.json`)).result.serverInfo.name).toBe("vouch");
});
