import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { PROJECT_ROOT, sandbox } from "../support/sandbox.ts";

const read = (path) => readFileSync(join(PROJECT_ROOT, path), "utf8");
const examples = [...read("docs/ci.md").matchAll(/^```yaml\n(.*?)^```$/gms)].map(([, text]) => text);
const lacksActionlint = !process.env.CI && spawnSync("actionlint", ["-version"]).status !== 0;

test("the workflows in the docs pass actionlint", { tags: ["slow"], skip: lacksActionlint }, () => {
  const workflows = examples.filter((text) => /^jobs:/m.test(text));
  const steps = examples.filter((text) => /^ +- /.test(text));
  expect([workflows.length, steps.length]).toEqual([2, 1]);
  const box = sandbox({});
  cpSync(join(PROJECT_ROOT, "action.yml"), box.path("vouch/action.yml"));
  // With a local action, it checks the inputs and outputs too.
  for (const [index, text] of [...workflows, workflows[0] + steps[0]].entries())
    box.write(`.github/workflows/${index}.yml`, text.replaceAll("OWNER/vouch@REF", "./vouch"));
  expect(box.exec(["actionlint"])).toMatchObject({ status: 0, stdout: "" });
});

test("the project's own workflow passes actionlint", { tags: ["slow"], skip: lacksActionlint }, () => {
  const box = sandbox({ ".github/workflows/ci.yml": read(".github/workflows/ci.yml") });
  expect(box.exec(["actionlint"])).toMatchObject({ status: 0, stdout: "" });
});

test("the docs name each input and output of the Action", () => {
  const { inputs, outputs } = load(read("action.yml"));
  const rows = read("docs/ci.md").match(/(?<=^\| `)[a-z-]+(?=` \|)/gm);
  expect(rows).toEqual(expect.arrayContaining([...Object.keys(inputs), ...Object.keys(outputs)]));
  for (const text of examples) expect(load(text)).toBeTypeOf("object");
});

test("no expression is pasted into a script of the Action, and only the step that runs no code has the token", () => {
  const { steps } = load(read("action.yml")).runs;
  expect(steps.filter(({ run }) => run.includes("${{"))).toEqual([]);
  expect(steps.filter((step) => /\.token\b/.test(JSON.stringify(step))).map(({ id }) => id)).toEqual(["prepare"]);
});
