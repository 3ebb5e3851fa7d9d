// A project in which each task adds a module with its test, and whose check counts its own runs.

import { sandbox } from "./sandbox.ts";

export const testOf = (name, value = 1) => `import assert from "node:assert/strict";
import test from "node:test";
import { value } from "../src/${name}.js";

test("${name} works", () => {
  assert.equal(value, ${value});
});
`;

const FILES = {
  ".gitignore": "tmp/\n",
  "package.json": '{ "type": "module" }\n',
  "vouch.toml": '[checks.tests]\nrun = "sh check.sh"\n',
  "check.sh": 'echo >> "$HOME/runs"\nexec node --test\n',
  "src/base.js": "export const value = 1;\n",
  "test/base.test.js": testOf("base"),
};

export function history(files = {}) {
  const box = sandbox({ ...FILES, ...files });
  const write = (at, edits) => {
    for (const [path, text] of Object.entries(edits)) at.write(path, text);
  };
  const head = (at = box) => at.sh("git rev-parse HEAD").trim();
  return {
    box,
    head,
    /** Commits these files as nobody's task. */
    commit(edits, at = box) {
      write(at, edits);
      at.sh("git add -A && git commit -q --allow-empty -m 'By hand'");
      return head(at);
    },
    /** Does a task that writes these files. Returns the commit that is checked out afterwards. */
    async task(edits, { at = box, runs = true, commits = true } = {}) {
      const { id } = await at.json("add", `Write ${Object.keys(edits)[0]}`);
      await at.vouch("start", id);
      write(at, edits);
      if (runs) await at.run("run", id);
      await at.vouch("done", id, "-m", `Wrote ${Object.keys(edits)[0]}`);
      if (commits) at.sh(`git add -A && git commit -qm 'Write ${Object.keys(edits)[0]}'`);
      return head(at);
    },
    /** Rechecks, and adds how often the check ran and the tasks that regressed. */
    async recheck(...args) {
      box.sh("rm -f ../runs");
      const { stdout, status } = await box.run("--json", "recheck", ...args);
      const report = JSON.parse(stdout);
      const regressed = report.items.filter(({ outcome }) => outcome === "regressed").map(({ id }) => id);
      return { ...report, status, regressed: regressed.sort(), cost: box.read("../runs").length };
    },
  };
}

/** A module with its test. Its value rests on that of `base`. */
export const feature = (name, from = "1") => ({
  [`src/${name}.js`]: `${from === "base" ? 'import { value as base } from "./base.js";\n' : ""}export const value = ${from};\n`,
  [`test/${name}.test.js`]: testOf(name),
});

export const breaking = (name) => ({ [`src/${name}.js`]: "export const value = 2;\n" });
